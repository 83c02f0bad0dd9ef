"""`patience notes`: a therapist's note on each guided session or round of practice."""

import click

from patience_app.cli.options import profile_option
from patience_app.errors import PatienceError
from patience_app.storage.labels import tidy_text
from patience_app.storage.profiles import current_profile, open_profile, profile_folder, read_profile

LONGEST_NOTE = 2000


@click.command()
@click.argument("text", required=False)
@click.option("--session", "number", type=int, metavar="NUMBER", help="The session.  [default: the latest]")
@click.option("--replace", is_flag=True, help='Overwrite the note that is there. With "" it is erased.')
@profile_option
def notes(text: str | None, number: int | None, replace: bool, profile: str | None) -> None:
    """List a player's sessions, or add a note to one.

    Example: patience notes "Tired today, after physiotherapy."
    """
    name = profile_folder(current_profile() if profile is None else profile).name
    with read_profile(name) if text is None else open_profile(name) as opened:
        sessions = [one for one in opened.sessions() if number in (None, one.id)]
        if not sessions and number is not None:
            raise PatienceError(f"{name} has no session {number}. `patience notes` lists them.")
        if not sessions:
            raise PatienceError(f"{name} has had no session yet. `patience adapt` starts one.")
        if text is None:
            for one in sessions:
                facts = (str(one.id), f"{one.at:%Y-%m-%d %H:%M}", one.kind.value, one.microphone, one.note)
                click.echo("  ".join(filter(None, facts)))
            return
        session = sessions[-1]
        note = tidy_text(text if replace else f"{session.note} {text}", LONGEST_NOTE)
        opened.set_note(session.id, note)
    click.echo(f"Session {session.id}, {session.at:%Y-%m-%d %H:%M}: {note or 'no note'}")

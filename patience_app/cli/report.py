"""`patience report` and `patience notes`: a player's progress, and a therapist's note on each session."""

from contextlib import ExitStack, closing
from datetime import date
from itertools import product
from pathlib import Path

import click

from patience_app.cli.options import profile_option
from patience_app.errors import PatienceError
from patience_app.language.pack import load_language
from patience_app.report import sheets
from patience_app.report.findings import gather
from patience_app.report.page import page
from patience_app.research.study.enrolment import participants_with
from patience_app.session.settings import Settings
from patience_app.spreadsheets import write_csv
from patience_app.storage.faults import explained
from patience_app.storage.files import private_folder, replacing
from patience_app.storage.labels import tidy_text
from patience_app.storage.names import file_stem
from patience_app.storage.profiles import open_profile, profile_folder, read_profile
from patience_app.storage.roster import current_profile
from patience_app.teaching.tutor import Tutor


@click.command()
@click.option("--profile", metavar="NAME", help="The player.  [default: the current profile]")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The page, or a folder for it.  [default: NAME-DATE.html, here]",
)
@click.option("--audio", is_flag=True, help="Put a recording of each word in the page.")
@click.option(
    "--csv",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Write the tables here too.",
)
@click.option("--replace", is_flag=True, help="Overwrite files that are there already.")
def report(profile: str | None, out: Path | None, audio: bool, csv: Path | None, replace: bool) -> None:
    """Write a page about a player's sessions, progress and words."""
    name = profile_folder(current_profile() if profile is None else profile).name
    out = out or Path()
    with explained(out):
        out = out / f"{file_stem(name, str(date.today()))}.html" if out.is_dir() else out
        tables = [csv / table for table in sheets.NAMES] if csv else []
        _refuse_to_overwrite([out, *tables], replace)
    with read_profile(name) as opened:
        language = load_language(Settings.from_stored(opened.settings()).language)
        with closing(Tutor(opened, language)) as tutor:
            tutor.catch_up_to_read()
            found = gather(tutor, audio)
        for participant, place in product(participants_with(opened), filter(None, [out, csv])):
            participant.note_export(place)
    # None of the files takes its place until all are written.
    with explained(out), ExitStack() as drafts:
        drafts.enter_context(replacing(out)).write_text(page(found), encoding="utf-8", errors="replace")
        for table, (header, *rows) in zip(tables, sheets.sheets(found).values() if csv else (), strict=True):
            with explained(table):
                private_folder(table.parent)
                write_csv(drafts.enter_context(replacing(table)), list(map(str, header)), rows)
    for path in (out, *tables):
        click.echo(f"Wrote {click.format_filename(path)}")
    if audio:
        click.echo(
            "The page holds the player's voice." if found.recordings else "There is no stored audio to add."
        )


def _refuse_to_overwrite(paths: list[Path], replace: bool) -> None:
    if len({path.resolve() for path in paths}) < len(paths):
        raise PatienceError(f"{paths[0]} is the name of one of the tables. Choose another --out.")
    for path in paths:
        if path.exists() and not path.is_file():
            raise PatienceError(f"{path} is not a file, so it cannot be replaced. Choose another place.")
        if path.exists() and not replace:
            raise PatienceError(f"{path} already exists. Choose another place, or give --replace.")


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

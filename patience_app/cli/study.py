"""`patience study` and `patience share`: the games that a console can follow."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

import click

from patience_app.cli.options import blank_option, lang_option, model_option, profile_option
from patience_app.cli.wizard import port_option
from patience_app.errors import PatienceError
from patience_app.game.cards import parse_deck
from patience_app.game.game import Game
from patience_app.session.launch import Launch
from patience_app.speech.listener import Listener
from patience_app.storage.profiles import current_profile, open_profile
from patience_app.study import enrolment
from patience_app.study.carer_session import CarerSession
from patience_app.study.consent import read_screen_text
from patience_app.study.debrief import Debriefing, our_debrief, owes_debrief
from patience_app.study.link import LOOPBACK, PORT, GameEnd
from patience_app.study.participants import (
    Participant,
    find_participant,
    participant_called,
    participants,
    study_names,
)
from patience_app.study.record import Record
from patience_app.study.remarks import plain_line, read_details, remark
from patience_app.study.study_session import StudySession
from patience_app.study.visit import Condition, Plan, Visit, next_number
from patience_app.study.withdrawals import withdrawals

_host_option = click.option(
    "--host",
    default=LOOPBACK,
    show_default=True,
    metavar="ADDRESS",
    help="Listen on this address. For a console on another computer, give this one's address on the network.",
)

_debrief_text_option = click.option(
    "--debrief-text", type=click.Path(path_type=Path), metavar="FILE", help="Your own text for the debrief."
)


@click.group(invoke_without_command=True)
@click.option("--participant", "pseudonym", metavar="PSEUDONYM", help="Who plays. Never a real name.")
@click.option(
    "--study", "name", metavar="NAME", help="The study that a new participant joins.  [default: Study]"
)
@click.option(
    "--condition",
    type=click.Choice([condition.value for condition in Condition], case_sensitive=False),
    help="Whether they have been told of the wizard.  [default: as on their last visit]",
)
@click.option(
    "--visit",
    type=click.IntRange(1, 9999),
    help="The visit's number.  [default: their next, or one that was killed today]",
)
@click.option(
    "--seed",
    type=click.IntRange(0, 999_999_999),
    help="With the visit's number, it fixes the deals.  [default: as on their last visit, at first 1]",
)
@click.option(
    "--draw",
    type=click.Choice([1, 3]),
    help="Cards turned at a time.  [default: as on their last visit, at first 1]",
)
@click.option("--deck", metavar="CARDS", help="Deal these 52 cards first, as for a practice game.")
@click.option(
    "--consent",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Your own consent text.  [default: as on their last visit]",
)
@click.option(
    "--debrief", is_flag=True, help="This is their last visit: as they leave, tell them of the wizard."
)
@_debrief_text_option
@click.option(
    "--detail",
    "details",
    multiple=True,
    metavar="NAME=VALUE",
    help="Keep this with their record. Repeat it for more.",
)
@click.option(
    "--wording", is_flag=True, help="Put moves into words, as in ordinary play. They may copy these."
)
@click.option("--speech", is_flag=True, help="Read aloud what the participant's screen says.")
@blank_option
@lang_option
@model_option
@_host_option
@port_option
@click.pass_context
def study(
    context: click.Context,
    pseudonym: str | None,
    name: str | None,
    condition: str | None,
    visit: int | None,
    seed: int | None,
    draw: int | None,
    deck: str | None,
    consent: Path | None,
    debrief: bool,
    debrief_text: Path | None,
    details: tuple[str, ...],
    wording: bool,
    speech: bool,
    blank: bool,
    lang: str | None,
    model: Path | None,
    host: str,
    port: int,
) -> None:
    """Open a participant's game, for a wizard to play and a study to record."""
    if context.invoked_subcommand:
        return
    from patience_app.ui.loop import run

    pseudonym = click.prompt("Pseudonym") if pseudonym is None else pseudonym
    known = find_participant(pseudonym)
    earlier = _visits(known) if known else []
    if known and _knows_of_wizard(known):
        if condition == Condition.NOT_TOLD:
            raise click.UsageError(
                "They have been debriefed, so they know of the wizard. Give --condition told."
            )
        condition = Condition.TOLD
    plan = replace(_plan(earlier, condition, visit, seed, lang), wording=wording, speech=speech)
    debriefing = Debriefing(debrief, read_screen_text(debrief_text) if debrief_text else None)
    facts = read_details(details)
    terms, session = _terms(earlier, plan.condition, consent), None
    draw = draw or next((game.table.draw for last in earlier[-1:] for game in last.games), 1)
    launch = Launch(blank, draw=draw, game=None if deck is None else Game.dealt(parse_deck(deck), draw))
    with GameEnd(host, port) as link:
        participant = enrolment.admit(pseudonym, name)
        try:
            with Record(participant, writable=True) as record:
                record.set_details(facts)
                session = StudySession(
                    record, plan, terms, launch, link, _listener(model), debriefing=debriefing
                )
                with session:
                    click.echo(f"{participant.pseudonym}, {_described(plan)}.")
                    _invite(link)
                    run(session)
        finally:
            if session and session.withdrew:
                _withdraw(participant)
            elif not known and not _visits(participant):
                enrolment.erase(participant)
                click.echo("No consent was given, so nothing was kept.")
            elif _is_owed_debrief(participant):
                click.echo("They have not been told of the wizard. On their last visit, give --debrief.")


@study.command("list")
def list_participants() -> None:
    """Show every participant, with their visits, and how many have withdrawn."""
    for participant in participants():
        click.echo(f"{participant.pseudonym} ({participant.study})")
        try:
            with Record(participant) as record:
                lines = list(_listed(record))
        except PatienceError as error:
            lines = [str(error)]
        for line in lines:
            click.echo(f"  {line}")
    if not participants():
        click.echo("There are no participants. `patience study --participant PSEUDONYM` enrols one.")
    counts = {name: withdrawals(name) for name in study_names()}
    for name, count in [*counts.items(), ("studies with nobody left", withdrawals() - sum(counts.values()))]:
        if count:
            click.echo(f"Withdrawn from {name}: {count}")


@study.command("details")
@click.argument("pseudonym")
@click.argument("details", nargs=-1, metavar="[NAME=VALUE]...")
def set_details(pseudonym: str, details: tuple[str, ...]) -> None:
    """Show or set a participant's details. NAME= with no value removes one.

    Example: patience study details P07 age=67 "first language=Dutch"
    """
    facts = read_details(details)
    with Record(participant_called(pseudonym), writable=bool(facts)) as record:
        if facts:
            record.set_details(facts)
        lines = [f"{name}={value}" for name, value in record.details().items()]
    click.echo("\n".join(lines) or "No details are kept of them.")


@study.command()
@click.argument("pseudonym")
@click.argument("text", required=False)
def notes(pseudonym: str, text: str | None) -> None:
    """Show the wizard's notes on a participant, or add TEXT to those of their last visit."""
    with Record(participant_called(pseudonym), writable=text is not None) as record:
        if text is not None:
            if not (visits := record.visits()):
                raise PatienceError("They have had no visit yet, so there is none to add a note to.")
            record.add_note(visits[-1], remark(text, "A note"))
        lines = [line for visit in record.visits() for line in _noted(visit)]
    click.echo("\n".join(lines) or "There are no notes on them.")


@study.command("debrief")
@click.argument("pseudonym")
@_debrief_text_option
def debrief_in_person(pseudonym: str, debrief_text: Path | None) -> None:
    """Print the debrief for you to pass on, and record that you did."""
    text = read_screen_text(debrief_text) if debrief_text else our_debrief()
    with Record(participant_called(pseudonym), writable=True) as record:
        if not owes_debrief(record, record.visits()):
            raise PatienceError("They know of the wizard already, so there is nothing to tell them.")
        click.echo(f"{text}\n")
        click.confirm("Have you told them?", abort=True)
        record.add_debrief(text, "in person")


@study.command()
@click.argument("pseudonym")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def withdraw(pseudonym: str, yes: bool) -> None:
    """Erase a participant: their recordings, their profile and every backup of it."""
    participant = participant_called(pseudonym)
    if not yes:
        click.confirm(
            f"Erase {participant.pseudonym}'s recordings, profile and backups for good?", abort=True
        )
    _withdraw(participant)


@click.command()
@blank_option
@lang_option
@model_option
@profile_option
@_host_option
@port_option
def share(
    blank: bool, lang: str | None, model: Path | None, profile: str | None, host: str, port: int
) -> None:
    """Play while a carer listens and teaches from another room. Only lessons are kept."""
    from patience_app.ui.loop import run

    name = current_profile() if profile is None else profile
    with (
        GameEnd(host, port) as link,
        CarerSession(open_profile(name), Launch(blank, lang), link, _listener(model)) as session,
    ):
        _invite(link)
        run(session)


def _plan(
    visits: list[Visit], condition: str | None, visit: int | None, seed: int | None, lang: str | None
) -> Plan:
    if not visits and condition is None:
        raise click.UsageError("For a first visit, give --condition told or --condition not-told.")
    last = visits[-1].plan if visits else Plan(0, Condition.TOLD, seed=1)
    return Plan(
        visit or next_number(visits, date.today()),
        Condition(condition or last.condition),
        last.seed if seed is None else seed,
        lang or last.language,
    )


def _terms(visits: list[Visit], condition: Condition, file: Path | None) -> str | None:
    """A researcher's own text must never give way to ours unnoticed."""
    if file:
        return read_screen_text(file)
    if not visits or not visits[-1].consent.own:
        return None
    if condition is not visits[-1].plan.condition:
        raise click.UsageError("Their consent text was your own. Give --consent for the new condition.")
    return visits[-1].consent.text


def _visits(participant: Participant) -> list[Visit]:
    with Record(participant) as record:
        return record.visits()


def _knows_of_wizard(participant: Participant) -> bool:
    with Record(participant) as record:
        return bool(record.debriefs())


def _is_owed_debrief(participant: Participant) -> bool:
    """A damaged record must not stand in the way of a withdrawal."""
    with suppress(PatienceError), Record(participant) as record:
        return owes_debrief(record, record.visits())
    return False


def _described(plan: Plan) -> str:
    shown = ["moves put into words" if plan.wording else "no wording", *(["speech"] if plan.speech else [])]
    return ", ".join([f"visit {plan.number}", plan.condition, *shown])


def _listed(record: Record) -> Iterator[str]:
    visits = record.visits()
    if details := record.details():
        yield "; ".join(f"{name}={value}" for name, value in details.items())
    for visit in visits:
        yield (
            f"{_described(visit.plan)}, seed {visit.plan.seed}, {visit.started.astimezone():%Y-%m-%d %H:%M}: "
            f"{visit.seconds / 60:.1f} min, utterances {len(visit.said)}, gaps {len(visit.gaps)}, "
            f"notes {len(visit.notes)}" + ("" if visit.closed else ", not closed")
        )
    if owes_debrief(record, visits):
        yield "not yet debriefed"
    for told in record.debriefs()[-1:]:
        how = {"shown": "on screen, with no answer", "kept": "on screen, and agreed that the data be kept"}
        yield f"debriefed {told.at.astimezone():%Y-%m-%d} {how.get(told.outcome, told.outcome)}"


def _noted(visit: Visit) -> Iterator[str]:
    words = {said.id: said.correction.transcript or " ".join(said.utterance.words) for said in visit.said}
    for note in visit.notes:
        about = f' (on "{plain_line(words[note.said])}")' if note.said in words else ""
        yield f"visit {note.visit}, {note.time // 60:.0f}:{int(note.time % 60):02}{about}: {note.text}"


def _listener(model: Path | None) -> Callable[[str, str | None], Listener]:
    return lambda language, device: Listener(language, model, device)


def _invite(link: GameEnd) -> None:
    host = {LOOPBACK: "", "0.0.0.0": " --host ADDRESS", "::": " --host ADDRESS"}.get(
        link.host, f" --host {link.host}"
    )
    click.echo(
        f"Open the console with: patience wizard{host}{'' if link.port == PORT else f' --port {link.port}'}"
    )
    click.echo(f"Pairing code: {link.code}")


def _withdraw(participant: Participant) -> None:
    pseudonym, untold = participant.pseudonym, _is_owed_debrief(participant)
    left = enrolment.withdraw(participant)
    click.echo(f"Erased {pseudonym}'s recordings, profile and backups.")
    if untold:
        click.echo(
            "They were never told that a person in another room listened and made the moves. Tell them."
        )
    if left:
        raise PatienceError("\n".join(["These are left for you to see to:", *left]))

"""The commands under `patience study` that see to participants between their visits."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from patience_app.errors import PatienceError
from patience_app.research.study import enrolment
from patience_app.research.study.consent import our_debrief, owes_debrief, read_screen_text
from patience_app.research.study.participants import (
    Participant,
    participant_called,
    participants,
    study_names,
    withdrawals,
)
from patience_app.research.study.record import Record
from patience_app.research.study.remarks import plain_line, read_details, remark
from patience_app.research.study.visit import Plan, Visit

debrief_text_option = click.option(
    "--debrief-text", type=click.Path(path_type=Path), metavar="FILE", help="Your own text for the debrief."
)


@click.command("list")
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


@click.command("details")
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


@click.command()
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


@click.command("debrief")
@click.argument("pseudonym")
@debrief_text_option
def debrief_in_person(pseudonym: str, debrief_text: Path | None) -> None:
    """Print the debrief for you to pass on, and record that you did."""
    text = read_screen_text(debrief_text) if debrief_text else our_debrief()
    with Record(participant_called(pseudonym), writable=True) as record:
        if not owes_debrief(record, record.visits()):
            raise PatienceError("They know of the wizard already, so there is nothing to tell them.")
        click.echo(f"{text}\n")
        click.confirm("Have you told them?", abort=True)
        record.add_debrief(text, "in person")


@click.command()
@click.argument("pseudonym")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def withdraw(pseudonym: str, yes: bool) -> None:
    """Erase a participant: their recordings, their profile and every backup of it."""
    participant = participant_called(pseudonym)
    if not yes:
        click.confirm(
            f"Erase {participant.pseudonym}'s recordings, profile and backups for good?", abort=True
        )
    carry_out_withdrawal(participant)


COMMANDS = list_participants, set_details, notes, debrief_in_person, withdraw


def is_owed_debrief(participant: Participant) -> bool:
    """A damaged record must not stand in the way of a withdrawal."""
    with suppress(PatienceError), Record(participant) as record:
        return owes_debrief(record, record.visits())
    return False


def described(plan: Plan) -> str:
    shown = ["moves put into words" if plan.wording else "no wording", *(["speech"] if plan.speech else [])]
    return ", ".join([f"visit {plan.number}", plan.condition, *shown])


def _listed(record: Record) -> Iterator[str]:
    visits = record.visits()
    if details := record.details():
        yield "; ".join(f"{name}={value}" for name, value in details.items())
    for visit in visits:
        yield (
            f"{described(visit.plan)}, seed {visit.plan.seed}, {visit.started.astimezone():%Y-%m-%d %H:%M}: "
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


def carry_out_withdrawal(participant: Participant) -> None:
    pseudonym, untold = participant.pseudonym, is_owed_debrief(participant)
    left = enrolment.withdraw(participant)
    click.echo(f"Erased {pseudonym}'s recordings, profile and backups.")
    if untold:
        click.echo(
            "They were never told that a person in another room listened and made the moves. Tell them."
        )
    if left:
        raise PatienceError("\n".join(["These are left for you to see to:", *left]))

"""`patience study` and `patience share`: the games that a console can follow."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from pathlib import Path

import click

from patience_app.cli.options import blank_option, lang_option, model_option, profile_option
from patience_app.game.catalogue import read_deal
from patience_app.research.commands.participants import (
    COMMANDS,
    carry_out_withdrawal,
    debrief_text_option,
    described,
    is_owed_debrief,
)
from patience_app.research.commands.wizard import port_option
from patience_app.research.study import enrolment
from patience_app.research.study.carer_session import CarerSession
from patience_app.research.study.consent import Debriefing, read_screen_text
from patience_app.research.study.link import LOOPBACK, PORT, GameEnd
from patience_app.research.study.participants import (
    Participant,
    find_participant,
)
from patience_app.research.study.record import Record
from patience_app.research.study.remarks import read_details
from patience_app.research.study.schema import STUDIED
from patience_app.research.study.study_session import StudySession
from patience_app.research.study.visit import Condition, Plan, Visit, next_number
from patience_app.session.launch import Launch
from patience_app.speech.listener import Listener
from patience_app.speech.speaking.synthesiser import Synthesiser
from patience_app.storage.profiles import open_profile
from patience_app.storage.roster import current_profile

_host_option = click.option(
    "--host",
    default=LOOPBACK,
    show_default=True,
    metavar="ADDRESS",
    help="Listen on this address. For a console on another computer, give this one's address on the network.",
)


@click.group(invoke_without_command=True, commands=COMMANDS)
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
@debrief_text_option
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
    draw = draw or next((game.rules.draw for last in earlier[-1:] for game in last.games), 1)
    launch = Launch(blank, draw=draw, game=None if deck is None else read_deal(STUDIED, deck, draw))
    with GameEnd(host, port) as link:
        participant = enrolment.admit(pseudonym, name)
        try:
            with Record(participant, writable=True) as record:
                record.set_details(facts)
                session = StudySession(
                    record,
                    plan,
                    terms,
                    launch,
                    link,
                    _listener(model),
                    debriefing=debriefing,
                    voice=Synthesiser(),
                    model=model,
                )
                with session:
                    click.echo(f"{participant.pseudonym}, {described(plan)}.")
                    _invite(link)
                    run(session)
        finally:
            if session and session.withdrew:
                carry_out_withdrawal(participant)
            elif not known and not _visits(participant):
                enrolment.erase(participant)
                click.echo("No consent was given, so nothing was kept.")
            elif is_owed_debrief(participant):
                click.echo("They have not been told of the wizard. On their last visit, give --debrief.")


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
        CarerSession(
            open_profile(name), Launch(blank, lang), link, _listener(model), voice=Synthesiser()
        ) as session,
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

"""What a guided session measured, and the list of those so far."""

from collections.abc import Sequence

from patience_app.messages import tr, tr_plural
from patience_app.session.app import App
from patience_app.session.pages import Page
from patience_app.storage.commands import Given, GuidedSession, Logged, SessionKind
from patience_app.teaching.progress import (
    MOST_TO_PRACTISE,
    Tally,
    checked,
    reliabilities,
    to_practise,
    untaught,
)
from patience_app.teaching.word_topics import Sense, sense_name


def score(commands: Sequence[Logged]) -> str:
    spoken, typed = checked(commands), checked(commands, [Given.TYPED])
    parts = [_spoken_score(spoken)] if spoken.total or not typed.total else []
    return " ".join([*parts, typed_apart(typed.right, typed.total)] if typed.total else parts)


def typed_apart(right: int, total: int) -> str:
    return tr("Typed, and counted apart: {right} of {total}.", right=right, total=total)


def _spoken_score(tally: Tally) -> str:
    if not tally.total:
        return tr("No fresh command was checked, so there is no score.")
    if tally.share is None:
        return tr_plural(
            "I understood {right} of {count} fresh command at once. That is too few for a percentage.",
            "I understood {right} of {count} fresh commands at once. That is too few for a percentage.",
            tally.total,
            right=tally.right,
        )
    return tr(
        "I understood {right} of {total} fresh commands at once: {share}.",
        right=tally.right,
        total=tally.total,
        share=f"{tally.share:.0%}",
    )


def outcome_rows(tally: Tally) -> tuple[tuple[str, str], ...]:
    """What became of the rest."""
    rest = (
        (tr("Needed a question"), tally.asked),
        (tr("Not understood"), tally.missed),
        (tr("Taken for something else"), tally.wrong),
    )
    return tuple((outcome, str(count)) for outcome, count in rest if count)


def advice(
    app: App, commands: Sequence[Logged], practised: Sense | None
) -> tuple[str, list[tuple[Sense, str]]]:
    """What to do next, as a sentence, and the one thing to practise first, if any, with its name."""
    tutor, language = app.player.tutor, app.player.language
    weak = to_practise(reliabilities(tutor, commands).values())
    lacking = [] if weak or practised else untaught(reliabilities(tutor).values())
    names = [sense_name(sense, language) for sense in weak or lacking]
    first = list(zip(weak or lacking, names, strict=True))[:1]
    if weak:
        return tr("To practise: {things}.", things=", ".join(names)), first
    if len(lacking) > MOST_TO_PRACTISE:
        return tr("I have no word of yours yet for {count} ranks, suits and places.", count=len(lacking)), []
    if lacking:
        return tr("I have no word of yours yet for: {things}.", things=", ".join(names)), first
    return tr("No one word has failed often enough to need practice.") if checked(
        commands
    ).share is not None else "", []


def sessions_page(app: App) -> Page:
    rows = [(f"{one.at:%Y-%m-%d %H:%M}", _result(one)) for one in reversed(app.player.profile.sessions())]
    text = tr("Fresh commands understood at once.") if rows else tr("There has been no guided session yet.")
    return Page("sessions", tr("Your sessions"), text, rows=rows)


def _result(session: GuidedSession) -> str:
    spoken, typed = checked(session.commands), checked(session.commands, [Given.TYPED])
    parts = [_spoken_result(session, spoken)] if spoken.total else []
    if unknown := checked(session.commands, [Given.UNKNOWN]).total:
        parts.append(tr("{count} may have been typed", count=unknown))
    if typed.total:
        parts.append(tr("Typed: {right} of {total}", right=typed.right, total=typed.total))
    return "; ".join(parts) or tr("Teaching, with no check")


def _spoken_result(session: GuidedSession, tally: Tally) -> str:
    if session.kind is SessionKind.PRACTICE:
        return tr("Practice: {right} of {total}", right=tally.right, total=tally.total)
    return tr("Check: {right} of {total}", right=tally.right, total=tally.total)

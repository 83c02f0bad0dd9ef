"""What a player is asked, the pages on which they agree, pause and withdraw, and the debrief."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from patience_app.errors import PatienceError
from patience_app.messages import tr
from patience_app.research.study.record import Record
from patience_app.research.study.remarks import plain_line
from patience_app.research.study.visit import Condition, Visit
from patience_app.session.app import App
from patience_app.session.pages import Page, Pressable
from patience_app.session.screens.menu import menu_items
from patience_app.text_files import read_text

LONGEST_CONSENT = 800  # Characters that can still be read in the smallest window.

_NEWCOMERS_PAGE = "welcome"  # On a page of this name, two presses start scanning.


def our_terms(condition: Condition) -> str:
    terms = tr(
        "All sound from the microphone, and every move, will be recorded for a study and kept under a "
        "pseudonym. The researchers may listen, now and later. You may pause or stop at any time, "
        "and have it all erased without giving a reason."
    )
    told = tr("A person in another room hears you and makes the moves, and at times the computer may.")
    return f"{terms} {told}" if condition is Condition.TOLD else terms


def read_screen_text(file: Path) -> str:
    """A researcher's own consent text or debrief."""
    remedy = "Put a summary there, and give the full form on paper."
    text = unicodedata.normalize("NFC", read_text(file, 100_000, remedy))
    text = "\n".join(filter(None, map(plain_line, text.splitlines())))
    if not 0 < len(text) <= LONGEST_CONSENT:
        raise PatienceError(
            f"{file} must hold from 1 to {LONGEST_CONSENT} characters, to fit the screen. {remedy}"
        )
    return text


def consent_page(app: App, text: str, agree: Callable[[], None], withdraw: Callable[[], None] | None) -> Page:
    """Someone who has been recorded before can `withdraw` without agreeing again first."""
    leaving = tr("Leave without taking part?"), tr("Nothing was recorded today.")
    return Page(
        _NEWCOMERS_PAGE,
        tr("May we record you?"),
        _with_how_to_answer(text),
        [
            _recording(app, tr("Do you agree to be recorded?"), agree),
            _asked_twice(app, "no", *leaving, "yes_close", app.quit),
            *_links(app, "settings"),
            *([_erasure(app, withdraw)] if withdraw else []),
        ],
        way_out="no",
    )


def paused_page(app: App, resume: Callable[[], None], withdraw: Callable[[], None]) -> Page:
    return Page(
        "paused",
        tr("Recording is paused"),
        tr("Nothing is recorded, and nobody can listen."),
        [
            _recording(app, tr("Record again?"), resume),
            *_links(app, "settings", "quit"),
            _erasure(app, withdraw),
        ],
        way_out="quit",
    )


def debrief_page(app: App, text: str, keep: Callable[[], None], withdraw: Callable[[], None]) -> Page:
    keeping = tr("May the study keep your recordings?"), tr("You can still have them erased later.")
    return Page(
        "debrief",
        tr("How this study worked"),
        text,
        [
            _asked_twice(app, "keep_data", *keeping, "yes_consent", keep),
            _erasure(app, withdraw),
            *_links(app, "quit"),
        ],
        way_out="quit",
    )


def carer_page(app: App, answer: Callable[[bool], None]) -> Page:
    text = tr(
        "They will hear this room, and can make moves to teach the game your words. "
        "They hear nothing while the game is asleep."
    )
    return Page(
        _NEWCOMERS_PAGE,
        tr("May your carer listen?"),
        _with_how_to_answer(text),
        [
            _asked_twice(
                app, "yes", tr("Do you agree to be heard?"), "", "yes_consent", lambda: answer(True)
            ),
            Pressable("no", lambda: answer(False)),
        ],
        way_out="no",
    )


def _with_how_to_answer(text: str) -> str:
    return "\n".join([text, tr("Say any button. To use one switch, press it twice.")])


def _recording(app: App, question: str, start: Callable[[], None]) -> Pressable:
    return _asked_twice(app, "record", question, tr("Recording starts at once."), "yes_consent", start)


def _erasure(app: App, withdraw: Callable[[], None]) -> Pressable:
    loss = tr(
        "Your recordings from every visit, and the words that the game has learned, will be gone for good."
    )
    return _asked_twice(
        app, "withdraw", tr("Erase everything and leave the study?"), loss, "yes_erase", withdraw
    )


def _asked_twice(
    app: App, key: str, question: str, text: str, phrase: str, action: Callable[[], None]
) -> Pressable:
    return Pressable(
        key, lambda: app.pages.open(lambda: app.guarded(f"sure of {key}", question, text, phrase, action))
    )


def _links(app: App, *keys: str) -> list[Pressable]:
    return [item for item in menu_items(app) if item.key in keys]


@dataclass(frozen=True)
class Debriefing:
    on_leaving: bool = False  # Only for their last visit, since it cannot be taken back.
    text: str | None = None  # The researcher's own.


def our_debrief() -> str:
    return tr(
        "Thank you for taking part. It was not always the computer that understood you: a person in another "
        "room listened, and made the moves. We did not tell you before, because people speak differently to "
        "a person, and we wanted to learn how they speak to a computer. Now that you know, you may leave "
        "your recordings in the study or have them all erased. Recording has stopped."
    )


def owes_debrief(record: Record, visits: Sequence[Visit]) -> bool:
    return any(visit.plan.condition is Condition.NOT_TOLD for visit in visits) and not record.debriefs()

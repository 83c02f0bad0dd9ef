"""What a player is asked, and the pages on which they agree, pause and withdraw."""

from collections.abc import Callable
from pathlib import Path

from patience_app.errors import PatienceError
from patience_app.session.app import App
from patience_app.session.pages import Item, Page
from patience_app.session.screens.menu import menu_items
from patience_app.study.visit import Condition

LONGEST_CONSENT = 800  # Characters that can still be read in the smallest window.

_TERMS = (
    "All sound from the microphone, and every move, will be recorded for a study and kept under a pseudonym. "
    "The researchers may listen, now and later. You may pause or stop at any time, "
    "and have it all erased without giving a reason."
)
_TOLD = " A person in another room hears you and makes the moves, and at times the computer may."
_HOW_TO_ANSWER = "Say any button. To use one switch, press it twice."
_NEWCOMERS_PAGE = "welcome"  # On a page of this name, two presses start scanning.


def consent_text(condition: Condition, file: Path | None) -> str:
    if file is None:
        return _TERMS + (_TOLD if condition is Condition.TOLD else "")
    try:
        with file.open(encoding="utf-8-sig") as stream:
            text = stream.read(100 * LONGEST_CONSENT)
    except (OSError, UnicodeError) as error:
        raise PatienceError(f"Cannot read {file} ({error}). Give a text file saved as UTF-8.") from error
    text = "\n".join(filter(None, map(str.strip, text.splitlines())))
    if not 0 < len(text) <= LONGEST_CONSENT:
        raise PatienceError(
            f"{file} must hold from 1 to {LONGEST_CONSENT} characters, to fit the screen. "
            "Put a summary there, and give the full form on paper."
        )
    return text


def consent_page(app: App, text: str, agree: Callable[[], None], withdraw: Callable[[], None] | None) -> Page:
    """Someone who has been recorded before can `withdraw` without agreeing again first."""
    return Page(
        _NEWCOMERS_PAGE,
        "May we record you?",
        f"{text}\n{_HOW_TO_ANSWER}",
        [
            _asked_twice(
                app,
                "record",
                "Do you agree to be recorded?",
                "Recording starts at once.",
                "yes_consent",
                agree,
            ),
            _asked_twice(
                app,
                "no",
                "Leave without taking part?",
                "Nothing was recorded today.",
                "yes_close",
                app.quit,
            ),
            *_links(app, "settings"),
            *([_erasure(app, withdraw)] if withdraw else []),
        ],
        way_out="no",
    )


def paused_page(app: App, resume: Callable[[], None], withdraw: Callable[[], None]) -> Page:
    return Page(
        "paused",
        "Recording is paused",
        "Nothing is recorded, and nobody can listen.",
        [
            _asked_twice(app, "record", "Record again?", "Recording starts at once.", "yes_consent", resume),
            *_links(app, "settings", "quit"),
            _erasure(app, withdraw),
        ],
        way_out="quit",
    )


def carer_page(app: App, answer: Callable[[bool], None]) -> Page:
    return Page(
        _NEWCOMERS_PAGE,
        "May your carer listen?",
        "They will hear this room, and can make moves to teach the game your words. "
        f"They hear nothing while the game is asleep.\n{_HOW_TO_ANSWER}",
        [
            _asked_twice(app, "yes", "Do you agree to be heard?", "", "yes_consent", lambda: answer(True)),
            Item("no", lambda: answer(False)),
        ],
        way_out="no",
    )


def _erasure(app: App, withdraw: Callable[[], None]) -> Item:
    loss = "Your recordings from every visit, and the words that the game has learned, will be gone for good."
    return _asked_twice(app, "withdraw", "Erase everything and leave the study?", loss, "yes_erase", withdraw)


def _asked_twice(
    app: App, key: str, question: str, text: str, phrase: str, action: Callable[[], None]
) -> Item:
    return Item(
        key, lambda: app.pages.open(lambda: app.guarded(f"sure of {key}", question, text, phrase, action))
    )


def _links(app: App, *keys: str) -> list[Item]:
    return [item for item in menu_items(app) if item.key in keys]

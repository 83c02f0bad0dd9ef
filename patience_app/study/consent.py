"""What a participant is asked, and the pages on which they agree, pause and withdraw."""

from collections.abc import Callable
from pathlib import Path

from patience_app.errors import PatienceError
from patience_app.session.pages import Item, Page
from patience_app.session.room import Room
from patience_app.session.screens.menu import menu_items
from patience_app.study.visit import Condition

LONGEST_CONSENT = 800  # Characters that can still be read in the smallest window.

_TERMS = (
    "All sound from the microphone, and every move, will be recorded for a study and kept under a pseudonym. "
    "The researchers may listen, now and later. You may pause or stop at any time, "
    "and have it all erased without giving a reason."
)
_TOLD = " A person in another room hears you and makes the moves, and at times the computer may."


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


def consent_page(room: Room, text: str, agree: Callable[[], None]) -> Page:
    """Agreeing takes two different answers, so that no stray word or bouncing switch can do it."""
    sure = room.confirmation("consent", "Do you agree to be recorded?", "Recording starts at once.", agree)
    leave = room.confirmation("decline", "Leave without taking part?", "Nothing was recorded.", room.quit)
    return Page(
        "welcome",  # So two presses start scanning, as they do for any newcomer.
        "May we record you?",
        f"{text}\nSay any button. To use one switch, press it twice.",
        [room.link("record", lambda _: sure), room.link("no", lambda _: leave), *_links(room, "settings")],
        way_out="no",
    )


def paused_page(room: Room, resume: Callable[[], None], withdraw: Callable[[], None]) -> Page:
    """Going on is asked twice too, since private talk may sound like one answer."""
    sure = room.confirmation("resume", "Record again?", "Recording starts at once.", resume)
    erase = room.confirmation(
        "withdraw",
        "Erase everything and leave the study?",
        "Your recordings from every visit, and the words that the game has learned, will be gone for good.",
        withdraw,
    )
    return Page(
        "paused",
        "Recording is paused",
        "Nothing is recorded, and nobody can listen.",
        [
            room.link("record", lambda _: sure),
            *_links(room, "settings", "quit"),
            room.link("withdraw", lambda _: erase),
        ],
        way_out="quit",
    )


def _links(room: Room, *keys: str) -> list[Item]:
    return [item for item in menu_items(room) if item.key in keys]

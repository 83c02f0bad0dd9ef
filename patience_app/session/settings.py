"""What each player can adjust, and the values on offer."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from grammar_learner.caution import Caution
from patience_app.game.deals import Difficulty
from patience_app.game.score import Scoring
from patience_app.messages import tr, tr_later
from patience_app.pack_files import packs

_ON_OFF = {False: tr_later("off"), True: tr_later("on")}

# The values that each setting steps through, and what each is called.
OFFERED: Mapping[str, Mapping[Any, str]] = {
    "draw": {1: tr_later("one card"), 3: tr_later("three cards")},
    "winnable": {True: tr_later("winnable"), False: tr_later("random")},
    "difficulty": {
        Difficulty.MIXED: tr_later("mixed"),
        Difficulty.EASY: tr_later("easy"),
        Difficulty.MEDIUM: tr_later("medium"),
        Difficulty.HARD: tr_later("hard"),
    },
    "clock": _ON_OFF,
    "score": {Scoring.OFF: tr_later("off"), Scoring.STANDARD: tr_later("standard"), Scoring.VEGAS: "Vegas"},
    "auto_play": _ON_OFF,
    "auto_finish": _ON_OFF,
    "auto_deal": _ON_OFF,
    "caution": {
        Caution.NORMAL: tr_later("normal"),
        Caution.CAREFUL: tr_later("careful"),
        Caution.BOLD: tr_later("bold"),
    },
    "pause": {seconds: f"{seconds:g} s" for seconds in (1.0, 2.0, 3.0, 5.0, 8.0)},
    "keeps_audio": _ON_OFF,
    "four_colours": _ON_OFF,
    "high_contrast": _ON_OFF,
    "large_print": _ON_OFF,
    "left_handed": _ON_OFF,
    "felt": {
        name: name for name in (tr_later("green"), tr_later("blue"), tr_later("plum"), tr_later("slate"))
    },
    "card_back": {
        name: name for name in (tr_later("rose"), tr_later("waves"), tr_later("ivy"), tr_later("stars"))
    },
    "word_tags": _ON_OFF,
    "full_screen": _ON_OFF,
    "text_size": {size: f"{size}%" for size in (100, 125, 150, 175, 200)},
    "reduced_motion": _ON_OFF,
    "sound": _ON_OFF,
    "speech": {"off": tr_later("off"), "brief": tr_later("brief"), "full": tr_later("full")},
    "speech_rate": {
        -50: tr_later("slowest"),
        -25: tr_later("slow"),
        0: tr_later("normal"),
        25: tr_later("quick"),
        50: tr_later("quicker"),
        80: tr_later("quickest"),
    },
    "switch": _ON_OFF,
    "two_switches": _ON_OFF,
    "pace": {seconds: f"{seconds:g} s" for seconds in (0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0)},
    "bounce": {seconds: f"{seconds:g} s" for seconds in (0.1, 0.3, 0.5, 1.0, 2.0)},
}
# These take any value of their type.
_FREE: Mapping[str, type] = {"microphone": str, "welcomed": bool, "tried_waking": bool}


@dataclass(frozen=True)
class Settings:
    draw: int = 1
    winnable: bool = True
    auto_play: bool = False  # Cards that can no longer be needed go up by themselves.
    auto_finish: bool = True
    caution: Caution = Caution.NORMAL
    pause: float = 3.0  # The longest silence, in seconds, inside one command.
    language: str = "en"
    keeps_audio: bool = True
    microphone: str | None = None  # A device's name, or None for the system's choice.
    four_colours: bool = False
    high_contrast: bool = False
    full_screen: bool = False
    text_size: int = 100  # Per cent.
    reduced_motion: bool = False
    sound: bool = False
    speech: str = "off"  # How much the game says aloud.
    speech_rate: int = 0  # From -100 to 100, about the voice's own.
    switch: bool = False  # Scanning is on: every key and click is the switch.
    two_switches: bool = False  # While scanning, one switch moves the light and the other takes.
    pace: float = 1.5  # Seconds that scanning rests on each item.
    bounce: float = 0.3  # Seconds after the switch is pressed or let go in which it does not count.
    welcomed: bool = False
    tried_waking: bool = False  # The wake phrase has been understood in this voice.
    difficulty: Difficulty = Difficulty.MIXED  # Of winnable deals.
    clock: bool = False
    score: Scoring = Scoring.OFF
    large_print: bool = False
    left_handed: bool = False
    auto_deal: bool = False  # The stock is turned by itself while no card can move.
    felt: str = "green"
    card_back: str = "rose"
    word_tags: bool = False  # The panel shows the recogniser's words, with the learner's tag for each.

    @classmethod
    def from_stored(cls, stored: Mapping[str, object]) -> Self:
        """A value that is missing, or is not on offer, falls back to its default."""
        values: dict[str, Any] = {}
        for name in (field.name for field in fields(cls) if field.name in stored):
            if isinstance(stored[name], _FREE.get(name, ())):
                values[name] = stored[name]
            for value in packs() if name == "language" else OFFERED.get(name, ()):
                if value == stored[name]:
                    values[name] = value
        return cls(**values)

    def shown(self, name: str) -> str:
        word = OFFERED[name][getattr(self, name)]
        whole, point, fraction = word.partition(".")
        return tr("{whole}.{fraction}", whole=whole, fraction=fraction) if point else tr(word)

    def stepped(self, name: str) -> Self:
        """With one setting at its next value; after the last comes the first."""
        values = list(OFFERED[name])
        changed = replace(self, **{name: values[(values.index(getattr(self, name)) + 1) % len(values)]})
        # Two switches are a way of scanning, so they start it and end with it.
        if changed.two_switches and not changed.switch and name in ("switch", "two_switches"):
            return replace(changed, switch=name == "two_switches", two_switches=name == "two_switches")
        return changed

    def nudged(self, name: str, by: int) -> Self:
        """With one setting higher or lower, but no further than its first or last value."""
        values = list(OFFERED[name])
        place = min(max(values.index(getattr(self, name)) + by, 0), len(values) - 1)
        return replace(self, **{name: values[place]})

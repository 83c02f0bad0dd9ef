"""What each player can adjust, and the values on offer."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from patience_app.language.pack_files import LANGUAGES
from patience_app.understanding.decision import Caution

_ON_OFF = {False: "off", True: "on"}
_LANGUAGE_NAMES = {"en": "English", "nl": "Nederlands"}

# The values that each setting steps through, and what each is called.
OFFERED: Mapping[str, Mapping[Any, str]] = {
    "draw": {1: "one card", 3: "three cards"},
    "winnable": {True: "winnable", False: "random"},
    "auto_play": _ON_OFF,
    "auto_finish": _ON_OFF,
    "caution": {caution: caution.value for caution in (Caution.NORMAL, Caution.CAREFUL, Caution.BOLD)},
    "pause": {seconds: f"{seconds:g} s" for seconds in (1.0, 2.0, 3.0, 5.0, 8.0)},
    "language": {code: _LANGUAGE_NAMES.get(code, code) for code in LANGUAGES},
    "keeps_audio": _ON_OFF,
    "four_colours": _ON_OFF,
    "high_contrast": _ON_OFF,
    "full_screen": _ON_OFF,
    "text_size": {size: f"{size}%" for size in (100, 125, 150, 175, 200)},
    "reduced_motion": _ON_OFF,
    "sound": _ON_OFF,
    "switch": _ON_OFF,
    "pace": {seconds: f"{seconds:g} s" for seconds in (0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0)},
    "bounce": {seconds: f"{seconds:g} s" for seconds in (0.1, 0.3, 0.5, 1.0, 2.0)},
}
_FREE: Mapping[str, type] = {"microphone": str, "welcomed": bool}  # These take any value of their type.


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
    switch: bool = False  # Scanning is on: every key and click is the switch.
    pace: float = 1.5  # Seconds that scanning rests on each item.
    bounce: float = 0.3  # Seconds after the switch is pressed or let go in which it does not count.
    welcomed: bool = False

    @classmethod
    def from_stored(cls, stored: Mapping[str, object]) -> Self:
        """A value that is missing, or is not on offer, falls back to its default."""
        values: dict[str, Any] = {}
        for name in (field.name for field in fields(cls) if field.name in stored):
            if isinstance(stored[name], _FREE.get(name, ())):
                values[name] = stored[name]
            for value in OFFERED.get(name, ()):
                if value == stored[name]:
                    values[name] = value
        return cls(**values)

    def shown(self, name: str) -> str:
        return OFFERED[name][getattr(self, name)]

    def stepped(self, name: str) -> Self:
        """With one setting at its next value; after the last comes the first."""
        values = list(OFFERED[name])
        return replace(self, **{name: values[(values.index(getattr(self, name)) + 1) % len(values)]})

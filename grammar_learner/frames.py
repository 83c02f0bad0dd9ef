"""What can be meant: frames, their slots, and the schema that lists them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

OUTSIDE = "O"  # The tag of a word that expresses no slot.
ANY = "*"  # In place of a value: whichever it may be.


@dataclass(frozen=True)
class Concept:
    """A set of values. Slots of one concept share their words, so "five" is learned once."""

    name: str
    values: tuple[str, ...]
    # Sets that one word may name, such as "red".
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # The chance that a word for it names no value at all, as "column" or "foundation" does.
    generic: float = 0.0


@dataclass(frozen=True)
class Slot:
    name: str
    tag: str
    concept: Concept
    # How readily speakers mention it, against the other slots, before anything is known of them.
    salience: float = 1.0
    # Slots of one phrase describe one thing, and tend to be said together.
    phrase: str = ""
    # Whether a frame that fills it is a kind of action that speakers word in a way of its own.
    marked: bool = False


@dataclass(frozen=True)
class FrameType:
    name: str
    slots: tuple[Slot, ...] = ()
    # For a frame with no slots: the tag of the words that ask for it.
    tag: str = OUTSIDE


@dataclass(frozen=True, eq=False)
class Schema:
    types: tuple[FrameType, ...]

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        return tuple({slot.name: slot for kind in self.types for slot in kind.slots}.values())


@dataclass(frozen=True)
class Frame:
    """An action. It may fill more slots than a speaker would ever mention."""

    name: str
    filled: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, name: str, /, **slots: str | int | None) -> Self:
        return cls(name, tuple(sorted((s, str(value)) for s, value in slots.items() if value is not None)))

    @property
    def slots(self) -> dict[str, str]:
        return dict(self.filled)

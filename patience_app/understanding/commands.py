"""What was said, as values: commands, and the ways to read an utterance as some of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TYPE_CHECKING

from grammar_learner.examples import Utterance, Words
from grammar_learner.frames import OUTSIDE
from patience_app.language.frames import DEALCARD, MOVECARD

if TYPE_CHECKING:  # The table is drawn before the learner is loaded.
    from patience_app.teaching.vocabulary import Bare

MOVE = "move"  # The kind of command that the tagger reads. The others are named by their phrase.

Slots = Mapping[str, frozenset[str]]  # Each slot that was named, with the values that its words allow.

_PHRASES = {slot.tag: slot.phrase for slot in MOVECARD.slots}


def phrase_of(tag: str) -> str | None:
    """It is "from" for a word about the card, and "to" for one about its place."""
    return _PHRASES.get(tag)


@dataclass(frozen=True)
class Command:
    """A tagged frame, with the words that it came from."""

    kind: str
    utterance: Utterance
    places: tuple[int, ...]  # Where each of its words stands in the whole transcript.
    tags: tuple[str, ...]
    slots: Slots = field(default_factory=dict, hash=False)
    bare: "Bare | None" = None
    times: int = 1
    cards: int = 0  # For a deal that asks for a number of cards.
    is_label: bool = False  # It is a control's own phrase and no more, so it is unlikely to go on as talk.
    inferred: bool = False  # Its phrase is not in the transcript, but is a second guess at it.
    refers: bool = False  # Its card is "it" or "that".
    follows: bool = False  # It names a card that may go the way of the last, as in "and the two".

    @property
    def words(self) -> Words:
        return self.utterance.words

    @property
    def for_tagger(self) -> Utterance:
        return self.bare.utterance if self.bare else self.utterance

    @property
    def whole(self) -> bool:
        """It needs no other words: it is a phrase or a deal, or has both a card and its place."""
        named = {*map(phrase_of, self.tags), *(["from"] if self.refers else [])}
        return self.kind != MOVE or DEALCARD.tag in self.tags or {"from", "to"} <= named

    def tagged(self, tags: Sequence[str], slots: Slots) -> "Command":
        """With tags that were given to its bare words."""
        given = dict(zip(self.bare.origins if self.bare else range(len(tags)), tags, strict=True))
        return replace(self, tags=tuple(given.get(i, OUTSIDE) for i in range(len(self.words))), slots=slots)

    def as_json(self) -> dict[str, object]:
        slots = {slot: sorted(values) for slot, values in self.slots.items()}
        extras = {"slots": slots, "times": self.times > 1 and self.times, "refers": self.refers}
        return {"kind": self.kind, "words": " ".join(self.words)} | {k: v for k, v in extras.items() if v}


class Shape(StrEnum):
    PLAIN = "plain"  # One command, in all the words.
    PHRASE = "phrase"  # A control, an answer or a question, in words that the language pack has.
    SEVERAL = "several"
    REPAIRED = "repaired"  # What the speaker's correction may have meant. There may be more than one.
    CALLED_OFF = "called off"
    MUSING = "musing"


@dataclass(frozen=True)
class Reading:
    shape: Shape
    commands: tuple[Command, ...]
    replaced: Command | None = None  # In a repair, the command as it was first said.

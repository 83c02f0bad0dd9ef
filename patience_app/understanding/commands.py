"""The part of an utterance that asks for one thing, with its frame."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from grammar_learner.examples import Trial, Utterance, Words
from grammar_learner.frames import OUTSIDE, Frame
from grammar_learner.learner import Reading
from patience_app.game.moves import DEAL, Move
from patience_app.game.table import Table
from patience_app.language import acts
from patience_app.language.frames import DEALCARD, MOVECARD, action_frames
from patience_app.language.orders import Order
from patience_app.speech.heard import narrowed
from patience_app.understanding.readings import StarterReading


def excerpt(utterance: Utterance, guide: Words, chosen: Sequence[int]) -> tuple[Utterance, tuple[int, ...]]:
    """The words beside those `chosen` from the `guide` guess, and their places in the transcript.

    It has no sound, but its words keep their times in the whole.
    """
    if list(chosen) == list(range(len(guide))):
        return utterance, tuple(range(len(utterance.words)))
    places = []
    for guess in utterance.hypotheses:
        beside = counterparts(guess.words, guide)
        places.append(tuple(i for one in chosen for i, other in enumerate(beside) if other == one))
    return narrowed(utterance, places), places[0]


def counterparts(words: Words, guide: Words) -> list[int]:
    """For each word, the place of the word in another guess that its middle letter lies beside."""
    if words == guide:
        return list(range(len(words)))
    text, other = " ".join(words), " ".join(guide)
    letters = [0] * len(text)
    for _, start, end, to_start, to_end in Levenshtein.opcodes(text, other).as_list():
        for at in range(start, end):
            letters[at] = to_start + (at - start) * (to_end - to_start) // (end - start)
    ends = accumulate(len(word) + 1 for word in words)
    middles = (letters[end - 2 - (len(word) - 1) // 2] for word, end in zip(words, ends, strict=True))
    return [other.count(" ", 0, middle) for middle in middles]


MOVE = "move"  # The kind of command that moves a card or deals. The others are named by their act.
LEAD_IN = 3  # Words. Up to this many that name nothing may still belong to the command beside them.

_PHRASES = {slot.tag: slot.phrase for slot in MOVECARD.slots}
_TAGS = {slot.name: slot.tag for slot in MOVECARD.slots}
_SLOT_TAGS = {tag: _TAGS[slot] for tag, slot in acts.SLOTS.items()} | {acts.DEALS: DEALCARD.tag}


def phrase_of(tag: str) -> str | None:
    """It is "from" for a word about the card, and "to" for one about its place."""
    return _PHRASES.get(tag)


@dataclass(frozen=True)
class Command:
    kind: str
    utterance: Utterance
    places: tuple[int, ...]  # Where each of its words stands in the whole transcript.
    tags: tuple[str, ...]
    slots: Mapping[str, frozenset[str]] = field(default_factory=dict, hash=False)
    moves: tuple[Move, ...] = ()
    refers: bool = False  # It leaves its card or its place to the last turn, as "it" does.
    # The player's learner's reading of it, and the moves among those candidates.
    ranked: tuple[Reading, list[Move]] | None = field(default=None, compare=False)

    @property
    def words(self) -> Words:
        return self.utterance.words

    @property
    def whole(self) -> bool:
        """It needs no other words: it is a control or a deal, or has both a card and its place."""
        named = {*map(phrase_of, self.tags), *(slot.partition("_")[0] for slot in self.slots)}
        return self.kind != MOVE or self.refers or DEALCARD.tag in self.tags or {"from", "to"} <= named

    def trial(self, move: Move) -> Trial | None:
        """How each source scored it, to keep with the lesson once the move is known."""
        place = self._candidate(move)
        return None if self.ranked is None or place is None else self.ranked[0].trial(place)

    def frame(self, table: Table, move: Move) -> Frame:
        """A pair's, the way round that it was said."""
        if self.ranked and move.partner and (place := self._candidate(move)) is not None:
            return self.ranked[0].candidates[place].frame
        return max(action_frames(table, move), key=Order(slots=dict(self.slots)).allows)

    def _candidate(self, move: Move) -> int | None:
        if self.ranked is None:
            return None
        ranking, moves = self.ranked
        return max((n for n, one in enumerate(moves) if one == move), key=ranking.chances.item, default=None)

    def as_json(self) -> dict[str, object]:
        slots = {slot: sorted(values) for slot, values in self.slots.items()}
        extras = {"slots": slots, "times": len(self.moves) > 1 and len(self.moves), "refers": self.refers}
        return {"kind": self.kind, "words": " ".join(self.words)} | {k: v for k, v in extras.items() if v}


def commands_in(utterance: Utterance, reading: StarterReading, known: Collection[str]) -> tuple[Command, ...]:
    """Of a reading by the starter. `known` words stay with a command however many there are."""
    if reading.act != acts.PLAY:
        everything = tuple(range(len(utterance.words)))
        slots = reading.orders[-1].slots if reading.orders and reading.intent.answer else {}
        kind = reading.intent.control or (MOVE if reading.act in acts.RUNS else reading.act)
        tags = (DEALCARD.tag if set(reading.intent.moves) == {DEAL} else OUTSIDE,) * len(everything)
        return (Command(kind, utterance, everything, tags, slots, reading.intent.moves, kind == MOVE),)
    steps = [*reading.steps, *[()] * len(reading.orders)]
    return tuple(
        _command(utterance, reading, order, moves, known)
        for order, moves in zip(reading.orders, steps, strict=False)
    )


def _command(
    utterance: Utterance,
    reading: StarterReading,
    order: Order,
    moves: tuple[Move, ...],
    known: Collection[str],
) -> Command:
    words, origins = reading.guess.words, reading.said.origins
    tagged = {origins[place]: _SLOT_TAGS.get(tag, OUTSIDE) for place, tag in order.tagged.items()}
    retracted = {origins[place] for place in order.retracted} - tagged.keys()
    first, last = min(tagged), max(tagged)
    if len(reading.orders) == 1:
        # A remark before or after it is no part of it, and so of no lesson.
        before = [n for n in range(first) if not retracted or n > max(retracted) or min(retracted) > first]
        after = list(range(last + 1, len(words)))
        first, last = (
            [edge, *side][-1] if sum(words[n] not in known for n in side) <= LEAD_IN else edge
            for edge, side in ((first, before[::-1]), (last, after))
        )
    part, places = excerpt(utterance, words, [n for n in range(first, last + 1) if n not in retracted])
    beside = counterparts(utterance.words, words)
    tags = tuple(tagged.get(beside[place], OUTSIDE) for place in places)
    # A lone word, such as "up", may be the player's own name for a move.
    by_last_turn = order.has(acts.ONTO_IT) or not (order.names("F") or order.is_deal or len(words) == 1)
    return Command(MOVE, part, places, tags, order.slots, moves, by_last_turn)

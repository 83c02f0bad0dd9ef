"""Which parts of its move each lesson named. A card has a suit whether or not anybody says it.

The alignment gives every word some part of the move, even a stray syllable, so it needs a second witness.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grammar_learner.examples import UNKNOWN, Example
from grammar_learner.frames import Frame
from grammar_learner.learner import Learner
from grammar_learner.numbering import Grain
from grammar_learner.sound.word_finding import senses_heard
from patience_app.teaching.word_topics import CELL, ESSENTIAL, FOUNDATION, GAP, Group, Sense, roles

HABIT, FEWEST_FOR_A_HABIT = 0.8, 3  # The share of the lessons with a part that name it, and their number.
SPECIFIC = 0.8  # The share of a word's lessons that have its meaning in them.
# With one card alone, a word for its suit cannot be told from a piece of its rank. A column is named by
# few players, and cards lie in the same one for long.
RANKS_FOR_A_SUIT, RANKS_FOR_A_COLUMN = 2, 3


class Named(NamedTuple):
    role: str
    sense: Sense
    spelling: str  # Empty if only the sound shows it.
    colour: bool  # It is an ordinary word for both suits of a colour.


class _Candidate(NamedTuple):
    named: Named
    ordinary: bool  # The starter vocabulary has the word for such a thing.
    specific: bool  # The word is seldom heard unless the move has this in it.
    settled: bool  # It has been heard for this again and again, and for little else.
    heard: bool | None  # Whether the sound model heard it, if that was trained on this.

    @property
    def is_borne_out(self) -> bool:
        sense, worded = self.named.sense, bool(self.named.spelling)
        if self.ordinary or (self.settled and self.specific):
            return True
        if self.heard is None:
            return worded and (self.specific or _is_called_for(sense))
        enough = worded or sense.group is Group.RANKS or sense in ESSENTIAL
        return enough and self.heard


class Naming:
    def __init__(self, learner: Learner, examples: Sequence[Example]) -> None:
        """`examples` are the sure ones, which show the player's habits."""
        self._learner = learner
        moves = [one for one in examples if one.frame.filled]
        self._uses, self._with_sense = Counter[str](), Counter[tuple[str, int]]()
        for one in moves:
            words, senses = set(one.utterance.words), set(learner.numbering.code([one.frame]).senses[0])
            self._uses.update(words)
            self._with_sense.update((word, sense) for word in words for sense in senses)
        self._found = {id(one): (one, list(self._candidates(one))) for one in moves}
        self._spell_by_sound()
        self._ranks: dict[Sense, set[str]] = defaultdict(set)
        for one, candidates in self._found.values():
            for candidate in candidates:
                if candidate.is_borne_out and (candidate.named.sense in ESSENTIAL or candidate.specific):
                    self._ranks[candidate.named.sense].add(one.frame.slots.get("from_value", ""))
        had = Counter(role for one in moves for role in roles(one.frame))
        said = Counter(c.named.role for _, found in self._found.values() for c in found if self._holds(c))
        self.roles = set(said)  # Those that are ever named.
        self.habits = {role for role, n in had.items() if n >= FEWEST_FOR_A_HABIT and said[role] >= HABIT * n}

    def named_in(self, example: Example) -> list[Named]:
        """Where the player has the habit, any word in that place is it, however it was misheard."""
        found = self._found[id(example)][1] if id(example) in self._found else self._candidates(example)
        return [
            c.named for c in found if self._holds(c) or (c.named.role in self.habits and c.named.spelling)
        ]

    def usually_named(self, frame: Frame) -> list[Sense]:
        """For a command whose words are not kept. Leaving those out would leave out most failures."""
        return [sense for role, sense in roles(frame).items() if role in self.habits]

    def is_wanted(self, sense: Sense) -> bool:
        """Whether this player's way of putting a move calls for a word for it."""
        if sense in (FOUNDATION, GAP, CELL):
            return bool(self.habits & {"to_value", "to_suit", "to_column"})
        role = {Group.RANKS: "from_value", Group.SUITS: "from_suit"}.get(sense.group)
        return role in self.habits

    def _spell_by_sound(self) -> None:
        """A word that was taken for a filler is a suit if it keeps coming where that suit is heard."""
        together = Counter(
            (word, sense)
            for one, found in self._found.values()
            for sense in {c.named.sense for c in found if c.heard}
            for word in set(one.utterance.words) - {UNKNOWN}
        )
        for one, found in self._found.values():
            taken = {word for c in found for word in c.named.spelling.split()}
            for n, c in enumerate(found):
                words = [
                    word
                    for word in one.utterance.words
                    if word not in taken
                    and together[word, c.named.sense] >= max(FEWEST_FOR_A_HABIT, SPECIFIC * self._uses[word])
                ]
                if words and c.named.sense.group is Group.SUITS and not c.named.spelling:
                    found[n] = c._replace(named=c.named._replace(spelling=" ".join(words)))

    def _holds(self, candidate: _Candidate) -> bool:
        sense = candidate.named.sense
        if not candidate.is_borne_out or _is_called_for(sense):
            return candidate.is_borne_out
        if sense.group is Group.SUITS:
            return candidate.ordinary or len(self._ranks[sense]) >= RANKS_FOR_A_SUIT
        return len(self._ranks[sense]) >= (RANKS_FOR_A_SUIT if candidate.ordinary else RANKS_FOR_A_COLUMN)

    def _candidates(self, example: Example) -> Iterator[_Candidate]:
        learner, utterance = self._learner, example.utterance
        numbering, starter = learner.numbering, learner.prior.words
        coded, words = numbering.code([example.frame]), utterance.words
        chances, used = None, starter.rows(())
        if words:
            speaker = learner.speaker(utterance.sources[0])
            used = speaker.habits.words.rows(words)
            chances = speaker.align(speaker.emissions(words), coded)
        heard = senses_heard(numbering, learner.model.sounds, example)
        expected = starter.rows(words)
        parts = roles(example.frame)
        for role, sense in parts.items():
            # "Red" is a word for both its suits, but "left" and "column" are none for column three.
            grains = (
                [Grain.GENERIC]
                if sense.group is Group.PLACES and not sense.value.isdigit()
                else [Grain.VALUE]
            )
            grains += [Grain.GROUP] if sense.group is Group.SUITS else []
            nodes = [
                n
                for n, (slot, kind) in enumerate(numbering.nodes)
                if slot and slot.name == role and numbering.kinds[kind].grain in grains
            ]
            meant = [int(coded.senses[0, n]) for n in nodes]
            at = [] if chances is None else (chances[:, nodes].sum(1) > 0.5).nonzero()[0].tolist()
            at = [i for i in at if words[i] != UNKNOWN]
            of_kind = numbering.member[:, numbering.kind_at[nodes]].any(1)
            # One suit heard for another still shows that a suit was named. A number may be many things.
            like = of_kind if sense.group is Group.SUITS else meant
            known = [i for i in at if expected.said[i, like].sum() > expected.led[i].sum()]
            # Ordinary words for the wrong cards fit nowhere in the alignment, but their number tells.
            spoken = (expected.said[:, of_kind].sum(1) > expected.led.sum(1)).sum()
            all_named = sense.group is not Group.PLACES and spoken >= sum(
                one.group is sense.group for one in parts.values()
            )
            colour = any(expected.said[i, meant].argmax() == 1 for i in known)
            specific = any(
                self._with_sense[words[i], one] >= SPECIFIC * max(1, self._uses[words[i]])
                for i in at
                for one in meant
            )
            totals = used.said.sum(1) + used.led.sum(1)
            settled = any(used.said[i, meant].sum() >= max(FEWEST_FOR_A_HABIT, HABIT * totals[i]) for i in at)
            named = Named(role, sense, " ".join(words[i] for i in known or at), colour)
            yield _Candidate(
                named,
                bool(known or all_named),
                specific,
                settled,
                None if heard is None else not heard.isdisjoint(meant),
            )


def _is_called_for(sense: Sense) -> bool:
    """Few moves can be asked for without it, unlike a suit or a column."""
    return sense.group is Group.RANKS or sense in (FOUNDATION, GAP, CELL)

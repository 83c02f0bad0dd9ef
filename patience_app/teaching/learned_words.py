"""What the learner knows of a player's words, for the player to read and the recogniser to expect."""

import random
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property

from grammar_learner.examples import TYPED, Example, Words
from grammar_learner.frames import Frame
from grammar_learner.learner import Learner
from grammar_learner.numbering import WHOLE
from grammar_learner.phrasing import Meaning, Phrasing, meanings
from grammar_learner.starter import Starter, sentences
from patience_app.game.moves import Move
from patience_app.game.table import Table
from patience_app.language.frames import MOVECARD, action_frame
from patience_app.language.pack import Language
from patience_app.language.wording import describe
from patience_app.messages import tr, tr_later
from patience_app.teaching.word_topics import sense_name, sense_of, senses_in

_BLANKS = {
    "from_suit": tr_later("suit"),
    "from_value": tr_later("rank"),
    "from_column": tr_later("column"),
    "to_suit": tr_later("target suit"),
    "to_value": tr_later("target rank"),
    "to_column": tr_later("target column"),
}
_GROUPS = {
    "red": tr_later("red"),
    "black": tr_later("black"),
    "left": tr_later("the columns on the left"),
    "right": tr_later("the columns on the right"),
}


class OwnWords:
    def __init__(self, learner: Learner, starter: Starter, examples: Sequence[Example]) -> None:
        self._learner, self._starter, self._examples = learner, starter, examples
        # The words that are shown on screen, typed or heard, commonest source first.
        shown = Counter(example.utterance.sources[0] for example in examples if example.utterance.sources)
        self._sources = [source for source, _ in shown.most_common()] or [TYPED]

    @cached_property
    def _phrasings(self) -> list[Phrasing]:
        return [Phrasing(self._learner, source, self._examples) for source in self._sources]

    def meanings(self, language: Language) -> list[tuple[str, str, int]]:
        """Each word of the stored lessons, what it has come to mean, and how often it was said."""
        said = Counter(word for example in self._examples for word in example.utterance.words)
        found = {m.word: m for source in reversed(self._sources) for m in meanings(self._learner, source)}
        return [
            (word, _plainly(found[word], language), count)
            for word, count in said.most_common()
            if word in found
        ]

    def patterns(self, named: Collection[str]) -> list[tuple[str, int]]:
        """A pattern with a slot that is never `named` has taken a stray syllable for a word."""
        counts = Counter[str]()
        for phrasing in self._phrasings:
            for pattern, count in phrasing.patterns.items():
                if any(not isinstance(part, str) and part.slot not in named for part in pattern.parts):
                    continue
                parts = (
                    part if isinstance(part, str) else f"[{tr(_BLANKS[part.slot])}]" for part in pattern.parts
                )
                counts[" ".join(parts)] += count
        return counts.most_common()

    def wording(self, table: Table, move: Move) -> str:
        frame = action_frame(table, move)
        said = next((words for phrasing in self._phrasings for words in phrasing.say(frame)), None)
        return " ".join(said) if said else describe(table, move)

    def phrases(self) -> list[Words]:
        """What the player has said, their patterns with other cards in them, and the starter's."""
        phrases = [example.utterance.words for example in self._examples]
        rng = random.Random(0)
        frames = [
            Frame.of(MOVECARD.name, **{slot.name: rng.choice(slot.concept.values) for slot in MOVECARD.slots})
            for _ in range(40)
        ]
        for phrasing in self._phrasings:
            for pattern, count in phrasing.patterns.most_common(30):
                if count > 1 and pattern.frame == MOVECARD.name:
                    phrases += [words for f in frames[: 4 * count] if (words := phrasing.fill(pattern, f))]
        for sentence in sentences(self._learner.numbering, self._starter, 12):
            phrases += [sentence.words] * (1 if sentence.variant else 6)
        return [words for words in phrases if words]


def _plainly(meaning: Meaning, language: Language) -> str:
    if meaning.concept is None:
        return tr("a joining word")
    if meaning.value in _GROUPS:
        return tr(_GROUPS[meaning.value])
    if meaning.concept == WHOLE:
        return sense_name(senses_in(Frame(meaning.value))[0], language)
    sense = sense_of(meaning.concept, meaning.value)
    return sense_name(sense, language) if sense else tr("a column")

"""What the learner knows of a player's words, for the player to read and the recogniser to expect."""

import random
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from grammar_learner.examples import TYPED, Example, Words
from grammar_learner.frames import ANY, Frame
from grammar_learner.learner import Learner
from grammar_learner.numbering import WHOLE
from grammar_learner.phrasing import Meaning, Phrasing, meanings
from grammar_learner.starter import Starter, sentences
from patience_app.game.moves import Move
from patience_app.game.table import Table
from patience_app.language.frames import MOVECARD, action_frame, control_name
from patience_app.language.wording import describe, rank_name, suit_name

_BLANKS = {"from_suit": "suit", "from_value": "rank", "from_column": "column"} | {
    "to_suit": "target suit",
    "to_value": "target rank",
    "to_column": "target column",
}
_PLACES = {
    "column": "a column",
    "foundation": "the foundation",
    "foundationempty": "an empty foundation",
    "columnempty": "an empty column",
    "hand": "the waste card",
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

    def meanings(self) -> list[tuple[str, str, int]]:
        """Each word of the stored lessons, what it has come to mean, and how often it was said."""
        said = Counter(word for example in self._examples for word in example.utterance.words)
        found = {m.word: m for source in reversed(self._sources) for m in meanings(self._learner, source)}
        return [(word, _plainly(found[word]), count) for word, count in said.most_common() if word in found]

    def patterns(self) -> list[tuple[str, int]]:
        counts = Counter[str]()
        for phrasing in self._phrasings:
            for pattern, count in phrasing.patterns.items():
                parts = (
                    part if isinstance(part, str) else f"[{_BLANKS[part.slot]}]" for part in pattern.parts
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


def _plainly(meaning: Meaning) -> str:
    match meaning.concept, meaning.value:
        case None, _:
            return "a joining word"
        case "suit", suit:
            return suit if suit in ("red", "black") else suit_name(suit)
        case "value", rank:
            return rank_name(int(rank))
        case "column", column if column != ANY:
            return f"column {column}" if column.isdigit() else f"the columns on the {column}"
        case concept, name if concept == WHOLE:
            return (control_name(Frame(name)) or "deal").replace("_", " ")
        case concept, _:
            return _PLACES[str(concept)]

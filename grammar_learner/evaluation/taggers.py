"""Supervised taggers, and the frames that their tags spell."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from math import prod
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn_crfsuite import CRF

from grammar_learner.evaluation.chunks import Spelling, tagged_words
from grammar_learner.evaluation.corpus import NAME, CorpusError, Guess, Query, frame_of, values_of
from grammar_learner.evaluation.options import choose
from grammar_learner.evaluation.svms import Namer
from grammar_learner.examples import Example, Words
from grammar_learner.frames import OUTSIDE, Frame, Schema, Slot
from grammar_learner.numbering import Ints
from grammar_learner.windows_os import native_path

Tags = tuple[str, ...]
Sentence = tuple[Words, Tags]
Tagger = Callable[[Words], Tags]
Case = tuple[str, ...]

MOST_TAGS = 300
RARE = 5  # Unknown words are taken to behave like those that were seen no more often than this.
_EDGE = ""
_FOCUS = 2  # How many features, at the start of a case, describe the word itself.


def majority_tagger(sentences: Sequence[Sentence]) -> Tagger:
    """Each word's commonest tag."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for words, tags in sentences:
        for word, tag in zip(words, tags, strict=True):
            counts[word][tag] += 1
    commonest = {word: tally.most_common(1)[0][0] for word, tally in counts.items()}
    return lambda words: tuple(commonest.get(word, OUTSIDE) for word in words)


def crf_tagger(sentences: Sequence[Sentence]) -> Tagger:
    # The cost grows with the square of the tags, so it is trained on as few as keep the chunks apart.
    briefest, spelling = Spelling(), Spelling(tags for _, tags in sentences)
    sentences = [(words, briefest.spell(tags)) for words, tags in sentences]
    if len({tag for _, tags in sentences for tag in tags}) > MOST_TAGS:
        raise CorpusError(f"Over {MOST_TAGS} different tags are too many for crf. Merge some, or use memory.")
    usual = majority_tagger(sentences)
    with TemporaryDirectory() as folder, native_path(Path(folder, "model")) as file:
        crf = CRF(c2=0.02, max_iterations=50, all_possible_transitions=True, model_filename=file)
        crf.fit([_features(words, usual(words)) for words, _ in sentences], [tags for _, tags in sentences])
        tagger = crf.tagger_  # It reads the whole file.
    return lambda words: spelling.spell(tagger.tag(_features(words, usual(words))))


def _features(words: Words, usual: Tags) -> list[list[str]]:
    """A word's usual tag stands for its class, so that what is learned of one city holds for the next."""
    padded = ["<s>"] * 3 + [*words] + ["</s>"] * 2
    classes = (
        ["<s>"] * 3 + [w if t == OUTSIDE else t for w, t in zip(words, usual, strict=True)] + ["</s>"] * 2
    )
    rows = []
    for at, word in enumerate(words):
        here = at + 3
        rows.append(
            [
                "bias",
                f"start={word[:3]}",
                f"ending={word[-3:]}",
                f"digits={len(word) if word.isdigit() else 0}",
                *(f"word{step}={padded[here + step]}" for step in range(-3, 3)),
                *(f"class{step}={classes[here + step]}" for step in range(-2, 3)),
                *(f"pair{step}={classes[here + step]} {classes[here + step + 1]}" for step in (-2, -1, 0)),
                *(f"earlier={other}" for other in dict.fromkeys(classes[max(3, here - 8) : here])),
            ]
        )
    return rows


def memory_tagger(sentences: Sequence[Sentence]) -> Tagger:
    """In the manner of MBT, which van de Loo et al. used.

    It tags from left to right. Each word takes the commonest tag of the stored cases nearest to it, by
    the overlap of their features, each weighted by its gain ratio.
    """
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for words, tags in sentences:
        for word, tag in zip(words, tags, strict=True):
            seen[word][tag] += 1
    # A word's ambiguous tag lists every tag that it has in a twentieth of its uses or more.
    ambiguous = {
        word: " ".join(sorted(tag for tag, count in tally.items() if 20 * count >= tally.total()))
        for word, tally in seen.items()
    }

    def case(words: Words, before: Sequence[str]) -> Case:
        at = len(before)
        left, word, right = (_EDGE, _EDGE, *words, _EDGE)[at : at + 2], words[at], (*words, _EDGE)[at + 1]
        tags = (_EDGE, _EDGE, _EDGE, *before)[-3:]
        return (word, ambiguous.get(word, "?"), *tags, *left, right, ambiguous.get(right, "?"))

    cases = [(case(words, tags[:at]), tag) for words, tags in sentences for at, tag in enumerate(tags)]
    rare = [(features, tag) for features, tag in cases if seen[features[0]].total() <= RARE] or cases
    known, unknown = _CaseBase(cases), _CaseBase([(features[_FOCUS:], tag) for features, tag in rare])

    def tag_words(words: Words) -> Tags:
        tags: list[str] = []
        for word in words:
            features = case(words, tags)
            tags.append(known.classify(features) if word in seen else unknown.classify(features[_FOCUS:]))
        return tuple(tags)

    return tag_words


class _CaseBase:
    def __init__(self, cases: Sequence[tuple[Case, str]]) -> None:
        self._codes: dict[str, int] = {}
        self._tags, answers = np.unique([tag for _, tag in cases], return_inverse=True)
        table = np.array([[self._codes.setdefault(v, len(self._codes)) for v in case] for case, _ in cases])
        self._weights = np.array([_gain_ratio(column, answers) for column in table.T], np.float32)
        distinct, self._counts = np.unique(np.column_stack([table, answers]), axis=0, return_counts=True)
        self._columns, self._answers = np.ascontiguousarray(distinct[:, :-1].T, np.int32), distinct[:, -1]
        self.classify = cache(self._classify)  # An utterance's prefixes share most of their cases.

    def _classify(self, case: Case) -> str:
        coded = np.array([self._codes.get(value, -1) for value in case], np.int32)
        overlap = self._weights @ (self._columns == coded[:, None]).astype(np.float32)
        nearest = overlap >= overlap.max() - 1e-6
        return str(self._tags[np.bincount(self._answers[nearest], self._counts[nearest]).argmax()])


def _gain_ratio(feature: Ints, answers: Ints) -> float:
    own, joint = _entropy(feature), _entropy(feature * (answers.max() + 1) + answers)
    return max(0.0, own + _entropy(answers) - joint) / own if own else 0.0


def _entropy(values: Ints) -> float:
    shares = np.unique_counts(values).counts / len(values)
    return float(-shares @ np.log(shares))


class FrameBuilder:
    """With a schema, a tagged word means the values that it had in training. Without, it is the value."""

    def __init__(self, examples: Sequence[Example], schema: Schema | None) -> None:
        self._namer = Namer(examples)
        self._schema = schema
        self._slots = {slot.tag: slot for slot in schema.slots} if schema else {}
        self._meanings: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for example in examples:
            for word, tag in zip(example.utterance.words, example.tags or (), strict=False):
                if slot := self._slots.get(tag):
                    self._meanings[slot.concept.name, word].update(values_of(example.frame, slot.name))

    def build(self, queries: Sequence[Query], tags: Sequence[Tags]) -> list[Guess]:
        return [self._guess(*case) for case in zip(queries, tags, self._namer.names(queries), strict=True)]

    def _guess(self, query: Query, tags: Tags, name: str) -> Guess:
        words = query.utterance.words
        if self._schema is None:
            return Guess(frame_of([(NAME, name), *tagged_words(words, tags)]), tags)
        beliefs = {
            slot.name: self._values(slot, [w for w, t in zip(words, tags, strict=True) if t == tag])
            for tag, slot in self._slots.items()
            if tag in tags
        }
        if query.options:
            return choose(query.options, {NAME: {(name,): 1.0}, **beliefs}, tags)
        own = {slot.name for kind in self._schema.types if kind.name == name for slot in kind.slots}
        filled = {s: max(chances, key=chances.__getitem__)[0] for s, chances in beliefs.items() if s in own}
        return Guess(Frame.of(name, **filled), tags)

    def _values(self, slot: Slot, words: Sequence[str]) -> dict[tuple[str, ...], float]:
        tallies = [self._meanings[slot.concept.name, word] for word in words]
        odds = {value: prod(tally[value] + 0.1 for tally in tallies) for value in slot.concept.values}
        total = sum(odds.values())
        return {(value,): share / total for value, share in odds.items()}


class Supervised:
    def __init__(
        self,
        train: Callable[[Sequence[Sentence]], Tagger],
        examples: Sequence[Example],
        schema: Schema | None,
    ) -> None:
        sentences = [(example.utterance.words, example.tags) for example in examples if example.tags]
        if not sentences:
            raise CorpusError(
                "This learner is trained on tagged words, and there are none to train on. "
                "Add tags, or use weak, slots or frame, which need none."
            )
        self._tag = cache(train(sentences))  # Many utterances begin alike.
        self._builder = FrameBuilder(examples, schema)

    def understand(self, queries: Sequence[Query]) -> list[Guess]:
        return self._builder.build(queries, [self._tag(query.utterance.words) for query in queries])

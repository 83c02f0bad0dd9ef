"""A memory-based tagger in the manner of MBT, which van de Loo et al. used.

It tags from left to right. Each word takes the commonest tag of the stored cases nearest to it, by
the overlap of their features, each weighted by its gain ratio.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np
from sklearn.metrics import mutual_info_score

from grammar_learner.evaluation.taggers import Sentence, Tagger, Tags
from grammar_learner.examples import Words
from grammar_learner.numbering import Ints

Case = tuple[str, ...]

RARE = 5  # Unknown words are taken to behave like those that were seen no more often than this.
_EDGE = ""
_FOCUS = 2  # How many features, at the start of a case, describe the word itself.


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
    entropy = mutual_info_score(feature, feature)
    return float(mutual_info_score(feature, answers) / entropy) if entropy else 0.0


def memory_tagger(sentences: Sequence[Sentence]) -> Tagger:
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

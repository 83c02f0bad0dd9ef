"""Match a whole utterance to the stock phrases of a control."""

from functools import lru_cache

from rapidfuzz.fuzz import ratio

from grammar_learner.examples import RESTRICTED, UNKNOWN, Utterance, Words, split_words
from patience_app.speech.heard import OPEN
from patience_app.understanding.decision import Controls

# How alike, out of 100, the open recogniser's words must look to a phrase that the restricted one heard.
ALIKE = 72

_words = lru_cache(maxsize=1024)(split_words)


def stock_control(utterance: Utterance, controls: Controls) -> str | None:
    """The restricted recogniser hears controls in any talk, so the open one has to bear it out."""
    phrases: dict[Words, str] = {}
    for control, texts in controls.items():
        for text in texts:
            phrases.setdefault(_words(text), control)
    phrases.pop((), None)
    exact = phrases.get(utterance.words)
    restricted = utterance.best(RESTRICTED)
    if restricted is None or set(restricted.words) <= {UNKNOWN}:
        return exact
    heard = " ".join(restricted.words)
    guesses = [guess.words for guess in utterance.hypotheses if guess.source == OPEN]
    name = phrases.get(restricted.words)
    if name and any(
        phrases.get(words) == name or ratio(" ".join(words), heard) >= ALIKE for words in guesses
    ):
        return name if len(utterance.words) <= len(restricted.words) + 1 else None
    seconded = any(phrases.get(g.words) == exact for g in utterance.hypotheses if g.source == RESTRICTED)
    return exact if seconded or len(utterance.words) > 1 else None

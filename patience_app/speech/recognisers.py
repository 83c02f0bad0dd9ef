"""Two Vosk recognisers on one model: one restricted to the phrases expected, and an open one for the rest."""

import ctypes
import json
import math
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from grammar_learner.examples import RESTRICTED, UNKNOWN, Hypothesis, Span, Utterance, Words, split_words
from grammar_learner.windows_os import native_path
from patience_app.speech.audio import BYTES_PER_SECOND, RATE
from patience_app.speech.heard import ALTERNATIVES, OPEN, heaviest

# Whether the restricted recogniser's guesses leave no need for the open one's, which cost twice as much.
Enough = Callable[[Utterance], bool]

_LONGEST_ALONE = 5 * BYTES_PER_SECOND  # After this the open one joins in, or it would be long catching up.


class Scored(NamedTuple):
    words: Words
    score: float  # Its log likelihood.
    times: tuple[Span, ...] = ()


_C_LIBRARY = ctypes.CDLL("msvcrt" if sys.platform == "win32" else None)


class Recognisers:
    """Only for a model that has passed its trial: a damaged one kills the process."""

    def __init__(self, model_folder: Path) -> None:
        import vosk

        vosk.SetLogLevel(-2)
        with native_path(model_folder) as name:
            self._model = vosk.Model(name)
        # Vosk prefers a ready-made graph where there is one, and then ignores any grammar.
        self._takes_grammar = not any((model_folder / part / "HCLG.fst").exists() for part in ("graph", "."))
        self._recognisers = {OPEN: _Recogniser(self._model)}
        self._enough: Enough | None = None
        self._unheard = b""  # By the open recogniser, while it may not be needed.
        self._knows = cache(self._is_in_the_model)

    def restrict(self, phrases: Sequence[Words]) -> None:
        """Between utterances only. A new recogniser is built, since changing one's grammar can abort."""
        self._recognisers.pop(RESTRICTED, None)
        known = set(filter(self._knows, {word for phrase in phrases for word in phrase}))
        if known and self._takes_grammar:  # An empty grammar crashes Vosk.
            grammar = [" ".join(w if w in known else UNKNOWN for w in phrase) for phrase in phrases if phrase]
            self._recognisers[RESTRICTED] = _Recogniser(
                self._model, json.dumps([*grammar, UNKNOWN], ensure_ascii=False)
            )

    def begin(self, enough: Enough | None) -> None:
        self._enough, self._unheard = enough if RESTRICTED in self._recognisers else None, b""
        # Vosk dithers with C's random numbers. Unseeded, the same audio gives other words each time.
        _C_LIBRARY.srand(1)

    def feed(self, audio: bytes) -> bool:
        """True if, by Vosk's own slow rule, every recogniser at work holds that the speaker has stopped."""
        if self._enough and len(self._unheard) > _LONGEST_ALONE:
            self._catch_up()
        self._unheard += audio if self._enough else b""
        stopped = [recogniser.feed(audio) for recogniser in self._at_work.values()]
        return all(stopped)

    def partial(self) -> tuple[Hypothesis, ...]:
        return tuple(Hypothesis(each.partial(), source) for source, each in self._at_work.items())

    def finish(self) -> tuple[tuple[Hypothesis, ...], Span | None]:
        """The guesses, and the seconds into the utterance between which any of them has words."""
        scored = {source: recogniser.finish() for source, recogniser in self._at_work.items()}
        if self._enough and not self._enough(Utterance(_weighed(RESTRICTED, scored[RESTRICTED]))):
            self._catch_up()
            scored = {OPEN: self._recognisers[OPEN].finish(), **scored}
        times = [
            edge for found in scored.values() for guess in found for span in guess.times for edge in span
        ]
        hypotheses = (guess for source in scored for guess in _weighed(source, scored[source]))
        return tuple(hypotheses), (min(times), max(times)) if times else None

    def abandon(self) -> None:
        for recogniser in self._at_work.values():
            recogniser.finish()

    @property
    def _at_work(self) -> dict[str, "_Recogniser"]:
        return {RESTRICTED: self._recognisers[RESTRICTED]} if self._enough else self._recognisers

    def _catch_up(self) -> None:
        self._recognisers[OPEN].feed(self._unheard)
        self._enough, self._unheard = None, b""

    def _is_in_the_model(self, word: str) -> bool:
        # The model's own symbols, such as "<eps>" and "#0", must stay out of a grammar.
        return split_words(word) == (word,) and self._model.vosk_model_find_word(word) >= 0


class _Recogniser:
    def __init__(self, model: Any, *grammar: str) -> None:
        import vosk

        self._vosk = vosk.KaldiRecognizer(model, RATE, *grammar)
        self._vosk.SetMaxAlternatives(2 * ALTERNATIVES)
        self._vosk.SetWords(True)
        # Vosk times words from the first audio that it was ever given.
        self._fed = self._fed_before = 0

    def feed(self, audio: bytes) -> bool:
        self._fed += len(audio)
        stopped = False
        # Vosk's memory grows with the size of one helping.
        for start in range(0, len(audio), BYTES_PER_SECOND):
            stopped = bool(self._vosk.AcceptWaveform(audio[start : start + BYTES_PER_SECOND]))
        return stopped

    def partial(self) -> Words:
        return _words(json.loads(self._vosk.PartialResult()).get("partial", ""))

    def finish(self) -> list[Scored]:
        """The guesses, best first."""
        found = json.loads(self._vosk.FinalResult()).get("alternatives", [])
        start, self._fed_before = self._fed_before / BYTES_PER_SECOND, self._fed
        guesses = []
        for guess in found:
            times = tuple(
                (token["start"] - start, token["end"] - start)
                for token in guess.get("result", [])
                for _ in _words(token["word"])
            )
            # Vosk's "confidence" is a log likelihood.
            guesses.append(Scored(_words(guess["text"]), guess["confidence"], times))
        return guesses or [Scored((), 0.0)]


def _weighed(source: str, guesses: list[Scored]) -> tuple[Hypothesis, ...]:
    return heaviest(
        Hypothesis(words, source, math.exp(score - guesses[0].score), times)
        for words, score, times in guesses
    )


def _words(text: str) -> Words:
    return tuple(
        word for token in text.split() for word in ((token,) if token == UNKNOWN else split_words(token))
    )

"""Two Vosk recognisers on one model: one open, and one restricted to the phrases expected."""

import ctypes
import json
import math
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grammar_learner.examples import UNKNOWN, Hypothesis, Words, split_words
from patience_app.speech.audio import BYTES_PER_SECOND, RATE
from patience_app.speech.heard import ALTERNATIVES, OPEN, RESTRICTED, best_guesses

_C_LIBRARY = ctypes.CDLL("msvcrt" if sys.platform == "win32" else None)


class Recognisers:
    """Only for a model that has passed its trial: a damaged one kills the process."""

    def __init__(self, model_folder: Path) -> None:
        import vosk

        vosk.SetLogLevel(-2)
        self._model = vosk.Model(str(model_folder))
        # Vosk prefers a ready-made graph where there is one, and then ignores any grammar.
        self._takes_grammar = not any((model_folder / part / "HCLG.fst").exists() for part in ("graph", "."))
        self._recognisers = {OPEN: self._new_recogniser()}

    def restrict(self, phrases: Sequence[Words]) -> None:
        """Between utterances only. A new recogniser is built, since changing one's grammar can abort."""
        self._recognisers.pop(RESTRICTED, None)
        known = set(filter(self._knows, {word for phrase in phrases for word in phrase}))
        if known and self._takes_grammar:  # An empty grammar crashes Vosk.
            grammar = [" ".join(w if w in known else UNKNOWN for w in phrase) for phrase in phrases if phrase]
            self._recognisers[RESTRICTED] = self._new_recogniser(
                json.dumps([*grammar, UNKNOWN], ensure_ascii=False)
            )

    def begin(self) -> None:
        # Vosk dithers with C's random numbers. Unseeded, the same audio gives other words each time.
        _C_LIBRARY.srand(1)

    def feed(self, audio: bytes) -> bool:
        """True if, by Vosk's own slow rule, every recogniser holds that the speaker has stopped."""
        stopped = []
        # Vosk's memory grows with the size of one helping.
        for start in range(0, len(audio), BYTES_PER_SECOND):
            helping = audio[start : start + BYTES_PER_SECOND]
            stopped = [recogniser.AcceptWaveform(helping) for recogniser in self._recognisers.values()]
        return bool(stopped) and all(stopped)

    def partial(self) -> tuple[Hypothesis, ...]:
        return tuple(
            Hypothesis(_words(json.loads(recogniser.PartialResult()).get("partial", "")), source)
            for source, recogniser in self._recognisers.items()
        )

    def finish(self) -> tuple[Hypothesis, ...]:
        hypotheses: list[Hypothesis] = []
        for source, recogniser in self._recognisers.items():
            found = json.loads(recogniser.FinalResult()).get("alternatives", [])
            # Vosk's "confidence" is a log likelihood.
            scores = [(_words(guess["text"]), guess["confidence"]) for guess in found] or [((), 0.0)]
            best = max(score for _, score in scores)
            hypotheses += best_guesses(source, ((words, math.exp(score - best)) for words, score in scores))
        return tuple(hypotheses)

    def _knows(self, word: str) -> bool:
        # The model's own symbols, such as "<eps>" and "#0", must stay out of a grammar.
        return split_words(word) == (word,) and self._model.vosk_model_find_word(word) >= 0

    def _new_recogniser(self, *grammar: str) -> Any:
        import vosk

        recogniser = vosk.KaldiRecognizer(self._model, RATE, *grammar)
        recogniser.SetMaxAlternatives(2 * ALTERNATIVES)
        return recogniser


def _words(text: str) -> Words:
    return tuple(
        word for token in text.split() for word in ((token,) if token == UNKNOWN else split_words(token))
    )

"""Two Vosk recognisers on one model: one open, and one restricted to the phrases expected."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grammar_learner.examples import UNKNOWN, Hypothesis, Utterance, Words, split_words
from patience_app.speech.audio import BYTES_PER_SECOND, RATE
from patience_app.speech.features import mfccs
from patience_app.speech.heard import ALTERNATIVES, OPEN, RESTRICTED, best_guesses


class Hearing:
    """Hears one utterance at a time: whole with `hear`, or as it comes with `feed` and `finish`."""

    def __init__(self, model_folder: Path) -> None:
        import vosk

        vosk.SetLogLevel(-2)
        self._model = vosk.Model(str(model_folder))
        self._has_grammar = (model_folder / "graph" / "HCLr.fst").exists()
        self._recognisers = {OPEN: self._recogniser()}
        self._grammar: list[str] = []

    def expect(self, phrases: Sequence[Words]) -> None:
        """Restrict the second recogniser to these phrases. Repeats add weight."""
        known = {w for w in {w for p in phrases for w in p} if self._model.vosk_model_find_word(w) >= 0}
        grammar = [" ".join(w if w in known else UNKNOWN for w in p) for p in phrases if known & set(p)]
        if self._has_grammar and grammar and grammar != self._grammar:
            self._grammar = grammar
            self._recognisers[RESTRICTED] = self._recogniser(
                json.dumps([*grammar, UNKNOWN], ensure_ascii=False)
            )

    def hear(self, audio: bytes) -> Utterance:
        hypotheses: list[Hypothesis] = []
        for source, recogniser in self._recognisers.items():
            for start in range(0, len(audio), BYTES_PER_SECOND):
                recogniser.AcceptWaveform(audio[start : start + BYTES_PER_SECOND])
            found = json.loads(recogniser.FinalResult()).get("alternatives") or [
                {"text": "", "confidence": 0}
            ]
            best = max(a["confidence"] for a in found)
            hypotheses += best_guesses(
                source, ((_words(a["text"]), math.exp(a["confidence"] - best)) for a in found)
            )
        return Utterance(tuple(hypotheses), mfccs(audio))

    def _recogniser(self, *grammar: str) -> Any:
        import vosk

        recogniser = vosk.KaldiRecognizer(self._model, RATE, *grammar)
        recogniser.SetMaxAlternatives(2 * ALTERNATIVES)
        return recogniser


def _words(text: str) -> Words:
    return tuple(
        word for token in text.split() for word in ((token,) if token == UNKNOWN else split_words(token))
    )

"""From the audio of one utterance to guesses at its words, for live play and replays alike."""

from collections.abc import Sequence
from pathlib import Path

from grammar_learner.examples import Utterance, Words
from patience_app.speech.features import mfccs
from patience_app.speech.recognisers import Recognisers, Span
from patience_app.speech.trial import check_model


class Hearing:
    """Hears an utterance whole with `hear`, or as it comes with `feed` and then `finish`."""

    def __init__(self, model_folder: Path) -> None:
        check_model(model_folder)
        self._recognisers = Recognisers(model_folder)
        self._expected: tuple[Words, ...] = ()
        self._restricted_to: tuple[Words, ...] = ()
        self._audio = bytearray()

    def expect(self, phrases: Sequence[Words]) -> None:
        """The restricted recogniser's phrases, from the next utterance on. Repeats add weight."""
        self._expected = tuple(phrases)

    def hear(self, audio: bytes) -> Utterance:
        self.feed(audio)
        return self.finish()[0]

    def feed(self, audio: bytes) -> bool:
        """True if the recognisers have heard no word for half a second or more."""
        if not self._audio:
            if self._expected != self._restricted_to:
                self._restricted_to = self._expected
                self._recognisers.restrict(self._restricted_to)
            self._recognisers.begin()
        self._audio += audio
        return self._recognisers.feed(audio)

    def partial(self) -> Utterance:
        """Each recogniser's best guess so far. It lags the audio, and may be revised."""
        return Utterance(self._recognisers.partial())

    def finish(self) -> tuple[Utterance, Span | None]:
        """The utterance, and the seconds into its audio between which words were heard."""
        audio, self._audio = bytes(self._audio), bytearray()
        hypotheses, span = self._recognisers.finish()
        return Utterance(hypotheses, mfccs(audio)), span

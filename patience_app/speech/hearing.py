"""From the audio of one utterance to guesses at its words, for live play and replays alike."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from grammar_learner.examples import RESTRICTED, Span, Utterance, Words
from grammar_learner.sound.features import mfccs
from patience_app.speech.audio import BYTES_PER_SECOND, RATE, to_samples
from patience_app.speech.encoder import Encoder
from patience_app.speech.model_check import check_model
from patience_app.speech.recognisers import Enough, Recognisers
from patience_app.speech.shared_encoder import shared_encoder

_LEAD_IN = bytes(2 * RATE // 4)


class SoundAlone:
    """In the place of `Hearing`, with no model: an utterance has its sound, and no words."""

    def expect(self, phrases: Sequence[Words], enough: Enough | None = None) -> None:
        """There is no recogniser to tell."""

    def with_sound(self, utterance: Utterance, audio: bytes) -> Utterance:
        return replace(utterance, sound=mfccs(audio))

    def feed(self, audio: bytes) -> bool:
        return False

    def partial(self) -> Utterance:
        return Utterance(())

    def finish(self) -> tuple[Utterance, Span | None]:
        return Utterance(()), None

    def abandon(self) -> None:
        """There are no words to forget."""


SOUND_ALONE = SoundAlone()


class Hearing:
    """Hears an utterance whole with `hear`, or as it comes with `feed` and then `finish`."""

    def __init__(self, model_folder: Path, encoder: Encoder | Literal["shared"] | None = "shared") -> None:
        check_model(model_folder)
        self.model_name = model_folder.resolve().name
        self.encoder = shared_encoder() if encoder == "shared" else encoder
        self._recognisers = Recognisers(model_folder)
        self._expected: tuple[Words, ...] = ()
        self._enough: Enough | None = None
        self._restricted_to: tuple[Words, ...] = ()
        self._under_way = False

    @property
    def models(self) -> str:
        """For a methods section: the encoder changes the figures too."""
        return self.model_name + (", with the encoder" if self.encoder else "")

    def expect(self, phrases: Sequence[Words], enough: Enough | None = None) -> None:
        """The restricted recogniser's phrases, from the next utterance on. Repeats add weight."""
        self._expected, self._enough = tuple(phrases), enough

    def hear(self, audio: bytes) -> Utterance:
        levels = np.abs(to_samples(audio))
        # Vosk often loses a first word that has no quiet before it.
        abrupt = levels[: RATE // 8].max(initial=0) > levels.max(initial=0) / 2
        lead_in = _LEAD_IN if abrupt else b""
        self.feed(lead_in + audio)
        return self.with_sound(self.finish()[0].shifted(-len(lead_in) / BYTES_PER_SECOND), audio)

    def with_sound(self, utterance: Utterance, audio: bytes) -> Utterance:
        # Words that were enough are acted on without the encoder. Their lesson gets its rows later.
        encoder = None if utterance.sources == (RESTRICTED,) else self.encoder
        return replace(utterance, sound=mfccs(audio), encoded=encoder.encode(audio) if encoder else None)

    def feed(self, audio: bytes) -> bool:
        """True if the recognisers have heard no word for half a second or more."""
        if not self._under_way:
            self._under_way = True
            if self._expected != self._restricted_to:
                self._restricted_to = self._expected
                self._recognisers.restrict(self._restricted_to)
            self._recognisers.begin(self._enough)
        return self._recognisers.feed(audio)

    def partial(self) -> Utterance:
        """Each recogniser's best guess so far. It lags the audio, and may be revised."""
        return Utterance(self._recognisers.partial())

    def finish(self) -> tuple[Utterance, Span | None]:
        """The guesses, with no sound features, and the seconds into the audio between which words came."""
        self._under_way = False
        hypotheses, span = self._recognisers.finish()
        return Utterance(hypotheses), span

    def abandon(self) -> None:
        """End the utterance, whose words are not wanted."""
        self._under_way = False
        self._recognisers.abandon()

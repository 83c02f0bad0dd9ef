"""What listening reports.

Times are seconds on the audio clock. It counts samples, so a stalled window distorts no pause, and it
never runs back. In live play it keeps close to `time.monotonic`.
"""

from dataclasses import dataclass
from enum import StrEnum

from grammar_learner.examples import Utterance
from patience_app.speech.heard import Heard


@dataclass(frozen=True)
class Level:
    """The beat of the audio clock. Everything heard before `time` has already been reported."""

    time: float
    loudness: float  # As `audio.loudness` gives it.
    speaking: bool  # An utterance is open.


@dataclass(frozen=True)
class SpeechBegan:
    """An utterance has opened. Exactly one `Heard` or `NothingHeard` closes it."""

    time: float


@dataclass(frozen=True)
class Partial:
    """The words of the open utterance have changed. It has one guess from each recogniser, and no sound."""

    utterance: Utterance
    time: float


@dataclass(frozen=True)
class Lull:
    """The speaker seems to have stopped. If so, this very `Heard` follows; if not, one of all they said."""

    heard: Heard


@dataclass(frozen=True)
class NothingHeard:
    """The open utterance proved to be noise, was cut off by a fault, or had no model to hear it."""

    time: float


class MicrophoneState(StrEnum):
    STARTING = "starting"
    LISTENING = "listening"
    NO_SIGNAL = "no signal"  # Still listening, but probably muted.
    LOST = "lost"
    MISSING = "missing"
    REFUSED = "refused"
    NO_PORTAUDIO = "no PortAudio"


@dataclass(frozen=True)
class MicrophoneStatus:
    state: MicrophoneState
    message: str  # For the player: what is so, and what to do about it.
    device: str | None = None  # The one in use.
    devices: tuple[str, ...] = ()  # Those there were to choose from when it was opened.

    @property
    def is_open(self) -> bool:
        return self.state in (MicrophoneState.LISTENING, MicrophoneState.NO_SIGNAL)


class ModelState(StrEnum):
    LOADING = "loading"
    DOWNLOADING = "downloading"
    READY = "ready"
    FAILED = "failed"


@dataclass(frozen=True)
class ModelStatus:
    state: ModelState
    message: str
    progress: float | None = None  # From 0 to 1, while downloading.
    name: str = ""  # Of the model, once it is ready.


SpeechEvent = Level | SpeechBegan | Partial | Lull | Heard | NothingHeard
Event = SpeechEvent | MicrophoneStatus | ModelStatus

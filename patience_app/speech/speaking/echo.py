"""Keep the game from hearing itself through a loudspeaker, since what it says are commands too.

Whatever overlaps its own sound, however late that arrives, is dropped. Only once the microphone has stayed
silent through its last few messages, as with a headset, may the player talk over it. Times are on the audio
clock.
"""

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, replace
from math import inf

from rapidfuzz import fuzz

from grammar_learner.examples import RESTRICTED, Utterance, Words, split_words
from patience_app.speech.events import (
    Event,
    Level,
    Lull,
    MicrophoneStatus,
    NothingHeard,
    Partial,
    SpeechBegan,
)
from patience_app.speech.heard import Heard
from patience_app.speech.speaking.echo_delay import ALIKE, ONSET, PROOF, EchoDelay

TAIL = 0.3  # Seconds that sound may still take to reach the microphone, once a voice says it has finished.
REST = 1.5  # Seconds within which more words may be the rest of a command.
_OUTLASTS = 0.2  # Seconds past the game's sound that only a person would go on for.


@dataclass
class _Sound:
    """One stretch of the game's own."""

    words: Words | None  # None for a recording of the player, which nothing could tell from them.
    began: float
    ended: float = inf


class EchoGuard:
    def __init__(self) -> None:
        self._sounds: deque[_Sound] = deque(maxlen=16)
        self._delay = EchoDelay()
        self._newly_opened = False  # The microphone, which has yet to tell the time.
        self._opened = inf  # The utterance under way.
        self._lost_until = -inf  # The end of the player's words that were dropped with the game's.
        self._on_trial: Heard | None = None  # On a headset, words that the game is saying too.

    def begin(self, time: float, text: str | None) -> None:
        self.end(time)
        self._sounds.append(_Sound(None if text is None else split_words(text), time))
        self._delay.begin(time, self._sounds[-1].words or ())

    def end(self, time: float) -> None:
        if self._sounds and self._sounds[-1].ended == inf:
            self._sounds[-1].ended = time + TAIL
            self._delay.end(time)

    def interrupts(self, event: Event, phrases: Collection[Words]) -> bool:
        """Whether one of the phrases is being said over the game. A mistake only silences it."""
        heard = event.heard if isinstance(event, Lull) else event
        if not isinstance(heard, Heard | Partial):
            return False
        over = self._over(
            *((heard.began, heard.ended) if isinstance(heard, Heard) else (self._opened, heard.time))
        )
        words = heard.utterance.words
        return bool(over) and any(
            (words == phrase if self._is_private(over) else _holds(words, phrase))
            and not any(_holds(sound.words or (), phrase) for sound in over)
            for phrase in phrases
        )

    def sift(self, event: Event, interrupting: bool = False) -> Event | None:
        """The event as it would be with the game silent. Speech that is only `interrupting` goes too."""
        if isinstance(event, Level):
            self._keep_time(event)
        match event:
            case SpeechBegan(time):
                self._opened = time
                self._end_trial()
            case MicrophoneStatus():
                self._delay, self._on_trial, self._newly_opened = EchoDelay(), None, True
            case NothingHeard(time) if self._over(self._opened, time):
                self._delay.noise(self._opened, time)
            case Level(time, _, False) if self._on_trial and time >= self._on_trial.ended + PROOF:
                return self._end_trial(time) or event
            case Level(time, _, speaking):
                over = self._over(self._opened, time) if speaking else []
                return replace(event, speaking=False) if over and not self._is_private(over) else event
            case Partial(_, time):
                over = self._over(self._opened, time)
                return None if over and not self._is_private(over) else event
            case Lull(heard) if interrupting or self._is_echo(heard) or self._is_rest(heard):
                return None
            case Heard(ended=ended) if interrupting:
                self._delay.noise(event.began, ended)
                return NothingHeard(ended)
            case Heard(ended=ended) if self._is_echo(event):
                self._drop(event)
                return NothingHeard(ended)
            case Heard(ended=ended) if self._is_rest(event):
                self._lost_until = -inf
                return NothingHeard(ended)
        return event

    def _drop(self, heard: Heard) -> None:
        over = self._over(heard.began, heard.ended)
        if self._is_private(over) and all(heard.began - sound.began >= ONSET for sound in over):
            self._on_trial = heard
            return
        if not _is_somebody_else(heard.utterance, over):
            self._delay.doubt_headset()
            self._delay.noise(heard.began, heard.ended, heard.utterance.words)
        late = self._delay.seconds if self._delay.is_known else 0.0
        if all(heard.ended > sound.ended + late + _OUTLASTS for sound in over):
            self._lost_until = heard.ended

    def _end_trial(self, silent_until: float = -inf) -> Heard | None:
        """The words were the player's if the game then spoke on and the microphone stayed silent."""
        heard, self._on_trial = self._on_trial, None
        if heard is None:
            return None
        over = self._over(heard.began, heard.ended)
        if any(heard.ended < silent_until <= sound.ended - TAIL for sound in over):
            return heard
        self._delay.doubt_headset()
        self._delay.noise(heard.began, heard.ended, heard.utterance.words)
        return None

    def _is_rest(self, heard: Heard) -> bool:
        """Half a command could mean another move."""
        return heard.began - self._lost_until < REST

    def _over(self, began: float, ended: float) -> list[_Sound]:
        late = self._delay.seconds
        return [sound for sound in self._sounds if began < sound.ended + late and ended > sound.began]

    def _is_private(self, over: list[_Sound]) -> bool:
        return self._delay.is_headset and all(sound.words is not None for sound in over)

    def _keep_time(self, level: Level) -> None:
        if self._newly_opened and self._sounds and self._sounds[-1].ended == inf:
            # Nothing may have been listening to the start of this message.
            self._delay = EchoDelay()
            self._delay.begin(level.time, self._sounds[-1].words or ())
        self._newly_opened = False
        if not level.speaking:
            self._delay.silent_at(level.time)

    def _is_echo(self, heard: Heard) -> bool:
        """With a headset just unplugged, the game is heard at once: as its words, or as nonsense."""
        over = self._over(heard.began, heard.ended)
        if not self._is_private(over):
            return bool(over)
        return any(
            _is_alike(heard.utterance, sound)
            or (0 <= heard.began - sound.began < ONSET and not _is_clear(heard.utterance))
            for sound in over
        )


def _is_alike(utterance: Utterance, sound: _Sound) -> bool:
    return fuzz.partial_ratio(" ".join(utterance.words), " ".join(sound.words or ())) >= ALIKE


def _is_somebody_else(utterance: Utterance, over: list[_Sound]) -> bool:
    """Such words say nothing of the loudspeaker. A figure is heard as a word, whose spelling is unknown."""
    return _is_clear(utterance) and not any(
        sound.words is None
        or _is_alike(utterance, sound)
        or any(word.isdigit() or word in utterance.words for word in sound.words)
        for sound in over
    )


def _is_clear(utterance: Utterance) -> bool:
    restricted = utterance.best(RESTRICTED)
    return bool(utterance.words) and restricted is not None and restricted.words == utterance.words


def _holds(words: Words, phrase: Words) -> bool:
    return any(words[start : start + len(phrase)] == phrase for start in range(len(words)))

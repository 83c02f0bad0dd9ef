"""From continuous audio to utterances. It has no thread or device, so a recording can be fed at any pace."""

from collections import deque
from dataclasses import dataclass, field, replace
from math import inf

import numpy as np

from grammar_learner.examples import RESTRICTED, UNKNOWN, Utterance
from patience_app.speech.audio import BYTES_PER_SECOND, loudness, to_samples
from patience_app.speech.events import Level, Lull, NothingHeard, Partial, SpeechBegan, SpeechEvent
from patience_app.speech.heard import Heard
from patience_app.speech.hearing import SOUND_ALONE, Hearing, SoundAlone
from patience_app.speech.room_talk import FARTHER, RoomTalk, peak
from patience_app.speech.sound_gate import HOLDS, OPENS, STEP, STEP_SECONDS, Bands, Gate, voiced_seconds

CLOSING_SILENCE = 0.3
LONGEST_UTTERANCE = 15.0
_SHORTEST_LULL = 5  # Steps. The "k" of "six" is nearly as long a silence.
_CONCLUDING_STEPS = 1  # Vosk takes about this long over its final words, so listening on costs no time.
_HABIT = 8  # Utterances over which a speaker's gaps between words are remembered.
_STEP_BYTES = 2 * STEP
_STEPS_PER_BEAT = 2
_STEPS_PER_HELPING = 4  # Smaller ones cost Vosk more, and bring no word sooner.
_OPENING_STEPS = 3  # A click is shorter.
_PRE_ROLL_STEPS = 8  # Soft first sounds come before the gate opens.
_STEPS_AMID_TALK = 6  # Kept either side, for soft sounds that lie under it. No whole word fits there.
_ECHO = 35.0  # Decibels below an utterance's loudest step at which sound is only its echo, or breath.
_VOSK_SILENCE = 0.5
_MARGIN = 0.35  # Seconds of audio kept around the speech.
_SHORTEST_VOWEL = 0.05
_FAINT_VOICE = 0.25  # Above the clarity of hiss.
_CLEAR_VOICE = 0.45  # Above that of clinking dishes.


@dataclass(frozen=True)
class _Step:
    time: float
    audio: bytes
    bands: Bands
    level: float  # In decibels, over all the bands.
    rise: float  # Above the background as it then was.

    @property
    def end(self) -> float:
        return self.time + STEP_SECONDS


@dataclass
class _Speech:
    """The open utterance."""

    steps: list[_Step]
    began: float
    ended: float
    loudest: float
    floor: float  # That of other talk when it opened.
    fed: int = 0  # Steps that the recognisers have had.
    wordless: float = 0.0  # Seconds since they held that the speaker had stopped.
    words: Utterance = field(default_factory=lambda: Utterance(()))
    quiet: int = 0  # Steps since the last sound.
    longest_gap: int = 0  # Steps of quiet after which the sound went on.
    concluded: Heard | NothingHeard | None = None  # Made at a lull, and good until there is more sound.

    @property
    def amid_talk(self) -> bool:
        return self.floor > -inf

    @property
    def own_steps(self) -> list[_Step]:
        """Amid talk the margins are cut short, and Vosk is given silence to begin on."""
        if not self.amid_talk:
            return self.steps
        margin, silence = (_STEPS_AMID_TALK - 0.5) * STEP_SECONDS, bytes(_STEP_BYTES)
        return [
            step if step.end > self.began - margin else replace(step, audio=silence)
            for step in self.steps
            if step.time < self.ended + margin
        ]


class Transcriber:
    """Vosk runs only while the gate is open. With None for `hearing` there are levels, but no utterances."""

    def __init__(
        self, hearing: Hearing | SoundAlone | None = SOUND_ALONE, closing_silence: float = CLOSING_SILENCE
    ) -> None:
        self.hearing = hearing
        self._closing_silence = closing_silence
        self._gate, self.talk = Gate(), RoomTalk()
        self._time = 0.0  # Of the first sample in `_rest`.
        self._rest = b""
        self._steps = 0
        self._peak = 0.0
        self._before: deque[_Step] = deque(maxlen=_PRE_ROLL_STEPS + _OPENING_STEPS)
        self._loud_steps = 0
        self._speech: _Speech | None = None
        self._gaps = deque([0] * _HABIT, maxlen=_HABIT)
        self._lull = _SHORTEST_LULL

    def feed(self, audio: bytes, time: float | None = None) -> list[SpeechEvent]:
        """Take in audio of any length. `time` is that of its first sample; by default it follows on."""
        if time is not None:
            self._time = time - len(self._rest) / BYTES_PER_SECOND
        audio = self._rest + audio
        whole = len(audio) - len(audio) % _STEP_BYTES
        self._rest = audio[whole:]
        events: list[SpeechEvent] = []
        for start in range(0, whole, _STEP_BYTES):
            events += self._step(audio[start : start + _STEP_BYTES])
        return events

    def interrupt(self) -> list[SpeechEvent]:
        """The audio has broken off. Half a command could mean another move, so it is dropped."""
        speech, self._speech = self._speech, None
        self._gate, self.talk, self._rest, self._loud_steps = Gate(), RoomTalk(), b"", 0
        self._before.clear()
        if speech:
            self._forget_words(speech)
        return [NothingHeard(self._time)] if speech else []

    def _step(self, audio: bytes) -> list[SpeechEvent]:
        samples = to_samples(audio)
        step = _Step(self._time, audio, *self._gate.measure(samples))
        self._time = step.end
        self._steps += 1
        self._peak = max(self._peak, float(np.ptp(samples)) / 2)
        events = self._follow(self._speech, step) if self._speech else self._await_speech(step)
        if self._steps % _STEPS_PER_BEAT == 0:
            events.append(Level(self._time, loudness(self._peak), self._speech is not None))
            self._peak = 0.0
        return events

    def _await_speech(self, step: _Step) -> list[SpeechEvent]:
        if len(self._before) == self._before.maxlen:  # The oldest step is no utterance's soft beginning.
            oldest = self._before[0]
            self.talk.between_utterances(oldest.time, oldest.level, oldest.rise > OPENS)
        self._before.append(step)
        loud = step.rise > OPENS and step.level > self.talk.floor + OPENS - HOLDS
        self._loud_steps = self._loud_steps + 1 if loud else 0
        if self._loud_steps < _OPENING_STEPS:
            return []
        steps = list(self._before)
        self._before.clear()
        self._loud_steps = 0
        self._speech = _Speech(
            steps, steps[-_OPENING_STEPS].time, step.end, step.bands.max(), self.talk.floor
        )
        return [SpeechBegan(self._speech.began)]

    def _follow(self, speech: _Speech, step: _Step) -> list[SpeechEvent]:
        speech.steps.append(step)
        speech.loudest = max(speech.loudest, step.bands.max())
        if len(speech.steps) % _STEPS_PER_HELPING == 0:
            self._leave_out_talk(speech)
        if step.rise > HOLDS and step.bands.max() > speech.loudest - _ECHO and step.level > speech.floor:
            speech.ended, speech.longest_gap = step.end, max(speech.longest_gap, speech.quiet)
            speech.quiet = 0
            if speech.concluded:  # Vosk cannot go on after its final words, so it starts again.
                speech.concluded, speech.fed = None, 0
        else:
            speech.quiet += 1
        too_long = step.end - speech.began >= LONGEST_UTTERANCE
        if too_long:
            self.talk.never_pauses(step.end, [one.level for one in speech.steps])
        if (
            step.end - speech.ended > self._closing_silence - STEP_SECONDS / 2
            # Clatter can hold the gate open long after the last word.
            or speech.wordless > max(0.0, self._closing_silence - _VOSK_SILENCE)
            or too_long
        ):
            return [self._close(speech)]
        lull = max(self._lull, _STEPS_AMID_TALK) if speech.amid_talk else self._lull
        if speech.concluded:
            due = speech.quiet == lull + _CONCLUDING_STEPS
            return [Lull(speech.concluded)] if due and isinstance(speech.concluded, Heard) else []
        # One false lull is enough for an utterance, since each has it recognised again.
        if speech.longest_gap < speech.quiet == lull:
            speech.concluded = self._conclude(speech)
        elif self.hearing and len(speech.own_steps) - speech.fed >= _STEPS_PER_HELPING:
            return self._recognise(speech, self.hearing)
        return []

    def _leave_out_talk(self, speech: _Speech) -> None:
        """If some of the utterance is talk from farther off, it is heard again without that."""
        levels = [step.level for step in speech.steps]
        sounds = [step.rise > OPENS and step.level > speech.floor for step in speech.steps]
        found = self.talk.find_within(self._time, levels, sounds) and peak(levels) > self.talk.floor
        speech.floor = self.talk.floor if found else speech.floor
        least = max(speech.floor, peak(levels) - FARTHER)
        own = [i for i, level in enumerate(levels) if level > least]
        if not (found or (speech.amid_talk and speech.steps[own[0]].time - speech.began > _MARGIN)):
            return
        self._forget_words(speech)
        speech.began, speech.ended = speech.steps[own[0]].time, speech.steps[own[-1]].end
        speech.quiet = max(0, len(levels) - 2 - own[-1])
        del speech.steps[: max(0, own[0] - _PRE_ROLL_STEPS)]

    def _forget_words(self, speech: _Speech) -> None:
        if speech.fed and not speech.concluded and self.hearing:
            self.hearing.abandon()
        speech.concluded, speech.fed, speech.wordless = None, 0, 0.0

    def _recognise(self, speech: _Speech, hearing: Hearing | SoundAlone) -> list[SpeechEvent]:
        steps = speech.own_steps
        stopped = hearing.feed(_audio(steps[speech.fed :]))
        speech.fed = len(steps)
        speech.wordless = speech.wordless + _STEPS_PER_HELPING * STEP_SECONDS if stopped else 0.0
        before, speech.words = speech.words, hearing.partial()
        has_words = any(guess.words for guess in speech.words.hypotheses)
        return [Partial(speech.words, self._time)] if has_words and speech.words != before else []

    def _close(self, speech: _Speech) -> Heard | NothingHeard:
        self._speech = None
        self.talk.after_utterance(self._time, peak([step.level for step in speech.steps]))
        self._before.extend(step for step in speech.steps if step.time >= speech.ended)
        heard = speech.concluded or self._conclude(speech)
        # A lull is a silence that this speaker leaves inside few of their utterances.
        self._gaps.append(speech.longest_gap)
        self._lull = max(_SHORTEST_LULL, sorted(self._gaps)[-3] + 1)
        return heard

    def _conclude(self, speech: _Speech) -> Heard | NothingHeard:
        if not self.hearing:
            return NothingHeard(self._time)
        steps = speech.own_steps
        self.hearing.feed(_audio(steps[speech.fed :]))
        utterance, span = self.hearing.finish()
        # A fan that has just been switched on opened the gate, but is known for background by now.
        rises = self._gate.rise(np.array([step.bands for step in steps]))
        loud = [step for step, rise in zip(steps, rises, strict=True) if rise > OPENS]
        if len(loud) < _OPENING_STEPS or not _is_speech(utterance, _audio(loud), self.hearing):
            return NothingHeard(self._time)
        began, ended = min(max(speech.began, loud[0].time), speech.ended), speech.ended
        if span:
            first_word, last_word = (speech.steps[0].time + seconds for seconds in span)
            began = first_word if _is_clatter(loud, began, first_word) else began
            ended = last_word if _is_clatter(loud, last_word, ended) else ended
        kept = [step for step in steps if began - _MARGIN < step.end and step.time < ended + _MARGIN]
        audio, level = _audio(kept), peak([step.level for step in steps])
        utterance = utterance.shifted(steps[0].time - kept[0].time if kept else 0.0)
        return Heard(self.hearing.with_sound(utterance, audio), audio, min(began, ended), ended, level)


def _audio(steps: list[_Step]) -> bytes:
    return b"".join(step.audio for step in steps)


def _is_speech(utterance: Utterance, audio: bytes, hearing: Hearing | SoundAlone) -> bool:
    """The fewer the words, the more it must sound like a voice. A whisper passes on its words alone."""
    restricted = next((guess.words for guess in utterance.hypotheses if guess.source == RESTRICTED), ())
    words, expected = set(utterance.words) - {UNKNOWN}, set(restricted) - {UNKNOWN}
    if len(words) > 1 or (words and expected):
        return True
    # A lack of words tells against it only if a recogniser was listening for them.
    wordless = not (words or expected or isinstance(hearing, SoundAlone))
    return _has_vowel(audio, _CLEAR_VOICE if wordless else _FAINT_VOICE)


def _is_clatter(loud: list[_Step], start: float, end: float) -> bool:
    """Whether a stretch without words is too long for a soft first or last sound, and has no voice."""
    stretch = [step for step in loud if start <= step.time < end]
    return end - start > _MARGIN and not _has_vowel(_audio(stretch), _CLEAR_VOICE)


def _has_vowel(audio: bytes, clarity: float) -> bool:
    return voiced_seconds(to_samples(audio), clarity) >= _SHORTEST_VOWEL

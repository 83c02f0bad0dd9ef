"""How loud other people's talk is, such as a television's, so that the player can be heard above it.

The player is nearer the microphone. Talk gives itself away by going on, far quieter, before or after them.
"""

from collections import deque
from collections.abc import Sequence
from math import inf
from statistics import median

import numpy as np

from patience_app.speech.sound_gate import STEP_SECONDS

FARTHER = 14.0  # Decibels below an utterance's peak. A player's own words seldom lie so low for long.
_SOFT_SOUNDS = round(0.3 / STEP_SECONDS)  # Steps either side of loud speech that may be the player's own.
_ENOUGH = round(0.75 / STEP_SECONDS)  # Less may be a soft word of their own, drawn out.
_HEADROOM = 3.0  # Decibels above nearly all the talk.
_SPREAD = 10.0  # Decibels from the middle of one talker's levels to their top.
_BELOW_THE_PLAYER = 8.0  # Decibels. The floor stays this far under their usual commands.
_PAUSE = 0.6  # Seconds of quiet that end a run of sound.
_BEYOND_DOUBT = round(1.5 / STEP_SECONDS)  # Steps of it in one run. Fewer may be the player's breath.
_LONGER_THAN_A_TRY = round(6 / STEP_SECONDS)
_FORGOTTEN_AFTER = 20.0  # Seconds. Until then, talk that was beyond doubt is expected back after a pause.


def peak(levels: Sequence[float]) -> float:
    """In decibels, passing over a click."""
    return sorted(levels)[-min(3, len(levels))]


class RoomTalk:
    def __init__(self) -> None:
        self.floor = -inf  # In decibels. Anything quieter is not the player.
        self._levels: deque[float] = deque(maxlen=round(6 / STEP_SECONDS))
        self._commands: deque[float] = deque(maxlen=5)
        self._near: deque[float] = deque(maxlen=3)  # The peaks of the last utterances that stood out.
        self._certain_at = self._sound_at = -inf
        self._in_this_run = 0
        self._player_in_run = False

    @property
    def _usual(self) -> float:
        return median(self._commands) if self._commands else inf

    def attend(self, level: float) -> None:
        """The player has given a command at this level."""
        self._commands.append(level)
        self._set_floor()

    def between_utterances(self, time: float, level: float, is_sound: bool) -> None:
        if is_sound:
            self._sound_at = time
            if self._levels:
                self._note(time, [level])
        elif time - self._sound_at > _PAUSE:
            self._in_this_run, self._player_in_run = 0, False
            if self._levels and time - self._certain_at > _FORGOTTEN_AFTER:
                self._levels.clear()
                self._near.clear()
                self._set_floor()

    def after_utterance(self, time: float, level: float) -> None:
        if level > self.floor + _BELOW_THE_PLAYER:
            self._near.append(level)
            self._player_in_run = True
        self._sound_at = time

    def find_within(self, time: float, levels: Sequence[float], sounds: Sequence[bool]) -> bool:
        """Whether an open utterance has turned out to hold talk from farther off."""
        loud = np.array(levels) > peak(levels) - FARTHER
        near = np.convolve(loud, np.ones(2 * _SOFT_SOUNDS + 1))[_SOFT_SOUNDS:-_SOFT_SOUNDS] > 0
        far = np.array(levels)[np.array(sounds) & ~near]
        if len(far) < _ENOUGH or peak(far.tolist()) > self._usual - _BELOW_THE_PLAYER:
            return False
        before, self._player_in_run = self.floor, True
        self._near.append(peak(levels))
        self._note(time, far.tolist())
        return self.floor > before

    def never_pauses(self, time: float, levels: Sequence[float]) -> None:
        """No command is so long. It may still be the player talking, unless they are known to be louder."""
        if self._commands and peak(levels) > self._usual - _BELOW_THE_PLAYER:
            self._commands.popleft()  # Or they may have come nearer since.
            return
        self._near.append(peak(levels) + FARTHER)
        self._player_in_run = False
        self._note(time, levels)

    def _note(self, time: float, levels: Sequence[float]) -> None:
        self._in_this_run += len(levels)
        # By itself it could be the player from farther off, whose tries must not keep the floor up.
        enough = _BEYOND_DOUBT if self._player_in_run else _LONGER_THAN_A_TRY if self._commands else inf
        self._certain_at = time if self._in_this_run >= enough else self._certain_at
        self._levels += levels
        self._set_floor()

    def _set_floor(self) -> None:
        levels = sorted(self._levels)
        highest = min(max(self._near, default=0) - FARTHER, self._usual - _BELOW_THE_PLAYER)
        # The player's own tries may be among the loudest levels, but cannot lift the middle one far.
        top = min(levels[len(levels) * 19 // 20], median(levels) + _SPREAD) if levels else -inf
        self.floor = min(top + _HEADROOM, highest)

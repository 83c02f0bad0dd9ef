"""How many seconds of silence to wait for, before acting on what has been said."""

from collections import deque
from dataclasses import dataclass, field
from math import inf

from patience_app.understanding.commands import MOVE
from patience_app.understanding.decision import Action, Decision
from patience_app.understanding.intents import to_play

AT_A_LULL, AT_THE_CLOSE = 0.0, 0.3  # The transcriber has already waited for these.
QUICK_THOUGHTS = 0.45  # For a correction, from a speaker who has not lately made one.
BREATH = 0.6  # A shorter gap does not end a sentence of talk.
SECOND_THOUGHTS = 0.8  # By now any speaker would have begun to correct themselves.

# Chances that the speaker has finished, which are enough...
MAYBE_FINISHED = 0.2  # to act once card and place are both named, or a whole phrase is said again,
FINISHED = 0.5  # to act,
SURELY_FINISHED = 0.65  # to play at a lull,
PLAINLY_FINISHED = 0.97  # and to expect nothing more.
SETTLED = 0.99  # The chance that nothing more would change the move, which is enough to hurry by sound alone.

A_FEW = 5  # Moves, before a speaker is known not to correct themselves.
WARY_FOR = 10  # Moves, after a change of mind. As many pauses are remembered.


def is_complete(read: Decision) -> bool:
    """It is about a move, and this speaker might well stop there."""
    enough = MAYBE_FINISHED if read.is_whole and (not read.by_sound or _repeats_a_take(read)) else FINISHED
    return read.about_a_move and read.finished >= enough


def _repeats_a_take(read: Decision) -> bool:
    """With few lessons the sound model cannot tell where a phrase ends, but a take is matched end to end."""
    return any(read.ranked and read.ranked.repeats_a_take(to_play(move)) for move in read.moves[:1])


@dataclass
class Pace:
    """What this speaker has lately done."""

    moves: int = 0
    corrected_at: float = -inf  # The count of moves at their last self-correction.
    surprised_at: float = -inf  # The same, for a quick change of mind that no rival move foretold.
    pauses: deque[float] = field(default_factory=lambda: deque(maxlen=WARY_FOR))  # Within their turns.

    def wait(self, read: Decision, rival: bool) -> float:
        """Infinite for as long as the pause setting allows."""
        if read.is_control:  # "I'll undo" may be about to go on with "your jacket".
            return AT_THE_CLOSE if read.exact or read.commands[0].kind == MOVE else BREATH
        if not is_complete(read):
            return inf
        sure = read.action is Action.EXECUTE
        if read.by_sound and not (sure and read.finished >= SURELY_FINISHED and read.settled >= SETTLED):
            # Sound tells less well than words whether a command is over, so outwait their usual pauses.
            return max([SECOND_THOUGHTS, *(pause + BREATH for pause in self.pauses)])
        if not sure or read.finished < FINISHED:
            return SECOND_THOUGHTS
        if read.corrected:  # Few people correct themselves twice.
            return AT_THE_CLOSE
        if self.moves - self.surprised_at < WARY_FOR:
            return SECOND_THOUGHTS
        unhurried = self.moves - self.corrected_at < WARY_FOR
        if rival:
            return SECOND_THOUGHTS if unhurried or self.moves < A_FEW else QUICK_THOUGHTS
        return AT_THE_CLOSE if unhurried or read.finished < SURELY_FINISHED else AT_A_LULL

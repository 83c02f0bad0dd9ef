"""When to act on speech: at once for a quick speaker, and not before a slow one has finished.

A move that is certain and complete is played at the first lull. Anything else is held in case more follows.
Words that do follow a move are read with it, and take it back if they change its meaning.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf
from typing import Protocol

from grammar_learner.examples import Hypothesis, Utterance, Words
from patience_app.game.moves import Move
from patience_app.speech.heard import Heard, join, join_words
from patience_app.turns.joining import (
    BREATH,
    Reader,
    adds_to,
    belong_together,
    is_finished,
    is_new_phrase,
    is_tail,
    still_means,
)
from patience_app.understanding.commands import MOVE, phrase_of
from patience_app.understanding.decision import Action, Decision

GRACE = 0.75  # Added to the pause, since words begin and end too softly to be timed exactly.
SECOND_THOUGHTS = 0.8  # Seconds of silence in which a speaker would have begun to correct themselves.
QUICK_THOUGHTS = 0.6  # Enough for a speaker who has made a few moves, and has not lately done so.
A_FEW = 5
SURELY_FINISHED = 0.65  # The chance of having finished that is enough to play at a lull.
MAYBE_FINISHED = 0.2  # And enough, once card and place are both named, not to wait out the whole pause.
PLAINLY_FINISHED = 0.97  # The same, going by the sound alone.
WARY_FOR = 10  # Moves that wait for second thoughts after one was, or would have been, taken back.
UNHURRIED_FOR = 20  # Moves that are not played at a lull after any self-correction, since that is a habit.

# Told of each utterance with its times, and again if it goes on.
Witness = Callable[[Heard, Decision], None]


class Hearer(Reader, Protocol):
    def has_rival(self, move: Move) -> bool:
        """Whether another card could go to its place, or its card to another place."""

    def word_for_no(self) -> Words: ...

    def says_no(self, utterance: Utterance) -> bool:
        """Whether it is the player's word for "no" or "cancel"."""

    def hear(self, utterance: Utterance, audio: bytes | None) -> Decision:
        """Decide and act."""

    def go_on(self, utterance: Utterance, audio: bytes | None, played: Decision) -> Decision:
        """This is the whole of the utterance just played. Any further moves are made, and all are given."""

    def take_back(self, utterance: Utterance) -> None:
        """The move just played is not what the whole command meant."""

    def pass_over(self, utterance: Utterance) -> None:
        """Note a tail that adds nothing."""


@dataclass(frozen=True)
class _Held:
    heard: Heard
    decision: Decision  # As it seemed when it was heard.
    wait: float  # Seconds of silence before it is acted on.
    at_a_lull: bool = False  # It need not even wait for its piece to close.
    warily: bool = False  # It waits only because this speaker lately changed their mind.
    answered: bool = False  # It was undone with a "no", and is kept only for a correction to follow.

    @property
    def changes_mind(self) -> bool:
        return self.decision.corrected or self.decision.called_off

    @property
    def would_act(self) -> bool:
        return self.decision.about_a_move and not self.answered


class TurnTaking:
    def __init__(self, hearer: Hearer, pause: float, witness: Witness = lambda *_: None) -> None:
        self.pause = pause
        self._hearer, self._witness = hearer, witness
        self._held: _Held | None = None
        self._last: tuple[Heard, Decision] | None = None  # Acted on, but it may yet have a tail.
        self._early: tuple[Heard | None, Heard] | None = None  # The pieces before a lull, and the open one.
        self._wary = self._unhurried = self._played = 0
        self._pauses: deque[float] = deque(maxlen=10)  # The latest within this player's utterances.

    @property
    def held(self) -> Heard | None:
        return self._held.heard if self._held and not self._held.answered else None

    @property
    def mid_command(self) -> bool:
        """What is held would be acted on alone if the rest of it were lost."""
        return self._held is not None and self._held.would_act

    @property
    def acted_early(self) -> bool:
        """Whether the open piece was played at a lull."""
        return self._early is not None

    def so_far(self, partial: Utterance) -> Utterance | None:
        """The command under way, given the words of the open piece."""
        if self._early:
            return None
        if self._held and self.held and (self._held.decision.called_off or self._held.would_act):
            return join_words(self.held.utterance, partial)
        return partial if partial.hypotheses else None

    def lull(self, piece: Heard) -> None:
        """The piece is still open, so it is left alone unless it can be played now."""
        self.silent_until(piece.began)
        joins = self._joins(piece)
        lead = self._held.heard if self._held and joins else None
        if not joins and (self._tail_of(piece) or (self._held and self._held.would_act)):
            return
        held = self._weigh(join(lead, piece) if lead else piece)
        if held.at_a_lull:
            if not joins:
                self._act()
            self._held, self._early = held, (lead, piece)
            self._act()

    def add(self, piece: Heard) -> None:
        early, self._early = self._early, None
        if early:
            lead, at_the_lull = early
            if self._last and piece is not at_the_lull:
                self._read_again(*self._last, join(lead, piece) if lead else piece, gap=0)
            return
        self.silent_until(piece.began)
        if self._held and self._held.would_act and self._hearer.says_no(piece.utterance):
            self._hold(self._with_no(self._held.heard, piece))
        elif self._held and self._joins(piece):
            self._pauses.append(piece.began - self._held.heard.ended)
            self._hold(join(self._held.heard, piece))
        else:
            self._act()
            self._follow_on(piece)

    def silent_until(self, time: float) -> None:
        """Nothing has been said between the last piece and this time on the audio clock."""
        if self._held and time - self._held.heard.ended > self._held.wait:
            self._act()
        if self._last and time - self._last[0].ended > self.pause + GRACE:
            self._last = None

    def nothing_heard(self) -> None:
        self._early = None

    def close(self) -> None:
        """Act on what is held without waiting, because something has been done by hand."""
        self._act()
        self._last = None

    def drop(self) -> None:
        """Forget half a command whose rest can no longer be heard."""
        self._held = self._last = None

    def _joins(self, piece: Heard) -> bool:
        return self._held is not None and belong_together(self._hearer, self._held.heard, piece)

    def _tail_of(self, piece: Heard) -> bool:
        if self._last is None:
            return False
        head, decision = self._last
        if decision.action is Action.EXECUTE:
            return is_tail(self._hearer, head, decision, piece)
        return adds_to(self._hearer, head, decision, piece)

    def _follow_on(self, piece: Heard) -> None:
        if self._last is None:
            self._hold(piece)
            return
        head, decision = self._last
        played, gap = decision.action is Action.EXECUTE, piece.began - head.ended
        if not self._tail_of(piece):
            self._hold(piece)
            if played and not self._held and not self._last and self._hearer.says_no(piece.utterance):
                self._held = _Held(
                    self._with_no(head, piece),
                    Decision.talk(piece.utterance, "called-off"),
                    self.pause + GRACE,
                    answered=True,
                )
                self._taken_back(gap)
        elif not played:
            self._hold(join(head, piece))
        elif is_new_phrase(self._hearer, head, decision, piece):
            # It is not held, so that a true tail can still follow it.
            self._witness(piece, self._hearer.hear(piece.utterance, piece.audio or None))
        elif self._read_again(head, decision, join(head, piece), gap) and gap >= BREATH:
            self._hearer.pass_over(piece.utterance)

    def _read_again(self, head: Heard, played: Decision, whole: Heard, gap: float) -> bool:
        """The utterance just played has gone on. True if its moves stand, and it adds none."""
        decision = self._hearer.glance_back(whole.utterance)
        if not still_means(decision, played):
            self._hearer.take_back(whole.utterance)
            self._taken_back(gap)
            self._hold(whole)
            return False
        # A remark after a pause is no part of the lesson.
        adds = (
            any(map(phrase_of, decision.tags[len(head.utterance.words) :])) or decision.moves != played.moves
        )
        now = played
        if gap < BREATH or adds:
            now = self._hearer.go_on(whole.utterance, whole.audio or None, played)
            self._witness(whole, now)
        self._last = whole, now
        return now is played

    def _taken_back(self, gap: float) -> None:
        if gap < SECOND_THOUGHTS:  # Waiting would have spared the player this.
            self._wary = WARY_FOR

    def _with_no(self, head: Heard, piece: Heard) -> Heard:
        """The player's own "no" is written as the stock one, so that it marks a correction."""
        marker = self._hearer.word_for_no()
        no = Utterance(tuple(Hypothesis(marker, source) for source in head.utterance.sources))
        return join(head, replace(piece, utterance=no))

    def _weigh(self, heard: Heard) -> _Held:
        decision = self._hearer.glance(heard.utterance)
        if decision.action in (Action.CONTROL, Action.TELL):
            # "I'll undo" may be about to go on with "your jacket".
            exact = decision.exact or decision.commands[0].kind == MOVE
            return _Held(heard, decision, 0 if exact else BREATH)
        if decision.by_sound and not (
            decision.action is Action.EXECUTE and decision.finished >= PLAINLY_FINISHED
        ):
            usual = max([SECOND_THOUGHTS, *(gap + BREATH for gap in self._pauses)])
            return _Held(heard, decision, min(usual if is_finished(decision) else inf, self.pause + GRACE))
        certain, corrected = (
            decision.action is Action.EXECUTE and is_finished(decision),
            decision.corrected,
        )
        # A correction nearly always swaps the card or the place, and needs another that is legal.
        if certain and (corrected or not self._hearer.has_rival(decision.moves[-1])):
            if self._wary and not corrected:
                return _Held(heard, decision, SECOND_THOUGHTS, warily=True)
            return _Held(heard, decision, 0, decision.finished >= SURELY_FINISHED and not self._unhurried)
        if is_finished(decision) or (decision.is_whole and decision.finished >= MAYBE_FINISHED):
            steady = certain and self._played >= A_FEW and not (self._wary or self._unhurried)
            return _Held(heard, decision, QUICK_THOUGHTS if steady else SECOND_THOUGHTS)
        return _Held(heard, decision, self.pause + GRACE)

    def _hold(self, heard: Heard) -> None:
        before, self._held, self._last = self._held, self._weigh(heard), None
        if before and before.warily and self._held.changes_mind:
            self._wary = WARY_FOR
        if not self._held.wait:
            self._act()

    def _act(self) -> None:
        held, self._held = self._held, None
        if held is None or held.answered:
            return
        self._last = None
        if held.changes_mind:
            self._unhurried = UNHURRIED_FOR
        decision = self._hearer.hear(held.heard.utterance, held.heard.audio or None)
        self._witness(held.heard, decision)
        if decision.about_a_move:
            self._last = held.heard, decision
        if decision.action is Action.EXECUTE:
            self._played += 1
            self._wary, self._unhurried = max(0, self._wary - 1), max(0, self._unhurried - 1)

"""When to act on speech: at once for a quick speaker, and not before a slow one has finished.

Each piece either continues a turn (`joining`) or begins one. A turn is held through its wait (`waiting`), and
stays open for the rest of the pause. Words that continue a move take it back if they change its meaning.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from grammar_learner.examples import Utterance
from patience_app.game.moves import Move
from patience_app.speech.heard import Heard, join, join_words
from patience_app.turns.joining import Turn, continues
from patience_app.turns.waiting import AT_A_LULL, AT_THE_CLOSE, SECOND_THOUGHTS, Pace
from patience_app.understanding.decision import Action, Decision

GRACE = 0.75  # Added to the pause, since words begin and end too softly to be timed exactly.

# Told of each utterance with its times, and again if it goes on.
Witness = Callable[[Heard, Decision], None]


class Hearer(Protocol):
    def glance(self, utterance: Utterance) -> Decision:
        """What would be decided, with no effects."""

    def glance_back(self, utterance: Utterance) -> Decision:
        """The same, on the table as it was before the last spoken move."""

    def has_rival(self, move: Move) -> bool:
        """Whether another card could go to its place, or its card to another place."""

    def as_no(self, utterance: Utterance) -> Utterance | None:
        """The stock "no", which marks a correction, if this is the player's word for "no" or "cancel"."""

    def hear(self, utterance: Utterance, audio: bytes | None) -> Decision:
        """Decide and act."""

    def go_on(self, utterance: Utterance, audio: bytes | None, played: Decision) -> Decision:
        """This is the whole of the utterance just played. Any further moves are made, and all are given."""

    def take_back(self, utterance: Utterance) -> None:
        """The move just played is not what the whole command meant."""

    def pass_over(self, utterance: Utterance) -> None:
        """Note a tail that adds nothing."""


class TurnTaking:
    def __init__(self, hearer: Hearer, pause: float, witness: Witness = lambda *_: None) -> None:
        self.pause = pause
        self._hearer, self._witness, self._pace = hearer, witness, Pace()
        self._held: Turn | None = None
        self._last: Turn | None = None  # Acted on. It can go on after an "um", but not after another command.
        self._early: tuple[Turn | None, Heard] | None = None  # The turn before a lull, and the open piece.

    @property
    def held(self) -> Heard | None:
        return self._held.heard if self._held else None

    @property
    def mid_command(self) -> bool:
        """What is held would be acted on alone if the rest of it were lost."""
        return self._held is not None and self._held.decision.about_a_move

    @property
    def acted_early(self) -> bool:
        """Whether the open piece was played at a lull."""
        return self._early is not None

    def so_far(self, partial: Utterance) -> Utterance | None:
        """The command under way, given the words of the open piece."""
        if self._held and self._held.is_command:
            return join_words(self._held.heard.utterance, partial)
        return partial if partial.hypotheses and not self._early else None

    def lull(self, piece: Heard) -> None:
        """The piece is still open, so it is left alone unless it can be played now."""
        self.silent_until(piece.began)
        head = self._continued_by(piece)
        if head.acted if head else self.mid_command:
            return
        turn = self._read(join(head.heard, piece) if head else piece)
        if self._wait(turn) == AT_A_LULL:
            if not head:
                self._act()
            self._held, self._early = turn, (head, piece)
            self._act()

    def add(self, piece: Heard) -> None:
        if self._early:
            (head, at_the_lull), self._early = self._early, None
            if self._last and piece is not at_the_lull:
                self._go_on(self._last, join(head.heard, piece) if head else piece, gap=0)
            return
        self.silent_until(piece.began)
        if self._held and self._held.is_command and (whole := self._with_no(self._held, piece)):
            self._go_on(self._held, whole, piece.began - self._held.heard.ended)
        elif head := self._continued_by(piece):
            if head.acted:
                self._act()
            else:
                self._pace.pauses.append(piece.began - head.heard.ended)
            if self._go_on(head, join(head.heard, piece), piece.began - head.heard.ended):
                self._hearer.pass_over(piece.utterance)
        elif self._held:
            self._act()
            self.add(piece)  # A word that seemed a stranger's may still complete what has drawn a question.
        else:
            self._hold(piece)

    def silent_until(self, time: float) -> None:
        """Nothing has been said between the last piece and this time on the audio clock."""
        if self._held and time - self._held.heard.ended > self._wait(self._held):
            self._act()
        if self._last and time - self._last.heard.ended > self.pause + GRACE:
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

    def _continued_by(self, piece: Heard) -> Turn | None:
        for turn in filter(None, (self._last, self._held)):
            both = self._read_whole(turn, join(turn.heard, piece))
            if continues(turn, piece, self._hearer.glance(piece.utterance), both):
                return turn
        return None

    def _read_whole(self, turn: Turn, whole: Heard) -> Decision:
        return (self._hearer.glance_back if turn.played else self._hearer.glance)(whole.utterance)

    def _go_on(self, turn: Turn, whole: Heard, gap: float) -> bool:
        """True if the turn's moves stand, and there are no more."""
        both, moves = self._read_whole(turn, whole), turn.decision.moves
        meant = both.moves if both.action is Action.EXECUTE else both.moves[:1]
        if turn.played and meant[: len(moves)] == moves:
            now = self._hearer.go_on(whole.utterance, whole.audio or None, turn.decision)
            self._witness(whole, now)
            self._last = replace(turn, heard=whole, decision=now)
            return now.moves == moves
        if turn.played:
            self._hearer.take_back(whole.utterance)
        if turn.played or both.changes_mind:
            self._note_change(turn, gap)
        self._last = None
        self._hold(whole)
        return False

    def _note_change(self, turn: Turn, gap: float) -> None:
        if turn.decision.action is Action.EXECUTE and not turn.rival and gap < SECOND_THOUGHTS:
            self._pace.surprised_at = self._pace.moves

    def _with_no(self, turn: Turn, piece: Heard) -> Heard | None:
        no = self._hearer.as_no(piece.utterance)
        return join(turn.heard, replace(piece, utterance=no)) if no else None

    def _read(self, heard: Heard) -> Turn:
        read = self._hearer.glance(heard.utterance)
        return Turn(heard, read, read.action is Action.EXECUTE and self._hearer.has_rival(read.moves[-1]))

    def _wait(self, turn: Turn) -> float:
        return min(self._pace.wait(turn.decision, turn.rival), self.pause + GRACE)

    def _hold(self, heard: Heard) -> None:
        self._held = self._read(heard)
        if self._held.decision.about_a_move:
            self._last = None
        if self._wait(self._held) <= AT_THE_CLOSE:
            self._act()

    def _act(self) -> None:
        if self._held is None:
            return
        turn, last, self._held, self._last = self._held, self._last, None, None
        decision = self._hearer.hear(turn.heard.utterance, turn.heard.audio or None)
        self._witness(turn.heard, decision)
        if decision.changes_mind:
            self._pace.corrected_at = self._pace.moves
        self._pace.moves += decision.action is Action.EXECUTE
        if decision.about_a_move:
            self._last = replace(turn, decision=decision, acted=True)
        elif last and last.played and decision.is_control and (whole := self._with_no(last, turn.heard)):
            # The "no" has undone the move, and a correction may yet follow it.
            self._note_change(last, turn.heard.began - last.heard.ended)
            self._last = Turn(whole, Decision.talk(whole.utterance, "called-off"), acted=True)

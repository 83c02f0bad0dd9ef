"""Whether a piece of speech continues a turn, from how it reads alone and how the two read together."""

from dataclasses import dataclass

from patience_app.game.moves import DEAL
from patience_app.language.controls import NUMBERS
from patience_app.speech.heard import Heard
from patience_app.turns.waiting import BREATH, PLAINLY_FINISHED, is_complete
from patience_app.understanding.commands import LEAD_IN, phrase_of
from patience_app.understanding.decision import Action, Decision

LONGEST = 24  # Words. Nothing longer is one command, so a meeting is not joined without end.


@dataclass(frozen=True)
class Turn:
    """The pieces since the last boundary, joined."""

    heard: Heard
    decision: Decision
    rival: bool = False  # A correction of just its card, or just its place, could give another move.
    acted: bool = False

    @property
    def played(self) -> bool:
        return self.acted and self.decision.action is Action.EXECUTE

    @property
    def is_command(self) -> bool:
        return self.decision.about_a_move or self.decision.called_off


def continues(turn: Turn, piece: Heard, alone: Decision, both: Decision) -> bool:
    """`both` is the joined reading, on the table as it was before the turn."""
    first, close = turn.decision, piece.began - turn.heard.ended < BREATH
    if len(both.words) > LONGEST:
        return False
    if close and not first.about_a_move and (alone.action is not Action.EXECUTE or alone.is_deal):
        return True  # Only a sure move of a card breaks out of running talk.
    if alone.is_control:  # In the middle of a command, "two" is a card or a "to".
        return not turn.acted and (alone.control in NUMBERS if turn.is_command else both.is_control)
    if turn.played and first.by_sound:
        completes = first.finished < PLAINLY_FINISHED <= both.finished and _agree(first, both)
        return completes or (close and alone.action is not Action.EXECUTE and not alone.strange_voice)
    if both.is_control or (turn.is_command and _takes_back(first, both)):
        # A later "no" may be about the card that a deal turned up, or be meant for someone else.
        plain = both.action is Action.EXECUTE or len(alone.words) < LEAD_IN
        return close or not turn.played or (plain and not first.is_deal)
    if both.by_sound and not turn.acted:
        return _sound_as_one(turn, piece, alone, both)
    if not both.about_a_move:
        return _are_one_remark(turn, alone, both, close)
    return _are_one_command(turn, alone, both, close)


def _takes_back(first: Decision, both: Decision) -> bool:
    """A correction that the turn had already does not count."""
    afresh = not first.corrected or both.tags[: len(first.tags)] != first.tags
    return both.called_off or (both.corrected and afresh)


def _sound_as_one(turn: Turn, piece: Heard, alone: Decision, both: Decision) -> bool:
    """With no words to go by, only another voice stands apart, or a command that comes well after talk."""
    gap = piece.began - turn.heard.ended
    # One word is too little to tell a voice by, unless a pause sets it apart as well.
    theirs = {
        read.strange_voice
        and not read.about_a_move
        and (gap >= BREATH or part.ended - part.began > 2 * BREATH)
        for part, read in ((turn.heard, turn.decision), (piece, alone))
    }
    after_talk = gap > 2 * BREATH and not (turn.is_command or both.about_a_move)
    return len(theirs) == 1 and not (after_talk and alone.about_a_move)


def _are_one_remark(turn: Turn, alone: Decision, both: Decision, close: bool) -> bool:
    first = turn.decision
    if not turn.is_command:  # An unknown phrase is taught whole, and "maybe" doubts the move that follows.
        return not alone.about_a_move or (both.is_musing and (close or len(first.words) <= LEAD_IN))
    if first.is_deal:  # As in "next ... time you come".
        return close and not alone.about_a_move
    return close and both.is_musing and not (turn.played and first.is_whole)  # "The seven ... is in the way".


def _are_one_command(turn: Turn, alone: Decision, both: Decision, close: bool) -> bool:
    first, brief = turn.decision, len(turn.decision.words) <= LEAD_IN
    straddles = _straddles(both, len(first.words))
    by_itself = is_complete(alone) and (first.is_whole or not alone.commands[-1].refers)
    if by_itself and (is_complete(first) or not (turn.is_command or brief)):
        # "Deal ... a card" makes a phrase that this player uses. "Deal ... another" does not.
        phrase = first.is_deal and min(first.finished, alone.finished) < PLAINLY_FINISHED <= both.finished
        return (
            both.action is Action.EXECUTE and _agree(both, first) and (phrase if alone.is_deal else straddles)
        )
    if straddles:  # After a pause, only a correction changes a whole move.
        return close or not (turn.played and first.is_whole) or both.moves == first.moves
    if alone.about_a_move:  # The turn was a lead-in, such as "put the".
        return brief and not is_complete(first) and (_agree(both, alone) or not alone.is_whole)
    if turn.acted or first.called_off:  # As in "deal ... three times".
        return both.action is Action.EXECUTE and both.moves.count(DEAL) > first.moves.count(DEAL)
    return len(alone.words) <= LEAD_IN  # More is talk, which is kept out of a command and so off the disk.


def _agree(one: Decision, other: Decision) -> bool:
    return (one.action, one.moves) == (other.action, other.moves)


def _straddles(both: Decision, cut: int) -> bool:
    """Whether one command names its card or its place on each side of the cut."""
    sides = ({place < cut for place in one.places if phrase_of(both.tags[place])} for one in both.commands)
    return {True, False} in sides

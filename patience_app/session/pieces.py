"""Join the pieces of a slowly spoken command, without making a quick speaker wait.

A piece that is a finished command is acted on at once. Any other is held until the player's pause has
run out, in case more follows.
"""

from collections.abc import Collection
from typing import Protocol

from grammar_learner.examples import Utterance, Words
from grammar_learner.frames import OUTSIDE
from patience_app.dialogue.decision import Action, Decision
from patience_app.dialogue.frames import DEALCARD, MOVECARD, VALUE
from patience_app.game.cards import Card
from patience_app.game.moves import DEAL
from patience_app.session.controls import NUMBERS
from patience_app.speech.heard import Heard, join

BREATH = 0.6  # Seconds. A shorter gap does not end a sentence of talk.
GRACE = 0.75  # Added to the pause, since words begin and end too softly to be timed exactly.
LONGEST = 24  # Words. Nothing longer is one command, so a meeting is not joined without end.
LEAD_IN = 3  # Words. Up to this many that mean nothing may still belong to the command beside them.
# The chance of having finished that is enough to act on, and the same once both card and place are named.
FINISHED, FINISHED_WHEN_WHOLE = 0.5, 0.2

_PHRASES = {slot.tag: slot.phrase for slot in MOVECARD.slots}
_RANKS = {slot.tag for slot in MOVECARD.slots if slot.concept is VALUE}


class Hearer(Protocol):
    def glance(self, utterance: Utterance) -> Decision:
        """What `hear` would decide, with no effects."""

    def continues(self, joined: Utterance) -> bool:
        """Whether this still means the move just played."""

    def says_no(self, utterance: Utterance) -> bool:
        """Whether it is the player's word for "no" or "cancel"."""

    def landed_on(self) -> Card | None:
        """The card that the move just played was put on."""

    def phrases(self) -> Collection[Words]:
        """Commands that this player is known to say."""

    def hear(self, utterance: Utterance, audio: bytes | None) -> Decision:
        """Decide and act."""

    def pass_over(self, utterance: Utterance) -> None:
        """Note words that are not acted on: a tail, or a command that was called off."""


class Pieces:
    def __init__(self, hearer: Hearer, pause: float) -> None:
        self.pause = pause
        self.held: Heard | None = None
        self._hearer = hearer
        self._last: tuple[Heard, Decision] | None = None  # Acted on, but it may yet have a tail.

    def add(self, piece: Heard) -> None:
        self.silent_until(piece.began)
        if self.held and self._is_called_off(self.held, piece):
            self._hearer.pass_over(join(self.held, piece).utterance)
            self.drop()
            return
        if self.held and self._belong_together(self.held, piece):
            self._hold_or_act(join(self.held, piece))
            return
        self._act()
        if self._last and self._is_tail(*self._last, piece):
            head, decision = self._last
            if decision.action is Action.EXECUTE:
                self._last = join(head, piece), decision
                self._hearer.pass_over(piece.utterance)
                return
            piece = join(head, piece)
        self._hold_or_act(piece)

    def silent_until(self, time: float) -> None:
        """Nothing has been said between the last piece and this time on the audio clock."""
        if self.held and time - self.held.ended > self.pause + GRACE:
            self._act()
        if self._last and time - self._last[0].ended > self.pause + GRACE:
            self._last = None

    def close(self) -> None:
        """Act on what is held without waiting, because something has been done by hand."""
        self._act()
        self._last = None

    def drop(self) -> None:
        """Forget half a command whose rest can no longer be heard."""
        self.held = self._last = None

    def _hold_or_act(self, heard: Heard) -> None:
        self.held, self._last = heard, None
        decision = self._hearer.glance(heard.utterance)
        if decision.action is Action.CONTROL or (
            _finished(decision) and not self._half_a_deal(heard, decision)
        ):
            self._act()

    def _half_a_deal(self, heard: Heard, decision: Decision) -> bool:
        """A deal has no slots to be missing, so it is known by how the player's phrases go on."""
        if decision.moves[:1] != (DEAL,) or self._is_a_phrase(heard):
            return False
        return any(phrase[: len(decision.words)] == decision.words for phrase in self._hearer.phrases())

    def _is_a_phrase(self, heard: Heard) -> bool:
        return any(guess.words in self._hearer.phrases() for guess in heard.utterance.hypotheses)

    def _are_one_deal(self, head: Heard, piece: Heard) -> bool:
        """As "deal" and "a card" are, and "deal" and "deal" are not."""
        return self._is_a_phrase(join(head, piece)) and not (
            self._is_a_phrase(head) and self._is_a_phrase(piece)
        )

    def _act(self) -> None:
        if heard := self.held:
            self.held = None
            decision = self._hearer.hear(heard.utterance, heard.audio)
            self._last = (heard, decision) if _understood(decision) else None

    def _is_called_off(self, head: Heard, piece: Heard) -> bool:
        return self._hearer.says_no(piece.utterance) and _understood(self._hearer.glance(head.utterance))

    def _belong_together(self, head: Heard, piece: Heard) -> bool:
        first, second, both = (self._hearer.glance(h.utterance) for h in (head, piece, join(head, piece)))
        if both.action is Action.CONTROL:
            return True
        if len(both.words) > LONGEST:
            return False
        names_a_card = second.action is Action.EXECUTE and second.moves != (DEAL,)
        if not _understood(first) and piece.began - head.ended < BREATH and not names_a_card:
            return True  # The "undo" of "I'll ... undo your jacket" is no command.
        if second.action is Action.CONTROL:
            # In the middle of a command, "two" is a card or a "to", and answers no question.
            return second.control in NUMBERS and _understood(first)
        if not _understood(both):
            # An unknown phrase must be joined too, or only its last piece would be taught.
            return not _understood(first) and not _understood(second)
        if _is_whole(second):
            if first.moves[:1] == (DEAL,):
                return self._are_one_deal(head, piece)
            if _understood(first):
                return first.moves[:1] == second.moves[:1]
            return len(first.words) <= LEAD_IN and (both.action, both.moves) == (second.action, second.moves)
        # Talk before or after a command is kept out of it, and so off the disk.
        cut = len(first.words)
        return not _is_talk(first, both.tags[:cut]) and not _is_talk(second, both.tags[cut:])

    def _is_tail(self, head: Heard, decision: Decision, piece: Heard) -> bool:
        alone, joined = self._hearer.glance(piece.utterance), join(head, piece).utterance
        if alone.action is Action.CONTROL or len(joined.words) > LONGEST:
            return False
        if decision.action is not Action.EXECUTE:
            both = self._hearer.glance(joined)
            adds = any(tag != OUTSIDE for tag in both.tags[len(decision.words) :])
            return adds and _understood(both) and not _is_whole(alone)
        if decision.moves == (DEAL,):
            return self._are_one_deal(head, piece)
        # The learner forgives stray words, so a further command may well not change the joined reading.
        another_card = alone.action is Action.EXECUTE and alone.moves[0].card != self._hearer.landed_on()
        one_card_too_many = _is_whole(decision) and _understood(alone) and not _RANKS.isdisjoint(alone.tags)
        if _is_whole(alone) or (another_card and _finished(alone)) or one_card_too_many:
            return False
        return self._hearer.continues(joined)


def _understood(decision: Decision) -> bool:
    return decision.action in (Action.EXECUTE, Action.ASK, Action.REFUSE)


def _finished(decision: Decision) -> bool:
    enough = FINISHED_WHEN_WHOLE if _is_whole(decision) else FINISHED
    return _understood(decision) and decision.finished >= enough


def _is_whole(decision: Decision) -> bool:
    """It asks for a deal, or names both a card and its place, so it needs no earlier words."""
    named = {_PHRASES.get(tag) for tag in decision.tags}
    deals = decision.moves[:1] == (DEAL,) or DEALCARD.tag in decision.tags
    return _understood(decision) and (deals or {"from", "to"} <= named)


def _is_talk(alone: Decision, tags_when_joined: tuple[str, ...]) -> bool:
    meaningless = sum(tag == OUTSIDE for tag in tags_when_joined)
    return not _understood(alone) and meaningless > LEAD_IN

"""Decide between playing, asking, refusing and ignoring. A wrong move is far worse than a question."""

from dataclasses import dataclass, replace

import numpy as np

from grammar_learner.examples import TYPED, Trial, Utterance
from grammar_learner.frames import OUTSIDE, Frame
from grammar_learner.learner import Reading
from grammar_learner.ranking import SOUND
from patience_app.game.moves import Move
from patience_app.game.table import Table
from patience_app.language.frames import COLUMN, MOVECARD, control_frame, control_name
from patience_app.language.wording import explain, explain_absent
from patience_app.teaching.tutor import Tutor
from patience_app.understanding.decision import Action, Caution, Controls, Decision
from patience_app.understanding.meanings import Meanings, meanings_on
from patience_app.understanding.precedents import Precedents
from patience_app.understanding.spoken_controls import stock_control

MOST_WORDS = 40  # Anything longer is conversation.
MOST_OPTIONS = 3
NO_SUCH_MOVE = "There is no such move on the table."

SURE_ENOUGH = {Caution.BOLD: 0.85, Caution.NORMAL: 0.92, Caution.CAREFUL: 0.99}
PROBABLE = 0.8  # A card move this likely is asked about, however strange the words.
WORTH_ASKING = 0.35  # The chance of the options, against talk.
WORTH_OFFERING = 0.002  # Against the likeliest move.
# The chance of an illegal move at which it is refused. A recogniser makes legal commands look illegal.
REFUSE_TYPED, REFUSE_HEARD, REFUSE_CONTRADICTED = 0.5, 0.7, 0.05
# In log odds. Typed words must fit a command this much better than talk, and more for each unheard one.
ADDRESSED, PER_UNHEARD_WORD = -0.5, 1.2
SOUNDS_RIGHT = 4.0  # In log odds: the sound alone bears a reading out.
WITH_EASE = 0.97

_PLACES = {slot.name for slot in MOVECARD.slots if slot.marked}
# Every other column is among the candidates, so the ranking has weighed these already.
_COLUMNS = {slot.name for slot in MOVECARD.slots if slot.concept == COLUMN}


@dataclass(frozen=True)
class Judgement:
    decision: Decision
    meanings: Meanings | None = None
    reading: Reading | None = None
    routine: bool = False  # It was understood with ease, so there is little to learn from it.

    def trial(self, move: Move) -> Trial | None:
        return self.reading.trial(self.meanings.moves.index(move)) if self.reading and self.meanings else None


def judge(
    tutor: Tutor, table: Table, utterance: Utterance, controls: Controls, caution: Caution
) -> Judgement:
    talk = Decision(Action.IGNORE, utterance.words, (OUTSIDE,) * len(utterance.words))
    if len(utterance.words) > MOST_WORDS:
        return Judgement(talk)
    meanings = meanings_on(table).with_controls(name for name in tutor.taught_controls() if name in controls)
    reading, precedents = tutor.learner.read(utterance, meanings.candidates), Precedents(tutor, utterance)
    case = _Case(table, meanings, reading, precedents, utterance.sources == (TYPED,), SURE_ENOUGH[caution])
    decision = case.decide(talk, stock_control(utterance, controls))
    return Judgement(
        decision, meanings, reading, decision.confidence > WITH_EASE and precedents.all_own_words
    )


def judge_control(tutor: Tutor, table: Table, utterance: Utterance, controls: Controls) -> str | None:
    """Where no move can be meant, a control's stock phrases count even if they are taught as a move."""
    stock = stock_control(utterance, controls)
    if not controls.keys() & tutor.taught_controls().keys():
        return stock
    return judge(tutor, table, utterance, controls, Caution.NORMAL).decision.control or stock


@dataclass(frozen=True)
class _Case:
    table: Table
    meanings: Meanings
    reading: Reading
    precedents: Precedents
    typed: bool
    sure: float

    def decide(self, talk: Decision, stock: str | None) -> Decision:
        reading, meanings = self.reading, self.meanings
        if stock and self.precedents.allow_stock(control_frame(stock)):
            return replace(talk, action=Action.CONTROL, control=stock, confidence=1.0)

        confirmed = self._confirmed()
        best, chance = confirmed or (reading.best, float(reading.chances[reading.best]))
        read = replace(talk, tags=reading.tags, confidence=chance, finished=reading.finished)
        likely, legal = chance >= self.sure, best < meanings.legal
        trusted = likely and (bool(confirmed) or self._borne_out(best))
        if control := control_name(self._frame(best)):
            return replace(read, action=Action.CONTROL, control=control) if trusted else talk

        if rivals := self.precedents.rivals(self.table, self._frame(best), likely and legal):
            options = [meanings.moves[i] for i in self._options()]
            options = options if self._addressed(talk) else []
            moves = tuple(dict.fromkeys([*options[:1], *rivals, *options]))
            return replace(read, action=Action.ASK, moves=moves[:MOST_OPTIONS])
        if trusted and legal:
            return replace(read, action=Action.EXECUTE, moves=(meanings.moves[best],))
        probable = legal and self._frame(best).filled and chance >= PROBABLE
        doubt = self._doubt(read) if probable or self._addressed(talk) else None
        return doubt or replace(talk, confidence=1 - float(reading.chances.sum()))

    def _doubt(self, read: Decision) -> Decision | None:
        """A question or a refusal, if either is worth the player's attention."""
        chances, moves, options = self.reading.chances, self.meanings.moves, self._options()
        ask = replace(read, action=Action.ASK, moves=tuple(moves[i] for i in options))
        forbidden = float(chances[self.meanings.forbidden].sum())
        contradicted = bool(options) and self._contradicts(options[0])
        if forbidden >= (
            REFUSE_CONTRADICTED if contradicted else REFUSE_TYPED if self.typed else REFUSE_HEARD
        ):
            illegal = self.meanings.legal + int(chances[self.meanings.legal : len(moves)].argmax())
            strange = len(self.precedents.strange) if self.typed else 0
            if strange > 1:
                return None
            if strange and options and not contradicted and moves[options[0]].card == moves[illegal].card:
                return ask  # The new word may be this player's name for the place.
            if chances[illegal] > 0.01 and not self._contradicts(illegal):
                reason: str | None = explain(self.table, moves[illegal])
            else:
                reason = explain_absent(self.table, self.reading.named)
            if reason or contradicted or forbidden > 0.98:
                return replace(
                    read, action=Action.REFUSE, confidence=forbidden, reason=reason or NO_SUCH_MOVE
                )
        return ask if options and chances[options].sum() >= WORTH_ASKING * (1 - forbidden) else None

    def _frame(self, candidate: int) -> Frame:
        return self.meanings.candidates[candidate].frame

    def _options(self) -> list[int]:
        legal = self.reading.chances[: self.meanings.legal]
        order = np.argsort(-legal, kind="stable")[:MOST_OPTIONS].tolist()
        return [i for i in order if legal[i] >= WORTH_OFFERING * legal.max()]

    def _confirmed(self) -> tuple[int, float] | None:
        """The candidate that the player has confirmed for these very words, and its chance.

        That settles whether they are talk, a deal or a card move. It does not settle which red five.
        """
        frame, meanings = self.precedents.confirmed, self.meanings
        possible = [*range(meanings.legal), *range(meanings.forbidden.stop, len(meanings.candidates))]
        alike = [i for i in possible if frame and self._frame(i).name == frame.name]
        fits = {i: self.reading.chances[i] / meanings.candidates[i].prior for i in alike}
        for i in alike:
            if self._frame(i) == frame and (fits[i] >= 0.7 * sum(fits.values()) or self.precedents.private):
                return i, max(float(self.reading.chances[i]), self.sure)
        return None

    def _addressed(self, talk: Decision) -> bool:
        """Whether it seems meant for the game. The fewer of its words are known, the surer that must be."""
        if not self.typed:
            return self.reading.command >= 0
        unheard = len(self.precedents.unheard)
        return unheard < len(talk.words) and self.reading.command >= ADDRESSED + PER_UNHEARD_WORD * unheard

    def _borne_out(self, candidate: int) -> bool:
        """Whether sure lessons or the starter support the reading, and no clear word is against it."""
        frame, sound = self._frame(candidate), self.reading.evidence.get(SOUND)
        if self.precedents.object_to(frame):
            return False
        if sound and sound.command + sound.scores[candidate] >= SOUNDS_RIGHT:
            return True
        return self.precedents.support(frame) and not self._contradicts(candidate)

    def _contradicts(self, candidate: int) -> bool:
        slots = self._frame(candidate).slots
        return self.typed and any(
            slots[slot] not in values if slot in slots else bool(slots) and slot in _PLACES
            for slot, values in self.reading.named.items()
            if slot not in _COLUMNS
        )

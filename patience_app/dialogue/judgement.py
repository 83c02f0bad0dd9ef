"""Decide between playing, asking, refusing and ignoring. A wrong move is far worse than a question."""

from dataclasses import dataclass, replace

import numpy as np

from grammar_learner.examples import TYPED, Trial, Utterance
from grammar_learner.frames import OUTSIDE, Frame
from grammar_learner.knobs import K
from grammar_learner.learner import Reading
from grammar_learner.ranking import SOUND
from patience_app.dialogue.decision import Action, Caution, Controls, Decision
from patience_app.dialogue.frames import action_frame, control_frame, control_name
from patience_app.dialogue.lessons import words_of
from patience_app.dialogue.meanings import Meanings, meanings_on
from patience_app.dialogue.reasons import explain, explain_absent
from patience_app.dialogue.spoken_controls import stock_control
from patience_app.dialogue.tutor import Tutor
from patience_app.game.moves import DEAL, Move
from patience_app.game.table import Table

MOST_WORDS = 40  # Anything longer is conversation.
MOST_OPTIONS = 3
NO_SUCH_MOVE = "There is no such move on the table."
SURE_ENOUGH = {Caution.BOLD: 0.85, Caution.NORMAL: K.ex, Caution.CAREFUL: 0.99}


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
    reading = tutor.learner.read(utterance, meanings.candidates)
    case = _Case(tutor, table, utterance, meanings, reading, SURE_ENOUGH[caution])
    decision = case.decide(talk, stock_control(utterance, controls))
    return Judgement(decision, meanings, reading, routine=decision.confidence > 0.97 and case.well_known())


def judge_control(tutor: Tutor, table: Table, utterance: Utterance, controls: Controls) -> str | None:
    """Where no move can be meant, a control's stock phrases count even if they are taught as a move."""
    stock = stock_control(utterance, controls)
    if not controls.keys() & tutor.taught_controls().keys():
        return stock
    return judge(tutor, table, utterance, controls, Caution.NORMAL).decision.control or stock


class _Case:
    def __init__(
        self,
        tutor: Tutor,
        table: Table,
        utterance: Utterance,
        meanings: Meanings,
        reading: Reading,
        sure: float,
    ) -> None:
        self.table, self.utterance, self.meanings, self.reading, self.sure = (
            table,
            utterance,
            meanings,
            reading,
            sure,
        )
        self.tutor, self.typed = tutor, utterance.sources == (TYPED,)
        self.frame = meanings.candidates[reading.best].frame
        self.chance = float(reading.chances[reading.best])
        self.taught = tutor.lessons.taught(utterance)
        self.showings = tutor.lessons.showings(utterance)
        self.own = words_of(example.utterance for example in tutor.lessons.sure.values())
        self.known = self.own | set(tutor.learner.prior.words.words)
        self.doubtful = words_of(
            d.example.utterance for d in tutor.lessons.doubtful if not control_name(d.example.frame)
        )

    def decide(self, talk: Decision, stock: str | None) -> Decision:
        reading, meanings = self.reading, self.meanings
        read = replace(talk, tags=reading.tags, confidence=self.chance, finished=reading.finished)
        contested = self._contested()
        trusted = self.chance >= self.sure and self._borne_out()

        if stock and not contested and self.taught[-1:] in ([], [control_frame(stock)]):
            return replace(talk, action=Action.CONTROL, control=stock, confidence=1.0)
        if control := control_name(self.frame):
            return replace(read, action=Action.CONTROL, control=control) if trusted else talk
        if trusted and reading.best < meanings.legal and not contested:
            return replace(read, action=Action.EXECUTE, moves=(meanings.moves[reading.best],))

        legal = reading.chances[: meanings.legal]
        order = np.argsort(-legal, kind="stable")[:MOST_OPTIONS]
        options = [meanings.moves[i] for i in order if legal[i] >= K.opt * legal.max()]
        if contested:
            options = list(dict.fromkeys([*options[:1], *contested, *options]))
            return replace(read, action=Action.ASK, moves=tuple(options[:MOST_OPTIONS]))
        ignore = replace(talk, confidence=1 - float(reading.chances.sum()))
        ask = replace(read, action=Action.ASK, moves=tuple(options))
        if not self._addressed():
            return ignore
        forbidden = float(reading.chances[meanings.forbidden].sum())
        against = bool(options) and self._contradicts(action_frame(self.table, options[0]))
        if forbidden >= (K.against if against else K.refuset if self.typed else K.refuse):
            strange = sum(word not in self.known for word in self.utterance.words) * self.typed
            if strange > 1:
                return ignore
            if strange and options and not against and options[0].card == self._likeliest_illegal().card:
                return ask  # The new word may be this player's name for the place.
            if reason := self._reason() or (NO_SUCH_MOVE if against or forbidden > 0.98 else None):
                return replace(read, action=Action.REFUSE, confidence=forbidden, reason=reason)
        return ask if options and legal[order].sum() >= K.ask * (1 - forbidden) else ignore

    def well_known(self) -> bool:
        return self.own.issuperset(self.utterance.words)

    def _addressed(self) -> bool:
        """Whether it seems meant for the game. The fewer of its words are known, the surer that must be."""
        words = self.utterance.words
        unknown = sum(word not in self.known and word not in self.doubtful for word in words)
        remark = len(words) > 3 and len(self.showings) == 1 and not self.frame.filled
        if remark and self.tutor.learner.speaker(self.utterance.sources[0]).names_a_value(words):
            return False
        if self.utterance.sources != (TYPED,):
            return self.reading.command >= K.g0a
        return unknown < max(1, len(words)) and self.reading.command >= K.g0 + K.g1 * unknown

    def _borne_out(self) -> bool:
        """Whether sure lessons or the starter support the best reading, and no clear word is against it."""
        learner, words = self.tutor.learner, self.utterance.words
        heard_clearly = words and learner.speaker(self.utterance.sources[0]).habits.trust > 0.7
        if heard_clearly and any(word in learner.prior.chat and word not in self.known for word in words):
            return False  # Such as "don't" or "where", until this player has used it in a command.
        if self.frame not in self.taught and any(
            lesson.example.frame == self.frame for lesson in self.showings
        ):
            return False  # One showing earns a question.
        sound = self.reading.evidence.get(SOUND)
        if sound and sound.command + sound.scores[self.reading.best] >= K.sborne:
            return True
        return any(self._supports(source) for source in self.utterance.sources) and not self._contradicts(
            self.frame
        )

    def _supports(self, source: str) -> bool:
        guess = self.utterance.best(source)
        words = guess.words if guess else ()
        if not self.frame.filled:
            starter = self.tutor.starter
            phrases = [e.utterance for e in self.tutor.lessons.sure.values() if e.frame == self.frame]
            expected = " ".join([*starter.phrases.get(self.frame.name, ()), *starter.fillers]).split()
            # A word of the player's card commands is no sign of a new phrase, unless it names a value.
            allowed = words_of(phrases) | set(expected) | (self.own if source == TYPED else set())
            return bool(words) and allowed.issuperset(words)
        known = sum(word in self.known for word in words)
        return known >= 2 or (known == len(words) == 1)

    def _contradicts(self, frame: Frame) -> bool:
        slots = frame.slots
        typed = self.utterance.sources == (TYPED,)
        return bool(K.guard and typed and slots) and any(
            slot in slots and slots[slot] not in values for slot, values in self.reading.named.items()
        )

    def _contested(self) -> list[Move]:
        """The moves that these very words were lately shown to mean, if not the one they seem to."""
        reads_as_legal = self.chance >= self.sure and self.reading.best < self.meanings.legal
        brief = len(self.utterance.words) <= 3
        shown = [
            lesson.example.frame
            for lesson in self.showings
            if lesson.example.frame != self.frame and (lesson.undid or (brief and not reads_as_legal))
        ]
        # One correction among many successes was more likely a change of mind.
        if not shown or (len(shown) < 2 and self.taught.count(self.frame) > 2):
            return []
        return [move for move in self.meanings.moves[: self.meanings.legal] if self._like(move, shown[-1])][
            :2
        ]

    def _like(self, move: Move, shown: Frame) -> bool:
        frame = action_frame(self.table, move)
        if not shown.filled or move == DEAL or frame == shown:
            return frame == shown
        return any(lesson.undid for lesson in self.showings) and all(
            (slot in frame.slots) == (slot in shown.slots) for slot in ("from_hand", "to_foundation")
        )

    def _likeliest_illegal(self) -> Move:
        moves, legal = self.meanings.moves, self.meanings.legal
        return moves[legal + int(self.reading.chances[legal : len(moves)].argmax())]

    def _reason(self) -> str | None:
        forbidden = self.meanings.forbidden
        chances = self.reading.chances
        best = forbidden.start + int(chances[forbidden.start : len(self.meanings.moves)].argmax())
        if chances[best] > 0.01 and not self._contradicts(self.meanings.candidates[best].frame):
            return explain(self.table, self.meanings.moves[best])
        return explain_absent(self.table, self.reading.named)

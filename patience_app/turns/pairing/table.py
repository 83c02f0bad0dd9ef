"""Pairing at the table: words mean the move that they played, or the action that follows them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf

from grammar_learner.examples import Origin, Utterance
from grammar_learner.frames import OUTSIDE, Frame
from patience_app.game.moves import Move
from patience_app.language.controls import NUMBERS, QUESTIONS, RUN_CONTROLS
from patience_app.language.frames import action_frame, action_frames, control_frame
from patience_app.teaching.lessons import BRIEF, Lesson, Standing
from patience_app.teaching.trimming import Trimming
from patience_app.teaching.tutor import Tutor
from patience_app.turns.events import (
    Answered,
    Completed,
    Event,
    Moved,
    Pressed,
    Said,
    Started,
    TurnedDown,
    Undone,
)
from patience_app.turns.outcomes import Outcomes
from patience_app.turns.pairing.grounds import AGREED, CONFIRMED, PLAYED, SHOWN, STALE_AFTER, Grounds
from patience_app.understanding.commands import MOVE, Command
from patience_app.understanding.decision import Action

AMID_TALK = 30.0  # For this many seconds after talk, a one-word answer may be somebody else's.
WITH_EASE = 0.97  # A command this sure, in known words, has little to teach.
ENOUGH_TAKES = 4  # Of a control.
UNDO_MEMORY = 20  # Undoing further back than this is strategy, and says nothing of the words.

# After words that were not understood, these are how a player goes on to show the move.
_NEVER_THE_MEANING = ("show_moves", "cancel", "more")
_ANSWERS = ("yes", "no", "back", *NUMBERS)


@dataclass(frozen=True)
class _Waiting:
    said: Said
    since: float
    turned_down: tuple[Move, ...] = ()  # It was offered as these, and meant none of them.
    undone: Lesson | None = None  # What it taught, until its move was taken back.


class Pairing:
    def __init__(self, tutor: Tutor, clock: Callable[[], float]) -> None:
        self._tutor, self._clock = tutor, clock
        self._outcomes, self._trimming = Outcomes(tutor), Trimming(tutor)
        self._waiting: _Waiting | None = None
        self._latest: Said | None = None
        self._answer: Grounds | None = None  # How far the answer just given can be trusted.
        self._talked_at = self._ignored_at = -inf
        self._taught: dict[int, tuple[Said, Lesson | None]] = {}  # By the number of moves made once it was.

    @property
    def waiting(self) -> Utterance | None:
        """What was last said at the table and not played. The next move teaches it."""
        waiting = self._fresh()
        return waiting.said.utterance if waiting and waiting.said.at_table else None

    @property
    def was_refused(self) -> bool:
        """What is waiting was understood, as a move that the rules forbid."""
        return self._waiting is not None and self._waiting.said.decision.action is Action.REFUSE

    def taught_by(self, position: int) -> tuple[Utterance | None, Lesson | None]:
        """The utterance that was paired with the move that made this many, and its lesson."""
        said, lesson = self._taught.get(position, (None, None))
        return said.utterance if said else None, lesson

    def follow(self, event: Event) -> None:
        match event:
            case Said():
                self._said(event)
            case Moved():
                self._moved(event)
            case Undone():
                self._undone(event)
            case Completed():
                self._completed(event)
            case Answered(said, by_voice):
                self._answer = AGREED if by_voice and self._may_be_chat(said) else CONFIRMED
                if control := said.decision.control:
                    if said.decision.rule != "exclamation":  # The next one may be about the card.
                        self._teach(said, control_frame(control), self._answer)
                    self._answer = self._waiting = None
            case TurnedDown(said):
                self._turned_down(said)
            case Pressed(control):
                self._worked(control, reworded=False)
            case Started():
                self.let_stand()

    def let_stand(self) -> None:
        """No undo will now be about what was said."""
        self._waiting = self._answer = None
        self._taught.clear()
        self._tutor.lessons.let_stand()

    def drop(self, as_talk: bool = False) -> None:
        """Whatever is waiting teaches nothing."""
        if self._waiting and as_talk:
            self._tutor.lessons.overhear(self._waiting.said.utterance)
        self._waiting = None

    def withdraw_control(self) -> None:
        """The control just heard was not meant, so its words wait to be shown like any others."""
        self._waiting = _Waiting(self._latest, self._clock()) if self._latest else None

    def _said(self, said: Said) -> None:
        decision, waiting, self._latest = said.decision, self._fresh(), said
        if decision.action is Action.CONTROL:
            self._worked(str(decision.control), reworded=True)
            self._outcomes.obeyed(said)
            self._add_take(said)
        elif decision.action is Action.TELL:
            if not decision.commands[0].slots:
                self._worked(decision.commands[0].kind, reworded=True)
        elif decision.action is Action.EXECUTE:
            if decision.commands[0].kind in RUN_CONTROLS:
                self._worked(decision.commands[0].kind, reworded=True)
        else:
            if waiting and waiting.said.utterance.words != said.utterance.words:
                self._talked_at = self._clock()
            if decision.action is Action.IGNORE:
                self._ignored_at = self._clock()
            teachable = len(decision.commands) == 1 and not decision.called_off
            self._waiting = _Waiting(said, self._clock()) if teachable else None

    def _worked(self, control: str, reworded: bool) -> None:
        """A control or a question has followed words that did nothing, and may be what they meant."""
        waiting = self._fresh()
        if not waiting or control in _NEVER_THE_MEANING:
            return
        if control == "wake" and control in self._tutor.taught_controls():
            return  # It is then the way to the menu, and so to the numbered moves.
        decision = waiting.said.decision
        if control in _ANSWERS and waiting.said.at_table and (reworded or decision.action is Action.ASK):
            return
        teachable = control in self._tutor.language.controls or control in QUESTIONS
        if teachable and not waiting.undone and decision.action is not Action.REFUSE:
            self._waiting = None
            if not reworded or self._may_be_reworded(waiting.said, whole=True):
                self._teach(waiting.said, control_frame(control), SHOWN, reworded=reworded)

    def _moved(self, moved: Moved) -> None:
        waiting, answer, self._waiting, self._answer = self._fresh(), self._answer, None, None
        position, frame = len(moved.before.moves) + 1, action_frame(moved.before.table, moved.move)
        self._taught = {n: one for n, one in self._taught.items() if position - UNDO_MEMORY < n < position}
        if moved.by == "auto":
            return
        self._outcomes.moved()
        said, first = moved.said, moved.said is not self._taught.get(position - 1, (None,))[0]
        if first or said is None:
            self._tutor.lessons.let_stand()
        if said and moved.by == "voice":
            if waiting and first:
                self._reworded(waiting, said, moved, frame)
            self._taught[position] = said, self._played(said, moved, frame)
            self._outcomes.played(said)
        elif said:
            self._taught[position] = said, self._teach(said, frame, answer or SHOWN, moved)
        elif (
            waiting
            and waiting.said.at_table
            and moved.move not in waiting.turned_down
            and (waiting.undone or moved.by != "redo")
        ):
            self._taught[position] = waiting.said, self._shown(waiting, moved, frame)

    def _played(self, said: Said, moved: Moved, frame: Frame) -> Lesson | None:
        """Words such as "it" and "again" mean something else each time, so they teach nothing."""
        command, decision = moved.command, said.decision
        # A strange voice may be a carer's, so only an answer to a question teaches it.
        if command is None or command.kind != MOVE or command.refers or decision.strange_voice:
            return None
        routine = decision.confidence > WITH_EASE and self._tutor.vocabulary.own.issuperset(command.words)
        return self._teach(said, frame, PLAYED, moved, command, routine=routine)

    def _shown(self, waiting: _Waiting, moved: Moved, frame: Frame) -> Lesson | None:
        undone = waiting.undone
        if undone and undone.example.frame in action_frames(moved.before.table, moved.move):
            origin = undone.example.origin
            grounds = PLAYED if origin is Origin.ACCEPTED else Grounds(origin, undone.standing)
            return self._teach(waiting.said, frame, grounds, moved)
        wrong = undone is not None and undone.example.origin is Origin.ACCEPTED
        undid = wrong or waiting.said.decision.action is Action.CONTROL
        return self._teach(waiting.said, frame, SHOWN, moved, undid=undid)

    def _reworded(self, waiting: _Waiting, said: Said, moved: Moved, frame: Frame) -> None:
        """A player with no hands shows a move by saying it another way."""
        earlier = waiting.said
        if earlier.utterance.words == said.utterance.words or not earlier.at_table:
            return
        single = len(said.decision.moves) == 1 and moved.move not in waiting.turned_down
        if single and not waiting.undone and self._may_be_reworded(earlier, whole=not frame.filled):
            self._teach(earlier, frame, SHOWN, moved, reworded=True)
        elif earlier.decision.action is Action.IGNORE:
            self._tutor.lessons.overhear(earlier.utterance)

    def _undone(self, undone: Undone) -> None:
        said, lesson = self._taught.pop(undone.position, (None, None))
        self._waiting = None
        if lesson:
            self._tutor.withdraw(lesson, urgent=not undone.retracted)
        if said:
            self._outcomes.undone(said, lesson, undone.retracted)
        if (
            said
            and not undone.retracted
            and len(said.decision.commands) <= 1
            and (lesson or said.decision.strange_voice)
        ):
            self._waiting = _Waiting(said, self._clock(), undone=lesson)

    def _completed(self, completed: Completed) -> None:
        """The whole command is the lesson, in place of the part that was played early."""
        said, (part, early) = completed.said, self._taught.get(completed.position, (None, None))
        if part and early and said.decision.commands:
            grounds = PLAYED._replace(origin=early.example.origin)
            lesson = self._lesson(
                said, said.decision.commands[0], early.example.frame, grounds, completed.move
            )
            lesson.move = early.move
            self._taught[completed.position] = said, lesson
            with self._tutor.profile.atomic():
                self._tutor.withdraw(early, urgent=False)
                self._tutor.learn(lesson)
                self._outcomes.completed(part, said, lesson)

    def _turned_down(self, said: Said) -> None:
        if self._waiting and self._waiting.said is said:
            self._waiting = _Waiting(said, self._clock(), said.decision.moves)
        if self._tutor.lessons.cancel(said.utterance):
            self._tutor.retrain()

    def _teach(
        self,
        said: Said,
        frame: Frame,
        grounds: Grounds,
        moved: Moved | None = None,
        command: Command | None = None,
        *,
        undid: bool = False,
        reworded: bool = False,
        routine: bool = False,
    ) -> Lesson:
        command = command or said.decision.commands[-1]
        frame = command.frame(moved.before.table, moved.move) if moved else frame
        lesson = self._lesson(said, command, frame, grounds, moved.move if moved else None)
        lesson.undid, lesson.reworded, lesson.move = undid, reworded, moved.logged if moved else None
        self._tutor.learn(lesson, routine)
        self._outcomes.taught(said, lesson, moved.before.table if moved else None)
        return lesson

    def _lesson(
        self, said: Said, command: Command, frame: Frame, grounds: Grounds, move: Move | None
    ) -> Lesson:
        """It has no more of what was said than its command accounts for."""
        lesson = grounds.lesson(*self._part(said, command, frame), frame)
        if move is not None:
            lesson.example = replace(lesson.example, trial=command.trial(move))
        if lesson.example.utterance.sound is not None:
            self._weigh_voice(lesson)
        return lesson

    def _weigh_voice(self, lesson: Lesson) -> None:
        """It may be somebody else's. That is judged now, since it goes on to train the voice's model."""
        utterance, frame, now = lesson.example.utterance, lesson.example.frame, self._clock()
        own, amid_talk = self._tutor.is_players_voice(utterance), now - self._talked_at < AMID_TALK
        if lesson.standing is not Standing.PLAYED:
            lesson.by_ear = own and not self._tutor.vocabulary.is_clear(utterance)
            # To the recognisers, such a player's second try is other talk.
            lesson.suspect = not lesson.by_ear if frame.filled and amid_talk else amid_talk or not own
            if (
                lesson.by_ear
                and lesson.standing is Standing.DOUBTFUL
                and self._repeats_a_take(utterance, frame)
            ):
                lesson.standing, lesson.suspect = Standing.PLAYED, False
        elif not frame.filled:
            lesson.suspect = amid_talk  # A deal fits any table, and is too short to be sure of a voice by.
            if amid_talk or not own:
                lesson.standing = Standing.UNCLAIMED
        elif not own and now - self._ignored_at < AMID_TALK:
            lesson.standing, lesson.suspect = Standing.UNCLAIMED, True  # Such as "five to six", of the time.

    def _repeats_a_take(self, utterance: Utterance, frame: Frame) -> bool:
        nearness = {} if frame.filled else self._tutor.vocabulary.takes.nearness(utterance)
        return frame in nearness and nearness[frame] >= max(1, *nearness.values())

    def _add_take(self, said: Said) -> None:
        """One take of a control is often missed, and a few hardly ever are."""
        tutor, control = self._tutor, str(said.decision.control)
        frame, lacking = control_frame(control), 0 < tutor.taught_controls()[control] < ENOUGH_TAKES
        own = lacking and said.at_table and tutor.is_players_voice(said.utterance)
        if own and self._repeats_a_take(said.utterance, frame):
            tutor.learn(PLAYED.lesson(said.utterance, said.audio, frame), routine=True)

    def _part(self, said: Said, command: Command, frame: Frame) -> tuple[Utterance, bytes | None]:
        # Where the recognisers only guess, their words do not show where the command lies.
        if self._tutor.vocabulary.is_clear(said.utterance) and not said.decision.by_sound:
            played = said.decision.action is Action.EXECUTE
            named = {
                n for n, tag in zip(command.places, command.tags, strict=True) if played and tag != OUTSIDE
            }
            if part := self._trimming.trim(said.utterance, said.audio, command.places, named, frame):
                return part
        # The audio of the whole utterance would not match a part of its words.
        return command.utterance, said.audio if len(command.words) == len(said.utterance.words) else None

    def _may_be_chat(self, asked: Said) -> bool:
        """Any remark may be met with "okay". So new words are vouched for only once they have come twice."""
        if self._clock() - self._talked_at < AMID_TALK:
            return True
        vocabulary, said = self._tutor.vocabulary, asked.utterance
        new = not vocabulary.known.issuperset(asked.decision.commands[-1].words)
        return new and vocabulary.is_clear(said) and not self._tutor.lessons.showings(said)

    def _may_be_reworded(self, said: Said, whole: bool) -> bool:
        """A remark comes before a command far more often than a failed try does, so it must look like one."""
        decision, fillers = said.decision, self._tutor.language.starter.fillers
        if decision.is_musing or decision.corrected or decision.action is Action.REFUSE:
            return False
        brief = sum(word not in fillers for word in decision.words) <= BRIEF
        return brief if whole else len(decision.commands[-1].slots) > 1

    def _fresh(self) -> _Waiting | None:
        waiting = self._waiting
        return waiting if waiting and self._clock() - waiting.since < STALE_AFTER else None

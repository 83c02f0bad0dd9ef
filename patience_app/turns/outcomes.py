"""Keep the record of how each command fared: one row for an utterance, amended as its meaning comes out."""

from collections import deque
from dataclasses import replace
from weakref import WeakKeyDictionary

from grammar_learner.frames import Frame
from patience_app.game.table import Table
from patience_app.language.frames import action_frames, control_frame, control_name
from patience_app.storage.commands import Attempt, Given, Outcome
from patience_app.teaching.lessons import Lesson, Standing
from patience_app.teaching.tutor import Tutor
from patience_app.teaching.word_topics import GUIDED_CONTROLS
from patience_app.turns.events import Said
from patience_app.understanding.decision import Action, Decision


def judged(decision: Decision, meant: Frame, table: Table | None) -> Attempt:
    """`table` is the one that it was decided on. A control can be judged without."""
    guesses: list[Frame] = []
    if decision.control:
        guesses = [control_frame(decision.control)]
    elif table and decision.action in (Action.EXECUTE, Action.ASK):
        moves = decision.moves if decision.action is Action.ASK else decision.moves[:1]
        guesses = [max(action_frames(table, move), key=meant.__eq__) for move in moves]
    right = [_in_effect(guess) == _in_effect(meant) for guess in guesses]
    if decision.action in (Action.EXECUTE, Action.CONTROL):
        outcome = Outcome.PLAYED if any(right) and len(decision.moves) <= 1 else Outcome.WRONG
    else:
        outcome = Outcome.ASKED if any(right) else Outcome.MISSED
    taken_for = guesses[0] if guesses and not right[0] else None
    return Attempt(outcome, meant, taken_for, is_move=control_name(meant) is None)


def _in_effect(frame: Frame) -> tuple[str, dict[str, str]]:
    """One empty column is as good as another."""
    slots = dict(frame.slots)
    if "to_columnempty" in slots:
        slots.pop("to_column", None)
    return frame.name, slots


class Outcomes:
    def __init__(self, tutor: Tutor) -> None:
        self._tutor = tutor
        self._logged = WeakKeyDictionary[Said, tuple[int, Attempt]]()
        self._anybodys: deque[tuple[Said, Attempt]] = deque(maxlen=3)

    def taught(self, said: Said, lesson: Lesson, table: Table | None) -> None:
        """Its meaning is now known. Several moves in a breath stay one command, which has no one meaning."""
        if not (said.decision.action is Action.EXECUTE and len(said.decision.moves) > 1):
            lesson.command = self._log(said, judged(said.decision, lesson.example.frame, table), lesson.key)

    def played(self, said: Said) -> None:
        if said not in self._logged:
            self._log(said, Attempt(Outcome.PLAYED))

    def completed(self, part: Said, whole: Said, lesson: Lesson) -> None:
        if part in self._logged:
            self._logged[whole] = self._logged.pop(part)
            lesson.command = self._log(whole, Attempt(Outcome.PLAYED, lesson.example.frame), lesson.key)

    def obeyed(self, said: Said) -> None:
        """A control in the player's own words is forgotten with the lesson that it rests on."""
        decision, frame = said.decision, control_frame(str(said.decision.control))
        stored = [one for one in self._tutor.lessons.sure if one.key and one.example.frame == frame]
        same_words = [one for one in stored if one.words == said.utterance.words]
        stock = decision.commands[0].kind == decision.control
        rests_on = same_words or ([] if stock else stored)
        attempt = Attempt(Outcome.PLAYED, frame, is_move=False)
        if decision.strange_voice:
            return
        if rests_on:
            self._log(said, attempt, rests_on[-1].key)
        elif stock and decision.control in GUIDED_CONTROLS:
            self._anybodys.append((said, attempt))

    def moved(self) -> None:
        """Somebody is playing, so the last few controls were not merely words in the room."""
        while self._anybodys:
            self._log(*self._anybodys.popleft())

    def undone(self, said: Said, lesson: Lesson | None, retracted: bool) -> None:
        """What it meant is no longer known. Undoing a move that had stood is strategy, and no fault."""
        if said in self._logged:
            outcome = self._logged[said][1].outcome
            if outcome is Outcome.PLAYED and retracted:
                outcome = Outcome.WRONG
            elif outcome is Outcome.PLAYED and lesson and lesson.standing is Standing.PLAYED:
                outcome = Outcome.UNDONE
            self._log(said, Attempt(outcome))

    def _log(self, said: Said, attempt: Attempt, lesson: int | None = None) -> int:
        attempt = replace(attempt, given=Given.of(said.utterance))
        if said in self._logged:
            command = self._logged[said][0]
            self._tutor.profile.amend_command(command, attempt, lesson)
        else:
            command = self._tutor.profile.log_command(attempt, lesson)
        self._logged[said] = command, attempt
        return command

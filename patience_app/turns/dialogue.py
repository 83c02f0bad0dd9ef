"""The conversation about the table: what each utterance does, and which correction teaches what."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from math import inf
from types import MappingProxyType

from grammar_learner.examples import Example, Origin, Utterance
from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.game.table import Table
from patience_app.language.frames import action_frame, control_frame
from patience_app.teaching.lessons import Lesson, Standing
from patience_app.teaching.tutor import Tutor
from patience_app.understanding.decision import Action, Caution, Controls, Decision
from patience_app.understanding.judgement import Judgement, judge, judge_control

STALE_AFTER = 45.0  # Seconds. Long enough for a carer to reach the mouse.
JUST_NOW = 15.0  # Seconds. A spoken move that is left this long has stood, and "no" is no longer about it.
AMID_TALK = 30.0  # For this many seconds after talk, a one-word answer may be somebody else's.
NO_CONTROLS: Controls = MappingProxyType({})


@dataclass(frozen=True)
class _Said:
    utterance: Utterance
    audio: bytes | None
    judgement: Judgement
    time: float
    dismissed: tuple[Move, ...] = ()  # It was offered as these, and meant none of them.
    undone: Lesson | None = None  # What it taught, until the move was taken back.


class Dialogue:
    def __init__(self, game: Game, tutor: Tutor, clock: Callable[[], float]) -> None:
        self.game, self.tutor, self._clock = game, tutor, clock
        self.caution = Caution.NORMAL
        self.logged: int | None = None  # The id of the latest move in the profile.
        self._waiting: _Said | None = None
        self._asked: _Said | None = None
        self._taught: dict[int, tuple[_Said, Lesson]] = {}  # By the number of moves made once it was.
        self._controlled: _Said | None = None
        self._judged: dict[Hashable, Judgement] = {}  # Since anything last happened.
        self._moved_at, self._talked_at = inf, -inf
        tutor.profile.save_game(game)

    @property
    def waiting(self) -> Utterance | None:
        """What was last said and not played. The next move teaches it."""
        said = self._pending()
        return said.utterance if said else None

    @property
    def question(self) -> tuple[Move, ...]:
        return self._asked.judgement.decision.moves if self._asked else ()

    def tick(self) -> None:
        if self._clock() - self._moved_at >= JUST_NOW:
            self._moved_at = inf
            self.tutor.lessons.let_stand()

    # Speech

    def hear(
        self, utterance: Utterance, audio: bytes | None = None, controls: Controls = NO_CONTROLS
    ) -> Decision:
        """Decide, and play the move if there is one. A control is left to the caller."""
        judgement = self._judge(self.game.table, utterance, controls)
        self._judged.clear()
        decision, said = judgement.decision, _Said(utterance, audio, judgement, self._clock())
        self._controlled = None
        if decision.action == Action.CONTROL:
            self._controlled = said
            return decision
        passed_over = self._waiting
        if passed_over and passed_over.utterance.words != utterance.words:
            self._talked_at = passed_over.time if decision.action != Action.IGNORE else said.time
        if (
            passed_over
            and passed_over.judgement.decision.action == Action.IGNORE
            and passed_over.utterance.words != utterance.words
            and decision.action == Action.EXECUTE
        ):
            self.tutor.lessons.overhear(passed_over.utterance)
        if decision.action == Action.EXECUTE:
            self._make(decision.moves[0], "voice", said, Origin.ACCEPTED)
        elif decision.action == Action.IGNORE:
            # A remark made while a question is open does not close it.
            self._waiting = said if judgement.reading else None
        else:
            self._waiting, self._asked = said, said if decision.action == Action.ASK else None
        return decision

    def glance(self, utterance: Utterance, controls: Controls = NO_CONTROLS) -> Decision:
        """What `hear` would decide, with no effects."""
        return self._judge(self.game.table, utterance, controls).decision

    def glance_back(self, utterance: Utterance) -> Decision:
        """The same, on the table as it was before the last move that words led to."""
        table = self.game.tables[max(self._taught, default=0) - 1]
        return self._judge(table, utterance, NO_CONTROLS).decision

    def complete(self, utterance: Utterance, audio: bytes | None) -> None:
        """The last spoken move was played before its command had ended. This whole one is its lesson."""
        if not self._taught:
            return
        made = max(self._taught)
        said, early = self._taught[made]
        judgement = self._judge(self.game.tables[made - 1], utterance, NO_CONTROLS)
        trial = judgement.trial(self.game.moves[made - 1])
        lesson = replace(
            early,
            example=replace(early.example, utterance=utterance, trial=trial),
            audio=audio,
            key=None,
            standing=Standing.PLAYED,
        )
        self._taught[made] = _Said(utterance, audio, judgement, said.time), lesson
        with self.tutor.profile.atomic():
            self.tutor.withdraw(early, urgent=False)
            self.tutor.learn(lesson)

    def retract(self) -> None:
        """The last spoken move is about to be undone because its command went on. It teaches nothing."""
        if self._taught:
            _, lesson = self._taught.pop(max(self._taught))
            self.tutor.withdraw(lesson, urgent=False)
            self.tutor.profile.log_command("wrong")

    def hear_control(self, utterance: Utterance, controls: Controls) -> str | None:
        """For when no move can be meant. Nothing is kept."""
        return judge_control(self.tutor, self.game.table, utterance, controls)

    # Hands

    def play(self, move: Move, by: str = "mouse") -> None:
        """A move made by hand, which shows what any waiting utterance meant."""
        if move in self.question:
            # It is no answer: the player may have been about to make it anyway.
            self._make(move, by, self._asked, Origin.SHOWN)
            return
        self._close_question()
        said = self._pending()
        self._make(move, by, None if said and move in said.dismissed else said, Origin.SHOWN)

    def choose(self, move: Move, by_voice: bool = False) -> None:
        """A move picked from a numbered list."""
        if move in self.question:
            overheard = by_voice and self._clock() - self._talked_at < AMID_TALK
            self._make(move, "choice", self._asked, Origin.CONFIRMED, vouched=not overheard)
        else:
            # The list was not about the waiting words, which may have been a visitor's.
            self.play(move, "choice")

    def autoplay(self, move: Move) -> None:
        self._make(move, "auto", None, Origin.SHOWN)

    def dismiss(self) -> None:
        """None of the offered moves was meant, so another may be shown. With no question, drop the words."""
        if self._asked:
            self._close_question()
        elif self._waiting:
            self.tutor.lessons.overhear(self._waiting.utterance)
            self._waiting = None

    def undo(self) -> None:
        if not self.game.moves:
            return
        taught = self._taught.pop(len(self.game.moves), None)
        self._show(self.game.undo())
        if taught:
            said, lesson = taught
            self._waiting = replace(said, time=self._clock(), undone=lesson)
            self.tutor.withdraw(lesson)

    def redo(self) -> None:
        if self.game.undone:
            said = self._pending()
            said = said if said and said.undone else None
            self._make(self.game.undone[-1], "redo", said, Origin.SHOWN, self.game.redo())

    def start(self, game: Game) -> None:
        self._taught.clear()
        self.tutor.lessons.let_stand()
        self._show(game)

    def show_control(self, name: str, utterance: Utterance, audio: bytes | None) -> None:
        """A control was pressed by hand just after these words, which may have asked for it."""
        if self._waiting and self._waiting.utterance is utterance:
            self._waiting = self._asked
        self.tutor.learn(
            Lesson(Example(utterance, control_frame(name), Origin.SHOWN), audio, Standing.DOUBTFUL)
        )

    def withdraw_control(self) -> None:
        """The control just heard was not meant, so its words wait to be shown like any others."""
        if self._controlled:
            self._waiting, self._controlled = replace(self._controlled, time=self._clock()), None

    def _judge(self, table: Table, utterance: Utterance, controls: Controls) -> Judgement:
        """Live speech is glanced at several times before it is heard, and is read only once."""
        sound = None if utterance.sound is None else utterance.sound.tobytes()
        key = table, utterance, sound, tuple(controls), self.caution, self.tutor.version
        if key not in self._judged:
            self._judged[key] = judge(self.tutor, table, utterance, controls, self.caution)
        return self._judged[key]

    def _pending(self) -> _Said | None:
        said = self._waiting
        return said if said and (said is self._asked or self._clock() - said.time < STALE_AFTER) else None

    def _close_question(self) -> None:
        asked, offered, self._asked = self._asked, self.question, None
        if asked is None:
            return
        if self._waiting is asked:
            self._waiting = replace(asked, time=self._clock(), dismissed=offered)
        if self.tutor.lessons.cancel(asked.utterance, [action_frame(self.game.table, m) for m in offered]):
            self.tutor.retrain()

    def _make(
        self,
        move: Move,
        by: str,
        said: _Said | None,
        origin: Origin,
        game: Game | None = None,
        vouched: bool = True,
    ) -> None:
        frame, profile = action_frame(self.game.table, move), self.tutor.profile
        with profile.atomic():
            if by != "auto":
                self.tutor.lessons.let_stand()
                self._moved_at = self._clock()
            self._show(game or self.game.play(move))
            self.logged = profile.log_move(move, frame, by)
            if said is None:
                return
            undone = said.undone.example if said.undone else None
            if undone and undone.frame == frame:
                origin = undone.origin
            example = Example(said.utterance, frame, origin, trial=said.judgement.trial(move))
            wrong = undone is not None and undone.frame != frame and undone.origin == Origin.ACCEPTED
            undid = wrong or said.judgement.decision.action == Action.CONTROL
            standing = _STANDING[origin] if vouched else Standing.BELIEVED
            lesson = Lesson(example, said.audio, standing, undid, move=self.logged)
            self._taught[len(self.game.moves)] = said, lesson
            self._taught.pop(len(self.game.moves) - _UNDO_MEMORY, None)
            self.tutor.learn(lesson, routine=origin == Origin.ACCEPTED and said.judgement.routine)
            if wrong or not undone:
                profile.log_command("wrong" if wrong else _FARED[origin])

    def _show(self, game: Game) -> None:
        self.game, self._waiting, self._asked, self._controlled = game, None, None, None
        self._judged.clear()
        self.tutor.profile.save_game(game)


_UNDO_MEMORY = 20  # Undoing further back than this is strategy, and says nothing of the words.
_STANDING = {
    Origin.ACCEPTED: Standing.PLAYED,
    Origin.CONFIRMED: Standing.VOUCHED,
    Origin.SHOWN: Standing.DOUBTFUL,
}
_FARED = {Origin.ACCEPTED: "played", Origin.CONFIRMED: "asked", Origin.SHOWN: "missed"}

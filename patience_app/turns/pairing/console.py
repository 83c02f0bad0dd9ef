"""Pairing when a wizard or a carer makes the moves, and may be several utterances behind."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import TypeVar

from grammar_learner.examples import Utterance
from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.language.frames import action_frame
from patience_app.speech.heard import Heard
from patience_app.teaching.lessons import Lesson
from patience_app.teaching.tutor import Tutor
from patience_app.turns.pairing.grounds import CONFIRMED, SHOWN, STALE_AFTER
from patience_app.understanding.decision import Action, Decision

REACTION = 0.5  # Seconds. No wizard answers speech sooner than this after it began.
PASSED_OVER = 3.0  # Seconds. A repeat that waits this long before more is said was left unanswered.


@dataclass(eq=False)
class Made:
    before: Game
    move: Move
    by: str
    logged: int | None  # Its id in the profile.
    time: float
    guessed: bool = False  # Nobody said which utterance it was for.
    undone: bool = False
    row: int = 0  # In the record, if there is one.


@dataclass(eq=False)
class HeardTurn:
    heard: Heard
    guess: Decision
    since: float  # When it began to wait for a move.
    made: Made | None = None
    lesson: Lesson | None = None

    @property
    def stands(self) -> bool:
        return self.made is not None and not self.made.undone

    def reads_as(self, move: Move) -> bool:
        return self.guess.moves[:1] == (move,)

    def may_mean(self, move: Move) -> bool:
        return self.guess.action is not Action.EXECUTE or self.reads_as(move)

    def echoes(self, other: "HeardTurn") -> bool:
        return self.heard.utterance.words == other.heard.utterance.words


T = TypeVar("T", bound=HeardTurn)


def waiting(turns: Sequence[T], now: float) -> list[T]:
    """Those since the last that has its move, oldest first."""
    recent = takewhile(lambda turn: not turn.stands, reversed(turns))
    return [turn for turn in recent if now - turn.since < STALE_AFTER and not turn.guess.control][::-1]


def likeliest(turns: Sequence[HeardTurn], waiting: list[T], move: Move) -> T | None:
    """The first that the learner read as this move, since the wizard may be behind; else the latest."""
    waiting = _without_stale_repeats(turns, waiting, move)
    read_so = (turn for turn in waiting if not turn.made and turn.reads_as(move))
    return next(read_so, waiting[-1] if waiting else None)


def paired_at_the_table(
    turns: Sequence[T], made: Made, said: Utterance | None, lesson: Lesson | None
) -> tuple[T, Lesson | None] | None:
    """The turn whose words the game has taught with this move, or whose move it makes again."""
    for turn in turns:
        taught_it = lesson and said is turn.heard.utterance
        redone = turn.made and (turn.made.before.table, turn.made.move) == (made.before.table, made.move)
        if not turn.stands and (taught_it or redone):
            return turn, lesson if taught_it else None
    return None


def teach(tutor: Tutor, turn: HeardTurn, made: Made, recorded: bool) -> Lesson:
    """A person has heard the words and chosen the move. Their next must not wait for training."""
    # A study has consent to keep everything. Otherwise words that merely came last may be talk.
    grounds = CONFIRMED if recorded or not made.guessed or turn.reads_as(made.move) else SHOWN
    frame = action_frame(made.before.table, made.move)
    lesson = grounds.lesson(turn.heard.utterance, turn.heard.audio or None, frame)
    lesson.move = made.logged
    tutor.lessons.add(lesson)
    tutor.retrain(urgent=False)
    return lesson


def _without_stale_repeats(turns: Sequence[HeardTurn], waiting: list[T], move: Move) -> list[T]:
    """People repeat themselves until something happens, so one move may have answered several turns."""
    answered = next((turn for turn in reversed(turns) if turn.stands), None)
    if answered is None or answered.made is None:
        return waiting
    made = answered.made

    def is_stale(repeat: T) -> bool:
        impatient = repeat.heard.began < made.time + REACTION  # They had not yet seen the move.
        if move != made.move:
            return impatient and not repeat.reads_as(move)
        since = made.time if impatient else repeat.heard.ended + PASSED_OVER
        return any(
            later.heard.began >= since and later.may_mean(move) and (impatient or not later.echoes(repeat))
            for later in waiting[waiting.index(repeat) + 1 :]
        )

    repeats = [turn for turn in waiting if turn.echoes(answered) or turn.reads_as(made.move)]
    return [turn for turn in waiting if not (turn in repeats and is_stale(turn))]

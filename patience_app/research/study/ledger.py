"""Which utterance asked for which move, and so what the profile is taught and a study records."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count, takewhile
from math import inf

from patience_app.errors import PatienceError
from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.language import wording
from patience_app.language.frames import action_frame
from patience_app.research.study.entries import Entries
from patience_app.research.study.remarks import plain_line
from patience_app.research.study.shared_listening import REACTION
from patience_app.research.study.visit import Mark
from patience_app.session.player import Player
from patience_app.speech.heard import Heard, join
from patience_app.teaching.lessons import Lesson
from patience_app.turns.events import Event, Moved, Started, Undone
from patience_app.turns.pairing import STALE_AFTER
from patience_app.understanding.decision import Action, Decision

REMEMBERED_TURNS = 30
PASSED_OVER = 3.0  # Seconds. A repeat that waits this long before more is said was left unanswered.


class Refused(PatienceError):
    """An order that cannot be carried out. Only the console is told."""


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
class Exchange:
    """One utterance."""

    id: int
    heard: Heard
    guess: Decision
    since: float  # When it began to wait for a move.
    made: Made | None = None
    mark: Mark | None = None
    lesson: Lesson | None = None
    row: int = 0
    noted: bool = False

    @property
    def stands(self) -> bool:
        return self.made is not None and not self.made.undone

    def reads_as(self, move: Move) -> bool:
        return self.guess.moves[:1] == (move,)

    def may_mean(self, move: Move) -> bool:
        return self.guess.action is not Action.EXECUTE or self.reads_as(move)

    def echoes(self, other: "Exchange") -> bool:
        return self.heard.utterance.words == other.heard.utterance.words

    @property
    def outcome(self) -> str:
        parts = [self.mark.value] if self.mark else []
        if made := self.made:
            who = "undone" if made.undone else made.by
            parts.append(f"{wording.describe(made.before.table, made.move)} ({who})")
        elif self.guess.control:
            parts.append(f"button: {self.guess.control.replace('_', ' ')}")
        return ", ".join([*parts, "with a note"] if self.noted else parts)


class Ledger:
    """Until `record_in` is called, talk stays in memory and only lessons reach the disk."""

    def __init__(self, player: Player, clock: Callable[[], float]) -> None:
        self.turns: deque[Exchange] = deque(maxlen=REMEMBERED_TURNS)
        self.game = player.dialogue.game
        self.table_number = 0  # Rises with each change of the table.
        self.notes: int | None = None  # How many the wizard has written, once there is a record for them.
        self._player, self._clock = player, clock
        self._ids = count(1)
        self._events: deque[Event] = deque()
        player.dialogue.followers.append(self._events.append)
        self._standing: list[Made] = []
        self._entries: Entries | None = None
        self._seconds: Callable[[float], float] = float

    def record_in(self, entries: Entries, seconds: Callable[[float], float]) -> None:
        self._entries, self._seconds, self.notes = entries, seconds, 0
        entries.deal(0.0, self.game)

    def log(self, kind: str, detail: str = "") -> None:
        if self._entries:
            self._entries.event(self._now(), kind, detail)

    # What happened

    def hear(self, heard: Heard, guess: Decision) -> Exchange:
        """Call it before `follow`. One that began with the last is that one, gone on."""
        if self.turns and (turn := self.turns[-1]).heard.began == heard.began:
            turn.heard, turn.guess = heard, guess
            if turn.made and turn.stands:
                turn.lesson = (
                    self._player.dialogue.pairing.taught_by(len(turn.made.before.moves) + 1)[1] or turn.lesson
                )
        else:
            turn = Exchange(next(self._ids), heard, guess, self._clock())
            self.turns.append(turn)
            if self._entries:
                turn.row = self._entries.said(*self._span(heard), self.game, heard.utterance, guess)
        self._save(turn)
        return turn

    def follow(self, by: str, asked_by: Exchange | None = None, guessed: bool = False) -> None:
        """Enter what has been done to the game since last time, now that it is known by whom."""
        while self._events:
            match event := self._events.popleft():
                case Started(game):
                    self.game = game
                    self._dealt()
                case Undone(count=count):
                    for _ in range(count):
                        self.game = self.game.undo()
                        self._undone()
                case Moved(before, move, maker, logged):
                    self.game = before.play(move)
                    who = maker if maker == "auto" else by
                    self._made(Made(before, move, who, logged, self._clock(), guessed), asked_by)
                    asked_by = None  # The record pairs an utterance with one move, its first.
            self.table_number += isinstance(event, Started | Undone | Moved)

    # The wizard's choices

    def waiting(self) -> list[Exchange]:
        """Those that the next move may be paired with, oldest first."""
        recent = takewhile(lambda turn: not turn.stands, reversed(self.turns))
        return [
            turn
            for turn in recent
            if self._clock() - turn.since < STALE_AFTER
            and not turn.guess.control
            and turn.mark in (None, Mark.MISUNDERSTANDING)
        ][::-1]

    def likeliest(self, move: Move) -> Exchange | None:
        """The first that the learner read as this move, since the wizard may be behind; else the latest."""
        waiting = self._without_stale_repeats(self.waiting(), move)
        read_so = (turn for turn in waiting if not turn.made and turn.reads_as(move))
        return next(read_so, waiting[-1] if waiting else None)

    def _without_stale_repeats(self, waiting: list[Exchange], move: Move) -> list[Exchange]:
        """People repeat themselves until something happens, so one move may have answered several turns."""
        answered = next((turn for turn in reversed(self.turns) if turn.stands), None)
        if answered is None or answered.made is None:
            return waiting
        made = answered.made

        def is_stale(repeat: Exchange) -> bool:
            impatient = repeat.heard.began < made.time + REACTION  # They had not yet seen the move.
            if move != made.move:
                return impatient and not repeat.reads_as(move)
            since = made.time if impatient else repeat.heard.ended + PASSED_OVER
            return any(
                later.heard.began >= since
                and later.may_mean(move)
                and (impatient or not later.echoes(repeat))
                for later in waiting[waiting.index(repeat) + 1 :]
            )

        repeats = [turn for turn in waiting if turn.echoes(answered) or turn.reads_as(made.move)]
        return [turn for turn in waiting if not (turn in repeats and is_stale(turn))]

    def find(self, said: int | None) -> Exchange:
        """None is the latest, even if it worked a button: a remark may have been taken for one."""
        for turn in reversed(self.turns):
            if said in (None, turn.id):
                return turn
        raise Refused("There is no such utterance.")

    def is_last_move(self, turn: Exchange) -> bool:
        return turn.made is not None and turn.made is self._last_move()

    def pair_last(self, turn: Exchange | None) -> None:
        if not (made := self._last_move()):
            raise Refused("There is no move to pair.")
        for other in self.turns:
            if other.made is made:
                self._unpair(other)
        if turn:
            made.guessed = False
            self._pair(turn, made)

    def mark(self, turn: Exchange, mark: Mark) -> None:
        turn.mark, turn.since = mark, self._clock()
        self._unpair(turn)
        if mark is Mark.TALK:
            self._player.tutor.lessons.overhear(turn.heard.utterance)
        self.log("mark", mark.value)

    def add_note(self, text: str, said: int | None) -> None:
        """One about an utterance that is no longer remembered is kept all the same."""
        if not self._entries or self.notes is None:
            raise Refused("Nothing is being recorded, so the note was not kept.")
        turn = next((turn for turn in self.turns if turn.id == said), None)
        self._entries.note(self._now(), plain_line(text), turn.row if turn else None)
        self.notes += 1
        if turn:
            turn.noted = True

    def join(self, tail: Exchange) -> None:
        place = self.turns.index(tail)
        head = self.turns[place - 1]
        if not place or head.guess.control or tail.guess.control or (head.made and tail.made):
            raise Refused("Only two parts of one command can be joined.")
        made = head.made or tail.made
        self._unpair(head)
        self._unpair(tail)
        self.turns.remove(tail)
        head.noted |= tail.noted
        words, tags = head.guess.words + tail.guess.words, head.guess.tags + tail.guess.tags
        head.heard, head.guess = join(head.heard, tail.heard), Decision(Action.IGNORE, words, tags)
        if self._entries:
            self._entries.drop(tail.row, head.row)
        if made and not made.undone:
            self._pair(head, made)
        self._save(head)

    # Keeping the profile and the record in step

    def _last_move(self) -> Made | None:
        return next((made for made in reversed(self._standing) if made.by != "auto"), None)

    def _dealt(self) -> None:
        self._standing.clear()
        for turn in self.turns:
            turn.since = -inf
        if self._entries:
            self._entries.deal(self._now(), self.game)

    def _undone(self) -> None:
        if not self._standing:  # It was made before the game was shared.
            return
        made = self._standing.pop()
        made.undone = True
        for turn in self.turns:
            if turn.made is made:
                turn.since = self._clock()
                self._unteach(turn)
                self._save(turn)
        if self._entries:
            self._entries.undone(made.row)
        self.log("undo", str(made.move))

    def _made(self, made: Made, asked_by: Exchange | None) -> None:
        self._standing.append(made)
        if self._entries:
            made.row = self._entries.moved(self._now(), made.before, made.move, made.by)
        said, lesson = self._player.dialogue.pairing.taught_by(len(made.before.moves) + 1)
        for turn in self.turns:
            taught_it = lesson and said is turn.heard.utterance
            redone = turn.made and (turn.made.before.table, turn.made.move) == (made.before.table, made.move)
            if not asked_by and not turn.stands and (taught_it or redone):
                self._pair(turn, made, lesson if taught_it else None)
                return
        if asked_by:
            self._pair(asked_by, made, lesson)

    def _pair(self, turn: Exchange, made: Made, lesson: Lesson | None = None) -> None:
        """With no lesson yet, it teaches a sure one: a person has heard the words and chosen the move."""
        self._unpair(turn)
        turn.made, turn.lesson = made, lesson
        if turn.mark is not Mark.MISUNDERSTANDING:
            turn.mark = None
        if lesson is None and made.by != "learner":
            # A study has consent to keep everything. Otherwise words that merely came last may be talk.
            vouched = bool(self._entries) or not made.guessed or turn.reads_as(made.move)
            frame, heard = action_frame(made.before.table, made.move), turn.heard
            turn.lesson = self._player.dialogue.pairing.pair(
                heard.utterance, heard.audio or None, frame, made.logged, vouched
            )
        if self._entries:
            self._entries.pair(made.row, turn.row)
        self._save(turn)

    def _unpair(self, turn: Exchange) -> None:
        made, turn.made = turn.made, None
        self._unteach(turn)
        if self._entries and made:
            self._entries.pair(made.row, None)
        self._save(turn)

    def _unteach(self, turn: Exchange) -> None:
        lesson, turn.lesson = turn.lesson, None
        if lesson:
            self._player.tutor.withdraw(lesson, urgent=False)

    def _save(self, turn: Exchange) -> None:
        if self._entries:
            self._player.tutor.lessons.let_stand()  # The record has these words anyway, and needs the id.
            lesson = turn.lesson.key if turn.lesson else None
            self._entries.revise(turn.row, self._span(turn.heard)[1], turn.heard.utterance, turn.guess)
            self._entries.explain(turn.row, turn.guess.control, turn.mark, lesson)

    def _span(self, heard: Heard) -> tuple[float, float]:
        return self._seconds(heard.began), self._seconds(heard.ended)

    def _now(self) -> float:
        return self._seconds(self._clock())

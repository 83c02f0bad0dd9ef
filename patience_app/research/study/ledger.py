"""A shared game's latest utterances and moves, kept in step with the profile and a study's record."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from math import inf

from patience_app.errors import PatienceError
from patience_app.game.moves import Move
from patience_app.language import wording
from patience_app.research.study.entries import Entries
from patience_app.research.study.remarks import plain_line
from patience_app.research.study.visit import Mark
from patience_app.session.player import Player
from patience_app.speech.heard import Heard, join
from patience_app.teaching.lessons import Lesson
from patience_app.turns.events import Event, Moved, Started, Undone
from patience_app.turns.pairing import console
from patience_app.turns.pairing.console import HeardTurn, Made
from patience_app.understanding.decision import Action, Decision

REMEMBERED_TURNS = 30


class Refused(PatienceError):
    """An order that cannot be carried out. Only the console is told."""


@dataclass(eq=False)
class Exchange(HeardTurn):
    """One utterance, as the console lists it."""

    id: int = field(kw_only=True)
    mark: Mark | None = None
    row: int = 0
    noted: bool = False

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
            turn = Exchange(heard, guess, self._clock(), id=next(self._ids))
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
        waiting = console.waiting(self.turns, self._clock())
        return [turn for turn in waiting if turn.mark in (None, Mark.MISUNDERSTANDING)]

    def likeliest(self, move: Move) -> Exchange | None:
        return console.likeliest(self.turns, self.waiting(), move)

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
        if asked_by:
            self._pair(asked_by, made, lesson)
        elif found := console.paired_at_the_table(self.turns, made, said, lesson):
            self._pair(found[0], made, found[1])

    def _pair(self, turn: Exchange, made: Made, lesson: Lesson | None = None) -> None:
        """`lesson` is what the game has already made of the two."""
        self._unpair(turn)
        turn.made, turn.lesson = made, lesson
        if turn.mark is not Mark.MISUNDERSTANDING:
            turn.mark = None
        if lesson is None and made.by != "learner":
            turn.lesson = console.teach(self._player.tutor, turn, made, recorded=bool(self._entries))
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

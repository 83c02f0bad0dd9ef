"""Writing one visit into a participant's record."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Self

from grammar_learner.examples import Utterance
from patience_app.errors import PatienceError
from patience_app.game.cards import format_deck
from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.language.frames import action_frame
from patience_app.research.study import schema
from patience_app.research.study.participants import record_faults
from patience_app.research.study.record import Record, timestamp
from patience_app.research.study.visit import Consent, Gap, Mark, Plan
from patience_app.storage import database
from patience_app.storage.lessons import hypotheses_text, to_json
from patience_app.understanding.decision import Decision


class Entries:
    """It begins with consent, and saves each entry at once.

    What the disk refuses is kept, in order, for the next try, so that the record never has a hole in it.
    Rows are numbered here for that reason.
    """

    def __init__(self, record: Record, plan: Plan, consent: Consent) -> None:
        self.fault = ""  # Set for as long as the disk refuses.
        self._db, self._path = record.db, record.participant.database
        self._unsaved: deque[tuple[str, tuple[object, ...]]] = deque()
        with record_faults(self._path):
            self._last = {
                table: self._db.execute(f"SELECT coalesce(max(id), 0) FROM {table}").fetchone()[0]
                for table in ("games", "utterances", "moves")
            }
            self.visit = self._db.execute(
                "INSERT INTO visits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?)",
                [
                    *(plan.number, plan.condition.value, plan.seed, plan.language),
                    *(timestamp(), consent.text, consent.by, plan.wording, plan.speech, consent.own),
                ],
            ).lastrowid

    @contextmanager
    def on_this_thread(self) -> Iterator[Self]:
        """For audio and gaps, through a connection of the caller's own."""
        twin = copy(self)
        with record_faults(self._path):
            twin._db, twin._unsaved = database.connect(self._path, schema), deque()
        with twin._db:
            yield twin

    def deal(self, time: float, game: Game) -> None:
        """The utterances and moves that follow belong to this game."""
        self._add_numbered("games", time, game.number, game.rules.draw, format_deck(game.deck))

    def said(self, began: float, ended: float, game: Game, utterance: Utterance, guess: Decision) -> int:
        place = self._last["games"], _notation(game.moves)
        return self._add_numbered(
            "utterances", began, ended, *place, *_guesses(utterance, guess), *[None] * 4
        )

    def revise(self, said: int, ended: float, utterance: Utterance, guess: Decision) -> None:
        """The utterance has gone on."""
        self._write(
            "UPDATE utterances SET ended = ?, words = ?, hypotheses = ?, guessed_words = ?, "
            "guessed_tags = ?, guessed_action = ?, guessed_moves = ? WHERE id = ?",
            *(ended, *_guesses(utterance, guess), said),
        )

    def explain(self, said: int, control: str | None, mark: Mark | None, lesson: int | None) -> None:
        sql = "UPDATE utterances SET control = ?, mark = ?, lesson = ? WHERE id = ?"
        self._write(sql, control, mark, lesson, said)

    def drop(self, said: int, joined_to: int) -> None:
        self._write("UPDATE notes SET utterance = ? WHERE utterance = ?", joined_to, said)
        self._write("DELETE FROM utterances WHERE id = ?", said)

    def moved(self, time: float, before: Game, move: Move, by: str, said: int | None = None) -> int:
        frame = action_frame(before.table, move)
        return self._add_numbered(
            "moves",
            *(time, self._last["games"], _notation(before.moves)),
            *(str(move), frame.name, to_json(frame.slots), by, said, False),
        )

    def undone(self, moved: int) -> None:
        self._write("UPDATE moves SET undone = 1 WHERE id = ?", moved)

    def pair(self, moved: int, said: int | None) -> None:
        self._write("UPDATE moves SET utterance = ? WHERE id = ?", said, moved)

    def event(self, time: float, kind: str, detail: str = "") -> None:
        self._add("events", None, time, kind, detail)

    def note(self, time: float, text: str, said: int | None) -> None:
        self._add("notes", None, time, text, said)

    def gap(self, gap: Gap) -> None:
        self._add("gaps", None, gap.began, gap.ended, gap.cause)

    def audio(self, sample: int, pcm: bytes) -> None:
        self._add("audio", None, sample, pcm)

    def close(self) -> None:
        self._write("UPDATE visits SET closed = 1 WHERE id = ?", self.visit)

    def save(self) -> None:
        """Try again with whatever the disk refused."""
        try:
            while self._unsaved:
                with record_faults(self._path), self._db.atomic():
                    self._db.execute(*self._unsaved[0])
                self._unsaved.popleft()
        except PatienceError as error:
            self.fault = str(error)
        else:
            self.fault = ""

    def _add_numbered(self, table: str, *values: object) -> int:
        row: int = self._last[table] + 1
        self._last[table] = row
        self._add(table, row, *values)
        return row

    def _add(self, table: str, row: int | None, *values: object) -> None:
        self._write(f"INSERT INTO {table} VALUES (?, ?{', ?' * len(values)})", row, self.visit, *values)

    def _write(self, sql: str, *values: object) -> None:
        self._unsaved.append((sql, values))
        self.save()


def _guesses(utterance: Utterance, guess: Decision) -> tuple[str, ...]:
    read = " ".join(guess.words), " ".join(guess.tags), guess.action.value, _notation(guess.moves)
    return " ".join(utterance.words), hypotheses_text(utterance), *read


def _notation(moves: Sequence[Move]) -> str:
    return " ".join(map(str, moves))

"""Reading a participant's visits, and keeping people's corrections beside them."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from typing import Any, Self

from sqlite_utils import Database

from grammar_learner.examples import Utterance
from patience_app.game.cards import parse_deck
from patience_app.game.game import Game
from patience_app.game.moves import Move, parse_move
from patience_app.game.table import Table
from patience_app.speech.audio import RATE
from patience_app.storage import database
from patience_app.storage.corrections import Correction
from patience_app.storage.faults import ProfileDamaged
from patience_app.storage.lessons import read_hypotheses, to_json
from patience_app.study import schema
from patience_app.study.participants import Participant, record_faults
from patience_app.study.visit import (
    Condition,
    Consent,
    Event,
    Gap,
    Mark,
    Moved,
    Plan,
    Said,
    Visit,
)
from patience_app.understanding.decision import Action, Decision


class Record:
    """Use it from one thread. Reading alone needs no lock, so it may go on during a visit."""

    def __init__(self, participant: Participant, writable: bool = False) -> None:
        self.participant, path = participant, participant.database
        with record_faults(path), ExitStack() as opened:
            if writable:
                opened.callback(participant.lock().close)
            database.check(path, schema)
            self.db: Database = opened.enter_context(
                database.connect(path, schema) if writable else database.connect_to_read(path)
            )
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()

    def visits(self) -> list[Visit]:
        """Oldest first."""
        with self._reading():
            rows = self.db.execute("SELECT * FROM visits ORDER BY id").fetchall()
            return [
                self._visit(visit, Plan(number, Condition(condition), seed, language), *rest)
                for visit, number, condition, seed, language, *rest in rows
            ]

    def audio(self, visit: Visit, start: float = 0.0, end: float | None = None) -> bytes:
        """16 kHz mono 16-bit PCM, with silence in the gaps. Times outside the visit are cut off."""
        first = max(0, round(start * RATE))
        last = round(min(visit.seconds, visit.seconds if end is None else end) * RATE)
        audio = bytearray(2 * max(0, last - first))
        with self._reading():
            rows = self.db.execute(
                "SELECT sample, pcm FROM audio WHERE visit = :visit AND sample < :last AND sample >= "
                "(SELECT coalesce(max(sample), 0) FROM audio WHERE visit = :visit AND sample <= :first)",
                {"visit": visit.id, "first": first, "last": last},
            )
            for sample, pcm in rows:
                part, place = pcm[2 * max(0, first - sample) : 2 * (last - sample)], max(0, sample - first)
                audio[2 * place : 2 * place + len(part)] = part
        return bytes(audio)

    def correct(self, said: int, correction: Correction, lesson: int | None) -> None:
        """`lesson` is the one in the profile that stands for this utterance from now on."""
        tags = None if correction.tags is None else to_json(correction.tags)
        with record_faults(self.participant.database), self.db.atomic():
            self.db.execute("REPLACE INTO corrections VALUES (?, ?, ?)", [said, correction.transcript, tags])
            self.db.execute("UPDATE utterances SET lesson = ? WHERE id = ?", [lesson, said])

    def _visit(self, visit: int, plan: Plan, started: str, consent: str, by: str, closed: int) -> Visit:
        games = _Games(self._rows("id, deck, draw, number", "games", visit))
        moves = tuple(
            Moved(key, time, *games.at(game, history), parse_move(move), made_by, said, bool(undone))
            for key, time, game, history, move, made_by, said, undone in self._rows(
                "id, time, game, history, move, made_by, utterance, undone", "moves", visit
            )
        )
        gaps = tuple(Gap(*row) for row in self._rows("began, ended, cause", "gaps", visit))
        events = tuple(Event(*row) for row in self._rows("time, kind, detail", "events", visit))
        last_audio = self.db.execute(
            "SELECT sample + length(pcm) / 2 FROM audio WHERE visit = ? ORDER BY sample DESC LIMIT 1", [visit]
        )
        seconds = max([0.0, *(sample / RATE for (sample,) in last_audio), *(gap.ended for gap in gaps)])
        return Visit(
            visit,
            plan,
            datetime.fromisoformat(started),
            Consent(consent, by),
            bool(closed),
            seconds,
            games.as_left(moves),
            tuple(self._said(visit, games, moves)),
            moves,
            gaps,
            events,
        )

    def _said(self, visit: int, games: "_Games", moves: tuple[Moved, ...]) -> Iterator[Said]:
        paired = {moved.said: moved for moved in moves}
        for row in self.db.query(
            "SELECT * FROM utterances LEFT JOIN corrections ON utterance = id WHERE visit = ? ORDER BY id",
            [visit],
        ):
            guess = Decision(
                Action(row["guessed_action"]),
                tuple(row["guessed_words"].split()),
                tuple(row["guessed_tags"].split()),
                tuple(map(parse_move, row["guessed_moves"].split())),
            )
            yield Said(
                row["id"],
                row["began"],
                row["ended"],
                *games.at(row["game"], row["history"]),
                Utterance(read_hypotheses(row["hypotheses"])),
                guess,
                paired.get(row["id"]),
                row["control"],
                row["mark"] and Mark(row["mark"]),
                row["lesson"],
                Correction.from_row(row["transcript"], row["tags"]),
            )

    def _rows(self, columns: str, table: str, visit: int) -> list[Any]:
        return self.db.execute(
            f"SELECT {columns} FROM {table} WHERE visit = ? ORDER BY id", [visit]
        ).fetchall()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """One moment of a record that may be growing. A row that makes no sense is damage."""
        with record_faults(self.participant.database):
            try:
                with self.db.atomic():
                    yield
            except (ValueError, TypeError, LookupError, AttributeError) as error:
                raise ProfileDamaged(self.participant.database) from error


class _Games:
    def __init__(self, rows: list[Any]) -> None:
        self._places = {key: place for place, (key, *_) in enumerate(rows)}
        self._latest = [Game.dealt(parse_deck(deck), draw, number) for _, deck, draw, number in rows]

    def at(self, game: int, history: str) -> tuple[int, Table]:
        """A game's place in the visit, and its table after these moves."""
        place = self._places[game]
        return place, self._after(place, tuple(map(parse_move, history.split()))).table

    def as_left(self, moves: tuple[Moved, ...]) -> tuple[Game, ...]:
        return tuple(
            self._after(place, tuple(m.move for m in moves if m.game == place and not m.undone))
            for place in self._places.values()
        )

    def _after(self, place: int, moves: tuple[Move, ...]) -> Game:
        """Rows come in order, so each table is a step or two from the last."""
        game = self._latest[place]
        while game.moves != moves[: len(game.moves)]:
            game = game.undo()
        self._latest[place] = game.play_all(moves[len(game.moves) :])
        return self._latest[place]

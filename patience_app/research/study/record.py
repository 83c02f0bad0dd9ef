"""Reading a participant's visits as they stand, and keeping what a researcher adds between them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Self

from sqlite_utils import Database

from grammar_learner.examples import Utterance
from patience_app.game.catalogue import read_deal
from patience_app.game.game import Game
from patience_app.game.moves import Move, parse_move
from patience_app.game.table import Table
from patience_app.research.study import schema
from patience_app.research.study.participants import Participant, record_faults
from patience_app.research.study.schema import STUDIED
from patience_app.research.study.visit import (
    Condition,
    Consent,
    Debrief,
    Edit,
    Event,
    Gap,
    Mark,
    Note,
    Plan,
    RecordedMove,
    RecordedUtterance,
    Visit,
)
from patience_app.speech.audio import RATE
from patience_app.storage import database
from patience_app.storage.corrections import Correction
from patience_app.storage.faults import ProfileDamaged
from patience_app.storage.lessons import read_hypotheses
from patience_app.understanding.decision import Action, Decision

_Tables = dict[tuple[int, str], Table]  # By a game's id and the moves made in it.


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Record:
    """Use it from one thread. Reading alone needs no lock, so it may go on during a visit."""

    def __init__(self, participant: Participant, writable: bool = False) -> None:
        self.participant, self.writable, path = participant, writable, participant.database
        self._tables: _Tables = {}  # A review reads the visits again after each change.
        with record_faults(path), ExitStack() as opened:
            if writable:
                opened.callback(participant.lock().close)
            old = database.check(path, schema) < schema.VERSION
            self._file: Database = opened.enter_context(
                database.connect(path, schema) if writable else database.connect_to_read(path)
            )
            self.db = opened.enter_context(_migrated(self._file)) if old and not writable else self._file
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
            return [self._visit(row) for row in list(self.db.query("SELECT * FROM visits ORDER BY id"))]

    def visit(self, key: int) -> Visit:
        with self._reading():
            return self._visit(next(self.db.query("SELECT * FROM visits WHERE id = ?", [key])))

    def audio(self, visit: Visit, start: float = 0.0, end: float | None = None) -> bytes:
        """16 kHz mono 16-bit PCM, with silence in the gaps. Times outside the visit are cut off."""
        first = max(0, round(start * RATE))
        last = round(min(visit.seconds, visit.seconds if end is None else end) * RATE)
        audio = bytearray(2 * max(0, last - first))
        with self._reading():
            rows = self._file.execute(
                "SELECT sample, pcm FROM audio WHERE visit = :visit AND sample < :last AND sample >= "
                "(SELECT coalesce(max(sample), 0) FROM audio WHERE visit = :visit AND sample <= :first)",
                {"visit": visit.id, "first": first, "last": last},
            )
            for sample, pcm in rows:
                part, place = pcm[2 * max(0, first - sample) : 2 * (last - sample)], max(0, sample - first)
                audio[2 * place : 2 * place + len(part)] = part
        return bytes(audio)

    def details(self) -> dict[str, str]:
        with self._reading():
            return {str(name): str(value) for name, value in self.db.execute("SELECT * FROM details")}

    def set_details(self, details: Mapping[str, str]) -> None:
        """An empty value removes that detail."""
        with self.writing():
            for name, value in details.items():
                self.db.execute("REPLACE INTO details VALUES (?, ?)", [name, value])
            self.db.execute("DELETE FROM details WHERE value = ''")

    def add_note(self, visit: Visit, text: str) -> None:
        """An afterthought, which goes at the visit's end."""
        with self.writing():
            self.db.execute("INSERT INTO notes VALUES (NULL, ?, ?, ?, NULL)", [visit.id, visit.seconds, text])

    def debriefs(self) -> list[Debrief]:
        with self._reading():
            rows = self.db.execute("SELECT at, text, outcome FROM debriefs ORDER BY id")
            return [Debrief(datetime.fromisoformat(at), text, outcome) for at, text, outcome in rows]

    def add_debrief(self, text: str, outcome: str) -> None:
        with self.writing():
            self.db.execute("INSERT INTO debriefs VALUES (NULL, ?, ?, ?)", [timestamp(), text, outcome])

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All that is written inside is saved together or not at all."""
        with record_faults(self.participant.database), self.db.atomic():
            yield

    def _visit(self, row: dict[str, Any]) -> Visit:
        visit, number = row["id"], row["number"]
        games = _Games(self._rows("id, deck, draw, number", "games", visit), self._tables)
        made = tuple(
            RecordedMove(key, time, *games.at(game, history), parse_move(move), made_by, said, bool(undone))
            for key, time, game, history, move, made_by, said, undone in self._rows(
                "id, time, game, history, move, made_by, utterance, undone", "moves", visit
            )
        )
        everything = sorted(self._said(visit, games, made), key=lambda said: said.began)
        joined = {said.id: said.joined_to for said in everything if said.joined_to}
        asked_by = {said.moved.id: said.id for said in everything if said.moved}
        gaps = tuple(Gap(*row) for row in self._rows("began, ended, cause", "gaps", visit))
        last_audio = self._file.execute(
            "SELECT sample + length(pcm) / 2 FROM audio WHERE visit = ? ORDER BY sample DESC LIMIT 1", [visit]
        )
        shown = bool(row["wording"]), bool(row["speech"])
        return Visit(
            visit,
            Plan(number, Condition(row["condition"]), row["seed"], row["language"], *shown),
            datetime.fromisoformat(row["started"]),
            Consent(row["consent"], row["consented_by"], bool(row["own_consent"])),
            bool(row["closed"]),
            max([0.0, *(sample / RATE for (sample,) in last_audio), *(gap.ended for gap in gaps)]),
            games.as_left(made),
            tuple(said for said in everything if not said.joined_to),
            tuple(replace(moved, said=asked_by.get(moved.id)) for moved in made),
            gaps,
            tuple(Event(*row) for row in self._rows("time, kind, detail", "events", visit)),
            tuple(
                Note(number, time, text, _part_of(said, joined))
                for time, text, said in self._rows("time, text, utterance", "notes", visit)
            ),
        )

    def _said(
        self, visit: int, games: "_Games", moves: tuple[RecordedMove, ...]
    ) -> Iterator[RecordedUtterance]:
        paired, by_id, edits = {m.said: m for m in moves}, {m.id: m for m in moves}, self._edits()
        revisions = {row["utterance"]: row for row in self.db.query("SELECT * FROM corrections")}
        for row in self.db.query("SELECT * FROM utterances WHERE visit = ? ORDER BY id", [visit]):
            guess = Decision(
                Action(row["guessed_action"]),
                tuple(row["guessed_words"].split()),
                tuple(row["guessed_tags"].split()),
                tuple(map(parse_move, row["guessed_moves"].split())),
            )
            said = RecordedUtterance(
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
                Correction(),
                edits=tuple(edits[row["id"]]),
            )
            if revision := revisions.get(said.id):
                yield replace(_revised(said, revision, by_id), widest=self._widest(said))
            elif row["split_from"] is None:
                yield said

    def _widest(self, recorded: RecordedUtterance) -> tuple[float, float]:
        began, ended = self.db.execute(
            "SELECT min(began), max(ended) FROM revisions JOIN repairs ON id = repair "
            "WHERE utterance = ? AND undone_by IS NULL",
            [recorded.id],
        ).fetchone()
        return min(began, recorded.began), max(ended, recorded.ended)

    def _edits(self) -> dict[int, list[Edit]]:
        edits = defaultdict(list)
        for said, what, by, at in self.db.execute(
            "SELECT utterance, what, made_by, at FROM revisions JOIN repairs ON id = repair "
            "WHERE undone_by IS NULL ORDER BY repair"
        ):
            edits[said].append(Edit(what, by, at and datetime.fromisoformat(at)))
        return edits

    def _rows(self, columns: str, table: str, visit: int) -> list[Any]:
        return list(self.db.execute(f"SELECT {columns} FROM {table} WHERE visit = ? ORDER BY id", [visit]))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """One moment of a record that may be growing. A row that makes no sense is damage."""
        with record_faults(self.participant.database):
            try:
                with self.db.atomic():
                    yield
            except (ValueError, TypeError, LookupError, AttributeError) as error:
                raise ProfileDamaged(self.participant.database) from error


def _revised(
    said: RecordedUtterance, row: dict[str, Any], moves: Mapping[int, RecordedMove]
) -> RecordedUtterance:
    return replace(
        said,
        began=row["began"],
        ended=row["ended"],
        utterance=Utterance(read_hypotheses(row["hypotheses"])),
        moved=row["move"] and replace(moves[row["move"]], said=said.id),
        mark=row["mark"] and Mark(row["mark"]),
        correction=Correction.from_row(row["transcript"], row["tags"]),
        meant=row["meant"] and parse_move(row["meant"]),
        vouched=bool(row["vouched"]),
        cut=bool(row["cut"]),
        excluded=bool(row["excluded"]),
        joined_to=row["joined_to"],
    )


def _part_of(said: int | None, joined: dict[int, int]) -> int | None:
    while said is not None and said in joined:
        said = joined[said]
    return said


def _migrated(file: Database) -> Database:
    """An old record in today's format, in memory, but for its audio, which may run to gigabytes."""
    db = Database(":memory:", execute_plugins=False)
    schema.migrations.apply(db, stop_before=[one.name for one in schema.migrations.pending(file)])
    with db.atomic():
        for table in db.tables:
            if table.name != "audio" and not table.name.startswith("_"):
                names = list(table.columns_dict)
                rows = file.execute(f"SELECT {', '.join(names)} FROM {table.name}")
                db.conn.executemany(f"INSERT INTO {table.name} VALUES ({', '.join('?' * len(names))})", rows)
    schema.migrations.apply(db)
    return db


class _Games:
    def __init__(self, rows: list[Any], known: _Tables) -> None:
        self._known = known
        self._places = {key: place for place, (key, *_) in enumerate(rows)}
        self._latest = [read_deal(STUDIED, deck, draw, number) for _, deck, draw, number in rows]

    def at(self, game: int, history: str) -> tuple[int, Table]:
        """A game's place in the visit, and its table after these moves."""
        place = self._places[game]
        if (game, history) not in self._known:
            self._known[game, history] = self._after(place, tuple(map(parse_move, history.split()))).table
        return place, self._known[game, history]

    def as_left(self, moves: tuple[RecordedMove, ...]) -> tuple[Game, ...]:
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

"""Games as rows, and the statistics that follow from them.

Each start of a deal has a row, and the one with the highest `turn` is in progress. What was done in that one
since its row was written is in `steps`. The highest of each other `kind` of game waits to be taken up again.
"""

import json
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from grammar_learner.frames import Frame
from patience_app.errors import PatienceError
from patience_app.game.cards import format_deck
from patience_app.game.catalogue import read_deal
from patience_app.game.game import Game
from patience_app.game.moves import Move, parse_move
from patience_app.game.trail import Trail

if TYPE_CHECKING:  # The first frame needs `load`, and must not wait for this import.
    from sqlite_utils import Database

_UNDO, _REDO = "undo", "redo"
_HAS_KINDS = 5  # The first format with more than one kind of game.
_IN_PROGRESS = "(SELECT id FROM games ORDER BY turn DESC LIMIT 1)"
_NEXT_TURN = "(SELECT coalesce(max(turn), 0) + 1 FROM games)"
_GAME = "coalesce(restart_of, id)"  # Starting a deal again is the same game, unless it had been won.
_ROWS = "SELECT id, kind, deck, draw, number, moves, undone FROM games"
_KIND = f"(SELECT kind FROM games WHERE id = {_IN_PROGRESS})"


@dataclass(frozen=True)
class Statistics:
    """A game counts once it is won, or is left for another deal of its kind after at least one move."""

    played: int
    won: int
    streak: int
    best_streak: int
    fewest_moves: int | None
    best_time: int | None = None  # Seconds.
    best_score: int | None = None


class Played(NamedTuple):
    game: Game  # With the moves that stood.
    logged: tuple[int, ...]  # Their ids.


class _Row(NamedTuple):
    id: int
    kind: str
    deck: str
    draw: int
    number: int | None
    moves: str
    undone: str


def save(db: "Database", game: Game, saved: Game | None = None) -> None:
    """`saved` is the game as last saved, if known. A step from it costs the same at any length."""
    if saved and (step := _step(saved, game)):
        db.execute("INSERT INTO steps (step) VALUES (?)", [step])
        if step == _UNDO:
            _take_back(db, 1)
        if not saved.moves or game.table.won:
            _score(db, game)
        return
    last, deal = _in_progress(db), (game.rules.name, format_deck(game.deck), game.rules.draw)
    if last and last.kind != game.rules.name and (waiting := _latest(db, game.rules.name)):
        return_to(db, waiting.id)
        last = waiting
    written = (game.number, " ".join(map(str, game.moves)), " ".join(map(str, game.undone)))
    if last and last[1:] == (*deal, *written):
        return
    if last is None or (last.kind, last.deck, last.draw) != deal:
        _begin(db, deal, None)
    elif not game.moves and not game.undone:
        first, won = db.execute(f"SELECT {_GAME}, won_in FROM games WHERE id = ?", [last.id]).fetchone()
        if won or last.moves:
            _begin(db, deal, None if won else first)
    elif game.undone:
        _take_back(db, max(0, len(last.moves.split()) - len(game.moves)))
    _write(db, *written)
    _score(db, game)


def load(db: "Database | sqlite3.Connection", kind: str | None = None) -> Game | None:
    """The game in progress, or the one of this kind that was played last."""
    row = _in_progress(db)
    row = _latest(db, kind) if row and kind and row.kind != kind else row
    return _game(row) if row else None


def previous(db: "Database") -> tuple[int, Game] | None:
    """The row and the game that was left last, of those of this kind that have a move and were never won."""
    rows = db.execute(
        f"{_ROWS} WHERE moves != '' AND id != {_IN_PROGRESS} AND kind = {_KIND} "
        f"AND {_GAME} NOT IN (SELECT {_GAME} FROM games WHERE won_in) ORDER BY turn DESC"
    )
    with closing(rows):
        return next(((row.id, game) for row in map(_Row._make, rows) if (game := _game(row))), None)


def return_to(db: "Database", row: int) -> None:
    _leave(db)
    db.execute(f"UPDATE games SET turn = {_NEXT_TURN} WHERE id = ?", [row])


def log_move(db: "Database", move: Move, frame: Frame, by: str, saved: Game | None = None) -> int:
    position = len(saved.moves) if saved else len(row.moves.split()) if (row := _in_progress(db)) else 0
    cursor = db.execute(
        f"INSERT INTO moves (game, position, move, frame, slots, made_by) VALUES ({_IN_PROGRESS},?,?,?,?,?)",
        [position, str(move), frame.name, json.dumps(frame.slots, separators=(",", ":")), by],
    )
    assert cursor.lastrowid is not None
    return cursor.lastrowid


def history(db: "Database") -> list[Played]:
    """Each start of a deal is a game of its own here. One in which no move stood is left out."""
    rows = db.execute(
        "SELECT game, kind, deck, draw, number, moves.id, position, move FROM moves "
        "JOIN games ON games.id = game WHERE NOT moves.undone ORDER BY game, moves.id"
    )
    found: list[Played] = []
    for (_, *deal), moves in groupby(rows, key=lambda row: row[:5]):
        starts: list[dict[int, Move]] = []
        # As in `load`, one spoilt game must not cost the others.
        with suppress(PatienceError, ValueError):
            for *_, logged, position, move in moves:
                if position == 1:
                    starts.append({})
                if starts and position == len(starts[-1]) + 1:
                    starts[-1][logged] = parse_move(move)
            dealt = read_deal(*deal)
            found += [Played(dealt.play_all(made.values()), tuple(made)) for made in starts]
    return found


def statistics(db: "Database", kind: str | None = None) -> Statistics:
    """Of one kind of game, or else of them all."""
    rows = db.execute(
        f"SELECT max(won_in) FROM games AS one WHERE kind = coalesce(?, kind) GROUP BY {_GAME} "
        "HAVING max(won_in) OR max(begun) AND max(turn) < (SELECT max(turn) FROM games WHERE kind = "
        "one.kind) "
        "ORDER BY max(turn)",
        [kind],
    )
    results = [won_in for (won_in,) in rows]
    wins = [won_in for won_in in results if won_in]
    streaks = [len(list(run)) if won else 0 for won, run in groupby(results, key=bool)] or [0]
    bests = db.execute("SELECT min(seconds), max(score) FROM games WHERE kind = coalesce(?, kind)", [kind])
    fewest = min(wins, default=None)
    return Statistics(len(results), len(wins), streaks[-1], max(streaks), fewest, *bests.fetchone())


def note_win(db: "Database", seconds: int, score: int) -> None:
    """As with its moves, a game's first win is the one that counts."""
    db.execute(
        f"UPDATE games SET seconds = ?, score = ? WHERE id = {_IN_PROGRESS} AND score IS NULL",
        [seconds or None, score],
    )


def note_day(db: "Database", day: date) -> None:
    """The game in progress is that day's deal."""
    db.execute(f"UPDATE games SET day = ? WHERE id = {_IN_PROGRESS}", [day.isoformat()])


def days_won(db: "Database", kind: str) -> list[date]:
    rows = db.execute(
        f"SELECT DISTINCT day FROM games WHERE day IS NOT NULL AND kind = ? "
        f"AND {_GAME} IN (SELECT {_GAME} FROM games WHERE won_in) ORDER BY day",
        [kind],
    )
    return [date.fromisoformat(day) for (day,) in rows]


def _step(before: Game, game: Game) -> str | None:
    """The one move, undo or redo that leads from one to the other, if any does."""
    if (before.deck, before.number, before.rules) != (game.deck, game.number, game.rules):
        return None
    if game.moves and game.moves[:-1] == before.moves:
        if not game.undone:
            return str(game.moves[-1])
        return _REDO if game.undone.plus(game.moves[-1]) == before.undone else None
    return _UNDO if before.moves and before.undo() == game else None


def _in_progress(db: "Database | sqlite3.Connection") -> _Row | None:
    """With its steps taken."""
    version = _version(db)
    rows = _ROWS if version >= _HAS_KINDS else _ROWS.replace("kind", "'klondike'")
    if version == 1:
        found, steps = db.execute(f"{rows} ORDER BY id DESC LIMIT 1").fetchone(), []
    else:
        found = db.execute(f"{rows} WHERE id = {_IN_PROGRESS}").fetchone()
        steps = db.execute("SELECT step FROM steps ORDER BY id").fetchall()
    if found is None:
        return None
    row = _Row._make(found)
    moves, undone = row.moves.split(), row.undone.split()
    for (step,) in steps:
        if step == _UNDO and moves:
            undone.append(moves.pop())
        elif step == _REDO and undone:
            moves.append(undone.pop())
        else:
            moves.append(step)
            undone.clear()
    return row._replace(moves=" ".join(moves), undone=" ".join(undone))


def _latest(db: "Database | sqlite3.Connection", kind: str) -> _Row | None:
    query = f"{_ROWS} WHERE kind = ? ORDER BY turn DESC LIMIT 1"
    found = db.execute(query, [kind]).fetchone() if _version(db) >= _HAS_KINDS else None
    return _Row._make(found) if found else None


def _version(db: "Database | sqlite3.Connection") -> int:
    """The first frame comes before any migration."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


@lru_cache(maxsize=2)  # A menu asks for the previous game each time that it is worked out.
def _game(row: _Row) -> Game | None:
    try:
        dealt = read_deal(row.kind, row.deck, row.draw, row.number)
        game = dealt.play_all(map(parse_move, row.moves.split()))
        redoable = tuple(map(parse_move, row.undone.split()))
        game.play_all(reversed(redoable))
    except (PatienceError, ValueError):
        return None  # One spoilt game is not worth locking a player out of their profile.
    return replace(game, undone=Trail(redoable))


def _begin(db: "Database", deal: tuple[str, str, int], restart_of: int | None) -> None:
    _leave(db)
    db.execute(
        f"INSERT INTO games (kind, deck, draw, restart_of, turn) VALUES (?, ?, ?, ?, {_NEXT_TURN})",
        [*deal, restart_of],
    )


def _leave(db: "Database") -> None:
    if row := _in_progress(db):
        _write(db, row.number, row.moves, row.undone)


def _write(db: "Database", number: int | None, moves: str, undone: str) -> None:
    db.execute(
        f"UPDATE games SET number = ?, moves = ?, undone = ? WHERE id = {_IN_PROGRESS}",
        [number, moves, undone],
    )
    db.execute("DELETE FROM steps")


def _score(db: "Database", game: Game) -> None:
    db.execute(
        f"UPDATE games SET begun = begun OR ?, won_in = coalesce(won_in, ?) WHERE id = {_IN_PROGRESS}",
        [bool(game.moves), len(game.moves) if game.table.won else None],
    )


def _take_back(db: "Database", moves: int) -> None:
    db.execute(
        "UPDATE moves SET undone = 1 WHERE id IN "
        f"(SELECT id FROM moves WHERE game = {_IN_PROGRESS} AND NOT undone ORDER BY id DESC LIMIT ?)",
        [moves],
    )

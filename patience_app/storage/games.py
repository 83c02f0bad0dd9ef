"""Games as rows, and the statistics that follow from them. The last row is the game in progress."""

import json
import sqlite3
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from grammar_learner.frames import Frame
from patience_app.errors import PatienceError
from patience_app.game.cards import format_deck, parse_deck
from patience_app.game.game import Game
from patience_app.game.moves import Move, parse_move

if TYPE_CHECKING:  # The first frame needs `load`, and must not wait for this import.
    from sqlite_utils import Database


@dataclass(frozen=True)
class Statistics:
    """A game counts once it is won, or is left for another deal after at least one move."""

    played: int
    won: int
    streak: int
    best_streak: int
    fewest_moves: int | None


class Played(NamedTuple):
    game: Game  # With the moves that stood.
    logged: tuple[int, ...]  # Their ids.


def save(db: "Database", game: Game) -> None:
    deal = (format_deck(game.deck), game.table.draw)
    last = db.execute("SELECT deck, draw, won_in, moves FROM games ORDER BY id DESC LIMIT 1").fetchone()
    # Starting a deal again is the same game, unless it had been won.
    if last is None or last[:2] != deal or (last[2] is not None and not game.moves and not game.undone):
        db.execute("INSERT INTO games (deck, draw) VALUES (?, ?)", deal)
    elif game.undone and (taken_back := len(last[3].split()) - len(game.moves)) > 0:
        db.execute(
            "UPDATE moves SET undone = 1 WHERE game = (SELECT max(id) FROM games) "
            "AND id IN (SELECT id FROM moves WHERE NOT undone ORDER BY id DESC LIMIT ?)",
            [taken_back],
        )
    db.execute(
        "UPDATE games SET number = ?, moves = ?, undone = ?, begun = begun OR ?, "
        "won_in = coalesce(won_in, ?) WHERE id = (SELECT max(id) FROM games)",
        [
            game.number,
            " ".join(map(str, game.moves)),
            " ".join(map(str, game.undone)),
            bool(game.moves),
            len(game.moves) if game.table.won else None,
        ],
    )


def load(db: "Database | sqlite3.Connection") -> Game | None:
    row = db.execute(
        "SELECT deck, draw, number, moves, undone FROM games ORDER BY id DESC LIMIT 1"
    ).fetchone()
    if row is None or row[1] not in (1, 3):
        return None
    deck, draw, number, moves, undone = row
    try:
        game = Game.dealt(parse_deck(deck), draw, number).play_all(map(parse_move, moves.split()))
        redoable = tuple(map(parse_move, undone.split()))
        game.play_all(reversed(redoable))
    except (PatienceError, ValueError):
        return None  # One spoilt game is not worth locking a player out of their profile.
    return replace(game, undone=redoable)


def log_move(db: "Database", move: Move, frame: Frame, by: str) -> int:
    game, made = db.execute("SELECT max(id), coalesce(moves, '') FROM games").fetchone()
    cursor = db.execute(
        "INSERT INTO moves (game, position, move, frame, slots, made_by) VALUES (?,?,?,?,?,?)",
        [game, len(made.split()), str(move), frame.name, json.dumps(frame.slots, separators=(",", ":")), by],
    )
    assert cursor.lastrowid is not None
    return cursor.lastrowid


def history(db: "Database") -> list[Played]:
    """Each start of a deal is a game of its own here. One in which no move stood is left out."""
    rows = db.execute(
        "SELECT game, deck, draw, number, moves.id, position, move FROM moves "
        "JOIN games ON games.id = game WHERE NOT moves.undone ORDER BY moves.id"
    )
    found: list[Played] = []
    for (_, deck, draw, number), moves in groupby(rows, key=lambda row: row[:4]):
        starts: list[dict[int, Move]] = []
        # As in `load`, one spoilt game must not cost the others.
        with suppress(PatienceError, ValueError):
            for *_, logged, position, move in moves:
                if position == 1:
                    starts.append({})
                if starts and position == len(starts[-1]) + 1:
                    starts[-1][logged] = parse_move(move)
            dealt = Game.dealt(parse_deck(deck), draw, number)
            found += [Played(dealt.play_all(made.values()), tuple(made)) for made in starts]
    return found


def statistics(db: "Database") -> Statistics:
    rows = db.execute(
        "SELECT won_in FROM games WHERE won_in OR begun AND id < (SELECT max(id) FROM games) ORDER BY id"
    )
    results = [won_in for (won_in,) in rows]
    wins = [won_in for won_in in results if won_in]
    streaks = [len(list(run)) if won else 0 for won, run in groupby(results, key=bool)] or [0]
    return Statistics(len(results), len(wins), streaks[-1], max(streaks), min(wins, default=None))

"""Games as rows, and the statistics that follow from them. The last row is the game in progress."""

from dataclasses import dataclass, replace
from itertools import groupby

from sqlite_utils import Database

from patience_app.errors import PatienceError
from patience_app.game.cards import format_deck, parse_deck
from patience_app.game.game import Game
from patience_app.game.moves import parse_move


@dataclass(frozen=True)
class Statistics:
    """A game counts once it is won, or is left for another deal after at least one move."""

    played: int
    won: int
    streak: int
    best_streak: int
    fewest_moves: int | None


def save(db: Database, game: Game) -> None:
    deal = (format_deck(game.deck), game.table.draw)
    last = db.execute("SELECT deck, draw, won_in FROM games ORDER BY id DESC LIMIT 1").fetchone()
    # Starting a deal again is the same game, unless it had been won.
    if last is None or last[:2] != deal or (last[2] is not None and not game.moves and not game.undone):
        db.execute("INSERT INTO games (deck, draw) VALUES (?, ?)", deal)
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


def load(db: Database) -> Game | None:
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


def statistics(db: Database) -> Statistics:
    rows = db.execute(
        "SELECT won_in FROM games WHERE won_in OR begun AND id < (SELECT max(id) FROM games) ORDER BY id"
    )
    results = [won_in for (won_in,) in rows]
    wins = [won_in for won_in in results if won_in]
    streaks = [len(list(run)) if won else 0 for won, run in groupby(results, key=bool)] or [0]
    return Statistics(len(results), len(wins), streaks[-1], max(streaks), min(wins, default=None))

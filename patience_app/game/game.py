"""A game: a deal and the moves made since, with unlimited undo and redo."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

from patience_app.game.cards import Deck
from patience_app.game.moves import Move
from patience_app.game.rules import Rules
from patience_app.game.table import Table
from patience_app.game.trail import Trail

_NO_MOVES: Trail[Move] = Trail()


@dataclass(frozen=True, slots=True)
class Game:
    deck: Deck
    number: int | None  # None when the deck was given card by card.
    tables: Trail[Table]  # The deal, then the table after each move.
    moves: Trail[Move] = _NO_MOVES
    undone: Trail[Move] = _NO_MOVES  # The last is redone first.

    def __post_init__(self) -> None:
        """Tuples may be given as well."""
        for name in ("tables", "moves", "undone"):
            object.__setattr__(self, name, Trail(getattr(self, name)))

    @classmethod
    def dealt(cls, rules: Rules, deck: Deck, number: int | None = None) -> Self:
        return cls(deck, number, Trail([Table.dealt(rules, deck)]))

    @property
    def rules(self) -> Rules:
        return self.table.rules

    @property
    def table(self) -> Table:
        return self.tables[-1]

    @property
    def stock_seen(self) -> bool:
        """The waste has been turned over, so the player has seen every card in the stock."""
        sizes = (len(table.stock) for table in reversed(self.tables))
        return bool(self.table.stock) and any(later > earlier for later, earlier in pairwise(sizes))

    def play(self, move: Move) -> Self:
        return self.play_all([move])

    def play_all(self, moves: Iterable[Move]) -> Self:
        tables, made = self.tables, tuple(moves)
        for move in made:
            tables = tables.plus(tables[-1].play(move))
        return replace(self, tables=tables, moves=self.moves + made, undone=_NO_MOVES)

    def undo(self) -> Self:
        if not self.moves:
            return self
        undone = self.undone.plus(self.moves[-1])
        return replace(self, tables=self.tables[:-1], moves=self.moves[:-1], undone=undone)

    def back_to(self, moves: int) -> Self:
        game = self
        while len(game.moves) > moves:
            game = game.undo()
        return game

    def redo(self) -> Self:
        return replace(self.play(self.undone[-1]), undone=self.undone[:-1]) if self.undone else self

    def restart(self) -> Self:
        return replace(self, tables=self.tables[:1], moves=_NO_MOVES, undone=_NO_MOVES)

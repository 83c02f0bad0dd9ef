"""A game: a deal and the moves made since, with unlimited undo and redo."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from patience_app.game.cards import Deck
from patience_app.game.moves import Move
from patience_app.game.table import Table


@dataclass(frozen=True, slots=True)
class Game:
    deck: Deck
    number: int | None  # None when the deck was given card by card.
    tables: tuple[Table, ...]  # The deal, then the table after each move.
    moves: tuple[Move, ...] = ()
    undone: tuple[Move, ...] = ()  # The last is redone first.

    @classmethod
    def dealt(cls, deck: Deck, draw: int = 1, number: int | None = None) -> Self:
        return cls(deck, number, (Table.dealt(deck, draw),))

    @property
    def table(self) -> Table:
        return self.tables[-1]

    def play(self, move: Move) -> Self:
        return self.play_all([move])

    def play_all(self, moves: Iterable[Move]) -> Self:
        tables, made = list(self.tables), tuple(moves)
        for move in made:
            tables.append(tables[-1].play(move))
        return replace(self, tables=tuple(tables), moves=self.moves + made, undone=())

    def undo(self) -> Self:
        if not self.moves:
            return self
        undone = (*self.undone, self.moves[-1])
        return replace(self, tables=self.tables[:-1], moves=self.moves[:-1], undone=undone)

    def redo(self) -> Self:
        return replace(self.play(self.undone[-1]), undone=self.undone[:-1]) if self.undone else self

    def restart(self) -> Self:
        return replace(self, tables=self.tables[:1], moves=(), undone=())

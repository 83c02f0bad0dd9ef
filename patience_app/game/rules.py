"""What a game states of itself. The engine does the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import ClassVar, NamedTuple

from patience_app.game import obstacles
from patience_app.game.cards import FULL_DECK, Card, Deck
from patience_app.game.moves import CELL, FOUNDATION, Move
from patience_app.game.obstacles import Obstacle
from patience_app.game.places import PileKind, Place, overlaps
from patience_app.game.search import Position, TablePosition
from patience_app.game.table import Table

POINTS = 10  # For each card that is cleared.


class Rule(NamedTuple):
    """One row of "How to play", with a picture of two piles, such as "? 6S 5H" and "7D"."""

    heading: str
    text: str
    source: str  # "?" is a card that lies face down.
    target: str


@dataclass(frozen=True)
class Rules:
    """A game gives its `name`, `title`, `places` and `help`, and overrides whatever differs from this.

    As it stands, foundations are built up in suit, and columns down in alternate colours.
    """

    name: ClassVar[str]  # In files and on the command line. Saved games have it, so it never changes.
    title: ClassVar[str]  # For players, marked with `tr_later`.
    places: ClassVar[Sequence[Place]]
    order: ClassVar[int] = 100  # In the list of games. The first is what a new player is dealt.
    pack: ClassVar[Deck] = FULL_DECK
    draws: ClassVar[tuple[int, ...]] = (1,)  # How many cards a player may choose to turn at a time.
    turns_waste_over: ClassVar[bool] = True  # Once the stock is empty, as often as the player likes.
    pairs: ClassVar[bool] = False  # Cards leave the table two at a time.

    draw: int = 1

    def help(self) -> Sequence[Rule]:
        """At most four, in the player's language."""
        raise NotImplementedError

    def shuffled(self, number: int) -> Deck:
        # Python promises nothing about `shuffle` from one version to the next; a hash never changes.
        return tuple(sorted(self.pack, key=lambda card: sha256(f"{number} {card}".encode()).digest()))

    # Moves

    @cached_property
    def goals(self) -> tuple[int, ...]:
        """Where a player can send a card."""
        named = [
            to
            for to, kind in ((FOUNDATION, PileKind.FOUNDATION), (CELL, PileKind.CELL))
            if self.of_kind[kind]
        ]
        return (*named, *range(1, len(self.of_kind[PileKind.COLUMN]) + 1))

    def reach(self, kind: PileKind, shown: Deck) -> int:
        """How many of a pile's face-up cards can be picked up together."""
        if kind is not PileKind.COLUMN:
            return int(kind is not PileKind.FOUNDATION)
        return self.run_at_the_end(shown)

    def run_at_the_end(self, shown: Deck) -> int:
        """How many of a column's last cards are in order."""
        count = 1
        while count < len(shown) and self.fit(shown[-count], shown[-count - 1]) == 1:
            count += 1
        return count

    def fit(self, card: Card, under: Card) -> float:
        """In a column: 1 if the two then move as one, 0 if it may not go there, or else in between."""
        return under.rank == card.rank + 1 and under.red != card.red

    def landing_obstacle(self, table: Table, move: Move, run: Deck, top: Card | None) -> Obstacle | None:
        """Why `run` may not go where the move sends it, on `top`."""
        card = run[0]
        if move.to == FOUNDATION:
            return None if card.rank == (top.rank if top else 0) + 1 else obstacles.NOT_NEXT_ON_FOUNDATION
        if top is None or self.fit(card, top):
            return None
        if top.rank != card.rank + 1:
            return obstacles.NOT_ONE_LOWER
        return obstacles.BOTH_RED if card.red else obstacles.BOTH_BLACK

    def dealing_obstacle(self, table: Table) -> Obstacle | None:
        return None if table.stock or (table.waste and self.turns_waste_over) else obstacles.NOTHING_TO_DEAL

    def deal(self, table: Table) -> Table:
        if table.stock:
            return table.with_drawn(self.of_kind[PileKind.WASTE][0], self.draw)
        return table.with_waste_turned_over()

    def settle(self, table: Table) -> Table:
        """With all that follows a move or a deal by itself."""
        return table

    # Progress

    def is_won(self, table: Table) -> bool:
        return not table.left

    def cleared(self, table: Table) -> int:
        if self.of_kind[PileKind.FOUNDATION]:
            return sum(table.foundations)
        return sum(p.hidden + p.shown for p in self.places if p.kind is not PileKind.WASTE) - table.left

    def score(self, tables: Sequence[Table]) -> int:
        return POINTS * self.cleared(tables[-1])

    def is_safe(self, table: Table, card: Card) -> bool:
        """Whether sending it to its foundation, if it can go, cannot spoil the game."""
        return False

    def position(self, table: Table) -> Position:
        """For the search behind hints. A game may bring a quicker one."""
        return TablePosition(table)

    def progress(self, table: Table) -> Position:
        """The same with every move that gains anything, for a game whose search leaves out some."""
        return self.position(table)

    def quick_win(self, table: Table, limit: int) -> list[Move] | None:
        """It is tried ahead of the search, for a game with a solver of its own."""
        return None

    # These follow from the places.

    @cached_property
    def of_kind(self) -> dict[PileKind, tuple[int, ...]]:
        return {
            kind: tuple(n for n, place in enumerate(self.places) if place.kind is kind) for kind in PileKind
        }

    @cached_property
    def overlapping(self) -> list[list[int]]:
        """For each place, those that lie over it."""
        return [[n for n, over in enumerate(self.places) if overlaps(over, one)] for one in self.places]

    @cached_property
    def overlapped(self) -> list[list[int]]:
        return [[n for n, under in enumerate(self.places) if overlaps(one, under)] for one in self.places]

    @cached_property
    def builds_suits(self) -> bool:
        return any(place.suit for place in self.places)

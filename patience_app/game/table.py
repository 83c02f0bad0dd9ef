"""One position of the cards, and the rules that lead from it to the next."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple, Self

from patience_app.game.cards import KING, SUITS, Card, Deck
from patience_app.game.moves import COLUMNS, DEAL, FOUNDATION, Move


class Column(NamedTuple):
    """Both parts run from the bottom of the pile to its top."""

    hidden: tuple[Card, ...]
    shown: tuple[Card, ...]


class Obstacle(StrEnum):
    """Why the rules forbid a move."""

    NOTHING_TO_DEAL = "nothing_to_deal"
    OUT_OF_REACH = "out_of_reach"
    ALREADY_THERE = "already_there"
    COVERED = "covered"
    NOT_NEXT_ON_FOUNDATION = "not_next_on_foundation"
    NOT_A_KING = "not_a_king"
    SAME_COLOUR = "same_colour"
    NOT_ONE_LOWER = "not_one_lower"


@dataclass(frozen=True, slots=True)
class Table:
    columns: tuple[Column, ...]
    foundations: tuple[int, ...]  # The top rank of each, in the order of SUITS; 0 when empty.
    stock: tuple[Card, ...]  # The first is drawn next.
    waste: tuple[Card, ...]  # The last lies on top.
    draw: int = 1

    @classmethod
    def dealt(cls, deck: Deck, draw: int = 1) -> Self:
        piles = [deck[n * (n - 1) // 2 : n * (n + 1) // 2] for n in COLUMNS]
        columns = tuple(Column(pile[:-1], pile[-1:]) for pile in piles)
        return cls(columns, (0,) * len(SUITS), deck[sum(COLUMNS) :], (), draw)

    @property
    def won(self) -> bool:
        return all(rank == KING for rank in self.foundations)

    def column(self, number: int) -> Column:
        return self.columns[number - 1]

    def top(self, number: int) -> Card | None:
        shown = self.column(number).shown
        return shown[-1] if shown else None

    def foundation_top(self, suit: str) -> Card | None:
        rank = self.foundations[SUITS.index(suit)]
        return Card(rank, suit) if rank else None

    def column_of(self, card: Card) -> int | None:
        """The column where the card lies face up, if any."""
        return next((number for number in COLUMNS if card in self.column(number).shown), None)

    def target(self, move: Move) -> Card | None:
        """The card that a move lands on; none for a deal or an empty place."""
        if move.card is None:
            return None
        return self.foundation_top(move.card.suit) if move.to == FOUNDATION else self.top(move.to)

    def within_reach(self) -> list[Card]:
        """Every card that can be picked up."""
        tops = [card for suit in SUITS if (card := self.foundation_top(suit))]
        return [*self.waste[-1:], *(card for column in self.columns for card in column.shown), *tops]

    def obstacle(self, move: Move) -> Obstacle | None:
        """What forbids the move, or None if it is legal."""
        if move.card is None:
            return None if self.stock or self.waste else Obstacle.NOTHING_TO_DEAL
        if move.card not in self.within_reach():
            return Obstacle.OUT_OF_REACH
        return self.landing_obstacle(move.card, move.to)

    def legal_moves(self) -> list[Move]:
        moves = [
            Move(card, to)
            for card in self.within_reach()
            for to in (FOUNDATION, *COLUMNS)
            if self.landing_obstacle(card, to) is None
        ]
        return moves if self.obstacle(DEAL) else [*moves, DEAL]

    def play(self, move: Move) -> Self:
        """The table after a legal move. An uncovered card turns face up."""
        if obstacle := self.obstacle(move):
            raise ValueError(f"{move} is illegal: {obstacle}")
        if move.card is None:
            if not self.stock:
                return replace(self, stock=self.waste, waste=())
            return replace(self, stock=self.stock[self.draw :], waste=self.waste + self.stock[: self.draw])

        card = move.card
        lifted: tuple[Card, ...] = (card,)
        columns, foundations, waste = list(self.columns), list(self.foundations), self.waste
        if source := self.column_of(card):
            hidden, shown = self.column(source)
            left, lifted = shown[: shown.index(card)], shown[shown.index(card) :]
            columns[source - 1] = Column(hidden, left) if left else Column(hidden[:-1], hidden[-1:])
        elif waste[-1:] == lifted:
            waste = waste[:-1]
        else:
            foundations[SUITS.index(card.suit)] -= 1

        if move.to == FOUNDATION:
            foundations[SUITS.index(card.suit)] += 1
        else:
            hidden, shown = self.column(move.to)
            columns[move.to - 1] = Column(hidden, shown + lifted)
        return replace(self, columns=tuple(columns), foundations=tuple(foundations), waste=waste)

    def landing_obstacle(self, card: Card, to: int) -> Obstacle | None:
        """What would forbid the move even if the card were within reach."""
        if to == FOUNDATION:
            reached = self.foundations[SUITS.index(card.suit)]
            if card.rank != reached + 1:
                return Obstacle.ALREADY_THERE if card.rank == reached else Obstacle.NOT_NEXT_ON_FOUNDATION
            source = self.column_of(card)
            return Obstacle.COVERED if source and self.top(source) != card else None
        shown = self.column(to).shown
        if not shown:
            return None if card.rank == KING else Obstacle.NOT_A_KING
        if card in shown:
            return Obstacle.ALREADY_THERE
        if shown[-1].rank != card.rank + 1:
            return Obstacle.NOT_ONE_LOWER
        return Obstacle.SAME_COLOUR if shown[-1].red == card.red else None

"""One position of the cards, and how a move leads to the next, in any game."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple, Self

from patience_app.game import obstacles
from patience_app.game.cards import Card, Deck
from patience_app.game.moves import CELL, DEAL, FOUNDATION, WASTE, Move, pair
from patience_app.game.obstacles import Obstacle
from patience_app.game.places import PileKind

if TYPE_CHECKING:
    from patience_app.game.rules import Rules


class Pile(NamedTuple):
    """Both parts run from the bottom of the pile to its top."""

    hidden: Deck = ()
    shown: Deck = ()

    @property
    def top(self) -> Card | None:
        return self.shown[-1] if self.shown else None

    @property
    def size(self) -> int:
        return len(self.hidden) + len(self.shown)


@dataclass(frozen=True, slots=True)
class Table:
    """A pile is known by its index, which is that of its place in the rules."""

    rules: "Rules"
    piles: tuple[Pile, ...]

    @classmethod
    def dealt(cls, rules: "Rules", deck: Deck) -> Self:
        """Each place takes its cards in turn. The rest are the stock, with the first on top."""
        piles = []
        for place in rules.places:
            piles.append(Pile(deck[: place.hidden], deck[place.hidden :][: place.shown]))
            deck = deck[place.hidden + place.shown :]
        for index in rules.of_kind[PileKind.STOCK]:
            piles[index] = Pile(deck[::-1])
        return cls(rules, tuple(piles))

    # What lies where

    def of_kind(self, *kinds: PileKind) -> list[Pile]:
        return [self.piles[index] for kind in kinds for index in self.rules.of_kind[kind]]

    @property
    def columns(self) -> list[Pile]:
        return self.of_kind(PileKind.COLUMN)

    @property
    def numbers(self) -> range:
        """Of the columns."""
        return range(1, len(self.rules.of_kind[PileKind.COLUMN]) + 1)

    @property
    def stock(self) -> Deck:
        """The first is drawn next."""
        return next((pile.hidden[::-1] for pile in self.of_kind(PileKind.STOCK)), ())

    @property
    def waste(self) -> Deck:
        """The last lies on top."""
        return next((pile.shown for pile in self.of_kind(PileKind.WASTE)), ())

    @property
    def foundations(self) -> tuple[int, ...]:
        """How many cards each has."""
        return tuple(pile.size for pile in self.of_kind(PileKind.FOUNDATION))

    @property
    def left(self) -> int:
        """The cards that are laid out, and have yet to be cleared."""
        return sum(pile.size for pile in self.of_kind(PileKind.COLUMN, PileKind.SLOT, PileKind.CELL))

    @property
    def face_down(self) -> int:
        """Not counting the stock."""
        return sum(len(pile.hidden) for pile in self.of_kind(PileKind.COLUMN, PileKind.SLOT))

    @property
    def won(self) -> bool:
        return self.rules.is_won(self)

    def column(self, number: int) -> Pile:
        return self.piles[self.rules.of_kind[PileKind.COLUMN][number - 1]]

    def top(self, number: int) -> Card | None:
        return self.column(number).top

    def pile_of(self, card: Card) -> int | None:
        """Where the card lies face up, if it does."""
        for index, pile in enumerate(self.piles):
            if card in pile.shown:
                return index
        return None

    def kind_of(self, card: Card) -> PileKind | None:
        index = self.pile_of(card)
        return None if index is None else self.rules.places[index].kind

    def number_of(self, card: Card, kind: PileKind) -> int | None:
        """Among the piles of this kind, from 1, if the card lies face up in one."""
        return next((n for n, pile in enumerate(self.of_kind(kind), 1) if card in pile.shown), None)

    def column_of(self, card: Card) -> int | None:
        return self.number_of(card, PileKind.COLUMN)

    def run(self, card: Card) -> Deck:
        """The card and those that lie on it."""
        index = self.pile_of(card)
        shown = (card,) if index is None else self.piles[index].shown
        return shown[shown.index(card) :]

    def under(self, card: Card) -> Card | None:
        """The face-up card that it lies on, in a column."""
        shown = self.column(number).shown if (number := self.column_of(card)) else (card,)
        return shown[shown.index(card) - 1] if card != shown[0] else None

    def is_overlapped(self, index: int) -> bool:
        return any(self.piles[other].size for other in self.rules.overlapping[index])

    def destination(self, move: Move) -> int | None:
        """The pile that a card would land on, if the table has one."""
        of_kind, places = self.rules.of_kind, self.rules.places
        if move.card is None or move.to not in self.rules.goals:
            return None
        if move.to == FOUNDATION:
            return next(n for n in of_kind[PileKind.FOUNDATION] if places[n].suit in move.card.suit)
        if move.to == CELL:
            return next((n for n in of_kind[PileKind.CELL] if not self.piles[n].shown), None)
        return of_kind[PileKind.WASTE][0] if move.to == WASTE else of_kind[PileKind.COLUMN][move.to - 1]

    def target(self, move: Move) -> Card | None:
        """The card that a move lands on or pairs with. None for a deal or an empty place."""
        index = None if self.rules.pairs else self.destination(move)
        return move.partner if index is None else self.piles[index].top

    # Moves

    def within_reach(self) -> list[Card]:
        """Every card that can be picked up."""
        return [run[0] for _, run in self._runs()]

    def moves_in_view(self) -> list[Move]:
        """All that a player might try, legal or not."""
        moves = (Move(card, to) for card in self.within_reach() for to in self.rules.goals)
        return [DEAL, *moves, *self._pairs()]

    def legal_moves(self) -> list[Move]:
        moves = [
            move
            for source, run in self._runs()
            for to in self.rules.goals
            if not self._landing_obstacle(move := Move(run[0], to), source, run)
        ]
        moves += [move for move in self._pairs() if not self.obstacle(move)]
        return moves if self.obstacle(DEAL) else [*moves, DEAL]

    def moves_of(self, card: Card) -> list[Move]:
        """Its legal ones."""
        moves = [Move(card, to) for to in self.rules.goals] + [m for m in self._pairs() if card in m.cards]
        return [move for move in moves if not self.obstacle(move)]

    def obstacle(self, move: Move) -> Obstacle | None:
        """What forbids the move, or None if it is legal."""
        if move.card is None:
            return self.rules.dealing_obstacle(self)
        if not (lifted := self._lifted(move.card)):
            return obstacles.OUT_OF_REACH
        if move.partner and not self._lifted(move.partner):
            return obstacles.PARTNER_OUT_OF_REACH
        return self._landing_obstacle(move, *lifted)

    def play(self, move: Move) -> "Table":
        """The table after a legal move. An uncovered card turns face up."""
        if obstacle := self.obstacle(move):
            raise ValueError(f"{move} is illegal: {obstacle.why}")
        table, destination = self if move.card else self.rules.deal(self), self.destination(move)
        for card in move.cards:
            assert destination is not None
            table = table.with_moved(card, destination)
        return self.rules.settle(table)

    def with_moved(self, card: Card, destination: int) -> "Table":
        """Whatever the rules say. The card takes along those that lie on it."""
        source, piles = self.pile_of(card), list(self.piles)
        assert source is not None
        hidden, shown = piles[source]
        cut = shown.index(card)
        piles[source] = Pile(hidden, shown[:cut])
        piles[destination] = Pile(piles[destination].hidden, piles[destination].shown + shown[cut:])
        for index in (source, *self.rules.overlapped[source]):
            hidden, shown = piles[index]
            if hidden and not shown and not any(piles[n].size for n in self.rules.overlapping[index]):
                piles[index] = Pile(hidden[:-1], hidden[-1:])
        return Table(self.rules, tuple(piles))

    def with_drawn(self, destination: int, count: int = 1) -> "Table":
        """With cards turned from the stock onto a pile, as far as it has any."""
        (stock,), piles = self.rules.of_kind[PileKind.STOCK], list(self.piles)
        drawn, (hidden, shown) = piles[stock].hidden[-count:], piles[destination]
        piles[stock], piles[destination] = (
            Pile(piles[stock].hidden[:-count]),
            Pile(hidden, shown + drawn[::-1]),
        )
        return Table(self.rules, tuple(piles))

    def with_waste_turned_over(self) -> "Table":
        (stock,), (waste,) = self.rules.of_kind[PileKind.STOCK], self.rules.of_kind[PileKind.WASTE]
        piles = list(self.piles)
        piles[stock], piles[waste] = Pile(piles[waste].shown[::-1]), Pile()
        return Table(self.rules, tuple(piles))

    def _runs(self) -> Iterator[tuple[int, Deck]]:
        """What can be picked up, each with its pile."""
        for index, (_, shown) in enumerate(self.piles):
            if shown:
                yield from ((index, shown[-count:]) for count in range(self._reach(index), 0, -1))

    def _pairs(self) -> list[Move]:
        return [pair(*two) for two in combinations(self.within_reach(), 2)] if self.rules.pairs else []

    def _reach(self, index: int) -> int:
        if self.rules.overlapping[index] and self.is_overlapped(index):
            return 0
        return self.rules.reach(self.rules.places[index].kind, self.piles[index].shown)

    def _lifted(self, card: Card) -> tuple[int, Deck] | None:
        if (source := self.pile_of(card)) is None:
            return None
        shown = self.piles[source].shown
        run = shown[shown.index(card) :]
        return (source, run) if len(run) <= self._reach(source) else None

    def _landing_obstacle(self, move: Move, source: int, run: Deck) -> Obstacle | None:
        rules, destination = self.rules, self.destination(move)
        if move.to not in rules.goals or (move.partner and not rules.pairs):
            return obstacles.NO_SUCH_PLACE
        if destination == source or (move.to == CELL and rules.places[source].kind is PileKind.CELL):
            return obstacles.ALREADY_THERE
        if destination is None:
            return obstacles.NO_FREE_CELL
        obstacle = rules.landing_obstacle(self, move, run, self.piles[destination].top)
        return obstacle or (obstacles.COVERED if len(run) > 1 and not move.column else None)

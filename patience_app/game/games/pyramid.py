"""Pyramid: take away pairs that add up to thirteen."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from patience_app.game.cards import KING, Card, Deck
from patience_app.game.moves import DEAL, Move, pair
from patience_app.game.obstacles import Obstacle
from patience_app.game.places import PileKind, Place
from patience_app.game.rules import Rule, Rules
from patience_app.game.search import Position
from patience_app.game.table import Table
from patience_app.messages import tr, tr_later

ROWS = 7
NOT_THIRTEEN = Obstacle(tr_later("{card} and {target} do not add up to thirteen."))
NOT_ALONE = Obstacle(tr_later("{card} needs a free card that makes thirteen with it."))


class Pyramid(Rules):
    name, title, order = "pyramid", tr_later("Pyramid"), 5
    pairs = True
    places = (
        *(
            Place(PileKind.SLOT, 3 + n - row / 2, row / 2, shown=1)
            for row in range(ROWS)
            for n in range(row + 1)
        ),
        Place(PileKind.STOCK, 0),
        Place(PileKind.WASTE, 1),
        Place(PileKind.FOUNDATION, 6),
    )

    def landing_obstacle(self, table: Table, move: Move, run: Deck, top: Card | None) -> Obstacle | None:
        if sum(card.rank for card in move.cards) == KING:
            return None
        return NOT_THIRTEEN if move.partner else NOT_ALONE

    def is_safe(self, table: Table, card: Card) -> bool:
        return card.rank == KING

    def position(self, table: Table) -> Position:
        slots = tuple(pile.top for pile in table.of_kind(PileKind.SLOT))
        return _Position(self, slots, table.waste + table.stock, len(table.waste))

    def help(self) -> Sequence[Rule]:
        pairs = tr(
            "To win, clear the pyramid. Take away two free cards that add up to thirteen: just name them."
        )
        values = tr(
            "An ace counts one, a jack eleven and a queen twelve. A king is thirteen, and goes alone."
        )
        free = tr("A card is free once no other lies on it.")
        dealing = tr(
            "Deal a card from the stock to the waste, where the top card is free. "
            "Go through the stock as often as you like."
        )
        return (
            Rule(tr("Pairs"), pairs, "5H", "8S"),
            Rule(tr("Court cards"), values, "AD", "QC"),
            Rule(tr("Free cards"), free, "9C 3D", "TS"),
            Rule(tr("Stock and waste"), dealing, "?", "9D"),
        )


class _Position(NamedTuple):
    """Dealing reaches any card of the stock or the waste, so only which of them are left matters."""

    rules: Rules
    slots: tuple[Card | None, ...]
    talon: Deck  # The waste, then the stock.
    dealt: int  # The size of the waste.

    def key(self) -> Hashable:
        return self.slots, bytes(sorted(card.rank for card in self.talon))

    def distance(self) -> float:
        return len(self.slots) - self.slots.count(None)

    def stage(self) -> int:
        return 0

    def steps(self) -> Iterator[tuple[Sequence[Move], "_Position"]]:
        rules, slots, talon, dealt = self
        free = [c for n, c in enumerate(slots) if c and not any(slots[m] for m in rules.overlapping[n])]
        if kings := [card for card in free if card.rank == KING]:
            yield (Move(kings[0]),), self._without(kings[0])
            return
        for card in free:
            for other in free:
                if card > other and card.rank + other.rank == KING:
                    yield (pair(card, other),), self._without(card, other)
            partners = (n for n, other in enumerate(talon, 1) if card.rank + other.rank == KING)
            if nearest := min((((n - dealt) % (len(talon) + 1), n) for n in partners), default=None):
                deals, size = nearest
                after = self._without(card)._replace(talon=talon[: size - 1] + talon[size:], dealt=size - 1)
                yield (*[DEAL] * deals, pair(card, talon[size - 1])), after

    def _without(self, *cards: Card) -> "_Position":
        return self._replace(slots=tuple(None if card in cards else card for card in self.slots))

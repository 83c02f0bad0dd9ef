"""Spider: two packs in ten columns, where each whole suit from king to ace is taken away."""

from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from patience_app.game.cards import KING, MOST_TWINS, SUITS, Card, Deck
from patience_app.game.moves import DEAL, Move
from patience_app.game.obstacles import Obstacle
from patience_app.game.places import PileKind, Place
from patience_app.game.rules import Rule, Rules
from patience_app.game.search import Position, search
from patience_app.game.table import Table
from patience_app.messages import tr, tr_later

COLUMNS = 10
NOT_ONE_LOWER = Obstacle(
    tr_later("{card} can't go on {target}: it must be one lower."),
    tr_later("{card} can't go there: it must be one lower."),
)
GAP = Obstacle(tr_later("Put a card in every empty column before you deal."))


def _pack(suits: str) -> Deck:
    copies = range(1, MOST_TWINS // len(suits) + 1)
    return tuple(Card(rank, suit, copy) for suit in suits for copy in copies for rank in range(1, KING + 1))


class Spider(Rules):
    name, title, order = "spider", tr_later("Spider, one suit"), 2
    pack = _pack("S")
    goals = tuple(range(1, COLUMNS + 1))
    places = (
        Place(PileKind.STOCK, 0),
        *(Place(PileKind.COLUMN, n, 1, hidden=5 if n < 4 else 4, shown=1) for n in range(COLUMNS)),
        *(Place(PileKind.FOUNDATION, n) for n in range(2, COLUMNS)),
    )

    def fit(self, card: Card, under: Card) -> float:
        return (under.rank == card.rank + 1) * (1.0 if under.suit == card.suit else 0.5)

    def landing_obstacle(self, table: Table, move: Move, run: Deck, top: Card | None) -> Obstacle | None:
        return None if top is None or top.rank == run[0].rank + 1 else NOT_ONE_LOWER

    def dealing_obstacle(self, table: Table) -> Obstacle | None:
        # With too few cards to fill every column, the rule would end a game that is going well.
        has_gap = table.left >= COLUMNS and not all(pile.shown for pile in table.columns)
        return super().dealing_obstacle(table) or (GAP if has_gap else None)

    def deal(self, table: Table) -> Table:
        for column in self.of_kind[PileKind.COLUMN]:
            table = table.with_drawn(column)
        return table

    def settle(self, table: Table) -> Table:
        for _, shown in table.columns:
            if len(shown) >= KING and self.reach(PileKind.COLUMN, shown) == KING:
                home = next(n for n in self.of_kind[PileKind.FOUNDATION] if not table.piles[n].shown)
                table = table.with_moved(shown[-KING], home)
        return table

    def is_won(self, table: Table) -> bool:
        return not (table.left or table.stock)

    def position(self, table: Table) -> Position:
        return _position(table, every=True)

    def quick_win(self, table: Table, limit: int) -> list[Move] | None:
        found = search(_position(table, every=False), limit)
        return found.moves if found.wins else None

    def help(self) -> Sequence[Rule]:
        winning = tr(
            "To win, build eight runs in one suit, from king down to ace. Each leaves the table by itself."
        )
        columns = tr(
            "A card goes on one that is one higher, in any suit. Any card may go to an empty column."
        )
        runs = tr("Cards move together only if they run down in one suit. Of two alike, say the column.")
        dealing = tr(
            "A deal puts a card on every column. No column may be empty, if there are cards to fill it."
        )
        return (
            Rule(tr("Whole suits"), winning, "AS", "3S 2S"),
            Rule(tr("Columns"), columns, "? 6S", f"7{self.pack[-1].suit}"),
            Rule(tr("Runs"), runs, "9S 8S", "TS"),
            Rule(tr("Stock"), dealing, "?", "4S"),
        )


class TwoSuits(Spider):
    name, title, order = "spider-2", tr_later("Spider, two suits"), 3
    pack = _pack("SH")


class FourSuits(Spider):
    name, title, order = "spider-4", tr_later("Spider, four suits"), 4
    pack = _pack("SCDH")


# For the search's speed a card is a byte, and a column is the number that are hidden, with all its cards.
_CARDS = [*Spider.pack, *(card for card in FourSuits.pack + TwoSuits.pack if card.suit != "S")]
_BYTES = {card: n for n, card in enumerate(_CARDS)}
_RANKS = [card.rank for card in _CARDS]
_FACES = bytes(16 * SUITS.index(card.suit) + card.rank for card in _CARDS).ljust(256)  # A run counts down.
_Column = tuple[int, bytes]


def _packed(cards: Deck) -> bytes:
    return bytes(_BYTES[card] for card in cards)


def _position(table: Table, every: bool) -> "_Position":
    columns = tuple((len(hidden), _packed(hidden + shown)) for hidden, shown in table.columns)
    return _Position(columns, _packed(table.stock), every)


class _Position(NamedTuple):
    columns: tuple[_Column, ...]
    stock: bytes
    every: bool  # If not, a run is split only to make a longer one, or to fill a gap for a deal.

    def key(self) -> Hashable:
        faces = list(map(_look, self.columns))
        return len(self.stock), *(faces if self.stock else sorted(faces))

    def distance(self) -> float:
        return sum(map(_disorder, self.columns)) + 10 * len(self.stock)

    def stage(self) -> int:
        return len(self.stock)

    def steps(self) -> Iterator[tuple[Sequence[Move], "_Position"]]:
        columns, homes = self.columns, dict[int, list[int]]()
        for n, (_, cards) in enumerate(columns):
            homes.setdefault(_RANKS[cards[-1]] - 1 if cards else -1, []).append(n)
        gaps = homes.get(-1, [])[: COLUMNS if self.stock and self.every else 1]
        for source, (hidden, cards) in enumerate(columns):
            first = len(cards) - _run(columns[source])
            for cut in range(first, len(cards)):
                for home in (*homes.get(_RANKS[cards[cut]], ()), *gaps):
                    landed = columns[home][0], columns[home][1] + cards[cut:]
                    if home in gaps:
                        worth = cut and (cut == first or (self.stock and cut == len(cards) - 1))
                    else:
                        worth = cut == first or _run(landed) > len(cards) - first
                    if worth or self.every:
                        after = list(columns)
                        after[source], after[home] = (
                            (min(hidden, max(0, cut - 1)), cards[:cut]),
                            _settled(*landed),
                        )
                        yield (Move(_CARDS[cards[cut]], home + 1),), _Position(tuple(after), *self[1:])
        if self.stock and (not gaps or sum(len(cards) for _, cards in columns) < COLUMNS):
            dealt = (
                _settled(hidden, cards + self.stock[n : n + 1]) for n, (hidden, cards) in enumerate(columns)
            )
            yield (DEAL,), _Position(tuple(dealt), self.stock[COLUMNS:], self.every)


@lru_cache(maxsize=8192)
def _look(column: _Column) -> bytes:
    return bytes([column[0]]) + column[1].translate(_FACES)


@lru_cache(maxsize=8192)
def _run(column: _Column) -> int:
    shown, count = column[1][column[0] :].translate(_FACES), 1
    while count < len(shown) and shown[-count - 1] == shown[-count] + 1:
        count += 1
    return min(count, len(shown))


def _settled(hidden: int, cards: bytes) -> _Column:
    if len(cards) - hidden < KING or _run((hidden, cards)) < KING:
        return hidden, cards
    return min(hidden, max(0, len(cards) - KING - 1)), cards[:-KING]


@lru_cache(maxsize=8192)
def _disorder(column: _Column) -> float:
    """Hidden cards and breaks in a run all take moves to put right. An empty column is worth most."""
    hidden, cards = column
    total = 5.0 * hidden + 6 * bool(cards)
    for under, over in pairwise(cards[hidden:]):
        if _FACES[under] != _FACES[over] + 1:
            total += 2 if _RANKS[under] == _RANKS[over] + 1 else 4 + (_RANKS[under] <= _RANKS[over])
    return total

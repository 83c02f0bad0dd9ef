"""FreeCell: every card is in view, and four cells each hold one."""

from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from patience_app.game import obstacles
from patience_app.game.cards import FULL_DECK, KING, Card, Deck
from patience_app.game.moves import CELL, FOUNDATION, Move
from patience_app.game.obstacles import Obstacle
from patience_app.game.places import PileKind, Place, foundations
from patience_app.game.rules import Rule, Rules
from patience_app.game.search import Position
from patience_app.game.suits import TAKES, is_safe, packed
from patience_app.game.table import Table
from patience_app.messages import tr, tr_later

CELLS, COLUMNS = 4, 8
NO_ROOM = Obstacle(tr_later("{card} has too many cards on it. Empty a cell or a column first."))


class FreeCell(Rules):
    name, title, order = "freecell", tr_later("FreeCell"), 1
    places = (
        *(Place(PileKind.CELL, n) for n in range(CELLS)),
        *(Place(PileKind.COLUMN, n, 1, shown=7 if n < 4 else 6) for n in range(COLUMNS)),
        *foundations(CELLS),
    )

    def shuffled(self, number: int) -> Deck:
        """As Microsoft's game does, so that a deal has the number that its players know."""
        left, dealt = sorted(FULL_DECK), []
        while left:
            number = (number * 214013 + 2531011) % 2**31
            chosen = (number >> 16) % len(left)
            left[chosen], left[-1] = left[-1], left[chosen]
            dealt.append(left.pop())
        return tuple(card for column in range(COLUMNS) for card in dealt[column::COLUMNS])

    def landing_obstacle(self, table: Table, move: Move, run: Deck, top: Card | None) -> Obstacle | None:
        if (obstacle := super().landing_obstacle(table, move, run, top)) or len(run) == 1 or not move.column:
            return obstacle
        cells, gaps = (
            sum(not pile.shown for pile in table.of_kind(k)) for k in (PileKind.CELL, PileKind.COLUMN)
        )
        return NO_ROOM if len(run) > _room(cells, gaps - (top is None)) else None

    def dealing_obstacle(self, table: Table) -> Obstacle | None:
        return obstacles.NO_STOCK

    def is_safe(self, table: Table, card: Card) -> bool:
        return is_safe(card, table.foundations)

    def position(self, table: Table) -> Position:
        cells = packed(tuple(pile.top for pile in table.of_kind(PileKind.CELL) if pile.top))
        return _Position(tuple(packed(pile.shown) for pile in table.columns), cells, table.foundations)

    def help(self) -> Sequence[Rule]:
        winning = tr(
            "To win, move every card up to the four foundations: one for each suit, from ace to king."
        )
        columns = tr(
            "A card goes on one that is one higher and of the other colour. Any card may go to an empty "
            "column."
        )
        cells = tr("Each of the four cells holds any one card, until you play it again.")
        runs = tr(
            "A run moves as one if there is room: one card more than the empty cells, and twice that for "
            "each empty column."
        )
        return (
            Rule(tr("Foundations"), winning, "2H", "AH"),
            Rule(tr("Columns"), columns, "6S", "7D"),
            Rule(tr("Cells"), cells, "QD", ""),
            Rule(tr("Runs"), runs, "9C 8H", "TD"),
        )


def _room(cells: int, gaps: int) -> int:
    """The longest run that could be moved card by card."""
    return (cells + 1) << gaps


class _Position(NamedTuple):
    columns: tuple[bytes, ...]
    cells: bytes
    foundations: tuple[int, ...]

    def key(self) -> Hashable:
        return b"\xff".join((*sorted(self.columns), bytes(sorted(self.cells))))

    def distance(self) -> float:
        return sum(map(_disorder, self.columns)) + 2.5 * len(self.cells)

    def stage(self) -> int:
        return 0

    def steps(self) -> Iterator[tuple[Sequence[Move], "_Position"]]:
        columns, cells, foundations = self
        free = [(column[-1], n) for n, column in enumerate(columns) if column] + [(c, -1) for c in cells]
        ready = [(card, n) for card, n in free if card % KING == foundations[card // KING]]
        for card, source in ready:
            if _is_needless(card, foundations):
                yield self._step(card, source, FOUNDATION)
                return
        yield from (self._step(card, source, FOUNDATION) for card, source in ready)

        gaps, homes = columns.count(b""), dict[int, list[int]]()
        for number, column in enumerate(columns, 1):
            for card in TAKES[column[-1]] if column else ():
                homes.setdefault(card, []).append(number)
        room = _room(CELLS - len(cells), gaps)
        for source, pile in (*enumerate(columns), *((-1, bytes([card])) for card in cells)):
            for count, card in enumerate(_run(pile)[:room], 1):
                yield from (self._step(card, source, home) for home in homes.get(card, ()))
                if gaps and count <= room // 2 and (count < len(pile) or source < 0):
                    yield self._step(card, source, columns.index(b"") + 1)
            if pile and source >= 0 and len(cells) < CELLS:
                yield self._step(pile[-1], source, CELL)

    def _step(self, card: int, source: int, to: int) -> tuple[Sequence[Move], "_Position"]:
        columns, cells, foundations, run = list(self.columns), self.cells, self.foundations, bytes([card])
        if source < 0:
            cells = cells.replace(run, b"")
        else:
            cut = columns[source].index(card)
            columns[source], run = columns[source][:cut], columns[source][cut:]
        if to == FOUNDATION:
            suit = card // KING
            foundations = (*foundations[:suit], foundations[suit] + 1, *foundations[suit + 1 :])
        elif to == CELL:
            cells += run
        else:
            columns[to - 1] += run
        return (Move(FULL_DECK[card], to),), _Position(tuple(columns), cells, foundations)


@lru_cache(maxsize=4096)
def _is_needless(card: int, foundations: tuple[int, ...]) -> bool:
    """No card comes back from a foundation here, so it is enough that all that could lie on it have gone."""
    return card % KING < 2 or all(other % KING < foundations[other // KING] for other in TAKES[card])


@lru_cache(maxsize=4096)
def _run(pile: bytes) -> bytes:
    """From the top card down."""
    count = 1
    while count < len(pile) and pile[-count] in TAKES[pile[-count - 1]]:
        count += 1
    return pile[::-1][:count]


@lru_cache(maxsize=4096)
def _disorder(column: bytes) -> float:
    """Each card must go up, and one that lies over a lower card must move aside first."""
    total, lowest = 1.5 * len(column) + bool(column), KING
    for n, card in enumerate(column):
        if card % KING > lowest:
            total += 0.5 if card in TAKES[column[n - 1]] else 2
        lowest = min(lowest, card % KING)
    return total

"""One best-first search for every game. It sees the face-down cards."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple, Protocol, Self

from patience_app.game.moves import Move
from patience_app.game.places import PileKind
from patience_app.game.table import Table


class Position(Protocol):
    def key(self) -> Hashable:
        """Equal for positions that play alike."""

    def distance(self) -> float:
        """A guess at the work that is left. It is 0 only for a win."""

    def stage(self) -> int:
        """Each gets a turn, so that a step that only looks bad, such as a deal, is still tried."""

    def steps(self) -> Iterable[tuple[Iterable[Move], Self]]:
        """Any move that is left out must be one that no win needs."""


class TablePosition(NamedTuple):
    table: Table

    def key(self) -> Hashable:
        """Of a waste that nothing comes back from, only the top card matters."""
        rules = self.table.rules
        spent = (
            () if rules.turns_waste_over or rules.reach(PileKind.WASTE, ()) else rules.of_kind[PileKind.WASTE]
        )
        return tuple(pile.top if index in spent else pile for index, pile in enumerate(self.table.piles))

    def distance(self) -> float:
        return self.table.left

    def stage(self) -> int:
        return 0 if self.table.rules.turns_waste_over else len(self.table.stock)

    def steps(self) -> Iterator[tuple[Sequence[Move], "TablePosition"]]:
        return (((move,), TablePosition(self.table.play(move))) for move in self.table.legal_moves())


class Found(NamedTuple):
    moves: list[Move]  # To the nearest position that was reached.
    distance: float
    exhausted: bool  # No position is left untried.

    @property
    def wins(self) -> bool:
        return self.distance == 0


def search(start: Position, limit: int, nearer_than: float = 0.0) -> Found:
    """Until it wins, comes `nearer_than` a distance, or has met `limit` positions."""
    came_by: dict[Hashable, tuple[Hashable, Iterable[Move]] | None] = {start.key(): None}
    nearest, end, serial = start.distance(), start.key(), count()
    queues = defaultdict[int, list[tuple[float, int, Hashable, Position]]](list)
    queues[start.stage()].append((nearest, next(serial), end, start))
    while any(queues.values()) and len(came_by) < limit and nearest > 0 and nearest >= nearer_than:
        for queue in [queue for queue in queues.values() if queue]:
            _, _, key, position = heappop(queue)
            for moves, after in position.steps():
                if (new := after.key()) not in came_by:
                    came_by[new], distance = (key, moves), after.distance()
                    heappush(queues[after.stage()], (distance, next(serial), new, after))
                    if distance < nearest:
                        nearest, end = distance, new
    route: list[Move] = []
    while step := came_by[end]:
        end, route = step[0], [*step[1], *route]
    return Found(route, nearest, not any(queues.values()))

"""Klondike's positions for the search, and a quicker depth-first solver that sees the face-down cards.

That solver takes only steps that cannot be reversed, ranked by the position alone. It never takes a card back
from a foundation, so finding no win does not prove that there is none.
"""

from collections.abc import Hashable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple, Self

from patience_app.game.cards import FULL_DECK, KING
from patience_app.game.moves import DEAL, FOUNDATION, Move
from patience_app.game.suits import INDEX, TAKES, is_safe, packed
from patience_app.game.table import Table

_KINGS = frozenset(index for card, index in INDEX.items() if card.rank == KING)
_LIES_ON = [[top for top, taken in enumerate(TAKES) if card in taken] for card in range(len(FULL_DECK))]


@cache
def deals_to_reach(cards: int, dealt: int, draw: int) -> dict[int, int]:
    """For each size that the waste can come to have, nearest first, how many deals that takes."""
    deals: dict[int, int] = {}
    while dealt not in deals:
        deals[dealt] = len(deals)
        dealt = 0 if dealt == cards else min(dealt + draw, cards)
    return {size: count for size, count in deals.items() if size}


class _Step(NamedTuple):
    deals: int
    moves: tuple[tuple[int, int], ...]  # Each card, and the place it goes to.
    after: "SolverPosition"

    def in_full(self) -> Iterator[Move]:
        yield from [DEAL] * self.deals
        yield from (Move(FULL_DECK[card], to) for card, to in self.moves)


class SolverPosition(NamedTuple):
    columns: tuple[tuple[bytes, bytes], ...]  # Hidden and shown.
    foundations: tuple[int, ...]
    talon: bytes  # The waste, then the stock.
    dealt: int  # The size of the waste.
    draw: int
    puts_off: bool  # A card waits in the talon or on its foundation until another needs it. No win is lost.

    @classmethod
    def of(cls, table: Table, puts_off: bool = False) -> Self:
        columns = tuple((packed(hidden), packed(shown)) for hidden, shown in table.columns)
        return cls(
            columns,
            table.foundations,
            packed(table.waste + table.stock),
            len(table.waste),
            table.rules.draw,
            puts_off,
        )

    def key(self) -> Hashable:
        """Equal for positions that play alike. Where every card can be dealt to, the waste is no matter."""
        aligned = self.dealt % self.draw == 0 or self.dealt == len(self.talon)
        return frozenset(self.columns), self.talon, 0 if aligned else self.dealt

    def distance(self) -> float:
        """Fewer cards face down or still to deal, and then more on the foundations."""
        waiting = sum(len(hidden) for hidden, _ in self.columns) + len(self.talon)
        return waiting + 1 - sum(self.foundations) / len(FULL_DECK)

    def stage(self) -> int:
        return 0

    def steps(self) -> Iterator[tuple[Iterable[Move], "SolverPosition"]]:
        return ((step.in_full(), step.after) for step in self.choices(every=True))

    def choices(self, every: bool = False) -> Iterator[_Step]:
        """The likeliest first. With `every`, cards come back from the foundations too."""
        going_up = {suit * KING + rank for suit, rank in enumerate(self.foundations) if rank < KING}
        piles = [(place, *column) for place, column in enumerate(self.columns, 1) if column[1]]
        ready = sorted((shown[-1], place) for place, _, shown in piles if shown[-1] in going_up)
        for card, place in ready:
            if is_safe(FULL_DECK[card], self.foundations):
                yield self._from_column(card, place, FOUNDATION)
                return

        at_hand = self.puts_off and self.draw == 1  # Any card of the talon can be had at any time.
        reach = deals_to_reach(len(self.talon), self.dealt, self.draw)
        for card in going_up.intersection(self.talon) if at_hand else ():
            if is_safe(FULL_DECK[card], self.foundations):
                yield self._from_talon(size := self.talon.index(card) + 1, reach[size], FOUNDATION)
                return

        homes, wanted = self._homes(), self._wanted(going_up) if self.puts_off else range(len(FULL_DECK))
        for place, hidden, shown in sorted(piles, key=lambda pile: -len(pile[1])):
            if shown[0] in homes and (
                hidden
                or (shown[0] not in _KINGS and (self._king_waits() or (every and KING in self.foundations)))
            ):
                for home in homes[shown[0]]:
                    yield self._from_column(shown[0], place, home)
        for card, place in ready:
            yield self._from_column(card, place, FOUNDATION)
        for size, deals in reach.items():
            card = self.talon[size - 1]
            if card in going_up and (not at_hand or self._leads_to_a_column(card, homes)):
                yield self._from_talon(size, deals, FOUNDATION)
            for home in homes.get(card, ()) if card in wanted else ():
                yield self._from_talon(size, deals, home)
        # Splitting a run can be reversed, so it is one step with sending up the card that it frees.
        # It comes last, so that halfway through it the second half outranks going back.
        for place, _, shown in piles:
            for freed, card in pairwise(shown):
                if freed in going_up and card in homes:
                    split = self._from_column(card, place, homes[card][0])
                    up = split.after._from_column(freed, place, FOUNDATION)
                    yield _Step(0, split.moves + up.moves, up.after)
        for suit, rank in enumerate(self.foundations if every else ()):
            if rank and (card := suit * KING + rank - 1) in homes and card in wanted:
                lower = (*self.foundations[:suit], rank - 1, *self.foundations[suit + 1 :])
                for home in () if is_safe(FULL_DECK[card], lower) else homes[card]:
                    before = self._replace(foundations=lower)
                    after = before._land(bytes([card]), home, list(self.columns), self.talon, self.dealt)
                    yield _Step(0, ((card, home),), after)

    def _wanted(self, going_up: set[int]) -> set[int]:
        """The cards that it may help to lay on a column now."""
        wanted = set(self.talon if self.draw > 1 else ())
        for _, shown in self.columns:
            wanted.update(shown[:1], (card for freed, card in pairwise(shown) if freed in going_up))
        needy = list(wanted)
        for card in needy:
            # A card on a foundation needs the one above it to come down first.
            above = [card + 1] if card % KING + 1 < self.foundations[card // KING] else []
            for other in (*_LIES_ON[card], *above):
                if other not in wanted and self._is_aside(other):
                    wanted.add(other)
                    needy.append(other)
        return wanted

    def _leads_to_a_column(self, card: int, homes: dict[int, list[int]]) -> bool:
        """Whether the next of its suit that is not in the talon could follow it up."""
        later = (other for other in range(card + 1, card - card % KING + KING) if other not in self.talon)
        following = next(later, None)
        for _, shown in self.columns:
            if following is not None and following in shown:
                over = shown[shown.index(following) + 1 :]
                return not over or over[0] in homes or any(map(self._is_aside, _LIES_ON[over[0]]))
        return False

    def _is_aside(self, card: int) -> bool:
        return card in self.talon or card % KING < self.foundations[card // KING]

    def _homes(self) -> dict[int, list[int]]:
        """The columns where each card could land. One empty column is as good as another."""
        homes: dict[int, list[int]] = {}
        for place, (_, shown) in enumerate(self.columns, 1):
            if shown:
                for card in TAKES[shown[-1]]:
                    homes.setdefault(card, []).append(place)
            else:
                for card in _KINGS:
                    homes.setdefault(card, [place])
        return homes

    def _king_waits(self) -> bool:
        return not _KINGS.isdisjoint(self.talon) or any(
            hidden and not _KINGS.isdisjoint(hidden[1:] + shown[:1]) for hidden, shown in self.columns
        )

    def _from_column(self, card: int, place: int, to: int) -> _Step:
        columns = list(self.columns)
        hidden, shown = columns[place - 1]
        cut = shown.index(card)
        columns[place - 1] = (hidden, shown[:cut]) if cut else (hidden[:-1], hidden[-1:])
        return _Step(0, ((card, to),), self._land(shown[cut:], to, columns, self.talon, self.dealt))

    def _from_talon(self, size: int, deals: int, to: int) -> _Step:
        lifted, rest = self.talon[size - 1 : size], self.talon[: size - 1] + self.talon[size:]
        return _Step(deals, ((lifted[0], to),), self._land(lifted, to, list(self.columns), rest, size - 1))

    def _land(
        self, lifted: bytes, to: int, columns: list[tuple[bytes, bytes]], talon: bytes, dealt: int
    ) -> "SolverPosition":
        foundations = list(self.foundations)
        if to == FOUNDATION:
            foundations[lifted[0] // KING] += 1
        else:
            hidden, shown = columns[to - 1]
            columns[to - 1] = (hidden, shown + lifted)
        return SolverPosition(tuple(columns), tuple(foundations), talon, dealt, self.draw, self.puts_off)


def solve(table: Table, limit: int) -> list[Move] | None:
    """Moves that win, or None if none were found within `limit` positions."""
    seen: set[object] = set()

    def search(position: SolverPosition) -> list[Move] | None:
        if sum(position.foundations) == len(FULL_DECK):
            return []
        for step in position.choices():
            if len(seen) >= limit:
                return None
            if (key := step.after.key()) not in seen:
                seen.add(key)
                if (rest := search(step.after)) is not None:
                    return [*step.in_full(), *rest]
        return None

    return search(SolverPosition.of(table))

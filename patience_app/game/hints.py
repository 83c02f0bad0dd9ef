"""Help with the cards: hints, dead ends, and moves that need no thought."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

from patience_app.game.cards import SUITS, Card
from patience_app.game.game import Game
from patience_app.game.moves import COLUMNS, DEAL, FOUNDATION, Move
from patience_app.game.solver import deals_to_reach, is_safe, solve
from patience_app.game.table import Table

HINT_POSITIONS = 20_000
_ARRANGEMENTS = 300


def hint(game: Game) -> Move | None:
    """The next move of a win if one is found, or else of the shortest way to any progress."""
    if solution := solve(game.table, HINT_POSITIONS):
        return solution[0]
    # Against the best so far, or putting back a card just taken from a foundation would count.
    best = max(map(_progress, game.tables))
    for first, table in islice(_arrangements(game.table), _ARRANGEMENTS):
        if move := _advance(table, best):
            return first or move
    return None


def no_useful_move(table: Table) -> bool:
    """True only when it is certain that no dealing or rearranging leads to progress."""
    best = _progress(table)
    return not table.won and not any(
        tried == _ARRANGEMENTS or _advance(arranged, best)
        for tried, (_, arranged) in enumerate(_arrangements(table))
    )


def safe_move(table: Table) -> Move | None:
    """A move to a foundation that cannot spoil the game."""
    # Taking from the waste in draw three changes which cards come up on the next pass.
    cards = _going_up(table, from_waste=table.draw == 1)
    return next((Move(card) for card in cards if is_safe(card, table.foundations)), None)


def finishing_moves(table: Table) -> list[Move] | None:
    """The rest of the game, once no card is face down and dealing and sending cards up will win it."""
    if any(column.hidden for column in table.columns):
        return None
    moves: list[Move] = []
    dealt_from: set[tuple[int, int]] = set()
    while not table.won:
        if cards := _going_up(table, from_waste=True):
            moves.append(Move(cards[0]))
        elif (piles := (len(table.stock), len(table.waste))) not in dealt_from:
            dealt_from.add(piles)
            moves.append(DEAL)
        else:
            return None
        table = table.play(moves[-1])
    return moves


def _going_up(table: Table, from_waste: bool) -> list[Card]:
    """The cards that can go to a foundation, lowest first."""
    tops = [card for number in COLUMNS if (card := table.top(number))]
    if from_waste:
        tops += table.waste[-1:]
    return sorted(card for card in tops if _is_next(table, card))


def _is_next(table: Table, card: Card) -> bool:
    return card.rank == table.foundations[SUITS.index(card.suit)] + 1


def _progress(table: Table) -> tuple[int, int]:
    """Fewer cards face down or still to deal, then more on the foundations."""
    waiting = sum(len(column.hidden) for column in table.columns) + len(table.stock) + len(table.waste)
    return -waiting, sum(table.foundations)


def _advance(table: Table, best: tuple[int, int]) -> Move | None:
    """A move that betters `best`, or a deal if dealing brings up a card that can be played."""
    moves = [move for move in table.legal_moves() if move != DEAL]
    move = max(moves, key=lambda move: _progress(table.play(move)), default=None)
    if move and _progress(table.play(move)) > best:
        return move
    talon = table.waste + table.stock
    for size in deals_to_reach(len(talon), len(table.waste), table.draw):
        if any(table.landing_obstacle(talon[size - 1], to) is None for to in (FOUNDATION, *COLUMNS)):
            return DEAL
    return None


def _arrangements(table: Table) -> Iterator[tuple[Move | None, Table]]:
    """Each useful way to lay out the face-up cards, nearest first, with the first move towards it."""
    seen = {frozenset(table.columns)}
    queue: deque[tuple[Move | None, Table]] = deque([(None, table)])
    while queue:
        first, table = queue.popleft()
        yield first, table
        for move in table.legal_moves():
            if _idle(table, move):
                continue
            after = table.play(move)
            if (columns := frozenset(after.columns)) not in seen:
                seen.add(columns)
                queue.append((first or move, after))


def _idle(table: Table, move: Move) -> bool:
    """Whether it only deals, brings back a card that nothing needs, or splits a run to no purpose."""
    if move.card is None:
        return True
    source = table.column_of(move.card)
    if source is None:
        return is_safe(move.card, table.foundations)
    shown = table.column(source).shown
    if move.to == FOUNDATION or move.card == shown[0]:
        return False
    # The freed card takes the same cards as the newly covered one, so it helps only by going up.
    return not _is_next(table, shown[shown.index(move.card) - 1])

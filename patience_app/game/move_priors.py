"""Which legal moves a player is likely to want, before they have said a word."""

from collections.abc import Hashable, Iterable

from patience_app.game.cards import ACE, Card
from patience_app.game.moves import CELL, DEAL, FOUNDATION, WASTE, Move
from patience_app.game.places import PileKind
from patience_app.game.table import Table


def move_prior(table: Table, move: Move) -> float:
    """Only mildly lower for moves that seldom help, so that a true ambiguity still draws a question."""
    assert move.card
    if move.to in (FOUNDATION, WASTE):
        return 1.0
    if move.to == CELL or _strands_an_ace(table, move):
        return 0.3
    if (kind := table.kind_of(move.card)) is not PileKind.COLUMN:
        return 0.25 if kind is PileKind.FOUNDATION else 1.0
    now, target = _fit_now(table, move.card), table.target(move)
    better = table.rules.fit(move.card, target) > now if target else not (now or _is_all(table, move.card))
    return 1.0 if better else 0.3


def is_useful(table: Table, move: Move) -> bool:
    """Whether it clears a card, brings one into play, or finds a run a better place."""
    return move_prior(table, move) == 1


def is_pointless(table: Table, move: Move) -> bool:
    """Whether it takes a whole column to another gap, an ace aside, or a card off its foundation."""
    if move.card is None or move.to in (FOUNDATION, WASTE):
        return False
    to_gap = bool(move.column) and table.target(move) is None
    comes_down = table.kind_of(move.card) is PileKind.FOUNDATION
    return comes_down or _strands_an_ace(table, move) or (to_gap and _is_all(table, move.card))


def stand_ins(table: Table, moves: Iterable[Move]) -> dict[Move, Move]:
    """For each move, the one of them that is played when a player has not said which.

    It does not matter which of two twins or gaps a card goes to, since it can then go on to the other.
    Nor does it matter which of two twins moves, if their piles look alike and hide nothing.
    """
    keys, best = {move: _likeness(table, move) for move in moves}, dict[Hashable, Move]()
    for move in sorted(keys, key=lambda move: -_run_joined(table, move)):
        best.setdefault(keys[move], move)
    return {move: best[key] for move, key in keys.items()}


def distinct(table: Table, moves: Iterable[Move]) -> list[Move]:
    return [move for move, usual in stand_ins(table, moves).items() if move == usual]


def likeliest_first(table: Table) -> tuple[Move, ...]:
    likely = likely_moves(table)

    def rank(move: Move) -> tuple[bool, bool, bool, bool, int]:
        source = table.column(number) if move.card and (number := table.column_of(move.card)) else None
        uncovers = len(source.hidden) if source and source.shown[0] == move.card else 0
        return move not in likely, move == DEAL, move.to == CELL, move.to != FOUNDATION, -uncovers

    return tuple(sorted(table.legal_moves(), key=rank))


def likely_moves(table: Table) -> set[Move]:
    """Those that deal, clear a card, bring one into play, or free one to go up."""

    def is_likely(move: Move) -> bool:
        if move.card is None or is_useful(table, move):
            return True
        freed = table.under(move.card)
        frees = freed and table.rules.builds_suits and not table.play(move).obstacle(Move(freed))
        return not is_pointless(table, move) and bool(frees or not _fit_now(table, move.card))

    return set(filter(is_likely, distinct(table, table.legal_moves())))


def _likeness(table: Table, move: Move) -> Hashable:
    if not (move.card and move.column):
        return move
    source, target = table.pile_of(move.card), table.target(move)
    face = target and target.face
    if source is None or not move.card.copy or table.piles[source].hidden:
        return move.card, face
    shown = table.piles[source].shown
    return shown.index(move.card), *(card.face for card in shown), face


def _run_joined(table: Table, move: Move) -> int:
    """Of twins to land on, the one that ends the longer run is the better."""
    shown = table.column(move.column).shown if move.column else ()
    return table.rules.reach(PileKind.COLUMN, shown) if shown else 0


def _fit_now(table: Table, card: Card) -> float:
    under = table.under(card)
    return table.rules.fit(card, under) if under else 0.0


def _is_all(table: Table, card: Card) -> bool:
    """Whether it and its run are a whole column."""
    return any(not hidden and shown[:1] == (card,) for hidden, shown in table.columns)


def _strands_an_ace(table: Table, move: Move) -> bool:
    return bool(move.card and move.card.rank == ACE and table.rules.builds_suits)

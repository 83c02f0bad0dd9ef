"""A table on one line, so that an export can say which moves were legal."""

from contextlib import suppress

from patience_app.errors import PatienceError
from patience_app.game.cards import ACE, SUITS, Card, Deck, format_deck, parse_card
from patience_app.game.catalogue import rules_of
from patience_app.game.table import Pile, Table
from patience_app.research.study.schema import STUDIED


def table_text(table: Table) -> str:
    """The game's name and draw, and each pile, with a colon after a pile's hidden cards.

    For the paper's game it is the draw, the stock, the waste, the foundations' tops and the columns.
    """
    rules = table.rules
    if rules.name != STUDIED:
        return "/".join([f"{rules.name} {rules.draw}", *map(_pile_text, table.piles)])
    tops = tuple(Card(rank, suit) for rank, suit in zip(table.foundations, SUITS, strict=True) if rank)
    loose = map(format_deck, (table.stock, table.waste, tops))
    return "/".join([str(rules.draw), *loose, *map(_pile_text, table.columns)])


def parse_table(text: str) -> Table:
    head, *parts = (part.strip() for part in text.split("/"))
    name, _, draw = head.rpartition(" ")
    with suppress(ValueError):
        rules = rules_of(name or STUDIED, int(draw))
        piles = list(map(_pile, parts)) if name else _papers_piles(*parts)
        cards = sorted(card for pile in piles for card in pile.hidden + pile.shown)
        if (len(piles), cards, str(rules.draw)) == (len(rules.places), sorted(rules.pack), draw):
            return Table(rules, tuple(piles))
    raise PatienceError(
        "Its table is not a whole deck, laid out as exported. Empty that field, or export again."
    )


def _papers_piles(stock: str = "", waste: str = "", tops: str = "", *columns: str) -> list[Pile]:
    reached = {top.suit: top.rank for top in _cards(tops)}
    home = [Pile((), tuple(Card(n, suit) for n in range(ACE, reached.get(suit, 0) + 1))) for suit in SUITS]
    return [Pile(_cards(stock)[::-1]), Pile((), _cards(waste)), *map(_pile, columns), *home]


def _pile_text(pile: Pile) -> str:
    return ":".join(map(format_deck, pile))


def _pile(text: str) -> Pile:
    return Pile(*map(_cards, text.partition(":")[::2]))


def _cards(text: str) -> Deck:
    return tuple(map(parse_card, text.split()))

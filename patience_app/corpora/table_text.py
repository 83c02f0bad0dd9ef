"""A table on one line, so that an export can say which moves were legal."""

from patience_app.errors import PatienceError
from patience_app.game.cards import ACE, FULL_DECK, SUITS, Card, format_deck, parse_card
from patience_app.game.moves import COLUMNS
from patience_app.game.table import Column, Table


def table_text(table: Table) -> str:
    """The draw, stock, waste, foundations' tops and columns, with a colon after a column's hidden cards."""
    tops = tuple(card for suit in SUITS if (card := table.foundation_top(suit)))
    columns = [f"{format_deck(column.hidden)}:{format_deck(column.shown)}" for column in table.columns]
    return "/".join([str(table.draw), *map(format_deck, (table.stock, table.waste, tops)), *columns])


def parse_table(text: str) -> Table:
    parts = [part.strip() for part in text.split("/")]
    if len(parts) == 4 + len(COLUMNS) and parts[0] in ("1", "3"):
        stock, waste, tops = map(_cards, parts[1:4])
        columns = tuple(Column(*map(_cards, part.partition(":")[::2])) for part in parts[4:])
        home = [Card(rank, top.suit) for top in tops for rank in range(ACE, top.rank + 1)]
        laid = [card for column in columns for card in (*column.hidden, *column.shown)]
        if sorted([*stock, *waste, *home, *laid]) == sorted(FULL_DECK):
            ranks = {top.suit: top.rank for top in tops}
            return Table(columns, tuple(ranks.get(suit, 0) for suit in SUITS), stock, waste, int(parts[0]))
    raise PatienceError(
        "Its table is not a whole deck, laid out as exported. Empty that field, or export again."
    )


def _cards(text: str) -> tuple[Card, ...]:
    return tuple(map(parse_card, text.split()))

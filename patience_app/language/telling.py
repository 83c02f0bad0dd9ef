"""Answers to questions about the table. They tell only what a player who can see it would know."""

from collections.abc import Collection, Iterable, Mapping

from patience_app.game.cards import FULL_DECK, SUITS, Card
from patience_app.game.moves import COLUMNS
from patience_app.game.table import Table
from patience_app.language.wording import as_named, card_name

Named = Mapping[str, frozenset[str]]  # By concept, the values that the question allows.


def tell(table: Table, question: str, named: Named) -> tuple[str, Card | None]:
    """The answer, and the card that it is about if there is just one."""
    if question == "tell_waste":
        return _waste(table), table.waste[-1] if table.waste else None
    if question == "tell_column":
        numbers = sorted(map(int, named.get("column") or COLUMNS))
        return _columns(table, numbers), table.top(numbers[0]) if len(numbers) == 1 else None
    if question == "tell_where":
        return _where(table, named)
    if question == "tell_table":
        return " ".join([_columns(table, COLUMNS, hidden=False), _waste(table), _foundations(table)]), None
    return _foundations(table) if question == "tell_foundations" else _stock(table), None


def _waste(table: Table) -> str:
    return f"The {card_name(table.waste[-1])} is on the waste." if table.waste else "The waste is empty."


def _stock(table: Table) -> str:
    left = len(table.stock)
    return f"{left} {'card is' if left == 1 else 'cards are'} left in the stock."


def _foundations(table: Table) -> str:
    tops = [card for suit in SUITS if (card := table.foundation_top(suit))]
    return f"On the foundations: {_listed(tops)}." if tops else "The foundations are empty."


def _columns(table: Table, numbers: Collection[int], hidden: bool = True) -> str:
    def column(number: int) -> str:
        down, shown = table.column(number)
        if not shown:
            return f"Column {number} is empty."
        cards = (
            _listed(shown)
            if len(numbers) == 1 or len(shown) < 3
            else " down to ".join(map(card_name, (shown[0], shown[-1])))
        )
        return f"Column {number}: {cards}" + (f", on {len(down)} face down." if down and hidden else ".")

    return " ".join(map(column, numbers))


def _where(table: Table, named: Named) -> tuple[str, Card | None]:
    """A face-down card and one in the stock get the same answer."""
    ranks, suits = named.get("value"), named.get("suit")
    cards = [
        c
        for c in FULL_DECK
        if str(c.rank) in (ranks or [str(c.rank)]) and c.suit.lower() in (suits or c.suit.lower())
    ]
    seen = {card: place for card in cards if (place := _place(table, card))}
    if not seen:
        return f"{as_named(ranks, suits).capitalize()} is not in view.", None
    answer = " ".join(f"The {card_name(card)} is {place}." for card, place in seen.items())
    return answer, next(iter(seen)) if len(seen) == 1 else None


def _place(table: Table, card: Card) -> str | None:
    if column := table.column_of(card):
        return f"in column {column}"
    if table.waste[-1:] == (card,):
        return "on the waste"
    return "on its foundation" if card.rank <= table.foundations[SUITS.index(card.suit)] else None


def _listed(cards: Iterable[Card]) -> str:
    return ", ".join(map(card_name, cards))

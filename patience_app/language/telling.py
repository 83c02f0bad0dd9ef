"""Answers to questions about the table. They tell only what a player who can see it would know."""

from collections.abc import Collection, Mapping

from patience_app.game.cards import FULL_DECK, SUITS, Card
from patience_app.game.moves import COLUMNS
from patience_app.game.table import Table
from patience_app.language.wording import as_named, card_name, card_names
from patience_app.messages import capitalised, tr, tr_plural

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
    if table.waste:
        return tr("The {card} is on the waste.", card=card_name(table.waste[-1]))
    return tr("The waste is empty.")


def _stock(table: Table) -> str:
    return tr_plural(
        "{count} card is left in the stock.", "{count} cards are left in the stock.", len(table.stock)
    )


def _foundations(table: Table) -> str:
    tops = [card for suit in SUITS if (card := table.foundation_top(suit))]
    return (
        tr("On the foundations: {cards}.", cards=card_names(tops))
        if tops
        else tr("The foundations are empty.")
    )


def _columns(table: Table, numbers: Collection[int], hidden: bool = True) -> str:
    def column(number: int) -> str:
        down, shown = table.column(number)
        if not shown:
            return tr("Column {number} is empty.", number=number)
        cards = card_names(shown)
        if len(numbers) > 1 and len(shown) > 2:
            cards = tr("{first} down to {last}", first=card_name(shown[0]), last=card_name(shown[-1]))
        if not (down and hidden):
            return tr("Column {number}: {cards}.", number=number, cards=cards)
        return tr_plural(
            "Column {number}: {cards}, on {count} face down.",
            "Column {number}: {cards}, on {count} face down.",
            len(down),
            number=number,
            cards=cards,
        )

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
        return capitalised(tr("{card} is not in view.", card=as_named(ranks, suits))), None
    return " ".join(seen.values()), next(iter(seen)) if len(seen) == 1 else None


def _place(table: Table, card: Card) -> str | None:
    if column := table.column_of(card):
        return tr("The {card} is in column {number}.", card=card_name(card), number=column)
    if table.waste[-1:] == (card,):
        return _waste(table)
    if card.rank <= table.foundations[SUITS.index(card.suit)]:
        return tr("The {card} is on its foundation.", card=card_name(card))
    return None

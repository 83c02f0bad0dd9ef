"""Answers to questions about the table. They tell only what a player who can see it would know."""

from collections.abc import Collection, Mapping

from patience_app.game.cards import Card
from patience_app.game.move_priors import likeliest_first, likely_moves
from patience_app.game.moves import DEAL, Move
from patience_app.game.obstacles import NO_STOCK
from patience_app.game.places import PileKind
from patience_app.game.table import Table
from patience_app.language.wording import as_named, card_name, card_names, describe
from patience_app.messages import capitalised, tr, tr_plural

MOST_TOLD = 5  # Moves. A listener would not remember more.

Named = Mapping[str, frozenset[str]]  # By concept, the values that the question allows.


def tell(table: Table, question: str, named: Named) -> tuple[str, Card | None]:
    """The answer, and the card that it is about if there is just one."""
    if question == "tell_waste":
        return waste(table), table.waste[-1] if table.waste else None
    if question == "tell_column":
        return _column_or_row(table, sorted(map(int, named.get("column", ()))))
    if question == "tell_where":
        return _where(table, named)
    answers = {
        "tell_table": whole_table,
        "tell_foundations": foundations,
        "tell_stock": _stock,
        "tell_cells": _cells,
        "tell_gaps": _gaps,
        "tell_hidden": _hidden,
        "tell_moves": _moves,
    }
    return answers[question](table), None


def last_move(before: Table | None, move: Move | None) -> str:
    if before is None or move is None:
        return tr("No move has been made yet.")
    return tr("The last move was: {move}.", move=describe(before, move))


def chances(winnable: bool | None, way_back: str) -> str:
    if winnable is None:
        return tr("I can't tell. I found no win, but I could not try everything.")
    if winnable:
        return tr("Yes, this game can be won.")
    return tr("No, this game can't be won now. Say “{phrase}”.", phrase=way_back)


def whole_table(table: Table) -> str:
    has = table.rules.of_kind
    parts = (
        _columns(table, table.numbers, hidden=False) if table.numbers else free_cards(table),
        has[PileKind.CELL] and _cells(table),
        has[PileKind.WASTE] and waste(table),
        has[PileKind.FOUNDATION] and not table.rules.pairs and foundations(table),
    )
    return " ".join(part for part in parts if part)


def free_cards(table: Table) -> str:
    """From left to right."""
    places, slots = table.rules.places, table.rules.of_kind[PileKind.SLOT]
    free = (
        table.piles[n].top for n in sorted(slots, key=lambda n: places[n].x) if not table.is_overlapped(n)
    )
    return tr("Free: {cards}.", cards=cards) if (cards := card_names(filter(None, free))) else ""


def waste(table: Table) -> str:
    if table.waste:
        return tr("The {card} is on the waste.", card=card_name(table.waste[-1]))
    return tr("The waste is empty.") if table.rules.of_kind[PileKind.WASTE] else tr("This game has no waste.")


def foundations(table: Table) -> str:
    rules = table.rules
    if not rules.builds_suits:
        return tr_plural(
            "{count} card has been cleared.", "{count} cards have been cleared.", rules.cleared(table)
        )
    if tops := [pile.top for pile in table.of_kind(PileKind.FOUNDATION) if pile.top]:
        return tr("On the foundations: {cards}.", cards=card_names(tops))
    return tr("The foundations are empty.")


def _stock(table: Table) -> str:
    if not table.rules.of_kind[PileKind.STOCK]:
        return tr(NO_STOCK.why)
    return tr_plural(
        "{count} card is left in the stock.", "{count} cards are left in the stock.", len(table.stock)
    )


def _cells(table: Table) -> str:
    if not (cells := table.of_kind(PileKind.CELL)):
        return tr("This game has no cells.")
    held = [pile.top for pile in cells if pile.top]
    free = tr_plural("{count} cell is free.", "{count} cells are free.", len(cells) - len(held))
    return " ".join([tr("In the cells: {cards}.", cards=card_names(held)), free]) if held else free


def _gaps(table: Table) -> str:
    gaps = [str(number) for number in table.numbers if table.top(number) is None]
    if not gaps:
        return tr("There is no empty column.")
    return tr_plural(
        "Column {numbers} is empty.", "Columns {numbers} are empty.", len(gaps), numbers=", ".join(gaps)
    )


def _hidden(table: Table) -> str:
    total = tr_plural("{count} card is face down.", "{count} cards are face down.", table.face_down)
    each = (
        tr("Column {number}: {cards}.", number=number, cards=len(pile.hidden))
        for number, pile in enumerate(table.columns, 1)
        if pile.hidden
    )
    return " ".join([total, *each])


def _moves(table: Table) -> str:
    likely = likely_moves(table) - {DEAL}
    moves = [describe(table, move) for move in likeliest_first(table) if move in likely]
    if not moves:
        return (
            tr("No card has a useful move.")
            if table.obstacle(DEAL)
            else tr("No card has a useful move. You can deal.")
        )
    more = len(moves[MOST_TOLD:])
    rest = tr_plural("There is {count} more.", "There are {count} more.", more) if more else ""
    return " ".join([tr("You can play: {moves}.", moves="; ".join(moves[:MOST_TOLD])), rest]).strip()


def _column_or_row(table: Table, asked: list[int]) -> tuple[str, Card | None]:
    numbers = table.numbers or range(1, len(_rows(table)) + 1)
    if not (there := [number for number in asked or numbers if number in numbers]):
        return tr("There is no column {number}.", number=asked[0]), None
    if table.numbers:
        return _columns(table, there), table.top(there[0]) if len(there) == 1 else None
    return " ".join(_row(table, number) for number in there), None


def _columns(table: Table, numbers: Collection[int], hidden: bool = True) -> str:
    def column(number: int) -> str:
        down, shown = table.column(number)
        if not shown:
            return tr("Column {number} is empty.", number=number)
        cards, run = card_names(shown), table.rules.run_at_the_end(shown)
        if len(numbers) > 1 and run > 2:
            last = tr("{first} down to {last}", first=card_name(shown[-run]), last=card_name(shown[-1]))
            cards = ", ".join([*map(card_name, shown[:-run]), last])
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


def _rows(table: Table) -> list[list[int]]:
    """The slots, from the top down."""
    places, slots = table.rules.places, table.rules.of_kind[PileKind.SLOT]
    return [[n for n in slots if places[n].y == y] for y in sorted({places[n].y for n in slots})]


def _row(table: Table, number: int) -> str:
    piles = [table.piles[n] for n in _rows(table)[number - 1] if table.piles[n].size]
    cards = ", ".join(card_name(pile.top) if pile.top else tr("face down") for pile in piles)
    return tr("Row {number}: {cards}.", number=number, cards=cards or tr("cleared"))


def _where(table: Table, named: Named) -> tuple[str, Card | None]:
    """A face-down card and one in the stock get the same answer."""
    ranks, suits = named.get("value"), named.get("suit")
    cards = [
        c
        for c in table.rules.pack
        if str(c.rank) in (ranks or [str(c.rank)]) and c.suit.lower() in (suits or c.suit.lower())
    ]
    seen = {card: place for card in cards if (place := _place(table, card))}
    if not seen:
        return capitalised(tr("{card} is not in view.", card=as_named(ranks, suits))), None
    # Twins lie in no order of their own, which would tell of the deck.
    sentences = sorted(seen.values()) if cards[0].copy else seen.values()
    return " ".join(dict.fromkeys(sentences)), next(iter(seen)) if len(seen) == 1 else None


def _place(table: Table, card: Card) -> str | None:
    name, index = card_name(card), table.pile_of(card)
    match table.kind_of(card):
        case PileKind.COLUMN:
            return tr("The {card} is in column {number}.", card=name, number=table.column_of(card))
        case PileKind.SLOT if index is not None:
            row = next(number for number, slots in enumerate(_rows(table), 1) if index in slots)
            over = [table.piles[n].top for n in table.rules.overlapping[index]]
            if cards := card_names(filter(None, over)):
                return tr(
                    "The {card} is in row {number}, under: {cards}.", card=name, number=row, cards=cards
                )
            return tr("The {card} is free, in row {number}.", card=name, number=row)
        case PileKind.CELL:
            return tr("The {card} is in a cell.", card=name)
        case PileKind.FOUNDATION if table.rules.builds_suits:
            return tr("The {card} is on its foundation.", card=name)
        case PileKind.FOUNDATION:
            return tr("The {card} has been cleared.", card=name)
    return waste(table) if table.waste[-1:] == (card,) else None

"""Cards and moves, and why the rules forbid them, in plain words."""

from collections.abc import Collection, Iterable, Mapping

from grammar_learner.frames import Frame
from patience_app.game.cards import FULL_DECK, Card
from patience_app.game.moves import Move
from patience_app.game.places import PileKind
from patience_app.game.table import Table
from patience_app.language.frames import SUIT, action_frame
from patience_app.messages import capitalised, tr, tr_later

_RANKS = (
    *(tr_later("ace"), tr_later("two"), tr_later("three"), tr_later("four"), tr_later("five")),
    *(tr_later("six"), tr_later("seven"), tr_later("eight"), tr_later("nine"), tr_later("ten")),
    *(tr_later("jack"), tr_later("queen"), tr_later("king")),
)
_SUITS = {"C": tr_later("clubs"), "D": tr_later("diamonds"), "H": tr_later("hearts"), "S": tr_later("spades")}


def rank_name(rank: int) -> str:
    return tr(_RANKS[rank - 1])


def suit_name(suit: str) -> str:
    return tr(_SUITS[suit.upper()])


def card_name(card: Card) -> str:
    return tr("{rank} of {suit}", rank=rank_name(card.rank), suit=suit_name(card.suit))


def card_names(cards: Iterable[Card]) -> str:
    return ", ".join(map(card_name, cards))


def describe(table: Table, move: Move) -> str:
    """It is also a command for the move."""
    if move.card is None:
        return tr("deal") if table.stock else tr("turn the waste over")
    source, target = table.column_of(move.card), table.target(move)
    text = describe_frame(action_frame(table, move), move.column)
    if move.card.copy and move.column and source:  # A twin is told by where it lies.
        text = tr("{card} from column {source}", card=card_name(move.card), source=source)
        if target:
            return tr(
                "{card} on {target} in column {number}", card=text, target=card_name(target), number=move.to
            )
        return tr("{card} to column {number}", card=text, number=move.to)
    return text


def describe_frame(frame: Frame, column: int | None = None) -> str:
    """A move as it was stored, when its table may be long gone."""
    slots = frame.slots
    card, target = (
        card_name(Card(int(slots[f"{end}_value"]), slots[f"{end}_suit"].upper()))
        if f"{end}_suit" in slots
        else ""
        for end in ("from", "to")
    )
    if not card:
        return tr("deal")
    if "to_pair" in slots:
        return tr("{card} and {target}", card=card, target=target) if target else tr("{card} away", card=card)
    if "to_foundation" in slots:
        return tr("{card} to the foundation", card=card)
    if "to_cell" in slots:
        return tr("{card} to a cell", card=card)
    if target:
        return tr("{card} on {target}", card=card, target=target)
    if column:
        return tr("{card} to column {number}", card=card, number=column)
    return tr("{card} on an empty column", card=card)


def as_named(ranks: Collection[str] | None, suits: Collection[str] | None) -> str:
    """A card, no more exactly than the player named it."""
    if not ranks or len(ranks) > 1:
        return tr("that card")
    rank, suits = int(min(ranks)), set(suits or ())
    if len(suits) == 1:
        return tr("the {card}", card=card_name(Card(rank, min(suits).upper())))
    if suits == set(SUIT.groups["red"]):
        return tr("the red {rank}", rank=rank_name(rank))
    if suits == set(SUIT.groups["black"]):
        return tr("the black {rank}", rank=rank_name(rank))
    return tr("the {card}", card=rank_name(rank))


def named_card(named: Mapping[str, frozenset[str]], end: str) -> str:
    return as_named(named.get(f"{end}_value"), named.get(f"{end}_suit"))


def explain(table: Table, move: Move, named: Mapping[str, frozenset[str]] | None = None) -> str:
    """Why the move is illegal, as a sentence. Of a spoken move, it names only what was `named`."""
    obstacle = table.obstacle(move)
    assert obstacle
    if named is None:
        named = {slot: frozenset({value}) for slot, value in action_frame(table, move).filled}
    why = obstacle.why if len(named.get("to_value", ())) == 1 else obstacle.vaguely or obstacle.why
    return capitalised(tr(why, card=named_card(named, "from"), target=named_card(named, "to")))


def explain_absent(table: Table, named: Mapping[str, frozenset[str]]) -> str | None:
    """Why a command cannot be played, if it names something that the table does not offer."""
    rules, free, numbers = table.rules, table.within_reach(), table.numbers
    tops = [pile.top for pile in table.columns or table.of_kind(PileKind.WASTE) if pile.top]
    if cards := _lacking(named, "from", free):
        return _none_to_move(cards)
    if cards := _lacking(named, "to", free if rules.pairs else tops):
        return _none_to_move(cards) if rules.pairs else _none_to_build_on(cards)
    if named.keys() & {"from_cell", "to_cell"} and not rules.of_kind[PileKind.CELL]:
        return tr("This game has no cells.")
    if "to_columnempty" in named and all(pile.shown for pile in table.columns):
        return tr("There is no empty column.")
    if "from_hand" in named and not table.waste:
        return tr("There is no card on the waste.")
    for end in ("from", "to"):
        if len(columns := [int(number) for number in named.get(f"{end}_column", ())]) == 1:
            if columns[0] not in numbers:
                return tr("There is no column {number}.", number=columns[0])
            if end == "from" and table.top(columns[0]) is None:
                return tr("Column {number} is empty.", number=columns[0])
    return None


def _lacking(named: Mapping[str, frozenset[str]], end: str, offered: Iterable[Card]) -> list[Card]:
    """The cards of the one rank that is named, unless any of them is on offer."""
    ranks, suits = named.get(f"{end}_value", frozenset()), named.get(f"{end}_suit")
    cards = [c for c in FULL_DECK if str(c.rank) in ranks and (not suits or c.suit.lower() in suits)]
    return cards if len(ranks) == 1 and not set(cards) & {card.face for card in offered} else []


def _none_to_move(cards: list[Card]) -> str:
    if len(cards) == 1:
        return tr("The {card} is not free to move.", card=card_name(cards[0]))
    return tr("No {kind} is free to move.", kind=_kind(cards))


def _none_to_build_on(cards: list[Card]) -> str:
    if len(cards) == 1:
        return tr("The {card} is not free to build on.", card=card_name(cards[0]))
    return tr("No {kind} is free to build on.", kind=_kind(cards))


def _kind(cards: list[Card]) -> str:
    rank = rank_name(cards[0].rank)
    if len(cards) > 2:
        return rank
    return tr("red {rank}", rank=rank) if cards[0].red else tr("black {rank}", rank=rank)

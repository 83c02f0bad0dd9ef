"""Cards and moves, and why the rules forbid them, in plain words."""

from collections.abc import Collection, Iterable, Mapping

from grammar_learner.frames import Frame
from patience_app.game.cards import FULL_DECK, Card
from patience_app.game.moves import COLUMNS, FOUNDATION, Move
from patience_app.game.table import Obstacle, Table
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
    return _placed(move.card, move.to == FOUNDATION, table.target(move), move.to)


def describe_frame(frame: Frame) -> str:
    """A move as it was stored, when its table is long gone."""
    slots = frame.slots
    card, target = (
        Card(int(slots[f"{end}_value"]), slots[f"{end}_suit"].upper()) if f"{end}_suit" in slots else None
        for end in ("from", "to")
    )
    return _placed(card, "to_foundation" in slots, target, None) if card else tr("deal")


def _placed(card: Card, up: bool, target: Card | None, column: int | None) -> str:
    name = card_name(card)
    if up:
        return tr("{card} to the foundation", card=name)
    if target:
        return tr("{card} on {target}", card=name, target=card_name(target))
    if column:
        return tr("{card} to column {number}", card=name, number=column)
    return tr("{card} on an empty column", card=name)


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
    if move.card is None:
        return tr("There are no cards left to deal.")
    if named is None:
        named = {slot: frozenset({value}) for slot, value in action_frame(table, move).filled}
    card, target = named_card(named, "from"), named_card(named, "to")
    match table.obstacle(move):
        case Obstacle.OUT_OF_REACH:
            text = tr("{card} is not free to move.", card=card)
        case Obstacle.ALREADY_THERE:
            text = tr("{card} is already there.", card=card)
        case Obstacle.COVERED:
            text = tr("{card} has other cards on it.", card=card)
        case Obstacle.NOT_NEXT_ON_FOUNDATION:
            text = tr("{card} can't go up yet: the lower cards of its suit go first.", card=card)
        case Obstacle.NOT_A_KING:
            text = tr("{card} can't go in an empty column: only a king can.", card=card)
        case _ if len(named.get("to_value", ())) != 1:
            text = tr("{card} can't go there: it must be one lower, in the other colour.", card=card)
        case Obstacle.SAME_COLOUR if move.card.red:
            text = tr("{card} can't go on {target}: they are both red.", card=card, target=target)
        case Obstacle.SAME_COLOUR:
            text = tr("{card} can't go on {target}: they are both black.", card=card, target=target)
        case _:
            text = tr(
                "{card} can't go on {target}: it must be one lower, in the other colour.",
                card=card,
                target=target,
            )
    return capitalised(text)


def explain_absent(table: Table, named: Mapping[str, frozenset[str]]) -> str | None:
    """Why a command cannot be played, if it names something that the table does not offer."""
    tops = [card for number in COLUMNS if (card := table.top(number))]
    if cards := _lacking(named, "from", table.within_reach()):
        return _none_to_move(cards)
    if cards := _lacking(named, "to", tops):
        return _none_to_build_on(cards)
    if "to_columnempty" in named and len(tops) == len(COLUMNS):
        return tr("There is no empty column.")
    if "from_hand" in named and not table.waste:
        return tr("There is no card on the waste.")
    columns = sorted(named.get("from_column", ()))
    if len(columns) == 1 and table.top(int(columns[0])) is None:
        return tr("Column {number} is empty.", number=columns[0])
    return None


def _lacking(named: Mapping[str, frozenset[str]], end: str, offered: Iterable[Card]) -> list[Card]:
    """The cards of the one rank that is named, unless any of them is on offer."""
    ranks, suits = named.get(f"{end}_value", frozenset()), named.get(f"{end}_suit")
    cards = [c for c in FULL_DECK if str(c.rank) in ranks and (not suits or c.suit.lower() in suits)]
    return cards if len(ranks) == 1 and not set(cards) & set(offered) else []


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

"""Moves, and why the rules forbid them, in plain words."""

from collections.abc import Collection, Mapping

from grammar_learner.frames import Frame
from patience_app.game.cards import FULL_DECK, Card
from patience_app.game.moves import COLUMNS, FOUNDATION, Move
from patience_app.game.table import Obstacle, Table
from patience_app.language.frames import SUIT, action_frame

RANK_NAMES = (
    *("ace", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "jack", "queen", "king"),
)
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


def rank_name(rank: int) -> str:
    return RANK_NAMES[rank - 1]


def suit_name(suit: str) -> str:
    return SUIT_NAMES[suit]


def card_name(card: Card) -> str:
    return f"{RANK_NAMES[card.rank - 1]} of {SUIT_NAMES[card.suit]}"


def describe(table: Table, move: Move) -> str:
    if move.card is None:
        return "deal" if table.stock else "turn the waste over"
    if move.to == FOUNDATION:
        return f"{card_name(move.card)} to the foundation"
    target = table.target(move)
    return f"{card_name(move.card)} " + (f"on {card_name(target)}" if target else f"to column {move.to}")


def describe_frame(frame: Frame) -> str:
    """A move as it was stored, when its table is long gone."""
    slots = frame.slots
    card, target = (
        card_name(Card(int(slots[f"{end}_value"]), slots[f"{end}_suit"].upper()))
        if f"{end}_suit" in slots
        else ""
        for end in ("from", "to")
    )
    if not card:
        return "deal"
    return f"{card} " + (
        "to the foundation" if "to_foundation" in slots else f"on {target or 'an empty column'}"
    )


def as_named(ranks: Collection[str] | None, suits: Collection[str] | None) -> str:
    """A card, no more exactly than the player named it."""
    rank = RANK_NAMES[int(min(ranks)) - 1] if ranks and len(ranks) == 1 else ""
    colour = next((name for name, group in SUIT.groups.items() if set(suits or ()) == set(group)), "")
    if rank and suits and len(suits) == 1:
        return f"the {rank} of {SUIT_NAMES[min(suits).upper()]}"
    return f"the {colour} {rank}".replace("  ", " ") if rank else "that card"


def named_card(named: Mapping[str, frozenset[str]], end: str) -> str:
    return as_named(named.get(f"{end}_value"), named.get(f"{end}_suit"))


def explain(table: Table, move: Move, named: Mapping[str, frozenset[str]] | None = None) -> str:
    """Why the move is illegal, as a sentence. Of a spoken move, it names only what was `named`."""
    if move.card is None:
        return "There are no cards left to deal."
    if named is None:
        named = {slot: frozenset({value}) for slot, value in action_frame(table, move).filled}
    card, target = named_card(named, "from").capitalize(), named_card(named, "to")
    onto = f"{card} can't go " + ("there" if target == "that card" else f"on {target}")
    match table.obstacle(move):
        case Obstacle.OUT_OF_REACH:
            return f"{card} is not free to move."
        case Obstacle.ALREADY_THERE:
            return f"{card} is already there."
        case Obstacle.COVERED:
            return f"{card} has other cards on it."
        case Obstacle.NOT_NEXT_ON_FOUNDATION:
            return f"{card} can't go up yet: the lower cards of its suit go first."
        case Obstacle.NOT_A_KING:
            return f"{card} can't go in an empty column: only a king can."
        case Obstacle.SAME_COLOUR:
            return f"{onto}: they are both {'red' if move.card.red else 'black'}."
        case _:
            return f"{onto}: it must be one lower, in the other colour."


def explain_absent(table: Table, named: Mapping[str, frozenset[str]]) -> str | None:
    """Why a command cannot be played, if it names something that the table does not offer."""
    tops = [card for number in COLUMNS if (card := table.top(number))]
    for end, offered, fault in (("from", table.within_reach(), "to move"), ("to", tops, "to build on")):
        ranks, suits = named.get(f"{end}_value", frozenset()), named.get(f"{end}_suit")
        cards = [c for c in FULL_DECK if str(c.rank) in ranks and (not suits or c.suit.lower() in suits)]
        if len(ranks) == 1 and not set(cards) & set(offered):
            if len(cards) == 1:
                return f"The {card_name(cards[0])} is not free {fault}."
            colour = "" if len(cards) > 2 else "red " if cards[0].red else "black "
            return f"No {colour}{RANK_NAMES[cards[0].rank - 1]} is free {fault}."
    if "to_columnempty" in named and len(tops) == len(COLUMNS):
        return "There is no empty column."
    if "from_hand" in named and not table.waste:
        return "There is no card on the waste."
    columns = sorted(named.get("from_column", ()))
    if len(columns) == 1 and table.top(int(columns[0])) is None:
        return f"Column {columns[0]} is empty."
    return None

"""Resolve orders and other acts against the table and the last turns."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from grammar_learner.frames import Frame
from grammar_learner.gate import ReadingKind
from patience_app.game import runs
from patience_app.game.cards import Card
from patience_app.game.move_priors import distinct, is_useful
from patience_app.game.moves import DEAL, FOUNDATION, Move
from patience_app.game.places import PileKind, positions
from patience_app.game.table import Table
from patience_app.language import acts
from patience_app.language.controls import CHANCES, NUMBERS, QUESTIONS
from patience_app.language.frames import COLUMN, action_frames
from patience_app.language.orders import Order, Slots
from patience_app.language.table_answers import last_move, tell
from patience_app.messages import tr
from patience_app.understanding.intents import Intent, to_play, to_work
from patience_app.understanding.situation import Situation

MOST_TIMES = 24
NO_RIVAL = 0.01  # A move that gains nothing, against one that the same words fit and that does.
VAGUE = 0.15  # What is left of a move whose card was not named, or not in a known word.


class Way(NamedTuple):
    """One way to carry out some orders, as far as the rules allow."""

    steps: tuple[tuple[Move, ...], ...]  # For each order. The first that is missing is the illegal one.
    share: float
    table: Table  # As those steps leave it.


def ways(orders: Sequence[Order], deals: Sequence[int], situation: Situation) -> Iterator[Way]:
    """`deals` has, for each order, how many it would be. Shares sum to under 1 if words were vague."""
    goes_up = any("to_foundation" in order.slots for order in orders[1:])
    found = list(_steps(orders[0], deals[0], situation, goes_up))
    if not found:
        yield Way((), 1.0, situation.table)
    for moves, share in found:
        after = situation
        for move in moves:
            after = after.after(move)
        for rest in ways(orders[1:], deals[1:], after) if orders[1:] else [Way((), 1.0, after.table)]:
            yield Way((moves, *rest.steps), share * rest.share, rest.table)


def deals_for(times: int | None, cards: int | None, table: Table) -> int:
    return min(MOST_TIMES, (times or 1) * ceil((cards or 1) / table.rules.draw))


def _steps(
    order: Order, deals: int, situation: Situation, goes_up: bool
) -> Iterator[tuple[tuple[Move, ...], float]]:
    table, last = situation.table, situation.last
    if order.is_deal:
        for _ in range(deals):
            if table.obstacle(DEAL):
                return
            table = table.play(DEAL)
        yield (DEAL,) * deals, 1.0
        return
    chances = {
        move: chance
        for move, frames in card_moves(table).items()
        if any(map(order.allows, frames)) and (chance := _by_reference(order, move, situation))
    }
    chances = chances or dict.fromkeys(_further_on(order, situation), 1.0)
    fitting = {move: chances[move] for move in distinct(table, chances)}
    if order.every and fitting:
        moves = tuple({move.card: move for move in reversed(fitting)}.values())[::-1]
        yield from [(moves, 1.0)] if all(move == Move(move.card) for move in moves) else []
        return
    # A card that is named with no place goes the way of its neighbours, as in "and the two".
    up = not order.names("T") and (goes_up or bool(last and last.card and last.to == FOUNDATION))
    wishes = {
        move: chance * (1 if is_useful(table, move) and (move.to == FOUNDATION or not up) else NO_RIVAL)
        for move, chance in fitting.items()
    }
    for move, wish in wishes.items():
        yield (move,), wish / sum(wishes.values()) * max(fitting.values()) * VAGUE**order.unknown


def _further_on(order: Order, situation: Situation) -> Iterator[Move]:
    """Only if the words can mean no card in view. They may else be an illegal move, which must be refused."""
    table = situation.table
    for move in () if order.every or order.has(acts.ONTO_IT) else situation.further_on:
        waiting = next(card for card in move.cards if table.kind_of(card) in (None, PileKind.WASTE))
        for frame, end in zip(action_frames(table, move), _ends(move, waiting), strict=False):
            ranks, suits = (order.slots.get(f"{end}_{concept}") for concept in ("value", "suit"))
            in_view = (card for card in table.within_reach() if ranks and str(card.rank) in ranks)
            if ranks and order.allows(frame) and all(suits and c.suit.lower() not in suits for c in in_view):
                yield move


def _ends(move: Move, card: Card) -> tuple[str, str]:
    """Which end of each of the move's frames the card is."""
    return ("from", "to") if card == move.card else ("to", "from")


def _by_reference(order: Order, move: Move, situation: Situation) -> float:
    """How well the move suits what the order leaves to the last turn."""
    table, last, topic = situation.table, situation.last, situation.topic
    if order.has(acts.ONTO_IT) and not order.names("T"):
        places = move.cards if move.partner else (table.target(move),)
        return float(not ({topic, last and last.card} - {None}).isdisjoint(places))
    if order.names("F"):
        return 1.0
    if {topic, last and last.card}.intersection(move.cards):
        return VAGUE**2 if situation.hint and move != situation.hint and not order.names("T") else 1.0
    if order.has(acts.IT):
        return 0.0 if topic else 1.0 if order.names("T") else VAGUE
    return VAGUE


@lru_cache(maxsize=32)
def card_moves(table: Table) -> dict[Move, list[Frame]]:
    return {move: action_frames(table, move) for move in table.legal_moves() if move.card}


def intent_of(act: str, situation: Situation, slots: Slots | None = None, times: int = 1) -> Intent | None:
    """For any act but an order. None if there is nothing that it could mean just now."""
    offer, named = situation.offer, {slot.partition("_")[2]: values for slot, values in (slots or {}).items()}
    if act == "undo" and slots and not _was_last(slots, situation):
        return None  # As in "put the five back", when another card has moved since.
    if act in offer.names:
        return to_work(act, min(times, MOST_TIMES) if act in ("undo", "redo") else 1)
    if act in QUESTIONS and (offer.moves or ("yes" in offer.names and not offer.labels_only)):
        columns = (named.get("column") or named.get("value") or frozenset()) & set(COLUMN.values)
        if not {"tell_where": named, "tell_column": columns}.get(act, True):
            return None
        answer, about = answer_to(act, situation, named | {"column": columns})
        return Intent(ReadingKind.CONTROL, answer=answer, about=about)
    if not offer.moves:
        return None
    if act in (acts.REGRET, acts.EXCLAMATION):
        if "yes" in offer.names or situation.options:
            return intent_of("no", situation)
        undo = intent_of("undo", situation) if situation.just_moved else None
        return undo and undo._replace(only_asks=act == acts.EXCLAMATION)
    if situation.options:
        picked = _described(act, named, situation)
        return pick(picked[0], situation) if len(picked) == 1 else None
    return _run(act, situation)


def answer_to(question: str, situation: Situation, named: Slots) -> tuple[str, Card | None]:
    if question == CHANCES:
        return tr("Let me see."), None
    if question == "tell_last":
        return last_move(situation.before, situation.last), situation.last and situation.last.card
    return tell(situation.table, question, named)


def _was_last(slots: Slots, situation: Situation) -> bool:
    card = Order(slots={slot: values for slot, values in slots.items() if slot.startswith("from_")})
    before, last = situation.before, situation.last
    return bool(before and last and any(map(card.allows, action_frames(before, last))))


def run_of(control: str, table: Table) -> tuple[Move, ...]:
    return tuple(runs.all_up(table) if control == acts.ALL_UP else runs.deals_until_a_move(table))


def pick(move: Move, situation: Situation) -> Intent:
    return to_work(NUMBERS[situation.options.index(move)])


def _run(act: str, situation: Situation) -> Intent | None:
    table, hint = situation.table, situation.hint
    if act == acts.TAKE_HINT:
        return to_play(hint) if hint else None
    if act == acts.AGAIN:
        return to_play(DEAL) if situation.last == DEAL and not table.obstacle(DEAL) else None
    return _the_other(act, situation) if act in (acts.OTHER_ONE, acts.TWIN) else None


def _the_other(act: str, situation: Situation) -> Intent | None:
    """The last card's twin goes the same way, or the last move gives way to its one rival."""
    last, replaces = situation.last, act == acts.OTHER_ONE
    if not (situation.before and last and last.card) or (replaces and not situation.just_moved):
        return None
    alike = [
        move
        for move in card_moves(situation.before if replaces else situation.table)
        if move.card
        and (move.card.rank, move.to == FOUNDATION) == (last.card.rank, last.to == FOUNDATION)
        and ((move.card == last.card) != (move.to == last.to) if replaces else move.card != last.card)
    ]
    return to_play(*alike)._replace(takes_back=replaces) if len(alike) == 1 else None


def _described(act: str, named: Slots, situation: Situation) -> list[Move]:
    """The numbered moves that an answer such as "hearts" or "the one on the left" fits."""
    table, options = situation.table, list(situation.options)
    if act == acts.LAST or (act == acts.OTHER_ONE and len(options) == 2):
        return options[-1:]
    if act == acts.DESCRIBED and named:
        ends = [Order(slots={f"{end}_{c}": values for c, values in named.items()}) for end in ("from", "to")]
        fitting = [[m for m in options if any(map(end.allows, action_frames(table, m)))] for end in ends]
        # "Hearts" tells the options apart only where they differ.
        return list(dict.fromkeys(m for moves in fitting if len(moves) < max(2, len(options)) for m in moves))
    if act not in (acts.LEFTMOST, acts.RIGHTMOST):
        return []
    across, shared = positions(table.rules.places, situation.left_handed), set(options[0].cards)
    shared = shared.intersection(*(move.cards for move in options))
    places = {move: across[_differs_at(table, move, shared)] for move in options}
    edge = (min if act == acts.LEFTMOST else max)(places.values())
    return [move for move in options if places[move] == edge]


def _differs_at(table: Table, move: Move, shared: set[Card]) -> int:
    """The pile that sets a move apart from others with the `shared` cards: its card's, or its goal."""
    own = [table.pile_of(card) for card in move.cards if card not in shared]
    found = (*own, table.destination(move), *table.rules.of_kind[PileKind.STOCK])
    return next(index for index in found if index is not None)

"""From a sentence's tags to its orders: one for each move or deal, with any correction applied."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, Self

from grammar_learner.examples import Words
from grammar_learner.frames import Frame
from grammar_learner.language.examples import Word
from grammar_learner.language.features import CORRECTS
from grammar_learner.language.generator import BEGINS
from patience_app.game.table import Table
from patience_app.language import acts
from patience_app.language.frames import COLUMN, MOVECARD, family

Slots = dict[str, frozenset[str]]  # Each slot that was named, with the values that its words allow.
Meaning = Callable[[str], Word | None]

PLURAL = "many"  # The class of "aces", which asks for every such card.
_CONCEPTS = {slot.name: slot.concept for slot in MOVECARD.slots}
_PART_OF_ORDER = {*acts.SLOTS, acts.IT, acts.ONTO_IT, acts.ACROSS, acts.DEALS, acts.TIMES, acts.CARDS}
_AS_PARTNER = {"Fv": "Tv", "Fs": "Ts", "Fw": "Tw", acts.IT: acts.ONTO_IT}


class Layout(NamedTuple):
    """What the same words mean differently by, from game to game."""

    columns: int = 7
    pairs: bool = False

    @classmethod
    def of(cls, table: Table) -> Self:
        return cls(len(table.numbers), table.rules.pairs)

    def numbers(self, values: Sequence[str]) -> list[str]:
        """A word for a column may count from the right, as -1 does, or be for the middle."""
        return [
            str(n)
            for n in range(1, len(COLUMN.values) + 1)
            if str(n) in values
            or (n <= self.columns and str(n - self.columns - 1) in values)
            or ("middle" in values and abs(2 * n - self.columns - 1) <= 1)
        ]


@dataclass
class Order:
    tagged: dict[int, str] = field(default_factory=dict)  # By the place of each word that counts.
    retracted: set[int] = field(default_factory=set)
    slots: Slots = field(default_factory=dict)
    unknown: int = 0  # Words that stand for a value, but none that the language knows.
    every: bool = False
    last: bool = False  # As the deal is in "before you deal, ace up".

    def has(self, tag: str) -> bool:
        return tag in self.tagged.values()

    def names(self, side: str) -> bool:
        """Whether it says more than "it" of the card ("F") or of its place ("T")."""
        return any(tag[0] == side and tag not in (acts.IT, acts.ONTO_IT) for tag in self.tagged.values())

    @property
    def is_deal(self) -> bool:
        return self.has(acts.DEALS) and not (self.names("F") or self.names("T"))

    def allows(self, frame: Frame) -> bool:
        slots = frame.slots
        if not slots or self.is_deal:
            return not slots and self.is_deal
        if "to_foundation" in slots:  # "The spades pile" is that even while it is empty.
            slots["to_suit"] = slots["from_suit"]
        if family(frame):  # However a player puts it, there is only one way for the card to go.
            slots.setdefault("to_waste" if "to_foundation" in slots else "to_foundation", "1")
        across = "to_column" in slots or "to_waste" in slots or not self.has(acts.ACROSS)
        return across and all(slots.get(slot) in values for slot, values in self.slots.items())


@lru_cache(maxsize=2048)
def orders_in(words: Words, tags: tuple[str, ...], meaning: Meaning, layout: Layout) -> list[Order] | None:
    """None if the last is called off, by a correction that nothing follows."""
    orders: list[Order] = []
    order, stale = Order(), set[int]()
    correcting = reorders = postpones = False
    for place, given in enumerate(tags):
        tag = given.removeprefix(BEGINS)
        if tag == CORRECTS and order.tagged:
            stale, correcting = set(order.tagged), True
            order.retracted |= set(range(max(order.tagged) + 1, place + 1))
        reorders |= tag == acts.REORDERS
        postpones |= tag == acts.POSTPONES
        if tag not in _PART_OF_ORDER:
            continue
        # Once a move is whole, another rank for its card can only begin the next.
        ranks = {meaning(words[n]) for n, one in order.tagged.items() if one == tag == "Fv"}
        another = ranks and meaning(words[place]) not in ranks and order.names("T") and not stale
        if given != tag or another or not orders:
            orders = [one for one in orders if not (correcting and one is order)]
            order, stale = Order(retracted={place - 1} if correcting else set(), last=postpones), set()
            orders.insert(len(orders) - reorders, order)
            reorders = postpones = False
        # A new suit mends only the suit. Anything else replaces all that was said of its side.
        mended = {
            n for n in stale if order.tagged[n] == tag or (tag[1:] != "s" and order.tagged[n][0] == tag[0])
        }
        order.tagged = {n: one for n, one in order.tagged.items() if n not in mended} | {place: tag}
        order.retracted |= set(range(min(mended), max(mended) + 1)) - set(order.tagged) if mended else set()
        stale, correcting = stale - mended, False
    orders.sort(key=lambda one: one.last)
    orders = _in_pairs(orders) if layout.pairs else orders
    for order in orders:
        _fill(order, words, meaning, layout)
    # A move that is said over again is still one move.
    said = [(order.slots, set(order.tagged.values())) for order in orders]
    return None if correcting else [o for n, o in enumerate(orders) if o.is_deal or said[n] not in said[:n]]


def _in_pairs(orders: list[Order]) -> list[Order]:
    """As in "five and eight". Each would else go with whatever partner it has."""
    paired: list[Order] = []
    for order in orders:
        if paired and all(
            not one.is_deal and set(_AS_PARTNER.values()).isdisjoint(one.tagged.values())
            for one in (paired[-1], order)
        ):
            paired[-1].tagged |= {place: _AS_PARTNER.get(tag, tag) for place, tag in order.tagged.items()}
            paired[-1].retracted |= order.retracted
        else:
            paired.append(order)
    return paired


def _fill(order: Order, words: Words, meaning: Meaning, layout: Layout) -> None:
    unknown = set()
    for place, tag in order.tagged.items():
        if not (slot := acts.SLOTS.get(tag)):
            continue
        concept, word = _CONCEPTS[slot], meaning(words[place])
        if concept.generic == 1:
            order.slots[slot] = frozenset(concept.values)
            continue
        named = () if word is None else layout.numbers(word.values) if concept is COLUMN else word.values
        if word and (values := frozenset(named).intersection(concept.values)):
            # "Red" and "hearts" narrow each other. Of two ranks, the first was a false start.
            order.slots[slot] = order.slots.get(slot, values) & values or values
            order.every |= word.kind == PLURAL
        else:
            unknown.add(slot)
    if {"from_cell", "from_column"} <= order.slots.keys():  # As in "cell two".
        order.slots["from_cell"] = order.slots.pop("from_column")
    order.unknown = len(unknown - order.slots.keys())


def number_in(words: Words, tags: Sequence[str], tag: str, meaning: Meaning) -> int | None:
    """That of the words with this tag: "twenty three", "six hundred and ten", or digits one by one."""
    named = (
        meaning(word) for word, given in zip(words, tags, strict=True) if given.removeprefix(BEGINS) == tag
    )
    values = [int(word.values[0][:9]) for word in named if word and word.values[0].isdecimal()]
    thousands = rest = room = (
        0  # After "twenty" there is room for a number below 10, but not after "two zero".
    )
    for value in values:
        if value == 1000:
            thousands, rest, room = max(rest, 1) * value, 0, 0
        elif value == 100:
            rest, room = max(rest, 1) * value, value
        else:
            rest = rest + value if 0 < value < room else rest * 10 ** len(str(value)) + value
            room = 10 if value >= 20 and value % 10 == 0 else 0
    return thousands + rest if values else None

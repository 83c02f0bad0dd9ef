"""Cards and decks, and their notation: "TH" is the ten of hearts, and "TH2" its second twin."""

from collections import Counter
from typing import NamedTuple

from patience_app.errors import PatienceError

RANKS = "A23456789TJQK"
SUITS = "CDHS"
ACE, KING = 1, 13
MOST_TWINS = 8


class Card(NamedTuple):
    rank: int
    suit: str
    copy: int = 0  # From 1, in a pack that has twins.

    @property
    def red(self) -> bool:
        return self.suit in "DH"

    @property
    def face(self) -> "Card":
        """All that a player can see of it."""
        return Card(self.rank, self.suit) if self.copy else self

    def __str__(self) -> str:
        return f"{RANKS[self.rank - 1]}{self.suit}{self.copy or ''}"


Deck = tuple[Card, ...]

FULL_DECK: Deck = tuple(Card(rank, suit) for suit in SUITS for rank in range(ACE, KING + 1))
_BY_NAME = {
    str(card): card for face in FULL_DECK for card in (face._replace(copy=n) for n in range(MOST_TWINS + 1))
}


def parse_card(text: str) -> Card:
    card = _BY_NAME.get(text.strip().upper().replace("10", "T"))
    if card is None:
        raise PatienceError(
            f"{text[:20]!r} is not a card. Write a rank ({RANKS}) and a suit ({SUITS}), as in TH."
        )
    return card


def parse_deck(text: str, pack: Deck = FULL_DECK) -> Deck:
    """Twins that are given no number are numbered in their order."""
    deck, seen = [], Counter[Card]()
    for card in map(parse_card, text.replace(",", " ").split()):
        seen[card] += 1
        deck.append(card._replace(copy=seen[card]) if pack[0].copy and not card.copy else card)
    remedy = f"List each of the {len(pack)} cards once."
    if spare := Counter(deck) - Counter(pack):
        fault = "repeats" if set(pack).issuperset(spare) else "should not have"
        raise PatienceError(f"The deck {fault} {format_deck(tuple(spare))}. {remedy}")
    if missing := Counter(pack) - Counter(deck):
        raise PatienceError(f"The deck lacks {format_deck(tuple(missing))}. {remedy}")
    return tuple(deck)


def format_deck(deck: Deck) -> str:
    return " ".join(map(str, deck))

"""Cards and decks, and their two-letter notation ("TH" is the ten of hearts)."""

from collections import Counter
from typing import NamedTuple

from patience_app.errors import PatienceError

RANKS = "A23456789TJQK"
SUITS = "CDHS"
ACE, KING = 1, 13


class Card(NamedTuple):
    rank: int
    suit: str

    @property
    def red(self) -> bool:
        return self.suit in "DH"

    def __str__(self) -> str:
        return RANKS[self.rank - 1] + self.suit


Deck = tuple[Card, ...]

FULL_DECK: Deck = tuple(Card(rank, suit) for suit in SUITS for rank in range(ACE, KING + 1))
_BY_NAME = {str(card): card for card in FULL_DECK}


def parse_card(text: str) -> Card:
    card = _BY_NAME.get(text.strip().upper().replace("10", "T"))
    if card is None:
        raise PatienceError(
            f"{text[:20]!r} is not a card. Write a rank ({RANKS}) and a suit ({SUITS}), as in TH."
        )
    return card


def parse_deck(text: str) -> Deck:
    deck = tuple(parse_card(name) for name in text.replace(",", " ").split())
    repeated = [str(card) for card, count in Counter(deck).items() if count > 1]
    if repeated:
        raise PatienceError(f"The deck repeats {' '.join(repeated)}. List each of the 52 cards once.")
    missing = [str(card) for card in FULL_DECK if card not in deck]
    if missing:
        raise PatienceError(f"The deck lacks {' '.join(missing)}. List each of the 52 cards once.")
    return deck


def format_deck(deck: Deck) -> str:
    return " ".join(map(str, deck))

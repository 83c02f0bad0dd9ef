"""For the games that build each suit up on a foundation, and columns down in alternate colours."""

from collections.abc import Sequence

from patience_app.game.cards import FULL_DECK, SUITS, Card, Deck

# For a solver's speed, a card is its index in FULL_DECK, and a pile is a string of bytes.
INDEX = {card: index for index, card in enumerate(FULL_DECK)}
TAKES = [
    [index for card, index in INDEX.items() if card.rank == top.rank - 1 and card.red != top.red]
    for top in FULL_DECK
]


def packed(cards: Deck) -> bytes:
    return bytes(INDEX[card] for card in cards)


def is_safe(card: Card, foundations: Sequence[int]) -> bool:
    """Whether no card could still need this one to lie on."""
    return card.rank <= 2 or all(
        reached >= card.rank - (2 if Card(reached, suit).red == card.red else 1)
        for suit, reached in zip(SUITS, foundations, strict=True)
    )

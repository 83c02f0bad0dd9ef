"""Numbered deals."""

from hashlib import sha256
from random import Random

from patience_app.errors import PatienceError
from patience_app.game.cards import FULL_DECK, Deck
from patience_app.game.game import Game

LAST_DEAL = 999_999_999


def numbered_deck(number: int) -> Deck:
    if not 1 <= number <= LAST_DEAL:
        raise PatienceError(f"There is no such deal. Choose a number from 1 to {LAST_DEAL}.")
    # Python promises nothing about `shuffle` from one version to the next; a hash never changes.
    return tuple(sorted(FULL_DECK, key=lambda card: sha256(f"{number} {card}".encode()).digest()))


def numbered_game(number: int, draw: int) -> Game:
    return Game.dealt(numbered_deck(number), draw, number)


def new_game(draw: int, winnable: bool, rng: Random) -> Game:
    return numbered_game(rng.randint(1, LAST_DEAL), draw)

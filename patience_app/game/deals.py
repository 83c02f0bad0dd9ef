"""Numbered deals, and those among them that are known to be winnable."""

from hashlib import sha256
from importlib.resources import files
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


def winnable_deals(draw: int) -> dict[int, str]:
    """Each deal's number, with its solution as tools/find_winnable_deals.py writes it."""
    text = (files("patience_assets") / "deals" / f"draw-{draw}.txt").read_text(encoding="utf-8")
    return {int(number): solution for number, solution in map(str.split, text.splitlines())}


def new_game(draw: int, winnable: bool, rng: Random) -> Game:
    number = rng.choice(list(winnable_deals(draw))) if winnable else rng.randint(1, LAST_DEAL)
    return numbered_game(number, draw)

"""Numbered deals, and those among them that are known to be winnable."""

from datetime import date
from enum import StrEnum
from hashlib import sha256
from importlib.resources import files
from random import Random

from patience_app.errors import PatienceError
from patience_app.game.cards import FULL_DECK, Deck
from patience_app.game.game import Game

LAST_DEAL = 999_999_999


class Difficulty(StrEnum):
    """Each has its own lists of winnable deals."""

    MIXED = "mixed"  # Ungraded. Studies and the deal of the day depend on these lists, so they never change.
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


def numbered_deck(number: int) -> Deck:
    if not 1 <= number <= LAST_DEAL:
        raise PatienceError(f"There is no such deal. Choose a number from 1 to {LAST_DEAL}.")
    # Python promises nothing about `shuffle` from one version to the next; a hash never changes.
    return tuple(sorted(FULL_DECK, key=lambda card: sha256(f"{number} {card}".encode()).digest()))


def numbered_game(number: int, draw: int) -> Game:
    return Game.dealt(numbered_deck(number), draw, number)


def winnable_deals(draw: int, difficulty: Difficulty = Difficulty.MIXED) -> dict[int, str]:
    """Each deal's number, with its solution as tools/find_winnable_deals.py writes it."""
    name = f"draw-{draw}.txt" if difficulty is Difficulty.MIXED else f"draw-{draw}-{difficulty}.txt"
    text = (files("patience_assets") / "deals" / name).read_text(encoding="utf-8")
    return {int(number): solution for number, solution in map(str.split, text.splitlines())}


def new_game(draw: int, winnable: bool, rng: Random, difficulty: Difficulty = Difficulty.MIXED) -> Game:
    number = rng.choice(list(winnable_deals(draw, difficulty))) if winnable else rng.randint(1, LAST_DEAL)
    return numbered_game(number, draw)


def deal_of_the_day(day: date, draw: int) -> Game:
    """The same cards for everyone, since they can be won with either draw."""
    numbers = sorted(winnable_deals(1).keys() & winnable_deals(3).keys())
    return numbered_game(numbers[day.toordinal() % len(numbers)], draw)

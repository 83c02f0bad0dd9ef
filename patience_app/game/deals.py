"""Numbered deals, and those among them that are known to be winnable."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from enum import StrEnum
from importlib.resources import files
from importlib.resources.abc import Traversable
from random import Random

from patience_app.errors import PatienceError
from patience_app.game.game import Game
from patience_app.game.moves import DEAL, Move, parse_move
from patience_app.game.places import PileKind
from patience_app.game.rules import Rules
from patience_app.game.table import Table

LAST_DEAL = 999_999_999


class Difficulty(StrEnum):
    """Each has its own lists of winnable deals, in a game that is graded."""

    MIXED = "mixed"  # Ungraded. Studies and the deal of the day depend on these lists, so they never change.
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


def numbered_game(rules: Rules, number: int) -> Game:
    if not 1 <= number <= LAST_DEAL:
        raise PatienceError(f"There is no such deal. Choose a number from 1 to {LAST_DEAL}.")
    return Game.dealt(rules, rules.shuffled(number), number)


def list_name(rules: Rules, difficulty: Difficulty = Difficulty.MIXED) -> str:
    draw = f"-draw-{rules.draw}" if len(rules.draws) > 1 else ""
    return f"{rules.name}{draw}{'' if difficulty is Difficulty.MIXED else f'-{difficulty}'}.txt"


def is_graded(rules: Rules) -> bool:
    return _file(rules, Difficulty.EASY).is_file()


def winnable_deals(rules: Rules, difficulty: Difficulty = Difficulty.MIXED) -> dict[int, str]:
    """Each deal's number, with its solution for `read_solution`. Empty for a game that has no list."""
    file = _file(rules, difficulty if is_graded(rules) else Difficulty.MIXED)
    text = file.read_text(encoding="utf-8") if file.is_file() else ""
    return {int(number): solution for number, solution in map(str.split, text.splitlines())}


def write_solution(table: Table, moves: Sequence[Move]) -> str:
    """Deals are left out of a game in which they only bring the next move's card within reach."""
    implied = table.rules.turns_waste_over and table.rules.of_kind[PileKind.WASTE]
    return ",".join(str(move) for move in moves if not (implied and move == DEAL))


def read_solution(table: Table, solution: str) -> list[Move]:
    moves = []
    for move in map(parse_move, solution.split(",")):
        while any(card in table.stock or card in table.waste[:-1] for card in move.cards):
            moves.append(DEAL)
            table = table.play(DEAL)
        moves.append(move)
        table = table.play(move)
    return moves


def new_game(rules: Rules, winnable: bool, rng: Random, difficulty: Difficulty = Difficulty.MIXED) -> Game:
    known = list(winnable_deals(rules, difficulty)) if winnable else []
    return numbered_game(rules, rng.choice(known) if known else rng.randint(1, LAST_DEAL))


def deal_of_the_day(rules: Rules, day: date) -> Game:
    """The same cards for everyone, since they can be won with any draw."""
    lists = (set(winnable_deals(replace(rules, draw=draw))) for draw in rules.draws)
    numbers = sorted(set.intersection(*lists)) or [day.toordinal()]
    return numbered_game(rules, numbers[day.toordinal() % len(numbers)])


def _file(rules: Rules, difficulty: Difficulty) -> Traversable:
    return files("patience_assets") / "deals" / list_name(rules, difficulty)

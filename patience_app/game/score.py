"""Scores. They follow from the moves that stand, so time and undoing cost nothing, and no rule changes."""

from enum import StrEnum
from itertools import pairwise

from patience_app.game.cards import FULL_DECK
from patience_app.game.game import Game
from patience_app.game.table import Table


class Scoring(StrEnum):
    OFF = "off"
    STANDARD = "standard"
    VEGAS = "vegas"


_GOES_UP, _COMES_DOWN, _WASTE_TO_COLUMN, _UNCOVERED = 10, -15, 5, 5
_TURNING_OVER = {1: (0, -100), 3: (2, -20)}  # By the draw: how often it is free, and what it then costs.
_VEGAS_CARD = 5


def score(game: Game, scoring: Scoring) -> int | None:
    if scoring is Scoring.VEGAS:
        return _VEGAS_CARD * sum(game.table.foundations) - len(FULL_DECK)
    return _standard(game) if scoring is Scoring.STANDARD else None


def _standard(game: Game) -> int:
    total, (free, cost) = 0, _TURNING_OVER[game.table.draw]
    for before, after in pairwise(game.tables):
        if len(after.stock) > len(before.stock):
            points, free = (0, free - 1) if free else (cost, 0)
        else:
            points = _points(before, after)
        total = max(0, total + points)
    return total


def _points(before: Table, after: Table) -> int:
    risen = sum(after.foundations) - sum(before.foundations)
    if risen:
        points = _GOES_UP if risen > 0 else _COMES_DOWN
    else:
        points = _WASTE_TO_COLUMN if len(after.waste) < len(before.waste) else 0
    return points + _UNCOVERED * (_face_down(before) - _face_down(after))


def _face_down(table: Table) -> int:
    return sum(len(column.hidden) for column in table.columns)

"""Scores. They follow from the moves that stand, so time and undoing cost nothing, and no rule changes."""

from enum import StrEnum

from patience_app.game.game import Game


class Scoring(StrEnum):
    OFF = "off"
    STANDARD = "standard"
    VEGAS = "vegas"


_VEGAS_CARD = 5


def score(game: Game, scoring: Scoring) -> int | None:
    if scoring is Scoring.VEGAS:
        return _VEGAS_CARD * game.rules.cleared(game.table) - len(game.rules.pack)
    return game.rules.score(game.tables) if scoring is Scoring.STANDARD else None

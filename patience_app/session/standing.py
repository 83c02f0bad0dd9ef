"""The score and the time, in sentences."""

from patience_app.game.score import Scoring
from patience_app.messages import tr, tr_plural
from patience_app.session.player import Player


def standing(player: Player) -> str:
    """Empty if both are off."""
    sentences = []
    if (points := player.score) is not None:
        sentences.append(_winnings(points) if player.settings.score is Scoring.VEGAS else _points(points))
    if player.settings.clock:
        sentences.append(_time(player.stopwatch.seconds))
    return " ".join(sentences)


def _points(points: int) -> str:
    return tr_plural("Your score is {count} point.", "Your score is {count} points.", points)


def _winnings(dollars: int) -> str:
    if dollars < 0:
        return tr_plural("You are {count} dollar down.", "You are {count} dollars down.", -dollars)
    return tr_plural("You are {count} dollar up.", "You are {count} dollars up.", dollars)


def _time(elapsed: int) -> str:
    minutes, seconds = divmod(elapsed, 60)
    if not minutes:
        return tr_plural(
            "You have played for {count} second.", "You have played for {count} seconds.", seconds
        )
    return tr(
        "You have played for {minutes} and {seconds}.",
        minutes=tr_plural("{count} minute", "{count} minutes", minutes),
        seconds=tr_plural("{count} second", "{count} seconds", seconds),
    )

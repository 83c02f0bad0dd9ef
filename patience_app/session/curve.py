"""The learning curve: how often commands were played with no question, as they mounted up."""

from collections.abc import Sequence
from math import ceil

MOST_POINTS = 20
FEWEST_COMMANDS = 10  # To a point. With fewer, the curve would only show chance.


def learning_curve(commands: Sequence[str]) -> tuple[tuple[int, float], ...]:
    """Each point is a count of commands, and the share played of those since the point before."""
    step = max(FEWEST_COMMANDS, ceil(len(commands) / MOST_POINTS))
    ends = reversed(range(len(commands), step - 1, -step))
    return tuple((end, commands[end - step : end].count("played") / step) for end in ends)

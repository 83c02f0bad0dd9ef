"""The learning curve: how often commands were played with no question, as they mounted up."""

from collections.abc import Sequence
from itertools import pairwise

from patience_app.storage.commands import Outcome

EVEN_POINTS = 20  # Once they are evenly spaced, there are about this many.
FEWEST_COMMANDS = 5  # To a point.


def learning_curve(commands: Sequence[Outcome]) -> tuple[tuple[int, float], ...]:
    """Each point is a count of commands, and the share played of those since the point before.

    The first points lie close together, since most of the learning is in the first commands.
    """
    ends, total = [0], len(commands)
    while ends[-1] < total:
        step = max(FEWEST_COMMANDS, min(ends[-1] // 2, total // EVEN_POINTS))
        ends.append(ends[-1] + step if ends[-1] + 2 * step <= total else total)
    return tuple(
        (end, commands[start:end].count(Outcome.PLAYED) / (end - start)) for start, end in pairwise(ends)
    )

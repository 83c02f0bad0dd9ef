"""One table of costs chooses whether to play, ask, refuse or ignore."""

from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple


class Caution(StrEnum):
    """How sure the learner must be before a command is carried out without asking."""

    BOLD = "bold"
    NORMAL = "normal"
    CAREFUL = "careful"


class Response(StrEnum):
    PLAY = "play"
    ASK = "ask"
    REFUSE = "refuse"
    IGNORE = "ignore"


class Truth(NamedTuple):
    """A chance or a cost for each thing that the utterance may really have been."""

    best: float
    other_option: float  # One that a question would offer beside the best.
    other_command: float
    illegal: float
    talk: float
    somebody_elses: float = 0.0  # A command in another voice, which may be the speaker's with a cold.

    def spoken_by_another(self, chance: float) -> "Truth":
        own, offered = 1 - chance, self.best + self.other_option
        talk = self.talk + chance * self.illegal
        return Truth(
            own * self.best,
            own * self.other_option,
            self.other_command,
            own * self.illegal,
            talk,
            chance * offered,
        )


SURE_ENOUGH = {Caution.BOLD: 0.85, Caution.NORMAL: 0.94, Caution.CAREFUL: 0.99}
SURE_IF_HARMLESS = 0.7  # For what changes nothing, such as a hint.
MOST_OPTIONS = 3

# A question that the speaker can answer costs 1. Playing is added by `choose`.
_COSTS = {
    Response.ASK: Truth(1, 1, 3, 1.8, 1.9, 1),
    Response.REFUSE: Truth(4, 4, 4, 0, 3, 4),
    Response.IGNORE: Truth(3, 3, 3, 1.5, 0, 1.4),
}


def choose(chances: Truth, sure: float, without: Collection[Response] = ()) -> Response:
    """A wrong action costs so much that playing and asking break even at the chance `sure`."""
    wrong = 1 / (1 - sure)
    costs = {Response.PLAY: Truth(0, *[wrong] * 5), **_COSTS}
    costs = {choice: cost for choice, cost in costs.items() if choice not in without}
    return min(
        costs, key=lambda choice: sum(p * cost for p, cost in zip(chances, costs[choice], strict=True))
    )

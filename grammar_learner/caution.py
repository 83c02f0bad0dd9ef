"""How likely a meaning must be for it to be carried out, or asked about."""

from enum import StrEnum


class Caution(StrEnum):
    """How sure the learner must be before a command is carried out without asking."""

    BOLD = "bold"
    NORMAL = "normal"
    CAREFUL = "careful"


SURE_ENOUGH = {Caution.BOLD: 0.85, Caution.NORMAL: 0.92, Caution.CAREFUL: 0.99}
WORTH_ASKING = 0.35  # The chance of the options, against talk.
MOST_OPTIONS = 3

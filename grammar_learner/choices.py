"""Choices in a pattern, as in "{put|move} it" or "(put|move) it"."""

import re
from random import Random
from typing import NamedTuple


class Notation(NamedTuple):
    innermost: re.Pattern[str]
    # Choices made in a pass, or 0 for all. Trained models rest on the order of draws that it gives.
    at_once: int

    def choose(self, pattern: str, rng: Random) -> str:
        """The pattern with every choice made."""
        made = 1
        while made:
            pattern, made = self.innermost.subn(
                lambda one: rng.choice(one[1].split("|")), pattern, self.at_once
            )
        return pattern


BRACES = Notation(re.compile(r"\{([^{}]*)\}"), at_once=0)
PARENTHESES = Notation(re.compile(r"\(([^()]*)\)"), at_once=1)  # For patterns in which braces name a slot.

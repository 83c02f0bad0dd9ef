"""Questions that talk must not answer: erasing, consenting, keeping somebody's words, and closing.

A voice cannot be told from one word, so a spoken "yes" is not enough. It takes the question's own
phrase, or a code of numbers in the player's own words, or any press by hand.
"""

from dataclasses import dataclass

CODE = ("3", "1", "2")  # In neither order of counting.
OPEN_FOR = 60.0  # Seconds. A question that is left this long is answered with its way out.


@dataclass
class Guard:
    """How far the spoken answer to one such question has got."""

    since: float
    steps: int = 0

    def step(self, now: float, right: bool) -> bool:
        """True once the whole code has been given, with nothing else said between."""
        self.steps = self.steps + 1 if right else 0
        if self.steps > 1:  # One right number may be anybody's.
            self.since = now
        return self.steps == len(CODE)

    @property
    def next_number(self) -> str:
        return CODE[self.steps]

"""Questions that talk must not answer: erasing, consenting, keeping somebody's words, and closing.

A voice cannot be told from one word, so a spoken "yes" is not enough. It takes the question's own
phrase, or a code of numbers in the player's own words, or a press by hand. One switch cannot aim, and
sooner or later a stray press falls on "yes", so it has to take "yes" several times running.
"""

from dataclasses import dataclass

CODE = ("3", "1", "2")  # In neither order of counting.
# How long the light rests on "no" before each of those presses. They differ, so that no steady beat fits.
RESTS = (1, 2, 1)
OPEN_FOR = 60.0  # Seconds. A question that is left this long is answered with its way out.


@dataclass
class Guard:
    """How far the answer to one such question has got."""

    since: float
    steps: int = 0
    presses: int = 0  # Of one switch on "yes", since the light last went past it.

    def step(self, now: float, right: bool) -> bool:
        """True once the whole code has been given, with nothing else said between."""
        self.steps = self.steps + 1 if right else 0
        if self.steps > 1:  # One right number may be anybody's.
            self.since = now
        return self.steps == len(CODE)

    def press(self, now: float) -> int:
        """How many more it takes."""
        self.since, self.presses = now, (self.presses + 1) % len(RESTS)
        return len(RESTS) - self.presses if self.presses else 0

    @property
    def next_number(self) -> str:
        return CODE[self.steps]

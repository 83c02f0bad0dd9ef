"""Read the interval tiers of a Praat TextGrid, in its long or its short text form."""

import re
from typing import NamedTuple

# As in Praat, only the quoted texts and the numbers that stand alone count. The rest is commentary.
_VALUE = re.compile(r'"((?:[^"]|"")*)"|(?<![^\s=])(-?[0-9.]+(?:e[-+]?[0-9]+)?)(?!\S)')


class Interval(NamedTuple):
    start: float
    end: float
    text: str


def interval_tiers(text: str) -> dict[str, list[Interval]]:
    """By name, with only the labelled intervals. Anything but a whole TextGrid raises ValueError."""
    values = (found[2] or found[1].replace('""', '"') for found in _VALUE.finditer(text))

    def take(count: int) -> list[str]:
        try:
            return [next(values) for _ in range(count)]
        except StopIteration:
            raise ValueError("it ends too soon") from None

    _, kind, _, _, count = take(5)
    if kind != "TextGrid":
        raise ValueError("it has no TextGrid heading")
    tiers = {}
    for _ in range(int(count)):
        kind, name, _, _, size = take(5)
        rows = [take(3 if kind == "IntervalTier" else 2) for _ in range(int(size))]
        if kind == "IntervalTier":
            tiers[name] = [
                Interval(float(start), float(end), label) for start, end, label in rows if label.strip()
            ]
    return tiers

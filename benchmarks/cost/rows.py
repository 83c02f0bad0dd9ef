from typing import NamedTuple


class Row(NamedTuple):
    measure: str
    ours: float
    baseline: float
    unit: str
    target: float | None = None  # The most that the ratio may be.

    @property
    def met(self) -> bool:
        return self.target is None or self.ours <= self.target * self.baseline

    def __str__(self) -> str:
        verdict = (
            "" if self.target is None else f"at most {self.target:g}x: {'met' if self.met else 'MISSED'}"
        )
        figures = (
            f"{self.ours:7.1f} against {self.baseline:7.1f} {self.unit:3}{self.ours / self.baseline:6.2f}x"
        )
        return f"{self.measure:58}{figures}  {verdict}".rstrip()

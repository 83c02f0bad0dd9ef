"""Where each utterance lies in its visit's audio."""

import math
from functools import cached_property

from grammar_learner.examples import TYPED
from patience_app.research.study.record import Record
from patience_app.research.study.visit import Gap, RecordedUtterance, Visit
from patience_app.speech.audio import RATE

MARGIN = 0.25  # Seconds kept on each side of an utterance, so that no soft sound is cut off.
SHORTEST = 0.01


class Clips:
    """The sound of an excluded utterance is in none of them, nor in the whole."""

    def __init__(self, record: Record, visit: Visit) -> None:
        self._record, self._visit = record, visit
        self.recorded = [said for said in visit.said if self.has(said)]

    def has(self, said: RecordedUtterance) -> bool:
        typed = said.utterance.sources == (TYPED,)
        return not typed and said.began + SHORTEST < min(said.ended, self._visit.seconds)

    @cached_property
    def spans(self) -> dict[int, tuple[float, float]]:
        """By id. Where margins would overlap, they give way to a reviewer's cut, or else meet half-way."""
        spans: dict[int, tuple[float, float]] = {}
        for before, said in zip([None, *self.recorded], self.recorded, strict=False):
            start, end = _with_margins(said)
            if before and (last := spans[before.id])[1] > start:
                meeting = last[1] if before.cut else start if said.cut else (last[1] + start) / 2
                start = max(last[0] + SHORTEST, min(said.began, meeting))
                spans[before.id] = last[0], start
            spans[said.id] = start, end
        return spans

    @cached_property
    def silenced(self) -> list[Gap]:
        """What was trimmed off an excluded utterance goes with it, as far as its neighbours."""
        spans, gaps = [(0.0, 0.0), *self.spans.values(), (math.inf, math.inf)], []
        for said, before, after in zip(self.recorded, spans, spans[2:], strict=False):
            if said.excluded:
                began, ended = said.widest or (said.began, said.ended)
                gaps.append(Gap(max(before[1], began - MARGIN), min(after[0], ended + MARGIN), "excluded"))
        return gaps

    def clip(self, said: RecordedUtterance) -> bytes:
        """An excluded utterance's own is whole, for the reviewer to hear."""
        bounds = _with_margins(said)
        return self._record.audio(self._visit, *bounds) if said.excluded else self._audio(*bounds)

    def whole(self) -> bytes:
        return self._audio(0.0, self._visit.seconds)

    def _audio(self, start: float, end: float) -> bytes:
        audio = bytearray(self._record.audio(self._visit, start, end))
        for gap in self.silenced:
            first, last = (2 * max(0, round(t * RATE) - round(start * RATE)) for t in (gap.began, gap.ended))
            audio[first:last] = bytes(len(audio[first:last]))
        return bytes(audio)


def _with_margins(said: RecordedUtterance) -> tuple[float, float]:
    margin = 0.0 if said.cut else MARGIN
    return max(0.0, said.began - margin), said.ended + margin

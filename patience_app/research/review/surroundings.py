"""An utterance's sound, with what was said, done and noted around it."""

from contextlib import suppress
from dataclasses import dataclass, field
from math import inf

from patience_app.errors import PatienceError
from patience_app.research.review.clips import Clips
from patience_app.research.review.collection import Collection
from patience_app.research.review.repairs import bounds, locate
from patience_app.research.review.speakers import Span, Spoken, spoken_id
from patience_app.research.study.visit import RecordedMove
from patience_app.speech.audio import BYTES_PER_SECOND, RATE

AROUND = 2.5  # Seconds on each side.


@dataclass(frozen=True)
class Surroundings:
    """Times are seconds into the visit, or into a profile's lesson."""

    audio: bytes = field(default=b"", repr=False)
    start: float = 0.0
    own: tuple[float, float] = (0.0, 0.0)  # The utterance's part of it.
    neighbours: tuple[Span, ...] = ()
    moves: tuple[tuple[RecordedMove, bool], ...] = ()  # With whether it is the utterance's own.
    notes: tuple[str, ...] = ()

    @property
    def end(self) -> float:
        return self.start + len(self.audio) / BYTES_PER_SECOND

    def between(self, start: float, end: float) -> bytes:
        first, last = (2 * max(0, round((time - self.start) * RATE)) for time in (start, end))
        return self.audio[first:last]


def surroundings(collection: Collection, spoken: Spoken) -> Surroundings:
    if spoken.plan is None:
        with suppress(PatienceError):  # Listening to it says what is wrong.
            audio = spoken.audio() if spoken.audio else b""
            return Surroundings(audio, own=(0.0, len(audio) / BYTES_PER_SECOND))
        return Surroundings()
    editor, visit, said = locate(collection, spoken)
    # A note on the visit goes with whatever was said last.
    place = visit.said.index(said)
    since, until = said.began if place else -inf, min((s.began for s in visit.said[place + 1 :]), default=inf)
    notes = (*spoken.notes, *(n.text for n in visit.notes if n.said is None and since <= n.time < until))
    if not spoken.audio:
        return Surroundings(notes=notes)
    own = bounds(collection, spoken)
    start, end = max(0.0, own[0] - AROUND), own[1] + AROUND
    return Surroundings(
        editor.record.audio(visit, start, end),
        start,
        own,
        tuple(
            Span(first, last, editor.speaker.find(spoken_id(editor.speaker.id, other)))
            for other, (first, last) in Clips(editor.record, visit).spans.items()
            if other != said.id and first < end and last > start
        ),
        tuple((moved, moved.said == said.id) for moved in visit.moves if start <= moved.time <= end),
        notes,
    )

"""Praat's TextGrid in its long text form, which ELAN imports too: one beside each recording."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from patience_app.research.formats.writing import (
    described,
    one_line,
    seconds_text,
    spans_within,
    write_lines,
    write_wav,
)
from patience_app.research.review.collection import Collection
from patience_app.research.review.speakers import Recording, Span, Speaker

_TICK = 0.001  # Seconds. Praat keeps only one point at any one time.
_OF_A_STUDY = ("condition", "visit", "notes", "repairs", "corrected_by")

Interval = tuple[float, float, str]
Point = tuple[float, str]


def write_textgrid(collection: Collection, draft: Path, folder: Path) -> list[str]:
    for speaker in collection.speakers:
        for recording in speaker.recordings:
            seconds = write_wav(draft / f"{recording.id}.wav", recording.audio())
            tiers = _utterance_tiers(collection, speaker, spans_within(recording, seconds))
            if recording.gaps:
                tiers["gaps"] = [(gap.began, gap.ended, gap.cause) for gap in recording.gaps]
            write_lines(draft / f"{recording.id}.TextGrid", _grid(seconds, tiers, _moves(recording, seconds)))
        if spans := [Span(n, n + 1, spoken) for n, spoken in enumerate(speaker.unrecorded)]:
            tiers = _utterance_tiers(collection, speaker, spans)
            write_lines(draft / f"{speaker.id}-unrecorded.TextGrid", _grid(len(spans), tiers, []))
    unrecorded = sum(len(speaker.unrecorded) for speaker in collection.speakers)
    return [f"With no audio, in *-unrecorded.TextGrid at a second each: {unrecorded}."] if unrecorded else []


def _utterance_tiers(
    collection: Collection, speaker: Speaker, spans: Sequence[Span]
) -> dict[str, list[Interval]]:
    tiers: dict[str, list[Interval]] = {"transcript": []}
    for start, end, spoken in spans:
        annotation = collection.annotate(speaker, spoken)
        labels = {"transcript": annotation.transcript, "tags": " ".join(annotation.tags)}
        for name, label in (labels | described(collection, speaker, spoken, annotation)).items():
            tiers.setdefault(name, []).append((start, end, label))
    # A lone lesson has no visit, and a study's tiers are the same in every file.
    in_study = any(spoken.plan for _, _, spoken in spans)
    return {name: tier for name, tier in tiers.items() if in_study or name not in _OF_A_STUDY}


def _moves(recording: Recording, seconds: float) -> list[Point]:
    points: list[Point] = []
    for moved in reversed(recording.moves):
        latest = points[-1][0] - _TICK if points else seconds
        label = f"{moved.move} by {moved.by}" + (", undone" if moved.undone else "")
        points.append((max(0.0, min(moved.time, latest)), label))
    return points[::-1]


def _grid(seconds: float, tiers: dict[str, list[Interval]], moves: Sequence[Point]) -> Iterator[str]:
    def times(start: float, end: float, indent: int) -> list[str]:
        return [f"{' ' * indent}{key} = {seconds_text(t)} " for key, t in (("xmin", start), ("xmax", end))]

    def head(number: int, kind: str, name: str) -> list[str]:
        named = [f'        class = "{kind}" ', f"        name = {_quoted(name)} "]
        return [f"    item [{number}]:", *named, *times(0, seconds, 8)]

    yield from ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *times(0, seconds, 0)]
    yield from ["tiers? <exists> ", f"size = {len(tiers) + bool(moves)} ", "item []: "]
    for number, (name, labelled) in enumerate(tiers.items(), 1):
        intervals = _tiled(labelled, seconds)
        yield from [*head(number, "IntervalTier", name), f"        intervals: size = {len(intervals)} "]
        for nth, (start, end, label) in enumerate(intervals, 1):
            yield from [f"        intervals [{nth}]:", *times(start, end, 12)]
            yield f"            text = {_quoted(label)} "
    if moves:
        yield from [*head(len(tiers) + 1, "TextTier", "moves_made"), f"        points: size = {len(moves)} "]
        for nth, (time, label) in enumerate(moves, 1):
            yield from [f"        points [{nth}]:", f"            number = {seconds_text(time)} "]
            yield f"            mark = {_quoted(label)} "


def _tiled(labelled: Sequence[Interval], seconds: float) -> list[Interval]:
    """A tier covers its whole time, with no hole, overlap or interval of no length."""
    tiles: list[Interval] = []
    reached = 0.0
    for start, end, label in [*sorted(labelled), (seconds, seconds, "")]:
        for until, text in ((start, ""), (end, label)):
            if (until := round(min(until, seconds), 7)) > reached:
                tiles.append((reached, until, text))
                reached = until
    return tiles


def _quoted(text: str) -> str:
    """Praat allows line ends in a label, but readers that go line by line do not."""
    return '"' + one_line(text).replace('"', '""') + '"'

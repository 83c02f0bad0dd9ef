"""Praat's TextGrid, which ELAN imports too: one beside each recording."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from praatio.data_classes.interval_tier import IntervalTier
from praatio.data_classes.point_tier import PointTier
from praatio.data_classes.textgrid import Textgrid
from praatio.utilities.constants import INTERVAL_TIER, Interval, Point
from praatio.utilities.errors import PraatioException
from praatio.utilities.textgrid_io import parseTextgridStr

from patience_app.errors import PatienceError
from patience_app.research.formats.fields import ExportedUtterance, described, read_fields
from patience_app.research.formats.files import (
    check_count,
    one_line,
    read_text,
    write_wav,
)
from patience_app.research.review.collection import Collection
from patience_app.research.review.speakers import Recording, Span, Speaker
from patience_app.text_files import files_named

_TICK = 0.001  # Seconds. Praat keeps only one point at any one time.
_OF_A_STUDY = ("condition", "visit", "notes", "repairs", "corrected_by")
_QUOTED = re.compile(r'"((?:[^"]+|"")*+)"')
_INPUT = '"(?:spoken|typed)"'  # The label that every utterance has once.
_HEADING = re.compile(r'"TextGrid".*?<exists>\D*(\d+)', re.DOTALL)
_TIER_SIZE = re.compile(r'"(?:Interval|Text)Tier"[^"]*"[^"]*"(?:\D*+[\d.]++){2}\D*+(\d+)')  # After two times.

_Tiers = Mapping[str, Sequence[Interval]]


def write(collection: Collection, draft: Path, folder: Path) -> list[str]:
    for speaker in collection.speakers:
        for recording in speaker.recordings:
            seconds = write_wav(draft / f"{recording.id}.wav", recording.audio())
            tiers = _utterance_tiers(collection, speaker, recording.spans_within(seconds))
            if recording.gaps:
                tiers["gaps"] = [Interval(gap.began, gap.ended, gap.cause) for gap in recording.gaps]
            _save(draft / f"{recording.id}.TextGrid", seconds, tiers, _moves(recording, seconds))
        if spans := [Span(n, n + 1, spoken) for n, spoken in enumerate(speaker.unrecorded)]:
            tiers = _utterance_tiers(collection, speaker, spans)
            _save(draft / f"{speaker.id}-unrecorded.TextGrid", len(spans), tiers, [])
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
            tiers.setdefault(name, []).append(Interval(start, end, label))
    # A lone lesson has no visit, and a study's tiers are the same in every file.
    in_study = any(spoken.plan for _, _, spoken in spans)
    return {name: tier for name, tier in tiers.items() if in_study or name not in _OF_A_STUDY}


def _moves(recording: Recording, seconds: float) -> list[Point]:
    points: list[Point] = []
    for moved in reversed(recording.moves):
        latest = points[-1].time - _TICK if points else seconds
        label = f"{moved.move} by {moved.by}" + (", undone" if moved.undone else "")
        points.append(Point(_time(min(moved.time, latest)), label))
    return points[::-1]


def _save(path: Path, seconds: float, tiers: _Tiers, moves: list[Point]) -> None:
    grid = Textgrid(0, seconds)
    for name, intervals in tiers.items():
        grid.addTier(IntervalTier(name, list(_apart(intervals, seconds)), 0, seconds))
    if moves:
        grid.addTier(PointTier("moves_made", moves, 0, seconds))
    grid.save(str(path), "long_textgrid", includeBlankSpaces=True)


def _apart(intervals: Sequence[Interval], seconds: float) -> Iterator[Interval]:
    """praatio refuses an overlap, and an interval of no length. Many readers go line by line."""
    reached = 0.0
    for start, end, label in sorted(intervals):
        start, end = max(_time(start), reached), _time(min(end, seconds))
        if start < end:
            yield Interval(start, end, one_line(label))
            reached = end


def _time(seconds: float) -> float:
    """Exact to the sample. praatio would give a tiny one an exponent, which it cannot read back."""
    return round(seconds, 7) if seconds >= 1e-4 else 0.0


def files_in(folder: Path) -> list[Path]:
    return files_named(folder, "*.textgrid")


def read(paths: Sequence[Path]) -> Iterator[ExportedUtterance]:
    """A label belongs to the action frame that its middle lies in, since a boundary may have been moved."""
    check_count(paths, _INPUT)
    for path in paths:
        tiers = _interval_tiers(path)
        spans = tiers.get("action_frame", [])
        ends, labels = [span.end for span in spans], [dict[str, str]() for _ in spans]
        for name, tier in tiers.items():
            for start, end, text in tier:
                middle = (start + end) / 2
                if (nth := bisect_left(ends, middle)) < len(spans) and spans[nth].start <= middle:
                    labels[nth][name] = f"{labels[nth].get(name, '')} {text}"
        for span, fields in zip(spans, labels, strict=True):
            yield read_fields(f"{path}, at {span.start:.2f} seconds", fields)


def _interval_tiers(path: Path) -> _Tiers:
    """By name, with only the labelled intervals."""
    # praatio looks for "item [" and the like inside labels too, so it is shown them escaped.
    text = _QUOTED.sub(lambda label: f'"{quote(label[1])}"', read_text(path).strip() + "\n")
    try:
        if not (heading := _HEADING.search(text)):
            raise ValueError("it has no TextGrid heading")
        tiers = parseTextgridStr(text, includeEmptyIntervals=True)["tiers"]
        # It also stops at a fault without a word, so it is held to the sizes that the file declares.
        sizes = [len(tiers), *(len(tier["entries"]) for tier in tiers)]
        if sizes != [*map(int, [heading[1], *_TIER_SIZE.findall(text)])]:
            raise ValueError("a part of it is missing")
        return {
            unquote(tier["name"]).strip().lower(): [
                Interval(float(start), float(end), label)
                for start, end, escaped in tier["entries"]
                if (label := unquote(escaped).replace('""', '"')).strip()
            ]
            for tier in tiers
            if tier["class"] == INTERVAL_TIER
        }
    except (ValueError, IndexError, PraatioException) as error:
        cause = str(error).rstrip(".")
        raise PatienceError(f"{path} cannot be read: {cause}. Save it from Praat as a text file.") from error

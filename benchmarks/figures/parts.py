"""What each part measures, and on which files."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from benchmarks import carry_over, casual, guided, latency, learning, sayings
from benchmarks.cost.__main__ import PARTS as COST_PARTS
from benchmarks.cost.material import Material
from benchmarks.figures import counts
from benchmarks.figures.results import COST, ROOT, Figures

LATENCY_SECONDS = 150
CASUAL_DEALS = 12


class Job(NamedTuple):
    """A count that no load on the computer changes. Those of one row are added up."""

    row: str
    count: Callable[..., Mapping[str, float]]  # It is given the files.
    files: Sequence[str] = ()  # Within the folder of public data.


class Timing(NamedTuple):
    """It needs the computer to itself."""

    measure: Callable[..., Figures]  # It is given the material, and the files.
    files: Sequence[str] = ()


def _cost(name: str, material: Material) -> Figures:
    rows = import_module(f"benchmarks.cost.{name}").measure(material)
    return {
        row.measure.strip(): {
            "ours": row.ours,
            "baseline": row.baseline,
            "unit": row.unit,
            "target": row.target,
        }
        for row in rows
        if row.target is not None
    }


def _latency(material: Material, *replays: Path) -> Figures:
    return {path.stem: latency.beside_plain_vosk(material.model, path, LATENCY_SECONDS) for path in replays}


def _replays(folder: str, *names: str) -> list[str]:
    return [f"replays/{folder}/{name}.jsonl" for name in names]


def _streamed(row: str, files: Sequence[str]) -> list[Job]:
    return [Job(row, learning.count, [file]) for file in files]


# The gate was fitted on the other ten.
_PEOPLE = _replays("people", "arabic-6", "arabic-8", "arabic-9", "mandarin-6", "mandarin-7", "mandarin-8")
_TALK, _BYSTANDERS = _replays("people", "talk", "bystanders")
_ENGLISH, _DUTCH = (ROOT / "tests" / "sayings" / f"{lang}-everyday-held-out.jsonl" for lang in ("en", "nl"))

TIMED = {
    **{COST + name: Timing(partial(_cost, name)) for name in COST_PARTS},
    "latency": Timing(_latency, [*_replays("audio", "clear"), *_replays("people", "grid-2", "arabic-6")]),
}
# The short jobs come last, so that the processes finish together.
ACCURACY = {
    "spoken": [
        *_streamed("people", _PEOPLE),
        *_streamed("sentences", _replays("people", "grid-2")),
        *_streamed("television", _replays("people", "television-mandarin-1")),
        *_streamed("synthetic", _replays("audio", "clear", "noisy", "own-words")),
    ],
    "sayings": [
        Job("spoken", partial(counts.spoken_sayings, _ENGLISH)),
        Job("typed", partial(sayings.count, _ENGLISH)),
        Job("dutch", partial(sayings.count, _DUTCH, "nl")),
    ],
    "talk": [
        Job("typed", counts.typed_talk, [_TALK]),
        Job("new", counts.spoken_talk, [_BYSTANDERS]),
        Job("taught", counts.spoken_talk, [_BYSTANDERS, _PEOPLE[0]]),
    ],
    "wins": [Job("all", partial(casual.count, CASUAL_DEALS))],
    "games": [Job("all", carry_over.count, [f"speech/words/arabic-{n}.jsonl"]) for n in range(1, 5)],
    "atis": [
        Job(name, partial(counts.atis, name), ["atis/train.conll"]) for name in ("weak", "crf", "slots")
    ],
    "typed": [
        Job("all", partial(learning.count, path, blank=True))
        for path in sorted((ROOT / "tests" / "research" / "replay" / "players").glob("*.jsonl"))
    ],
    "guided": [Job("all", partial(counts.teaching, style)) for style in guided.STEADY],
    "bed": [Job("all", counts.bed, [_BYSTANDERS, *_PEOPLE])],
    "scanning": [Job("all", partial(counts.switch_waits, draw)) for draw in (1, 3)],
}


def files_of(part: str) -> list[str]:
    """The public data that it needs."""
    return [file for job in ACCURACY.get(part) or [TIMED[part]] for file in job.files]

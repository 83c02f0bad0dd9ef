"""Each part's last figures, with when and where they were measured."""

import json
import os
import platform
import re
import subprocess
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from patience_app import release

ROOT = Path(__file__).resolve().parents[2]
STORED = Path(__file__).with_name("results.json")
COST = "cost."  # Before the name of each part of `benchmarks.cost`.

Figures = dict[str, dict[str, Any]]  # By row, and then by name.


class Occasion(NamedTuple):
    version: str
    commit: str
    date: str
    computer: str


class Result(NamedTuple):
    occasion: Occasion
    figures: Figures
    seconds: int  # That its jobs took, added up.
    disturbed: bool = False  # It was timed while other programs were at work.


def occasion() -> Occasion:
    git = ["git", "-C", str(ROOT)]
    commit = subprocess.check_output([*git, "rev-parse", "--short", "HEAD"], text=True).strip()
    program = ["assets", "grammar_learner", "patience_app"]
    changed = subprocess.check_output([*git, "status", "--porcelain", *program])
    named = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    computer = (
        f"{len(os.sched_getaffinity(0))} cores of {named[1] if named else platform.machine()}, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()}"
    )
    return Occasion(release.number(), commit + " with changes" * bool(changed), str(date.today()), computer)


def load() -> dict[str, Result]:
    stored = json.loads(STORED.read_text(encoding="utf-8"))
    return {part: Result(**one | {"occasion": Occasion(**one["occasion"])}) for part, one in stored.items()}


def save(results: dict[str, Result]) -> None:
    plain = {part: one._asdict() | {"occasion": one.occasion._asdict()} for part, one in results.items()}
    STORED.write_text(json.dumps(plain, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")

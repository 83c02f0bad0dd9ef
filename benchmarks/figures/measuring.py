"""Running the parts: the timed ones alone, and then the others side by side."""

import multiprocessing
import os
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest.mock import patch

import psutil

from benchmarks.cost.material import Material, scratch_home
from benchmarks.figures.parts import ACCURACY, TIMED, Job
from benchmarks.figures.results import Figures, Occasion, Result, occasion
from tests.support.speech_model import obtain_encoder, obtain_model

PROCESSES = 2
BUSY = 0.3  # Of one core.


def measure(parts: Sequence[str], data: Path) -> Iterator[tuple[str, Result]]:
    now, model = occasion(), obtain_model()
    models = {"PATIENCE_MODEL": str(model), "PATIENCE_ENCODER": str(obtain_encoder())}
    with patch.dict(os.environ, models), scratch_home() as folder:
        material = Material(folder, model, None)
        yield from ((part, _time(part, material, data, now)) for part in parts if part in TIMED)
        yield from _count([part for part in parts if part in ACCURACY], data, now)


def _time(part: str, material: Material, data: Path, now: Occasion) -> Result:
    timing, busy_before, began = TIMED[part], _is_busy(), time.monotonic()
    figures = timing.measure(material, *(data / file for file in timing.files))
    return Result(now, _rounded(figures), round(time.monotonic() - began), busy_before or _is_busy())


def _is_busy() -> bool:
    return sum(psutil.cpu_percent(1, percpu=True)) > 100 * BUSY


def _count(parts: Sequence[str], data: Path, now: Occasion) -> Iterator[tuple[str, Result]]:
    pool = ProcessPoolExecutor(PROCESSES, multiprocessing.get_context("spawn"))
    try:
        running = {part: [pool.submit(_run, job, data) for job in ACCURACY[part]] for part in parts}
        for part, futures in running.items():
            figures, seconds = defaultdict(Counter), 0.0
            for job, future in zip(ACCURACY[part], futures, strict=True):
                counts, took = future.result()
                figures[job.row].update(counts)
                seconds += took
            yield part, Result(now, _rounded(figures), round(seconds))
    finally:
        pool.shutdown(cancel_futures=True)


def _run(job: Job, data: Path) -> tuple[Mapping[str, float], float]:
    began = time.monotonic()
    return job.count(*(data / file for file in job.files)), time.monotonic() - began


def _rounded(figures: Figures) -> Figures:
    return {
        row: {name: round(one, 4) if isinstance(one, float) else one for name, one in sorted(values.items())}
        for row, values in figures.items()
    }

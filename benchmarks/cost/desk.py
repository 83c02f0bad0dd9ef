"""The tests' virtual screen and microphone, and what the processes at them use."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from unittest.mock import patch

import psutil

from benchmarks.cost.material import Material
from tests.support.speech_desk import Desk, VirtualMicrophone


@contextmanager
def desk_for(material: Material) -> Iterator[Desk]:
    # Restored afterwards, or the size of an install would leave out its bytecode.
    with patch.dict(os.environ):
        # An installed program has its bytecode, and so has the baseline.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(material.folder / "bytecode"))
        with VirtualMicrophone() as microphone, Desk(microphone, material.model, material.folder) as desk:
            yield desk


def family(pid: int | None = None) -> list[psutil.Process]:
    return [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]


def megabytes(pid: int | None = None) -> float:
    """Resident in a process and all its children. A library that several have loaded is counted once."""
    own, files = 0, Counter[str]()
    for process in family(pid):
        with suppress(psutil.NoSuchProcess):
            for part in process.memory_maps():
                own += part.anonymous
                files[part.path] = max(files[part.path], part.rss - part.anonymous)
    return (own + files.total()) / 1e6


def seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:4]) for process in processes)

"""The disk that a new virtual environment takes, once pip has installed the game in it."""

import shutil
import subprocess
import venv
from collections.abc import Iterator
from pathlib import Path

from benchmarks.cost.material import Material
from benchmarks.cost.rows import Row

MOST_MEGABYTES = 400
ROOT = Path(__file__).resolve().parents[2]


def measure(material: Material) -> Iterator[Row]:
    source, environment = material.folder / "source", material.folder / "environment"
    # From a copy, since pip would leave its build in the checkout.
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "dist", "docs", "tests"))
    venv.create(environment, with_pip=True, symlinks=True)
    subprocess.run([environment / "bin" / "pip", "install", "--quiet", source], check=True)
    megabytes = int(subprocess.check_output(["du", "-sm", environment]).split()[0])
    yield Row("Size of a pip install, beside its limit", megabytes, MOST_MEGABYTES, "MB", 1)

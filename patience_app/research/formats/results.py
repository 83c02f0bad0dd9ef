"""An evaluation's folder: the report, its figures and its tables."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from grammar_learner.evaluation.comparison import Comparison
from grammar_learner.evaluation.figures import FIGURES, curve_charts, prefix_chart
from grammar_learner.evaluation.report import MARK, CaptionedSvg, report_page
from grammar_learner.evaluation.sheets import SHEETS, sheets
from patience_app.errors import PatienceError
from patience_app.spreadsheets import write_csv
from patience_app.storage.files import private_folder

PAGE = "index.html"
_BESIDE = [
    *(f"{name}.csv" for name in SHEETS),
    *(f"{name}.{kind}" for name in FIGURES for kind in ("svg", "pdf")),
]


def prepare_folder(folder: Path) -> None:
    """What an earlier report wrote may be replaced, and nothing else."""
    with _writing(folder):
        ours = _earlier_report(private_folder(folder))
        for name in (PAGE, *_BESIDE):
            if name not in ours and os.path.lexists(folder / name):
                raise PatienceError(
                    f"{folder / name} already exists, and is no part of a report, or has been changed since. "
                    "Move it, or choose another folder."
                )
        with TemporaryDirectory(dir=folder, prefix="."):
            pass


def _earlier_report(folder: Path) -> set[str]:
    """Its page lists the files beside it, unless it is from a release that did not."""
    page = (folder / PAGE).read_text("utf-8", "replace") if (folder / PAGE).is_file() else ""
    if MARK not in page:
        return set()
    listed = re.search(r"<!-- Beside this page: (.*) -->", page)
    prints = _fingerprints(folder)
    return {PAGE, *(name for name in prints if not listed or prints[name] in listed[1].split())}


def _fingerprints(folder: Path) -> dict[str, str]:
    files = (folder / name for name in _BESIDE if (folder / name).is_file())
    return {file.name: f"{file.name}:{sha256(file.read_bytes()).hexdigest()[:16]}" for file in files}


def write_results(comparison: Comparison, folder: Path) -> list[str]:
    """Returns the files' names. They hold what people said, so only the user can read them."""
    prepare_folder(folder)
    with _writing(folder), TemporaryDirectory(dir=folder, prefix=".report-", suffix=".part") as scratch:
        draft = Path(scratch)
        for name, sheet in sheets(comparison).items():
            write_csv(draft / f"{name}.csv", *sheet)
        pictures = _draw(comparison, draft)
        listing = f"<!-- Beside this page: {' '.join(_fingerprints(draft).values())} -->\n"
        (draft / PAGE).write_text(
            report_page(comparison, pictures) + listing, encoding="utf-8", errors="replace"
        )
        written = []
        for name in (PAGE, *_BESIDE):
            if (draft / name).exists():
                (draft / name).chmod(0o600)
                written.append((draft / name).replace(folder / name).name)
            else:  # An earlier report's, which would pass for part of this one.
                (folder / name).unlink(missing_ok=True)
        return written


def _draw(comparison: Comparison, draft: Path) -> dict[str, CaptionedSvg]:
    from grammar_learner.evaluation.plots import pdf, svg

    pictures = {}
    for name, chart in (curve_charts(comparison) | {"prefixes": prefix_chart(comparison)}).items():
        pictures[name] = CaptionedSvg(svg(chart), chart.caption)
        (draft / f"{name}.svg").write_text(pictures[name].svg, encoding="utf-8", errors="replace")
        (draft / f"{name}.pdf").write_bytes(pdf(chart))
    return pictures


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PatienceError(
            f"{folder} cannot be written: {error.strerror}. "
            "Close any of its files that are open, or choose another folder."
        ) from error

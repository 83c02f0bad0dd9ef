"""An evaluation's folder: the report, its figures and its tables."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from grammar_learner.evaluation.comparison import Comparison
from grammar_learner.evaluation.figures import FIGURES, curve_charts, prefix_chart
from grammar_learner.evaluation.report import MARK, Picture, report_page
from grammar_learner.evaluation.sheets import SHEETS, sheets
from patience_app.errors import PatienceError
from patience_app.storage.files import private_folder
from patience_app.tables import write_csv

PAGE = "index.html"
_BESIDE = [
    *(f"{name}.csv" for name in SHEETS),
    *(f"{name}.{kind}" for name in FIGURES for kind in ("svg", "pdf")),
]


def prepare_folder(folder: Path) -> None:
    """An earlier report may be replaced, but no other figure or table."""
    with _writing(folder):
        page = private_folder(folder) / PAGE
        earlier = page.is_file() and MARK.encode() in page.read_bytes()
        if not earlier and (
            taken := next((name for name in _BESIDE if os.path.lexists(folder / name)), None)
        ):
            raise PatienceError(
                f"{folder / taken} already exists, and is no part of a report. Choose another folder."
            )
        with TemporaryDirectory(dir=folder, prefix="."):
            pass


def write_results(comparison: Comparison, folder: Path) -> list[str]:
    """Returns the files' names. They hold what people said, so only the user can read them."""
    prepare_folder(folder)
    with _writing(folder), TemporaryDirectory(dir=folder, prefix=".report-", suffix=".part") as scratch:
        draft = Path(scratch)
        for name, sheet in sheets(comparison).items():
            write_csv(draft / f"{name}.csv", *sheet)
        pictures = _draw(comparison, draft)
        (draft / PAGE).write_text(report_page(comparison, pictures), encoding="utf-8", errors="replace")
        written = []
        for name in (PAGE, *_BESIDE):
            if (draft / name).exists():
                (draft / name).chmod(0o600)
                written.append((draft / name).replace(folder / name).name)
            else:  # An earlier report's, which would pass for part of this one.
                (folder / name).unlink(missing_ok=True)
        return written


def _draw(comparison: Comparison, draft: Path) -> dict[str, Picture]:
    from grammar_learner.evaluation.plots import pdf, svg

    pictures = {}
    for name, chart in (curve_charts(comparison) | {"prefixes": prefix_chart(comparison)}).items():
        pictures[name] = Picture(svg(chart), chart.caption)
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

"""`patience evaluate`: measure a learner on a corpus."""

import json
from collections.abc import Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from pathlib import Path

import click
from tabulate import tabulate
from tqdm import tqdm

from grammar_learner.evaluation import experiments, tables
from grammar_learner.evaluation.corpus import CorpusError
from grammar_learner.evaluation.learners import Method
from grammar_learner.evaluation.report import NO_PLOTS, can_plot, report_page
from patience_app.cli.options import model_option
from patience_app.corpora.sources import open_corpus
from patience_app.errors import PatienceError
from patience_app.pack_files import packs
from patience_app.speech.hearing import Hearing
from patience_app.speech.models import find_model

_SLOTS_SHOWN = 12


@click.command()
@click.argument("corpus")
@click.option(
    "--learner",
    type=click.Choice([method.value for method in Method], case_sensitive=False),
    default=Method.WEAK.value,
    show_default=True,
    help="crf, memory and majority need tagged words. weak is the game's own learner.",
)
@click.option(
    "--folds", type=click.IntRange(2, 100), help="Cross-validate in this many folds.  [default: 10]"
)
@click.option("--test", metavar="FILE", help="Train on all of CORPUS, and test on this corpus.")
@click.option("--curve", is_flag=True, help="Test on each player's last 50, training on ten more at a time.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, and nothing else.")
@click.option(
    "--report",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Also write tables and plots to DIR/index.html.",
)
@click.option("--jobs", type=click.IntRange(1, 256), help="Runs at a time.  [default: one for each core]")
@click.option("--listen", is_flag=True, help="Recognise a replay's audio even where it has a transcript.")
@click.option(
    "--lang",
    type=click.Choice(list(packs()), case_sensitive=False),
    default="en",
    show_default=True,
    help="The speech model for a replay's audio.",
)
@model_option
def evaluate(
    corpus: str,
    learner: str,
    folds: int | None,
    test: str | None,
    curve: bool,
    as_json: bool,
    report: Path | None,
    jobs: int | None,
    listen: bool,
    lang: str,
    model: Path | None,
) -> None:
    """Measure a learner on a CoNLL file, a replay, a PATCOR folder or a profile's name.

    Example: patience evaluate atis.conll --learner crf --report results
    """
    if (folds is not None) + (test is not None) + curve > 1:
        raise click.UsageError("Give only one of --folds, --test and --curve.")

    def hearing() -> Hearing:
        return Hearing(find_model(lang, model))

    try:
        training = open_corpus(corpus, hearing, listen)
        if test is not None:
            experiment = experiments.held_out(training, open_corpus(test, hearing, listen))
        elif curve:
            experiment = experiments.learning_curves(training)
        else:
            experiment = experiments.cross_validation(training, folds or 10)
        if report:
            with _writing(report):  # Find out now, not after the work.
                report.mkdir(parents=True, exist_ok=True)
        result = experiments.run(experiment, Method(learner), jobs or -1, _progress)
    except CorpusError as error:
        raise PatienceError(str(error)) from error
    except (MemoryError, BrokenProcessPool) as error:
        raise PatienceError(
            "A run was cut off, most likely for lack of memory. Try --jobs 1, or a part of the corpus."
        ) from error

    click.echo(json.dumps(result.as_json()) if as_json else _summary(result))
    if report:
        page = report / "index.html"
        with _writing(page):
            page.write_text(report_page(result), encoding="utf-8", errors="replace")
        click.echo(f"Wrote {page}." + ("" if can_plot() else f" {NO_PLOTS}"), err=True)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PatienceError(f"{path} cannot be written: {error.strerror}. Choose another folder.") from error


def _progress(runs: Iterator[experiments.Guesses], total: int) -> Iterable[experiments.Guesses]:
    return tqdm(runs, total=total, unit=" runs", leave=False, disable=None)


def _summary(result: experiments.Result) -> str:
    shown = [
        tables.score_table(result),
        tables.prefix_table(result),
        tables.timing_table(result, _SLOTS_SHOWN),
        *tables.curve_tables(result),
    ]
    texts = [f"{title}\n{tabulate(rows, heads, disable_numparse=True)}" for title, heads, rows in shown]
    return "\n\n".join([tables.headline(result), *texts])

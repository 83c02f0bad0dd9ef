"""`patience evaluate`: measure learners on a study or a corpus."""

import json
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from functools import partial
from pathlib import Path

import click
from tabulate import tabulate
from tqdm import tqdm

from grammar_learner.evaluation import experiments, tables
from grammar_learner.evaluation.comparison import Comparison
from grammar_learner.evaluation.corpus import Corpus, CorpusError, about_line
from grammar_learner.evaluation.learners import BASELINE, Method
from grammar_learner.evaluation.measures import SEED
from patience_app.cli.options import model_option
from patience_app.errors import PatienceError
from patience_app.pack_files import packs
from patience_app.research.formats.about import about
from patience_app.research.formats.corpora import names_a_profile, open_corpus, open_pair, study_corpus
from patience_app.research.formats.results import PAGE, prepare_folder, write_results
from patience_app.research.review.collection import open_study
from patience_app.research.study.enrolment import participants_with
from patience_app.speech.hearing import Hearing
from patience_app.speech.models import find_model
from patience_app.storage.profiles import read_profile

_SLOTS_SHOWN = 12
_FOR_A_STUDY = (Method.WEAK, Method.CRF, Method.MEMORY)


@click.command()
@click.argument("source", metavar="[CORPUS]", required=False)
@click.option("--study", metavar="NAME", help="A learning curve for each participant in this study.")
@click.option("--participant", metavar="PSEUDONYM", help="The same for one participant.")
@click.option(
    "--learner",
    "learners",
    type=click.Choice([method.value for method in Method], case_sensitive=False),
    multiple=True,
    help="Repeat it to compare several. crf, memory and majority need tagged words. weak is the game's own.  "
    "[default: weak; for a study also crf, memory and majority]",
)
@click.option("--by", metavar="FIELD", default="", help="Split by visit, condition or participant_DETAIL.")
@click.option("--checked", is_flag=True, help="Use only the utterances whose tags a person has checked.")
@click.option(
    "--folds", type=click.IntRange(2, 100), help="Cross-validate in this many folds.  [default: 10]"
)
@click.option("--test", metavar="FILE", help="Train on all of CORPUS, and test on this corpus.")
@click.option("--curve", is_flag=True, help="Test on each speaker's last 50, training on ten more at a time.")
@click.option("--last", type=click.IntRange(1), metavar="N", help="Test a curve on the last N, not 50.")
@click.option(
    "--step", type=click.IntRange(1), metavar="N", help="Train a curve on N more at a time, not ten."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, and nothing else.")
@click.option(
    "--report",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Also write DIR/index.html, with its figures as SVG and PDF and its tables as CSV.",
)
@click.option("--jobs", type=click.IntRange(1, 256), help="Runs at a time.  [default: one for each core]")
@click.option("--listen", is_flag=True, help="Recognise a replay's audio even where it has a transcript.")
@click.option(
    "--lang",
    type=click.Choice(list(packs()), case_sensitive=False),
    help="The speech model for a replay's audio, or the starter vocabulary behind a study's proposed tags.  "
    "[default: en, or the study's]",
)
@model_option
def evaluate(
    source: str | None,
    study: str | None,
    participant: str | None,
    learners: Sequence[str],
    by: str,
    checked: bool,
    folds: int | None,
    test: str | None,
    curve: bool,
    last: int | None,
    step: int | None,
    as_json: bool,
    report: Path | None,
    jobs: int | None,
    listen: bool,
    lang: str | None,
    model: Path | None,
) -> None:
    """Measure learners on a study, an export, a CoNLL file, a replay, a PATCOR folder or a profile's name.

    Example: patience evaluate --study Pilot --by condition --report results
    """
    curve = curve or bool(last or step)
    if (folds is not None) + (test is not None) + curve > 1:
        raise click.UsageError(
            "Give only one of --folds, --test and --curve, which --last and --step belong to."
        )
    if (source is None) == (study is None and participant is None):
        raise click.UsageError("Give a CORPUS, or else --study or --participant.")
    if listen and source is None:
        raise click.UsageError("--listen is for replays. Export the study as one, and evaluate that folder.")

    heard_with: dict[str, str] = {}

    def hearing() -> Hearing:
        made = Hearing(find_model(lang or "en", model))
        heard_with["speech_model"] = made.models
        return made

    try:
        if report:
            prepare_folder(report)  # Find out now, not after the work.
            for name in filter(names_a_profile, filter(None, [source, test])):
                _note_report(name, report)
        if source is None:
            corpora = [_study(study, participant, lang, report)]
            corpora += [] if test is None else [open_corpus(test, hearing)]
        else:
            corpora = (
                [open_corpus(source, hearing, listen)]
                if test is None
                else open_pair((source, test), hearing, listen)
            )
        corpus, *tests = map(_checked_part, corpora) if checked else corpora
        # One exported file is evaluated like any other file.
        whole_study = corpus.is_study and (source is None or Path(source).is_dir())
        by = by.strip().lower()
        if tests:
            experiment = experiments.held_out(corpus, tests[0], by)
        elif curve or (whole_study and folds is None):
            experiment = experiments.learning_curves(corpus, by, last, step)
        else:
            experiment = experiments.cross_validation(corpus, folds or 10, by)
        methods = [*map(Method, learners)] or (_FOR_A_STUDY if whole_study else [Method.WEAK])
        results = [
            experiments.run(experiment, method, jobs or -1, partial(_progress, method))
            for method in dict.fromkeys([*methods, BASELINE] if whole_study else methods)
        ]
    except CorpusError as error:
        raise PatienceError(str(error)) from error
    except (MemoryError, BrokenProcessPool) as error:
        raise PatienceError(
            "A run was cut off, most likely for lack of memory. Try --jobs 1, or a part of the corpus."
        ) from error

    tested = {f"test_{key}": value for one in tests for key, value in one.origin.items()}
    facts = about({**corpus.origin, **heard_with, **tested, "seed_of_evaluation": str(SEED)})
    comparison = Comparison(experiment, results, facts)
    click.echo(json.dumps(comparison.as_json()) if as_json else _summary(comparison))
    if report:
        _, *others = write_results(comparison, report)
        click.echo(f"Wrote {report / PAGE}, and beside it {', '.join(others)}.", err=True)


def _study(study: str | None, participant: str | None, lang: str | None, report: Path | None) -> Corpus:
    with open_study(study, participant, lang) as collection:
        first = collection.participants[0]
        corpus = study_corpus(collection, first.study if participant is None else first.pseudonym)
        if report:  # It holds their words, so a withdrawal must be able to name it.
            for one in collection.participants:
                one.note_export(report)
        return corpus


def _note_report(name: str, report: Path) -> None:
    with read_profile(name) as profile:
        for participant in participants_with(profile):
            participant.note_export(report)


def _checked_part(corpus: Corpus) -> Corpus:
    """The notes count what was there before."""
    items = [item for item in corpus.items if item.checked and item.example.tags]
    if not items:
        raise CorpusError(
            f"No person has checked any tags in {corpus.name}. Check some with `patience review`."
        )
    note = f"Of the {len(corpus.items):,} commands, only the {len(items):,} with checked tags are used."
    return replace(corpus, items=items, notes=[*corpus.notes, note])


def _progress(
    method: Method, runs: Iterator[experiments.Guesses], total: int
) -> Iterable[experiments.Guesses]:
    return tqdm(runs, method, total, unit=" runs", leave=False, disable=None)


def _summary(comparison: Comparison) -> str:
    [first, *others] = comparison.results
    timing = [] if others else [tables.prefix_table(first), tables.timing_table(first, _SLOTS_SHOWN)]
    shown = [*tables.summary_tables(comparison), *timing, *tables.curve_tables(comparison)]
    texts = [f"{title}\n{tabulate(rows, heads, disable_numparse=True)}" for title, heads, rows, _ in shown]
    opening = [tables.headline(comparison), about_line(comparison.about), *comparison.notes]
    return "\n\n".join(["\n".join(opening), *texts])

"""How well replays are understood, and what each part of the learner contributes.

    python -m benchmarks.learning [--blank] [--without PART] [--confidences FILE] REPLAY...

The replays need their answer keys. Audio needs PATIENCE_MODEL, and is streamed. Each figure is a share:

\b
first_50    of card moves among the first 50 commands, played right with no question
hands_free  the same, after the first 50. Both leave out truly ambiguous commands.
deals       of deals after the first 50, played with no question
offered     of commands after the first 50, played right or offered
wrong       of moves and controls carried out, that were not meant
nagged      of talk and illegal commands, that drew a question, or a refusal if talk
refused     of illegal commands after the first 50, refused
tags        of words after 130 commands, tagged right
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from pathlib import Path
from statistics import fmean
from typing import Any, TextIO
from unittest.mock import patch

import click
from tabulate import tabulate

from grammar_learner.gate import Rivals
from grammar_learner.numbering import Floats
from patience_app.language.pack import load_language
from patience_app.research.replay.player import play_script
from patience_app.research.replay.script import Clip, ScriptedTurn, read_replay
from patience_app.research.replay.streaming import stream_script
from patience_app.research.replay.summary import carried_out, outcome
from patience_app.session.launch import Launch
from patience_app.speech.hearing import Hearing
from patience_app.speech.models import find_model
from patience_app.storage.profiles import open_profile, throwaway_profile
from patience_app.teaching.tutor import Tutor
from patience_app.understanding.decision import Action, Decision

FIGURES = ("first_50", "hands_free", "deals", "offered", "wrong", "nagged", "refused", "tags")
WARM_UP, TAGS_FROM = 50, 130
PARTS = {
    "starter": "patience_app.teaching.pack_training.stored_model",
    "learner": "patience_app.understanding.ranking._by_learner",
    "gate": "grammar_learner.gate.chances",
    "crf": "grammar_learner.training.train_tagger",
    "restricted": "patience_app.speech.hearing.Hearing.expect",
    "sounds": "grammar_learner.training.find_sounds",
}

Result = tuple[ScriptedTurn, Decision, str]  # With the kind of utterance.


def by_vote(rivals: Rivals) -> Floats:
    votes: Floats = rivals.by_expected + rivals.by_open + 2 * rivals.by_learner + 1e-9
    return votes / float(votes.sum())


def leaving_out(part: str | None) -> AbstractContextManager[object]:
    return patch(PARTS[part], by_vote if part == "gate" else lambda *_: None) if part else nullcontext()


def play(path: Path, language: str, blank: bool, keep: bool) -> list[Result]:
    script, lines = read_replay(path), path.read_text(encoding="utf-8-sig").split("\n")
    spoken = any(isinstance(step, ScriptedTurn) and isinstance(step.said, Clip) for step in script)
    hearing = Hearing(find_model(language, None)) if spoken else None
    profile = open_profile(path.stem) if keep else throwaway_profile()
    with profile, ExitStack() as stack:
        if spoken:
            played = stream_script(script, profile, Launch(blank, language), hearing)
        else:
            played = play_script(
                script, stack.enter_context(closing(Tutor(profile, load_language(language), blank)))
            )
        return [(turn, decision, json.loads(lines[turn.line - 1])["kind"]) for turn, decision in played]


def marks(results: Sequence[Result]) -> Iterator[tuple[str, bool]]:
    """Each thing that counts towards a figure, and whether it was so."""
    commands = 0
    for turn, decision, kind in results:
        fared, action = outcome(turn, decision), decision.action
        commands += bool(turn.move)
        late = commands > WARM_UP
        done = carried_out(decision)
        yield from (("wrong", one != str(turn.move) or one in done[:n]) for n, one in enumerate(done))
        if not turn.move:
            yield "nagged", action == Action.ASK or (action == Action.REFUSE and kind == "chatter")
        if kind == "illegal" and late:
            yield "refused", action == Action.REFUSE
        if kind == "card":
            yield "hands_free" if late else "first_50", fared == "played"
        if kind == "deal" and late:
            yield "deals", fared == "played"
        if turn.move and late:
            yield "offered", fared in ("played", "offered")
        if turn.move and turn.tags and commands > TAGS_FROM:
            yield from (
                ("tags", found == meant) for found, meant in zip(decision.tags, turn.tags, strict=True)
            )


def count(path: Path, blank: bool = False) -> Counter[str]:
    """For each figure, how often it was so, and under "FIGURE of" how often it could have been."""
    counts = Counter[str]()
    for figure, mark in marks(play(path, "en", blank, keep=False)):
        counts.update({figure: int(mark), f"{figure} of": 1})
    return counts


def row(name: str, marked: Sequence[tuple[str, bool]]) -> list[Any]:
    by_figure = defaultdict(list)
    for figure, mark in marked:
        by_figure[figure].append(mark)
    return [name, *(fmean(by_figure[figure]) if by_figure[figure] else None for figure in FIGURES)]


@click.command(help=__doc__)
@click.argument("replays", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--blank", is_flag=True)
@click.option("--lang", default="en")
@click.option("--keep", is_flag=True, help="Teach a profile named after each replay, for benchmarks.talk.")
@click.option("--without", type=click.Choice(list(PARTS)))
@click.option("--confidences", type=click.File("a"), help="Add to this file, for benchmarks.reliability.")
def main(
    replays: Sequence[Path],
    blank: bool,
    lang: str,
    keep: bool,
    without: str | None,
    confidences: TextIO | None,
) -> None:
    rows, pooled = [], []
    with leaving_out(without):
        for path in replays:
            results = play(path, lang, blank, keep)
            pooled += (marked := list(marks(results)))
            rows.append(row(path.stem, marked))
            for turn, decision, _ in results:
                if confidences and decision.moves:
                    heard = "spoken" if isinstance(turn.said, Clip) else "typed"
                    print(heard, decision.confidence, int(decision.moves[0] == turn.move), file=confidences)
    click.echo(tabulate([*rows, row("pooled", pooled)], ["", *FIGURES], "github", floatfmt=".3f"))


if __name__ == "__main__":
    main()

"""Learning curves of the synthetic players: the weak learner beside the supervised taggers.

python -m benchmarks.curves [--picture FILE.svg]
"""

from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import TextIO

import click
from tabulate import tabulate
from tqdm import tqdm

from benchmarks.players import HELD_OUT, TUNING, write_players
from grammar_learner.evaluation.experiments import learning_curves, run
from grammar_learner.evaluation.figures import Chart, Panel, PlotLine
from grammar_learner.evaluation.learners import Method
from grammar_learner.evaluation.measures import Scores
from grammar_learner.evaluation.plots import svg
from patience_app.research.formats.replay import replay_corpus
from patience_app.speech.hearing import Hearing
from patience_app.speech.models import find_model

LABELS = {Method.WEAK: "weak (no tags)", Method.CRF: "crf (tags)", Method.MEMORY: "memory (tags)"}
SIZES = (10, 30, 50, 130, 200)


def curves_of(replay: Path) -> dict[Method, dict[int, Scores]]:
    experiment = learning_curves(replay_corpus(replay, lambda: Hearing(find_model("en"))))
    return {method: dict(run(experiment, method).curves[replay.name]) for method in LABELS}


@click.command(help=__doc__)
@click.option("--picture", type=click.File("w", "utf-8", lazy=False), help="Draw each player's curves here.")
def main(picture: TextIO | None) -> None:
    with TemporaryDirectory() as folder:
        write_players(Path(folder))
        replays = {path.stem: path for path in Path(folder).rglob("*.jsonl")}
        curves = {name: curves_of(replays[name]) for name in tqdm([*TUNING, *HELD_OUT], disable=None)}

    rows = []
    for group, players in (("tuning", TUNING), ("held out", HELD_OUT)):
        for method in LABELS:
            means = [
                " / ".join(
                    f"{fmean(curves[player][method][size].measured()[measure] for player in players):.2f}"
                    for measure in ("tag_accuracy", "frame_correctness")
                )
                for size in SIZES
            ]
            rows.append([group, f"`{method}`", *means])
        # Every learner, at every size, has the same test.
        guessing = fmean(curves[player][Method.WEAK][SIZES[0]].guessing for player in players)
        rows.append([group, "guessing", *[f"- / {guessing:.2f}"] * len(SIZES)])
    print("Tag accuracy / frame correctness")
    print(tabulate(rows, ["Players", "Learner", *map(str, SIZES)], "github"))

    panels = [
        Panel(
            name + (" (held out)" if name in HELD_OUT else ""),
            [
                PlotLine(LABELS[m], {size: s.tag_accuracy for size, s in curve.items()})
                for m, curve in by_method.items()
            ],
        )
        for name, by_method in curves.items()
    ]
    if picture:
        picture.write(svg(Chart(panels, "Training utterances (synthetic players)", "Tag accuracy")))


if __name__ == "__main__":
    main()

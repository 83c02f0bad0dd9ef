"""From the end of the last word to the move, beside waiting for plain Vosk's final result.

    uv run python -m benchmarks.latency MODEL REPLAY [REPLAY ...] [--seconds 150]

Each audio replay's recording is streamed uncut to a real session on a new profile.

Wrong moves are set beside those of the same session when it hears nothing until 0.8 s of silence. A move
that was taken back counts as wrong. After each command the player puts the table right by hand.
"""

from collections.abc import Sequence
from contextlib import ExitStack
from math import inf
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import vosk
from tabulate import tabulate

from benchmarks.seat import PlainVosk, Seat, Tally, timed_steps
from patience_app.research.replay.script import read_replay
from patience_app.speech.hearing import Hearing


class Run(NamedTuple):
    early: Tally
    waiting: Tally
    delays: list[tuple[float, float]]  # Ours and plain Vosk's, for the same command.
    plain_cost: float


def measure(model_folder: Path, replay: Path, seconds: float) -> Run:
    seats = Seat(Hearing(model_folder), early=True), Seat(Hearing(model_folder), early=False)
    plain = _stream(model_folder, replay, seconds, seats)
    early, waiting = (seat.tally for seat in seats)
    return Run(early, waiting, _paired(early, plain), plain.cost)


def beside_plain_vosk(model_folder: Path, replay: Path, seconds: float) -> dict[str, float]:
    """The game as it is played, with times in seconds."""
    seat = Seat(Hearing(model_folder), early=True)
    plain = _stream(model_folder, replay, seconds, [seat])
    delays = _paired(seat.tally, plain)
    found = {"commands": seat.tally.commands, "timed": len(delays), "wrong": len(seat.tally.wrong)}
    for name, share in (("median", 0.5), ("95th", 0.95)):
        found[name], found[f"plain {name}"] = np.quantile(delays, share, axis=0).tolist()
    return found | {"processor": seat.tally.cost, "plain processor": plain.cost}


def _stream(model_folder: Path, replay: Path, seconds: float, seats: Sequence[Seat]) -> PlainVosk:
    """Turn by turn, so that a change in the computer's load falls on all alike."""
    plain = PlainVosk(vosk.Model(str(model_folder)))
    with ExitStack() as stack:
        for seat in seats:
            stack.enter_context(seat.session)
        for step in timed_steps(read_replay(replay), seconds):
            for seat in seats:
                seat.play(step)
            if isinstance(step, tuple):
                plain.hear(step[1])
    return plain


def _paired(tally: Tally, plain: PlainVosk) -> list[tuple[float, float]]:
    """A command that plain Vosk ran together with the next has no delay of its own to compare."""
    return [
        (ours, min(late))
        for end, ours in tally.delays.items()
        if (late := [t - end for t in plain.results if 0 < t - end < 2])
    ]


def figures(runs: Sequence[Run]) -> dict[str, object]:
    early, delays = [run.early for run in runs], [pair for run in runs for pair in run.delays]
    row: dict[str, object] = {"Commands": sum(tally.commands for tally in early), "Timed": len(delays)}
    for name, share in (("Median", 0.5), ("95th percentile", 0.95)):
        ours, theirs = np.quantile(delays, share, axis=0) if delays else (np.nan, np.nan)
        row[name] = f"{ours:.2f} / {theirs:.2f} s = {ours / theirs:.2f}"
    for name, tallies in (("Early", early), ("Waiting", [run.waiting for run in runs])):
        counts = [(len(tally.delays), len(tally.wrong), tally.left_wrong) for tally in tallies]
        row[f"{name}: right, wrong, stood"] = ", ".join(map(str, np.sum(counts, axis=0)))
    lights = np.sum([(tally.lit, tally.card_moves, tally.false_lights) for tally in early], axis=0)
    row["Lit in time"] = "{} of {}, {} false".format(*lights)
    row["CPU"] = f"{sum(tally.cost for tally in early) / sum(run.plain_cost for run in runs):.2f}"
    return row


@click.command(help=__doc__)
@click.argument("model", type=click.Path(exists=True, path_type=Path))
@click.argument("replays", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--seconds", default=inf, help="Stream only this much of each recording.")
def main(model: Path, replays: Sequence[Path], seconds: float) -> None:
    vosk.SetLogLevel(-2)
    runs = {}
    for replay in replays:
        run = runs[replay] = measure(model, replay, seconds)
        click.echo(f"{replay.name}: wrong at lines {run.early.wrong} early, {run.waiting.wrong} waiting")
    rows = [{"Replay": replay.stem} | figures([run]) for replay, run in runs.items()]
    click.echo(tabulate([*rows, {"Replay": "all"} | figures(list(runs.values()))], "keys", "github"))


if __name__ == "__main__":
    main()

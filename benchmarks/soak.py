"""The long runs: kills at random moments, then hours of audio fed at full speed.

    uv run python -m benchmarks.soak [--kills 200] [--hours 8]

The audio is a quiet room with one command a minute, heard by a real session on a stored profile, which
is corrected, retrains in its other process, and is drawn after each command.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from math import ceil
from pathlib import Path

import click
import numpy as np
import pygame

from benchmarks import voices
from benchmarks.cost.desk import megabytes
from benchmarks.cost.growth import SMALL
from benchmarks.cost.material import Command, Material, scratch_home
from benchmarks.cost.rows import Row
from benchmarks.seat import Seat, last_sound
from patience_app.research.replay.script import ScriptedTurn
from patience_app.speech.audio import RATE, to_audio, to_samples
from patience_app.speech.hearing import Hearing
from patience_app.storage.profiles import open_profile
from patience_app.ui.scene import Scene
from tests.storage import test_kills
from tests.support.speech_model import obtain_model

# Limits on the last quarter's memory against the second's. Caches go on filling for the first hours.
FLAT, FLAT_IF_SHORT = 1.05, 1.15
_ROOM_NOISE = 0.002
_SIZE = 1360, 850


def survives_kills(kills: int) -> bool:
    """The suite's own kill tests, with the kills shared between them."""
    each = ceil(kills / sum(name.startswith("test_") for name in vars(test_kills)))
    command = [sys.executable, "-m", "pytest", "-q", test_kills.__file__]
    return subprocess.run(command, env=os.environ | {"PATIENCE_KILLS": str(each)}).returncode == 0


def prepare(folder: Path, model: Path, replay: Path | None, minutes: int) -> tuple[str, list[Command]]:
    material = Material(folder, model, replay, min(minutes, voices.COMMANDS))
    return material.profile(SMALL), material.commands


def memory_by_the_minute(model: Path, name: str, commands: list[Command], minutes: int) -> Iterator[float]:
    seat, rng = Seat(Hearing(model), early=True, profile=open_profile(name)), np.random.default_rng(0)
    scene, surface = Scene(seat.session.view, _SIZE), pygame.Surface(_SIZE, depth=32)
    with seat.session:
        for minute, command in zip(range(minutes), cycle(commands)):
            if seat.session.view.game != command.game:
                seat.session.start(command.game)
            room, speech = rng.normal(0, _ROOM_NOISE, 60 * RATE).astype(np.float32), to_samples(command.audio)
            room[5 * RATE :][: len(speech)] += speech
            seat.take(
                ScriptedTurn(None, command.move), to_audio(room), 60 * minute + 5 + last_sound(command.audio)
            )
            seat.wait_for_training()
            for moment in (0, 0.1, 5):
                scene.draw(surface, seat.session.view, 60 * minute + moment)
            yield megabytes()
    click.echo(f"{len(seat.tally.delays)} of {minutes} commands were played right with no help.")
    if not seat.tally.delays:
        raise click.ClickException("Nothing was heard, so the run shows nothing.")


@click.command()
@click.option("--kills", type=click.IntRange(0), default=200, show_default=True)
@click.option("--hours", type=click.FloatRange(0), default=8.0, show_default=True)
@click.option("--replay", type=click.Path(exists=True, path_type=Path), help="As for benchmarks.cost.")
def main(kills: int, hours: float, replay: Path | None) -> None:
    passed = not kills or survives_kills(kills)
    if (minutes := round(60 * hours)) >= 4:
        with scratch_home() as folder:
            model = obtain_model()
            with ProcessPoolExecutor(1) as apart:  # Its memory is none of the game's.
                name, commands = apart.submit(prepare, folder, model, replay, minutes).result()
            sizes = np.array(list(memory_by_the_minute(model, name, commands, minutes)))
        usual = [round(np.median(part)) for part in np.array_split(sizes, min(8, minutes))]
        click.echo(f"Median MB as time went on: {usual}. Most: {max(sizes):.0f}.")
        _, second, _, last = map(np.median, np.array_split(sizes, 4))
        row = Row(
            "Memory, last quarter against second", last, second, "MB", FLAT if hours >= 4 else FLAT_IF_SHORT
        )
        click.echo(row)
        passed &= row.met
    sys.exit(not passed)


if __name__ == "__main__":
    main()

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from benchmarks.cost import frames, growth, hearing, length, running, size, start
from benchmarks.cost.material import Material, scratch_home
from tests.support.speech_model import obtain_model

PARTS = ("start", "hearing", "running", "frames", "growth", "length", "size")
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--replay", type=_FILE, help="An English audio replay, instead of one spoken by espeak-ng.")
@click.option("--sound", "sounds", type=_FILE, multiple=True, help="Also measure hearing on this recording.")
def main(parts: Sequence[str], replay: Path | None, sounds: Sequence[Path]) -> None:
    """Measure what the game costs, and fail if a target is missed. It needs Linux and an idle computer."""
    measures = (
        start.measure,
        partial(hearing.measure, sounds=sounds),
        running.measure,
        frames.measure,
        growth.measure,
        length.measure,
        size.measure,
    )
    met = True
    with scratch_home() as folder:
        material = Material(folder, obtain_model(), replay)
        for part in parts or PARTS:
            for row in measures[PARTS.index(part)](material):
                click.echo(row)
                met &= row.met
    sys.exit(not met)


if __name__ == "__main__":
    main()

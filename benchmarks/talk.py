"""What recordings of talk and noise do to the table, on a profile that has been taught.

    python -m benchmarks.talk MODEL PROFILE RECORDING...

Each is streamed whole to a real session, and its decisions are counted. Use a profile that you can spare.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from benchmarks.seat import Seat
from patience_app.game.deals import numbered_game
from patience_app.game.games.klondike import Klondike
from patience_app.research.replay.script import ScriptedTurn
from patience_app.speech.audio import BYTES_PER_SECOND, read_audio
from patience_app.speech.hearing import Hearing
from patience_app.storage.profiles import open_profile


@click.command(help=__doc__)
@click.argument("model", type=Path)
@click.argument("profile")
@click.argument("recordings", nargs=-1, type=Path)
def main(model: Path, profile: str, recordings: Sequence[Path]) -> None:
    seat = Seat(Hearing(model), early=True, profile=open_profile(profile))
    with seat.session:
        for recording in recordings:
            seat.play(numbered_game(Klondike(), 1))
            seat.take(ScriptedTurn("", None), read_audio(recording) + bytes(5 * BYTES_PER_SECOND), 0.0)
            click.echo(f"{recording.name}: {dict(Counter(d.action.value for _, d in seat.decisions))}")


if __name__ == "__main__":
    main()

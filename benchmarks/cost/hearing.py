"""Processor time for hearing and understanding, on a new profile, turn by turn with plain Vosk."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import soundfile
import vosk

from benchmarks.cost.desk import family, seconds
from benchmarks.cost.material import Material
from benchmarks.cost.rows import Row
from benchmarks.seat import PlainVosk, Seat, Stretch, timed_steps
from patience_app.game.game import Game
from patience_app.research.replay.recording import blocks
from patience_app.research.replay.script import ScriptedTurn
from patience_app.speech.audio import LONGEST_RECORDING, read_audio
from patience_app.speech.hearing import Hearing

SECONDS = 60


def measure(material: Material, sounds: Sequence[Path] = ()) -> Iterator[Row]:
    ours, training, plain = _costs(material.model, timed_steps(material.script, SECONDS))
    yield Row("Processor time for hearing and understanding, beside plain Vosk", ours, plain, "s", 1)
    yield Row("  with the training process of a new profile", ours + training, plain, "s")
    for sound in sounds:
        audio = read_audio(sound, 0, min(soundfile.info(sound).duration, LONGEST_RECORDING))
        ours, _, plain = _costs(
            material.model, ((ScriptedTurn(None, None), block, 0) for block in blocks(audio, 5))
        )
        yield Row(f"  on {sound.name}", ours, plain, "s")


def _costs(model: Path, steps: Iterable[Game | ScriptedTurn | Stretch]) -> tuple[float, float, float]:
    seat, plain = Seat(Hearing(model), early=True), PlainVosk(vosk.Model(str(model)))
    with seat.session:
        for step in steps:
            seat.play(step)
            if isinstance(step, tuple):
                plain.hear(step[1])
        return seat.tally.cost, seconds(family()[1:]), plain.cost

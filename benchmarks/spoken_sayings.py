"""Speak a file of sayings aloud, for `benchmarks.sayings`. Every voice is synthetic.

    uv run --with piper-tts --with huggingface-hub python -m benchmarks.spoken_sayings SAYINGS FOLDER VOICE...

The voices are Piper's, such as en_US-john-medium, and take turns. Needs espeak-ng.
"""

import json
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from zlib import crc32

import click
import numpy as np
import soundfile
import soxr

from benchmarks.voices import Samples, Synthesiser, espeak, piper
from patience_app.speech.audio import RATE

BABBLE = 1.6  # A take longer than this many times espeak-ng's has run on past its words.
TAKES = 8
MARGIN_SECONDS = 0.3
PEAK, NOISE = 0.5, 0.001


def take(words: str, synthesise: Synthesiser) -> Samples:
    """The first take that does not babble. Piper's differ every time."""
    plain, plain_rate = espeak("en-us")(words, 1.0)
    for _ in range(TAKES):
        samples, rate = synthesise(words, 1.0)
        if len(samples) / rate <= BABBLE * len(plain) / plain_rate:
            return np.asarray(soxr.resample(samples / np.abs(samples).max() * PEAK, rate, RATE))
    raise click.ClickException(f"A saying babbled in all {TAKES} takes. Try again, or use other voices.")


@click.command(help=__doc__)
@click.argument("sayings", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("voices", nargs=-1, required=True)
def main(sayings: Path, folder: Path, voices: Sequence[str]) -> None:
    if folder.resolve() == sayings.parent.resolve():
        raise click.UsageError("That would overwrite the sayings. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    cases = [json.loads(line) for line in sayings.read_text(encoding="utf-8").splitlines()]
    audio, rng = f"{sayings.stem}.flac", np.random.default_rng(crc32(sayings.stem.encode()))
    with soundfile.SoundFile(folder / audio, "w", RATE, 1) as recording:
        for case, synthesise in zip(cases, cycle(map(piper, voices))):
            clip = np.pad(take(case["say"], synthesise), round(MARGIN_SECONDS * RATE))
            start = recording.frames / RATE
            recording.write(clip + rng.normal(0, NOISE, len(clip)))
            case.update(audio=audio, start=start, end=recording.frames / RATE)
    text = "".join(json.dumps(case, ensure_ascii=False) + "\n" for case in cases)
    (folder / sayings.name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()

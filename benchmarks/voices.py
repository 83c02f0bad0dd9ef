"""Speak the scripted players aloud, as audio replays. Every voice is synthetic.

    uv run --with piper-tts --with huggingface-hub python -m benchmarks.voices FOLDER [NAME ...]

Needs espeak-ng for the voices that are not Piper's. Nothing is tuned on those named `held-...`.
"""

import io
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from benchmarks import players
from patience_app.research.replay.scripted import Manner, scripted_games
from patience_app.speech.audio import RATE

Samples = NDArray[np.float64]
Synthesiser = Callable[[str, float], tuple[Samples, int]]  # From words and slowness, to sound and its rate.

COMMANDS = 130
# A caricature of weak articulation, not real dysarthria. Each slip happens only some of the time.
SLIPS = {"s": "sh", "r": "w", "k": "g", "t": "d", "p": "b", "f": "v", r"(?<=\w\w)[dst]\b": ""}
SLIP_CHANCE = 0.6


@dataclass(frozen=True)
class Voice:
    style: Manner
    speaker: str  # A Piper voice such as en_US-john-medium, or an espeak-ng one such as pl.
    slowness: float = 1.0
    slurs: bool = False
    noise_db: float = -40.0  # Against the speech.


VOICES = {
    "plain": Voice(players.PLAIN, "en_US-norman-medium"),
    "rambling": Voice(players.RAMBLING, "en_US-kristin-medium", noise_db=-10),
    "nicknames": Voice(players.NICKNAMES, "en_US-john-medium", 1.2, slurs=True),
    "polish": Voice(players.POLISH, "pl", noise_db=-20),
    "held-plain": Voice(players.PLAIN, "en_US-ljspeech-medium", 1.3, slurs=True, noise_db=-30),
    "held-spanish": Voice(players.SPANISH, "es+f3", noise_db=-20),
}


def piper(name: str) -> Synthesiser:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Piper's ONNX Runtime reports home by default.
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice, SynthesisConfig

    locale, person, quality = name.split("-")
    path = f"{locale[:2]}/{locale}/{person}/{quality}/{name}.onnx"
    voice = PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", path + end) for end in ("", ".json")))

    def synthesise(words: str, slowness: float) -> tuple[Samples, int]:
        parts = voice.synthesize(f"{words}.", SynthesisConfig(length_scale=slowness))
        return np.concatenate([part.audio_float_array for part in parts]), voice.config.sample_rate

    return synthesise


def espeak(name: str) -> Synthesiser:
    def synthesise(words: str, slowness: float) -> tuple[Samples, int]:
        command = ["espeak-ng", "--stdout", "-v", name, "-s", str(round(160 / slowness))]
        wave = subprocess.run(command, input=words.encode(), capture_output=True, check=True).stdout
        samples, rate = soundfile.read(io.BytesIO(wave))
        return samples, rate

    return synthesise


def slur(words: str, rng: np.random.Generator) -> str:
    for pattern, slip in SLIPS.items():
        for found in reversed(list(re.finditer(pattern, words))):
            if rng.random() < SLIP_CHANCE:
                words = words[: found.start()] + slip + words[found.end() :]
    return words


def speak(words: str, voice: Voice, synthesise: Synthesiser, rng: np.random.Generator) -> Samples:
    """No two utterances have the same pace, pitch, level, tone or silence around them."""
    slowness = voice.slowness * rng.uniform(0.85, 1.2)
    samples, rate = synthesise(slur(words, rng) if voice.slurs else words, slowness)
    samples = soxr.resample(samples, rate * rng.uniform(0.96, 1.04), RATE)
    samples = np.convolve(samples, [1, rng.uniform(-0.3, 0.3)])
    samples = np.pad(samples / samples.std(), (RATE * rng.uniform(0.1, 0.6, 2)).astype(int))
    samples += rng.normal(0, 10 ** (voice.noise_db / 20), len(samples))
    return np.asarray(samples / np.abs(samples).max() * rng.uniform(0.15, 0.8))


def write_voice(folder: Path, name: str, voice: Voice, commands: int = COMMANDS) -> None:
    seed = crc32(name.encode())
    synthesise = piper(voice.speaker) if "_" in voice.speaker else espeak(voice.speaker)
    rng = np.random.default_rng(seed)
    lines = players.as_lines(scripted_games([voice.style], commands, seed))
    with soundfile.SoundFile(folder / f"{name}.flac", "w", RATE, 1) as recording:
        for line in lines:
            if "say" in line:
                words, start = str(line.pop("say")), recording.frames / RATE
                recording.write(speak(words, voice, synthesise, rng))
                line.update(audio=f"{name}.flac", start=start, end=recording.frames / RATE, transcript=words)
                del line["tags"]
    text = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
    (folder / f"{name}.jsonl").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    destination = Path(sys.argv[1])
    destination.mkdir(parents=True, exist_ok=True)
    for chosen in sys.argv[2:] or VOICES:
        write_voice(destination, chosen, VOICES[chosen])

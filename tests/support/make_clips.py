# /// script
# requires-python = ">=3.11"
# dependencies = ["huggingface-hub", "piper-tts>=1.3", "soundfile", "soxr"]
# ///
"""Synthesise the tests' speech clips: uv run tests/support/make_clips.py "a phrase" "another phrase"

The clips are committed, so that running the tests needs no synthesiser.
"""

import os
import re
import sys
from pathlib import Path

CLIPS = Path(__file__).with_name("clips")
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"  # Trained on public-domain recordings.
RATE = 16_000


def clip_path(phrase):
    return CLIPS / ("-".join(re.findall(r"\w+", phrase.lower())) + ".ogg")


def make_clips(phrases):
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Piper's ONNX Runtime reports home by default.
    import numpy as np
    import soundfile
    import soxr
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice, SynthesisConfig

    voice = PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", VOICE + end) for end in ("", ".json")))
    # With no noise, a phrase always sounds the same.
    manner = SynthesisConfig(noise_scale=0, noise_w_scale=0, length_scale=1.1, volume=0.5)
    for phrase in phrases:
        samples = np.concatenate([part.audio_float_array for part in voice.synthesize(f"{phrase}.", manner)])
        samples = soxr.resample(samples, voice.config.sample_rate, RATE)
        soundfile.write(clip_path(phrase), samples, RATE, subtype="OPUS", compression_level=0.92)


if __name__ == "__main__":
    make_clips(sys.argv[1:])

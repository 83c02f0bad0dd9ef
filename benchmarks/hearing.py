"""The cost and delay of live hearing, beside plain Vosk on the same recording.

    uv run python -m benchmarks.hearing MODEL RECORDING [RECORDING ...]

The first two minutes of each recording are streamed whole, with the English starter's phrases expected.
Delays are in seconds of audio from the end of speech, as the game finds it, to the final words.
"""

import json
import sys
import time
from pathlib import Path
from statistics import median

import soundfile
import vosk

from patience_app.dialogue.language import load_language
from patience_app.dialogue.tutor import Tutor
from patience_app.speech.audio import BYTES_PER_SECOND, LONGEST_RECORDING, RATE, read_audio
from patience_app.speech.heard import Heard
from patience_app.speech.hearing import Hearing
from patience_app.speech.transcriber import Transcriber
from patience_app.storage.profiles import throwaway_profile

CHUNK = BYTES_PER_SECOND // 10


def compare(hearing: Hearing, model: vosk.Model, recording: Path) -> str:
    audio = read_audio(recording, 0, min(soundfile.info(recording).duration, LONGEST_RECORDING))
    transcriber, plain = Transcriber(hearing), vosk.KaldiRecognizer(model, RATE)
    our_cost = plain_cost = 0.0
    ends: list[tuple[float, float]] = []
    plain_results: list[float] = []
    # Turn by turn, so that a change in the computer's load falls on both alike.
    for start in range(0, len(audio), CHUNK):
        chunk, now = audio[start : start + CHUNK], (start + CHUNK) / BYTES_PER_SECOND
        before = time.process_time()
        ends += [(event.ended, now) for event in transcriber.feed(chunk) if isinstance(event, Heard)]
        between = time.process_time()
        if plain.AcceptWaveform(chunk) and json.loads(plain.Result())["text"]:
            plain_results.append(now)
        our_cost += between - before
        plain_cost += time.process_time() - between
    transcriber.interrupt()
    report = f"{recording.name}: {len(ends)} utterances, CPU {our_cost / plain_cost:.2f} of plain Vosk's"
    # Each of Vosk's results answers the last speech that ended before it.
    theirs = [now - max(past) for now in plain_results if (past := [end for end, _ in ends if end <= now])]
    if theirs:
        report += (
            f", median delay {median(now - end for end, now in ends):.2f} s against {median(theirs):.2f} s"
        )
    return report


def main(model_folder: Path, *recordings: Path) -> None:
    hearing, model = Hearing(model_folder), vosk.Model(str(model_folder))
    with throwaway_profile() as profile:
        hearing.expect(Tutor(profile, load_language("en")).phrases())
    for recording in recordings:
        print(compare(hearing, model, recording), flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

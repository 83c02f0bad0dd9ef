"""The real program with all its processes, and plain Vosk listening to the same microphone meanwhile."""

import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks.cost.desk import desk_for, family, megabytes, seconds
from benchmarks.cost.growth import LARGE
from benchmarks.cost.material import Material
from benchmarks.cost.rows import Row
from tests.support.speech import hiss
from tests.support.window import point_at_the_stock

COMMANDS = 25
QUIET_SECONDS = 40
PLAIN_VOSK = """
import json, sys, sounddevice, vosk
vosk.SetLogLevel(-2)
recogniser = vosk.KaldiRecognizer(vosk.Model(sys.argv[1]), 16000)
with sounddevice.RawInputStream(16000, 1600, channels=1, dtype="int16") as microphone:
    print("listening")
    while True:
        if recogniser.AcceptWaveform(bytes(microphone.read(1600)[0])):
            if text := json.loads(recogniser.Result())["text"]:
                print(text)
"""


def measure(material: Material) -> Iterator[Row]:
    name = material.profile(LARGE)
    with desk_for(material) as desk:
        plain = desk.enter_context(
            subprocess.Popen(
                [sys.executable, "-c", PLAIN_VOSK, material.model],
                env=desk.environment,
                stdout=subprocess.DEVNULL,
            )
        )
        desk.callback(plain.kill)
        game = desk.start("--profile", name, "--trace")
        game.next_line()
        point_at_the_stock(desk)
        pids, sizes = (game.process.pid, plain.pid), []
        for command in material.unheard[:COMMANDS]:
            desk.say(command.audio, 1.0)
            desk.xdotool("click", 1)  # It corrects whatever was not played, which starts the training.
            for _ in range(15):
                time.sleep(0.05)
                sizes.append(
                    [*map(megabytes, pids), sum(one.memory_info().rss for one in family(pids[0])) / 1e6]
                )
        ours, theirs, summed = map(max, zip(*sizes, strict=True))
        yield Row("Peak memory of all processes, beside plain Vosk", ours, theirs, "MB", 1.5)
        yield Row("  counting shared libraries once for each process", summed, theirs, "MB")

        with desk.microphone.saying(hiss(QUIET_SECONDS + 15, level=0.002)):
            time.sleep(10)
            before = [seconds(family(pid)) for pid in pids]
            time.sleep(QUIET_SECONDS)
            ours, theirs = (seconds(family(pid)) - start for pid, start in zip(pids, before, strict=True))
        yield Row(
            "Processor time in a quiet room, beside plain Vosk",
            100 * ours / QUIET_SECONDS,
            100 * theirs / QUIET_SECONDS,
            "%",
            1,
        )

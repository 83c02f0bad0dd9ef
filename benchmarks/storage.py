"""What a profile costs as it grows: python benchmarks/storage.py"""

import os
import tempfile
import time
from collections.abc import Callable
from statistics import median

import numpy as np

from grammar_learner.examples import Example, Hypothesis, Utterance
from grammar_learner.frames import Frame
from patience_app.game.deals import numbered_game
from patience_app.game.moves import DEAL
from patience_app.storage.profile import Profile
from patience_app.storage.profiles import open_profile

RNG = np.random.default_rng(0)
AUDIO = RNG.normal(0, 300, 40_000).astype("<i2").tobytes()  # 2.5 seconds.
GUESSES = (Hypothesis(("red", "five", "on", "the", "black", "six"), "open", 1 / 8),) * 8
LESSON = Example(Utterance(GUESSES, RNG.normal(size=(250, 13)).astype(np.float32)), Frame("dealcard"))
GAME = numbered_game(1, 1).play_all([DEAL] * 80)


def milliseconds(action: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return 1000 * median(times)


def spoken_move(profile: Profile, audio: bytes | None = AUDIO) -> None:
    with profile.atomic():
        profile.add_lesson(LESSON, audio)
        profile.save_game(GAME)
        profile.log_move(DEAL, LESSON.frame, "voice")
        profile.log_command("played")


def measure(size: int) -> dict[str, float]:
    with open_profile(str(size)) as profile:
        for number in range(size):
            # Older recordings would only be pruned again.
            spoken_move(profile, AUDIO if size - number < 1500 else None)
            if number % 500 == 0:
                profile.prune_audio([])
        profile.prune_audio([])
    figures = {"open, ms": milliseconds(lambda: open_profile(str(size)).close(), 5)}
    with open_profile(str(size)) as profile:
        assert profile.path
        figures["file, MB"] = profile.path.stat().st_size / 1e6
        figures["spoken move, ms"] = milliseconds(lambda: spoken_move(profile), 200)
        figures["prune, ms"] = milliseconds(lambda: profile.prune_audio([]), 5)
        figures["forget, ms"] = milliseconds(lambda: profile.forget_lessons([1]))
        figures["close, ms"] = milliseconds(profile.close)
    return figures


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["PATIENCE_HOME"]:
        small, large = measure(250), measure(25_000)
    print(f"{'lessons':16}{250:10}{25_000:10}{'ratio':>10}")
    for name, figure in small.items():
        print(f"{name:16}{figure:10.1f}{large[name]:10.1f}{large[name] / figure:10.1f}")

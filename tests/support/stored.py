"""Lessons to store, and ways to see what reached the disk."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from grammar_learner.examples import Example, Hypothesis, Utterance
from grammar_learner.frames import Frame
from patience_app.storage.profiles import open_profile, profile_folder

ROOT = Path(__file__).parents[2]


def lesson(text, seed=None):
    """With a seed, it has sound features that no other lesson has."""
    sound = None if seed is None else np.random.default_rng(seed).normal(size=(60, 13)).astype(np.float16)
    utterance = Utterance((Hypothesis(tuple(text.split())),), None if sound is None else np.float32(sound))
    return Example(utterance, Frame("dealcard"))


def noise(seed, samples=8000):
    return np.random.default_rng(seed).integers(-3000, 3000, samples).astype("<i2").tobytes()


def teach(name, *texts):
    """Returns the closed profile's folder."""
    with open_profile(name) as profile:
        for seed, text in enumerate(texts):
            profile.add_lesson(lesson(text, seed), noise(seed))
    return profile_folder(name)


def taught(name):
    with open_profile(name) as profile:
        return [" ".join(example.utterance.words) for example in profile.lessons().values()]


def contents(folder):
    """Every file's bytes. SQLite's SHM files are scratch space, which even a reader writes to."""
    files = (path for path in folder.rglob("*") if path.is_file() and not path.name.endswith("-shm"))
    return {path: data for path in files if (data := path.read_bytes())}


def holding(folder, secret):
    return [path for path, data in contents(folder).items() if secret in data]


def start_python(code, *arguments):
    command = [sys.executable, "-u", "-c", code, *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


@contextmanager
def files_limited_to(size):
    """The system refuses writes past this size, much as a full disk does."""
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def play(profile, game, *moves):
    """Save and log each move, as the dialogue does."""
    profile.save_game(game)
    for move in moves:
        with profile.atomic():
            profile.save_game(game := game.play(move))
            profile.log_move(move, Frame("any"), "mouse")
    return game


def install(home, database, name):
    """A database file as a closed profile."""
    (folder := home / "profiles" / "0badcafe").mkdir(parents=True)
    (folder / "name.txt").write_text(f"{name}\n", encoding="utf-8")
    (folder / "profile.db").write_bytes(database.read_bytes())
    return profile_folder(name)

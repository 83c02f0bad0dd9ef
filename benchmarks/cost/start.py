"""From starting the program to its picture, to a click on it being safe on the disk, and to a spoken move."""

import json
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from statistics import median

from benchmarks.cost.desk import desk_for
from benchmarks.cost.growth import LARGE, SMALL
from benchmarks.cost.material import Material
from benchmarks.cost.rows import Row
from benchmarks.cost.running import PLAIN_VOSK
from patience_app.game.moves import DEAL
from patience_app.storage.early_moves import EarlyMoves
from patience_app.storage.profiles import profile_folder
from patience_app.storage.roster import glimpse
from tests.support.speech import TIMEOUT
from tests.support.speech_desk import Desk
from tests.support.window import point_at_the_stock

ROUNDS = 7
BARE = """
import pygame, time
pygame.display.init()
pygame.display.set_mode((1360, 850)).fill("darkgreen")
pygame.display.flip()
while True:
    pygame.event.pump()
    time.sleep(0.05)
"""


def measure(material: Material) -> Iterator[Row]:
    names = material.profile(SMALL), material.profile(LARGE)
    deal = next(command.audio for command in material.unheard if command.move == DEAL)
    with desk_for(material) as desk:
        program = desk.start("--profile", names[0], "--trace")
        program.next_line()
        waste = point_at_the_stock(desk)
        program.stop()
        rounds = [
            (
                _bare(desk),
                *_clicked(desk, names[1], waste),
                *_plain_vosk(desk, material, deal),
                *_spoken(desk, names[0], deal),
            )
            for _ in range(ROUNDS)
        ]
    bare, shown, saved, landed, stored, *spoken = map(median, zip(*rounds, strict=True))
    plain_ready, result, ready, moved = spoken
    yield Row("Start to a table that takes clicks, beside a bare window", shown, bare, "ms", 2)
    yield Row("Start to a first move saved, beside a bare window", saved, bare, "ms", 3)
    yield Row("  to its card being seen to reach the waste", landed, bare, "ms")
    yield Row("  to its reaching the profile itself", stored, bare, "ms")
    yield Row("Start to a first spoken move, beside plain Vosk's result", moved, result, "ms", 1.5)
    yield Row("  to listening, when the command begins", ready, plain_ready, "ms")


def _bare(desk: Desk) -> float:
    _until(lambda: not desk.shows_anything(), time.perf_counter())
    began = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", BARE], env=desk.environment, stdout=subprocess.DEVNULL
    ) as bare:
        try:
            return _until(desk.shows_anything, began)
        finally:
            bare.kill()


def _clicked(desk: Desk, name: str, waste: Callable[[], bytes]) -> tuple[float, float, float, float]:
    """Until the table is seen, a deal would outlive a kill, its card has flown, and the profile has it."""

    def last_move() -> int:
        with closing(sqlite3.connect(database)) as db:
            return int(db.execute("SELECT max(id) FROM moves").fetchone()[0])

    database, early = profile_folder(name).database, EarlyMoves(name, glimpse(name, None)[1])
    _until(lambda: not desk.shows_anything(), time.perf_counter())
    before, began = last_move(), time.perf_counter()
    program = desk.start("--profile", name)
    try:
        shown = _until(desk.shows_anything, began)
        untouched = waste()
        desk.xdotool("mousedown", 1, "mouseup", 1)
        saved = _until(lambda: bool(early.left() or last_move() > before), began)
        landed = _until(lambda: waste() != untouched, began)
        stored = _until(lambda: last_move() > before, began, pause=0.01)
    finally:
        program.stop()
    assert last_move() == before + 1, "One click must be one move"
    return shown, saved, landed, stored


def _spoken(desk: Desk, name: str, command: bytes) -> tuple[float, float]:
    """The player speaks as soon as the game says that it is listening."""
    began, program = time.perf_counter(), desk.start("--profile", name, "--trace")
    try:
        times = _answering(desk, command, program.next_text, began)
    finally:
        program.stop()
    assert json.loads(times[2])["action"] == "execute", "The command must be played"
    return times[:2]


def _plain_vosk(desk: Desk, material: Material, command: bytes) -> tuple[float, float]:
    began, arguments = time.perf_counter(), [sys.executable, "-u", "-c", PLAIN_VOSK, material.model]
    with subprocess.Popen(arguments, env=desk.environment, stdout=subprocess.PIPE, text=True) as plain:
        try:
            return _answering(desk, command, plain.stdout.readline, began)[:2]
        finally:
            plain.kill()


def _answering(
    desk: Desk, command: bytes, next_line: Callable[[], str], began: float
) -> tuple[float, float, str]:
    next_line()
    ready = time.perf_counter()
    with desk.microphone.saying(command, 2.0):
        answer = next_line()
        return 1000 * (ready - began), 1000 * (time.perf_counter() - began), answer


def _until(condition: Callable[[], bool], began: float, pause: float = 0.001) -> float:
    while not condition():
        if time.perf_counter() - began > TIMEOUT:
            raise TimeoutError
        time.sleep(pause)
    return 1000 * (time.perf_counter() - began)

"""From starting the program to its picture being on the screen, and to a click on it having been played."""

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
from patience_app.storage.profiles import profile_folder
from tests.support.speech import TIMEOUT
from tests.support.speech_desk import Desk
from tests.support.window import point_at_the_stock

ROUNDS = 11
NO_OPENGL = {"SDL_FRAMEBUFFER_ACCELERATION": "0"}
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
    with desk_for(material) as desk:
        program = desk.start("--profile", names[0], "--trace")
        program.next_line()
        waste = point_at_the_stock(desk)
        program.stop()
        rounds = [
            (
                _bare(desk),
                _bare(desk, NO_OPENGL),
                *_game(desk, names[0], waste),
                *_game(desk, names[1], waste),
            )
            for _ in range(ROUNDS)
        ]
    bare, barest, *ours = map(median, zip(*rounds, strict=True))
    yield Row("Start to a table that takes clicks", ours[3], bare, "ms", 2)
    yield Row("  against a window that is spared OpenGL, as the game's is", ours[3], barest, "ms")
    for size, (_, played, saved) in ((SMALL, ours[:3]), (LARGE, ours[3:])):
        yield Row(f"  to an instant click being played, {size:,} commands", played, bare, "ms", 2.5)
        yield Row("    and to its move being saved", saved, bare, "ms")


def _bare(desk: Desk, settings: dict[str, str] | None = None) -> float:
    _until(lambda: not desk.shows_anything(), time.perf_counter())
    environment, began = desk.environment | (settings or {}), time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", BARE], env=environment, stdout=subprocess.DEVNULL) as bare:
        try:
            return _until(desk.shows_anything, began)
        finally:
            bare.kill()


def _game(desk: Desk, name: str, waste: Callable[[], bytes]) -> tuple[float, float, float]:
    """Until the table is seen, until the dealt card is seen to reach the waste, and until it is saved."""

    def last_move() -> int:
        with closing(sqlite3.connect(database)) as db:
            return int(db.execute("SELECT max(id) FROM moves").fetchone()[0])

    database = profile_folder(name).database
    _until(lambda: not desk.shows_anything(), time.perf_counter())
    before, began = last_move(), time.perf_counter()
    program = desk.start("--profile", name)
    try:
        shown = _until(desk.shows_anything, began)
        untouched = waste()
        desk.xdotool("mousedown", 1, "mouseup", 1)
        played = _until(lambda: waste() != untouched, began)
        saved = _until(lambda: last_move() > before, began, pause=0.01)
    finally:
        program.stop()
    assert last_move() == before + 1, "One click must be one move"
    return shown, played, saved


def _until(condition: Callable[[], bool], began: float, pause: float = 0.001) -> float:
    while not condition():
        if time.perf_counter() - began > TIMEOUT:
            raise TimeoutError
        time.sleep(pause)
    return 1000 * (time.perf_counter() - began)

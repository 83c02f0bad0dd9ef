"""Whether a long game makes a move slower. The lengths take turns, so that load falls on both alike."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from statistics import median

from benchmarks.cost.material import Material
from benchmarks.cost.rows import Row
from patience_app.game.deals import numbered_game
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import DEAL
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.storage.profiles import open_profile

SHORT, LONG = 1_000, 10_000
ROUNDS = 200
JOBS = {
    "A move": lambda session: session.move(DEAL),
    "An undo": lambda session: session.press("undo"),
    "A redo": lambda session: session.press("redo"),
}


def measure(_: Material) -> Iterator[Row]:
    times: dict[tuple[str, int], list[float]] = defaultdict(list)
    with ExitStack() as stack:
        sessions = {}
        for length in (SHORT, LONG):
            launch = Launch(game=numbered_game(Klondike(), 1), welcome=False, unaided=True, background=False)
            sessions[length] = stack.enter_context(Session(open_profile(f"Length {length}"), launch))
            for _move in range(length):
                sessions[length].move(DEAL)
        for _round in range(ROUNDS):
            for name, job in JOBS.items():
                for length, session in sessions.items():
                    before, began = session.view, time.process_time()
                    job(session)
                    changed = session.view != before  # As the window asks before it draws.
                    times[name, length].append(1e6 * (time.process_time() - began))
                    assert changed and session.view.game != before.game
    for name in JOBS:
        title = f"{name}, after {LONG:,} moves against {SHORT:,}"
        yield Row(title, median(times[name, LONG]), median(times[name, SHORT]), "µs", 1.2)

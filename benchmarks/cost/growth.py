"""Whether a large profile makes anything slower. The sizes take turns, so that load falls on all alike."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from statistics import median

from benchmarks.cost.material import Material
from benchmarks.cost.rows import Row
from patience_app.language.pack import load_language
from patience_app.research.replay.player import put_right
from patience_app.storage.profiles import open_profile
from patience_app.teaching.tutor import Tutor
from patience_app.turns.dialogue import Dialogue

SMALL, MIDDLING, LARGE = SIZES = 250, 2_500, 25_000
CORRECTIONS = 9


def measure(material: Material) -> Iterator[Row]:
    times: dict[tuple[str, int], list[float]] = defaultdict(list)

    @contextmanager
    def timing(job: str, size: int, clock: Callable[[], float] = time.process_time) -> Iterator[None]:
        began = clock()
        yield
        times[job, size].append(1000 * (clock() - began))

    def row(name: str, job: str, size: int, baseline: int, target: float | None = None) -> Row:
        title = f"{name}, {size:,} commands against {baseline:,}"
        return Row(title, median(times[job, size]), median(times[job, baseline]), "ms", target)

    with ExitStack() as stack:
        tutors = {}
        for size in SIZES:
            profile = stack.enter_context(open_profile(material.profile(size)))
            tutors[size] = stack.enter_context(closing(Tutor(profile, load_language("en"))))
        for number, command in enumerate(material.unheard):
            for size, tutor in tutors.items():
                dialogue = Dialogue(command.game, tutor, clock=lambda: 0.0)
                with timing("decide", size):
                    decision = dialogue.hear(command.utterance, command.audio)
                if number < CORRECTIONS:
                    with timing("learn", size):
                        put_right(dialogue, decision, (command.move,) if command.move else ())
                        tutor.retrain()  # Even where there was nothing to put right.
                        tutor.catch_up()
                        tutor.phrases()
        megabytes = {size: tutor.profile.path.stat().st_size / 1e6 for size, tutor in tutors.items()}
        for size, tutor in tutors.items():
            with timing("forget", size, time.perf_counter):
                tutor.forget_last()
            tutor.catch_up()
    yield row("Deciding", "decide", LARGE, SMALL, 2)
    yield row("Learning a correction", "learn", MIDDLING, SMALL, 4)
    yield row("Learning a correction", "learn", LARGE, MIDDLING, 1.5)
    yield row("Forgetting", "forget", LARGE, SMALL)
    yield Row(
        f"Database, {LARGE:,} commands against {MIDDLING:,}", megabytes[LARGE], megabytes[MIDDLING], "MB"
    )

"""The real window's frames while it is corrected, retrains, and is spoken to meanwhile."""

import os
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pygame

from benchmarks.cost.desk import desk_for
from benchmarks.cost.growth import LARGE
from benchmarks.cost.material import Command, Material
from benchmarks.cost.rows import Row
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.session.view import View
from patience_app.speech.events import Level
from patience_app.speech.heard import Heard
from patience_app.storage.profiles import open_profile
from patience_app.ui import loop
from patience_app.ui.scene import Scene
from patience_app.ui.window import show
from patience_app.understanding.decision import Decision
from tests.support.sitting import StandInListener

BUDGET = 1000 / 60
CORRECTIONS = 8


class _Frame(NamedTuple):
    """A turn of the loop, as things stood at its start."""

    wall: float
    work: float
    queued: float
    decisions: int
    counts: bool


class _Picture(NamedTuple):
    """As things stood once it was drawn. A turn that decides may draw several."""

    wall: float
    queued: float
    turn: int


def measure(material: Material) -> Iterator[Row]:
    listener, launch = StandInListener("en", None), Launch(welcome=False, unaided=True)
    decisions: list[Decision] = []
    frames: list[_Frame] = []
    pictures: list[_Picture] = []

    def say(command: Command) -> None:
        now = time.monotonic()
        listener.events += [Heard(command.utterance, command.audio, now - 1, now), Level(now + 9, 0, False)]

    def rest(seconds: float) -> Iterator[bool]:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            yield False

    def script() -> Iterator[bool]:
        for command in material.unheard[:CORRECTIONS]:
            session.start(command.game)
            yield from rest(1)
            say(command)
            yield from rest(0.5)
            if session.view.game != command.game:
                session.press("undo")
                yield True
            session.move(command.move)
            yield True
            say(command)
            while not session.ready or session.busy or listener.events:
                yield True
            yield from (True for _ in rest(0.7))

    def each_frame() -> bool:
        start = time.perf_counter(), time.thread_time(), _queued(), len(decisions)
        counts = next(steps, None)
        frames.append(_Frame(*start, bool(counts)))
        return counts is not None

    def show_and_note(window: pygame.Window, scene: Scene, view: View) -> None:
        show(window, scene, view)
        pictures.append(_Picture(time.perf_counter(), _queued(), len(frames) - 1))

    steps = script()
    with (
        patch.object(loop, "show", show_and_note),
        desk_for(material) as desk,
        Session(
            open_profile(material.profile(LARGE)),
            launch,
            listener=lambda *_: listener,
            observer=decisions.append,
        ) as session,
    ):
        os.environ.update({name: desk.environment[name] for name in ("DISPLAY", "SDL_VIDEODRIVER")})
        loop.run(session, each_frame)
        pygame.display.quit()
    spans = [(start, end) for start, end in pairwise(frames) if start.counts]
    plain = [(start, end) for start, end in spans if start.decisions == end.decisions]
    for name, target, times in (
        ("Longest frame during retraining", 3, (end.wall - start.wall for start, end in plain)),
        ("  less its wait for a free core", None, (_unhindered(*span) for span in plain)),
        ("  most processor time in one", None, (end.work - start.work for start, end in plain)),
    ):
        yield Row(name, 1000 * max(times), BUDGET, "ms", target)
    yield from _while_deciding(frames, pictures)


def _while_deciding(frames: list[_Frame], pictures: list[_Picture]) -> Iterator[Row]:
    """Against the other gaps of the same run, and against the turn that one frame would have to last."""
    turns = dict(enumerate(pairwise(frames)))
    deciding = {n for n, (start, end) in turns.items() if start.decisions != end.decisions}
    gaps = [(last, picture) for last, picture in pairwise(pictures) if picture.turn in turns]
    during = [gap for gap in gaps if gap[1].turn in deciding]
    others = [gap for gap in gaps if gap[1].turn not in deciding and frames[gap[1].turn].counts]
    whole_turns = [turns[n] for n in deciding]
    for name, length, baseline in (
        ("Longest gap between frames, deciding against not", _whole, others),
        ("  less their waits for a free core", _unhindered, others),
        ("  against the longest turn that decides, less that wait", _unhindered, whole_turns),
    ):
        ours, base = (1000 * max(length(*span) for span in spans) for spans in (during, baseline))
        yield Row(name, ours, base, "ms")


def _whole(start: _Frame | _Picture, end: _Frame | _Picture) -> float:
    return end.wall - start.wall


def _unhindered(start: _Frame | _Picture, end: _Frame | _Picture) -> float:
    return _whole(start, end) - (end.queued - start.queued)


def _queued() -> float:
    """The seconds for which this thread has been ready to run while the cores were busy."""
    return int(Path("/proc/thread-self/schedstat").read_text().split()[1]) / 1e9

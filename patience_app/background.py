"""Run a job on a thread of its own, so that the window can be drawn until it is done."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from threading import Thread
from typing import TypeVar

T = TypeVar("T")

_TURN_AT_PYTHON = 0.0005  # Seconds that drawing waits for the interpreter, after each call into SDL.


@contextmanager
def giving_way() -> Iterator[None]:
    """For a job in plain Python, which would else keep the interpreter from the window."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_TURN_AT_PYTHON)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


def on_a_thread(job: Callable[[], T], name: str) -> Future[T]:
    outcome: Future[T] = Future()

    def work() -> None:
        try:
            outcome.set_result(job())
        except BaseException as error:
            outcome.set_exception(error)

    # A daemon, so that a job that hangs does not keep an interrupted game from ending.
    Thread(target=work, name=name, daemon=True).start()
    return outcome


def in_background(
    job: Callable[[], T], draw: Callable[[], None], next_frame_in: Callable[[], float], name: str = "deciding"
) -> T:
    """Returns or raises as the job does, without waiting for the next frame."""
    outcome = on_a_thread(job, name)
    try:
        while not wait([outcome], max(0.0, next_frame_in())).done:
            draw()
    except Exception:
        wait([outcome])  # Recovering from a bad frame may change what the job is reading.
        raise
    return outcome.result()

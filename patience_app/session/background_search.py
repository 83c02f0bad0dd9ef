"""A search that may take seconds runs beside the window."""

import sys
from collections.abc import Callable
from concurrent.futures import Future
from threading import Lock, Thread
from typing import Generic, TypeVar

T = TypeVar("T")

_TURN_AT_PYTHON = 0.0005  # Seconds that drawing waits for the interpreter, after each call into SDL.
_one_at_a_time = Lock()


class Thought(Generic[T]):
    def __init__(self, job: Callable[[], T], then: Callable[[T], object], background: bool) -> None:
        self._outcome, self._then = Future[T](), then
        if background:
            Thread(target=self._work, args=[job], name="thinking", daemon=True).start()
        else:
            self._outcome.set_result(job())

    @property
    def done(self) -> bool:
        return self._outcome.done()

    def conclude(self) -> None:
        self._then(self._outcome.result())

    def _work(self, job: Callable[[], T]) -> None:
        with _one_at_a_time:
            usual = sys.getswitchinterval()
            sys.setswitchinterval(_TURN_AT_PYTHON)
            try:
                self._outcome.set_result(job())
            except Exception as error:
                self._outcome.set_exception(error)
            finally:
                sys.setswitchinterval(usual)

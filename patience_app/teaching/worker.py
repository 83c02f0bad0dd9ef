"""A process that works out one thing at a time, and is killed if it stops getting on with it."""

import atexit
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, Generic, Protocol, TypeVar

import psutil

from patience_app.logs import places
from patience_app.processes import Watchdog, die_with_parent

# A slow or busy computer still gives it some processor time, so only a frozen process meets this limit.
FROZEN_AFTER = 10.0
# And only an endless loop meets this one, which is in seconds of processor time.
MOST_WORK = 120.0
_LONGEST_DEATH = 5.0  # A process that waits on a dead disk cannot even be killed.

Task = TypeVar("Task")
Answer = TypeVar("Answer")


class WorkerLost(Exception):
    """The process died, or was killed for freezing."""


class WorkFailed(Exception):
    """The work raised an error. The message says where, and quotes nobody."""


class _Pipe(Protocol):
    def send(self, message: Any, /) -> None: ...
    def recv(self) -> Any: ...


class Worker(Generic[Task, Answer]):
    """The standard library's pool cannot kill its process, and waits for ever on one cut off mid-answer."""

    def __init__(
        self, work: Callable[[Task], Answer], prepare: Callable[[], None], longer: float = 1
    ) -> None:
        """A task may take `longer` times the usual limit of processor time."""
        self._most_work = longer * MOST_WORK
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end, work, prepare), daemon=True)
        with far_end:
            self._process.start()
        atexit.register(self.close)  # Or Python would wait at exit for a frozen process.

    def submit(self, task: Task) -> Future[Answer]:
        """The future always comes to an end. Even sending can block, so it is all done on a thread."""
        future = Future[Answer]()

        def see_through() -> None:
            try:
                future.set_result(self._ask(task))
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=see_through, name="worker", daemon=True).start()
        return future

    def close(self) -> None:
        atexit.unregister(self.close)
        self._process.kill()
        self._process.join(_LONGEST_DEATH)

    def _ask(self, task: Task) -> Answer:
        most = self._seconds_used() + self._most_work
        with Watchdog(lambda: min(self._seconds_used(), most), FROZEN_AFTER, self._process.kill) as watchdog:
            try:
                self._pipe.send(task)
                answer: Answer | WorkFailed = self._pipe.recv()
            except (EOFError, OSError) as error:
                raise WorkerLost("froze" if watchdog.fired else "died") from error
        if isinstance(answer, WorkFailed):
            raise answer
        return answer

    def _seconds_used(self) -> float:
        with suppress(psutil.Error):
            times = psutil.Process(self._process.pid).cpu_times()
            return times.user + times.system
        return 0.0


def _serve(pipe: _Pipe, work: Callable[[Any], object], prepare: Callable[[], None]) -> None:
    """Leave Ctrl-C to the game, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    die_with_parent()
    threading.Thread(target=_follow_parent, daemon=True).start()
    prepare()
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_attempt(work, pipe.recv()))


def _attempt(work: Callable[[Any], object], task: object) -> object:
    try:
        return work(task)
    except Exception as error:
        return WorkFailed(places(error))


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)

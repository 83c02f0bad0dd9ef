"""Run training at once, or in another process: CRFsuite holds the GIL, and would stall the window."""

import ctypes
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import NamedTuple

from grammar_learner.examples import Example, Words
from grammar_learner.learner import Learner
from grammar_learner.sounds import Sounds
from grammar_learner.starter import NO_STARTER, Starter
from grammar_learner.training import Trained, train
from patience_app.dialogue.frames import SCHEMA
from patience_app.dialogue.language import load_language
from patience_app.dialogue.own_words import OwnWords
from patience_app.errors import PatienceError

_log = logging.getLogger(__name__)


class Job(NamedTuple):
    language: str | None  # None for no starter vocabulary.
    examples: Sequence[Example]
    doubtful: Sequence[Example]
    sounds: Sounds | None  # Word finding carries on from its last result.


class Result(NamedTuple):
    trained: Trained
    phrases: list[Words] | None = None  # For the recogniser, if they were worked out in the other process.


def starter_for(language: str | None) -> Starter:
    return load_language(language).starter if language else NO_STARTER


class Trainer:
    """Does one job at a time."""

    def __init__(self, background: bool) -> None:
        self._background = background
        self._pool: ProcessPoolExecutor | None = None
        self._running: tuple[Job, Future[Result]] | None = None
        self._second_try = False

    @property
    def busy(self) -> bool:
        return self._running is not None

    def start(self, job: Job) -> None:
        future = Future[Result]()
        try:
            if self._background:
                self._pool = self._pool or ProcessPoolExecutor(
                    1, multiprocessing.get_context("spawn"), initializer=_prepare
                )
                future = self._pool.submit(_run_apart, job)
            else:
                future.set_result(Result(_run(job)))
        except (BrokenProcessPool, OSError) as error:
            future.set_exception(BrokenProcessPool(error))
        self._running = job, future

    def result(self, wait: bool) -> Result | None:
        """The finished job's result, once. PatienceError if it fails, or its process dies twice."""
        if self._running is None or not (wait or self._running[1].done()):
            return None
        (job, future), self._running = self._running, None
        error, second_try, self._second_try = future.exception(), self._second_try, False
        if error is None:
            return future.result()
        if isinstance(error, BrokenProcessPool):
            # Never in this process instead: whatever ended that one could end the game.
            self.close()
            if not second_try:
                self._second_try = True
                self.start(job)
                return self.result(wait)
        _log.error("Training failed", exc_info=error)
        raise PatienceError("The last lesson could not be learned. It will be tried again with the next.")

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._pool = None


def _run(job: Job) -> Trained:
    return train(SCHEMA, job.examples, starter_for(job.language), job.doubtful, job.sounds)


def _run_apart(job: Job) -> Result:
    """Finding the player's patterns takes several frames' time, so it is done here too."""
    trained, starter = _run(job), starter_for(job.language)
    examples = [*job.examples, *(job.doubtful[i] for i in trained.credible)]
    phrases = OwnWords(Learner(SCHEMA, trained.model, starter), starter, examples).phrases()
    # glibc would keep the hundred megabytes that training has freed, all day.
    if sys.platform == "linux" and (give_back := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        give_back(0)
    return Result(trained, phrases)


def _prepare() -> None:
    """Stay small, leave Ctrl-C to the game, and never outlive it."""
    # sklearn-crfsuite works without scikit-learn, whose import alone takes 85 MB and a second or two.
    sys.modules["sklearn"] = None  # type: ignore[assignment]
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=watch, daemon=True).start()

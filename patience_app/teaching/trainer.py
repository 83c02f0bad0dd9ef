"""Run training at once, or in another process: CRFsuite holds the GIL, and would stall the window."""

import logging
import sys
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

from grammar_learner.examples import Example, Words
from grammar_learner.learner import Learner
from grammar_learner.sound.model import Sounds
from grammar_learner.starter import NO_STARTER, Starter
from grammar_learner.training import Trained, train
from patience_app.errors import PatienceError
from patience_app.language.frames import SCHEMA
from patience_app.language.pack import load_language
from patience_app.logs import places
from patience_app.messages import tr
from patience_app.processes import give_back_memory
from patience_app.teaching.learned_words import OwnWords
from patience_app.teaching.worker import Worker, WorkerLost, WorkFailed

_log = logging.getLogger(__name__)


class Job(NamedTuple):
    language: str | None  # None for no starter vocabulary.
    examples: Sequence[Example]
    doubtful: Sequence[Example]
    sounds: Sounds | None  # Word finding carries on from its last result.
    scratch: Path | None = None  # For any file that holds words: a folder that forgetting reaches.


class TrainingResult(NamedTuple):
    trained: Trained
    phrases: list[Words] | None = None  # For the recogniser, if they were worked out in the other process.


def starter_for(language: str | None) -> Starter:
    return load_language(language).starter if language else NO_STARTER


class Trainer:
    """Does one job at a time."""

    def __init__(self, background: bool) -> None:
        self._background = background
        self._worker: Worker[Job, TrainingResult] | None = None
        self._running: tuple[Job, Future[TrainingResult]] | None = None
        self._second_try = False

    @property
    def busy(self) -> bool:
        return self._running is not None

    def start(self, job: Job) -> None:
        future = Future[TrainingResult]()
        try:
            if self._background:
                self._worker = self._worker or Worker(_run_apart, _stay_small)
                future = self._worker.submit(job)
            else:
                future.set_result(TrainingResult(_run(job)))
        except OSError as error:
            future.set_exception(WorkerLost(f"could not run ({type(error).__name__})"))
        self._running = job, future

    def result(self, wait: bool) -> TrainingResult | None:
        """The finished job's result, once. PatienceError if it fails, or two processes die or freeze."""
        if self._running is None or not (wait or self._running[1].done()):
            return None
        (job, future), self._running = self._running, None
        error, second_try, self._second_try = future.exception(), self._second_try, False
        if error is None:
            return future.result()
        if isinstance(error, WorkerLost):
            _log.warning("The training process %s", error)
            # Never in this process instead: whatever ended that one could end the game.
            self.close()
            if not second_try:
                self._second_try = True
                self.start(job)
                return self.result(wait)
        _log.error("Training failed\n%s", error if isinstance(error, WorkFailed) else places(error))
        raise PatienceError(tr("The last lesson could not be learned. It will be tried again with the next."))

    def close(self) -> None:
        """It does not wait for a job. One that is cut short starts again if its result is asked for."""
        if self._worker:
            self._worker.close()
        self._worker = None


def _run(job: Job) -> Trained:
    return train(SCHEMA, job.examples, starter_for(job.language), job.doubtful, job.sounds, job.scratch)


def _run_apart(job: Job) -> TrainingResult:
    """Finding the player's patterns takes several frames' time, so it is done here too."""
    trained, starter = _run(job), starter_for(job.language)
    examples = [*job.examples, *(job.doubtful[i] for i in trained.credible)]
    phrases = OwnWords(Learner(SCHEMA, trained.model, starter), starter, examples).phrases()
    give_back_memory()
    return TrainingResult(trained, phrases)


def _stay_small() -> None:
    # sklearn-crfsuite works without scikit-learn, whose import alone takes 85 MB and a second or two.
    sys.modules["sklearn"] = None  # type: ignore[assignment]

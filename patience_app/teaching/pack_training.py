"""Train the model of a user's own language pack: at once, or in another process while the game plays on."""

import ctypes
import logging
import multiprocessing
import sys
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

import psutil
from tqdm import tqdm

from grammar_learner.language.examples import Examples
from grammar_learner.language.model import StarterModel
from grammar_learner.language.training import Progress, train_starter
from patience_app.errors import PatienceError
from patience_app.language.acts import NOTHING
from patience_app.language.pack import Language
from patience_app.language.starter_models import remember, save, stored_model
from patience_app.messages import tr
from patience_app.teaching.worker import Worker, WorkerLost, WorkFailed

SIZE = 1.0  # The share of the usual number of sentences.
_LONGER = 30  # Times the processor time that a lesson may take.

_log = logging.getLogger(__name__)


def train_now(language: Language) -> None:
    """If it needs it, with progress on stderr."""
    examples = language.examples
    if examples is None or stored_model(language.folder, examples):
        return
    shape = "Learning the language from its examples, once: {percentage:3.0f}% |{bar}| {elapsed}"
    with tqdm(total=100, bar_format=shape, mininterval=1) as bar:
        try:
            remember(_train(examples, SIZE, lambda share: bar.update(round(100 * share) - bar.n)))
        except (OSError, ValueError, MemoryError) as error:
            cause = str(error) or "There is too little memory."
            raise PatienceError(f"{language.folder / 'examples'} could not be learned: {cause}") from error


class PackTraining:
    """A language's model, which is None until it has been trained, or if the pack has no examples."""

    def __init__(self, language: Language, background: bool) -> None:
        self.model = stored_model(language.folder, language.examples)
        self._doctor = f"patience doctor --lang {language.code}"
        self._due = language.examples if background and self.model is None else None
        self._running: tuple[Worker[Examples, bytes], Future[bytes], ctypes.c_double] | None = None

    @property
    def progress(self) -> float | None:
        """From 0 to 1, while it trains."""
        return self._running[2].value if self._running else None

    def advance(self) -> bool:
        """True when the model has just come. PatienceError, once, if it never will."""
        try:
            if self._due:
                examples, self._due = self._due, None
                share = multiprocessing.get_context("spawn").RawValue(ctypes.c_double)
                worker = Worker(partial(_train_apart, SIZE, share), _give_way, _LONGER)
                self._running = worker, worker.submit(examples), share
            if not (self._running and (future := self._running[1]).done()):
                return False
            self.close()
            self.model = remember(StarterModel.from_bytes(future.result()))
        except (OSError, WorkerLost, WorkFailed) as error:
            _log.warning("A language's examples were not learned: %s", error)
            raise PatienceError(
                tr(
                    "This language's examples could not be learned. To see why, run: {command}",
                    command=self._doctor,
                )
            ) from error
        return True

    def close(self) -> None:
        if self._running:
            self._running[0].close()
        self._running = self._due = None


def _train(examples: Examples, size: float, progress: Progress) -> StarterModel:
    model = train_starter(examples, NOTHING, progress, size)
    save(model)
    return model


def _train_apart(size: float, share: ctypes.c_double, examples: Examples) -> bytes:
    return _train(examples, size, partial(setattr, share, "value")).to_bytes()


def _give_way() -> None:
    """Hearing and drawing come first."""
    with suppress(psutil.Error):
        if sys.platform == "win32":
            psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            psutil.Process().nice(10)

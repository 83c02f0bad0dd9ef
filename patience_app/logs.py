"""The log file. It says where faults happened, and never what a player said: forgetting cannot reach it."""

import logging
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler

from patience_app.folders import log_file
from patience_app.storage.files import private_file, private_folder

MOST_BYTES = 500_000  # In the log, and again in the one before it.

_log = logging.getLogger("patience_app")


def places(error: BaseException) -> str:
    """The kind of an error and where it arose, without its message, which may quote the player."""
    lines = "".join(traceback.format_exception(error)).splitlines()
    return "\n".join([*(line for line in lines if line.startswith('  File "')), type(error).__name__])


@contextmanager
def keeping_log() -> Iterator[None]:
    handler = _LogFile(log_file(), maxBytes=MOST_BYTES, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    _log.addHandler(handler)
    usual_hook, threading.excepthook = threading.excepthook, _log_thread
    try:
        yield
    finally:
        threading.excepthook = usual_hook
        _log.removeHandler(handler)
        with suppress(OSError):
            handler.close()


class _LogFile(RotatingFileHandler):
    """No file is made until there is something to say, and a full disk stops nothing."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        bare = logging.makeLogRecord(vars(record) | {"exc_info": None, "exc_text": error and places(error)})
        with suppress(OSError):
            private_folder(log_file().parent)
            private_file(log_file())
            super().emit(bare)

    def handleError(self, record: logging.LogRecord) -> None:
        """There is nowhere left to report it."""


def _log_thread(failure: threading.ExceptHookArgs) -> None:
    _log.error("The thread %s failed", failure.thread and failure.thread.name, exc_info=failure.exc_value)

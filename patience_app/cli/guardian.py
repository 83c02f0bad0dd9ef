"""Start the game again after a crash, for a player who cannot.

A small process reads a pipe from the game. The game sends it lines of JSON that say how to resume, and a
crash writes its stack there, even from inside a native library. Quitting or being killed writes nothing.
"""

import faulthandler
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from patience_app.errors import PatienceError

MOST_RESTARTS = 3  # In a row, each crashing again within STEADY_SECONDS.
STEADY_SECONDS = 60
_RESTARTS, _ASLEEP = "PATIENCE_RESTARTS", "PATIENCE_RESTARTED_ASLEEP"


def restarts() -> int:
    return int(count) if (count := os.environ.get(_RESTARTS, "")).isdecimal() else 0


def was_asleep() -> bool:
    return bool(os.environ.get(_ASLEEP))


@contextmanager
def guarded() -> Iterator[Callable[[Sequence[str], bool], None]]:
    """Gives a function to call with the arguments that would resume the game, and whether it is asleep."""
    guardian = subprocess.Popen([sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE, bufsize=0)
    pipe, told = guardian.stdin, None
    assert pipe

    def send(text: str) -> None:
        with suppress(OSError):  # The game is no worse off without its guardian.
            pipe.write(f"{text}\n".encode(errors="replace"))

    def resume_with(arguments: Sequence[str], asleep: bool) -> None:
        nonlocal told
        if (arguments, asleep) != told:
            told = arguments, asleep
            send(json.dumps(told))

    with ExitStack() as dismissal:
        for step in (guardian.wait, guardian.kill, pipe.close, faulthandler.disable):
            dismissal.callback(step)
        faulthandler.enable(pipe, all_threads=False)
        try:
            yield resume_with
        except PatienceError:
            raise
        except Exception as error:
            from patience_app.logs import places

            send(places(error))
            # The pipe must stay open until this process has gone, and has let go of the profile.
            os.dup(pipe.fileno())
            dismissal.pop_all()
            raise


def _guard() -> None:
    began, resume, crash = time.monotonic(), None, []
    for line in sys.stdin.buffer:
        if line.startswith(b"[["):
            resume = json.loads(line)
        else:
            crash.append(line.decode(errors="replace"))
    if not (crash and resume):
        return
    import logging

    from patience_app.folders import log_file
    from patience_app.logs import keeping_log

    with keeping_log():
        logging.getLogger("patience_app").critical("The game crashed.\n%s", "".join(crash).strip())
    count = 1 if time.monotonic() - began > STEADY_SECONDS else restarts() + 1
    if count > MOST_RESTARTS:
        sys.exit(f"Patience keeps crashing. Run `patience doctor`, and see {log_file()}.")
    arguments, asleep = resume
    environment = os.environ | {_RESTARTS: str(count), _ASLEEP: "yes" if asleep else ""}
    command = [sys.executable, "-P", "-m", "patience_app.cli", *arguments]
    subprocess.Popen(command, stdin=subprocess.DEVNULL, env=environment)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        _guard()

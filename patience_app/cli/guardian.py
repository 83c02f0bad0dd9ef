"""Start the game again after a crash, a hang or a kill, for a player who cannot.

A small process reads a pipe from the game. The game's loop keeps sending a line of JSON that says how to
resume, and a crash writes its stack there, even from inside a native library. If the lines stop, the game
is killed. If the pipe closes with no word that the game was meant to end, it is started again.
"""

import faulthandler
import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import IO

from patience_app.errors import PatienceError
from patience_app.processes import Watchdog, crash_without_dialogs, is_held_by_its_window, is_logging_out

HUNG_AFTER = 30.0  # Seconds without a frame. Forgetting or a backup holds up the window for up to ten.
SLOWEST_START_OR_END = 120.0  # Either may have a profile to check, back up and clear.
MOST_RESTARTS = 3  # In a row, each failing again within STEADY_SECONDS.
STEADY_SECONDS = 60
_BEAT = 0.5  # Seconds between lines.
_STOPS = [signal.SIGTERM] if sys.platform == "win32" else [signal.SIGTERM, signal.SIGHUP]
# Python writes a signal's number to the pipe as one byte. No other line holds these.
_MEANT_TO_END = bytes([signal.SIGINT, *_STOPS])
_RESTARTS, _ASLEEP = "PATIENCE_RESTARTS", "PATIENCE_RESTARTED_ASLEEP"
_failed = threading.Event()


def restarts() -> int:
    return int(count) if (count := os.environ.get(_RESTARTS, "")).isdecimal() else 0


def was_asleep() -> bool:
    return bool(os.environ.get(_ASLEEP))


def awaits_restart() -> bool:
    """The game has failed, and will be started again as soon as this process has gone."""
    return _failed.is_set()


class Heartbeat:
    """The game's end of the pipe."""

    def __init__(self, pipe: IO[bytes], arguments: Sequence[str]) -> None:
        self.told_to_stop = False  # By the system, as on logging out.
        self._pipe = pipe
        self._told, self._told_at = (arguments, was_asleep(), SLOWEST_START_OR_END), time.monotonic()
        self.send(json.dumps(self._told))

    def playing(self, arguments: Sequence[str], asleep: bool) -> None:
        """Call it for every frame, with the arguments that would resume the game."""
        state, now = (arguments, asleep, HUNG_AFTER), time.monotonic()
        if state != self._told or now - self._told_at > _BEAT:
            self._told, self._told_at = state, now
            self.send(json.dumps(state))

    def leaving(self) -> None:
        """Whatever goes wrong from here on, the player does not want the game back."""
        self.send(_MEANT_TO_END.decode())
        self.send(json.dumps((*self._told[:2], SLOWEST_START_OR_END)))

    def send(self, text: str) -> None:
        with suppress(OSError):  # The game is no worse off without its guardian.
            self._pipe.write(f"{text}\n".encode(errors="replace"))


@contextmanager
def guarded(arguments: Sequence[str]) -> Iterator[Heartbeat]:
    """`arguments` would resume the game, until its first frame says otherwise."""
    command = [sys.executable, "-P", "-m", __name__, str(os.getpid()), str(threading.get_native_id())]
    crash_without_dialogs()
    # With no console, Windows would give it, and then a restarted game, a broken pipe to write to.
    output = None if sys.stdout and sys.stderr else subprocess.DEVNULL
    guardian = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, stderr=output, bufsize=0)
    pipe = guardian.stdin
    assert pipe
    with ExitStack() as dismissal:
        # It is killed before the pipe closes, which it would take for the death of the game.
        for step in (pipe.close, guardian.wait, guardian.kill, faulthandler.disable):
            dismissal.callback(step)
        faulthandler.enable(pipe, all_threads=False)
        guard = Heartbeat(pipe, arguments)
        try:
            with _passing_on_signals(guard, pipe):
                yield guard
        except PatienceError:
            raise
        except Exception as error:
            from patience_app.logs import places

            guard.send(places(error))
            # The pipe must stay open until this process has gone, and has let go of the profile.
            os.dup(pipe.fileno())
            dismissal.pop_all()
            _failed.set()
            raise


@contextmanager
def _passing_on_signals(guard: Heartbeat, pipe: IO[bytes]) -> Iterator[None]:
    """The guardian hears of a signal to stop even if the game is too hung to act on it, and is killed."""

    def stop(*_: object) -> None:
        guard.told_to_stop = True

    with ExitStack() as undo:
        if sys.platform != "win32":
            os.set_blocking(pipe.fileno(), False)  # Nor can a frozen guardian then hold up the game.
            undo.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(pipe.fileno()))
        for number in _STOPS:
            if signal.getsignal(number) == signal.SIG_DFL:  # `nohup` is to be obeyed.
                undo.callback(signal.signal, number, signal.signal(number, stop))
        yield


def _guard(game: int, thread: int) -> None:
    began, resume, crash, beats, meant = time.monotonic(), None, [], 0, False

    def progress() -> object:
        return object() if is_held_by_its_window(thread) else beats

    with Watchdog(progress, SLOWEST_START_OR_END, lambda: _kill(game)) as watchdog:
        for line in sys.stdin.buffer:
            text = line.translate(None, _MEANT_TO_END)
            meant |= text != line
            if text.startswith(b"[["):
                beats += 1
                *resume, watchdog.limit = json.loads(text)
            else:
                crash.append(text.decode(errors="replace"))
    if meant or not resume or is_logging_out():
        return
    import logging

    from patience_app.cli.faults import give_up_restarting
    from patience_app.logs import keeping_log

    stack = "".join(crash).strip()
    fate = "crashed" if stack else "hung" if watchdog.fired else "was killed"
    with keeping_log():
        logging.getLogger("patience_app").critical("The game %s.\n%s", fate, stack)
    count = 1 if time.monotonic() - began > STEADY_SECONDS else restarts() + 1
    arguments, asleep = resume
    if count > MOST_RESTARTS:
        give_up_restarting(arguments)
    environment = os.environ | {_RESTARTS: str(count), _ASLEEP: "yes" if asleep else ""}
    command = [sys.executable, "-P", "-m", "patience_app.cli", *arguments]
    subprocess.Popen(command, stdin=subprocess.DEVNULL, env=environment)


def _kill(game: int) -> None:
    """With its other processes, which may be frozen too."""
    import psutil

    family = []
    ours = {os.getpid(), os.getppid()} - {game}  # On Windows, Python may be the child of a launcher.
    with suppress(psutil.Error):
        family.append(psutil.Process(game))
        family += family[0].children(recursive=True)
    for process in family:
        with suppress(psutil.Error):
            if process.pid not in ours:
                process.kill()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        _guard(int(sys.argv[1]), int(sys.argv[2]))

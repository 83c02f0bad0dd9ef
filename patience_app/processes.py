"""Keeping watch on a process, and keeping one small. It imports little, as the small ones use it too."""

import ctypes
import signal
import sys
import threading
from collections.abc import Callable
from typing import Self

_LOOK_EVERY = 0.25  # Seconds.
_PR_SET_PDEATHSIG, _M_ARENA_MAX = 1, -8
_SEM_FAILCRITICALERRORS, _SEM_NOGPFAULTERRORBOX, _OUT_TO_STDERR, _SM_SHUTTINGDOWN = 1, 2, 1, 0x2000
_GUI_INMOVESIZE, _GUI_INMENUMODE = 2, 4


class _GuiThreadInfo(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_uint32),
        ("flags", ctypes.c_uint32),
        ("windows", ctypes.c_void_p * 6),
        ("caret", ctypes.c_int32 * 4),
    )


class Watchdog:
    """Calls `rescue` once, from a thread of its own, if `progress` stays the same for `limit` seconds.

    It counts its own looks and reads no clock. So time in which it could not run either, as when the
    computer is suspended or the whole program is stopped, is not held against the one that it watches.
    """

    def __init__(self, progress: Callable[[], object], limit: float, rescue: Callable[[], object]) -> None:
        self.limit = limit  # It may be changed at any time.
        self.fired = False
        self._progress, self._rescue = progress, rescue
        self._dismissed = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="watchdog", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._dismissed.set()
        self._thread.join()

    def _watch(self) -> None:
        last, still = self._progress(), 0.0
        while not self._dismissed.wait(_LOOK_EVERY):
            # The limit is read first, so that a shorter one never applies to the wait before it was set.
            limit, now = self.limit, self._progress()
            last, still = now, still + _LOOK_EVERY if now == last else 0.0
            if still >= limit:
                self.fired = True
                self._rescue()
                return


def crash_without_dialogs() -> None:
    """Windows would keep a crashed process waiting for a click, which the player may be unable to make."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetErrorMode(_SEM_FAILCRITICALERRORS | _SEM_NOGPFAULTERRORBOX)
        ctypes.cdll.msvcrt._set_error_mode(_OUT_TO_STDERR)  # Vosk aborts through this older C library.


def is_logging_out() -> bool:
    """Windows sends no signal for it, and just ends each process in turn."""
    if sys.platform == "win32":
        return bool(ctypes.windll.user32.GetSystemMetrics(_SM_SHUTTINGDOWN))
    return False


def is_held_by_its_window(thread: int) -> bool:
    """Windows keeps a thread for as long as its window is dragged or resized, or has its menu open."""
    info = _GuiThreadInfo(size=ctypes.sizeof(_GuiThreadInfo))
    if sys.platform == "win32":
        ctypes.windll.user32.GetGUIThreadInfo(thread, ctypes.pointer(info))
    return bool(info.flags & (_GUI_INMOVESIZE | _GUI_INMENUMODE))


def die_with_parent() -> None:
    """Have Linux kill this process when the thread that started it ends: a frozen one cannot notice."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))


def share_one_heap() -> None:
    """Before any thread starts. glibc would give each a heap, whose free memory no other could use."""
    _ask_glibc("mallopt", _M_ARENA_MAX, 1)


def give_back_memory() -> None:
    """glibc would keep all that has been freed, all day."""
    _ask_glibc("malloc_trim", 0)


def _ask_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)

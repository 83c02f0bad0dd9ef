"""Ending every copy of the game that runs from a folder, so that the installer can replace its files."""

import ctypes
import os
from contextlib import suppress
from ctypes import wintypes
from pathlib import Path

import psutil

GAME_WAS_OPEN = 10  # An exit status, which patience.nsi knows too.
_PROGRAMS = ("Patience Game.exe", "patience.exe")
_GRACE = 10.0  # Seconds. The window may be asking a question that nobody is there to answer.
_WM_CLOSE, _PROCESS_QUERY_LIMITED_INFORMATION = 0x10, 0x1000


def close_all_in(folder: str) -> int:
    # They go first, or they would start the game again.
    guardians = list(filter(_is_guardian, _running(folder)))
    _kill(guardians)
    _ask_to_close({process.pid for process in _running(folder)})
    _, left = psutil.wait_procs(_running(folder), _GRACE)
    if left:
        _kill(_running(folder))  # With any that they have started meanwhile.
    return GAME_WAS_OPEN if guardians else 0


def _running(folder: str) -> list[psutil.Process]:
    found = []
    for pid in set(psutil.pids()) - {os.getpid()}:
        with suppress(OSError, psutil.Error):
            program = _program_of(pid)
            if program.name in _PROGRAMS and program.parent.samefile(folder):
                found.append(psutil.Process(pid))
    return found


def _program_of(pid: int) -> Path:
    """psutil finds it by a call that Wine lacks."""
    kernel32 = ctypes.windll.kernel32
    process = wintypes.HANDLE(kernel32.OpenProcess(_PROCESS_QUERY_LIMITED_INFORMATION, False, pid))
    name = ctypes.create_unicode_buffer(32768)
    if process:
        kernel32.QueryFullProcessImageNameW(process, 0, name, ctypes.byref(wintypes.DWORD(len(name))))
        kernel32.CloseHandle(process)
    return Path(name.value)


def _is_guardian(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return "patience_app.cli.guardian" in process.cmdline()
    return False


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
    psutil.wait_procs(processes, _GRACE)


def _ask_to_close(pids: set[int]) -> None:
    user32 = ctypes.windll.user32

    def visit(handle: int, _: int) -> bool:
        window, pid = wintypes.HWND(handle), wintypes.DWORD()
        user32.GetWindowThreadProcessId(window, ctypes.byref(pid))
        if pid.value in pids and user32.IsWindowVisible(window):
            user32.PostMessageW(window, _WM_CLOSE, 0, 0)
        return True

    user32.EnumWindows(ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)(visit), 0)

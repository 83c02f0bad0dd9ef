"""Planting faults in real processes, and seeing what became of them."""

import os

import psutil
import pytest

from patience_app.folders import log_file


@pytest.fixture
def plant(tmp_path, monkeypatch):
    """Run some code at the start of every Python process."""

    def install(code):
        (tmp_path / "sitecustomize.py").write_text(f"import os, sys\n{code}")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    return install


def taken_log():
    text = log_file().read_text()
    log_file().unlink()
    return text


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def children_with(argument, pid=None):
    """The living children of a process, by default this one, that were started with the argument."""
    found = []
    for child in psutil.Process(pid).children():
        try:
            found += [child] if argument in child.cmdline() else []
        except psutil.NoSuchProcess:
            continue
    return found

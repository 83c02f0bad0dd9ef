"""The command that a launcher runs, and the folders that it carries with it.

A launcher starts with none of a terminal's variables, and a Windows one cannot set any. Windows, and click
there, would also expand `%NAME%` and `*` in a path. So the folders travel encoded, in one option.
"""

import base64
import json
import os
import sys
from pathlib import Path

from patience_app.errors import PatienceError

GAME_PROGRAM = "Patience Game.exe"  # The installed program that opens no console.
MODULE = "patience_app.cli"

_FOLDERS = ("PATIENCE_HOME", "PATIENCE_MODEL", "PATIENCE_ENCODER")
_LAUNCHED = "PATIENCE_LAUNCHED"


def game_command(model: Path | None, *options: str) -> list[str]:
    """It uses the folders that this program does, from whatever folder it is run in."""
    given = {name: os.environ.get(name) for name in _FOLDERS}
    if model:
        given["PATIENCE_MODEL"] = str(model)
    folders = {name: str(Path(path).expanduser().absolute()) for name, path in given.items() if path}
    code = base64.urlsafe_b64encode(json.dumps(folders).encode()).decode()
    return [*_program(), "play", f"--launcher={code}", *options]


def environment_from(code: str) -> dict[str, str]:
    """The variables to set for a game that was given `--launcher`."""
    try:
        folders = json.loads(base64.urlsafe_b64decode(code))
        variables = {name: os.fspath(folders[name]) for name in _FOLDERS if name in folders}
    except (ValueError, TypeError) as error:
        raise PatienceError("This shortcut is damaged. Make it again with `patience shortcut`.") from error
    return variables | {_LAUNCHED: "yes"}


def from_launcher() -> bool:
    """Nobody is looking at a terminal."""
    return bool(os.environ.get(_LAUNCHED)) or Path(sys.executable).name in (GAME_PROGRAM, "pythonw.exe")


def _program() -> list[str]:
    python = Path(sys.executable)
    if getattr(sys, "frozen", False):
        return [str(python.with_name(GAME_PROGRAM) if sys.platform == "win32" else python)]
    return [str(python.with_name("pythonw.exe") if sys.platform == "win32" else python), "-P", "-m", MODULE]

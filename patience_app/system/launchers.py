"""The two ways to start the game with no terminal: a shortcut, and at login."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from patience_app.errors import PatienceError
from patience_app.messages import tr
from patience_app.system import IDENTITY
from patience_app.system.launcher_command import game_command
from patience_app.system.launcher_files import (
    AppBundle,
    DesktopEntry,
    LaunchAgent,
    Launcher,
    ShellLink,
)


@dataclass(frozen=True)
class Launchers:
    """Its files are the only record of it, since the desktop's own tools can remove them."""

    files: tuple[Launcher, ...]
    options: tuple[str, ...] = ()

    def present(self) -> bool:
        with suppress(OSError):
            return any(file.works() for file in self.files)
        return False

    def add(self, model: Path | None) -> list[Path]:
        """One that is there already is written afresh."""
        for file in self.files:
            with _explained(file.path):
                if file.path.exists() and not file.is_ours():
                    text = tr("{path} belongs to another program. Rename it, and try again.", path=file.path)
                    raise PatienceError(text)
        for file in self.files:
            with _explained(file.path):
                file.write(game_command(model, *self.options))
        return [file.path for file in self.files]

    def remove(self) -> list[Path]:
        removed = []
        for file in self.files:
            with _explained(file.path):
                if file.is_ours():
                    file.remove()
                    removed.append(file.path)
        return removed


def shortcut(platform: str = sys.platform) -> Launchers:
    if platform == "win32":
        return Launchers((_link_in("CSIDL_PROGRAMS"), _link_in("CSIDL_DESKTOPDIRECTORY")))
    if platform == "darwin":
        return Launchers((AppBundle(Path.home() / "Applications" / "Patience.app"),))
    return Launchers((DesktopEntry(platformdirs.user_data_path("applications") / f"{IDENTITY}.desktop"),))


def at_login(platform: str = sys.platform) -> Launchers:
    file: Launcher
    if platform == "win32":
        file = _link_in("CSIDL_STARTUP")
    elif platform == "darwin":
        library = Path.home() / "Library"
        bundle = AppBundle(library / "Application Support" / "patience" / "Patience.app")
        file = LaunchAgent(library / "LaunchAgents" / f"{IDENTITY}.plist", bundle)
    else:
        file = DesktopEntry(platformdirs.user_config_path("autostart") / f"{IDENTITY}.desktop")
    return Launchers((file,), ("--resting",))


def _link_in(folder: str) -> ShellLink:
    """Windows is asked for the folder, since OneDrive or a network may have moved it."""
    from win32com.shell import shell, shellcon

    even_if_absent = 0x4000
    found = shell.SHGetFolderPath(0, getattr(shellcon, folder) | even_if_absent, None, 0)
    return ShellLink(Path(found) / "Patience.lnk")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PatienceError(
            tr(
                "{path} could not be changed ({cause}). Allow writing to its folder, or free some space.",
                path=path,
                cause=error.strerror,
            )
        ) from error
    except UnicodeError as error:
        raise PatienceError(
            tr("A shortcut cannot hold the name of the folder that Patience is in. Install it in another.")
        ) from error

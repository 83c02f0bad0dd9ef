"""Each platform's kind of launcher. Another game may be called Patience, so each can tell if it is ours."""

import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from patience_app.messages import tr
from patience_app.storage.files import replacing
from patience_app.system import IDENTITY
from patience_app.system.launcher_command import GAME_PROGRAM, MODULE


def icon_file(kind: str) -> Path:
    return Path(str(files("patience_assets") / "icon" / f"patience.{kind}"))


@dataclass(frozen=True)
class Launcher:
    path: Path

    def works(self) -> bool:
        """It is there, is ours, and has not been turned off."""
        return self.is_ours()

    def is_ours(self) -> bool:
        return self.path.is_file()

    def write(self, command: Sequence[str]) -> None:
        raise NotImplementedError

    def remove(self) -> None:
        self.path.unlink()


class DesktopEntry(Launcher):
    """Linux, and other desktops that follow freedesktop.org."""

    def works(self) -> bool:
        with suppress(OSError):
            # This is how a desktop's own list of start-up programs turns one off.
            off = rb"(?m)^(Hidden *= *true|X-GNOME-Autostart-enabled *= *false)"
            return not re.search(off, self.path.read_bytes())
        return False

    def write(self, command: Sequence[str]) -> None:
        # GLib looks for the program before it undoes "%%", so ours must not come first.
        words = ["/bin/sh", "-c", 'exec "$0" "$@"', *command]
        quoted = ('"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%") + '"' for word in words)
        entry = {
            "Type": "Application",
            "Name": "Patience",
            "Comment": _description(),
            "Exec": " ".join(quoted),
            "Icon": str(icon_file("svg")),
            "Terminal": "false",
            "Categories": "Game;CardGame;",
            "Keywords": "solitaire;klondike;voice;",
            "StartupWMClass": IDENTITY,
        }
        escapes = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
        lines = "".join(f"{key}={value.translate(escapes)}\n" for key, value in entry.items())
        _write(self.path, f"[Desktop Entry]\n{lines}".encode())


class AppBundle(Launcher):
    """macOS."""

    def is_ours(self) -> bool:
        with suppress(OSError, ValueError, ExpatError):
            about = plistlib.loads((self.path / "Contents" / "Info.plist").read_bytes())
            return bool(about.get("CFBundleIdentifier") == IDENTITY)
        return False

    def write(self, command: Sequence[str]) -> None:
        contents = self.path / "Contents"
        about = {
            "CFBundleIdentifier": IDENTITY,
            "CFBundleName": "Patience",
            "CFBundlePackageType": "APPL",
            "CFBundleExecutable": "Patience",
            "CFBundleIconFile": "patience.icns",
            # Otherwise a script is taken for an Intel program, and macOS asks for Rosetta.
            "LSArchitecturePriority": ["arm64", "x86_64"],
            "NSHighResolutionCapable": True,
            # Without it, macOS refuses the microphone and never asks.
            "NSMicrophoneUsageDescription": tr("Patience listens for your moves, on this computer only."),
        }
        _write(contents / "Info.plist", plistlib.dumps(about))
        _write(contents / "Resources" / "patience.icns", icon_file("icns").read_bytes())
        script = f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'
        _write(contents / "MacOS" / "Patience", script.encode(errors="surrogateescape"), 0o755)

    def remove(self) -> None:
        shutil.rmtree(self.path)


@dataclass(frozen=True)
class LaunchAgent(Launcher):
    """macOS, at login. It opens a bundle of its own, since only a bundle can ask for the microphone."""

    bundle: AppBundle

    def write(self, command: Sequence[str]) -> None:
        self.bundle.write(command)
        opening = ["/usr/bin/open", str(self.bundle.path)]
        _write(self.path, plistlib.dumps({"Label": IDENTITY, "ProgramArguments": opening, "RunAtLoad": True}))

    def remove(self) -> None:
        super().remove()
        if self.bundle.is_ours():
            self.bundle.remove()


class ShellLink(Launcher):
    """Windows. Its own shell reads and writes the file."""

    def is_ours(self) -> bool:
        with suppress(OSError), _shell_link() as (link, file):
            file.Load(str(self.path))
            return Path(link.GetPath(0)[0]).name == GAME_PROGRAM or MODULE in link.GetArguments()
        return False

    def write(self, command: Sequence[str]) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with _shell_link() as (link, file):
            link.SetPath(command[0])
            link.SetArguments(subprocess.list2cmdline(command[1:]))
            link.SetWorkingDirectory(str(Path(command[0]).parent))
            link.SetDescription(_description())
            link.SetIconLocation(command[0] if getattr(sys, "frozen", False) else str(icon_file("ico")), 0)
            file.Save(str(self.path), True)


@contextmanager
def _shell_link() -> Iterator[tuple[Any, Any]]:
    """An empty link, and the same object as a file."""
    import pythoncom
    from win32com.shell import shell

    try:
        link = pythoncom.CoCreateInstance(
            shell.CLSID_ShellLink, None, pythoncom.CLSCTX_INPROC_SERVER, shell.IID_IShellLink
        )
        yield link, link.QueryInterface(pythoncom.IID_IPersistFile)
    except pythoncom.com_error as error:
        raise OSError(error.hresult, error.strerror) from error


def _description() -> str:
    return tr("Play solitaire by voice, in your own words")


def _write(path: Path, content: bytes, mode: int = 0o644) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(content)
        draft.chmod(mode)

"""Running Windows programs on Linux, and a Windows Python with the game's dependencies to run there."""

import hashlib
import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PYTHON = "3.13"
PYINSTALLER = "pyinstaller>=6.22,<7"
CPP_RUNTIME = "msvc-runtime>=14.51,<15"  # Unlike conda-forge's, it comes as code that may be distributed.
WINE, SERVER = "/usr/lib/wine/wine64", "/usr/lib/wine/wineserver64"
COMPILER, STRIP = "x86_64-w64-mingw32-gcc", "x86_64-w64-mingw32-strip"

# NumPy needs Microsoft's C runtime, as Wine's lacks complex numbers. Wine's C++ runtime is turned off,
# since a new Windows has none. So are Wine's offers to fetch things, its menus and its debugger.
_LIBRARIES = "ucrtbase=n,b;msvcp140,vcruntime140,vcruntime140_1=n;"
_LIBRARIES += "mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d"
# Wine 8 lacks this call, which the `cryptography` package links to.
_RANDOM_BYTES = """
char SystemFunction036(void*, unsigned);
__declspec(dllexport) int ProcessPrng(void* p, unsigned long long n) { return SystemFunction036(p, n); }
"""


class BuildError(Exception):
    """Its message names the cause and the remedy."""


def run(*command: object, **options: Any) -> str:
    """Its output, which is shown only if it fails."""
    # Python cannot start under Wine 8 if its output is a plain file, so this is always a pipe.
    streams: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    streams |= {} if "input" in options else {"stdin": subprocess.DEVNULL}
    words = list(map(str, command))
    done = subprocess.run(words, encoding="utf-8", errors="replace", **streams, **options)
    if done.returncode:
        raise BuildError(f"{' '.join(words)} failed with status {done.returncode}:\n{done.stdout[-6000:]}")
    return str(done.stdout)


def windows_path(path: Path) -> str:
    return "Z:" + str(path.absolute()).replace("/", "\\")


class Wine:
    """One prefix, which is to Wine what a computer is to Windows. Its programs all end with the block."""

    def __init__(self, prefix: Path, environment: Mapping[str, str] = os.environ) -> None:
        self.prefix = prefix
        self.environment = {
            **environment,
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "LC_ALL": "C.UTF-8",
            "WINEDLLOVERRIDES": _LIBRARIES,
        }

    def __enter__(self) -> "Wine":
        self.prefix.mkdir(parents=True, exist_ok=True)
        # Wine's own services start first, or they would hold the first program's output open.
        quiet: dict[str, Any] = {"env": self.environment, "check": True}
        quiet |= dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        self._stop()
        subprocess.run([SERVER, "--persistent"], **quiet)
        subprocess.run([WINE, "wineboot"], **quiet)
        library = self.prefix / "drive_c/windows/system32/bcryptprimitives.dll"
        if not library.exists():
            self.run("winecfg", "-v", "win10")
            run(COMPILER, "-shared", "-xc", "-", "-ladvapi32", "-o", library, input=_RANDOM_BYTES)
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop()

    def run(self, *command: object, variables: Mapping[str, str] | None = None, **options: Any) -> str:
        return run(WINE, *command, env={**self.environment, **(variables or {})}, **options)

    def python(self, python: Path, game: Path, *arguments: object, **variables: str) -> str:
        """Run the `windows_python`, with an `installed_game`."""
        places = {"WINEPATH": windows_path(python / "Library" / "bin"), "PYTHONPATH": windows_path(game)}
        return self.run(python / "python.exe", *arguments, variables=places | variables, cwd=game)

    def _stop(self) -> None:
        """It reaches this prefix alone."""
        for option in ("--kill", "--wait"):
            subprocess.run([SERVER, option], env=self.environment)


def windows_python(cache: Path) -> Path:
    """The folder of a Python that has PyInstaller, the C++ runtime to ship and the game's dependencies."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needs = [*project["dependencies"], PYINSTALLER, CPP_RUNTIME]
    folder, wanted = cache / "python", hashlib.sha256(repr((PYTHON, needs)).encode()).hexdigest()
    if not (folder / wanted).exists():
        shutil.rmtree(folder, ignore_errors=True)
        conda = ["micromamba", "create", "--quiet", "--yes", "--override-channels", "--channel=conda-forge"]
        run(
            *conda,
            "--root-prefix",
            cache / "conda",
            "--prefix",
            folder,
            "--platform=win-64",
            f"python={PYTHON}",
        )
        shutil.rmtree(folder / "lib", ignore_errors=True)  # Wine would confuse it with Lib.
        (folder / "DLLs" / "_wmi.pyd").unlink()  # Wine 8 has no WMI, and Python does without.
        _install(folder / "Lib" / "site-packages", *needs)
        (folder / wanted).touch()
    return folder


@contextmanager
def installed_game() -> Iterator[Path]:
    """A folder with the checkout as its wheel would install it, without the dependencies."""
    with TemporaryDirectory() as name:
        # From a copy, since setuptools would leave files in the checkout, and pack them again when stale.
        source, site = Path(name, "source"), Path(name, "site")
        for folder in ("assets", "grammar_learner", "patience_app"):
            shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
        for file in ("pyproject.toml", "README.md", "LICENSE"):
            shutil.copy(ROOT / file, source)
        _install(site, "--no-deps", "--no-build-isolation", "--no-cache", source)
        yield site


def _install(site: Path, *what: object) -> None:
    platform = ["--python-platform=x86_64-pc-windows-msvc", f"--python-version={PYTHON}"]
    run("uv", "pip", "install", "--python", sys.executable, "--target", site, *platform, *what)

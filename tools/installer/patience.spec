# PyInstaller runs this under Wine, for build.py. It makes two executables that share one runtime folder.
import json
import sys
from fnmatch import fnmatch
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.win32 import versioninfo as info

game, icon, sources = map(Path, sys.argv[1:])
python = Path(sys.base_prefix)
site = python / "Lib" / "site-packages"

# `patience evaluate` alone needs scikit-learn and SciPy. The rest are imported by libraries, but never used.
LEFT_OUT = ["patience_app.research.commands.evaluate", "joblib", "matplotlib", "scipy", "sklearn"]
LEFT_OUT += ["_distutils_hack", "pip", "pkg_resources", "setuptools", "tkinter", "tzdata"]
LEFT_OUT += ["pywin", "win32ui"]
LEFT_OUT += ["pygame._freetype", "pygame.freetype", "pygame.ftfont", "pygame.midi", "pygame.pypm"]
IMPORTED_FROM_C = ["_cffi_backend", "win32timezone"]
# Formats that the game never opens, PortAudio for other computers, and parts of every Windows since 10.
UNUSED_FILES = ["freetype.dll", "libjpeg*", "libogg*", "libopus*", "libtiff*", "libwavpack*", "libwebp*"]
UNUSED_FILES += ["libxmp*", "portmidi.dll", "libportaudio*asio*", "libportaudio32*", "libportaudioarm*"]
UNUSED_FILES += ["*.dylib", "*.lib", "direct_url.json", "uv_cache.json", "uv_build.json"]
UNUSED_FILES += ["api-ms-win-*", "ucrtbase.dll"]
CPP_RUNTIME = {file.name: str(file) for file in (site / "Scripts").glob("*140*.dll")}  # From msvc-runtime.


def files_of(folder, package):
    found = (file for file in (folder / package).rglob("*") if file.is_file())
    return [(str(f), str(f.parent.relative_to(folder))) for f in found if f.suffix not in (".py", ".pyc")]


def is_used(entry):
    is_second_copy = fnmatch(entry[0], "pygame/SDL2*.dll")  # pygame's hook puts them at the top too.
    return not is_second_copy and not any(fnmatch(Path(entry[0]).name, pattern) for pattern in UNUSED_FILES)


def shippable(entry):
    """PyInstaller finds the C++ runtime that came with Python, whose terms forbid shipping it."""
    name, source, kind = entry
    return name, CPP_RUNTIME.get(name.lower(), source), kind


def executable(name, description, console):
    release = version("voice-patience")
    numbers = (*(int(part) for part in release.split(".")[:3] if part.isdecimal()), 0, 0, 0, 0)[:4]
    facts = {"FileDescription": description, "ProductName": "Patience", "ProductVersion": release}
    strings = info.StringTable("040904B0", [info.StringStruct(*fact) for fact in facts.items()])
    details = [info.StringFileInfo([strings]), info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])]
    return EXE(
        code,
        found.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=str(icon),
        version=info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), details),
        contents_directory="runtime",
    )


# Commands and child processes are imported by name, where no analysis would find them.
modules = {
    ".".join(file.relative_to(game).with_suffix("").parts).removesuffix(".__init__")
    for package in ("patience_app", "patience_assets")
    for file in (game / package).rglob("*.py")
}
(metadata,) = game.glob("*.dist-info")
ours = ["grammar_learner", "patience_app", "patience_assets", metadata.name]
theirs = ["fontpkg_atkinson_hyperlegible", "prism", "vosk"]
found = Analysis(
    [str(Path(SPECPATH, "launcher.py"))],
    pathex=[str(game)],
    hiddenimports=[*sorted(modules - set(LEFT_OUT)), *theirs, *IMPORTED_FROM_C],
    excludes=LEFT_OUT,
    datas=[
        *(file for package in ours for file in files_of(game, package)),
        *(file for package in theirs for file in files_of(site, package)),
    ],
    # PyInstaller might take Wine's own.
    binaries=[(CPP_RUNTIME[name], ".") for name in ("msvcp140.dll", "vcruntime140.dll", "vcruntime140_1.dll")],
)
code = PYZ(found.pure)
files = [shippable(entry) for entry in found.binaries + found.datas if is_used(entry)]
COLLECT(
    executable("Patience Game", "Patience", console=False),
    executable("patience", "Patience command line", console=True),
    files,
    name="Patience",
)

taken = [Path(source) for _, source, _ in [*found.pure, *found.scripts, *files] if source and source != "-"]
own = (game, Path(SPECPATH), Path(workpath))
outside = [file for file in taken if not any(map(file.is_relative_to, own))]
sources.write_text(json.dumps([file.as_posix() for file in outside]), encoding="utf-8")

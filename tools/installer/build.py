"""Build the Windows installer, on Linux: `uv run python -m tools.installer.build`.

See docs/reference/developing.md.
"""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from contextlib import closing
from importlib.metadata import distributions
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

import click
import platformdirs

from patience_app.cli.setting_up import follow
from patience_app.errors import PatienceError
from patience_app.pack_files import packs
from patience_app.speech import shared_encoder
from patience_app.speech.download import install, install_encoder
from patience_app.speech.model_check import check_model
from patience_app.speech.models import language_model, model_within
from patience_app.storage.database import lock
from patience_app.storage.faults import ProfileInUse
from tools.installer import art
from tools.installer.licences import licences
from tools.installer.wine import (
    COMPILER,
    ROOT,
    STRIP,
    WINE,
    BuildError,
    Wine,
    installed_game,
    run,
    windows_path,
    windows_python,
)

HERE = Path(__file__).parent
CACHE = platformdirs.user_cache_path("patience-installer", appauthor=False)
ICON = ROOT / "assets" / "icon" / "patience.ico"
TOOLS = (WINE, COMPILER, STRIP, "makensis", "micromamba", "uv")
LIST = "installed.txt"
_EXECUTABLES = ("Patience Game.exe", "patience.exe")


def build(
    models: Mapping[str, Path], encoder: Path, output: Path, cache: Path = CACHE, quick: bool = False
) -> Path:
    """From checked models. Returns the installer's file, in the folder `output`."""
    cache.mkdir(parents=True, exist_ok=True)
    output.mkdir(parents=True, exist_ok=True)
    with closing(lock(cache / "lock")), TemporaryDirectory(dir=cache) as name:
        work = Path(name)
        click.echo("Getting a Windows Python and the game's dependencies")
        python = windows_python(cache)
        art.write_side_picture(work / "side.bmp")
        click.echo("Freezing the game")
        payload, version = _freeze(python, cache / "prefix", work)
        add_models(payload / "runtime" / "models", models, encoder)
        size = _list_files(payload)
        click.echo("Packing the installer")
        draft = work / f"Patience-{version}-setup.exe"
        values = {
            "VERSION": version,
            "PAYLOAD": payload,
            "SIDE": work / "side.bmp",
            "ICON": ICON,
            "OUTPUT": draft,
        }
        values |= {"KILOBYTES": str(size // 1024), "COMPRESSOR": "zlib" if quick else "lzma"}
        defined = [f"-D{name}={value}" for name, value in values.items()]
        run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defined, HERE / "patience.nsi")
        installer = Path(shutil.move(draft, output / draft.name))
    click.echo(f"{installer}: {installer.stat().st_size / 1e6:.0f} MB, and {size / 1e6:.0f} MB installed")
    return installer


def obtain_models(choices: Sequence[str]) -> dict[str, Path]:
    """Each choice is a language, with or without `=FOLDER`. With none, it is every language."""
    folders: dict[str, Path | None] = {}
    for choice in choices or packs():
        language, given, folder = choice.partition("=")
        if language.lower() not in packs() or (given and not folder):
            raise BuildError(f'"{choice}" is not LANG or LANG=DIR, where LANG is {" or ".join(packs())}.')
        folders[language.lower()] = model_within(Path(folder).expanduser()) if folder else None
    for path in filter(None, folders.values()):
        check_model(path)
    return {language: path or _fetched(language) for language, path in folders.items()}


def obtain_encoder(folder: Path | None) -> Path:
    if folder:
        return shared_encoder.encoder_in(folder)
    if not shared_encoder.find_encoder():
        follow(install_encoder(), "Speech encoder")
    return shared_encoder.find_encoder() or shared_encoder.cached_file()


def add_models(target: Path, models: Mapping[str, Path], encoder: Path) -> None:
    """Under the names by which the game looks for them."""
    for language, folder in models.items():
        shutil.copytree(folder, target / language_model(language).name, copy_function=shutil.copyfile)
    (target / shared_encoder.FOLDER).mkdir()
    shutil.copyfile(encoder, target / shared_encoder.FOLDER / shared_encoder.FILE)


def _fetched(language: str) -> Path:
    model = language_model(language)
    try:
        check_model(model.folder)
    except PatienceError:
        follow(install(model), model.name)
    return model.folder


def _freeze(python: Path, prefix: Path, work: Path) -> tuple[Path, str]:
    """The folder to be installed, still without its models, and the game's version."""
    no_screen = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    with installed_game() as game, Wine(prefix, no_screen) as wine:
        (version,) = (wheel.version for wheel in distributions(path=[str(game)]))
        places = [f"--{kind}path={windows_path(work / kind)}" for kind in ("dist", "work")]
        given = map(windows_path, [game, ICON, work / "sources.json"])
        command = ["-m", "PyInstaller", *places, windows_path(HERE / "patience.spec"), "--", *given]
        wine.python(python, game, *command)
    payload = work / "dist" / "Patience"
    # Vosk's wheel leaves 30 MB of debugging symbols in these.
    run(STRIP, "--strip-unneeded", *(payload / "runtime" / "vosk").glob("*.dll"))
    sources = json.loads((work / "sources.json").read_text(encoding="utf-8"))
    text = licences(python, [Path(source.removeprefix("Z:")) for source in sources])
    (payload / "Licences.txt").write_text(text, encoding="utf-8-sig", newline="\r\n")
    return payload, version


def _list_files(payload: Path) -> int:
    """Write the list by which they will be removed again, and return their size."""
    paths = sorted(payload.rglob("*"), reverse=True)  # A folder's contents come before it.
    lines = [
        str(PureWindowsPath(path.relative_to(payload))) + ("\\" if path.is_dir() else "")
        for path in paths
        if path.name not in _EXECUTABLES
    ]
    (payload / LIST).write_text("\n".join([*lines, ""]), encoding="utf-16-le", newline="\r\n")
    return sum(path.stat().st_size for path in paths if path.is_file())


@click.command()
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="LANG[=DIR]",
    help="A language to bundle, and its Vosk model's folder. Repeat it for more.  [default: all, fetched]",
)
@click.option("--encoder", type=Path, metavar="DIR", help="The speech encoder's folder.  [default: fetched]")
@click.option("--output", type=Path, default=ROOT / "dist", metavar="DIR", help="[default: dist]")
@click.option("--cache", type=Path, default=CACHE, metavar="DIR", help="For the Windows Python and Wine.")
@click.option("--quick", is_flag=True, help="Compress less, for trying a change.")
def main(models: Sequence[str], encoder: Path | None, output: Path, cache: Path, quick: bool) -> None:
    """Build the Windows installer."""
    try:
        if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
            raise BuildError(
                f"It needs {', '.join(missing)}. docs/reference/developing.md says what to install."
            )
        build(obtain_models(models), obtain_encoder(encoder), output, cache.resolve(), quick)
    except ProfileInUse as error:
        raise click.ClickException(f"Another build is using {cache}. Wait, or give --cache.") from error
    except (BuildError, PatienceError, OSError) as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()

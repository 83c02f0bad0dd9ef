"""The licences of all that the installer carries, found from the files that really went into it."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from importlib.metadata import distributions
from pathlib import Path
from typing import NamedTuple

from tools.installer.wine import ROOT, BuildError

_TEXTS = Path(__file__).with_name("licences")
_DEBIAN_TEXTS = Path("/usr/share/common-licenses")
_IS_LICENCE = re.compile(r"\.dist-info/(.*/)?(licen[cs]e|copying|notice)", re.IGNORECASE)
_NOT_TO_BE_SHIPPED = ("ucrt", "vc14_runtime", "vcomp14")  # Microsoft's libraries, as conda-forge has them.
_PREFACE = """\
Patience, and all that comes with it

Each part keeps its own licence, given below. The libraries are separate files in the runtime folder,
and you may replace them. The source of each Python package is at https://pypi.org, under the name and
version given here.
"""


class Package(NamedTuple):
    name: str
    version: str
    texts: tuple[Path, ...]


def licences(python: Path, bundled: Iterable[Path]) -> str:
    """`bundled` are the files that were taken from the folder `python`."""
    owners = {str(file).lower(): package for package, files in _packages(python) for file in files}
    used = {Package("models", "", ()), Package("nsis", "", ())}
    for file in bundled:
        if str(file).lower() not in owners:
            raise BuildError(f"{file} is in no package, so its licence is unknown. Leave it out in the spec.")
        if (package := owners[str(file).lower()]).name in _NOT_TO_BE_SHIPPED:
            raise BuildError(f"The terms of {package.name} forbid shipping {file}. Leave it out in the spec.")
        used.add(package)
    notices = tomllib.loads((_TEXTS / "notices.toml").read_text(encoding="utf-8"))
    parts: list[tuple[str, str, Iterable[Path]]] = [("Patience", "", [ROOT / "LICENSE"])]
    for name, version, texts in sorted(used):
        if not texts and name not in notices:
            raise BuildError(f"{name} carries no licence. Add it to {_TEXTS / 'notices.toml'}.")
        parts += [(f"{name} {version}", "", texts)] if texts else []
        for title, part in notices.get(name, {}).items():
            heading = f"{title} (in {name} {version})" if version else title
            parts.append((heading, part.get("notice", ""), map(_text_file, part["texts"])))
    return _written(parts)


def _packages(python: Path) -> Iterator[tuple[Package, list[Path]]]:
    """Python and its C libraries come from conda-forge, and the rest from wheels."""
    for record in (python / "conda-meta").glob("*.json"):
        facts = json.loads(record.read_text(encoding="utf-8"))
        found = Path(facts["extracted_package_dir"], "info", "licenses").rglob("*")
        texts = [file for file in found if file.is_file() and file.suffix.lower() not in (".docx", ".rtf")]
        yield (
            Package(facts["name"], facts["version"], tuple(sorted(texts))),
            [python / f for f in facts["files"]],
        )
    for wheel in distributions(path=[str(python / "Lib" / "site-packages")]):
        files = [Path(str(file.locate())) for file in wheel.files or ()]
        texts = [file for file in files if _IS_LICENCE.search(str(file))]
        yield Package(wheel.name.lower().replace("_", "-"), wheel.version, tuple(sorted(texts))), files


def _text_file(name: str) -> Path:
    return _TEXTS / name if (_TEXTS / name).exists() else _DEBIAN_TEXTS / name


def _written(parts: Iterable[tuple[str, str, Iterable[Path]]]) -> str:
    """A long text that several share is given once."""
    blocks, first_under = [_PREFACE], dict[str, str]()
    for title, notice, files in parts:
        blocks += [f"\n{'=' * 100}\n{title}\n{'=' * 100}", notice]
        for file in files:
            text = file.read_text(encoding="utf-8-sig", errors="replace")
            where = first_under.setdefault(text, title)
            blocks.append(text if where == title or len(text) < 5000 else f"{file.name}: as under {where}.")
    return "\n\n".join(block.strip("\n") for block in blocks if block) + "\n"

"""Language packs: the starter vocabulary and control phrases of each language, read from `assets`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from grammar_learner.starter import Pattern, Starter
from patience_app.dialogue.frames import MOVECARD
from patience_app.errors import PatienceError

_PACKS = files("patience_assets") / "languages"
LANGUAGES = tuple(sorted(pack.name for pack in _PACKS.iterdir() if (pack / "starter.toml").is_file()))


@dataclass(frozen=True)
class Language:
    code: str
    starter: Starter
    controls: dict[str, tuple[str, ...]]


@cache
def load_language(code: str) -> Language:
    if code not in LANGUAGES:
        raise PatienceError(f"There is no language pack for {code!r}. Choose from {', '.join(LANGUAGES)}.")
    controls = {name: tuple(phrases) for name, phrases in _read(code, "controls.toml").items()}
    return Language(code, _starter(_read(code, "starter.toml")), controls)


def _read(code: str, name: str) -> dict[str, Any]:
    path = _PACKS / code / name
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise PatienceError(f"{path} cannot be read: {error}. Mend it, or install Patience again.") from error


def _starter(pack: dict[str, Any]) -> Starter:
    def expand(text: str) -> str:
        return re.sub(r"<(\w+)>", lambda part: f"({'|'.join(pack['parts'][part[1]])})", text)

    return Starter(
        words=pack["words"],
        patterns=[Pattern(MOVECARD.name, expand(p["text"]), p.get("weight", 1)) for p in pack["patterns"]],
        phrases=pack["phrases"],
        fillers=pack["fillers"],
        talk=pack["talk"],
        sounds_like=pack["sounds_like"],
    )

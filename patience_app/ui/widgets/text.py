"""Text in Atkinson Hyperlegible, with the computer's own fonts for the scripts that it lacks."""

import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import pygame
from pygame import Font, Surface

_FONTS = files("fontpkg_atkinson_hyperlegible") / "files"
# The wide-ranging families of Linux, Windows and macOS, tried before the Noto font for one script.
_FALLBACKS = (
    *("notosans", "dejavusans", "notosanscjksc", "droidsansfallback"),
    *("segoeui", "nirmalaui", "leelawadeeui", "microsoftyahei", "malgungothic", "ebrima"),
    "arialunicodems",
)


class _Run(NamedTuple):
    text: str
    path: str
    direction: str  # The Unicode class: "L", or "R" and "AL" for scripts written from the right.


def line_height(size: int) -> int:
    return round(size * 1.25)


@lru_cache(maxsize=4096)
def text_width(text: str, size: int, bold: bool = False) -> int:
    return sum(_font(run.path, run.direction, size).size(run.text)[0] for run in _runs(text, bold))


@lru_cache(maxsize=128)
def text_image(text: str, size: int, colour: str, bold: bool = False) -> Surface:
    """One line, `line_height` high."""
    image = Surface((text_width(text, size, bold), line_height(size)), pygame.SRCALPHA)
    x = 0
    for run in _runs(text, bold):
        font = _font(run.path, run.direction, size)
        if width := font.size(run.text)[0]:
            image.blit(font.render(run.text, True, colour), (x, round(size * 0.95) - font.get_ascent()))
            x += width
    return image


def wrap(text: str, size: int, bold: bool, width: int) -> list[str]:
    """Lines no wider than `width`. A word too long for a line, such as a path, is broken."""
    lines: list[str] = []
    for paragraph in text.splitlines():
        line = ""
        for word in paragraph.split():
            if line and text_width(f"{line} {word}", size, bold) <= width:
                line += f" {word}"
                continue
            lines += [line] if line else []
            line = word
            while len(line) > 1 and text_width(line, size, bold) > width:
                fits = next(n for n in range(1, len(line)) if text_width(line[: n + 1], size, bold) > width)
                lines.append(line[:fits])
                line = line[fits:]
        lines.append(line)
    return lines


def fitting_size(text: str, size: int, bold: bool, width: int) -> int:
    """The largest size, up to `size`, at which the line is no wider than `width`."""
    return next((tried for tried in range(size, 1, -1) if text_width(text, tried, bold) <= width), 1)


def ending(text: str, size: int, width: int) -> str:
    """As much of the end of a line as fits, since that is where words are being added."""
    if text_width(text, size) <= width:
        return text
    kept = next((n for n in range(len(text)) if text_width("…" + text[-n - 1 :], size) > width), len(text))
    return "…" + text[len(text) - kept :]


def _runs(text: str, bold: bool) -> list[_Run]:
    own = str(_FONTS / f"AtkinsonHyperlegible-{'Bold' if bold else 'Regular'}.ttf")
    if text.isascii() and text.isprintable():
        return [_Run(text, own, "L")]
    runs: list[_Run] = []
    for letter in unicodedata.normalize("NFC", text):
        kind = unicodedata.category(letter)
        if kind in ("Cc", "Cs"):
            letter = " "
        side = unicodedata.bidirectional(letter)
        run = _Run(letter, _font_for(letter, own), side if side in ("R", "AL") else "L")
        if runs and (letter == " " or kind.startswith("M") or runs[-1][1:] == run[1:]):
            runs[-1] = runs[-1]._replace(text=runs[-1].text + letter)
        else:
            runs.append(run)
    return runs


@lru_cache(maxsize=1024)
def _font_for(letter: str, own: str) -> str:
    if _has(own, letter):
        return own
    script = unicodedata.name(letter, "?").split()[0].lower()
    paths = (_installed(name) for name in (*_FALLBACKS, f"notosans{script}"))
    return next((path for path in paths if path and _has(path, letter)), own)


@cache
def _installed(name: str) -> str | None:
    return pygame.font.match_font(name) if name in pygame.font.get_fonts() else None


def _has(path: str, letter: str) -> bool:
    # pygame cannot be asked directly, but a missing letter measures the same as one that cannot exist.
    wanted, missing = _font(path, "L", 200).metrics(letter + "\uffff")
    return wanted is not None and wanted != missing


@lru_cache(maxsize=48)
def _font(path: str, direction: str, size: int) -> Font:
    pygame.font.init()
    font = Font(path, size)
    if direction != "L":
        font.set_direction(pygame.DIRECTION_RTL)
        font.set_script("Arab" if direction == "AL" else "Hebr")
    return font

"""The cards, put together from the drawings in `patience_assets/cards` and rendered at the size shown."""

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from string import Template
from typing import NamedTuple
from xml.etree import ElementTree

import pygame

from patience_app.game.cards import ACE, KING, SUITS, Card
from patience_app.ui.widgets.shapes import svg_image
from patience_app.ui.widgets.text import text_image

WIDTH, HEIGHT = 250, 350  # In the units of the drawings, whose origin is the card's centre.
CORNER = 18 / WIDTH
INDEX_BAND = 76 / WIDTH  # The strip at the top that names a card, as a share of its width.
LARGE_BAND = 134 / WIDTH  # The same in large print.

_GOLD, _LINE = "#e6b445", "#22202b"
_COURTS = {11: "jack", 12: "queen", 13: "king"}
_FAMILIES = {
    "C": {"trim": "#3c8a68", "skin": "#c98f62", "hair": "#33262a", "shine": "#8a7470", "beard": "#d9d9de"},
    "D": {"trim": "#e58a35", "skin": "#f3c9a0", "hair": "#8a4420", "shine": "#d08a55", "beard": "#b9692f"},
    "H": {"trim": "#33589f", "skin": "#fbdcc0", "hair": "#e0a63c", "shine": "#96651a", "beard": "#f4f1ea"},
    "S": {"trim": "#6d8fcb", "skin": "#efcfae", "hair": "#4b3226", "shine": "#a07c62", "beard": "#9fa3ad"},
}
# The colours of each back: its ground, its pattern, and the small lights in that.
_BACKS = {
    "rose": ("#1c3564", "#3d5f9c", "#b9c9e8"),
    "waves": ("#0f4f5c", "#2f8795", "#cdeef0"),
    "ivy": ("#6b1a24", "#a03a42", "#f2cfae"),
    "stars": ("#2b2147", "#5b4c8f", "#f3ead2"),
}
_BLACK_ROBES = {"C": "#24413f", "S": "#26304f"}  # True black would swallow the outlines.


def _sides(*rows: float) -> list[tuple[float, float]]:
    return [(x, y) for y in rows for x in (-1, 1)]


# Where the pips go, from -1 to 1 across and down.
_PIPS: dict[int, list[tuple[float, float]]] = {
    2: [(0, -0.85), (0, 0.85)],
    3: [(0, -1), (0, 0), (0, 1)],
    4: _sides(-0.9, 0.9),
    5: [*_sides(-0.95, 0.95), (0, 0)],
    6: _sides(-1, 0, 1),
    7: [*_sides(-1, 0, 1), (0, -0.5)],
    8: [*_sides(-1, 0, 1), (0, -0.5), (0, 0.5)],
    9: [*_sides(-1, -1 / 3, 1 / 3, 1), (0, 0)],
    10: [*_sides(-1, -1 / 3, 1 / 3, 1), (0, -2 / 3), (0, 2 / 3)],
}


@dataclass(frozen=True)
class Pack:
    """How the cards are printed."""

    paper: str
    inks: tuple[str, str, str, str]
    bold: bool  # Heavier indices and edges, and no tint behind the pips.
    letters: tuple[str, ...] = ("A", "J", "Q", "K")
    band: float = INDEX_BAND
    large_print: bool = False  # One index that fills the band, one pip, and nothing else.
    back: str = "rose"

    def ink(self, suit: str) -> str:
        return self.inks[SUITS.index(suit)]

    def rank(self, card: Card) -> str:
        return dict(zip((ACE, 11, 12, KING), self.letters, strict=True)).get(card.rank, str(card.rank))


class _Rank(NamedTuple):
    """Where a rank is written: its top left corner, and its size against that of the drawings."""

    x: float
    y: float
    scale: float = 1.0
    turned: bool = False


def card_size(width: int) -> tuple[int, int]:
    return width, round(width * HEIGHT / WIDTH)


@lru_cache(maxsize=80)  # One pack at one size, and some to spare.
def card_image(card: Card | None, width: int, pack: Pack) -> pygame.Surface:
    """The face of a card, or the back for None."""
    # Never under a pixel, or the cards of a column would run together.
    edge = max(WIDTH / width, 4 if pack.bold else 1.5)
    blank = (
        f'<rect x="{(edge - WIDTH) / 2}" y="{(edge - HEIGHT) / 2}" width="{WIDTH - edge}" '
        f'height="{HEIGHT - edge}" rx="{CORNER * WIDTH}" fill="{pack.paper}" '
        f'stroke="{"#000" if pack.bold else "#6f7068"}" stroke-width="{edge}"/>'
    )
    if card is None:
        return _render(blank + _back(pack.back), (WIDTH, HEIGHT), card_size(width))
    face, ranks = _large_face(card, pack) if pack.large_print else _face(card, pack)
    return _ranked(blank + face, card, pack, ranks, (WIDTH, HEIGHT), card_size(width))


@lru_cache(maxsize=16)
def suit_image(suit: str, size: int, colour: str) -> pygame.Surface:
    return _render(f'<g fill="{colour}">{_part("marks", suit)}</g>', (106, 106), (size, size))


@lru_cache(maxsize=128)
def fitted_name(card: Card, room: tuple[int, int], pack: Pack) -> pygame.Surface:
    """A card's rank and suit, side by side."""
    width = (62 if len(pack.rank(card)) > 1 else 42) + 80
    height = min(room[1], room[0] * 70 // width)
    pip = _pip(card.suit, pack.ink(card.suit), width / 2 - 30, 0, 58)
    return _ranked(
        pip, card, pack, [_Rank(8 - width / 2, -25)], (width, 70), (round(height * width / 70), height)
    )


def _face(card: Card, pack: Pack) -> tuple[str, list[_Rank]]:
    ink = pack.ink(card.suit)
    field = (
        f'<rect x="-110" y="-95" width="220" height="190" rx="10" fill="{_GOLD}" fill-opacity=".11" '
        f'stroke="{_GOLD}" stroke-opacity=".7" stroke-width="1.5"/>'
    )
    drawing = (
        ("" if pack.bold else field) + _picture(card, ink) + _both_ways(_pip(card.suit, ink, 82, -133, 60))
    )
    return drawing, [_Rank(-103, -158), _Rank(-103, -158, turned=True)]


def _large_face(card: Card, pack: Pack) -> tuple[str, list[_Rank]]:
    """The whole index is in the band, so that it can be read under other cards."""
    ink, band, top = pack.ink(card.suit), pack.band * WIDTH, -HEIGHT / 2
    scale = (band - 12) / 66  # A rank is 50 high, and its pen adds to that.
    pip = min(58 * scale, WIDTH - 28 - (77 if len(pack.rank(card)) > 1 else 56) * scale)
    middle = top + band / 2 + 3
    drawing = _pip(card.suit, ink, WIDTH / 2 - 11 - pip / 2, middle, pip) + _pip(card.suit, ink, 0, 68, 150)
    return drawing, [_Rank(11 + 7 * scale - WIDTH / 2, middle - 25 * scale, scale)]


def _picture(card: Card, ink: str) -> str:
    if card.rank in _COURTS:
        robe = _BLACK_ROBES[card.suit] if pygame.Color(ink).hsva[2] < 20 else ink
        facing = -1 if card.suit in "DS" else 1
        figure = (
            f'<g transform="translate(0 -175) scale({facing} 1)">{_part("courts", _COURTS[card.rank])}</g>'
        )
        drawing = _both_ways(figure) + _part("courts", "belt")
        return Template(drawing).substitute(_FAMILIES[card.suit], robe=robe, gold=_GOLD, line=_LINE)
    if card.rank == ACE:
        quarter = Template(_part("marks", "flourish")).substitute(gold=_GOLD)
        ring = "".join(f'<g transform="scale({x} {y})">{quarter}</g>' for x, y in _sides(-1, 1))
        return ring + _pip(card.suit, ink, 0, 4 if card.suit == "H" else -3 * (card.suit != "D"), 112)
    size, reach = (40, 68) if card.rank > 8 else (47, 62) if card.rank > 5 else (54, 60)
    return "".join(_pip(card.suit, ink, x * 62, y * reach, size, turned=y > 0) for x, y in _PIPS[card.rank])


def _back(name: str) -> str:
    tile, petal = _part("back", f"{name}-tile"), _part("back", f"{name}-petal")
    tiles = (
        f'<g transform="translate({x * 28} {y * 27.5})">{tile}</g>'
        for x in range(-3, 4)
        for y in range(-5, 6)
    )
    petals = (f'<g transform="rotate({angle})">{petal}</g>' for angle in range(0, 360, 30))
    layers = (_part("back", "ground"), *tiles, _part("back", "medallion"), *petals, _part("back", "heart"))
    ground, pattern, light = _BACKS[name]
    return Template("".join(layers)).substitute(gold=_GOLD, ground=ground, pattern=pattern, light=light)


def _ranked(
    drawing: str, card: Card, pack: Pack, ranks: list[_Rank], units: tuple[int, int], size: tuple[int, int]
) -> pygame.Surface:
    """The drawing with the card's rank on it. A letter that has no pen strokes is set in type."""
    name, ink = pack.rank(card), pack.ink(card.suit)
    if strokes := _sheet("marks").get(f"rank-{name}"):
        drawing += "".join(
            f'<g transform="rotate({180 * turned}) translate({x} {y}) scale({scale})" fill="none" '
            f'stroke="{ink}" stroke-width="{13 if pack.bold or pack.large_print else 11}" '
            f'stroke-linecap="round" stroke-linejoin="round">{strokes}</g>'
            for x, y, scale, turned in ranks
        )
        return _render(drawing, units, size)
    image, unit = _render(drawing, units, size), size[0] / units[0]
    for x, y, scale, turned in ranks:
        letter = text_image(name, round(120 * scale * unit), ink, bold=True)
        letter = letter.subsurface(letter.get_bounding_rect())
        room = pygame.FRect(x - 5 * scale, y - 5 * scale, (54 if len(name) == 1 else 74) * scale, 60 * scale)
        place = pygame.FRect(0, 0, max(1, letter.width), max(1, letter.height)).fit(room)
        if turned:
            letter, place = (
                pygame.transform.flip(letter, True, True),
                place.move_to(center=-pygame.Vector2(place.center)),
            )
        image.blit(
            pygame.transform.smoothscale(letter, pygame.Vector2(place.size) * unit),
            pygame.Vector2(size) / 2 + pygame.Vector2(place.topleft) * unit,
        )
    return image


def _pip(suit: str, ink: str, x: float, y: float, size: float, turned: bool = False) -> str:
    placing = f"translate({x} {y}) scale({size / 100}) rotate({180 * turned})"
    return f'<g fill="{ink}" transform="{placing}">{_part("marks", suit)}</g>'


def _both_ways(drawing: str) -> str:
    return f'{drawing}<g transform="rotate(180)">{drawing}</g>'


def _part(sheet: str, name: str) -> str:
    return _sheet(sheet)[name]


@cache
def _sheet(name: str) -> dict[str, str]:
    # Parts are pasted in as text, because SDL's renderer ignores <use>.
    ElementTree.register_namespace("", "http://www.w3.org/2000/svg")
    root = ElementTree.fromstring((files("patience_assets") / "cards" / f"{name}.svg").read_bytes())
    return {part.attrib["id"]: ElementTree.tostring(part, encoding="unicode") for part in root}


def _render(drawing: str, units: tuple[int, int], size: tuple[int, int]) -> pygame.Surface:
    placing = f"scale({size[0] / units[0]} {size[1] / units[1]}) translate({units[0] / 2} {units[1] / 2})"
    return svg_image(f'<g transform="{placing}">{drawing}</g>', size)

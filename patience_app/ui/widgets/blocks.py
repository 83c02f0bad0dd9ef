"""Layout by measuring first and painting later, so that anything can be tried for size."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from pygame import Rect, Surface

from patience_app.ui.widgets import shapes
from patience_app.ui.widgets.look import Look
from patience_app.ui.widgets.text import line_height, text_image, text_width, wrap

Painter = Callable[[Surface, Rect], object]
Target = str | int  # A button's key, or the number of a choice.

_SMALLEST_TEXT = 9


@dataclass(frozen=True)
class Piece:
    rect: Rect
    paint: Painter | None = None
    text: str = ""
    target: Target | None = None  # What a click on it means.
    meter: bool = False  # The microphone's level goes here, and is repainted by itself.


@dataclass(frozen=True)
class Block:
    width: int = 0
    height: int = 0
    pieces: tuple[Piece, ...] = ()

    def at(self, x: int, y: int) -> tuple[Piece, ...]:
        return tuple(replace(piece, rect=piece.rect.move(x, y)) for piece in self.pieces)

    def centred(self, width: int, height: int) -> Self:
        pieces = self.at((width - self.width) // 2, (height - self.height) // 2)
        return replace(self, width=width, height=height, pieces=pieces)


def painted(width: int, height: int, paint: Painter) -> Block:
    return Block(width, height, (Piece(Rect(0, 0, width, height), paint),))


def picture(image: Surface) -> Block:
    return painted(*image.size, lambda surface, rect: surface.blit(image, rect))


def line(text: str, size: int, colour: str, bold: bool = False) -> Block:
    def paint(surface: Surface, rect: Rect) -> None:
        surface.blit(text_image(text, size, colour, bold), rect)

    rect = Rect(0, 0, text_width(text, size, bold), line_height(size))
    return Block(*rect.size, (Piece(rect, paint, text),))


def paragraph(text: str, size: int, colour: str, width: int, bold: bool = False) -> Block:
    return column([line(part, size, colour, bold) for part in wrap(text, size, bold, width)])


def column(blocks: Iterable[Block], gap: int = 0, centre: bool = False) -> Block:
    """One under another. Empty blocks take no room."""
    present = [block for block in blocks if block.height]
    width = max((block.width for block in present), default=0)
    pieces: list[Piece] = []
    y = 0
    for block in present:
        pieces += block.at((width - block.width) // 2 if centre else 0, y)
        y += block.height + gap
    return Block(width, max(0, y - gap), tuple(pieces))


def row(blocks: Iterable[Block], gap: int = 0, centre: bool = True) -> Block:
    present = [block for block in blocks if block.width]
    height = max((block.height for block in present), default=0)
    pieces: list[Piece] = []
    x = 0
    for block in present:
        pieces += block.at(x, (height - block.height) // 2 if centre else 0)
        x += block.width + gap
    return Block(max(0, x - gap), height, tuple(pieces))


def flow(blocks: Sequence[Block], width: int, gap: int) -> Block:
    """Side by side, in as many rows as it takes."""
    rows: list[list[Block]] = [[]]
    for block in blocks:
        if sum(other.width + gap for other in rows[-1]) + block.width > width:
            rows.append([])
        rows[-1].append(block)
    return column((row(blocks, gap, centre=False) for blocks in rows), gap)


def widened(block: Block, width: int) -> Block:
    return replace(block, width=width)


def boxed(
    block: Block,
    look: Look,
    padding: tuple[int, int],
    fill: str,
    border: str | None = None,
    target: Target | None = None,
) -> Block:
    def paint(surface: Surface, rect: Rect) -> None:
        shapes.box(surface, rect, look.px(0.45), fill, border, look.px(0.07))

    rect = Rect(0, 0, block.width + 2 * padding[0], block.height + 2 * padding[1])
    return Block(*rect.size, (Piece(rect, paint, target=target), *block.at(*padding)))


def fitted(look: Look, size: tuple[int, int], *layouts: Callable[[Look], Block]) -> Block:
    """The first of the layouts that fits. The text is made smaller only when none does."""
    while True:
        for layout in layouts:
            block = layout(look)
            if block.width <= size[0] and block.height <= size[1]:
                return block
        if look.em <= _SMALLEST_TEXT:
            return block
        look = look.scaled(0.93)

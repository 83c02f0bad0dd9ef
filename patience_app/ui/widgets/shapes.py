"""Smooth-edged boxes, rings, arrows and icons. pygame's own rounded shapes have jagged edges."""

import io
from enum import Enum
from functools import lru_cache

import pygame
from pygame import Rect, Surface, Vector2

Point = tuple[int, int]


class Icon(Enum):
    """Pen strokes in a square of 24."""

    MICROPHONE = "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 18v3.5"
    NO_MICROPHONE = MICROPHONE + "M3 3l18 18"
    MOON = "M20 14.5A8.5 8.5 0 1 1 9.5 4A7 7 0 0 0 20 14.5z"
    TICK = "M4 13l5 5L20 7"
    CROSS = "M6 6l12 12M18 6L6 18"
    QUESTION = "M7.5 8.5a4.5 4.5 0 1 1 7 3.7c-1.6 1-2.5 1.6-2.5 3.6M12 20.5v.1"
    STAR = "M12 3l2.7 6l6.3.7l-4.7 4.3l1.3 6.5l-5.6-3.3l-5.6 3.3l1.3-6.5L3 9.7L9.3 9z"
    REMARK = "M4 5h16v11h-9l-4 4v-4H4z"
    AGAIN = "M19.5 14a8 8 0 1 1-1.7-7.3L20 9M20 4v5h-5"


def svg_image(drawing: str, size: Point) -> Surface:
    svg = f'<svg width="{size[0]}" height="{size[1]}">{drawing}</svg>'
    image = pygame.image.load_sized_svg(io.BytesIO(svg.encode()), size)
    # The renderer's byte order is not the window's, and would make every blit a slow one.
    return image.convert(Surface((1, 1), pygame.SRCALPHA))


def centre(surface: Surface, image: Surface, point: Point) -> None:
    surface.blit(image, image.get_rect(center=point))


def box(
    surface: Surface, rect: Rect, radius: int, fill: str, border: str | None = None, line: int = 1
) -> None:
    if border:
        box(surface, rect, radius, border)
        rect, radius = rect.inflate(-2 * line, -2 * line), radius - line
    radius = max(0, min(radius, rect.width // 2, rect.height // 2))
    surface.fill(fill, rect.inflate(-2 * radius, 0))
    if radius:
        surface.fill(fill, rect.inflate(0, -2 * radius))
        for x, across in ((rect.left, 0), (rect.right - radius, radius)):
            for y, down in ((rect.top, 0), (rect.bottom - radius, radius)):
                surface.blit(_disc(radius, fill), (x, y), (across, down, radius, radius))


def ring(
    surface: Surface, rect: Rect, radius: int, line: int, colour: str, rim: str, dashed: bool = False
) -> None:
    """A line just outside the rectangle. Its rim makes it stand out from both the cards and the felt."""
    image = _ring(rect.size, radius, line, colour, rim, dashed)
    surface.blit(image, image.get_rect(center=rect.center))


def arrow(surface: Surface, start: Point, bend: Point, end: Point, line: int, colour: str, rim: str) -> None:
    """It curves towards `bend`."""
    image, corner = _arrow(start, bend, end, line, colour, rim)
    surface.blit(image, corner)


@lru_cache(maxsize=24)
def icon_image(icon: Icon, size: int, colour: str) -> Surface:
    return svg_image(
        f'<path transform="scale({size / 24})" d="{icon.value}" fill="none" stroke="{colour}" '
        'stroke-width="2.4" stroke-linecap="round" stroke-linejoin="round"/>',
        (size, size),
    )


@lru_cache(maxsize=64)
def _disc(radius: int, colour: str) -> Surface:
    return svg_image(
        f'<circle cx="{radius}" cy="{radius}" r="{radius}" fill="{colour}"/>', (2 * radius, 2 * radius)
    )


@lru_cache(maxsize=12)
def _ring(size: Point, radius: int, line: int, colour: str, rim: str, dashed: bool) -> Surface:
    width, height, bend = size[0] + line, size[1] + line, radius + line / 2
    path = ""
    for turn, (x, y, length) in enumerate(
        ((0, 0, width), (width, 0, height), (width, height, width), (0, height, height))
    ):
        # Each dash is written out, since SDL's renderer floods a dashed shape at some sizes.
        straight = length - 2 * bend
        gaps = max(1, round(straight / (5.5 * line))) if dashed else 1
        step = straight / (gaps - 0.5)
        dashes = "".join(f"M{bend + (n - 0.5) * step} 0h{step / 2}" for n in range(1, gaps))
        side = dashes if dashed else f"h{straight}"
        corner = f"M0 {bend}A{bend} {bend} 0 0 1 {bend} 0"
        path += f'<path transform="translate({x} {y}) rotate({90 * turn})" d="{corner}{side}"/>'
    layers = "".join(
        f'<g transform="translate({1.5 * line} {1.5 * line})" fill="none" stroke-linecap="round" '
        f'stroke="{ink}" stroke-width="{weight}">{path}</g>'
        for ink, weight in ((rim, line * 1.7), (colour, line))
    )
    return svg_image(layers, (size[0] + 4 * line, size[1] + 4 * line))


@lru_cache(maxsize=6)
def _arrow(start: Point, via: Point, end: Point, line: int, colour: str, rim: str) -> tuple[Surface, Point]:
    tail, bend, tip = Vector2(start), Vector2(via), Vector2(end)
    heading = (tip - bend).normalize() * line
    neck = tip - heading * 3.2
    barbs = neck + heading.rotate(90) * 1.9, neck - heading.rotate(90) * 1.9
    bounds = (
        Rect(start, (0, 0))
        .unionall([Rect(point, (1, 1)) for point in (bend, tip)])
        .inflate(6 * line, 6 * line)
    )
    shaft = f"M{tail.x} {tail.y}Q{bend.x} {bend.y} {neck.x} {neck.y}"
    head = f"M{tip.x} {tip.y}L{barbs[0].x} {barbs[0].y}L{barbs[1].x} {barbs[1].y}Z"
    layers = "".join(
        f'<g stroke="{ink}" fill="{ink}"><path d="{shaft}" fill="none" stroke-width="{line + extra}"/>'
        f'<path d="{head}" stroke-width="{extra}"/>'
        f'<circle cx="{tail.x}" cy="{tail.y}" r="{line + extra / 2}" stroke="none"/></g>'
        for ink, extra in ((rim, line * 0.7), (colour, 0))
    )
    drawing = f'<g transform="translate({-bounds.x} {-bounds.y})" stroke-linejoin="round">{layers}</g>'
    return svg_image(drawing, bounds.size), bounds.topleft

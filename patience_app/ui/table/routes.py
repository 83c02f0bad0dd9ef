"""The way that an arrow takes across the table: the shortest that keeps clear of the indices."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from pygame import Rect, Vector2

from patience_app.game.cards import Card
from patience_app.ui.table.table_layout import TableLayout
from patience_app.ui.widgets.shapes import Point

_BOWS = (0.35, -0.35, 0.9, -0.9, 1.5, -1.5, 2.2, 3.0, 4.0, 5.5)  # How far aside the bend is, in card widths.
_SAMPLES = 28


@lru_cache(maxsize=8)  # Cards may glide under an arrow for many frames.
def route(
    layout: TableLayout, card: Card, goal: Point, short: int, line: int, badges: tuple[tuple[int, ...], ...]
) -> tuple[Point, Point, Point] | None:
    """Its start, its bend and its tip, which stops `short` of the goal."""
    indices = [index.inflate(line, line) for index in layout.indices()]
    obstacles = [*indices, *(rect.inflate(line, line) for rect in map(Rect, badges) if rect.center != goal)]
    end, ways = Vector2(goal), []
    for start, bow in product(_starts(layout, card, line), _BOWS):
        if start.distance_to(end) > short + 4 * line:
            aside = (end - start).rotate(90).normalize()
            bend = (start + end) / 2 + aside * (bow if aside.y >= 0 else -bow) * layout.width
            ways.append((start, bend, end.move_towards(bend, short)))
    if not ways:
        return None
    start, bend, tip = min(ways, key=lambda way: _cost(way, obstacles, layout.area, line))
    return _point(start), _point(bend), _point(tip)


def _starts(layout: TableLayout, card: Card, line: int) -> list[Vector2]:
    """On the face of the run that moves, or beside its first card."""
    first, last = layout.index(card), layout.table.run(card)[-1]
    face = Vector2(layout.face(last))
    if last == card:
        return [face]
    return [face, Vector2(first.left - line, first.centery), Vector2(first.right + line, first.centery)]


def _cost(way: tuple[Vector2, Vector2, Vector2], obstacles: Sequence[Rect], area: Rect, line: int) -> float:
    """Its length, in which a part that cannot be seen counts for much more, and most of all near the tip."""
    start, bend, tip = way
    cost, before = 0.0, start
    for step in range(1, _SAMPLES + 1):
        share = step / _SAMPLES
        point = start.lerp(bend, share).lerp(bend.lerp(tip, share), share)
        hidden = not area.collidepoint(point) or Rect(point, (1, 1)).collidelist(obstacles) >= 0
        weight = 1 if not hidden else 30 if point.distance_to(tip) < 4 * line else 5
        cost, before = cost + weight * point.distance_to(before), point
    return cost


def _point(vector: Vector2) -> Point:
    return round(vector.x), round(vector.y)

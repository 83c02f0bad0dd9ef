"""What is pointed out on the table: numbered moves, a hint, the focus and a named card."""

from collections import Counter
from dataclasses import dataclass

from pygame import Rect, Surface, Vector2

from patience_app.game.cards import Card
from patience_app.game.moves import FOUNDATION, Move
from patience_app.session.view import Choice
from patience_app.ui import shapes
from patience_app.ui.card_art import CORNER, INDEX_BAND, name_image
from patience_app.ui.look import Look
from patience_app.ui.table_layout import TableLayout
from patience_app.ui.text import text_image

_MOST_ARROWS = 3  # More would be a tangle. Each label names its card, so it can do without.
_LABEL = (1.1, 0.46)  # In card widths.


@dataclass(frozen=True)
class Marks:
    choices: tuple[Choice, ...] = ()
    hint: Move | None = None
    focus: Move | None = None
    named: tuple[Card, ...] = ()  # These light up, and so do the places where they could go.
    worded: bool = True  # Whether a deal may be called one.


def label_rects(layout: TableLayout, choices: tuple[Choice, ...]) -> dict[int, Rect]:
    """Each numbered move has a label where its card would land, clear of the index there."""
    width, height = (layout.px(side) for side in _LABEL)
    pitch = height + layout.px(0.05)
    sharing = Counter(layout.target(choice.move).topleft for choice in choices)
    placed: Counter[tuple[int, int]] = Counter()
    rects = {}
    for choice in choices:
        target = layout.target(choice.move)
        on_card = choice.move.to != FOUNDATION and layout.table.target(choice.move)
        top = target.bottom - height // 2 if on_card else target.centery - height // 2
        top = min(top, layout.area.bottom - sharing[target.topleft] * pitch)
        rects[choice.number] = Rect(
            target.centerx - width // 2, top + placed[target.topleft] * pitch, width, height
        )
        placed[target.topleft] += 1
    return rects


def draw_marks(surface: Surface, look: Look, layout: TableLayout, marks: Marks, carried: bool) -> None:
    """`carried` says that the named card has been dragged away from its place."""
    palette = look.palette
    labels = label_rects(layout, marks.choices)

    def ring(rect: Rect, colour: str, weight: float = 0.04, dashed: bool = False) -> None:
        shapes.ring(surface, rect, layout.px(CORNER), layout.px(weight), colour, palette.dark, dashed)

    def point_out(move: Move, colour: str, weight: float, label: Rect | None = None) -> None:
        ring(layout.source(move.card), colour, weight)
        if move.card:
            if label is None:
                ring(layout.target(move), colour, weight, dashed=True)
            _arrow(surface, look, layout, move.card, label or layout.target(move), colour, weight * 1.7)

    for move in layout.table.legal_moves():
        if move.card in marks.named:
            ring(layout.target(move), palette.accent, dashed=True)
    for card in () if carried else marks.named:
        ring(layout.source(card), palette.accent, 0.055)
    for choice in marks.choices:
        if len(marks.choices) <= _MOST_ARROWS:
            point_out(choice.move, palette.accent, 0.035, labels[choice.number])
        else:
            ring(layout.source(choice.move.card), palette.accent, 0.035)
    if marks.hint:
        point_out(marks.hint, palette.accent, 0.045)
    if marks.focus:
        label = next((labels[choice.number] for choice in marks.choices if choice.move == marks.focus), None)
        point_out(marks.focus, palette.focus, 0.075, label)

    for choice in marks.choices:
        colour = palette.focus if choice.move == marks.focus else palette.accent
        _label(surface, look, layout, labels[choice.number], colour, choice, marks.worded)
    if marks.worded and all(choice.move.card for choice in marks.choices):
        # A deal has no arrow, so it is spelt out.
        for shown, colour in ((marks.hint, palette.accent), (marks.focus, palette.focus)):
            if shown and shown.card is None:
                rect = Rect(0, 0, layout.px(0.86), layout.px(0.42)).move_to(center=layout.stock.center)
                shapes.box(surface, rect, rect.height, colour, palette.dark, layout.px(0.02))
                _centre(surface, text_image("Deal", layout.px(0.27), palette.dark, True), rect)


def _arrow(
    surface: Surface, look: Look, layout: TableLayout, card: Card, goal: Rect, colour: str, weight: float
) -> None:
    source = layout.rect(card)
    start = source.center
    if len(layout.run(card)) > 1:
        # A covered card shows only its index, which the arrow must not hide.
        edge = (
            source.left - layout.px(0.06) if goal.centerx < source.centerx else source.right + layout.px(0.06)
        )
        start = (edge, source.top + layout.px(INDEX_BAND / 2))
    end = Vector2(goal.center)
    if goal.height < source.height and (inside := goal.clipline(start, goal.center)):
        end = Vector2(inside[0])  # Stop at the edge of a label.
    if end.distance_to(start) > 1:
        shapes.arrow(
            surface, start, (round(end.x), round(end.y)), layout.px(weight), colour, look.palette.dark
        )


def _label(
    surface: Surface, look: Look, layout: TableLayout, rect: Rect, colour: str, choice: Choice, worded: bool
) -> None:
    palette, edge = look.palette, layout.px(0.025)
    if not (choice.move.card or worded):
        rect = Rect(0, 0, layout.px(0.38) + 2 * edge, rect.height).move_to(center=rect.center)
    shapes.box(surface, rect, layout.px(0.14), colour, palette.dark, edge)
    number = Rect(rect.x + edge, rect.y, layout.px(0.38), rect.height)
    _centre(surface, text_image(str(choice.number), layout.px(0.42), palette.dark, True), number)
    if not (choice.move.card or worded):
        return
    face = Rect(number.right, rect.y, rect.right - number.right, rect.height).inflate(0, -4 * edge)
    face.width -= 2 * edge
    shapes.box(surface, face, layout.px(0.1), palette.paper)
    if choice.move.card:
        _centre(surface, name_image(choice.move.card, layout.px(0.28), look.pack), face)
    else:
        _centre(surface, text_image("Deal", layout.px(0.26), palette.dark, True), face)


def _centre(surface: Surface, image: Surface, rect: Rect) -> None:
    surface.blit(image, image.get_rect(center=rect.center))

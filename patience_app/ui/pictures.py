"""Rows of text, each beside a small picture of a move."""

from pygame import Rect, Surface

from patience_app.game.cards import Card
from patience_app.session.view import Picture, Rows
from patience_app.ui.table.card_art import card_image, card_size
from patience_app.ui.table.table_view import empty_place
from patience_app.ui.widgets import shapes
from patience_app.ui.widgets.blocks import Block, column, painted, paragraph, row
from patience_app.ui.widgets.look import Look

_HIDDEN_STEP = 0.14  # In card widths.


def illustrated(look: Look, rows: Rows, width: int) -> Block:
    palette, gap = look.palette, look.px(0.7)
    blocks = []
    for (name, meaning), picture in zip(rows.rows, rows.pictures, strict=True):
        drawing = _drawing(look, picture, min(look.px(2.6), width // 14))
        room = width - drawing.width - gap
        heading = paragraph(name, look.em, palette.text, room, bold=True)
        blocks.append(
            row([drawing, column([heading, paragraph(meaning, look.em, palette.quiet, room)])], gap)
        )
    return column(blocks, look.px(0.35))


def _drawing(look: Look, picture: Picture, card: int) -> Block:
    """`card` is the width of a card."""
    palette, margin = look.palette, card // 8

    def drop(pile: tuple[Card | None, ...]) -> int:
        """How far down its last card lies."""
        return round(card * sum(look.pack.band if one else _HIDDEN_STEP for one in pile[:-1]))

    def paint(surface: Surface, rect: Rect) -> None:
        shapes.box(surface, rect, margin, palette.felt)
        inside = rect.inflate(-2 * margin, -2 * margin)
        for pile, x in ((picture.source, inside.left), (picture.target, inside.right - card)):
            surface.blit(empty_place(card, palette.outline), (x, inside.top))
            for n, one in enumerate(pile):
                surface.blit(card_image(one, card, look.pack), (x, inside.top + drop(pile[: n + 1])))
        y, line = inside.top + round(card * 0.6), max(2, card // 11)
        start, end = (inside.left + card + 2 * line, y), (inside.right - card - line, y)
        shapes.arrow(surface, start, (inside.centerx, y), end, line, palette.accent, palette.dark)

    height = card_size(card)[1] + max(drop(picture.source), drop(picture.target))
    return painted(round(card * 2.9) + 2 * margin, height + 2 * margin, paint)

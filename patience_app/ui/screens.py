"""Menus and prompts, and the strip beneath them that goes on showing what is heard."""

from calendar import monthcalendar
from dataclasses import replace
from functools import partial
from itertools import pairwise

import pygame
from pygame import Rect, Surface

from patience_app.messages import tr
from patience_app.session.view import (
    Calendar,
    Curve,
    Extra,
    Meter,
    Progress,
    Rows,
    Screen,
    ShownMove,
    TextField,
    View,
)
from patience_app.ui.pictures import illustrated
from patience_app.ui.widgets import parts
from patience_app.ui.widgets.blocks import (
    Block,
    Piece,
    boxed,
    column,
    fitted,
    line,
    painted,
    paragraph,
    row,
    widened,
)
from patience_app.ui.widgets.look import Look
from patience_app.ui.widgets.parts import Attention
from patience_app.ui.widgets.shapes import Point
from patience_app.ui.widgets.text import ending, line_height, text_width


def dialog(
    look: Look, screen: Screen, attention: Attention, area: Rect, opened_at: Point | None
) -> tuple[Piece, ...]:
    """A question's "yes" keeps clear of the pointer that opened it: the box moves, or else the buttons do."""
    pieces = _box(look, screen, attention, area)
    yes = next((piece.rect for piece in pieces if piece.target == "yes"), None)
    if not (opened_at and yes and (near := yes.inflate(look.px(3), look.px(3))).collidepoint(opened_at)):
        return pieces
    whole = yes.unionall([piece.rect for piece in pieces])
    for shift in sorted((opened_at[1] - near.bottom, opened_at[1] - near.top + 1), key=abs):
        if area.contains(whole.move(0, shift)):
            return Block(*area.size, pieces).at(0, shift)
    if not yes.collidepoint(opened_at):
        return pieces
    return _box(look, replace(screen, buttons=(screen.buttons[-1], *screen.buttons[:-1])), attention, area)


def _box(look: Look, screen: Screen, attention: Attention, area: Rect) -> tuple[Piece, ...]:
    """A box in the middle of the area: narrow where that will do, and wider before the text shrinks."""
    room = area.inflate(-area.width // 40, -area.height // 40)

    def layout(ems: int, across: int, look: Look) -> Block:
        margin = min(look.px(1.4), room.width // 40)
        width = min(look.px(ems), room.width - 2 * margin)
        content = widened(_content(look, screen, attention, width, across), width)
        return boxed(content, look, (margin, margin), look.palette.panel, look.palette.outline)

    narrow = 17 if screen.name == "won" else 28  # The cards of a win circle the box.
    shapes = (
        ((narrow, 1), (40, 2)) if len(screen.buttons) > 2 and not screen.extras else ((narrow, 2), (40, 2))
    )
    pictured = any(isinstance(extra, Rows) and len(extra.pictures) > 1 for extra in screen.extras)
    tried = ((44, 3), (66, 3)) if pictured else (*shapes, (40, 1), (40, 3))
    block = fitted(look, room.size, *(partial(layout, *shape) for shape in tried))
    return block.centred(*room.size).at(*room.topleft)


def sidebar(look: Look, screen: Screen, attention: Attention, area: Rect) -> tuple[Piece, ...]:
    """A screen that stands beside the move it shows."""
    margin = min(look.px(0.8), area.width // 24)
    room = area.inflate(-2 * margin, -2 * margin)
    block = fitted(look, room.size, lambda look: _content(look, screen, attention, room.width, 1))
    return block.at(*room.topleft)


def strip(look: Look, view: View, typed: str, area: Rect) -> Block:
    """Its height does not depend on what is said, so buttons stay put under the pointer."""
    margin = look.px(0.4)
    width = area.width - 4 * margin
    notice = fitted(look, (width, area.height // 7), lambda look: parts.notice_box(look, view.notice, width))
    hearing = row(
        [
            parts.sharing_badge(look, view.sharing, width // 2),
            parts.microphone_icon(look, view.microphone, view.asleep),
            parts.meter(look.px(5), look.px(0.8)),
        ],
        look.px(0.4),
    )
    said = " ".join(view.transcript.words) if view.transcript else ""
    words = f"{typed}_" if typed else f"{view.partial}…" if view.partial else f"“{said}”" if said else ""
    shown = ending(words or view.microphone.status, look.em, width - hearing.width - look.em)
    heard = row(
        [hearing, line(shown, look.em, look.palette.text if words else look.palette.quiet)], look.px(0.7)
    )
    room = (width, line_height(look.em))
    reply = fitted(look, room, lambda look: parts.reply_line(look, view.reply, width))
    content = column([notice, heard, Block(*room, reply.pieces)], look.px(0.2))
    return widened(content, width).centred(area.width, content.height + 2 * margin)


def _content(look: Look, screen: Screen, attention: Attention, width: int, across: int) -> Block:
    palette = look.palette
    across = max(1, min(across, len(screen.buttons)))
    # A label is never broken inside a word to make a grid fit.
    longest = max((word for button in screen.buttons for word in button.label.split()), key=len, default="")
    while across > 1 and text_width(longest, look.em, bold=True) + look.px(3.5) > width / across:
        across -= 1
    return column(
        [
            paragraph(screen.title, look.px(1.4), palette.accent, width, bold=True),
            paragraph(screen.text, look.em, palette.text, width),
            *(_extra(look, extra, width) for extra in screen.extras),
            parts.button_grid(look, screen.buttons, attention, width, across),
        ],
        look.px(0.6),
    )


def _extra(look: Look, extra: Extra, width: int) -> Block:
    match extra:
        case TextField(text):
            return parts.text_field(look, text, tr("Type here"), width)
        case Meter():
            return parts.meter(width, look.px(1.6))
        case Progress(label, done):
            words = paragraph(label, look.px(0.9), look.palette.quiet, width)
            return column([words, parts.progress_bar(look, done, width)])
        case Rows(rows, pictures):
            return illustrated(look, extra, width) if pictures else _rows(look, rows, width)
        case Curve(points):
            return _curve(look, points, width)
        case Calendar():
            return month(look, extra, width)
        case ShownMove():
            return Block()  # It is drawn on the table.


def _rows(look: Look, rows: tuple[tuple[str, str], ...], width: int) -> Block:
    palette, gap = look.palette, look.px(0.8)
    needs = [
        max((text_width(pair[side], look.em, bold=side == 0) for pair in rows), default=0) for side in (0, 1)
    ]
    left = min(needs[0], max(width // 2, width - gap - needs[1]))
    rule = painted(width, look.px(0.05), lambda surface, rect: surface.fill(palette.hover, rect))
    blocks = []
    for name, meaning in rows:
        first = widened(paragraph(name, look.em, palette.text, left, bold=True), left)
        second = paragraph(meaning, look.em, palette.quiet, width - left - gap)
        blocks += [row([first, second], gap, centre=False), rule]
    return column(blocks[:-1], look.px(0.15))


def _curve(look: Look, points: tuple[tuple[int, float], ...], width: int) -> Block:
    if not points:
        return Block()
    palette, size = look.palette, look.px(0.85)
    height, most = max(look.px(3.5), min(look.px(7), width // 6)), max(1, points[-1][0])
    marks = [line(f"{share}%", size, palette.quiet) for share in (100, 50, 0)]
    scale = column(marks, (height - 3 * line_height(size)) // 2)

    def paint(surface: Surface, rect: Rect) -> None:
        plot = rect.inflate(-look.px(0.6), -line_height(size))
        for y in (plot.top, plot.centery, plot.bottom):
            surface.fill(palette.hover, (plot.x, y, plot.width, look.px(0.06)))
        spots = [
            (plot.x + plot.width * count / most, plot.bottom - plot.height * share) for count, share in points
        ]
        for start, end in pairwise(spots):
            pygame.draw.aaline(surface, palette.accent, start, end, look.px(0.15))
        for spot in spots:
            pygame.draw.aacircle(surface, palette.accent, spot, look.px(0.2))

    chart = row([scale, painted(width - scale.width - look.px(0.3), height, paint)], look.px(0.3))
    caption = tr("Played with no question, from the first command to number {last}", last=most)
    return column([chart, paragraph(caption, size, palette.quiet, width)], look.px(0.2))


def month(look: Look, calendar: Calendar, width: int) -> Block:
    palette, gap = look.palette, look.px(0.2)
    size = (width - 6 * gap) // 7, line_height(look.em) + 2 * gap

    def day(number: int) -> Block:
        won = number in calendar.won
        face = line(str(number or ""), look.em, palette.dark if won else palette.text, won).centred(*size)
        border = palette.focus if number == calendar.today else None
        return (
            boxed(face, look, (0, 0), palette.accent if won else palette.raised, border) if number else face
        )

    # Translators: the days of the week, from Monday, with spaces between them.
    names = (
        line(name, look.px(0.85), palette.quiet).centred(*size) for name in tr("Mo Tu We Th Fr Sa Su").split()
    )
    weeks = monthcalendar(calendar.first.year, calendar.first.month)
    return column([row(names, gap), *(row(map(day, week), gap) for week in weeks)], gap)

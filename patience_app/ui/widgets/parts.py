"""Buttons, fields, bars and the other parts that the panel and the screens share."""

from collections.abc import Sequence
from dataclasses import dataclass

from pygame import Rect, Surface

from patience_app.session.view import Button, MicrophoneSign, Notice, Reply, Sharing, Tone
from patience_app.ui.widgets import shapes
from patience_app.ui.widgets.blocks import (
    Block,
    Piece,
    Target,
    boxed,
    column,
    line,
    painted,
    paragraph,
    picture,
    row,
    widened,
)
from patience_app.ui.widgets.look import Look
from patience_app.ui.widgets.palette import Palette
from patience_app.ui.widgets.shapes import Icon, icon_image
from patience_app.ui.widgets.text import ending, fitting_size, line_height, text_width

_METER_STEPS = 16
_PADDING = 0.5  # Ems beside the words on a button.
_NARROW = 9.5  # Ems. In less, a reply goes under its icon.


@dataclass(frozen=True)
class Attention:
    """The button that has the focus, and the one under the pointer."""

    focus: Target | None = None
    hover: Target | None = None


def pressable(
    look: Look, target: Target, attention: Attention, face: Block, padding: float = _PADDING
) -> Block:
    """The focus is shown three ways: a bright fill, dark text and a ring."""
    palette, focused = look.palette, attention.focus == target
    fill = palette.focus if focused else palette.hover if attention.hover == target else palette.raised
    block = boxed(
        face, look, (look.px(padding), look.px(0.3)), fill, fill if focused else palette.outline, target
    )
    if not focused:
        return block

    def paint(surface: Surface, rect: Rect) -> None:
        shapes.box(surface, rect.inflate(2 * look.px(0.2), 2 * look.px(0.2)), look.px(0.7), palette.text)
        shapes.box(surface, rect.inflate(2 * look.px(0.08), 2 * look.px(0.08)), look.px(0.55), palette.dark)

    return Block(block.width, block.height, (Piece(block.pieces[0].rect, paint), *block.pieces))


def short_button(look: Look, button: Button, attention: Attention, padding: float) -> Block:
    colour = look.palette.dark if attention.focus == button.key else look.palette.text
    label = f"{button.label} (“{button.value}”)" if button.value else button.label
    return pressable(look, button.key, attention, line(label, look.em, colour, bold=True), padding)


def button_face(look: Look, button: Button, focused: bool, width: int) -> Block:
    """The number, the label and the value, for a button `width` wide. The value drops below if it must."""
    palette = look.palette
    width -= 2 * look.px(_PADDING)
    number = number_disc(look, button.number) if button.number else Block()
    room = width - (number.width + look.px(0.5) if button.number else 0)
    label = paragraph(button.label, look.em, palette.dark if focused else palette.text, room, bold=True)
    value = paragraph(button.value, look.em, palette.dark if focused else palette.accent, room)
    beside = label.width + look.px(0.6) + value.width <= room
    words = row([widened(label, room - value.width), value]) if beside else column([label, value])
    return widened(row([number, words], look.px(0.5)), width)


def button_grid(
    look: Look, buttons: Sequence[Button], attention: Attention, width: int, across: int
) -> Block:
    """In reading order, which is also the order of scanning."""
    gap = look.px(0.45)
    each = (width - gap * (across - 1)) // across
    rows = []
    for start in range(0, len(buttons), across):
        group = buttons[start : start + across]
        faces = [button_face(look, button, attention.focus == button.key, each) for button in group]
        height = max(look.px(1.5), *(face.height for face in faces))
        pressables = (
            pressable(look, button.key, attention, face.centred(face.width, height))
            for button, face in zip(group, faces, strict=True)
        )
        rows.append(row(pressables, gap))
    return column(rows, gap)


def number_disc(look: Look, number: int) -> Block:
    size, palette = line_height(look.em), look.palette
    disc = painted(
        size, size, lambda surface, rect: shapes.box(surface, rect, size, palette.accent, palette.dark)
    )
    digit = line(str(number), look.em, palette.dark, bold=True).centred(size, size)
    return Block(size, size, disc.pieces + digit.pieces)


def text_field(look: Look, text: str, prompt: str, width: int) -> Block:
    """The caret does not blink: a still window is calmer, and costs nothing to show."""
    palette, padding = look.palette, (look.px(0.5), look.px(0.35))
    inner = width - 2 * padding[0]
    caret = painted(look.px(0.1), look.px(1.1), lambda surface, rect: surface.fill(palette.accent, rect))
    room = inner - look.px(0.25)
    if text:
        content = [line(ending(text, look.em, room), look.em, palette.text), caret]
    else:
        size = min(look.em, look.em * room // (text_width(prompt, look.em) + look.em))
        content = [caret, line(prompt, size, palette.quiet)]
    face = row(content, look.px(0.1))
    face = widened(face.centred(face.width, line_height(look.em)), inner)
    return boxed(face, look, padding, palette.dark, palette.accent if text else palette.outline)


def progress_bar(look: Look, done: float, width: int) -> Block:
    def paint(surface: Surface, rect: Rect) -> None:
        shapes.box(surface, rect, rect.height, look.palette.dark, look.palette.outline, look.px(0.07))
        filled = Rect(rect.topleft, (round(rect.width * done), rect.height))
        shapes.box(surface, filled, rect.height, look.palette.accent)

    share = line(f"{done:.0%}", look.px(0.9), look.palette.text)
    room = width - text_width("100%", look.px(0.9)) - look.px(0.5)
    return row([painted(room, look.px(0.6), paint), share], look.px(0.5))


def meter(width: int, height: int) -> Block:
    return Block(width, height, (Piece(Rect(0, 0, width, height), meter=True),))


def paint_meter(surface: Surface, rect: Rect, palette: Palette, level: float) -> None:
    """Lit steps are taller as well as brighter."""
    surface.fill(palette.panel, rect)
    pitch = rect.width / _METER_STEPS
    for step in range(_METER_STEPS):
        lit = step < round(level * _METER_STEPS)
        bar = Rect(rect.x + round(step * pitch), rect.y, round(pitch * 0.7), rect.height)
        bar = bar if lit else bar.inflate(0, -rect.height * 0.85)
        shapes.box(surface, bar, round(pitch / 6), palette.good if lit else palette.outline)


def microphone_icon(look: Look, microphone: MicrophoneSign, asleep: bool) -> Block:
    if asleep:
        return _icon(look, Icon.MOON, look.palette.accent)
    if microphone.listening:
        return _icon(look, Icon.MICROPHONE, look.palette.good)
    return _icon(look, Icon.NO_MICROPHONE, look.palette.warning)


def sharing_badge(look: Look, sharing: Sharing | None, width: int) -> Block:
    """On is shown three ways: a bright fill, a solid red dot and the words."""
    if sharing is None:
        return Block()
    palette, size, padding = look.palette, look.px(0.75), (look.px(0.45), 0)
    ink, fill = (palette.dark, palette.paper) if sharing.on else (palette.text, palette.raised)
    colour = palette.inks[2] if sharing.on else fill
    dot = painted(size, size, lambda surface, rect: shapes.box(surface, rect, size, colour, ink))
    words = paragraph(sharing.text, look.em, ink, width - size - look.px(1.3), bold=True)
    return boxed(row([dot, words], look.px(0.35)), look, padding, fill)


def reply_line(look: Look, reply: Reply, width: int) -> Block:
    if not reply.text:
        return Block()
    palette = look.palette
    icon = _icon(
        look,
        *{
            Tone.PLAIN: (Icon.REMARK, palette.quiet),
            Tone.PLAYED: (Icon.TICK, palette.good),
            Tone.ASKED: (Icon.QUESTION, palette.accent),
            Tone.REFUSED: (Icon.CROSS, palette.warning),
            Tone.WON: (Icon.STAR, palette.accent),
        }[reply.tone],
    )
    if width < look.px(_NARROW):
        return column([icon, paragraph(reply.text, _unbroken(look, reply.text, width), palette.text, width)])
    words = paragraph(reply.text, look.em, palette.text, width - icon.width - look.px(0.4))
    return row([icon, words], look.px(0.4), centre=False)


def _unbroken(look: Look, text: str, width: int) -> int:
    """A size at which no word need be broken, unless that would be much smaller."""
    sizes = (fitting_size(word, look.em, False, width) for word in text.split())
    return min((size for size in sizes if size >= look.px(0.75)), default=look.em)


def notice_box(look: Look, notice: Notice | None, width: int) -> Block:
    if notice is None:
        return Block()
    palette, padding = look.palette, (look.px(0.5), look.px(0.35))
    inner = width - 2 * padding[0]
    words = paragraph(notice.text, look.px(0.9), palette.text, inner)
    bar = Block() if notice.progress is None else progress_bar(look, notice.progress, inner)
    return boxed(
        widened(column([words, bar], look.px(0.2)), inner), look, padding, palette.panel, palette.warning
    )


def _icon(look: Look, icon: Icon, colour: str) -> Block:
    return picture(icon_image(icon, line_height(look.em), colour))

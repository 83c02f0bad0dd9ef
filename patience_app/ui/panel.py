"""The toolbar, and the panel beside the table where the game says what it heard and did."""

from enum import IntEnum
from functools import partial
from itertools import groupby

from pygame import Rect, Surface

from patience_app.game.score import Scoring
from patience_app.messages import capitalised, tr, tr_later, tr_plural
from patience_app.session.view import TOOLBAR, Button, Transcript, View
from patience_app.ui import shapes, widgets
from patience_app.ui.blocks import (
    Block,
    Piece,
    boxed,
    column,
    fitted,
    flow,
    line,
    painted,
    paragraph,
    row,
    widened,
)
from patience_app.ui.look import Look
from patience_app.ui.text import ending
from patience_app.ui.widgets import Attention

# What each of the learner's tags is called under a word.
TAG_NAMES = {
    "I_FS": tr_later("suit"),
    "I_FV": tr_later("card"),
    "I_FF": tr_later("from foundation"),
    "I_FC": tr_later("from column"),
    "I_FH": tr_later("from waste"),
    "I_TS": tr_later("onto suit"),
    "I_TV": tr_later("onto card"),
    "I_TF": tr_later("to foundation"),
    "I_TFE": tr_later("to empty foundation"),
    "I_TC": tr_later("to column"),
    "I_TCE": tr_later("to empty column"),
    "I_FCL": tr_later("from cell"),
    "I_TCL": tr_later("to cell"),
    "I_TH": tr_later("to waste"),
    "I_TP": tr_later("pair"),
    "I_DC": tr_later("deal"),
}
_MOST_LETTERS = 120  # Of long talk, only the end is shown.


class _Detail(IntEnum):
    """With large text in a small window, the panel says less before it lets the text shrink."""

    LEAST = 0  # What was heard gives way to what the game made of it.
    NO_LIST = 1  # The numbered moves are on the table alone.
    BRIEF = 2  # No tags, deal number or empty typing field.
    FULL = 3


def toolbar(look: Look, view: View, attention: Attention, area: Rect) -> tuple[Piece, ...]:
    inside = area.inflate(-min(look.px(1.6), area.width // 40), -look.px(0.4))

    def layout(padding: float, look: Look) -> Block:
        buttons = (widgets.short_button(look, button, attention, padding) for button in view.toolbar)
        return row(buttons, look.px(padding * 0.6))

    block = fitted(look, inside.size, partial(layout, 0.8), partial(layout, 0.35))
    left = inside.right - block.width if look.left_handed else inside.x
    pieces = block.at(left, inside.centery - block.height // 2)

    def light(surface: Surface, rect: Rect) -> None:
        shapes.box(surface, rect, look.px(0.5), look.palette.focus, look.palette.text, look.px(0.08))

    return (Piece(area, light), *pieces) if attention.focus == TOOLBAR else pieces


def panel(look: Look, view: View, typed: str, attention: Attention, area: Rect) -> tuple[Piece, ...]:
    margin = min(look.px(0.8), area.width // 24)
    inside = area.inflate(-2 * margin, -2 * margin)
    # A standing notice may shrink by itself, so that it never crowds out the conversation.
    room = (inside.width, inside.height * 2 // 5)
    notice = fitted(look, room, lambda look: widgets.notice_box(look, view.notice, inside.width))

    def layout(detail: _Detail, look: Look) -> Block:
        gap = look.px(0.8 if detail is _Detail.FULL else 0.4)
        top = column(_conversation(look, view, attention, inside.width, detail), gap)
        foot = [notice, _standing(look, view, inside.width)]
        if typed or detail is _Detail.FULL:
            foot.append(widgets.text_field(look, typed, tr("Or type a command"), inside.width))
        if detail is _Detail.FULL:
            foot.append(paragraph(_game_line(view), look.px(0.85), look.palette.quiet, inside.width))
        bottom = column(foot, look.px(0.5))
        return column([top, bottom], max(gap, inside.height - top.height - bottom.height))

    layouts = (partial(layout, detail) for detail in reversed(_Detail))
    return fitted(look, inside.size, *layouts).at(*inside.topleft)


def _conversation(look: Look, view: View, attention: Attention, width: int, detail: _Detail) -> list[Block]:
    palette = look.palette
    icon = widgets.microphone_icon(look, view.microphone, view.asleep)
    level = widgets.meter(width - icon.width - look.px(0.5), look.px(0.9))
    hearing = [row([icon, level], look.px(0.5))]
    if detail > _Detail.LEAST:
        hearing.append(
            paragraph(
                tr("Asleep") if view.asleep else view.microphone.status, look.px(0.85), palette.quiet, width
            )
        )
    blocks = [widgets.sharing_badge(look, view.sharing, width), column(hearing, look.px(0.2))]
    if detail is _Detail.FULL:
        blocks.append(painted(width, look.px(0.05), lambda surface, rect: surface.fill(palette.hover, rect)))

    said = " ".join(view.transcript.words) if view.transcript else ""
    if detail is _Detail.LEAST:
        if view.partial:
            blocks.append(line(ending(f"{view.partial}…", look.em, width), look.em, palette.text))
    elif view.partial:
        blocks.append(paragraph(f"{_shortened(view.partial)}…", look.px(1.1), palette.text, width, bold=True))
    elif view.transcript and detail is _Detail.FULL and len(said) <= _MOST_LETTERS:
        if said != view.waiting or any(tag in TAG_NAMES for tag in view.transcript.tags):
            blocks.append(_tagged(look, view.transcript, width))
    elif said and said != view.waiting:
        blocks.append(paragraph(f"“{_shortened(said)}”", look.em, palette.text, width, bold=True))

    if view.waiting and not (view.choices and detail < _Detail.FULL):
        blocks.append(_waiting(look, view.waiting, width))
    blocks.append(widgets.reply_line(look, view.reply, width))
    if detail >= _Detail.BRIEF:
        blocks.append(_choices(look, view, attention, width))
    return blocks


def _tagged(look: Look, transcript: Transcript, width: int) -> Block:
    """Each stretch of words with one tag, over that tag's name."""
    palette, padding = look.palette, (look.px(0.3), look.px(0.15))
    chips = []
    for tag, pairs in groupby(zip(transcript.words, transcript.tags, strict=True), key=lambda pair: pair[1]):
        words = [word for word, _ in pairs]
        if name := TAG_NAMES.get(tag):
            colour = palette.focus if tag.startswith("I_T") else palette.accent
            said = paragraph(" ".join(words), look.px(1.1), palette.text, width - 2 * padding[0], bold=True)
            chip = column(
                [said, paragraph(tr(name), look.px(0.8), colour, width - 2 * padding[0])], centre=True
            )
            chips.append(boxed(chip, look, padding, palette.raised))
        else:
            plain = (paragraph(word, look.px(1.1), palette.quiet, width) for word in words)
            chips += [word.centred(word.width, word.height + 2 * padding[1]) for word in plain]
    return flow(chips, width, look.px(0.3))


def _waiting(look: Look, words: str, width: int) -> Block:
    palette, padding = look.palette, (look.px(0.5), look.px(0.35))
    inner = width - 2 * padding[0]
    heading = paragraph(tr("Waiting to be shown"), look.px(0.85), palette.accent, inner)
    quoted = paragraph(f"“{_shortened(words)}”", look.px(1.1), palette.text, inner, bold=True)
    return boxed(widened(column([heading, quoted]), inner), look, padding, palette.panel, palette.accent)


def _choices(look: Look, view: View, attention: Attention, width: int) -> Block:
    small = look.scaled(0.9) if len(view.choices) > 3 else look
    rows = []
    for choice in view.choices:
        button = Button("", capitalised(choice.wording), number=choice.number)
        face = widgets.button_face(small, button, attention.focus == choice.number, width)
        rows.append(widgets.pressable(small, choice.number, attention, face))
    return column(rows, small.px(0.4))


def _standing(look: Look, view: View, width: int) -> Block:
    """The score and the clock, if they are on."""
    parts = []
    if view.score is not None and view.settings.score is Scoring.VEGAS:
        parts.append(
            tr("Up ${sum}", sum=view.score) if view.score >= 0 else tr("Down ${sum}", sum=-view.score)
        )
    elif view.score is not None:
        parts.append(tr("Score {points}", points=view.score))
    if view.seconds is not None:
        minutes, seconds = divmod(view.seconds, 60)
        hours, minutes = divmod(minutes, 60)
        time = f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
        parts.append(tr("Time {time}", time=time))
    # One under another, since a clock that grew wider would otherwise move things about.
    return column(paragraph(part, look.em, look.palette.text, width, bold=True) for part in parts)


def _game_line(view: View) -> str:
    moves, number = len(view.game.moves), view.game.number
    parts = (
        view.player,
        tr(view.game.rules.title),
        "" if number is None or not view.worded else tr("Deal {number}", number=number),
        tr_plural("{count} move", "{count} moves", moves),
    )
    return " · ".join(part for part in parts if part)


def _shortened(words: str) -> str:
    return words if len(words) <= _MOST_LETTERS else "…" + words[-_MOST_LETTERS:]

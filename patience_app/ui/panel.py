"""The toolbar, and the panel beside the table where the game says what it heard and did."""

from collections.abc import Sequence
from enum import IntEnum
from functools import partial
from itertools import groupby

from pygame import Rect, Surface

from patience_app.game.cards import Card
from patience_app.game.game import Game
from patience_app.game.moves import FOUNDATION
from patience_app.game.score import Scoring
from patience_app.messages import capitalised, tr, tr_later, tr_plural
from patience_app.session.stopwatch import clock_face
from patience_app.session.view import TOOLBAR, Button, Tone, Transcript, View
from patience_app.ui.table.card_art import card_image
from patience_app.ui.widgets import parts, shapes
from patience_app.ui.widgets.blocks import (
    Block,
    Piece,
    boxed,
    column,
    fitted,
    flow,
    line,
    painted,
    paragraph,
    picture,
    row,
    widened,
)
from patience_app.ui.widgets.look import Look
from patience_app.ui.widgets.parts import Attention
from patience_app.ui.widgets.text import ending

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
    FULL = 3  # All but what could be said next.
    ALL = 4


def toolbar(look: Look, view: View, attention: Attention, area: Rect) -> tuple[Piece, ...]:
    inside = area.inflate(-min(look.px(1.6), area.width // 40), -look.px(0.4))

    def layout(padding: float, look: Look) -> Block:
        buttons = (parts.short_button(look, button, attention, padding) for button in view.toolbar)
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
    notice = fitted(look, room, lambda look: parts.notice_box(look, view.notice, inside.width))

    def layout(detail: _Detail, look: Look) -> Block:
        gap = look.px(0.8 if detail >= _Detail.FULL else 0.4)
        top = column(_conversation(look, view, attention, inside.width, detail), gap)
        foot = [_sayable(look, view, inside.width)] * (detail is _Detail.ALL)
        foot += [notice, _standing(look, view, inside.width)]
        if typed or detail >= _Detail.FULL:
            foot.append(parts.text_field(look, typed, tr("Or type a command"), inside.width))
        if detail >= _Detail.FULL:
            foot.append(paragraph(_game_line(view), look.px(0.85), look.palette.quiet, inside.width))
        bottom = column(foot, look.px(0.5))
        return column([top, bottom], max(gap, inside.height - top.height - bottom.height))

    layouts = (partial(layout, detail) for detail in reversed(_Detail))
    return fitted(look, inside.size, *layouts).at(*inside.topleft)


def _conversation(look: Look, view: View, attention: Attention, width: int, detail: _Detail) -> list[Block]:
    palette = look.palette
    icon = parts.microphone_icon(look, view.microphone, view.asleep)
    level = parts.meter(width - icon.width - look.px(0.5), look.px(0.9))
    hearing = [row([icon, level], look.px(0.5))]
    if detail > _Detail.LEAST:
        hearing.append(
            paragraph(
                tr("Asleep") if view.asleep else view.microphone.status, look.px(0.85), palette.quiet, width
            )
        )
    blocks = [parts.sharing_badge(look, view.sharing, width), column(hearing, look.px(0.2))]
    if detail >= _Detail.FULL:
        blocks.append(painted(width, look.px(0.05), lambda surface, rect: surface.fill(palette.hover, rect)))

    if view.settings.word_tags or not view.worded:
        blocks.append(_as_heard(look, view, width, detail))
    elif view.partial:
        blocks.append(
            row([_cards(look, view.named[:2]), line("…", look.px(1.4), palette.text, True)], look.px(0.3))
        )
    elif view.reply.tone is Tone.PLAYED and view.game.moves and detail >= _Detail.BRIEF:
        blocks.append(_last_move(look, view.game))

    if view.waiting and not (view.choices and detail < _Detail.FULL):
        blocks.append(_note(look, tr("Waiting to be shown"), f"“{_shortened(view.waiting)}”", width))
    blocks.append(parts.reply_line(look, view.reply, width))
    if detail >= _Detail.BRIEF:
        blocks.append(_choices(look, view, attention, width))
    if view.tip and not view.choices:
        blocks.append(_note(look, tr("Say less"), view.tip.text, width, bold=False))
    return blocks


def _as_heard(look: Look, view: View, width: int, detail: _Detail) -> Block:
    """In the recogniser's spelling."""
    ink, said = look.palette.text, " ".join(view.transcript.words) if view.transcript else ""
    if detail is _Detail.LEAST:
        return line(ending(f"{view.partial}…", look.em, width), look.em, ink) if view.partial else Block()
    if view.partial:
        return paragraph(f"{_shortened(view.partial)}…", look.px(1.1), ink, width, bold=True)
    if view.transcript and detail >= _Detail.FULL and len(said) <= _MOST_LETTERS:
        tagged = said != view.waiting or any(tag in TAG_NAMES for tag in view.transcript.tags)
        return _tagged(look, view.transcript, width) if tagged else Block()
    return (
        paragraph(f"“{_shortened(said)}”", look.em, ink, width, bold=True)
        if said not in ("", view.waiting)
        else Block()
    )


def _last_move(look: Look, game: Game) -> Block:
    move, before = game.moves[-1], game.tables[-2]
    if move.card is None:
        return _cards(look, game.table.waste[-1:])
    if (target := before.target(move)) is None or (move.to == FOUNDATION and not move.partner):
        return _cards(look, move.cards)
    between = line(tr("and") if move.partner else tr("onto"), look.px(0.85), look.palette.quiet)
    return row([_cards(look, [move.card]), between, _cards(look, [target])], look.px(0.3))


def _cards(look: Look, cards: Sequence[Card]) -> Block:
    return row((picture(card_image(card.face, look.px(2.7), look.pack)) for card in cards), look.px(0.3))


def _sayable(look: Look, view: View, width: int) -> Block:
    if not view.sayable:
        return Block()
    heading = tr("You can say") if view.choices else tr("Say a move, or")
    lines = (paragraph(f"“{words}”", look.px(0.9), look.palette.text, width) for words in view.sayable)
    return column([paragraph(heading, look.px(0.85), look.palette.quiet, width), *lines], look.px(0.1))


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


def _note(look: Look, title: str, text: str, width: int, bold: bool = True) -> Block:
    palette, padding = look.palette, (look.px(0.5), look.px(0.35))
    inner = width - 2 * padding[0]
    heading = paragraph(title, look.px(0.85), palette.accent, inner)
    quoted = paragraph(text, look.px(1.1 if bold else 0.9), palette.text, inner, bold)
    return boxed(widened(column([heading, quoted]), inner), look, padding, palette.panel, palette.accent)


def _choices(look: Look, view: View, attention: Attention, width: int) -> Block:
    small = look.scaled(0.9) if len(view.choices) > 3 else look
    rows = []
    for choice in view.choices:
        button = Button("", capitalised(choice.wording), number=choice.number)
        face = parts.button_face(small, button, attention.focus == choice.number, width)
        rows.append(parts.pressable(small, choice.number, attention, face))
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
        parts.append(tr("Time {time}", time=clock_face(view.seconds)))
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

"""The console's row of keys, and the panel beside its table."""

from functools import partial

from pygame import Rect

from patience_app.research.study.console import ConsoleView
from patience_app.research.study.messages import Charge, Line, Snapshot
from patience_app.research.windows.line_editor import LineEditor
from patience_app.session.view import Button, Notice, Sharing
from patience_app.ui.widgets import parts
from patience_app.ui.widgets.blocks import (
    Block,
    Piece,
    boxed,
    column,
    fitted,
    flow,
    line,
    paragraph,
    row,
    widened,
)
from patience_app.ui.widgets.look import Look
from patience_app.ui.widgets.parts import Attention

LINE = "line "  # With its id, what a click on an utterance means.
NOTE = "note"


def key_bar(look: Look, view: ConsoleView, area: Rect) -> tuple[Piece, ...]:
    inside = area.inflate(-look.px(1.0), -look.px(0.5))

    def layout(look: Look) -> Block:
        palette, buttons = look.palette, []
        for key, label in view.keys.items():
            face = [line(key.upper(), look.em, palette.accent, bold=True), line(label, look.em, palette.text)]
            buttons.append(parts.pressable(look, key, Attention(), row(face, look.px(0.4))))
        return flow(buttons, inside.width, look.px(0.3))

    block = fitted(look, inside.size, layout)
    return block.at(inside.x, inside.centery - block.height // 2)


def note_bar(look: Look, note: LineEditor, about: str, area: Rect) -> tuple[Piece, ...]:
    """In place of the keys, which type the note meanwhile."""
    inside = area.inflate(-look.px(1.0), -look.px(0.3))

    def layout(look: Look) -> Block:
        label = line(f"Note on {about}", look.px(0.9), look.palette.text, bold=True)
        keys = line("Enter keeps it, Escape cancels", look.px(0.8), look.palette.quiet)
        room = max(look.px(12), inside.width - label.width - keys.width - 2 * look.px(0.5))
        return row([label, note.block(look, room, NOTE), keys], look.px(0.5))

    block = fitted(look, inside.size, layout)
    return block.at(inside.x, inside.centery - block.height // 2)


def ending_sign(look: Look, ended: str, area: Rect) -> tuple[Piece, ...]:
    palette, width = look.palette, min(look.px(24), area.width - look.px(5))
    words = [
        paragraph(ended, look.px(1.4), palette.accent, width, bold=True),
        paragraph("You can close this window.", look.em, palette.text, width),
    ]
    sign = boxed(column(words, look.px(0.5)), look, (look.px(1.2), look.em), palette.panel, palette.accent)
    return sign.centred(*area.size).at(*area.topleft)


def side_panel(look: Look, view: ConsoleView, sound_trouble: str, area: Rect) -> tuple[Piece, ...]:
    """The suggestions keep to the foot, so they stay put as words arrive. Older utterances give way first."""
    inside = area.inflate(-look.px(1.2), -look.px(1.2))
    width, scene = inside.width, view.scene
    troubles = "" if view.ended else " ".join(filter(None, (view.trouble or view.note, sound_trouble)))

    def layout(lines: int, look: Look) -> Block:
        gap = look.px(0.45)
        notice = parts.notice_box(look, Notice(troubles) if troubles else None, width)
        if scene is None:
            return notice
        top = column([*_heading(look, scene, not view.trouble, width), notice], gap)
        said = [_utterance(look, one, one.id == view.selected, width) for one in _shown(view, scene, lines)]
        hearing = paragraph(
            scene.hearing and f"{scene.hearing}…", look.em, look.palette.focus, width, bold=True
        )
        foot = column([column(said, look.px(0.2)), hearing, _suggestions(look, view, width)], gap)
        if not foot.height:
            return top
        return column([top, foot], max(gap, inside.height - top.height - foot.height))

    counts = range(max(1, len(scene.lines) if scene else 0), 0, -1)
    return fitted(look, inside.size, *(partial(layout, lines) for lines in counts)).at(*inside.topleft)


def _shown(view: ConsoleView, scene: Snapshot, count: int) -> tuple[Line, ...]:
    first = max(0, len(scene.lines) - count)
    first = min([first, *(place for place, one in enumerate(scene.lines) if one.id == view.selected)])
    return scene.lines[first : first + count]


def _heading(look: Look, scene: Snapshot, linked: bool, width: int) -> list[Block]:
    palette = look.palette
    title = paragraph(scene.title, look.em, palette.text, width, bold=True)
    if not linked:
        return [title]
    charge = "You make the moves" if scene.charge is Charge.WIZARD else "The learner makes the moves"
    return [
        title,
        parts.sharing_badge(look.scaled(0.9), Sharing(scene.status, scene.live), width),
        parts.meter(width, look.px(0.7)),
        column(
            [
                paragraph(charge, look.em, palette.accent, width, bold=True),
                paragraph(
                    scene.showing and f"They see: {scene.showing}", look.px(0.85), palette.quiet, width
                ),
            ]
        ),
    ]


def _utterance(look: Look, said: Line, selected: bool, width: int) -> Block:
    palette, padding = look.palette, (look.px(0.4), look.px(0.15))
    inner = width - 2 * padding[0]
    words = paragraph(
        said.words or "(a sound)", look.em, palette.dark if selected else palette.text, inner, True
    )
    colour = palette.dark if selected else palette.quiet if said.outcome else palette.accent
    face = widened(column([words, paragraph(said.outcome or "no move", look.px(0.8), colour, inner)]), inner)
    return boxed(
        face, look, padding, palette.focus if selected else palette.raised, target=f"{LINE}{said.id}"
    )


def _suggestions(look: Look, view: ConsoleView, width: int) -> Block:
    small, buttons = look.scaled(0.85), []
    for choice in view.choices:
        face = parts.button_face(
            small, Button("", choice.wording.capitalize(), "", choice.number), False, width
        )
        buttons.append(parts.pressable(small, choice.number, Attention(), face))
    return column(buttons, small.px(0.3))

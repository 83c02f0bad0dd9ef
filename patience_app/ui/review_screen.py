"""The review screen: one utterance, with its table, transcript, tags and frames."""

from dataclasses import dataclass, replace
from functools import partial

from pygame import Rect, Surface

from grammar_learner.frames import OUTSIDE, Frame
from patience_app.language.frames import DEALCARD, MOVECARD, TAGS, control_name
from patience_app.transcripts.annotation import By, fitting_tags
from patience_app.transcripts.review import Review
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
from patience_app.ui.marks import Marks
from patience_app.ui.table_view import TableView, felt
from patience_app.ui.text import ending, line_height, text_width

TRANSCRIPT = "transcript"  # A click on a word has its number as target, and one on a tag has the tag.

_TAG_MEANINGS = {slot.tag: slot.name.replace("_", " ").replace("empty", " empty") for slot in MOVECARD.slots}
_TAG_MEANINGS |= {DEALCARD.tag: "deal", OUTSIDE: "no slot"}
_BUTTONS = {
    "previous": ("Previous", "Page Up"),
    "listen": ("Listen", "Space"),
    "accept": ("All correct", "Enter"),
    "revert": ("Revert", "Ctrl+R"),
    "next": ("Next", "Page Down"),
}
_MOST_ORACLES = 8
_MOST_WORDS = 24  # In view at once.
_SIDE = 0.42  # The share of the width that the table and the frames take.


@dataclass(frozen=True)
class Draft:
    """A transcript that is being edited, on either side of the caret."""

    before: str
    after: str = ""


def draw_review(
    surface: Surface, look: Look, review: Review, draft: Draft | None, notice: str
) -> tuple[Piece, ...]:
    """Returns all that it drew, for finding what a click is on."""
    (width, height), margin = surface.size, max(12, surface.height // 45)
    side = Rect(width - round(width * _SIDE), 0, round(width * _SIDE), height)
    surface.fill(look.palette.panel)
    surface.blit(felt(surface.size, look.palette), side, side)

    table_area = Rect(side.topleft, (side.width, min(height // 2, round(side.width * 0.8))))
    if review.spoken.table:
        view = TableView(table_area, review.spoken.table)
        view.draw(surface, replace(look, still=True), Marks(hint=review.spoken.move), 0.0)
    top = table_area.bottom if review.spoken.table else margin
    room = side.width - 2 * margin
    frames = fitted(look, (room, height - top - margin), partial(_frames, review, room))

    room = side.left - 2 * margin
    buttons = fitted(look, (room, height // 6), partial(_buttons, review, room))
    space = room, height - buttons.height - 3 * margin
    page = fitted(look, space, partial(_page, review, draft, notice, room))
    pieces = (
        *page.at(margin, margin),
        *buttons.at(margin, height - margin - buttons.height),
        *frames.at(side.left + margin, top),
    )
    for piece in pieces:
        if piece.paint:
            piece.paint(surface, piece.rect)
    return pieces


def _page(review: Review, draft: Draft | None, notice: str, width: int, look: Look) -> Block:
    palette, annotation, small = look.palette, review.annotation, look.px(0.8)
    spoken = review.spoken
    facts = [
        f"{review.place + 1} of {review.total}",
        f"{review.checked} checked",
        *([f"visit {spoken.plan.number}"] if spoken.plan else []),
        *([f"marked as {spoken.mark}"] if spoken.mark else []),
        *(["the learner's move"] if annotation.move_by == By.MACHINE else []),
        *(["move undone"] if spoken.undone else []),
        *([] if spoken.audio else ["typed" if spoken.typed else "no audio"]),
    ]
    heard = annotation.heard if annotation.heard != " ".join(annotation.words) else ""
    keys = "Enter keeps it, Escape cancels" if draft else "click it or press Tab to edit"
    sections = [
        [
            paragraph(review.speaker.name, look.px(1.25), palette.text, width, bold=True),
            paragraph(" · ".join(facts), small, palette.quiet, width),
        ],
        [
            _heading(look, "Transcript", annotation.transcript_by, keys, width),
            _transcript(look, annotation.transcript, draft, width),
            paragraph(heard and f"The recogniser heard: {heard}", small, palette.quiet, width),
        ],
        [
            _heading(look, "Tags", annotation.tags_by, "click a word, then a tag, or use the arrows", width),
            _words(look, review, width),
        ],
        [_tags(look, review, width), paragraph(notice, look.px(0.9), palette.warning, width)],
    ]
    return column((column(section, look.px(0.3)) for section in sections), look.px(0.9))


def _heading(look: Look, title: str, by: By, keys: str, width: int) -> Block:
    palette, small = look.palette, look.px(0.8)
    person = by == By.PERSON
    whose = line(
        "a person's" if person else "the machine's", small, palette.good if person else palette.accent
    )
    named = row([line(title, look.em, palette.text, bold=True), whose], look.px(0.5))
    help_text = line(keys, small, palette.quiet)
    if named.width + look.em + help_text.width > width:
        return column([named, help_text])
    return row([widened(named, width - help_text.width), help_text])


def _transcript(look: Look, transcript: str, draft: Draft | None, width: int) -> Block:
    palette, padding = look.palette, (look.px(0.5), look.px(0.35))
    inner = width - 2 * padding[0]
    if draft is None:
        face = paragraph(transcript, look.em, palette.text, inner)
    else:
        caret = painted(look.px(0.1), look.px(1.1), lambda surface, rect: surface.fill(palette.focus, rect))
        room = inner - caret.width
        before = ending(draft.before, look.em, room - min(room // 4, text_width(draft.after, look.em)))
        after, room = draft.after[:200], room - text_width(before, look.em)
        while text_width(after, look.em) > room:
            after = after[:-1]
        face = row([line(before, look.em, palette.text), caret, line(after, look.em, palette.text)])
    face = replace(face, width=inner, height=max(face.height, line_height(look.em)))
    return boxed(face, look, padding, palette.dark, palette.focus if draft else palette.outline, TRANSCRIPT)


def _words(look: Look, review: Review, width: int) -> Block:
    palette, annotation = look.palette, review.annotation
    first = review.word // _MOST_WORDS * _MOST_WORDS
    chips = [line("…", look.em, palette.quiet)] if first else []
    for n in range(first, min(first + _MOST_WORDS, len(annotation.words))):
        tag, chosen = annotation.tags[n], n == review.word
        fits = tag in fitting_tags(review.spoken.frame)
        tag_colour = palette.quiet if tag == OUTSIDE else palette.accent if fits else palette.warning
        word = ending(annotation.words[n], look.em, width // 2)
        face = column(
            [
                line(word, look.em, palette.dark if chosen else palette.text, bold=True),
                line(tag if fits else f"{tag}?", look.px(0.85), palette.dark if chosen else tag_colour),
            ],
            centre=True,
        )
        face = face.centred(max(face.width, look.px(1.4)), face.height)
        fill = palette.focus if chosen else palette.raised
        chips.append(boxed(face, look, (look.px(0.4), look.px(0.2)), fill, palette.outline, n))
    if first + _MOST_WORDS < len(annotation.words):
        chips.append(line("…", look.em, palette.quiet))
    return flow(chips, width, look.px(0.3))


def _tags(look: Look, review: Review, width: int) -> Block:
    """Those that the action frame has no slot for are dimmed, but can still be chosen."""
    palette, size, gap = look.palette, look.px(0.8), look.px(0.25)
    padding = look.px(0.4), look.px(0.25)
    label_width = text_width("I_TCE ", size, bold=True)
    least = label_width + max(text_width(text, size) for text in _TAG_MEANINGS.values()) + 2 * padding[0]
    across = max(2, (width + gap) // (least + gap))
    each = max(least, (width + gap) // across - gap)
    current, buttons = review.annotation.tags[review.word : review.word + 1], []
    for tag in TAGS:
        chosen, fits = tag in current, tag in fitting_tags(review.spoken.frame)
        ink = palette.dark if chosen else palette.text if fits else palette.quiet
        label = widened(line(tag, size, ink, bold=fits), label_width)
        face = widened(row([label, line(_TAG_MEANINGS[tag], size, ink)]), each - 2 * padding[0])
        fill = palette.accent if chosen else palette.raised if fits else palette.panel
        buttons.append(boxed(face, look, padding, fill, palette.outline if fits else palette.hover, tag))
    return column((row(buttons[n : n + across], gap) for n in range(0, len(buttons), across)), gap)


def _buttons(review: Review, width: int, look: Look) -> Block:
    palette, gap, padding = look.palette, look.px(0.3), (look.px(0.25), look.px(0.25))
    each = (width + gap) // len(_BUTTONS) - gap - 2 * padding[0]
    buttons = []
    for key, (label, shortcut) in _BUTTONS.items():
        main = key == "accept"
        label = "No audio" if key == "listen" and not review.spoken.audio else label
        face = column(
            [
                line(label, look.em, palette.dark if main else palette.text, bold=True),
                line(shortcut, look.px(0.75), palette.dark if main else palette.quiet),
            ],
            centre=True,
        )
        face = face.centred(max(each, face.width), face.height)
        fill = palette.good if main else palette.raised
        buttons.append(boxed(face, look, padding, fill, palette.outline, key))
    return row(buttons, gap)


def _frames(review: Review, width: int, look: Look) -> Block:
    palette, frame, oracle = look.palette, review.spoken.frame, review.annotation.oracle
    padding = look.px(0.6), look.px(0.45)
    inner = width - 2 * padding[0]
    if frame is None:
        face = paragraph("No action frame: it led to no move.", look.em, palette.text, inner)
    elif control := control_name(frame):
        face = paragraph(f"The control “{control.replace('_', ' ')}”.", look.em, palette.text, inner)
    else:
        face = _frame_table(look, frame, oracle)
    return boxed(widened(face, max(inner, face.width)), look, padding, palette.panel, palette.outline)


def _frame_table(look: Look, frame: Frame, oracle: tuple[Frame, ...]) -> Block:
    palette, size = look.palette, look.px(0.85)
    slots = [slot.name for slot in MOVECARD.slots if slot.name in frame.slots]

    def values(of: Frame, colour: str) -> Block:
        cells = [line(of.slots.get(slot, "-"), size, colour, slot in of.slots) for slot in slots]
        return column(cells or [line("no slots", size, colour)], centre=True)

    def headed(title: str, body: Block) -> Block:
        return column([line(title, size, palette.text, bold=True), body], look.px(0.2))

    shown = row((values(one, palette.accent) for one in oracle[:_MOST_ORACLES]), look.px(0.9))
    more = f", first {_MOST_ORACLES}" if len(oracle) > _MOST_ORACLES else ""
    columns = [
        headed(frame.name, column(line(slot, size, palette.quiet) for slot in slots)),
        headed("Action", values(frame, palette.text)),
        headed(f"{len(oracle)} oracle frames{more}" if len(oracle) > 1 else "Oracle frame", shown),
    ]
    return row(columns, look.px(0.9), centre=False)

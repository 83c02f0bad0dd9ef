"""The review screen: one utterance, with its table, transcript, tags, frames and waveform."""

from dataclasses import dataclass, replace
from functools import partial

from pygame import Rect, Surface

from grammar_learner.frames import OUTSIDE, Frame
from patience_app.language.frames import DEALCARD, MOVECARD, control_name
from patience_app.research.review.annotation import By, fitting_tags, tags_on_offer
from patience_app.research.review.review import Review
from patience_app.research.study.visit import Edit
from patience_app.research.windows.line_editor import LineEditor
from patience_app.research.windows.review_controls import Picker, buttons, picker_page
from patience_app.research.windows.waveform import Waveform
from patience_app.ui.table.marks import Marks
from patience_app.ui.table.table_view import TableView, felt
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
from patience_app.ui.widgets.text import ending, line_height, text_width

# A click on a word has its number as target, and one on a tag has the tag.
TRANSCRIPT, SEARCH, WAVEFORM = "transcript", "search", "waveform"

_TAG_MEANINGS = {slot.tag: slot.name.replace("_", " ").replace("empty", " empty") for slot in MOVECARD.slots}
_TAG_MEANINGS |= {DEALCARD.tag: "deal", OUTSIDE: "no slot"}
_MOST_EDITS = 4
_TAGS_ACROSS = 3  # Always, so that a tag stays put from one utterance to the next.
_MOST_ORACLES = 8
_MOST_WORDS = 24  # In view at once.
_SIDE = 0.42  # The share of the width that the table and the frames take.


@dataclass
class Underway:
    """What the reviewer is in the middle of."""

    draft: LineEditor | None = None  # Of the transcript.
    search: LineEditor | None = None
    picker: Picker | None = None
    ends: tuple[float, float] | None = None  # Of the utterance, while one is dragged.
    notice: str = ""
    failed: bool = False


def draw_review(surface: Surface, look: Look, review: Review, now: Underway) -> tuple[Piece, ...]:
    """Returns all that it drew, for finding what a click is on."""
    (width, height), margin = surface.size, max(10, surface.height // 55)
    surface.fill(look.palette.panel)
    room = width - 2 * margin
    bar = fitted(look, (room, height // 7), partial(buttons, review.spoken, room))
    wave = Rect(margin, 0, room, round(height * 0.135)).move_to(bottom=height - 2 * margin - bar.height)
    side = Rect(width - round(width * _SIDE), 0, round(width * _SIDE), wave.top - margin)

    room = side.left - 2 * margin
    layout = (
        partial(picker_page, now.picker, review.spoken, room)
        if now.picker
        else partial(_page, review, now, room)
    )
    pieces = (
        *fitted(look, (room, side.height - margin), layout).at(margin, margin),
        *bar.at(margin, height - margin - bar.height),
        *_side(surface, look, review, now, side, margin),
        Piece(wave, partial(_paint_waveform, look, review, now), target=WAVEFORM),
    )
    for piece in pieces:
        if piece.paint:
            piece.paint(surface, piece.rect)
    return pieces


def _side(
    surface: Surface, look: Look, review: Review, now: Underway, side: Rect, margin: int
) -> tuple[Piece, ...]:
    """The table, over the frames. While a move is being picked, it shows that one."""
    surface.blit(felt(surface.size, look.palette), side, side)
    table, move = review.spoken.table, review.spoken.move
    if now.picker:
        table, move = now.picker.chosen[:2] if now.picker.chosen else (table, None)
    area = Rect(side.topleft, (side.width, side.height if now.picker else round(side.height * 0.6)))
    if table:
        TableView(area, table).draw(surface, replace(look, still=True), Marks(hint=move), 0.0)
    if now.picker:
        return ()
    top, room = area.bottom if table else margin, side.width - 2 * margin
    frames = fitted(look, (room, side.bottom - top - margin // 2), partial(_frames, review, room))
    return frames.at(side.left + margin, top)


def _paint_waveform(look: Look, review: Review, now: Underway, surface: Surface, rect: Rect) -> None:
    if review.around.audio:
        waveform, spoken = Waveform(review.around, rect), review.spoken
        waveform.draw(surface, look, now.ends or review.around.own, spoken.plan is not None, spoken.excluded)
        if review.cursor is not None:
            waveform.draw_line(surface, review.cursor, look.palette.focus)


def _page(review: Review, now: Underway, width: int, look: Look) -> Block:
    palette, annotation, small = look.palette, review.annotation, look.px(0.8)
    heard = annotation.heard if annotation.heard != " ".join(annotation.words) else ""
    keys = "Enter keeps it, Escape cancels" if now.draft else "click it or press Tab to edit"
    notice = now.notice or _split_preview(review)
    sections = [
        _search(look, review, now.search, width) if now.search else _about(look, review, width),
        [
            _heading(look, "Transcript", annotation.transcript_by, keys, width),
            now.draft.block(look, width, TRANSCRIPT)
            if now.draft
            else _transcript(look, annotation.transcript, width),
            paragraph(heard and f"The recogniser heard: {heard}", small, palette.quiet, width),
        ],
        [
            _heading(look, "Tags", annotation.tags_by, "click a word, then a tag, or use the arrows", width),
            _words(look, review, width),
        ],
        [
            _tags(look, review, width),
            paragraph(notice, look.px(0.9), palette.warning if now.failed else palette.focus, width),
        ],
        [
            *(paragraph(f"Note: {note}", small, palette.accent, width) for note in review.around.notes),
            paragraph(_history(review.spoken.edits), small, palette.quiet, width),
        ],
    ]
    return column((column(section, look.px(0.3)) for section in sections), look.px(0.7))


def _about(look: Look, review: Review, width: int) -> list[Block]:
    palette, spoken = look.palette, review.spoken
    facts = [
        f"{review.place + 1} of {review.total}",
        f"{review.checked} checked",
        *([f"visit {spoken.plan.number}"] if spoken.plan else []),
        *([f"marked as {spoken.mark}"] if spoken.mark else []),
        *(["the learner's move"] if review.annotation.move_by == By.MACHINE else []),
        *(["move undone"] if spoken.undone else []),
        *([] if spoken.audio else ["typed" if spoken.typed else "no audio"]),
    ]
    name = review.speaker.name + (": excluded" if spoken.excluded else "")
    return [
        paragraph(
            name, look.px(1.25), palette.warning if spoken.excluded else palette.text, width, bold=True
        ),
        paragraph(" · ".join(facts), look.px(0.8), palette.quiet, width),
    ]


def _search(look: Look, review: Review, field: LineEditor, width: int) -> list[Block]:
    found = review.found()
    if review.place in found:
        whose, nth = review.speaker.name, found.index(review.place) + 1
        state = f"{whose}, match {nth} of {len(found)}. Enter goes to the next, and Escape stays here."
    elif field.text.strip():
        state = f"Enter goes to the next of {len(found)}." if found else "Nothing matches."
    else:
        state = "Find words, a move, a note or a state, as in: next one, no move"
    return [field.block(look, width, SEARCH), paragraph(state, look.px(0.8), look.palette.quiet, width)]


def _split_preview(review: Review) -> str:
    if (word := review.split_word) is None:
        return ""
    head, tail = " ".join(review.annotation.words[:word][-6:]), " ".join(review.annotation.words[word:][:6])
    return f"S splits it into “{head}” and “{tail}”. Left and Right move the words across."


def _history(edits: tuple[Edit, ...]) -> str:
    """The latest first. Many small corrections in one day are told once."""
    told = dict.fromkeys(
        f"{edit.what.capitalize()}{edit.by and f' by {edit.by}'}"
        + (f" on {edit.at.astimezone():%Y-%m-%d}." if edit.at else ".")
        for edit in reversed(edits)
    )
    return " ".join(list(told)[:_MOST_EDITS]) + (" …" if len(told) > _MOST_EDITS else "")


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


def _transcript(look: Look, transcript: str, width: int) -> Block:
    palette, padding = look.palette, (look.px(0.5), look.px(0.35))
    inner = width - 2 * padding[0]
    face = paragraph(transcript, look.em, palette.text, inner)
    face = replace(face, width=inner, height=max(face.height, line_height(look.em)))
    return boxed(face, look, padding, palette.dark, palette.outline, TRANSCRIPT)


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
    each = max(least, (width + gap) // _TAGS_ACROSS - gap)
    current, chips = review.annotation.tags[review.word : review.word + 1], []
    for tag in tags_on_offer(review.spoken.frame):
        chosen, fits = tag in current, tag in fitting_tags(review.spoken.frame)
        ink = palette.dark if chosen else palette.text if fits else palette.quiet
        label = widened(line(tag, size, ink, bold=fits), label_width)
        face = widened(row([label, line(_TAG_MEANINGS[tag], size, ink)]), each - 2 * padding[0])
        fill = palette.accent if chosen else palette.raised if fits else palette.panel
        chips.append(boxed(face, look, padding, fill, palette.outline if fits else palette.hover, tag))
    return column((row(chips[n : n + _TAGS_ACROSS], gap) for n in range(0, len(chips), _TAGS_ACROSS)), gap)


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

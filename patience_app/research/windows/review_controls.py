"""The review's buttons, and its list of moves to pair an utterance with."""

from dataclasses import dataclass

from patience_app.language.wording import describe
from patience_app.research.review.repairs import PairingOption
from patience_app.research.review.speakers import Spoken
from patience_app.research.study.visit import Mark
from patience_app.ui.widgets.blocks import Block, boxed, column, line, paragraph, row, widened
from patience_app.ui.widgets.look import Look
from patience_app.ui.widgets.text import text_width

OPTION = "option "  # With its place, what a click on a move means.

_EVERYWHERE = {
    "previous": ("Previous", "Page Up"),
    "next": ("Next", "Page Down"),
    "listen": ("Listen", "Space"),
    "accept": ("All correct", "Enter"),
    "revert": ("Revert", "Ctrl+R"),
    "undo": ("Undo", "Ctrl+Z"),
    "redo": ("Redo", "Ctrl+Y"),
    "find": ("Find", "Ctrl+F"),
}
REPAIRS = {
    "pair": ("Re-pair", "P"),
    Mark.TALK.value: ("Talk", "T"),
    Mark.MISTAKE.value: ("Mistake", "E"),
    Mark.MISUNDERSTANDING.value: ("Misunderstood", "M"),
    "exclude": ("Exclude", "X"),
    "split": ("Split", "S"),
    "join": ("Join", "J"),
    "start": ("Start here", "I"),
    "end": ("End here", "O"),
}
_MOST_OPTIONS = 12  # In view at once.


@dataclass
class Picker:
    """None stands for no move."""

    options: list[PairingOption | None]
    place: int

    @property
    def chosen(self) -> PairingOption | None:
        return self.options[self.place]

    def step(self, by: int) -> None:
        self.place = min(max(self.place + by, 0), len(self.options) - 1)


def buttons(spoken: Spoken, width: int, look: Look) -> Block:
    """A repair that holds is lit, and its button takes it off again."""
    lit = {"accept", spoken.mark, "exclude" if spoken.excluded else None}
    usual = _EVERYWHERE | ({} if spoken.audio else {"listen": ("No audio", "Space")})
    repairs = REPAIRS | ({"exclude": ("Include", "X")} if spoken.excluded else {})
    rows = [repairs, usual] if spoken.plan else [usual]
    return column([_button_row(look, labels, lit, width) for labels in rows], look.px(0.3))


def _button_row(look: Look, labels: dict[str, tuple[str, str]], lit: set[str | None], width: int) -> Block:
    palette, gap, padding = look.palette, look.px(0.3), (look.px(0.25), look.px(0.15))
    size, small = look.px(0.9), look.px(0.7)
    needs = [max(text_width(label, size, True), text_width(key, small)) for label, key in labels.values()]
    spare = max(0, (width + gap - sum(needs)) // len(labels) - gap - 2 * padding[0])
    made = []
    for (name, (label, key)), need in zip(labels.items(), needs, strict=True):
        fill = palette.raised if name not in lit else palette.good if name == "accept" else palette.accent
        ink, quiet = (palette.dark, palette.dark) if name in lit else (palette.text, palette.quiet)
        face = column([line(label, size, ink, bold=True), line(key, small, quiet)], centre=True)
        made.append(
            boxed(face.centred(need + spare, face.height), look, padding, fill, palette.outline, name)
        )
    return row(made, gap)


def picker_page(picker: Picker, spoken: Spoken, width: int, look: Look) -> Block:
    palette, small, padding = look.palette, look.px(0.8), (look.px(0.4), look.px(0.12))
    first = max(0, min(picker.place - _MOST_OPTIONS // 2, len(picker.options) - _MOST_OPTIONS))
    rows = []
    for place, option in list(enumerate(picker.options))[first:][:_MOST_OPTIONS]:
        chosen = place == picker.place
        move = describe(option.table, option.move).capitalize() if option else "No move"
        named = line(move, look.px(0.9), palette.dark if chosen else palette.text, bold=True)
        story = line(_story(option, spoken), small, palette.dark if chosen else palette.quiet)
        face = row([named, story], look.px(0.6))
        face = widened(face, max(face.width, width - 2 * padding[0]))
        fill = palette.focus if chosen else palette.raised if option is None or option.made else palette.panel
        rows.append(boxed(face, look, padding, fill, palette.hover, f"{OPTION}{place}"))
    hidden = len(picker.options) - len(rows)
    keys = "Up and Down show each on the table. Enter or a click pairs it, and Escape cancels."
    return column(
        [
            paragraph(
                f"What did “{_short(spoken, 60)}” ask for?", look.px(1.15), palette.text, width, bold=True
            ),
            paragraph(keys + (f" Scroll for {hidden} more." if hidden else ""), small, palette.quiet, width),
            column(rows, look.px(0.2)),
        ],
        look.px(0.5),
    )


def _story(option: PairingOption | None, spoken: Spoken) -> str:
    if option is None:
        return "" if spoken.move else "as it is now"
    parts = ["as it is now"] if option.current else []
    if option.made is None:
        return ", ".join([*parts, "legal then, but not made"])
    parts.append(f"{abs(option.after):.1f} s {'later' if option.after >= 0 else 'earlier'}")
    if option.made.undone:
        parts.append("undone")
    if not option.current:
        parts.append(f"now for “{_short(option.asked_by, 22)}”" if option.asked_by else "unpaired")
    return ", ".join(parts)


def _short(spoken: Spoken, most: int) -> str:
    words = " ".join(spoken.words) or "(a sound)"
    return words if len(words) <= most else f"{words[: most - 1]}…"

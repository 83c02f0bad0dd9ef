"""What is pointed out on the table: numbered moves, a hint, the focus and a named card."""

from dataclasses import dataclass

from pygame import Rect, Surface, mask

from patience_app.game.cards import Card
from patience_app.game.moves import Move
from patience_app.session.view import Choice
from patience_app.ui.table.badges import badge_rects, disc_rect, draw_badge, draw_deal_label, tag_rect
from patience_app.ui.table.card_art import CORNER
from patience_app.ui.table.routes import route
from patience_app.ui.table.table_layout import TableLayout
from patience_app.ui.widgets import shapes
from patience_app.ui.widgets.look import Look

_MOST_ARROWS = 3  # More would be a tangle. Each badge names its card, so it can do without.
_FADED, _NOT_INK = 90, (40, 40, 60, 255)  # Out of 255; and how far from the paper's colour.


@dataclass(frozen=True)
class Marks:
    choices: tuple[Choice, ...] = ()
    hint: Move | None = None
    focus: Move | None = None
    named: tuple[Card, ...] = ()  # These light up, and so do the places where they could go.
    deal_label: str = "Deal"


def draw_marks(surface: Surface, look: Look, layout: TableLayout, marks: Marks, carried: bool) -> None:
    """`carried` says that the named card has been dragged away from its place."""
    if not (marks.choices or marks.hint or marks.focus or marks.named):
        return
    palette, badges = look.palette, badge_rects(layout, marks.choices)
    uncovered = [(surface.subsurface(index).copy(), index) for index in layout.indices()]
    _draw_lines(surface, look, layout, marks, badges, carried)
    # Where a line cannot go round an index, it goes on faintly, beneath the ink.
    for before, index in uncovered:
        paper = mask.from_threshold(before, palette.paper, _NOT_INK)
        faded = surface.subsurface(index).copy()
        before.set_alpha(_FADED)
        faded.blit(before)
        surface.blit(paper.to_surface(faded, setcolor=None, unsetsurface=before), index)

    for choice in marks.choices:
        colour = palette.focus if choice.move == marks.focus else palette.accent
        draw_badge(surface, look, layout, badges[choice.number], colour, choice, marks.deal_label)
    if all(choice.move.card for choice in marks.choices):
        # A deal has no arrow, so it is spelt out.
        for shown, colour in ((marks.hint, palette.accent), (marks.focus, palette.focus)):
            if shown and shown.card is None:
                rect = Rect(0, 0, layout.px(0.94), layout.px(0.42)).move_to(center=layout.stock.center)
                draw_deal_label(surface, look, layout, rect, colour, marks.deal_label)


def _draw_lines(
    surface: Surface, look: Look, layout: TableLayout, marks: Marks, badges: dict[int, Rect], carried: bool
) -> None:
    palette = look.palette
    numbered = {choice.move: badges[choice.number] for choice in marks.choices}
    parts = tuple(tuple(part(layout, badge)) for badge in badges.values() for part in (disc_rect, tag_rect))

    def ring(rect: Rect, colour: str, weight: float = 0.04, dashed: bool = False) -> None:
        shapes.ring(surface, rect, layout.px(CORNER), layout.px(weight), colour, palette.dark, dashed)

    def point_out(move: Move, colour: str, weight: float) -> None:
        ring(layout.source(move.card), colour, weight)
        if move.card is None:
            return
        if move in numbered:
            disc = disc_rect(layout, numbered[move])
            goal, short = disc.center, disc.width // 2
        else:
            ring(target := layout.target(move), colour, weight, dashed=True)
            on = layout.table.target(move)
            goal, short = layout.face(on) if on else target.center, 0
        line = layout.px(min(0.1, weight * 1.7))
        if way := route(layout, move.card, goal, short, line, parts):
            shapes.arrow(surface, *way, line, colour, palette.dark)

    for move in layout.table.legal_moves():
        if move.card in marks.named and not move.partner:
            ring(layout.target(move), palette.accent, dashed=True)
        elif move.partner and not set(move.cards).isdisjoint(marks.named):
            for card in set(move.cards) - set(marks.named):
                ring(layout.rect(card), palette.accent, dashed=True)
    for card in () if carried else marks.named:
        ring(layout.source(card), palette.accent, 0.055)
    for choice in marks.choices:
        if len(marks.choices) <= _MOST_ARROWS:
            point_out(choice.move, palette.accent, 0.035)
        else:
            ring(layout.source(choice.move.card), palette.accent, 0.035)
    if marks.hint:
        point_out(marks.hint, palette.accent, 0.045)
    if marks.focus:
        point_out(marks.focus, palette.focus, 0.075)

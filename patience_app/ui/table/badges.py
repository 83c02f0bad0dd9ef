"""The badge of a numbered move: its number in a disc, and under that the card that would move.

The two are never side by side, where a 2 and the five of hearts would read as "25♥".
"""

from collections import defaultdict

from pygame import Rect, Surface

from patience_app.session.view import Choice
from patience_app.ui.table.card_art import fitted_name
from patience_app.ui.table.table_layout import BADGE_HEIGHT, TableLayout
from patience_app.ui.widgets import shapes
from patience_app.ui.widgets.look import Look
from patience_app.ui.widgets.text import fitting_size, text_image

_DISC, _NAME = 0.44, 0.3  # Their heights, in card widths.


def badge_rects(layout: TableLayout, choices: tuple[Choice, ...]) -> dict[int, Rect]:
    """Each lies where its card would land, under the index there. Those for one place go in pairs."""
    sharing = defaultdict(list)
    for choice in choices:
        sharing[layout.target(choice.move).topleft].append(choice)
    height, rects = int(BADGE_HEIGHT * layout.width), {}
    for group in sharing.values():
        move = group[0].move
        target = layout.target(move)
        if not move.column:
            top = target.bottom - height - layout.px(0.06 if move.card else 0.42)
        elif layout.table.target(move):
            top = min(target.bottom - layout.px(0.05), layout.area.bottom - height)
        else:
            top = target.top + layout.px(0.1)
        across = min(2, len(group))
        width = min(layout.px(0.9), int(layout.pitch / across))
        left = target.centerx - across * width // 2
        for n, choice in enumerate(group):
            rects[choice.number] = Rect(left + n % 2 * width, top + n // 2 * height, width, height)
    return rects


def disc_rect(layout: TableLayout, badge: Rect) -> Rect:
    return Rect(0, 0, layout.px(_DISC), layout.px(_DISC)).move_to(midtop=badge.midtop)


def tag_rect(layout: TableLayout, badge: Rect) -> Rect:
    return Rect(0, 0, badge.width, layout.px(_NAME)).move_to(midbottom=badge.midbottom)


def draw_badge(
    surface: Surface,
    look: Look,
    layout: TableLayout,
    rect: Rect,
    colour: str,
    choice: Choice,
    deal_label: str,
) -> None:
    palette, edge, disc = look.palette, layout.px(0.025), disc_rect(layout, rect)
    tag = tag_rect(layout, rect)
    if choice.move.card:
        name = fitted_name(choice.move.card, tag.inflate(-edge, -edge).size, look.pack)
        tag = tag.inflate(min(0, name.width + 4 * edge - tag.width), 0)
        shapes.box(surface, tag, layout.px(0.08), palette.paper, palette.dark, layout.px(0.012))
        shapes.centre(surface, name, tag.center)
    else:
        draw_deal_label(surface, look, layout, tag, palette.paper, deal_label)
    shapes.box(surface, disc, disc.height, colour, palette.dark, edge)
    shapes.centre(surface, text_image(str(choice.number), layout.px(0.38), palette.dark, True), disc.center)


def draw_deal_label(
    surface: Surface, look: Look, layout: TableLayout, rect: Rect, fill: str, label: str
) -> None:
    if not label:
        return
    shapes.box(surface, rect, layout.px(0.12), fill, look.palette.dark, layout.px(0.025))
    size = fitting_size(label, layout.px(0.26), True, rect.width - layout.px(0.1))
    shapes.centre(surface, text_image(label, size, look.palette.dark, True), rect.center)

"""A table that draws itself and follows the mouse. It needs no session, so any window can hold one."""

from dataclasses import replace
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from patience_app.game.cards import Card
from patience_app.game.places import PileKind
from patience_app.game.table import Table
from patience_app.ui.table.card_art import CORNER, card_image, card_size, fitted_name, suit_image
from patience_app.ui.table.marks import Marks, draw_marks
from patience_app.ui.table.motion import Motion, Pose
from patience_app.ui.table.mouse import Hand
from patience_app.ui.table.table_layout import CARRIED, USUAL_STYLE, Spot, Style, TableLayout
from patience_app.ui.widgets.look import Look
from patience_app.ui.widgets.palette import Palette
from patience_app.ui.widgets.shapes import Icon, Point, box, centre, icon_image, svg_image
from patience_app.ui.widgets.text import text_image


class TableView:
    def __init__(self, area: Rect, table: Table, style: Style = USUAL_STYLE) -> None:
        self.layout = TableLayout(area, table, style)
        self.hand = Hand()
        self._motion = Motion()
        self._motion.jump(self.layout.spots)

    @property
    def moving(self) -> bool:
        return self._motion.moving

    def show(self, area: Rect, table: Table, style: Style = USUAL_STYLE) -> None:
        """The cards will glide to this table, unless its size has changed."""
        resized = area != self.layout.area
        if resized or (table, style) != (self.layout.table, self.layout.style):
            self.layout = TableLayout(area, table, style)
            self.hand.let_go()
        if resized:
            self._motion.jump(self.layout.spots)

    def deal_out(self, now: float) -> None:
        self._motion.deal(self.layout.spots, self.layout.dealt_from, now)

    def draw(self, surface: Surface, look: Look, marks: Marks, now: float) -> None:
        layout, hand = self.layout, self.hand
        if look.still:
            self._motion.jump(self._spots())
        else:
            self._motion.glide(self._spots(), now)
        poses = self._motion.poses(now)

        surface.set_clip(layout.area)
        surface.blit(felt(surface.size, look.palette), layout.area, layout.area)
        self._draw_places(surface, look)
        # Of cards squared up in a pile, only the top one can be seen.
        resting = {(pose.x, pose.y, pose.breadth < 1): pose for pose in poses if not pose.lifted}
        for pose in resting.values():
            self._draw_card(surface, look, pose)
        self._draw_stock_count(surface, look)
        if hand.chosen:
            marks = replace(marks, hint=None, focus=None, named=(hand.chosen,))
        draw_marks(surface, look, layout, marks, carried=hand.offset is not None)
        for pose in poses:
            if pose.lifted:
                self._draw_card(surface, look, pose)
        surface.set_clip(None)

    def _spots(self) -> dict[Card, Spot]:
        spots, card, offset = self.layout.spots, self.hand.chosen, self.hand.offset
        if card is None or offset is None:
            return spots
        run = self.layout.table.run(card)
        return spots | {c: Spot(spots[c].x + offset[0], spots[c].y + offset[1], True, CARRIED) for c in run}

    def _draw_places(self, surface: Surface, look: Look) -> None:
        layout, palette = self.layout, look.palette

        for place, rect in zip(layout.table.rules.places, layout.places, strict=True):
            if place.kind is not PileKind.SLOT:
                surface.blit(empty_place(layout.width, palette.outline), rect)
            if place.suit:
                centre(surface, suit_image(place.suit, layout.px(0.46), palette.outline), rect.center)
        if layout.table.waste and layout.table.rules.turns_waste_over:
            centre(surface, icon_image(Icon.AGAIN, layout.px(0.55), palette.outline), layout.stock.center)
        size = min(layout.px(0.32), max(layout.px(0.24), look.em))
        for number, rect in layout.columns.items():
            centre(
                surface,
                text_image(str(number), size, palette.text, True),
                (rect.centerx, rect.top - layout.px(0.18)),
            )

    def _draw_stock_count(self, surface: Surface, look: Look) -> None:
        layout, palette = self.layout, look.palette
        if count := len(layout.table.stock):
            rect = Rect(0, 0, layout.px(0.42), layout.px(0.27)).move_to(midbottom=layout.stock.midbottom)
            rect.y -= layout.px(0.1)
            box(surface, rect, rect.height, palette.dark, palette.outline)
            image = text_image(str(count), layout.px(0.21), palette.text, True)
            surface.blit(image, image.get_rect(center=rect.center))

    def _draw_card(self, surface: Surface, look: Look, pose: Pose) -> None:
        width, height = self.layout.size
        if pose.card in self.layout.tags and not pose.lifted:
            self._draw_tag(surface, look, pose)
            return
        pack = replace(look.pack, band=self.layout.band(pose.card)) if pose.face_up else look.pack
        image = card_image(pose.card.face if pose.face_up else None, width, pack)
        if pose.breadth < 1:
            image = pygame.transform.smoothscale(image, (max(1, round(width * pose.breadth)), height))
        else:
            shadow = _shadow(width)
            drop = self.layout.px(0.06 if pose.lifted else 0.008)
            surface.blit(shadow, shadow.get_rect(center=(pose.x + width // 2, pose.y + height // 2 + drop)))
        surface.blit(image, (pose.x + (width - image.width) // 2, pose.y))

    def _draw_tag(self, surface: Surface, look: Look, pose: Pose) -> None:
        rect = self.layout.rect(pose.card).move_to(topleft=(pose.x, pose.y))
        surface.fill(look.palette.dark, rect)
        surface.fill(look.pack.paper, rect.inflate(-1, -1))
        centre(surface, fitted_name(pose.card, rect.inflate(-2, 0).size, look.pack), rect.center)


@lru_cache(maxsize=1)
def felt(size: Point, palette: Palette) -> Surface:
    """One cloth for the whole window, so that parts of it can be painted with no seam."""
    glow = svg_image(
        '<radialGradient id="glow" gradientUnits="userSpaceOnUse" cx="28" cy="26" r="56">'
        f'<stop offset="0.2" stop-color="{palette.felt}"/><stop offset="1" stop-color="{palette.felt_edge}"/>'
        '</radialGradient><rect width="64" height="64" fill="url(#glow)"/>',
        (64, 64),
    )
    return pygame.transform.smoothscale(glow.convert(Surface((1, 1), depth=32)), size)


@lru_cache(maxsize=2)
def empty_place(width: int, colour: str) -> Surface:
    size, line = card_size(width), max(1.5, width / 60)
    return svg_image(
        f'<rect x="{line}" y="{line}" width="{size[0] - 2 * line}" height="{size[1] - 2 * line}" '
        f'rx="{CORNER * width}" fill="#000" fill-opacity=".13" stroke="{colour}" stroke-width="{line}"/>',
        size,
    )


@lru_cache(maxsize=2)
def _shadow(width: int) -> Surface:
    (_, height), spread = card_size(width), max(2, width // 32)
    layers = (
        f'<rect x="{spread - reach}" y="{spread - reach}" width="{width + 2 * reach}" '
        f'height="{height + 2 * reach}" rx="{CORNER * width + reach}" fill="#000" fill-opacity=".06"/>'
        for reach in (spread * step / 4 for step in range(1, 5))
    )
    return svg_image("".join(layers), (width + 2 * spread, height + 2 * spread))

"""The console's window: the player's table, with what they said beside it."""

import time

import pygame
from pygame import Event, Rect, Surface

from patience_app.session.settings import Settings
from patience_app.speech.loudspeaker import Loudspeaker
from patience_app.study.console import KEYS, Console, ConsoleView
from patience_app.study.link import ConsoleEnd
from patience_app.ui.blocks import Piece, Target
from patience_app.ui.console_panel import LINE, key_bar, side_panel
from patience_app.ui.look import Look
from patience_app.ui.marks import Marks
from patience_app.ui.shapes import Point, box
from patience_app.ui.table_view import TableView, felt
from patience_app.ui.widgets import paint_meter
from patience_app.ui.window import density, open_window

_RATE = 40
_VEIL = 150  # How much the table darkens with no link, out of 255.


def console_regions(look: Look, size: Point) -> tuple[Rect, Rect, Rect]:
    """The row of keys, the table and the panel."""
    width, height = size
    bar, side = look.px(4.6 if width < look.px(54) else 2.6), min(look.px(19), round(width * 0.34))
    return (
        Rect(0, 0, width, bar),
        Rect(0, bar, width - side, height - bar),
        Rect(width - side, bar, side, height - bar),
    )


class ConsoleScene:
    def __init__(self) -> None:
        self.table: TableView | None = None
        self.pieces: tuple[Piece, ...] = ()
        self._drawn: object = None
        self._table_drawn: object = None

    def damage(self) -> None:
        self._drawn = None

    def target_at(self, point: Point) -> Target | None:
        return next((p.target for p in self.pieces if p.target and p.rect.collidepoint(point)), None)

    def draw(
        self,
        surface: Surface,
        view: ConsoleView,
        sound_trouble: str,
        level: float,
        now: float,
        density: float,
    ) -> None:
        look = Look.of(Settings(), surface.size, density)
        bar, area, side = console_regions(look, surface.size)
        changed, self._drawn = (
            self._drawn != (look, side, view, sound_trouble),
            (look, side, view, sound_trouble),
        )
        if changed:
            self.pieces = key_bar(look, view, bar) + side_panel(look, view, sound_trouble, side)
            surface.blit(felt(surface.size, look.palette))
            for rect in (side, bar):
                box(surface, rect, 0, look.palette.panel, look.palette.hover, look.px(0.05))
            for piece in self.pieces:
                if piece.paint:
                    piece.paint(surface, piece.rect)
        for piece in self.pieces:
            if piece.meter:
                paint_meter(surface, piece.rect, look.palette, level)
        if view.game:
            table = self.table = self.table or TableView(area, view.game.table)
            table.show(area, view.game.table)
            held, self._table_drawn = self._table_drawn, (table.hand.chosen, table.hand.offset)
            if changed or table.moving or held != self._table_drawn:
                table.draw(surface, look, Marks(view.choices), now)
                if view.trouble:
                    veil = Surface(area.size, 0, surface)
                    veil.set_alpha(_VEIL)
                    surface.blit(veil, area)


def run_console(link: ConsoleEnd, loudspeaker: Loudspeaker) -> None:
    console, scene, clock = Console(link), ConsoleScene(), pygame.Clock()
    with open_window("Patience console") as window:
        pygame.key.set_repeat()  # A key held too long must not deal twice.
        while True:
            surface = window.get_surface()
            scale = density(window)
            scene.draw(
                surface, console.look(), loudspeaker.trouble, loudspeaker.level, time.monotonic(), scale
            )
            window.flip()
            clock.tick(_RATE)
            for event in pygame.event.get():
                if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                    return
                if event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED):
                    scene.damage()
                elif event.type == pygame.KEYDOWN:
                    _key(console, event)
                elif hasattr(event, "pos"):
                    _mouse(console, scene, event, (round(event.pos[0] * scale), round(event.pos[1] * scale)))


def _key(console: Console, event: Event) -> None:
    if event.key in (pygame.K_UP, pygame.K_DOWN):
        console.step(-1 if event.key == pygame.K_UP else 1)
    elif event.key == pygame.K_ESCAPE:
        console.select(None)
    elif event.unicode in ("1", "2", "3"):
        console.pick(int(event.unicode))
    elif (name := pygame.key.name(event.key)) in KEYS:
        console.press(name)


def _mouse(console: Console, scene: ConsoleScene, event: Event, point: Point) -> None:
    table, left = scene.table, getattr(event, "button", None) == pygame.BUTTON_LEFT
    if event.type == pygame.MOUSEBUTTONDOWN and left:
        target = scene.target_at(point)
        if isinstance(target, int):
            console.pick(target)
        elif target and target.startswith(LINE):
            console.select(int(target.removeprefix(LINE)))
        elif target:
            console.press(target)
        elif table:
            table.hand.press(table.layout, point)
    elif table and event.type == pygame.MOUSEMOTION:
        table.hand.drag(table.layout, point)
    elif table and left and (move := table.hand.release(table.layout, time.monotonic())):
        console.move(move)

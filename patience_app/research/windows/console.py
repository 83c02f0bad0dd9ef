"""The console's window: the player's table, with what they said beside it."""

import time
from collections.abc import Callable

import pygame
from pygame import Event, Rect, Surface

from patience_app.research.study.console import KEYS, Console, ConsoleView
from patience_app.research.study.link import ConsoleEnd
from patience_app.research.study.remarks import LONGEST_NOTE
from patience_app.research.windows.console_panel import LINE, NOTE, ending_sign, key_bar, note_bar, side_panel
from patience_app.research.windows.line_editor import LineEditor, is_shortcut
from patience_app.session.settings import Settings
from patience_app.speech.devices.loudspeaker import Loudspeaker
from patience_app.ui.input.keyboard import digit, shortcut_key
from patience_app.ui.input.presses import DOWN, STEPPING, TYPING, Aim, Press, Presses
from patience_app.ui.table.marks import Marks
from patience_app.ui.table.table_view import TableView, felt
from patience_app.ui.widgets.blocks import Piece, Target
from patience_app.ui.widgets.look import Look
from patience_app.ui.widgets.parts import paint_meter
from patience_app.ui.widgets.shapes import Point, box
from patience_app.ui.window import density, open_window

_RATE = 40
_VEIL = 150  # How much the table darkens with no link, out of 255.


def console_regions(look: Look, size: Point) -> tuple[Rect, Rect, Rect]:
    """The row of keys, the table and the panel."""
    width, height = size
    bar, side = look.px(4.6 if width < look.px(72) else 2.6), min(look.px(19), round(width * 0.34))
    return (
        Rect(0, 0, width, bar),
        Rect(0, bar, width - side, height - bar),
        Rect(width - side, bar, side, height - bar),
    )


class ConsoleScene:
    def __init__(self) -> None:
        self.table: TableView | None = None
        self.pieces: tuple[Piece, ...] = ()
        self.note: LineEditor | None = None  # While the wizard writes one.
        self.note_on: int | None = None  # The id of its line, if it is about one.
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
            about = "the visit" if self.note_on is None else "that utterance"
            top = note_bar(look, self.note, about, bar) if self.note else key_bar(look, view, bar)
            self.pieces = top + side_panel(look, view, sound_trouble, side)
            surface.blit(felt(surface.size, look.palette))
            for rect in (side, bar):
                box(surface, rect, 0, look.palette.panel, look.palette.hover, look.px(0.05))
            _paint(surface, self.pieces)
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
                if view.ended:
                    sign = ending_sign(look, view.ended, area)
                    self.pieces += sign if changed else ()
                    _paint(surface, sign)


def _paint(surface: Surface, pieces: tuple[Piece, ...]) -> None:
    for piece in pieces:
        if piece.paint:
            piece.paint(surface, piece.rect)


class ConsoleInputs:
    def __init__(
        self, console: Console, scene: ConsoleScene, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._console, self._scene = console, scene
        self._clock, self._presses = clock, Presses()
        self._opening = False  # The key that opened a note is still to arrive as text.
        self._selecting = False

    def handle(self, event: Event, scale: float = 1.0) -> None:
        point = (
            (round(event.pos[0] * scale), round(event.pos[1] * scale)) if hasattr(event, "pos") else (0, 0)
        )
        now = self._clock()
        self._presses.follow(event, now)
        press = self._presses.judge(event, now, self._meaning(event, point)) if event.type in DOWN else None
        if press in (Press.DOUBLED, Press.UNAIMED):
            return
        if event.type == pygame.KEYDOWN:
            again = press is Press.HELD
            self._opening &= again
            if self._scene.note:
                self._write(self._scene.note, event)
            elif not again and not is_shortcut(event):  # A key held too long must not deal twice.
                self._key(event)
        elif event.type == pygame.TEXTINPUT and self._scene.note and not self._opening:
            self._write(self._scene.note, event)
        elif hasattr(event, "pos"):
            self._mouse(event, point)

    def _meaning(self, event: Event, point: Point) -> Aim:
        scene = self._scene
        if event.type == pygame.KEYDOWN:
            if scene.note:
                return TYPING
            return STEPPING if event.key in (pygame.K_UP, pygame.K_DOWN) else Aim()
        if (target := scene.target_at(point)) is None and scene.table:
            return scene.table.hand.meaning(scene.table.layout, point, "console", Settings.bounce)
        # The lines scroll under a pointer that waits for the next, and choosing one changes nothing.
        return STEPPING if target == NOTE or str(target).startswith(LINE) else Aim(target, "console")

    def _write(self, note: LineEditor, event: Event) -> None:
        scene, key = self._scene, getattr(event, "key", None)
        entered = key in (pygame.K_RETURN, pygame.K_KP_ENTER)
        if key == pygame.K_ESCAPE or (entered and self._console.add_note(note.text, scene.note_on)):
            scene.note = None
        note.handle(event)
        scene.damage()

    def _key(self, event: Event) -> None:
        console = self._console
        if event.key in (pygame.K_UP, pygame.K_DOWN):
            console.step(-1 if event.key == pygame.K_UP else 1)
        elif event.key == pygame.K_ESCAPE:
            console.select(None)
        elif digit(event) in ("1", "2", "3"):
            console.pick(int(digit(event)))
        elif shortcut_key(event) in map(ord, KEYS):
            self._press(chr(shortcut_key(event)))
            self._opening = self._scene.note is not None

    def _press(self, key: str) -> None:
        if key != "w":
            self._console.press(key)
        elif key in (view := self._console.look()).keys:
            # Or a move made with the mouse meanwhile would be paired with the utterance that is being noted.
            self._console.select(None)
            self._scene.note, self._scene.note_on = LineEditor("", LONGEST_NOTE), view.selected
            self._scene.damage()

    def _mouse(self, event: Event, point: Point) -> None:
        console, scene = self._console, self._scene
        table, left = scene.table, getattr(event, "button", None) == pygame.BUTTON_LEFT
        pressed = event.type == pygame.MOUSEBUTTONDOWN and left
        target = scene.target_at(point) if pressed else None
        if scene.note and (target == NOTE or self._selecting):
            scene.note.point(point[0], self._selecting)
            self._selecting = event.type != pygame.MOUSEBUTTONUP
            scene.damage()
        elif isinstance(target, int):
            console.pick(target)
        elif target and target.startswith(LINE):
            console.select(int(target.removeprefix(LINE)))
        elif target:
            self._press(target)
        elif table and pressed:
            table.hand.press(table.layout, point)
        elif table and event.type == pygame.MOUSEMOTION:
            table.hand.drag(table.layout, point)
        elif table and left and (move := table.hand.release(table.layout, self._clock())):
            console.move(move)


def run_console(link: ConsoleEnd, loudspeaker: Loudspeaker) -> str:
    """Returns a note that was being written and could not be sent, if there is one."""
    console, scene, clock = Console(link), ConsoleScene(), pygame.Clock()
    inputs = ConsoleInputs(console, scene)
    with open_window("Patience console") as window:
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
                    return scene.note.text if scene.note else ""
                if event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED):
                    scene.damage()
                inputs.handle(event, scale)

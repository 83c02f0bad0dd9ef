"""A window with one message in large, plain text. It needs no profile, settings or session."""

import time

import pygame
from pygame import Surface

from patience_app.messages import tr
from patience_app.session.settings import Settings
from patience_app.ui.input.presses import DOWN, Aim, Press, Presses
from patience_app.ui.widgets.blocks import Block, column, fitted, paragraph
from patience_app.ui.widgets.look import Look
from patience_app.ui.window import density, has_display, open_window

_TEXT_SIZE = 150  # Per cent. The player's own choice may be in what cannot be read.
_UNHEEDED = 0.7  # Seconds in which a press is taken to have been meant for the table.


def show_until_closed(title: str, text: str, seconds: float) -> None:
    """Any key or click closes it. It is not shown where nobody could see it."""
    if not has_display() or pygame.display.get_driver() in ("offscreen", "dummy"):
        return
    with open_window(title) as window:
        began, event, presses = time.monotonic(), pygame.Event(pygame.WINDOWEXPOSED), Presses()
        pygame.key.set_repeat()  # A switch that is still held down is no new press.
        while (shown := time.monotonic() - began) < seconds:
            presses.follow(event, shown)
            meant = event.type in DOWN and presses.judge(event, shown, Aim()) is Press.MEANT
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE) or (meant and shown > _UNHEEDED):
                return
            if event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED):
                draw(window.get_surface(), title, text, density(window))
                window.flip()
            event = pygame.event.wait(200)


def draw(surface: Surface, title: str, text: str, density: float = 1.0) -> None:
    look = Look.of(Settings(text_size=_TEXT_SIZE), surface.size, density)
    room, palette = surface.get_rect().scale_by(0.88), look.palette

    def layout(look: Look) -> Block:
        width = min(room.width, look.px(32))
        return column(
            [
                paragraph(title, look.px(1.5), palette.accent, width, bold=True),
                *(paragraph(part, look.em, palette.text, width) for part in text.splitlines()),
                paragraph(tr("Press any key, or click, to close this."), look.em, palette.quiet, width),
            ],
            look.em,
        )

    surface.fill(palette.panel)
    for piece in fitted(look, room.size, layout).centred(*room.size).at(*room.topleft):
        if piece.paint:
            piece.paint(surface, piece.rect)

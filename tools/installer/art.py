"""The installer's picture, drawn with the game's own cards."""

from pathlib import Path

import pygame
from PIL import Image

from patience_app.game.cards import parse_card
from patience_app.session.settings import Settings
from patience_app.ui.table.card_art import card_image
from patience_app.ui.widgets.look import SMALLEST_WINDOW, Look

_FELT = "#1d6043"
_PACK = Look.of(Settings(), SMALLEST_WINDOW).pack


def write_side_picture(file: Path) -> None:
    """At twice the size of the installer's own, for dense screens."""
    picture = Image.new("RGB", (656, 1256), _FELT)
    for place, name in enumerate(["KS", "QH", "JC", "TD"]):
        card = _image(card_image(parse_card(name), 400, _PACK))
        picture.paste(card, (128, 150 + 130 * place), card)
    picture.reduce(2).save(file)


def _image(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGBA", surface.size, pygame.image.tobytes(surface, "RGBA"))

"""The icon and the installer's picture, drawn with the game's own cards."""

from pathlib import Path

import pygame
from PIL import Image, ImageDraw

from patience_app.game.cards import parse_card
from patience_app.session.settings import Settings
from patience_app.ui.card_art import card_image, suit_image
from patience_app.ui.look import SMALLEST_WINDOW, Look

_FELT, _GOLD = "#1d6043", "#e6b445"
_PACK = Look.of(Settings(), SMALLEST_WINDOW).pack
_SIDE = 1024  # Drawn large and then shrunk, which smooths the edges.


def write_icon(file: Path) -> None:
    """An ace, and a voice coming to it."""
    icons = [
        _icon(plain=side < 48).resize((side, side), Image.Resampling.LANCZOS)
        for side in (256, 64, 48, 32, 24, 16)
    ]
    icons[0].save(file, sizes=[icon.size for icon in icons], append_images=icons[1:])


def write_side_picture(file: Path) -> None:
    """At twice the size of the installer's own, for dense screens."""
    picture = Image.new("RGB", (656, 1256), _FELT)
    for place, name in enumerate(["KS", "QH", "JC", "TD"]):
        card = _image(card_image(parse_card(name), 400, _PACK))
        picture.paste(card, (128, 150 + 130 * place), card)
    picture.reduce(2).save(file)


def _icon(plain: bool) -> Image.Image:
    icon = Image.new("RGBA", (_SIDE, _SIDE))
    pen = ImageDraw.Draw(icon)
    pen.rounded_rectangle((16, 16, _SIDE - 16, _SIDE - 16), 190, _FELT)
    if plain:  # A whole card would be a blur.
        pen.rounded_rectangle((100, 148, 620, 876), 50, _PACK.paper)
        icon.alpha_composite(_image(suit_image("H", 420, _PACK.ink("H"))), (150, 302))
    else:
        icon.alpha_composite(_image(card_image(parse_card("AH"), 520, _PACK)), (100, 148))
    for radius in (260, 410):
        pen.arc((520 - radius, 512 - radius, 520 + radius, 512 + radius), -36, 36, _GOLD, 76)
    return icon


def _image(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGBA", surface.size, pygame.image.tobytes(surface, "RGBA"))

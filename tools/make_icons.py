"""Make the icons for Windows and macOS from assets/icon/patience.svg: `uv run python tools/make_icons.py`."""

from pathlib import Path

import pygame
from PIL import Image

DRAWING = Path(__file__).parents[1] / "assets" / "icon" / "patience.svg"
SIZE = (1024, 1024)

if __name__ == "__main__":
    pixels = pygame.image.tobytes(pygame.image.load_sized_svg(DRAWING, SIZE), "RGBA")
    image = Image.frombytes("RGBA", SIZE, pixels)
    image.save(DRAWING.with_suffix(".ico"), sizes=[(side, side) for side in (16, 24, 32, 48, 64, 256)])
    image.save(DRAWING.with_suffix(".icns"))

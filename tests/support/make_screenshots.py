"""Redraws the manual's pictures: `uv run python -m tests.support.make_screenshots`."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

import pygame
from PIL import Image

from tests.support.tour import tour
from tests.support.window import drawn

IMAGES = Path(__file__).parents[2] / "docs" / "images"
WIDE, SMALL = (1280, 800), (800, 600)


def save(name, view, size):
    picture = Image.frombytes("RGB", size, pygame.image.tobytes(drawn(view, size)[1], "RGB"))
    # 256 colours make a file a third of the size, but would band the felt in the large pictures.
    picture = picture if size == WIDE else picture.quantize(256, Image.Quantize.MEDIANCUT, kmeans=1)
    picture.save(IMAGES / f"{name}.png", optimize=True)


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["PATIENCE_HOME"] = home
        views = tour()
    IMAGES.mkdir(exist_ok=True)
    for name, view in views.items():
        save(name, view, WIDE if name in ("table", "won") else SMALL)
    view = views["question"]
    settings = replace(view.settings, text_size=200, high_contrast=True, four_colours=True)
    save("low-vision", replace(view, settings=settings), SMALL)


if __name__ == "__main__":
    main()

"""Redraws the manual's pictures: `uv run python -m tests.support.make_screenshots`."""

import os
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pygame
from PIL import Image

from patience_app.game.score import Scoring, score
from patience_app.research.review.collection import open_study
from patience_app.research.review.review import Review
from patience_app.research.study.record import Record
from patience_app.research.windows.review_screen import Underway, draw_review
from patience_app.speech.audio import BYTES_PER_SECOND
from patience_app.ui.widgets.look import Look
from tests.support.corpus import make_participant
from tests.support.sitting import OWN, Sitting
from tests.support.speech import trimmed
from tests.support.study import Linked, console_picture
from tests.support.tour import tour
from tests.support.window import drawn

IMAGES = Path(__file__).parents[2] / "docs" / "images"
WIDE, SMALL = (1280, 800), (800, 600)


def save(name, view, size):
    save_surface(name, drawn(view, size)[1])


def save_review():
    participant = make_participant("P03")
    with Record(participant, writable=True) as record, record.writing():
        # Synthetic speech, where the tests are content with noise.
        audio = bytearray(10 * BYTES_PER_SECOND)
        for second, phrase in ((5.5, "next card"), (8, "red five on black six")):
            start, speech = round(second * BYTES_PER_SECOND), trimmed(phrase)
            audio[start : start + len(speech)] = speech
        record.db.execute("DELETE FROM audio")
        record.db.execute(
            "INSERT INTO audio VALUES (NULL, 1, 0, ?)", [bytes(audio) + bytes(BYTES_PER_SECOND)]
        )
    with open_study("Pilot", writable=True, reviewer="R1") as collection:
        review, surface = Review(collection), pygame.Surface(WIDE, depth=32)
        review.go_to(3)
        review.accept()
        draw_review(surface, Look.of(collection.settings, WIDE), review, Underway())
    save_surface("review", surface)


def save_study():
    with Linked("P07", blank=False) as s:
        save("consent", s.view, SMALL)
        s.agree().say("ace of spades up")
        s.wizard("AS>F")
        s.say("is it nearly tea time")
        s.wizard("t")
        s.say("next card")
        s.wizard("d")
        s.say("the red five on the six")
        save_surface("console", console_picture(s.seen, WIDE)[1])


def save_few_words():
    with closing(Sitting()) as s:
        s.teach_first_controls()
        s.say("zig zag")
        save("few-words-table", s.view, SMALL)
        s.say(OWN["wake"], OWN["no"])
        save("few-words", s.view, SMALL)


def save_surface(name, surface):
    size = surface.size
    picture = Image.frombytes("RGB", size, pygame.image.tobytes(surface, "RGB"))
    # 256 colours make a file a third of the size, but would band the felt in the large pictures.
    picture = picture if size == WIDE else picture.quantize(256, Image.Quantize.MEDIANCUT, kmeans=1)
    picture.save(IMAGES / f"{name}.png", optimize=True)


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["PATIENCE_HOME"] = home
        views = tour()
        os.environ["PATIENCE_HOME"] = f"{home}/review"
        save_review()
        save_study()
        save_few_words()
    IMAGES.mkdir(exist_ok=True)
    for name, view in views.items():
        save(name, view, WIDE if name in ("table", "won") else SMALL)
    view = views["question"]
    settings = replace(view.settings, text_size=200, high_contrast=True, four_colours=True)
    save("low-vision", replace(view, settings=settings), SMALL)
    settings = replace(view.settings, large_print=True, left_handed=True, clock=True, score=Scoring.STANDARD)
    save(
        "large-print",
        replace(view, settings=settings, seconds=254, score=score(view.game, settings.score)),
        SMALL,
    )


if __name__ == "__main__":
    main()

import re
from dataclasses import replace
from gettext import NullTranslations
from itertools import combinations
from pathlib import Path

import pygame
import pytest

from patience_app import messages
from patience_app.language.frames import DEALCARD, SCHEMA
from patience_app.session.view import Notice, Reply, Rows, Transcript
from patience_app.ui.panel import TAG_NAMES
from patience_app.ui.widgets.text import line_height
from tests.support.tour import tour
from tests.support.window import drawn

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def views(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATIENCE_HOME", str(tmp_path_factory.mktemp("tour")))
        return tour()


def sized(view, text_size):
    return replace(view, settings=replace(view.settings, text_size=text_size, reduced_motion=True))


def faults(view, size):
    """Text that is cut off, overlaps or spills out of its button, and buttons that cannot be clicked."""
    scene, surface = drawn(view, size)
    texts = [piece for piece in scene.pieces if piece.text]
    buttons = [piece for piece in scene.pieces if piece.target is not None]
    found = [piece for piece in (*texts, *buttons) if not surface.get_rect().contains(piece.rect)]
    found += [(a.text, b.text) for a, b in combinations(texts, 2) if a.rect.colliderect(b.rect)]
    found += [
        (text.text, button.target)
        for text in texts
        for button in buttons
        if text.rect.colliderect(button.rect) and not button.rect.contains(text.rect)
    ]
    if not view.screen:
        found += [piece.text for piece in texts if piece.rect.colliderect(scene.table.layout.area)]
    clickable = {scene.target_at(button.rect.center) for button in buttons}
    return found + [
        b for b in (view.screen.buttons if view.screen else view.toolbar) if b.key not in clickable
    ]


@pytest.mark.parametrize(
    ("size", "text_size"), [((800, 600), 100), ((800, 600), 200), ((1366, 768), 150), ((3840, 2160), 200)]
)
def test_nothing_is_clipped_or_overlaps_on_any_screen(views, size, text_size):
    assert {
        name: found for name, view in views.items() if (found := faults(sized(view, text_size), size))
    } == {}


def longer(text):
    return text + text[: len(text) // 3].replace("{", "").replace("}", "")


def test_a_language_that_is_a_third_longer_fits_with_the_clock_and_the_score(views, monkeypatch):
    class Catalogue(NullTranslations):
        def gettext(self, text):
            return longer(text)

    def labelled(buttons):
        return tuple(replace(button, label=longer(button.label)) for button in buttons)

    def worded(extra):
        if not isinstance(extra, Rows):
            return extra
        return replace(extra, rows=tuple((longer(name), longer(text)) for name, text in extra.rows))

    monkeypatch.setattr(messages, "_catalogue", Catalogue())
    for name in (
        "table",
        "waiting",
        "question",
        "hint",
        "how-to-play",
        "rule",
        "new-game",
        "rules",
        "look",
        "won",
    ):
        view = sized(views[name], 200)
        screen = view.screen and replace(
            view.screen,
            text=longer(view.screen.text),
            buttons=labelled(view.screen.buttons),
            extras=tuple(map(worded, view.screen.extras)),
        )
        view = replace(
            view,
            settings=replace(view.settings, left_handed=True, large_print=True),
            screen=screen,
            toolbar=labelled(view.toolbar),
            reply=Reply(longer(view.reply.text)),
            seconds=36_005,
            score=1234,
        )
        assert faults(view, (800, 600)) == [], name


def test_the_clock_and_the_score_show_even_with_the_largest_text(views):
    view = replace(sized(views["hint"], 200), seconds=3725, score=40)
    shown = " ".join(piece.text for piece in drawn(view)[0].pieces)
    assert "Time 1:02:05" in shown and "Score 40" in shown


@pytest.mark.parametrize("name", ["table", "show-moves", "welcome", "guide", "help"])
def test_long_words_in_any_script_still_fit(views, name):
    view = replace(
        sized(views[name], 200),
        player="王小明 Ελένη " * 4,
        transcript=Transcript(("привет", "x" * 90, "שלום"), ("I_FS", "O", "I_TCE")),
        waiting="blah " * 60,
        reply=Reply("Saved as /" + "a-long-folder/" * 9),
        notice=Notice("The speech model is missing. " * 9, 0.5),
    )
    assert faults(view, (800, 600)) == []


@pytest.mark.parametrize("name", ["table", "question", "menu", "look", "quit"])
def test_text_at_200_per_cent_is_really_twice_the_size_in_the_smallest_window(views, name):
    view = sized(views[name], 200)
    label = (view.screen.buttons if view.screen else view.toolbar)[0].label
    piece = next(piece for piece in drawn(view)[0].pieces if piece.text and label.startswith(piece.text))
    assert piece.rect.height == line_height(32)


def test_every_tag_has_a_plain_name():
    assert set(TAG_NAMES) == {slot.tag for slot in SCHEMA.slots} | {DEALCARD.tag}


def test_the_panel_shows_the_words_their_tags_and_the_reply(views):
    view = replace(views["table"], settings=replace(views["table"].settings, word_tags=True))
    shown = " ".join(piece.text for piece in drawn(view)[0].pieces)
    tags = {TAG_NAMES[tag] for tag in view.transcript.tags if tag != "O"}
    assert tags
    assert all(part in shown for part in (*view.transcript.words, *tags, view.reply.text))


def test_a_win_moves_and_then_comes_to_rest(views):
    scene, surface = drawn(views["table"])
    pictures = set()
    for now in (100.0, 101.0, 103.0, 110.0):
        assert scene.draw(surface, views["won"], now)
        pictures.add(pygame.image.tobytes(surface, "RGB"))
    assert len(pictures) == 4
    assert not scene.draw(surface, views["won"], 111.0)


def test_the_manual_has_a_picture_of_every_screen(views):
    pictured = set(
        re.findall(
            r"images/([\w-]+)\.png", (ROOT / "docs" / "reference" / "screens.md").read_text(encoding="utf-8")
        )
    )
    assert pictured >= set(views)
    assert pictured <= {path.stem for path in (ROOT / "docs" / "images").iterdir()}

from itertools import combinations, product

import numpy as np
import pygame
import pytest

from patience_app.game.cards import FULL_DECK, Card
from patience_app.session.settings import Settings
from patience_app.session.view import Tone
from patience_app.speech.audio import RATE
from patience_app.speech.hearing import Hearing
from patience_app.ui import sounds
from patience_app.ui.table.card_art import INDEX_BAND, card_image
from patience_app.ui.widgets import text
from patience_app.ui.widgets.look import Look
from patience_app.ui.widgets.palette import HIGH_CONTRAST, ORDINARY

PACK = Look.of(Settings(), (800, 600)).pack


def luminance(colour):
    channels = np.array(pygame.Color(colour).normalized[:3])
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return linear @ (0.2126, 0.7152, 0.0722)


def contrast(first, second):
    darker, lighter = sorted((luminance(first), luminance(second)))
    return (lighter + 0.05) / (darker + 0.05)


def test_contrast_is_measured_as_wcag_does():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)


@pytest.mark.parametrize(("palette", "least"), [(ORDINARY, 4.5), (HIGH_CONTRAST, 7)])
def test_every_ink_stands_out_from_every_ground(palette, least):
    brights = (palette.accent, palette.focus, palette.good, palette.warning)
    grounds = (palette.felt, palette.felt_edge, palette.panel, palette.raised, palette.hover, palette.dark)
    pairs = [
        *product((palette.text, palette.quiet, palette.paper, palette.outline, *brights), grounds),
        *product((palette.dark, *palette.inks, *palette.four_inks), [palette.paper]),
    ]
    assert [(pair, contrast(*pair)) for pair in pairs if contrast(*pair) < least] == []


def test_each_card_is_known_by_the_shape_of_its_top_strip_without_colour():
    width = 60
    strips = {}
    for card in FULL_DECK:
        image = card_image(card, width, PACK).subsurface(0, 0, width, round(width * INDEX_BAND))
        strips[card] = pygame.surfarray.array_green(image) < 140
    assert min((strips[a] != strips[b]).sum() for a, b in combinations(FULL_DECK, 2)) >= 10


@pytest.mark.parametrize("rank", range(1, 11))
def test_a_card_has_as_many_separate_pips_as_its_rank(rank):
    for suit in "CDHS":
        field = card_image(Card(rank, suit), 250, PACK).subsurface(15, 80, 220, 190)
        ink = pygame.mask.from_threshold(field, PACK.ink(suit), (30, 30, 30, 255))
        assert len(ink.connected_components(50)) == rank


def test_the_four_colour_pack_prints_each_suit_in_its_own_ink():
    pack = Look.of(Settings(four_colours=True), (800, 600)).pack
    assert len({tuple(card_image(Card(1, suit), 100, pack).get_at((50, 70))) for suit in "CDHS"}) == 4


@pytest.mark.parametrize(
    "words", ["x" * 300, "/a/long/path/" * 9, "你好" * 40, "שלום עולם " * 9, "a\0b \ud800"]
)
def test_any_text_wraps_within_its_width_and_loses_nothing(words):
    lines = text.wrap(words, 20, False, 150)
    assert "".join(lines).replace(" ", "") == words.replace(" ", "")
    assert all(text.text_image(line, 20, "#ffffff").width <= 150 for line in lines)


def test_letters_that_our_font_lacks_come_from_another():
    if not pygame.font.match_font("dejavusans"):
        pytest.skip("Needs the DejaVu fonts")
    shapes = {pygame.image.tobytes(text.text_image(letter, 20, "#ffffff"), "RGBA") for letter in "жяשع\uffff"}
    assert len(shapes) == 5


def test_a_long_line_being_typed_shows_its_end():
    shown = text.ending("the five of hearts on the six of spades", 20, 150)
    assert shown.startswith("…") and shown.endswith("spades")
    assert text.text_width(shown, 20) <= 150


def test_the_recogniser_hears_no_words_in_any_cue(model_folder):
    hearing = Hearing(model_folder)
    for tone in sounds.NOTES:
        cue = np.frombuffer(sounds.chime(tone), np.int16)
        cue = np.interp(np.arange(0, len(cue), sounds.RATE / RATE), np.arange(len(cue)), cue)
        assert hearing.hear(np.pad(cue, RATE // 2).astype(np.int16).tobytes()).words == ()


@pytest.mark.parametrize(("driver", "plays"), [("dummy", True), ("absent", False)])
def test_a_cue_opens_the_speaker_and_is_harmless_without_one(monkeypatch, driver, plays):
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    try:
        sounds.play(Tone.WON)
        assert pygame.mixer.get_init() == ((sounds.RATE, -16, 1) if plays else None)
    finally:
        pygame.mixer.quit()

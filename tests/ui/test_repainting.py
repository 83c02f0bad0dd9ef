from dataclasses import replace

import pygame

from patience_app.game.deals import numbered_game
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import DEAL
from patience_app.session.settings import Settings
from patience_app.session.view import Button, Choice, MicrophoneSign, Reply, Screen, View
from tests.support.window import drawn

VIEW = View(numbered_game(Klondike(), 1), Settings(reduced_motion=True), toolbar=(Button("undo", "Undo"),))


def test_a_still_table_is_not_painted_again():
    scene, surface = drawn(VIEW)
    assert not scene.draw(surface, VIEW, 1.0)


def test_the_meter_repaints_only_itself():
    scene, surface = drawn(VIEW)
    surface.fill("magenta")
    assert scene.draw(surface, replace(VIEW, microphone=MicrophoneSign(level=0.5)), 1.0)
    touched = pygame.mask.from_threshold(surface, "magenta", (1, 1, 1, 255))
    touched.invert()
    assert touched.get_bounding_rects() == [piece.rect for piece in scene.pieces if piece.meter]


def test_repainting_in_parts_leaves_the_same_picture_as_painting_afresh():
    scene, surface = drawn(VIEW)
    for view in (
        replace(VIEW, reply=Reply("A reply that is long enough to take two lines")),
        replace(VIEW, choices=(Choice(1, DEAL, "deal"),), focus=DEAL),
        replace(VIEW, screen=Screen("menu", "Menu", buttons=(Button("back", "Back"),)), focus="back"),
        replace(VIEW, game=VIEW.game.play(DEAL), hint=DEAL),
        replace(VIEW, settings=replace(VIEW.settings, text_size=200, high_contrast=True)),
        VIEW,
    ):
        assert scene.draw(surface, view, 1.0)
        assert pygame.image.tobytes(surface, "RGB") == pygame.image.tobytes(drawn(view)[1], "RGB")


def test_a_chosen_card_lights_up():
    scene, surface = drawn(VIEW)
    before = pygame.image.tobytes(surface, "RGB")
    scene.table.hand.chosen = VIEW.game.table.top(3)
    scene.draw(surface, VIEW, 1.0)
    assert pygame.image.tobytes(surface, "RGB") != before

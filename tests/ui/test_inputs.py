from types import SimpleNamespace

import pygame
import pytest
from pygame import Event

from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import DEAL
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.storage.profiles import throwaway_profile
from patience_app.ui.input.inputs import HOLD_TO_SCAN, Inputs
from tests.support.sitting import DECK, deck_showing
from tests.support.window import SIZE, card_point, drawn

GAME = Game.dealt(Klondike(), DECK)
ON_A_CARD = card_point(SIZE, GAME.table, GAME.table.top(2))
AIM = Event(pygame.MOUSEMOTION, pos=ON_A_CARD)
CLICK = Event(pygame.MOUSEBUTTONDOWN, pos=ON_A_CARD, button=pygame.BUTTON_LEFT)


def key(code, text="", mod=0):
    return Event(pygame.KEYDOWN, key=code, unicode=text, mod=mod)


@pytest.fixture
def session():
    with Session(throwaway_profile(), Launch(game=GAME, welcome=False, background=False)) as session:
        yield session


def send(session, *events, density=1.0):
    scene = drawn(session.view, SIZE)[0]
    inputs = Inputs(session, scene)
    for event in events:
        inputs.handle(event, 0.0, density)
    return inputs, scene


@pytest.mark.parametrize(
    ("events", "scanning"),
    [
        ([key(pygame.K_a, "a")], True),
        ([CLICK], True),
        ([AIM, CLICK], False),
        ([key(pygame.K_z, mod=pygame.KMOD_LCTRL)], False),
        ([key(pygame.K_BACKSPACE)], False),
        ([key(pygame.K_a, "a"), Event(pygame.KEYUP, key=pygame.K_a)], False),
    ],
)
def test_a_held_switch_starts_scanning_but_ordinary_holding_does_not(session, events, scanning):
    inputs, _ = send(session, *events)
    inputs.tick(HOLD_TO_SCAN)
    assert session.view.settings.switch is scanning


def test_a_held_switch_counts_once(session):
    session.keys.start_scanning()
    session.tick()
    send(session, *[key(pygame.K_a, "a"), Event(pygame.TEXTINPUT, text="a")] * 5)
    assert len(session.view.game.moves) == 1


def test_a_digit_is_typed_unless_it_numbers_something(session):
    five = key(pygame.K_5, "5"), Event(pygame.TEXTINPUT, text="5")
    assert send(session, *five)[1].typed == "5"
    session.press("show_moves")
    assert send(session, *five)[1].typed == ""
    assert session.view.game.moves == (DEAL,)


def test_typing_goes_to_the_field_of_a_screen(session):
    session.press("profiles")
    session.press("new_profile")
    send(session, key(pygame.K_1, "1"), Event(pygame.TEXTINPUT, text="1"), Event(pygame.TEXTINPUT, text="王"))
    assert session.view.screen.extras[0].text == "1王"


def test_a_typed_deal_number_replaces_the_one_suggested(session):
    session.press("new_game")
    session.press("choose_deal")
    send(session, *(Event(pygame.TEXTINPUT, text=digit) for digit in "42"), key(pygame.K_RETURN))
    assert session.view.game.number == 42


def test_on_a_hidpi_screen_clicks_in_points_find_cards_in_pixels(session):
    x, y = card_point(SIZE, GAME.table, None)
    click = (
        Event(kind, pos=(x / 2, y / 2), button=1) for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
    )
    send(session, *click, density=2.0)
    assert session.view.game.moves == (DEAL,)


@pytest.mark.parametrize(("gap", "bounce", "deals"), [(0.03, 0.3, 1), (0.5, 0.3, 2), (0.5, 1.0, 1)])
def test_a_switch_that_is_held_and_bounces_on_release_is_one_press(gap, bounce, deals):
    profile, clock = throwaway_profile(), SimpleNamespace(now=0.0)
    for name, value in {"switch": True, "pace": 5.0, "bounce": bounce}.items():
        profile.set_setting(name, value)
    launch = Launch(
        game=Game.dealt(Klondike(), deck_showing("KS KH KD KC 9S 9H 9D")), welcome=False, background=False
    )
    with Session(profile, launch, clock=lambda: clock.now) as session:
        session.tick()
        inputs, up = Inputs(session, drawn(session.view, SIZE)[0]), Event(pygame.KEYUP, key=pygame.K_SPACE)
        for clock.now, event in ((1.0, key(pygame.K_SPACE)), (1.8, up), (1.8 + gap, key(pygame.K_SPACE))):
            inputs.handle(event, clock.now, 1.0)
        assert session.view.game.moves == (DEAL,) * deals


def test_a_switch_that_bounces_as_it_closes_and_is_then_held_is_one_press():
    profile, clock = throwaway_profile(), SimpleNamespace(now=0.0)
    for name in ("switch", "two_switches"):
        profile.set_setting(name, True)
    launch = Launch(
        game=Game.dealt(Klondike(), deck_showing("KS KH KD KC 9S 9H 9D")), welcome=False, background=False
    )
    with Session(profile, launch, clock=lambda: clock.now) as session:
        session.tick()
        inputs = Inputs(session, drawn(session.view, SIZE)[0])
        down, up = key(pygame.K_RETURN), Event(pygame.KEYUP, key=pygame.K_RETURN)
        for clock.now, event in ((1.0, down), (1.01, up), (1.02, down), (1.52, down), (1.58, down)):
            inputs.handle(event, clock.now, 1.0)
        assert session.view.game.moves == (DEAL,)
        inputs.tick(1.1 + HOLD_TO_SCAN)
        assert not session.view.settings.two_switches

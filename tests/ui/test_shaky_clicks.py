"""Bounces, doubled clicks and presses that go on and on, through the real inputs, scene and database."""

from contextlib import closing
from random import Random

import pygame
import pytest
from pygame import Event

from patience_app.game.cards import parse_card
from patience_app.ui.input.inputs import HOLD_TO_SCAN, Inputs
from patience_app.ui.scene import Scene
from tests.support.screens import ROUTES, belongings, on_the_way, take
from tests.support.sitting import Sitting, deck_showing

SIZE = (800, 600)
DOUBLINGS = (0.03, 0.06, 0.15, 0.25)


class Shaky:
    def __init__(self, s, seed=""):
        self.s, self.random = s, Random(seed)
        self.surface, self.scene = pygame.Surface(SIZE, depth=32), Scene(s.view, SIZE)
        self.inputs = Inputs(s.session, self.scene)
        self.draw()

    def draw(self):
        self.scene.draw(self.surface, self.s.view, self.s.now)

    def send(self, kind, after=0.0, **details):
        self.s.now += after
        self.inputs.tick(self.s.now)
        self.inputs.handle(Event(kind, **details), self.s.now, 1.0)

    def button(self, key):
        return next((piece.rect for piece in self.scene.pieces if piece.target == key), None)

    def card(self, name):
        return self.scene.table.layout.rect(parse_card(name)).center

    def click(self, point, after=1.0, tremor=0):
        if tremor:
            point = tuple(part + self.random.randint(-tremor, tremor) for part in point)
            self.send(pygame.MOUSEMOTION, pos=point)
        self.send(pygame.MOUSEBUTTONDOWN, after, pos=point, button=1)
        self.send(pygame.MOUSEBUTTONUP, 0.02, pos=point, button=1)
        self.draw()

    def key(self, code, text="", after=1.0, mod=0):
        self.send(pygame.KEYDOWN, after, key=code, unicode=text, mod=mod)
        if text:
            self.send(pygame.TEXTINPUT, text=text)
        self.send(pygame.KEYUP, 0.02, key=code)

    def go_on(self, press, seconds=600):
        end = self.s.now + seconds
        while self.s.now < end:
            for _ in range(self.random.randint(1, 2)):
                press(self.random.choice(DOUBLINGS))
            self.s.now += self.random.uniform(0.3, self.random.choice((1, 12, 30)))
            self.s.session.tick()
            press(0.0)


@pytest.fixture
def hand():
    with closing(Sitting(deck_showing("AS 5H 6S 6C AD 2C KC"))) as s:
        yield Shaky(s)


def _open_by(device, hand, key):
    """Presses the button, and returns how to press the same again."""
    s = hand.s
    while s.view.screen and not hand.button(key) and hand.button("more") and key != "more":
        seen = s.view.screen
        s.press("more")
        hand.draw()
        if s.view.screen.title.count("(1 of") or s.view.screen == seen:
            break
    if not hand.button(key):
        return None
    number = s.view.screen and next(b.number for b in s.view.screen.buttons if b.key == key)
    if device == "mouse":
        rect = hand.button(key).inflate(-12, -12)
        point = hand.random.randint(rect.left, rect.right), hand.random.randint(rect.top, rect.bottom)
        return lambda after: hand.click(point, after, tremor=4)
    if device == "number" and number:
        return lambda after: hand.key(ord(str(number)), str(number), after)
    while s.view.focus != key:
        hand.key(pygame.K_TAB)
    return lambda after: hand.key(pygame.K_RETURN, after=after)


@pytest.mark.slow
@pytest.mark.parametrize(("place", "route"), ROUTES)
def test_ten_minutes_of_the_press_that_led_here_change_nothing(place, route, home):
    # What is reached by voice is tried from the menu, where it has a button.
    with on_the_way(place, route) as (s, last):
        hand = Shaky(s, route)
        if not (s.screen or hand.button(last) or last.startswith("'") or last in ("", "deal")):
            s.press("menu")
            hand.draw()
        if press := _open_by("mouse", hand, last):
            before = s.view
            press(1.0)
            assert s.view != before
        else:
            # No button leads here, so the pointer lies where it last clicked on the felt.
            take(s, last)
            hand.draw()
            felt = (3, SIZE[1] // 2)

            def press(after):
                hand.click(felt, after, tremor=2)

        s.wait(20)
        before = belongings(s, home)
        hand.go_on(press)
        assert belongings(s, home) == before
        s.session.sleep_on()  # Not every page offers it.
        hand.draw()
        before = belongings(s, home)
        hand.go_on(press)
        assert belongings(s, home) == before


@pytest.mark.parametrize("device", ["enter", "number"])
@pytest.mark.parametrize(
    "route",
    ["menu,settings", "settings,rules", "menu,quit", "menu,restart", "profiles,player Visitor,delete"],
)
def test_ten_minutes_of_the_key_that_led_here_change_nothing(device, route, home):
    with on_the_way("home", route) as (s, last):
        hand, screen = Shaky(s, route), s.screen
        press, before = _open_by(device, hand, last), belongings(s, home)
        press(1.0)
        assert s.screen != screen
        hand.go_on(press)
        assert belongings(s, home) == before


def test_yes_never_appears_under_the_pointer_and_is_taken_once_aimed_at(hand):
    hand.s.move("deal")
    hand.s.press("restart")
    hand.draw()
    usual = hand.button("yes").center
    hand.s.press("no")
    hand.draw()
    hand.scene.clicked_at = usual
    hand.s.press("restart")
    hand.draw()
    assert not hand.button("yes").inflate(30, 30).collidepoint(usual)
    hand.click(hand.button("yes").center)
    assert hand.s.moves == []


@pytest.mark.parametrize("gap", DOUBLINGS)
def test_a_doubled_press_counts_once_and_a_second_press_counts_again(hand, gap):
    stock, undo = hand.scene.table.layout.stock.center, hand.button("undo").center
    for press, counts in (
        (lambda after: hand.click(stock, after, tremor=3), (1, 2)),
        (lambda after: hand.key(pygame.K_d, after=after, mod=pygame.KMOD_CTRL), (3, 4)),
        (lambda after: hand.click(undo, after, tremor=3), (3, 2)),
    ):
        for count in counts:
            press(0.4)
            press(gap)
            assert len(hand.s.moves) == count


def test_a_pointer_that_rests_on_the_stock_still_deals_once_a_question_has_come(hand):
    stock = hand.scene.table.layout.stock.center
    hand.click(stock)
    hand.s.session.type("five of hearts")
    hand.draw()
    assert hand.s.view.choices
    hand.click(stock)
    assert list(map(str, hand.s.view.game.moves)) == ["deal", "deal"]


def test_a_tremor_on_the_switch_makes_one_move(hand):
    hand.s.session.keys.start_scanning()
    hand.s.session.tick()
    for code in (pygame.K_SPACE, pygame.K_SPACE, pygame.K_a, pygame.K_SPACE):
        hand.key(code, after=0.2)
    assert len(hand.s.moves) == 1


def test_doubled_letters_are_typed(hand):
    for letter in "queen":
        hand.key(ord(letter), letter, after=0.01)
    assert hand.scene.typed == "queen"


def test_more_and_a_setting_can_be_pressed_again(hand):
    hand.s.press("help")
    press = _open_by("enter", hand, hand.draw() or "more")
    press(1.0)
    press(0.4)
    assert "(3 of" in hand.s.view.screen.title
    hand.s.press("settings", "scanning")
    press = _open_by("mouse", hand, hand.draw() or "pace")
    press(1.0)
    press(0.4)
    assert hand.s.view.settings.pace == 3.0


@pytest.mark.parametrize("gap", [*DOUBLINGS, 0.5, 2.0])
def test_one_click_plays_a_card_with_one_place_and_not_the_card_beneath(gap):
    with closing(Sitting(deck_showing("9S AH 9H 9D 9C KH KC"))) as s:
        hand = Shaky(s)
        x, top = hand.scene.table.layout.rect(parse_card("AH")).midtop
        for after in (1.0, gap):
            hand.click((x, top + 30), after)
            assert s.moves == ["AH>F"]
        assert any(move.card == s.view.game.table.top(2) for move in s.view.game.table.legal_moves())


@pytest.mark.parametrize(("gap", "moves"), [(0.03, []), (0.06, []), (0.15, ["AD>F"])])
def test_a_double_click_sends_up_a_card_with_two_places_but_a_bounce_does_not(hand, gap, moves):
    point = hand.card("AD")
    hand.click(point)
    hand.click(point, gap)
    assert hand.s.moves == moves


@pytest.mark.parametrize("tremor", [0, 3])
def test_resting_on_the_felt_does_not_start_scanning_but_holding_a_switch_does(hand, tremor):
    felt = (hand.card("5H")[0], SIZE[1] - 20)
    for _ in range(12):
        hand.click(felt, tremor=tremor)
    assert not hand.s.view.settings.switch
    hand.send(pygame.MOUSEBUTTONDOWN, 5.0, pos=felt, button=1)
    hand.inputs.tick(hand.s.now + HOLD_TO_SCAN + 0.1)
    assert hand.s.view.settings.switch


@pytest.mark.parametrize("pointer", [False, True])
def test_two_clicks_at_the_welcome_start_scanning_unless_the_pointer_was_moved_there(pointer):
    with closing(Sitting(welcome=True)) as s:
        hand = Shaky(s)
        if pointer:
            hand.send(pygame.MOUSEMOTION, pos=(3, 300))
        for _ in range(6 if pointer else 2):
            hand.click((3, 300))
        assert s.view.settings.switch is not pointer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patience_app.system import placement
from patience_app.system.placement import Area, Placement, Screens, WindowChange

SMALLEST = (800, 600)
MAIN, BESIDE = Area(0, 0, 1920, 1080), Area(-1280, 200, 1280, 720)
ON_THE_SIDE = Area(-1200, 260, 900, 620)


def test_a_window_stays_on_its_monitor_until_that_has_gone():
    assert Screens([MAIN, BESIDE], SMALLEST).in_sight(ON_THE_SIDE) == ON_THE_SIDE
    assert Screens([MAIN], SMALLEST).in_sight(ON_THE_SIDE) == MAIN.around_centre(900, 620)


def test_the_other_screen_is_reached_and_left_by_the_same_words():
    screens = Screens([MAIN, BESIDE], SMALLEST)
    there = screens.changed(screens.usual(), WindowChange.NEXT_SCREEN)
    assert there.overlap(BESIDE) == there.width * there.height
    assert screens.changed(there, WindowChange.NEXT_SCREEN) == MAIN.around_centre(there.width, there.height)


@given(
    st.builds(Area, *[st.integers(-(10**12), 10**12) | st.integers(-2000, 2000)] * 4),
    st.lists(st.sampled_from(WindowChange)),
)
def test_nothing_stored_or_said_takes_any_of_it_out_of_sight(stored, changes):
    screens = Screens([MAIN, BESIDE], SMALLEST)
    areas = [screens.in_sight(stored)]
    for change in changes:
        areas.append(screens.changed(areas[-1], change))
    for area in areas:
        assert area.width >= 800 and area.height >= 600
        assert area.width * area.height in (area.overlap(MAIN), area.overlap(BESIDE))


def test_a_screen_that_is_too_small_shows_the_top_left():
    assert Screens([Area(0, 0, 640, 480)], SMALLEST).usual() == Area(0, 0, *SMALLEST)


@pytest.mark.parametrize(
    "content", [b"", b"\xff", b"[]", b"7", b'{"x": 1}', b'{"x": 1, "y": 1, "width": NaN, "height": "tall"}']
)
def test_a_damaged_record_is_passed_over_and_replaced(home, content):
    (home / "window.json").write_bytes(content)
    assert placement.remembered() is None
    placement.remember(Placement(ON_THE_SIDE, maximised=True))
    assert placement.remembered() == Placement(ON_THE_SIDE, maximised=True)

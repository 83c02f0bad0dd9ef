import pytest

from tests.support.sitting import deck_showing


def test_the_switch_alone_turns_scanning_on_at_first_launch_and_off_and_on_again(sit):
    s = sit(welcome=True)
    s.session.switch()
    s.session.switch()
    s.scan_to("start", "AS>F", "menu", "settings", "scanning", "switch")
    assert (s.moves, s.view.settings.switch, s.view.focus) == (["AS>F"], False, None)
    for _ in range(5):
        s.session.activate()  # The switch may be the space bar.
    assert s.view.settings.switch


def test_stray_clicks_between_moves_do_not_start_scanning(s):
    for _ in range(3):
        for _ in range(4):
            s.session.switch()
        s.move("deal")
    assert not s.view.settings.switch


def test_scanning_passes_every_move_and_button_at_the_set_pace(s):
    s.press("settings", "scanning", "pace", "switch", "back", "back")
    wanted = [*s.view.game.table.legal_moves(), *(button.key for button in s.view.toolbar)]
    s.session.tick()
    seen = []
    for _ in wanted:
        seen.append(s.view.focus)
        s.wait(1.75)
        assert s.view.focus == seen[-1]
        s.wait(0.25)
    assert sorted(map(str, seen)) == sorted(map(str, wanted))
    assert s.view.focus == seen[0]


def test_a_bouncing_switch_confirms_nothing(s):
    s.session.start_scanning()
    s.scan_to("deal", "menu", "restart")
    s.wait(0.5)
    s.session.switch()
    assert (s.moves, s.screen) == (["deal"], "menu")


def test_a_tremor_on_the_switch_makes_one_move(s):
    s.session.start_scanning()
    s.scan_to("AS>F")
    for _ in range(3):
        s.wait(0.2)
        s.session.switch()
    assert s.moves == ["AS>F"]


def test_the_switch_teaches_as_the_mouse_does(s):
    s.session.start_scanning()
    for _ in range(3):
        before = len(s.moves)
        s.say("zibber")
        if len(s.moves) == before:
            s.scan_to("deal")
    s.say("zibber")
    assert s.moves == ["deal"] * 4


def test_the_keyboard_answers_a_question_and_teaches(sit):
    s = sit(deck_showing("5H 6S 6C KC KH QC 9S"))
    s.say("red five on black six")
    s.session.step(1)
    s.session.step(1)
    second = s.view.choices[1].move
    assert s.view.focus == second
    s.session.activate()
    assert (s.moves, s.lessons) == ([str(second)], ["red five on black six"])


def test_the_focus_stays_on_deal(s):
    while str(s.view.focus) != "deal":
        s.session.step(-1)
    s.session.activate()
    s.session.activate()
    assert s.moves == ["deal", "deal"]


def test_escape_dismisses_then_opens_the_menu_then_closes_it(s):
    s.say("wibble")
    seen = []
    for _ in range(3):
        s.session.back()
        seen.append((s.view.waiting, s.screen))
    assert seen == [("", None), ("", "menu"), ("", None)]


def test_stepping_past_the_slowest_pace_leaves_time_to_step_on(s):
    s.press("settings", "scanning", "pace", "pace", "pace", "switch", "back")
    s.scan_to("scanning", "pace")
    assert s.view.settings.pace == 0.5
    s.wait(4.5)
    assert s.view.focus == "pace"


@pytest.mark.parametrize("by_focus", [False, True])
def test_a_listed_move_is_the_one_made_though_talk_is_about_to_renumber_the_list(s, by_focus):
    s.say("show moves")
    assert s.number_of("AS>F") == 1
    s.speak("put the ten on the table")
    if by_focus:
        s.session.step(1)
        s.session.activate()
    else:
        s.session.pick(1)
    assert (s.moves, s.lessons) == (["AS>F"], [])

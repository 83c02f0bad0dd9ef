from itertools import groupby

import pytest

from patience_app.storage.profiles import create_profile
from patience_app.storage.roster import profile_names
from tests.support.sitting import deck_showing


def test_the_switch_alone_turns_scanning_on_at_first_launch_and_off_and_on_again(sit):
    s = sit(welcome=True)
    s.session.keys.switch()
    s.session.keys.switch()
    s.scan_to("start", "AS>F", "menu", "settings", "scanning", "switch")
    assert (s.moves, s.view.settings.switch, s.view.focus) == (["AS>F"], False, None)
    for _ in range(5):
        s.session.keys.activate()  # The switch may be the space bar.
    assert s.view.settings.switch


def test_stray_clicks_between_moves_do_not_start_scanning(s):
    for _ in range(3):
        for _ in range(4):
            s.session.keys.switch()
        s.move("deal")
    assert not s.view.settings.switch


def _lit_over(s, seconds):
    """What is lit at each quarter of a second."""
    s.session.tick()
    return [(str(s.view.focus), s.wait(0.25))[0] for _ in range(round(seconds * 4))]


def test_scanning_passes_every_move_and_one_stop_for_the_toolbar_at_the_set_pace(s):
    s.press("settings", "scanning", "pace", "switch", "back", "back")
    stays = [(lit, len(list(run)) / 4) for lit, run in groupby(_lit_over(s, 16))][:-1]
    assert stays[0][0] == "AS>F"
    assert sorted(lit for lit, _ in stays[:-1]) == sorted(map(str, s.view.game.table.legal_moves()))
    assert [lit for lit, _ in stays[-2:]] == ["deal", "toolbar"]
    assert stays[0][1] >= 3 and all(2 <= seconds <= 2.25 for _, seconds in stays[1:])


def test_after_a_deal_the_new_cards_move_is_lit_at_once(sit):
    s = sit(deck=deck_showing("3S 3C 5S 5C 7S 7C 9S"))
    s.session.keys.start_scanning()
    while len(s.view.game.table.legal_moves()) == 1:
        s.scan_to("deal")
    assert s.moves and s.view.focus.card == s.view.game.table.waste[-1]


def test_the_toolbar_skips_what_cannot_be_done_and_closes_by_itself(s):
    s.session.keys.start_scanning()
    s.scan_to("toolbar")
    assert list(dict.fromkeys(_lit_over(s, 5))) == ["hint", "menu", "AS>F"]
    s.scan_to("deal", "toolbar")
    assert list(dict.fromkeys(_lit_over(s, 6.5)))[:4] == ["undo", "hint", "menu", "AS>F"]


def test_a_late_press_for_a_deal_undoes_nothing(s):
    s.session.keys.start_scanning()
    s.scan_to("deal")
    while str(s.view.focus) != "deal":
        s.wait(0.25)
    while str(s.view.focus) == "deal":
        s.wait(0.25)
    s.session.keys.switch()
    assert s.moves == ["deal"]


def test_with_two_switches_one_steps_and_the_other_takes(s):
    s.press("settings", "scanning", "two_switches", "back", "back")
    assert set(_lit_over(s, 20)) == {"AS>F"}
    while str(s.view.focus) != "deal":
        s.wait(0.5)
        s.session.keys.switch(second=True)
    s.session.keys.switch()
    assert s.moves == ["deal"]
    s.session.keys.start_scanning()  # As holding either down does.
    assert len(set(_lit_over(s, 20))) > 1


def test_two_switches_end_with_scanning(s):
    s.press("settings", "scanning", "two_switches", "switch")
    assert not (s.view.settings.switch or s.view.settings.two_switches)


def test_a_bouncing_switch_confirms_nothing(s):
    s.session.keys.start_scanning()
    s.scan_to("deal", "menu", "new_game")
    s.wait(0.5)
    s.session.keys.switch()
    assert (s.moves, s.screen) == (["deal"], "menu")


def _ask_to_delete(s):
    create_profile("Kim")
    s.session.keys.start_scanning()
    s.press("profiles", "player Kim", "delete")
    s.session.tick()


@pytest.mark.parametrize("beat", [2.5, 3.5, 4.5, 6.5, 7.5, 9, 14])
def test_a_switch_pressed_at_a_steady_beat_erases_nothing(s, beat):
    _ask_to_delete(s)
    for _ in range(20):
        if s.screen == "delete":
            s.wait(beat)
            s.session.keys.switch()
    assert (s.screen, profile_names()) == ("profile", ["Kim", "Player"])


def test_one_switch_agrees_by_taking_yes_three_times_running(s):
    _ask_to_delete(s)
    s.scan_to("yes", "yes")
    assert "once more" in s.view.reply.text
    s.wait(6)  # The light goes past it.
    s.scan_to("yes", "yes")
    assert profile_names() == ["Kim", "Player"]
    s.scan_to("yes")
    assert profile_names() == ["Player"]


def test_two_switches_aim_and_so_agree_at_once(s):
    s.press("settings", "scanning", "two_switches", "back", "back", "quit")
    s.session.tick()
    for _ in range(3):
        if s.view.focus != "yes":
            s.session.keys.switch(second=True)
    s.session.keys.switch()
    assert s.view.closed


def test_the_switch_teaches_as_the_mouse_does(s):
    s.session.keys.start_scanning()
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
    s.session.keys.step(1)
    s.session.keys.step(1)
    second = s.view.choices[1].move
    assert s.view.focus == second
    s.session.keys.activate()
    assert (s.moves, s.lessons) == ([str(second)], ["red five on black six"])


def test_the_focus_stays_on_deal(s):
    while str(s.view.focus) != "deal":
        s.session.keys.step(-1)
    s.session.keys.activate()
    s.session.keys.activate()
    assert s.moves == ["deal", "deal"]


def test_escape_dismisses_then_opens_the_menu_then_closes_it(s):
    s.say("wibble")
    seen = []
    for _ in range(3):
        s.session.keys.back()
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
        s.session.keys.step(1)
        s.session.keys.activate()
    else:
        s.session.pick(1)
    assert (s.moves, s.lessons) == (["AS>F"], [])

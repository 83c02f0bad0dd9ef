"""The moves of one command are undone together, whatever has happened to the game meanwhile."""

import pytest

from patience_app.storage.profiles import open_profile

RUN = ["deal", "AS>F", "5H>3"]


def play_a_run(s):
    s.say("deal", "ace up and five on six")
    assert s.moves == RUN


def test_a_run_is_undone_and_redone_whole_after_closing(s, sit):
    play_a_run(s)
    for control, moves in (("undo", RUN[:1]), ("redo", RUN)):
        again = sit(None)
        again.press(control)
        assert again.moves == moves


def test_a_run_is_undone_whole_after_another_game(s):
    play_a_run(s)
    s.say("play freecell")
    assert s.view.game.rules.name == "freecell"
    s.say("play klondike", "undo")
    assert s.moves == RUN[:1]


def test_the_same_moves_made_singly_after_a_restart_are_undone_singly(s, sit):
    play_a_run(s)
    s.session.start(s.view.game.restart())
    s.move(*RUN)
    again = sit(None)
    again.press("undo")
    assert again.moves == RUN[:2]


@pytest.mark.parametrize("spoilt", [7, [], [[], ""], [["x"], ""], [[2], "other moves"], [[10**30], None]])
def test_a_spoilt_record_costs_only_the_grouping(s, sit, spoilt):
    play_a_run(s)
    s.close()
    with open_profile(s.name) as profile:
        (deal,) = profile.settings()["moves_undone_together"]
        profile.set_setting("moves_undone_together", {deal: spoilt})
    again = sit(None)
    again.press("undo")
    assert again.moves == RUN[:2]

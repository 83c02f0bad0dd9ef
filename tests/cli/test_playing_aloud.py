"""The real program, in a real window, hearing synthetic speech through a real capture device."""

import pytest

from patience_app.game.cards import format_deck
from patience_app.storage.profiles import read_profile
from patience_app.storage.roster import profile_names
from patience_app.turns.waiting import BREATH
from tests.support.sitting import DECK, EASY_DECK, deck_showing
from tests.support.speech import wait_for
from tests.support.window import point_at_the_stock


def _stored(read):
    with read_profile("Player") as profile:
        return read(profile)


def _moves():
    game = _stored(lambda profile: profile.load_game())
    return [str(move) for move in game.moves] if game else []


def _setting(name):
    return profile_names() and _stored(lambda profile: profile.settings().get(name))


def test_spoken_commands_move_cards_and_a_corrected_phrase_survives_a_restart(desk):
    def decide(*speech):
        desk.say(BREATH, *speech)  # The last line may have come before its utterance had closed.
        line = program.next_line()
        return line["action"], line["moves"]

    program = desk.start("play", "--trace", "--deck", format_deck(DECK))
    assert program.next_line() == {"action": "listening"}
    assert decide("five of hearts on six of spades") == ("execute", ["5H>3"])
    assert decide("ace of spades to the foundation") == ("execute", ["AS>F"])
    assert decide("undo") == ("control", [])
    assert decide("ten of spades", 3.0, "on the jack of diamonds") == ("execute", ["TS>5"])
    assert _moves() == ["5H>3", "TS>5"]

    for made in (3, 4, 5):
        if decide("banana sandwich")[0] != "execute":
            point_at_the_stock(desk)
            desk.xdotool("click", 1)
        wait_for(lambda made=made: _moves()[2:] == ["deal"] * (made - 2), "the deal")
    program.stop()

    program = desk.start("play", "--trace")
    assert program.next_line() == {"action": "listening"}
    assert decide("banana sandwich") == ("execute", ["deal"])
    assert _moves() == ["5H>3", "TS>5", *["deal"] * 4]


def test_a_command_that_is_corrected_aloud_is_one_line_and_one_move(desk):
    program = desk.start("play", "--trace", "--deck", format_deck(deck_showing("AS 5H 6S TS JD 6C KC")))
    assert program.next_line() == {"action": "listening"}
    desk.say("five of hearts on six of spades", "no, the six of clubs", 1.5, "next card", 0.5, "deal")
    lines = [program.next_line() for _ in range(3)]
    assert [(line["action"], *line["moves"]) for line in lines] == [
        ("execute", move) for move in ("5H>6", "deal", "deal")
    ]
    assert _moves() == ["5H>6", "deal", "deal"]


@pytest.mark.slow
def test_voice_alone_goes_from_first_launch_to_a_win_a_changed_setting_and_quitting(desk):
    program = desk.start("--deck", format_deck(EASY_DECK))
    # Without --trace nothing says when it can hear, so the player repeats themselves.
    wait_for(lambda: _setting("welcomed") or desk.say("start playing", 1.5), "the welcome to close")
    desk.say(4.0, "ace of clubs to the foundation", 1.0, "ace of diamonds to the foundation")
    wait_for(lambda: _moves() == ["AC>F", "AD>F"], "two aces")
    desk.say("settings", 1.5, "rules", 1.5, "auto play", 1.5, "go back", 1.5, "go back")
    wait_for(lambda: _setting("auto_play"), "the setting")
    wait_for(lambda: _stored(lambda profile: profile.statistics().won) == 1, "the win")
    desk.say(1.0, "quit the game", 1.5, "yes close patience")
    assert program.wait() == 0

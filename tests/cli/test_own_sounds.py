"""The game's chimes come out of the speaker that the virtual microphone listens to."""

import numpy as np
import soxr

from patience_app.game.cards import format_deck
from patience_app.speech.audio import RATE, to_audio, to_samples
from patience_app.storage.profiles import open_profile, read_profile
from patience_app.ui import sounds
from tests.support.sitting import DECK
from tests.support.speech import clip, mixed, recording


def test_chimes_are_no_commands_and_a_command_is_heard_over_them(desk):
    with open_profile("Player") as profile:
        profile.set_setting("sound", True)
    chimes = [to_audio(soxr.resample(to_samples(sounds.chime(t)), sounds.RATE, RATE)) for t in sounds.NOTES]
    assert all(np.ptp(to_samples(chime)) > 0.1 for chime in chimes)
    program = desk.start("play", "--trace", "--deck", format_deck(DECK))
    assert program.next_line() == {"action": "listening"}

    desk.say(*(part for chime in chimes for part in (chime, 0.6)), 1.0)
    # The second command begins while the first one's card glides and its chime rings.
    desk.say(
        mixed(clip("ace of spades to the foundation"), recording(*chimes)),
        0.3,
        "five of hearts on six of spades",
    )
    played = []
    while len(played) < 2:
        line = program.next_line()
        assert line["action"] in ("execute", "ignore"), line
        played += line["moves"]
    assert played == ["AS>F", "5H>3"]
    with read_profile("Player") as profile:  # The second move has yet to stand.
        assert [lesson.frame.name for lesson in profile.lessons().values()] == ["movecard"]

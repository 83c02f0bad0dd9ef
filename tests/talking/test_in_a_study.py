from dataclasses import replace

import pytest

from patience_app.storage.profiles import open_profile
from tests.support.study import PLAN, Linked
from tests.support.talking import StandInVoice


@pytest.mark.parametrize("speech", [False, True])
def test_a_study_is_silent_unless_the_researcher_asks_and_then_words_no_move(speech):
    voice = StandInVoice()
    with Linked(plan=replace(PLAN, speech=speech), voice=voice) as s:
        voice.clock = lambda: s.now
        s.wait(1)
        s.press("record", "yes", "talk_to_me")
        s.wait(60)
        s.say("that one up")
        s.wizard("AS>F")
        s.wait(5)
        assert s.moves == ["AS>F"]
    said = " ".join(voice.said)
    assert ("May we record you?" in said, "Column 1 is empty." in said) == (speech, speech)
    assert "to the foundation" not in said and bool(said) == speech


def test_a_carers_game_speaks_as_its_player_has_chosen():
    with open_profile("Kim") as profile:
        profile.set_setting("speech", "brief")
    with Linked("Kim", plan=None, voice=(voice := StandInVoice())) as s:
        s.wait(1)
    assert "May your carer listen?" in voice.said[0]

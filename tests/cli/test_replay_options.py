import json

import pytest

from patience_app.game.cards import FULL_DECK, format_deck
from patience_app.storage.profiles import open_profile
from tests.support.corpora import write
from tests.support.corpus import run
from tests.support.make_clips import clip_path

DECK = {"deck": format_deck(FULL_DECK)}


def test_a_replay_is_heard_in_the_profiles_language_unless_another_is_given(tmp_path):
    def action(name, *options):
        with open_profile(name) as profile:
            profile.set_setting("language", "nl")
        return json.loads(run("replay", file, "--json", "--profile", name, *options).stdout)["action"]

    file = write(tmp_path / "a.jsonl", [DECK, {"say": "nieuwe kaart", "move": "deal"}])
    assert (action("Anna"), action("Ann", "--lang", "en")) == ("execute", "ignore")


@pytest.mark.parametrize("command", [("replay", "--profile", "Ann"), ("evaluate",)])
@pytest.mark.parametrize(
    ("clip", "cause"),
    [
        ({"audio": "a.jsonl"}, "as sound"),
        ({"audio": str(clip_path("deal")), "start": 60}, "no sound between"),
    ],
)
def test_a_bad_clip_names_its_line_before_anything_is_learned(tmp_path, home, command, clip, cause):
    file = write(tmp_path / "a.jsonl", [DECK, {"say": "deal", "move": "deal"}, clip | {"move": "deal"}])
    refusal = run(*command, file).stderr
    assert "a.jsonl, line 3" in refusal and cause in refusal
    assert not list(home.rglob("*.db"))

"""Damage that SQLite cannot see costs one lesson or its tags, as it does in play."""

import json
import sqlite3
from contextlib import closing

import pytest

from patience_app.research.review.collection import open_player
from patience_app.research.review.review import Review
from patience_app.storage.profiles import profile_folder
from tests.support.corpus import make_profile, run


def garble(change):
    make_profile()
    with closing(sqlite3.connect(profile_folder("Ann").database)) as db, db:
        db.execute(f"UPDATE {change}")


@pytest.mark.parametrize("change", ["slots = replace(slots, 'suit', 'suix')", "frame = 'movecarx'"])
def test_a_garbled_meaning_is_left_out(tmp_path, change):
    garble(f"lessons SET {change} WHERE id = 1")
    assert "Of 5 utterances" in run("export", "--format", "conll", tmp_path).output
    assert json.loads(run("evaluate", "Ann", "--folds", 2, "--jobs", 1, "--json").stdout)["utterances"] == 4


@pytest.mark.parametrize("tags", ["'[]'", "replace(tags, 'I_FS', 'I_FX')"])
def test_garbled_tags_are_proposed_afresh(tags):
    garble(f"corrections SET tags = {tags} WHERE lesson = 2")
    with open_player("Ann") as collection:
        review = Review(collection)
        review.go_to(1)
        assert (len(review.annotation.tags), review.annotation.tags_by) == (5, "machine")

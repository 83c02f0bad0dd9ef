"""The main figures of docs/figures.md hold, on some of the replays that they come from."""

from pathlib import Path

import pytest

from benchmarks.learning import FIGURES, marks, play, row

PLAYERS = Path(__file__).parent / "players"


def figures(name, language="en", blank=False):
    results = play(PLAYERS / f"{name}.jsonl", language, blank, keep=False)
    return dict(zip(FIGURES, row(name, list(marks(results)))[1:], strict=True))


@pytest.mark.parametrize(("name", "language"), [("en-plain", "en"), ("nl-paper", "nl")])
def test_ordinary_phrasing_is_played_from_the_start(name, language):
    found = figures(name, language)
    assert found["first_50"] >= 0.95
    assert found["wrong"] == 0


@pytest.mark.parametrize("name", ["invented", "nl-drift"])
def test_a_blank_profile_learns_any_words_and_follows_their_changes(name):
    found = figures(name, blank=True)
    assert found["first_50"] >= 0.7
    assert min(found["hands_free"], found["deals"], found["offered"]) >= 0.97
    assert min(found["refused"], found["tags"]) >= 0.9
    assert found["wrong"] == 0

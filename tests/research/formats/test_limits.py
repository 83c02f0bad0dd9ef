"""A corpus past a limit is refused by counting. Each here has a fault, which parsing it would meet first."""

import json

import pytest

from tests.support.corpora import write
from tests.support.corpus import run

MANY, LONG = 50_001, "a " * 150
UTTERANCES, LINES, WORDS = "over 50,000 utterances", "over 50,000 lines", "over 600,000 words"
FAULT = "fault\n"
DEALS = {"action_frame": "dealcard()", "tags": ["X"]}


def _lines(fields, count):
    return (json.dumps(fields) + "\n") * count


@pytest.mark.parametrize(
    ("file", "text", "limit"),
    [
        ("a.conll", lambda: FAULT + "a\tO\n\n" * MANY, UTTERANCES),
        ("a.conll", lambda: FAULT + "# goal = a\na\tO\n" * MANY, UTTERANCES),
        ("a.conll", lambda: FAULT + ("a\tO\n" * 150 + "\n") * 4001, WORDS),
        ("a.jsonl", lambda: FAULT * MANY, LINES),
        ("a.jsonl", lambda: _lines({"say": LONG}, 4001), WORDS),
        ("x/a.jsonl", lambda: FAULT * MANY, UTTERANCES),
        ("x/metadata.jsonl", lambda: FAULT * MANY, UTTERANCES),
        ("x/metadata.jsonl", lambda: _lines(DEALS | {"transcription": LONG}, 4001), WORDS),
        ("x/utt2action_frame", lambda: FAULT * MANY, UTTERANCES),
        ("x/a.TextGrid", lambda: '"spoken"\n' * MANY, UTTERANCES),
    ],
)
def test_evaluate_names_the_limit_and_the_remedy(tmp_path, file, text, limit):
    write(tmp_path / file, text())
    refusal = run("evaluate", tmp_path / file.partition("/")[0]).stderr
    assert limit in refusal
    assert "Evaluate a part" in refusal or "Split it" in refusal


def test_replay_has_the_same_limits(tmp_path):
    assert LINES in run("replay", write(tmp_path / "a.jsonl", FAULT * MANY)).stderr


@pytest.mark.parametrize("text", [FAULT + "a\tO\n\n" * 50_000, ("a\n" * 150 + "\n") * 4000], ids=range(2))
def test_a_file_at_a_limit_is_parsed(tmp_path, text):
    assert "line 1" in run("evaluate", write(tmp_path / "a.conll", text)).stderr

"""Whatever has happened to a corpus, `patience evaluate` gives scores or says what is wrong."""

import json
import os
import random

import pytest
from click.testing import CliRunner

from grammar_learner.evaluation.learners import Method
from patience_app.cli.main import main
from tests.support.corpora import flights, write

ROUNDS = 40
STRAYS = [b"", b"\0", b"\xff", b"\n\n", b"\r", b"\t", b" ", b"#", b"*", b"-", b"9", b"<", b"&", "é".encode()]
FIELDS = {
    "from_suit": ["h", "S", ""],
    "from_value": ["1", "13", "0"],
    "from_hand": ["1", ""],
    "target_suit": ["c", "*", ""],
    "target_fieldcol": ["7", ""],
    "target_foundation": ["2", ""],
}


def _damaged(data, rng):
    for _ in range(rng.randint(1, 3)):
        at, elsewhere = rng.randint(0, len(data)), rng.randint(0, len(data))
        stray = rng.choice([*STRAYS, data[elsewhere : elsewhere + 30]])
        data = data[:at] + stray + data[at + rng.choice([0, 0, 1, 8, len(data)]) :]
    return data


def _is_scored(corpus, learner):
    arguments = ["evaluate", str(corpus), "--learner", learner, "--folds", "2", "--jobs", "1", "--json"]
    done = CliRunner().invoke(main, arguments, catch_exceptions=False)
    if done.exit_code:
        assert done.stderr.startswith("Error: ")
    else:
        assert 0 <= json.loads(done.stdout)["frame_f"] <= 1
    return not done.exit_code


def test_damaged_conll(tmp_path):
    rng, path, scored = random.Random(0), tmp_path / "a.conll", set()
    for _ in range(2 * ROUNDS):
        path.write_bytes(_damaged(flights(4).encode(), rng))
        scored.add(_is_scored(path, rng.choice(list(Method)).value))
    assert scored == {True, False}


def test_damaged_patcor(tmp_path):
    rng, scored = random.Random(0), set()
    for _ in range(ROUNDS):
        files = []
        for number in range(3):
            data = "".join(f"<{name}>{rng.choice(values)}</{name}>" for name, values in FIELDS.items())
            xml = (
                '<?xml version="1.0" encoding="utf-8"?>'
                f"<f><thisframe>{rng.choice(['movecard', 'dealcard'])}</thisframe><data>{data}</data></f>"
            )
            for name, text in (("transcription.txt", "leg de rode boer"), ("framedescription.xml", xml)):
                files.append(write(tmp_path / "pp1" / "1.pjt" / f"move_{number}_1_{name}", text))
        victim = rng.choice(files)
        victim.write_bytes(_damaged(victim.read_bytes(), rng))
        scored.add(_is_scored(tmp_path, rng.choice(["weak", "slots", "frame"])))
    assert scored == {True, False}


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="This system has no named pipes.")
def test_a_pipe_is_refused_since_it_cannot_be_read_twice(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert "is a pipe" in CliRunner().invoke(main, ["evaluate", str(tmp_path / "pipe")]).stderr

import json
import re

import pytest
import soundfile
from click.testing import CliRunner

from grammar_learner.examples import Example, Utterance
from patience_app.cli.main import main
from patience_app.language.frames import control_frame
from patience_app.research.formats.replay import replay_corpus
from patience_app.speech.audio import RATE, to_samples
from patience_app.speech.hearing import Hearing
from patience_app.storage.profiles import open_profile
from tests.support.corpora import Page, flights, replay_lines, write
from tests.support.speech import clip

FRAME_KEYS, TAG_KEYS = {"frame_f", "frame_correctness"}, {"tag_accuracy", "chunk_f"}


def _evaluate(*arguments):
    return CliRunner().invoke(main, ["evaluate", "--jobs", "1", *map(str, arguments)], catch_exceptions=False)


def _json(*arguments):
    done = _evaluate(*arguments, "--json")
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


def _untagged(commands):
    return [{key: value for key, value in line.items() if key != "tags"} for line in replay_lines(commands)]


@pytest.mark.parametrize("learner", ["frame", "slots", "crf", "memory", "majority", "weak"])
def test_json_has_the_measures_that_suit_each_learner(tmp_path, learner):
    training, test = write(tmp_path / "a.txt", flights()), write(tmp_path / "b.txt", flights(7, seed=1))
    result = _json(training, "--learner", learner, "--test", test)
    keys = FRAME_KEYS if learner in ("frame", "slots") else FRAME_KEYS | TAG_KEYS
    assert result.keys() & (FRAME_KEYS | TAG_KEYS) == keys
    assert all(0 <= result[key] <= 1 for key in keys)
    assert result["utterances"] == 7


def test_ten_folds_are_the_default_and_print_as_tables(tmp_path):
    printed = _evaluate(write(tmp_path / "a.conll", flights()), "--learner", "CRF").stdout
    assert printed.startswith("crf on a.conll: 10-fold cross-validation (80 test utterances)")
    assert re.search(r"Chunk F +1\.000", printed)
    assert "Edit overhead" in printed


def test_a_replay_without_tags_scores_the_same_frames(tmp_path):
    tagged = _json(write(tmp_path / "a.jsonl", replay_lines(40)), "--folds", 2)
    plain = _json(write(tmp_path / "b.txt", _untagged(40)), "--folds", 2)
    assert plain["frame_f"] == tagged["frame_f"] > 0.7
    assert tagged.keys() - plain.keys() == TAG_KEYS


def test_audio_is_read_from_its_transcript_with_no_model(tmp_path):
    soundfile.write(tmp_path / "said.wav", to_samples(clip("ten of spades")), RATE)
    deck, spoken = replay_lines(1)[0], {"audio": "said.wav", "move": "deal"}
    written = write(tmp_path / "a.jsonl", [deck, *[spoken | {"transcript": "next"}] * 2])
    assert len(_json(written, "--folds", 2)["folds"]) == 2
    assert "model" in _evaluate(written, "--listen").stderr
    assert "model" in _evaluate(write(tmp_path / "b.jsonl", [deck, spoken])).stderr


def test_audio_with_no_transcript_is_recognised(tmp_path, model_folder):
    soundfile.write(tmp_path / "said.wav", to_samples(clip("ten of spades")), RATE)
    path = write(tmp_path / "a.jsonl", [replay_lines(1)[0], *[{"audio": "said.wav", "move": "deal"}] * 2])
    heard = replay_corpus(path, lambda: Hearing(model_folder)).items[0].example.utterance
    assert heard.words == ("ten", "of", "spades")
    assert _json(path, "--folds", 2, "--model", model_folder)["frame_correctness"] == 1


def test_a_profile_is_evaluated_by_name_while_it_is_in_use(tmp_path):
    items = replay_corpus(write(tmp_path / "a.jsonl", _untagged(90)), pytest.fail).items
    with open_profile("Zoë") as profile:
        for item in items:
            profile.add_lesson(item.example, None)
        profile.add_lesson(Example(Utterance.typed("oops"), control_frame("undo")), None)
        result = _json("zoë", "--folds", 3)
    assert (result["corpus"], result["utterances"]) == ("Zoë", 90)
    assert result["slot_precision"] > 0.9 > result["slot_recall"] > 0.5


def test_a_folder_of_replays_has_a_curve_for_each(tmp_path):
    for name in ("ann", "bo"):
        write(tmp_path / f"{name}.jsonl", replay_lines(9))
    assert list(_json(tmp_path, "--curve", "--learner", "majority")["curves"]) == ["ann", "bo"]


def test_patcor_has_a_curve_for_each_participant(tmp_path):
    moving = "<f><thisframe>movecard</thisframe><data><from_suit>{}</from_suit></data></f>"
    moves = [("nieuwe kaart", "<f/>"), ("leg harten", moving.format("h")), ("leg ruiten", moving.format("d"))]
    for player, count in (("pp1", 70), ("pp2", 60)):
        for number in range(count):
            stem = tmp_path / player / "1.pjt" / f"move_{number}_1"
            for name, text in zip(
                ("transcription.txt", "framedescription.xml"), moves[number % 3], strict=True
            ):
                write(stem.with_name(f"{stem.name}_{name}"), text)
    result = _json(tmp_path, "--curve")
    sizes = {player: [point["training"] for point in curve] for player, curve in result["curves"].items()}
    assert sizes == {"pp1": [10, 20], "pp2": [10]}
    assert result["frame_f"] > 0.8


def test_the_report_stands_alone_and_keeps_text_as_text(tmp_path):
    corpus = write(tmp_path / "$a_$ & b", flights().replace("-from", "-<script>"))
    assert _json(corpus, "--learner", "majority", "--curve", "--report", tmp_path / "new" / "out")["curves"]
    page = Page(tmp_path / "new" / "out" / "index.html")
    assert page.elements.count("svg") == 3
    assert "script" not in page.elements
    assert "<script>" in page.text
    assert all(link.startswith("#") for link in page.links)

"""Each format is opened by a reader that is not ours, where a light one exists."""

import json
from dataclasses import astuple
from itertools import pairwise

import conllu
import kaldiio
import pytest
import soundfile
from praatio import textgrid

from patience_app.game.cards import format_deck
from patience_app.research.replay.script import read_replay
from patience_app.research.study.visit import Condition
from patience_app.speech.audio import read_audio
from patience_app.storage.commands import Attempt, Outcome
from patience_app.storage.profiles import open_profile
from tests.support.corpus import (
    AWKWARD,
    AWKWARD_WORDS,
    GAME,
    ON_ONE_LINE,
    json_lines,
    make_participant,
    make_profile,
    run,
)
from tests.support.speech import clip
from tests.support.stored import noise

STUDY = ("--study", "pilot")


@pytest.fixture
def ann():
    make_profile()


@pytest.fixture
def pilot():
    # One id is the start of the other, which is what upsets Kaldi's sorting.
    make_participant("P1")
    make_participant("P1 0", Condition.NOT_TOLD)


def sentences(folder):
    return conllu.parse((folder / "commands.conll").read_text(encoding="utf-8"), fields=["word", "tag"])


def grid(path):
    return textgrid.openTextgrid(str(path), includeEmptyIntervals=True, reportingMode="error")


def labels(of, tier):
    return [entry.label for entry in of.getTier(tier).entries if entry.label]


def kaldi_tables(folder):
    """With the checks of Kaldi's validate_data_dir.sh."""
    tables = {}
    for path in filter(lambda path: path.is_file() and path.name != "about-kaldi.json", folder.iterdir()):
        rows = [line.split(" ", 1) for line in path.read_text(encoding="utf-8").splitlines()]
        assert [key for key, _ in rows] == sorted({key for key, _ in rows}, key=str.encode)
        tables[path.name] = dict(rows)
    pairs = list(tables["utt2spk"].items())
    assert pairs == [(key, speaker) for speaker, keys in tables["spk2utt"].items() for key in keys.split()]
    assert list(tables["text"]) == list(tables["utt2spk"])
    assert not {"<s>", "</s>", "#0"} & set(" ".join(tables["text"].values()).split())
    if "wav.scp" in tables:
        assert list(tables["segments"]) == list(tables["utt2dur"]) == list(tables["text"])
        segments = [line.split() for line in tables["segments"].values()]
        assert {recording for recording, _, _ in segments} == set(tables["wav.scp"])
        assert all(float(start) < float(end) <= float(tables["reco2dur"][r]) for r, start, end in segments)
    return tables


def kaldi_audio(folder):
    loaded = kaldiio.load_scp(str(folder / "wav.scp"), segments=str(folder / "segments"))
    return {key: loaded[key][1].tobytes() for key in loaded}


def test_conll_says_whose_each_transcript_and_tag_is(ann, export):
    found = sentences(export("conll"))
    assert [(one.metadata["transcript_by"], one.metadata["tags_by"]) for one in found] == [
        ("machine", "machine"),
        ("person", "person"),
        ("person", "machine"),
        ("person", "machine"),
        ("machine", "machine"),
    ]
    assert [token["tag"] for token in found[2]] == ["I_FV", "O", "I_FS", "O", "I_TV", "O", "I_TS"]
    assert [one.metadata["move_by"] for one in found] == ["person", "person", "machine", "person", "person"]
    assert found[1].metadata["heard"] == "read five on black six"
    assert (found[3].metadata["text"], found[3].metadata["goal"]) == (ON_ONE_LINE, "dealcard")
    assert tuple(token["word"] for token in found[3]) == AWKWARD_WORDS


def test_a_profiles_export_names_the_speech_models_that_heard_it(ann, export):
    with open_profile("Ann") as profile:
        for profile.speech_model in ("", "vosk-x", "vosk-x"):
            profile.log_command(Attempt(Outcome.PLAYED))
    about = json.loads((export("conll") / "about-conll.json").read_text("utf-8"))
    scored = json.loads(run("evaluate", "Ann", "--folds", 2, "--json", "--jobs", 1).stdout)["about"]
    assert about["speech_model"] == scored["speech_model"] == "not recorded, vosk-x"


def test_evaluate_reads_the_conll(ann, export):
    file = export("conll") / "commands.conll"
    result = run("evaluate", file, "--test", file, "--learner", "memory", "--json", "--jobs", 1)
    assert json.loads(result.stdout)["tag_accuracy"] == 1


def test_a_lesson_has_a_textgrid_beside_its_audio(ann, export):
    folder = export("textgrid")
    found = grid(folder / "ann-000004.TextGrid")
    assert [tuple(entry) for entry in found.getTier("transcript").entries] == [(0, 0.5, ON_ONE_LINE)]
    assert [labels(found, tier) for tier in ("transcript_by", "tags_by")] == [["person"], ["machine"]]
    assert read_audio(folder / "ann-000004.wav") == noise(4)
    assert labels(grid(folder / "ann-unrecorded.TextGrid"), "id") == [f"ann-00000{n}" for n in (3, 5, 6)]


def test_a_visit_is_one_textgrid_with_its_gaps_and_moves(pilot, export):
    folder = export("textgrid", *STUDY)
    found = grid(folder / "p10-r001.TextGrid")
    assert found.maxTimestamp == soundfile.info(folder / "p10-r001.wav").duration == 10
    intervals = found.getTier("transcript").entries
    assert all(one.end == other.start for one, other in pairwise(intervals))
    assert [tuple(one) for one in intervals if one.label] == [
        (0, 1.6, "ace of spades up"),
        (1.6, 3.25, "nice weather"),
        (5.25, 6.25, "next"),
        (7.75, 10, "red five on black six"),
    ]
    assert (4, 5, "paused") in map(tuple, found.getTier("gaps").entries)
    assert (labels(found, "marks"), set(labels(found, "condition"))) == (["talk", "undone"], {"not-told"})
    assert labels(found, "moves_made")[1:] == [
        "deal by wizard, undone",
        "5H>3 by learner",
        "deal by participant",
    ]


def test_kaldi_keeps_utterances_without_audio_apart(ann, export):
    folder = export("kaldi")
    tables = kaldi_tables(folder)
    assert kaldi_audio(folder) == {f"ann-00000{n}": noise(n) for n in (1, 2, 4)}
    assert tables["text"]["ann-000004"] == " ".join(AWKWARD_WORDS)
    assert tables["utt2transcript"]["ann-000004"] == ON_ONE_LINE
    assert list(tables["utt2transcript_by"].values()) == ["machine", "person", "person"]
    assert len(kaldi_tables(folder / "unrecorded")["text"]) == 3


def test_kaldi_cuts_a_study_from_whole_visits(pilot, export):
    folder = export("kaldi", *STUDY)
    assert list(kaldi_tables(folder)["spk2utt"]) == ["p1", "p10"]
    assert kaldi_audio(folder)["p10-000003"] == noise(2, 80_000)[8000:40_000]


def test_audiofolder_keeps_a_transcript_to_the_letter(ann, export):
    folder = export("audiofolder")
    rows = json_lines(folder / "metadata.jsonl")
    assert [read_audio(folder / row["file_name"]) for row in rows] == [noise(n) for n in (1, 2, 4)]
    assert rows[2]["transcription"] == AWKWARD
    # Arrow needs one type for each column.
    assert len({tuple((key, type(value)) for key, value in row.items()) for row in rows}) == 1
    assert len(json_lines(folder / "unrecorded.jsonl")) == 3


def test_a_replay_cuts_the_audio_exactly_and_keeps_guesses_out_of_the_answer_key(ann, export):
    file = export("replay") / "ann.jsonl"
    game, *turns = read_replay(file)
    assert game == GAME
    assert [str(turn.move) for turn in turns] == ["AS>F", "5H>3", "deal", "TS>5", "deal", "4S>3"]
    assert [read_audio(*astuple(turns[n].said)) for n in (0, 1, 4)] == [noise(n) for n in (1, 2, 4)]
    assert (turns[2].said, turns[5].said) == (None, "black four on the left")
    assert [turns[n].transcript for n in (0, 4)] == [None, AWKWARD]
    assert [turn.tags is not None for turn in turns] == [False, True, False, False, False, False]


def test_a_study_replay_has_the_moves_that_stood_and_the_talk(pilot, export):
    _, *lines = json_lines(export("replay", *STUDY) / "p1.jsonl")
    assert [(line.get("heard"), line["move"], line.get("move_by")) for line in lines] == [
        ("ace of spades up", "AS>F", "person"),
        ("nice weather", None, None),
        ("red five on black six", "5H>3", "machine"),
        (None, "deal", None),
    ]


def test_a_replayed_profile_exports_a_replay_that_plays_the_same(tmp_path, export, model_folder):
    for name, phrase in (("a.wav", "ace of spades to the foundation"), ("b.wav", "red five on black six")):
        soundfile.write(tmp_path / name, memoryview(clip(phrase)).cast("h"), 16_000)
    lines = [
        {"deck": format_deck(GAME.deck)},
        {"audio": "a.wav", "move": "AS>F"},
        {"say": "ten of spades on jack of diamonds", "move": "deal"},  # Played, undone and put right.
        {"audio": "b.wav", "move": "5H>3"},
        {"say": "four of spades on five of hearts", "move": "4S>3"},
    ]
    (file := tmp_path / "game.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert run("replay", file, "--profile", "Ann", "--model", model_folder).exit_code == 0
    exported = export("replay") / "ann.jsonl"
    assert [line["move"] for line in json_lines(exported)[1:]] == ["AS>F", "deal", "5H>3", "4S>3"]
    played = run("replay", exported, "--json", "--model", model_folder).stdout.splitlines()
    moves = [json.loads(line)["moves"][:1] for line in played]
    assert (moves[0], *moves[-2:]) == (["AS>F"], ["5H>3"], ["4S>3"])


@pytest.mark.parametrize("format_name", ["conll", "textgrid", "kaldi", "audiofolder", "replay"])
def test_the_words_are_exported_once_the_audio_is_forgotten(ann, export, format_name):
    with open_profile("Ann") as profile:
        profile.forget_audio()
    files = [path for path in export(format_name).rglob("*") if path.is_file()]
    assert not [path for path in files if path.suffix == ".wav" or path.name == "metadata.jsonl"]
    assert any("Red five on black six." in path.read_text(encoding="utf-8") for path in files)

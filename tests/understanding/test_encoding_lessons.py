"""Lessons are encoded again from their audio, since the encoder's rows are never stored."""

import json
import sqlite3
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from grammar_learner.packing import unpack
from patience_app.cli.main import main
from patience_app.game.games.klondike import Klondike
from patience_app.language.pack import load_language
from patience_app.research.formats.corpora import profile_corpus
from patience_app.speech import shared_encoder as sharing
from patience_app.speech.encoder import Encoder
from patience_app.speech.shared_encoder import SHA256, loaded_encoder, shared_encoder
from patience_app.storage.corrections import Correction
from patience_app.storage.profile import Profile
from patience_app.storage.profiles import open_profile, profile_folder
from patience_app.teaching import encoding
from patience_app.teaching.lessons import Lesson, Standing
from patience_app.teaching.tutor import Tutor
from tests.support.speech import wait_for
from tests.support.stored import holding, install, lesson, noise, teach

WORDS = ["flip", "twist", "turn", "dig", "more", "again", "next", "spin", "roll"]


@contextmanager
def sitting(name="Ann", background=False):
    with (
        open_profile(name) as profile,
        closing(Tutor(profile, load_language("en"), blank=True, background=background)) as tutor,
    ):
        yield tutor


def encoded(tutor):
    return [example.utterance.encoded is not None for example in tutor.lessons.examples]


def stored_with_encoder():
    with open_profile("Ann") as profile:
        return SHA256 in unpack(profile.load_model())[1]["stamp"]


def move_to(monkeypatch, folder):
    """A new process, on a computer that has this encoder or none."""
    monkeypatch.setenv("PATIENCE_ENCODER", str(folder or ""))
    monkeypatch.setattr(sharing, "_shared", sharing._Shared())


@pytest.fixture
def ann():
    """Taught and trained without an encoder."""
    teach("Ann", *WORDS)
    with sitting() as tutor:
        tutor.catch_up()


def test_the_first_format_has_its_lesson_encoded(home, with_encoder):
    install(home, Path(__file__).parents[1] / "storage" / "format-1.db", "Zoë")
    encoder = shared_encoder()
    with sitting("Zoë") as tutor:
        tutor._encode(wait=True)  # Its made-up sound is too narrow to train on.
        (example,) = tutor.lessons.examples
        assert np.array_equal(example.utterance.encoded, encoder.encode(bytes(range(64))))
        tutor.forget_audio()


def test_a_profile_is_trained_again_only_when_an_encoder_comes_or_goes(ann, encoder_folder, monkeypatch):
    for folder, trainings in [(encoder_folder, 1), (encoder_folder, 0), (None, 1), (None, 0)]:
        move_to(monkeypatch, folder)
        shared_encoder()
        with sitting() as tutor:
            assert tutor.learner.model.sounds is not None
            tutor.catch_up()
            assert (tutor.version, encoded(tutor)) == (trainings, [bool(folder)] * len(WORDS))
        assert stored_with_encoder() == bool(folder)


def test_the_window_reads_a_few_recordings_at_a_time_and_encodes_elsewhere(ann, with_encoder, monkeypatch):
    threads, reads = set(), []

    def noting(method, note):
        return lambda *given: (note(threading.current_thread()), method(*given))[1]

    monkeypatch.setattr(Encoder, "__init__", noting(Encoder.__init__, threads.add))
    monkeypatch.setattr(Encoder, "encode", noting(Encoder.encode, threads.add))
    monkeypatch.setattr(Profile, "audio", noting(Profile.audio, reads.append))
    with sitting(background=True) as tutor:

        def frame():
            before = len(reads)
            assert tutor.ready  # The stored model serves meanwhile.
            assert len(reads) - before <= encoding.AT_ONCE
            return tutor.version

        wait_for(frame)
        assert all(encoded(tutor))
    assert reads == [threading.current_thread()] * len(WORDS)
    assert threads and threading.current_thread() not in threads
    assert stored_with_encoder()


def test_a_lesson_in_memory_is_encoded_when_the_encoder_arrives(encoder_folder, monkeypatch):
    with sitting() as tutor:
        tutor.learn(Lesson(lesson("flip", 1), noise(1), Standing.BELIEVED))
        tutor.catch_up()
        version = tutor.version
        move_to(monkeypatch, encoder_folder)
        shared_encoder()
        tutor.catch_up()
        assert (encoded(tutor), tutor.version) == ([True], version + 1)


def test_forgetting_does_not_leave_out_a_lesson_that_was_being_encoded(with_encoder):
    shared_encoder()
    with sitting("Bob", background=True) as tutor:
        tutor.learn(Lesson(lesson("flip", 1), noise(1), Standing.BELIEVED))
        assert not tutor.ready
        tutor.forget([])
        tutor.catch_up()
        assert encoded(tutor) == [True]


def test_a_damaged_recording_costs_only_its_own_rows_and_a_correction_none(ann, with_encoder):
    with open_profile("Ann") as profile:
        profile.correct(2, Correction("twirl"))
    with closing(sqlite3.connect(profile_folder("Ann").database)) as db, db:
        db.execute("UPDATE recordings SET flac = x'0123' WHERE lesson = 1")
    expected = [False] + [True] * (len(WORDS) - 1)
    assert [item.example.utterance.encoded is not None for item in profile_corpus("Ann").items] == expected
    with sitting() as tutor:
        tutor.catch_up()
        assert (encoded(tutor), tutor.version) == (expected, 1)
        assert Correction("spin").applied_to(tutor.lessons.examples[1]).utterance.encoded is not None


def test_rows_outlast_other_forgetting_but_not_their_audio_and_are_never_stored(ann, with_encoder, home):
    rows = shared_encoder().encode(noise(1))
    with sitting() as tutor:
        tutor.learn(Lesson(encoding.with_rows(lesson("shift", 1), rows), noise(1)))
        tutor.catch_up()
        tutor.forget_word("flip")
        assert encoded(tutor) == [True] * len(WORDS)
    assert holding(home, rows.tobytes()[:64]) == []
    with sitting(background=True) as tutor:
        assert tutor.ready  # Some are now being encoded.
        tutor.forget_audio()
        tutor.catch_up()
        assert (any(encoded(tutor)), tutor.learner.model.sounds) == (False, None)
    assert not stored_with_encoder()


def test_what_hears_nothing_loads_no_encoder(ann, encoder_folder, tmp_path, monkeypatch):
    move_to(monkeypatch, encoder_folder)
    shared_encoder()
    with sitting() as tutor:
        tutor.catch_up()
    move_to(monkeypatch, encoder_folder)
    with sitting() as tutor:
        tutor.catch_up()
        assert tutor.version == 0
    lines = [{"deck": " ".join(map(str, Klondike().shuffled(7)))}, {"say": "flip", "move": "deal"}]
    (file := tmp_path / "typed.jsonl").write_text("\n".join(map(json.dumps, lines)))
    result = CliRunner().invoke(
        main,
        [
            "replay",
            str(file),
            "--profile",
            "Ann",
        ],
    )
    assert (result.exit_code, loaded_encoder()) == (0, None), result.output

"""CRFsuite says nothing when it cannot write, and crashes on what it wrote."""

import os
import resource
from collections import deque
from contextlib import contextmanager

import pycrfsuite
import pytest

from benchmarks.players import PLAIN
from grammar_learner import tagger
from grammar_learner.tagger_file import written_model
from grammar_learner.training import train
from patience_app.language.frames import SCHEMA
from tests.support.lessons import examples

EXAMPLES = examples(PLAIN, 12)


@pytest.fixture(autouse=True)
def _each_tagger_is_written(monkeypatch):
    monkeypatch.setattr(tagger, "latest", deque(maxlen=0))


@contextmanager
def room_for(size):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def test_the_tagger_is_the_same_through_memory_or_a_draft_and_no_draft_stays(tmp_path, monkeypatch):
    through_memory = train(SCHEMA, EXAMPLES, scratch=tmp_path / "unwritable").model.tagger
    monkeypatch.delattr(os, "memfd_create")
    assert through_memory and train(SCHEMA, EXAMPLES, scratch=tmp_path).model.tagger == through_memory
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("folder", [".", "unwritable"])
def test_with_nowhere_to_write_it_learns_without_a_tagger(tmp_path, monkeypatch, folder):
    monkeypatch.delattr(os, "memfd_create")
    with room_for(3000):
        model = train(SCHEMA, EXAMPLES, scratch=tmp_path / folder).model
    assert model.tagger is None and model.habits
    assert list(tmp_path.iterdir()) == []


def test_a_model_is_refused_wherever_the_room_runs_out(tmp_path):
    trainer = pycrfsuite.Trainer(params={"max_iterations": 2}, verbose=False)
    trainer.append([[f"word={n}"] for n in range(60)], [str(n % 3) for n in range(60)])
    whole = written_model(trainer.train, tmp_path)
    for size in [*range(0, len(whole), 37), *range(len(whole) - 20, len(whole) + 2)]:
        with room_for(size):
            model = written_model(trainer.train, tmp_path)
        assert model == (whole if size >= len(whole) else None), size


def test_the_same_sentences_are_not_fitted_twice_running(monkeypatch):
    monkeypatch.setattr(tagger, "latest", deque(maxlen=1))
    first, again, other, anew = (
        train(SCHEMA, given).model.tagger for given in (EXAMPLES, EXAMPLES, EXAMPLES[:6], EXAMPLES)
    )
    assert again is first and other != first
    assert anew == first and anew is not first

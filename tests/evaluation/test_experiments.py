import random
from dataclasses import replace

import numpy as np
import pytest

from grammar_learner.evaluation.corpus import Corpus, CorpusError, Item, Query
from grammar_learner.evaluation.experiments import cross_validation, held_out, learning_curves, run
from grammar_learner.evaluation.learners import Method, fit
from grammar_learner.evaluation.options import likely_frame
from grammar_learner.evaluation.taggers import majority_tagger, memory_tagger
from grammar_learner.examples import Example, Utterance
from grammar_learner.frames import Frame
from grammar_learner.ranking import Candidate
from patience_app.research.formats.conll import conll_corpus
from patience_app.research.formats.replay import replay_corpus
from tests.support.corpora import flights, replay_lines, write


@pytest.fixture(scope="module")
def trips(tmp_path_factory):
    return conll_corpus(write(tmp_path_factory.mktemp("trips") / "trips.conll", flights(160)))


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return replay_corpus(
        write(tmp_path_factory.mktemp("game") / "game.jsonl", replay_lines(130)), pytest.fail
    )


def _last_30(corpus, method):
    training, test = replace(corpus, items=corpus.items[:-30]), replace(corpus, items=corpus.items[-30:])
    return run(held_out(training, test), method)


def _numbered(count, speaker=""):
    return [Item(Example(Utterance.typed(str(n)), Frame("say")), speaker=speaker) for n in range(count)]


def _numbers(items):
    return [int(item.example.utterance.words[0]) for item in items]


@pytest.mark.parametrize(
    ("method", "least"), [("frame", 0.7), ("slots", 0.95), ("crf", 1), ("memory", 0.95), ("weak", 0.9)]
)
def test_learners_that_see_context_tell_from_and_to_apart(trips, method, least):
    assert _last_30(trips, Method(method)).scores.frame_f >= least


def test_the_majority_tagger_cannot(trips):
    assert _last_30(trips, Method.MAJORITY).scores.chunk_f < 0.7


@pytest.mark.parametrize("method", Method)
def test_every_learner_finds_moves_on_the_table(game, method):
    least = 0.9 if method in ("crf", "memory", "weak") else 0.6
    assert _last_30(game, method).scores.frame_correctness >= least


@pytest.mark.parametrize("method", Method)
def test_answers_unrelated_to_the_words_cannot_be_guessed(tmp_path, method):
    rng = random.Random(0)
    text = "".join(f"# goal = {rng.choice('abcd')}\nword{n}\tB-{rng.choice('wxyz')}\n\n" for n in range(90))
    result = run(cross_validation(conll_corpus(write(tmp_path / "noise", text)), 3), method, jobs=1)
    assert result.scores.frame_f < 0.45


@pytest.mark.parametrize("method", [Method.WEAK, Method.SLOTS, Method.FRAME])
def test_learners_of_frames_make_no_use_of_tags(game, method):
    examples = [item.example for item in game.items[:40]]
    false = [replace(example, tags=("I_TC",) * len(example.tags)) for example in examples]
    queries = [item.query for item in game.items[40:60]]
    honest, misled = (fit(method, some, game.schema).understand(queries) for some in (examples, false))
    assert [guess.chances.tolist() for guess in honest] == [guess.chances.tolist() for guess in misled]


def test_per_slot_frames_grow_with_the_utterance(trips):
    learner = fit(Method.SLOTS, [item.example for item in trips.items], None)
    guesses = learner.understand(Query(Utterance.typed("fares from rome to oslo")).prefixes())
    assert [guess.frame.slots for guess in guesses[::2]] == [
        {},
        {"from": "rome"},
        {"from": "rome", "to": "oslo"},
    ]


def test_a_frame_keeps_only_what_its_likely_options_share():
    options = [Candidate(Frame.of("move", card=card, to=to), 0.3) for card, to in ["A1", "A2", "B3"]]
    assert likely_frame(options, np.array([0.45, 0.45, 0.1])) == Frame.of("move", card="A")
    assert likely_frame(options, np.array([0.1, 0.1, 0.8])) == options[2].frame


def test_the_baseline_gives_each_word_its_commonest_tag():
    tag = majority_tagger([(("five", "five"), ("A", "B")), (("five", "up"), ("B", "C"))])
    assert tag(("five", "up", "new")) == ("B", "C", "O")


def test_the_memory_tagger_tags_an_unknown_word_by_its_neighbours():
    tag = memory_tagger(
        [((way, city), ("O", way)) for way in ("from", "to") for city in ("rome", "oslo")] * 2
    )
    assert (tag(("from", "lima")), tag(("to", "lima"))) == (("O", "from"), ("O", "to"))


def test_each_utterance_is_tested_once_and_never_trained_on_then():
    splits = cross_validation(Corpus("numbers", _numbered(25))).splits
    assert sorted(n for split in splits for n in _numbers(split.test)) == list(range(25))
    assert sorted(len(split.test) for split in splits) == [2] * 5 + [3] * 5
    for split in splits:
        assert _numbers(split.training) == [n for n in range(25) if n not in _numbers(split.test)]


def test_a_curve_trains_in_spoken_order_and_tests_on_each_speakers_last_fifty():
    splits = learning_curves(Corpus("numbers", _numbered(75, "a") + _numbered(60, "b"))).splits
    assert [(_numbers(split.training), _numbers(split.test)) for split in splits] == [
        (list(range(10)), list(range(25, 75))),
        (list(range(20)), list(range(25, 75))),
        (list(range(10)), list(range(10, 60))),
    ]


def test_parallel_folds_give_the_same_result(trips):
    experiment = cross_validation(replace(trips, items=trips.items[:24]), 4)
    assert run(experiment, Method.CRF, jobs=2) == run(experiment, Method.CRF, jobs=1)


@pytest.mark.parametrize(("method", "limit"), [(Method.WEAK, "1 to 100 slots"), (Method.CRF, "Over 300")])
def test_too_many_slots_are_refused(tmp_path, method, limit):
    corpus = conll_corpus(write(tmp_path / "wide", "".join(f"word\tB-slot{n}\n\n" for n in range(400))))
    with pytest.raises(CorpusError, match=limit):
        run(cross_validation(corpus), method, jobs=1)


@pytest.mark.parametrize("named", ["each time", "once"])
def test_a_conll_curve_never_trains_on_one_speaker_and_tests_on_another(tmp_path, named):
    text = "".join(
        (f"# speaker = {name.upper() if n else name}\n" if named == "each time" or not n else "")
        + f"{name}\tB-x\n\n"
        for name in ("Ann", "Bo")
        for n in range(70)
    )
    splits = learning_curves(conll_corpus(write(tmp_path / "two.conll", text))).splits
    said = [{(i.speaker, *i.example.utterance.words) for i in (*s.training, *s.test)} for s in splits]
    assert said == [{("Ann", "ann")}] * 2 + [{("Bo", "bo")}] * 2

"""The learner alone, on scripted players who start with no words in common with it."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import players
from grammar_learner.examples import Example, Hypothesis, Trial, Utterance, split_words
from grammar_learner.frames import Frame
from grammar_learner.learner import Learner
from grammar_learner.packing import pack, unpack
from grammar_learner.phrasing import meanings
from grammar_learner.ranking import fit_weights
from grammar_learner.selection import MOST, working_set
from grammar_learner.tagger import tag_set
from grammar_learner.training import train
from patience_app.language.frames import PAPER_TAGS, SCHEMA
from patience_app.research.replay.scripted import commands_of
from patience_app.understanding.candidates import meanings_on
from tests.support.lessons import TABLE, examples

CANDIDATES = meanings_on(TABLE).candidates


def taught(lessons):
    return Learner(SCHEMA, train(SCHEMA, lessons).model)


@pytest.fixture(scope="module")
def plain():
    return taught(examples(players.PLAIN, 120))


@pytest.mark.parametrize(
    "name", ["plain", "rambling", "card-only", "columns", "nicknames", "german", "polish"]
)
def test_new_commands_are_understood_and_tagged_from_frames_alone(name):
    style = players.TUNING[name][0]
    learner, right, tags = taught(examples(style, 120)), [], []
    for table, turn, kind in commands_of(style, 80, seed=1):
        possible = meanings_on(table)
        reading = learner.read(Utterance.typed(turn.said), possible.candidates)
        tags += [found == meant for found, meant in zip(reading.tags, turn.tags, strict=True)]
        if kind == "card":
            right.append(reading.best == possible.moves.index(turn.move))
    assert np.mean(right) > 0.9
    assert np.mean(tags) > 0.85


def test_the_tags_include_the_papers_thirteen(plain):
    assert len(PAPER_TAGS) == 13 and set(tag_set(plain.numbering)) > set(PAPER_TAGS)


def test_colours_are_told_from_suits_and_from_fillers(plain):
    found = {meaning.word: (meaning.concept, meaning.value) for meaning in meanings(plain, "typed")}
    assert (found["red"], found["spades"], found["of"]) == (("suit", "red"), ("suit", "s"), (None, "*"))
    reading = plain.read(Utterance.typed("red nine on the black ten"), CANDIDATES)
    assert reading.named == {
        "from_suit": {"d", "h"},
        "from_value": {"9"},
        "to_suit": {"c", "s"},
        "to_value": {"10"},
    }


def test_left_and_right_are_learned():
    sides = replace(players.PLAIN, onto_card=["{FV} to the {TC~} {TV}"], talk=())
    found = {meaning.word: meaning.value for meaning in meanings(taught(examples(sides, 150)), "typed")}
    assert (found["left"], found["right"]) == ("left", "right")


def test_an_unheard_form_of_a_word_is_understood(plain):
    reading = plain.read(Utterance.typed("queens of diamond"), CANDIDATES)
    assert CANDIDATES[reading.best].frame.slots["from_value"] == "12"


def test_a_habitual_mishearing_is_learned_from_the_alternatives_too():
    def misheard(*texts):
        words = [split_words(text.replace("queen", "clean")) for text in texts]
        return Utterance(tuple(Hypothesis(each, "open", 1 / len(words)) for each in words))

    lessons = [
        replace(e, utterance=misheard(" ".join(e.utterance.words))) for e in examples(players.PLAIN, 120)
    ]
    reading = taught(lessons).read(misheard("lean on thing", "queen on king"), CANDIDATES)
    assert CANDIDATES[reading.best].frame.slots["from_value"] == "12"
    assert reading.chances.max() > 0.8


def test_a_persons_tags_overrule_the_alignment():
    def tag(example):
        return replace(
            example, tags=tuple("I_FS" if word == "of" else t for word, t in pairs[example.utterance])
        )

    said = commands_of(players.PLAIN, 60, seed=0)
    pairs = {Utterance.typed(t.said): list(zip(t.said.split(), t.tags, strict=True)) for _, t, _ in said}
    reading = taught(list(map(tag, examples(players.PLAIN, 60)))).read(
        Utterance.typed("ace of spades up"), CANDIDATES
    )
    assert reading.tags == ("I_FV", "I_FS", "I_FS", "I_TF")


def test_a_source_that_has_misled_loses_weight():
    trials = [Trial(("good", "bad"), ((0, 1, 0), (0, 0, 1)))] * 40
    weights = fit_weights(trials, {"good": 0.5, "bad": 0.5})
    assert weights["good"] > 0.7 > 0.3 > weights["bad"]


def test_the_working_set_is_bounded_and_keeps_an_old_rare_word():
    rare = Example(Utterance.typed("zorblat"), Frame("dealcard"))
    kept = working_set(dict(enumerate([rare, *examples(players.RAMBLING, 1500)])))
    assert len(kept) <= MOST
    assert {0, 1500} <= kept.keys()


def test_training_is_repeatable_and_a_packed_model_reads_the_same(plain):
    model, note = unpack(pack(train(SCHEMA, examples(players.PLAIN, 120)).model, ["note"]))
    said = Utterance.typed("the nine on the ten")
    assert np.array_equal(
        Learner(SCHEMA, model).read(said, CANDIDATES).chances, plain.read(said, CANDIDATES).chances
    )
    assert note == ["note"]


@given(st.data())
def test_a_damaged_model_is_refused_or_unharmed(plain, data):
    packed = bytearray(pack(plain.model))
    packed[data.draw(st.integers(0, len(packed) - 1))] ^= data.draw(st.integers(1, 255))
    try:
        assert unpack(bytes(packed))[0].tagger == plain.model.tagger
    except ValueError as error:
        assert "Train it again" in str(error)


@given(
    st.lists(st.sampled_from(["five", "of", "red", "on", "up", "deal", "é", "五"]) | st.text(), max_size=12)
)
def test_any_text_gives_chances_and_one_tag_a_word(plain, words):
    utterance = Utterance.typed(" ".join(words))
    reading = plain.read(utterance, CANDIDATES)
    assert len(reading.tags) == len(utterance.words)
    assert (reading.chances >= 0).all()
    assert reading.chances.sum() <= 1 + 1e-9

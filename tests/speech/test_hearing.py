"""Real Vosk on recorded utterances."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grammar_learner.examples import RESTRICTED, UNKNOWN, Hypothesis, Utterance, split_words
from patience_app.speech.heard import ALTERNATIVES, OPEN, Heard, best_guesses, join
from patience_app.speech.hearing import Hearing
from tests.support.speech import clip, hiss, mixed, silence

PHRASES = [split_words(text) for text in ("four of spades on five of diamonds", "next card", "ten of spades")]


@pytest.fixture(scope="module")
def hearing(model_folder):
    return Hearing(model_folder)


def guesses(utterance, source):
    return [guess for guess in utterance.hypotheses if guess.source == source]


def test_both_recognisers_give_weighted_alternatives_with_the_open_one_first(hearing):
    hearing.expect(PHRASES)
    utterance = hearing.hear(mixed(clip("four of spades on five of diamonds"), hiss(3, 0.02)))

    assert utterance.hypotheses == (*guesses(utterance, OPEN), *guesses(utterance, RESTRICTED))
    assert guesses(utterance, RESTRICTED)[0].words == PHRASES[0]
    assert len(guesses(utterance, OPEN)) > 1
    for source in (OPEN, RESTRICTED):
        weights = [guess.weight for guess in guesses(utterance, source)]
        assert sum(weights) == pytest.approx(1)
        assert weights == sorted(weights, reverse=True)
        assert len({guess.words for guess in guesses(utterance, source)}) == len(weights) <= ALTERNATIVES


def test_the_open_recogniser_exposes_talk_that_the_restricted_one_cannot_name(hearing):
    hearing.expect(PHRASES)
    utterance = hearing.hear(clip("do you want tea for two"))
    assert utterance.words[:2] == ("do", "you")
    assert UNKNOWN in guesses(utterance, RESTRICTED)[0].words


def test_the_same_audio_always_gives_the_same_guesses(hearing, model_folder):
    audio = mixed(clip("ten of spades"), hiss(2, 0.03))
    other = Hearing(model_folder)
    hearing.expect(PHRASES)
    other.expect(PHRASES)
    assert hearing.hear(audio) == other.hear(audio) == hearing.hear(audio)


def test_new_phrases_count_from_the_next_utterance_and_spare_the_open_one(hearing):
    audio = clip("next card")
    hearing.expect([("next", "card")])
    hearing.feed(audio[:8000])
    hearing.expect([("text", "guard")])
    hearing.feed(audio[8000:])
    assert guesses(hearing.finish()[0], RESTRICTED)[0].words == ("next", "card")
    assert set(guesses(hearing.hear(audio), RESTRICTED)[0].words) <= {"text", "guard", UNKNOWN}


def test_a_word_that_the_model_lacks_becomes_unknown_in_its_phrase(hearing):
    hearing.expect([("ten", "of", "zzyzxq")])
    assert guesses(hearing.hear(clip("ten of spades")), RESTRICTED)[0].words == ("ten", "of", UNKNOWN)


@pytest.mark.parametrize("phrases", [[], [()], [("zzyzxq",)], [(UNKNOWN,)], [("<eps>", "#0")]])
def test_with_no_known_word_expected_the_open_recogniser_works_alone(hearing, phrases):
    hearing.expect(phrases)
    utterance = hearing.hear(clip("ten of spades"))
    assert utterance.words == ("ten", "of", "spades")
    assert not guesses(utterance, RESTRICTED)


@settings(max_examples=12)
@given(st.lists(st.lists(st.text(max_size=6) | st.sampled_from(['"', "\\", "\0", "it's", "é"])).map(tuple)))
def test_no_phrase_can_break_the_grammar(hearing, phrases):
    hearing.expect([*phrases, ("next", "card")])
    assert "next" in guesses(hearing.hear(clip("next card")), RESTRICTED)[0].words


def test_a_recording_cut_right_at_its_first_word_keeps_that_word(hearing):
    assert hearing.hear(clip("quit the game")).words == ("quit", "the", "game")


@pytest.mark.parametrize("audio", [b"", bytes(2), silence(1)], ids=["empty", "one sample", "a second"])
def test_silence_has_no_words(hearing, audio):
    hearing.expect(PHRASES)
    utterance = hearing.hear(audio)
    assert utterance.hypotheses == (Hypothesis((), OPEN), Hypothesis((), RESTRICTED))
    assert utterance.sound.shape == (len(audio) // 320, 13)


def piece(began, **sources):
    hypotheses = [
        best_guesses(source, [(tuple(t.split()), w) for t, w in g]) for source, g in sources.items()
    ]
    return Heard(
        Utterance(sum(hypotheses, ()), np.full((2, 13), began)), bytes([began] * 2), began, began + 1
    )


def test_joining_multiplies_alternatives_and_merges_those_that_read_the_same():
    first = piece(1, open=[("ten", 3), ("ten on", 1)], restricted=[("ten", 1)])
    second = piece(4, open=[("on jack", 1), ("jack", 1)], restricted=[("on jack", 1)])
    joined = join(first, second)
    assert [(" ".join(g.words), g.source, g.weight) for g in joined.utterance.hypotheses] == [
        ("ten on jack", OPEN, 0.5),
        ("ten jack", OPEN, 0.375),
        ("ten on on jack", OPEN, 0.125),
        ("ten on jack", RESTRICTED, 1.0),
    ]
    assert (joined.began, joined.ended, joined.audio) == (1, 5, b"\1\1\4\4")
    assert joined.utterance.sound[:, 0].tolist() == [1, 1, 4, 4]


def test_a_source_that_missed_one_piece_does_not_offer_half_a_command():
    joined = join(piece(1, open=[("ten", 1)]), piece(4, open=[("on check", 1)], restricted=[("on jack", 1)]))
    assert guesses(joined.utterance, RESTRICTED) == [Hypothesis(("ten", "on", "jack"), RESTRICTED)]

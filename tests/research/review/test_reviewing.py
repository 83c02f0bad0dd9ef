from contextlib import closing

import pytest

from grammar_learner.examples import Example, Hypothesis, Utterance
from grammar_learner.frames import Frame
from grammar_learner.packing import unpack
from grammar_learner.tagger import Tagger
from patience_app.errors import PatienceError
from patience_app.game.cards import FULL_DECK
from patience_app.game.moves import Move, parse_move
from patience_app.language.frames import action_frame
from patience_app.language.pack import load_language
from patience_app.language.wording import card_name
from patience_app.research.review.collection import open_player, open_study
from patience_app.research.review.review import Review
from patience_app.research.study.enrolment import open_profile_of
from patience_app.storage.corrections import Correction
from patience_app.storage.profiles import delete_profile, open_profile, read_profile
from patience_app.teaching.lessons import Lessons
from patience_app.teaching.tutor import Tutor
from tests.support.corpus import GAME, heard, make_participant, make_profile


def stored_tagger_says(text, source):
    """The stored CRF alone, with no alignment and no retraining."""
    with read_profile("Ann") as profile, closing(Tutor(profile, load_language("en"))) as tutor:
        learner, words = tutor.learner, tuple(text.split())
        tagger = Tagger(learner.numbering, unpack(profile.load_model())[0].tagger)
        return list(tagger.taggings(words, learner.speaker(source).emissions(words))[0].tags)


def test_a_corrected_tag_changes_the_stored_tagger():
    make_profile()
    assert stored_tagger_says("ace of spades up", "open") == ["I_FV", "O", "I_FS", "I_TF"]
    with open_player("Ann", writable=True) as collection:
        review = Review(collection)
        review.choose_word(3)
        review.set_tag("I_TFE")
        assert review.finish() == ["Ann"]
    assert stored_tagger_says("ace of spades up", "open") == ["I_FV", "O", "I_FS", "I_TFE"]


def test_an_old_lesson_is_trained_on_again_once_it_is_corrected():
    with open_profile("Ann") as profile:
        for card in FULL_DECK * 6:
            profile.add_lesson(Example(heard(f"{card_name(card)} up"), action_frame(GAME.table, Move(card))))
        assert 1 not in [lesson.key for lesson in Lessons(profile, None).sure]
        profile.correct(1, Correction(tags=("I_FV", "O", "I_FS", "I_TFE")))
        assert 1 in [lesson.key for lesson in Lessons(profile, None).sure]


def test_a_mishearing_that_was_taught_still_counts_after_its_transcript_is_corrected():
    make_profile()
    with read_profile("Ann") as profile:
        assert [e.frame for e in Lessons(profile, None).taught(heard("some a one"))] == [Frame("dealcard")]


def test_a_review_that_is_cut_short_leaves_no_stale_model():
    make_profile()
    with open_player("Ann", writable=True) as collection:
        Review(collection).set_tag("O")
    with read_profile("Ann") as profile:
        assert profile.load_model() is None
        assert profile.lessons()[1].tags[0] == "O"


def test_a_correction_is_kept_beside_the_guess_and_can_be_taken_back():
    make_profile()
    with open_player("Ann", writable=True) as collection:
        review = Review(collection)
        proposed = review.annotation
        review.set_tag("I_TV")
        review.set_transcript("Ace of spades, up!")
        assert review.annotation.tags[0] == "I_TV"
        review.set_transcript("the [unk] ace of spades up")
        assert (review.annotation.tags[2], review.annotation.tags_by) == ("I_FV", "machine")
        with read_profile("Ann") as profile:
            assert profile.entries()[0].utterance == heard("ace of spades up")
            assert profile.lessons()[1].utterance.words[:3] == ("the", "[unk]", "ace")
        review.revert()
        assert review.annotation == proposed


def test_a_transcript_may_be_emptied_but_not_be_endless():
    make_profile()
    with open_player("Ann", writable=True) as collection:
        review = Review(collection)
        with pytest.raises(PatienceError, match="at most 1000"):
            review.set_transcript("la " * 400)
        review.set_transcript("")
        review.step_tag(1)
        review.accept()
        assert review.finish() == ["Ann"]
        assert collection.speakers[0].spoken[0].correction == Correction("", ())


def test_a_review_resumes_at_the_first_unchecked_utterance():
    make_profile()
    with open_player("Ann", writable=True) as collection:
        Review(collection).accept()
    with open_player("Ann") as collection:
        review = Review(collection)
        assert (review.place, review.checked, review.total) == (2, 2, 6)


@pytest.mark.parametrize(
    ("transcript", "tags", "said"),
    [
        ("five of hearts", "I_FV O I_FS", [{"from_value": 5, "from_suit": "h"}]),
        ("on the black six", "O O I_TS I_TV", [{"to_suit": suit, "to_value": 6} for suit in "cs"]),
        ("red left", "I_FS I_FC", [{"from_suit": s, "from_column": c} for s in "dh" for c in (1, 2, 3)]),
        ("blorp up", "I_FS I_TF", [{"from_suit": "h"}]),
    ],
)
def test_the_oracle_frames_are_what_was_said_in_every_way_it_can_be_read(transcript, tags, said):
    with open_profile("Ann") as profile:
        profile.add_lesson(Example(heard("mumble"), action_frame(GAME.table, parse_move("5H>3"))))
    with open_player("Ann", writable=True) as collection:
        review = Review(collection)
        review.set_transcript(transcript)
        for word, tag in enumerate(tags.split()):
            review.choose_word(word)
            review.set_tag(tag)
        assert review.annotation.oracle == tuple(Frame.of("movecard", **slots) for slots in said)


def test_words_that_only_the_second_recogniser_heard_are_checked_before_their_tags():
    unsure = Utterance((Hypothesis((), "open"), Hypothesis(("deal",), "restricted")))
    with open_profile("Ann") as profile:
        profile.add_lesson(Example(unsure, Frame("dealcard")))
    with open_player("Ann", writable=True) as collection:
        review = Review(collection)
        with pytest.raises(PatienceError, match="Check the words first"):
            review.set_tag("O")
        review.accept()
        review.finish()
        assert review.spoken.correction == Correction("deal", ("I_DC",))


def test_a_study_review_teaches_the_profile_its_commands_and_no_talk():
    make_participant("P1")
    with open_study("Pilot", writable=True) as collection:
        review = Review(collection)
        for _ in range(review.total):
            review.accept()
        review.set_transcript("Red five onto black six")
        review.finish()
    with read_profile("P1") as profile:
        transcripts = [entry.correction.transcript for entry in profile.entries()]
        assert transcripts == ["ace of spades up", "Red five onto black six"]
        assert profile.audio(2) and profile.load_model()
    with open_study("Pilot") as collection:
        assert collection.speakers[0].spoken[1].correction == Correction("nice weather", ("O", "O"))


def test_a_study_review_does_not_bring_back_a_forgotten_lesson():
    make_participant("P1")
    with open_profile("P1") as profile:
        profile.forget_lessons([1])
    with open_study("Pilot", writable=True) as collection:
        Review(collection).accept()
    with read_profile("P1") as profile:
        assert profile.entries() == []


def test_a_study_review_leaves_alone_another_lesson_that_has_taken_an_old_id():
    participant = make_participant("P1")
    delete_profile("P1")
    with open_profile_of(participant) as profile:
        assert profile.add_lesson(Example(heard("flip"), Frame("dealcard"))) == 1
    with open_study("Pilot", writable=True) as collection:
        Review(collection).accept()
    with read_profile("P1") as profile:
        assert [entry.correction.transcript for entry in profile.entries()] == [None, "ace of spades up"]

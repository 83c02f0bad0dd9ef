"""Each measure against a small example, with the working in the comments."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import accuracy_score, f1_score
from seqeval.metrics.sequence_labeling import get_entities

from grammar_learner.evaluation.chunks import Spelling, chunks
from grammar_learner.evaluation.corpus import Guess
from grammar_learner.evaluation.incremental import Incremental, Timing, course, length_classes
from grammar_learner.evaluation.measures import Guessed, Scores, chunk_f
from grammar_learner.examples import Example, Utterance
from grammar_learner.frames import Frame


def _outcome(said, frame, guesses, tags=None):
    return Guessed(Example(Utterance.typed(said), frame, tags=tags and tuple(tags.split())), guesses)


def _guess(tags=None, name="", **slots):
    return Guess(Frame.of(name, **slots), tags and tuple(tags.split()))


def test_whole_utterance_scores():
    scores = Scores.of(
        [
            _outcome(
                "new york to boston monday",
                Frame.of("fly", start="new york", end="boston", day="monday"),
                [_guess("O B-start O B-end O", "fly", start="york", end="boston")],
                "B-start I-start O B-end B-day",
            ),
            _outcome(
                "to rome", Frame.of("fare", end="rome"), [_guess("O B-end", "fare", end="rome")], "O B-end"
            ),
        ]
    )
    # With the names, 6 pairs are wanted and 5 found. Right: fly, boston, fare, rome.
    assert (scores.slot_precision, scores.slot_recall, scores.frame_f) == (4 / 5, 4 / 6, 8 / 11)
    assert scores.frame_correctness == 1 / 2
    # Right: to, boston, to, rome.
    assert scores.tag_accuracy == 4 / 7
    # 4 chunks are wanted and 3 found. Right: boston, rome.
    assert scores.chunk_f == 2 * 2 / (4 + 3)


def test_a_slot_that_recurs_needs_both_values():
    both = Frame("", (("end", "boston"), ("end", "rome")))
    scores = Scores.of([_outcome("boston or rome", both, [_guess(end="rome")])])
    assert scores.measured() == {
        "frame_f": 2 / 3,
        "frame_correctness": 0,
        "slot_precision": 1,
        "slot_recall": 1 / 2,
    }


def test_the_papers_tags_make_chunks():
    assert chunks(["I_FS", "I_FV", "O", "I_TCE", "I_TCE"]) == [("FS", 0, 1), ("FV", 1, 2), ("TCE", 3, 5)]


TAGS = st.sampled_from(["O", *(f"{prefix}-{label}" for prefix in "BIES" for label in ("a", "b.c_d"))])


@pytest.mark.filterwarnings("ignore:F-score is ill-defined")
@given(st.lists(st.lists(st.tuples(TAGS, TAGS), min_size=1, max_size=8), min_size=1, max_size=5))
def test_chunk_f_and_tag_accuracy_agree_with_seqeval(sentences):
    truths, guesses = ([[pair[side] for pair in sentence] for sentence in sentences] for side in (0, 1))
    cases = list(zip(truths, guesses, strict=True))
    assert [(label, start, end - 1) for label, start, end in chunks(truths[0])] == get_entities(truths[0])
    assert chunk_f(cases) == pytest.approx(f1_score(truths, guesses))
    scores = Scores.of(
        [_outcome("a " * len(t), Frame(""), [_guess(" ".join(g))], " ".join(t)) for t, g in cases]
    )
    assert scores.tag_accuracy == pytest.approx(accuracy_score(truths, guesses))


@given(st.lists(TAGS))
def test_the_briefest_spelling_keeps_the_chunks(tags):
    assert chunks(Spelling().spell(tags)) == chunks(tags)


@pytest.mark.parametrize(
    "written", ["B-a I-a I-a O B-b B-b", "I-a I-a I-a O I-b B-b", "B-a I-a E-a O S-b S-b"]
)
def test_a_scheme_of_tags_is_learned_from_a_sample(written):
    tags = tuple(written.split())
    assert Spelling([tags]).spell(Spelling().spell(tags)) == tags


@pytest.mark.parametrize(
    ("guesses", "first", "final", "overhead"),
    [
        ("--55", 3 / 4, 3 / 4, 0),
        ("5555", 1 / 4, 1 / 4, 0),
        ("-5655", 2 / 5, 4 / 5, 2),  # To 5, to 6 and back are three edits, of which one was needed.
        ("5-", 1 / 2, None, 2),
        ("-66", None, None, 1),
        ("---", None, None, 0),
    ],
)
def test_first_occurrence_final_decision_and_edit_overhead(guesses, first, final, overhead):
    assert course("5", [() if guess == "-" else guess for guess in guesses]) == (first, final, overhead)


def test_incremental_measures():
    a, b = {"a": "x"}, {"b": "y"}
    result = Incremental.of(
        [
            _outcome("x y", Frame.of("", **a, **b), [_guess("A", **a), _guess("A B", **a, **b)], "A B"),
            _outcome(
                "so then x now",
                Frame.of("", **a),
                [_guess("B", **b), _guess("O O"), _guess("O O A", **a), _guess("O O A O", **a)],
                "O O A O",
            ),
        ]
    )
    # 3 pairs are wanted. To 20%, 2 are found and 1 is right. To 50%, 1 and 1. From 60%, 3 and 3.
    assert result.f_by_prefix["all"] == [2 / 5] * 2 + [2 / 4] * 3 + [1] * 5
    assert result.f_by_prefix["short"] == [2 / 3] * 5 + [1] * 5
    assert result.f_by_prefix["long"] == [0] * 5 + [1] * 5
    # Against the words so far, only the false B on "so" is ever wrong.
    assert result.chunk_f_by_prefix == [2 / 3] * 2 + [1] * 8
    assert result.slots["a"] == Timing(2, (1 / 2 + 3 / 4) / 2, 2, (1 / 2 + 3 / 4) / 2, 2, 0)
    # The second utterance fills b and empties it again: two needless edits.
    assert result.slots["b"] == Timing(2, 1, 1, 1, 1, 1)
    assert result.frames == Timing(2, (1 + 3 / 4) / 2, 2, (1 + 3 / 4) / 2, 2, 1)


def test_length_classes_lie_half_a_deviation_from_the_mean():
    # The mean is 5 and the deviation the root of 42 / 7, so normal runs from 3.8 to 6.2.
    outcomes = [_outcome("word " * count, Frame(""), []) for count in (1, 3, 4, 5, 6, 7, 9)]
    lengths = {
        name: [len(outcome.answer.utterance.words) for outcome in group]
        for name, group in length_classes(outcomes).items()
    }
    assert lengths == {"short": [1, 3], "normal": [4, 5, 6], "long": [7, 9]}

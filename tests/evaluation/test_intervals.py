import numpy as np
import pytest
from scipy import stats

from grammar_learner.evaluation.corpus import Item, Transcribed
from grammar_learner.evaluation.figures import Chart, Panel, PlotLine
from grammar_learner.evaluation.measures import Share, WordErrors, over_speakers, over_utterances
from grammar_learner.evaluation.plots import score_range


@pytest.mark.parametrize(("right", "wrong"), [(40, 10), (3, 2), (5, 0)])
def test_a_yes_or_no_has_jeffreys_interval(right, wrong):
    found = over_utterances([Share(1, 1)] * right + [Share(0, 1)] * wrong)
    assert found == pytest.approx(stats.beta(right + 0.5, wrong + 0.5).interval(0.95), abs=0.02)


def test_the_interval_covers_the_truth_when_words_go_wrong_together():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(100):
        shares = [Share(int(rng.binomial(n, rng.beta(0.9, 0.1))), int(n)) for n in rng.integers(1, 8, 50)]
        low, high = over_utterances(shares)
        covered += low <= 0.9 <= high
    assert 90 <= covered < 100


def test_a_mean_has_students_interval_unless_there_is_no_spread():
    scores = [0.5, 0.6, 0.55, 0.7]
    assert over_speakers(scores) == pytest.approx(tuple(stats.ttest_1samp(scores, 0).confidence_interval()))
    assert over_speakers([0.5]) is over_speakers([1.0, 1.0]) is None


def test_word_errors_are_counted_by_kind():
    cases = [("red five up", "read five up"), ("next", "the next"), ("ace up", ""), ("[unk] up", "cup")]
    errors = WordErrors.of(Item(None, transcribed=Transcribed(*(tuple(t.split()) for t in c))) for c in cases)
    assert errors[:6] == (3, 6, 1, 2, 1, 4 / 6)


def test_the_axis_starts_just_under_the_lowest_score():
    low, high = score_range(Chart([Panel("", [PlotLine("a", {10: 0.83, 20: 0.99})])], "", ""))
    assert 0.75 < low < 0.83 and 1 < high < 1.02

"""A screen cannot ask, so a button that the open recogniser mishears would else be dead."""

import pytest

from grammar_learner.examples import RESTRICTED, Hypothesis, Utterance, split_words
from patience_app.speech.heard import OPEN


def heard_as(expected, *guesses):
    shares = zip(guesses, (0.7, 0.3), strict=False)
    opens = (Hypothesis(split_words(guess), OPEN, share) for guess, share in shares)
    return Utterance((*opens, Hypothesis(split_words(expected), RESTRICTED)))


@pytest.mark.parametrize(
    ("route", "said", "control"),
    [
        ("settings", heard_as("voice", "the boys", "voice"), "voice"),
        ("settings", heard_as("voice", "the boys", "a choice"), None),
        ("settings look", heard_as("word tags", "word tax", "where attacks"), "word_tags"),
        ("settings look", heard_as("word tags", "we're back", "where attacks"), None),
        ("settings", heard_as("speak faster", "speak lower"), None),
    ],
)
def test_a_label_counts_if_any_open_guess_is_nearer_to_it_than_to_another(s, route, said, control):
    s.press(*route.split())
    assert s.session.conversation.glance(said).control == control

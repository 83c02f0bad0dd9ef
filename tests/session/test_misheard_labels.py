"""A screen cannot ask, so a button that the open recogniser mishears would else be dead."""

import pytest

from grammar_learner.examples import RESTRICTED, Hypothesis, Utterance, split_words
from patience_app.speech.heard import OPEN


def heard_as(expected, *guesses):
    shares = zip(guesses, (0.7, 0.3), strict=False)
    opens = (Hypothesis(split_words(guess), OPEN, share) for guess, share in shares)
    return Utterance((*opens, Hypothesis(split_words(expected), RESTRICTED)))


def torn(expected, rival, *guesses):
    *opens, _ = heard_as(expected, *guesses).hypotheses
    both = (
        Hypothesis(split_words(expected), RESTRICTED, 0.6),
        Hypothesis(split_words(rival), RESTRICTED, 0.4),
    )
    return Utterance((*opens, *both))


@pytest.mark.parametrize(
    ("route", "said", "control"),
    [
        ("settings", heard_as("voice", "the boys", "voice"), "voice"),
        ("settings", heard_as("voice", "the boys", "a choice"), None),
        ("settings look", heard_as("word tags", "word tax", "where attacks"), "word_tags"),
        ("settings", heard_as("speak faster", "speak lower"), None),
    ],
)
def test_a_label_counts_if_any_open_guess_is_nearer_to_it_than_to_another(s, route, said, control):
    s.press(*route.split())
    assert s.session.conversation.glance(said).control == control


@pytest.mark.parametrize(
    ("route", "said", "control"),
    [
        ("settings look", heard_as("four colours", "for toddlers"), "four_colours"),
        ("settings look", torn("four colours", "for toddlers", "for toddlers"), None),
        ("settings rules", heard_as("difficulty", "david kelsey"), None),
        ("quit", heard_as("yes close patience", "the ass goes places"), None),
        ("sleep", heard_as("wake up", "the cake shop"), None),
    ],
)
def test_a_sure_label_of_several_words_needs_no_backing_unless_the_screen_is_guarded(s, route, said, control):
    s.press(*route.split())
    assert s.session.conversation.glance(said).control == control


def test_a_recogniser_torn_between_two_labels_presses_neither(s):
    s.press("settings")
    said = torn("number one", "number seven", "numbers and well", "number one")
    assert s.session.conversation.glance(said).control is None


@pytest.mark.parametrize("route", ["settings", "show_moves"])
@pytest.mark.parametrize(
    ("words", "control"),
    [
        ("one two two", None),
        ("two one one two", None),
        ("two two one", None),
        ("one one to one", None),
        ("go to two", "2"),
        ("two two", "2"),
    ],
)
def test_a_string_of_numbers_presses_no_numbered_button(s, route, words, control):
    s.press(route)
    assert s.session.conversation.glance(heard_as(words, words)).control == control

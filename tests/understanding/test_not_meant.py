"""Words that hold an order which is not meant, beside requests that only look so."""

import pytest

from grammar_learner.examples import Utterance
from tests.support.sitting import DECK, Sitting, deck_showing


def _sitting(tmp_path_factory, deck=DECK, **launch):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATIENCE_HOME", str(tmp_path_factory.mktemp("not-meant")))
        sitting = Sitting(deck, **launch)
        sitting.move("deal")  # So that there is something to undo, and a game to lose.
        yield sitting
        sitting.close()


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    yield from _sitting(tmp_path_factory)


@pytest.fixture(scope="module")
def dutch(tmp_path_factory):
    yield from _sitting(tmp_path_factory, language="nl")


@pytest.fixture(scope="module")
def courts(tmp_path_factory):
    yield from _sitting(tmp_path_factory, deck_showing("8C 9D TS 6H JC QH KS"))


def decide(sitting, words):
    return sitting.session.conversation.glance(Utterance.typed(words))


def played(sitting, words):
    decision = decide(sitting, words)
    return decision.action, " ".join(map(str, decision.moves))


@pytest.mark.parametrize(
    "words",
    [
        *("don't go to sleep", "don't switch to draw three", "don't make the cards bigger"),
        *("don't speak faster", "don't turn off the sound", "don't close the game", "I don't want to quit"),
        *("don't start a new game", "do not restart", "please don't go full screen", "never stop listening"),
        *("I'd rather not open the settings", "no need to talk slower", "let's not turn on high contrast"),
        *("don't show me the moves", "don't put everything up", "I didn't say make the text smaller"),
        *("I never play draw three", "what is draw three", "how do I turn off the sound"),
        *("why did you go to sleep", "she told me to start a new game", "is draw three harder"),
        *("what does high contrast mean", "who turned the sound off", "should I switch to draw one"),
        *("that's not wrong", "nothing wrong with that", "that wasn't a mistake", "I'm not stuck"),
    ],
)
def test_a_control_that_is_refused_asked_about_or_reported_is_left_alone(english, words):
    assert decide(english, words).action == "ignore"


@pytest.mark.parametrize(
    "words",
    [
        *("no more cards", "what's the next card", "that's a deal", "big deal", "stop dealing"),
        *("did you deal", "take the five off the six", "get the ten off the jack"),
        *("the five is lower than the six", "she put the five on the six", "the five went on the six"),
        *("five on the six only if the ace turns up", "the six is stuck until the five goes"),
        *("I will call you back", "recent advice concerning google seo", "take me to the museum website"),
        *("any tips on growing leeks", "what does a walrus look like"),
    ],
)
def test_remarks_and_errands_in_the_games_words_do_nothing(english, words):
    assert decide(english, words).action == "ignore"


@pytest.mark.parametrize(
    ("words", "control"),
    [
        ("can you undo that", "undo"),
        ("why don't we start a new game", "new_game"),
        ("why don't you go to sleep", "sleep"),
        ("don't listen for a bit", "sleep"),
        ("if you don't mind make the text bigger", "bigger_text"),
        ("I don't know what to do give me a hint", "hint"),
        ("could you turn off the sound", "sound False"),
        ("switch to draw three", "draw_three"),
        ("let's try a new one", "new_game"),
    ],
)
def test_a_polite_request_is_obeyed(english, words, control):
    decision = decide(english, words)
    assert (decision.action, decision.control) == ("control", control)


@pytest.mark.parametrize(
    ("words", "moves"),
    [
        ("don't let me keep you, deal", "deal"),
        ("why don't you put the five on the six", "5H>3"),
        ("put the ace up instead of the five on the six", "AS>F"),
        ("put the ace up rather than the five on the six", "AS>F"),
        ("instead of the ten on the jack put the five on the six", "5H>3"),
        ("ten on the jack rather than dealing", "TS>5"),
        ("deal after you put the ace up", "AS>F deal"),
        ("before you deal put the ace up", "AS>F deal"),
        ("put the ace up before you deal", "AS>F deal"),
        ("before you put the five on the six put the ten on the jack", "TS>5 5H>3"),
    ],
)
def test_only_the_wanted_moves_are_played_and_in_the_wanted_order(english, words, moves):
    assert played(english, words) == ("execute", moves)


@pytest.mark.parametrize(
    ("words", "moves"),
    [
        ("jack goes with the queen of hearts", "JC>6"),
        ("the eight of clubs on the six of hearts, no, the nine of diamonds", "8C>2"),
        ("jack of clubs on the king of spades, sorry, the queen of hearts", "JC>6"),
    ],
)
def test_a_place_that_could_itself_move_is_still_the_place(courts, words, moves):
    assert played(courts, words) == ("execute", moves)


@pytest.mark.parametrize(
    "words",
    [
        *("niet sneller praten", "ga niet slapen", "zet het geluid niet uit", "maak de tekst niet groter"),
        *("ik wil niet stoppen", "begin geen nieuw spel", "hoe zet ik het geluid uit", "dat is niet fout"),
        *("ik speel nooit met drie kaarten", "geen kaarten meer", "wat is de volgende kaart"),
        *("haal de vijf van de zes af", "ik bel je terug"),
    ],
)
def test_dutch_that_is_not_meant_does_nothing(dutch, words):
    assert decide(dutch, words).action == "ignore"


@pytest.mark.parametrize(
    ("words", "moves"),
    [
        ("leg de aas naar boven in plaats van de vijf op de zes", "AS>F"),
        ("voordat je deelt leg de aas naar boven", "AS>F deal"),
        ("leg de aas naar boven voordat je deelt", "AS>F deal"),
        ("delen nadat je de aas naar boven hebt gelegd", "AS>F deal"),
    ],
)
def test_dutch_moves_are_chosen_and_ordered(dutch, words, moves):
    assert played(dutch, words) == ("execute", moves)


@pytest.mark.parametrize(
    ("words", "control"), [("kun je wat sneller praten", "speak_faster"), ("luister even niet", "sleep")]
)
def test_a_dutch_request_is_obeyed(dutch, words, control):
    decision = decide(dutch, words)
    assert (decision.action, decision.control) == ("control", control)

"""A player's own words and habits, among the starter's."""

import pytest

from grammar_learner.examples import Utterance
from patience_app.language import wording
from tests.support.tables import table_of


@pytest.mark.parametrize("habit", ["5H>4", "7H>6"])
def test_until_the_players_habit_is_known(s, habit):
    for _ in range(4):
        s.session.start(s.view.game.restart())
        s.say("five to six")
        if s.view.choices:
            s.session.pick(s.number_of(habit))
    assert (s.actions[-1], s.moves) == ("execute", [habit])


def test_rewording_teaches_a_move(s):
    s.say("twist", "deal", "twist")
    assert s.actions[-1] == "ignore"
    s.say("deal", "twist")
    assert s.actions[-1] == "ask"
    s.say("yes", "twist")
    assert s.moves == ["deal"] * 4


def test_rewording_teaches_a_control(s):
    s.move(*["deal"] * 5)
    s.say("drat", "undo", "drat", "undo", "drat")
    assert (s.actions[-1], s.view.reply.text) == ("ask", "Did you mean “Undo”?")
    s.say("yes", "drat")
    assert s.moves == ["deal"]


def test_words_that_one_recogniser_is_never_given_do_not_make_a_voice_unclear(s):
    s.say("could you pop the five onto the six for me love")
    s.say("ace upstairs love")
    s.wait(20)
    s.say("perhaps the seven on the eight")
    s.say("what's on the waste")
    assert (s.moves, s.actions[-1]) == (["5H>4", "AS>F"], "tell")


def test_a_marker_that_is_in_every_command_is_a_word_of_the_players_own(s):
    for words, move in (("eesu", "AS>F"), ("ni", "2S>F"), ("san", "3S>F")):
        s.session.type(f"supeedo no {words} ue")
        s.move(move)
    said = Utterance.typed("haato no five on kurabu no six")
    assert s.session.conversation.glance(said).commands[0].words == said.words


def test_a_players_own_words_work_in_every_shape_that_the_starter_knows(new):
    for suit in "SCD":
        table = table_of(f"2C | A{suit}", "3C | 9H", "KC", "KH", "KS", "KD", "4C | 9S", stock="2H")
        new.mean(f"zibber of {wording.suit_name(suit)} to the foundation", f"A{suit}>F", table)
    new.sit_at()
    assert new.say("don't put the zibber up yet") == "ignore"
    new.say("could you send the zibber home and then put the five on the six")
    assert list(map(str, new.decision.moves)) == ["AS>F", "5H>2"]


def test_a_hedge_that_is_in_a_players_moves_stops_being_one(new):
    said = {"5H>2": "five on the six", "9C>5": "nine on the ten", "QD>7": "queen on the king"}
    done = [new.mean(f"maybe the {words}", move) for _ in range(2) for move, words in said.items()]
    assert done[0] == "ignore"
    assert new.mean("maybe the ace up", "AS>F") == "execute AS>F"

import re
from pathlib import Path

import pytest

from grammar_learner.evaluation.corpus import Query
from grammar_learner.evaluation.learners import Method, fit
from grammar_learner.examples import Example, Utterance

PAGE = (Path(__file__).parents[2] / "docs" / "research" / "library.md").read_text(encoding="utf-8")
CODE, PRINTED = re.findall(r"```\w*\n(.*?)```", PAGE, re.DOTALL)[-2:]
NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
CHANNELS = NUMBERS | {"BBC": 4, "CNN": 2, "EuroSports": 1}


@pytest.fixture(scope="module")
def remote():
    names = {}
    exec(CODE, names)
    return names


def _figure_1(remote):
    for verb in ("set", "change"):
        for word, number in NUMBERS.items():
            yield f"{verb} volume to {word}", remote["volume"][number], "VOL"
    for verb in ("select", "change to"):
        for word, number in CHANNELS.items():
            yield f"{verb} channel {word}", remote["channel"][number], "CH"


def test_the_example_prints_what_the_manual_says(capsys):
    exec(CODE, {})
    assert capsys.readouterr().out == PRINTED


def test_ten_lessons_teach_every_sentence_of_the_grammar(remote):
    learner, buttons = remote["learner"], remote["buttons"]
    meant = {said: frame for said, frame, _ in _figure_1(remote)}
    read = {said: buttons[learner.read(Utterance.typed(said), buttons).best].frame for said in meant}
    assert (len(remote["lessons"]), len(meant)) == (10, 26)
    assert read == meant


@pytest.mark.parametrize("method", Method)
def test_every_learner_takes_another_schema(remote, method):
    examples = [
        Example(Utterance.typed(said), frame, tags=("O",) * said.count(" ") + (tag,))
        for said, frame, tag in _figure_1(remote)
        if said != "select channel BBC"
    ]
    learner = fit(method, examples, remote["schema"])
    [guess] = learner.understand([Query(Utterance.typed("select channel BBC"))])
    assert guess.frame == remote["channel"][4]

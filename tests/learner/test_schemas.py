"""format-1.model was packed by the first version, from `lights()`. It is never made again."""

from dataclasses import replace
from pathlib import Path

import pytest

from grammar_learner.examples import Example, Utterance
from grammar_learner.frames import Concept, Frame, FrameType, Schema, Slot
from grammar_learner.learner import Learner
from grammar_learner.packing import pack, unpack
from grammar_learner.ranking import Candidate
from grammar_learner.training import train

ROOMS = Concept("room", ("kitchen", "bedroom", "hall"), {"downstairs": ("kitchen", "hall")})
ROOM, STATE = Slot("room", "ROOM", ROOMS), Slot("state", "STATE", Concept("state", ("on", "off")))
STOP = FrameType("stop", tag="STOP")
LESSONS = {
    f"{room} light {state}": Frame.of("light", room=room, state=state)
    for room in ROOMS.values
    for state in ("on", "off")
}


def lights(*slots, others=(STOP,)):
    return Schema((FrameType("light", slots or (ROOM, STATE)), *others))


def with_rooms(**changes):
    return lights(replace(ROOM, concept=replace(ROOMS, **changes)), STATE)


def understands(learner):
    candidates = [Candidate(frame, 0.1) for frame in LESSONS.values()]
    return [learner.read(Utterance.typed(said), candidates).best for said in LESSONS] == list(range(6))


@pytest.fixture(scope="module")
def model():
    examples = [Example(Utterance.typed(said), frame) for said, frame in LESSONS.items()]
    return unpack(pack(train(lights(), examples * 3).model))[0]


@pytest.fixture
def first_format():
    return unpack(Path(__file__).with_name("format-1.model").read_bytes())[0]


def test_a_model_reads_with_an_equal_schema(model, first_format):
    assert understands(Learner(lights(replace(ROOM, salience=1), STATE), model))
    assert understands(Learner(lights(), first_format))
    assert understands(Learner(lights(), unpack(pack(first_format))[0]))


@pytest.mark.parametrize(
    ("schema", "named"),
    [
        (
            with_rooms(values=("bedroom", "kitchen", "hall")),
            "slot 'room': ..kitchen.*but ..bedroom",
        ),
        (with_rooms(values=(*ROOMS.values, "attic")), "values of slot 'room'.*attic"),
        (with_rooms(groups={"downstairs": ("bedroom", "hall")}), "groups of slot 'room'"),
        (with_rooms(groups={}), "groups of slot 'room'"),
        (with_rooms(generic=0.5), "generic chance of slot 'room'"),
        (with_rooms(name="place"), "concept of slot 'room'"),
        (lights(STATE, ROOM), "slots of 'light'"),
        (lights(ROOM), "slots of 'light'"),
        (lights(replace(ROOM, tag="PLACE"), STATE), "tag of slot 'room'"),
        (lights(replace(ROOM, marked=True), STATE), "marking of slot 'room'"),
        (lights(replace(ROOM, phrase="where"), STATE), "phrase of slot 'room'"),
        (lights(replace(ROOM, salience=2), STATE), "salience of slot 'room'"),
        (lights(others=()), "frame types"),
        (lights(others=(FrameType("stop"),)), "tag of frame type 'stop'"),
        (Schema(lights().types[::-1]), "frame types"),
    ],
)
def test_any_other_schema_is_refused_by_its_difference(model, schema, named):
    with pytest.raises(ValueError, match=named):
        Learner(schema, model)


@pytest.mark.parametrize(
    ("schema", "named"),
    [
        (with_rooms(values=(*ROOMS.values, "attic")), "number of values"),
        (lights(ROOM, STATE, replace(ROOM, name="other")), "states for the slots"),
        (lights(others=(STOP, FrameType("heat", (ROOM,)))), "frame types"),
        (lights(replace(ROOM, tag="PLACE"), STATE), "tag 'ROOM'"),
    ],
)
def test_the_first_format_is_refused_where_it_cannot_fit(first_format, schema, named):
    with pytest.raises(ValueError, match=named):
        Learner(schema, first_format)

"""Word finding, on a made-up language for a lamp. A word is a few sounds, never said alike twice."""

import io
import pickle
from itertools import pairwise
from zlib import crc32

import numpy as np
import pytest

from grammar_learner.examples import Example, Utterance
from grammar_learner.frames import ANY, Concept, Frame, FrameType, Schema, Slot
from grammar_learner.gate import voice_odds
from grammar_learner.numbering import Numbering
from grammar_learner.sound.model import Sounds
from grammar_learner.sound.trellis import FROM_THE_TOP, STATES, Networks, forward, forward_backward
from grammar_learner.sound.word_finding import find_sounds

ROOMS, COLOURS = ("hall", "attic", "porch", "study"), ("amber", "green", "white", "pink")
SLOTS = (Slot("room", "R", Concept("room", ROOMS)), Slot("colour", "C", Concept("colour", COLOURS)))
SCHEMA = Schema((FrameType("light", SLOTS), FrameType("off")))
LAYOUT = Numbering(SCHEMA)
OFF = Frame("off")
FRAMES = [*(Frame.of("light", room=room, colour=colour) for room in ROOMS for colour in COLOURS), OFF]
NEVER_TAUGHT = Frame.of("light", room="porch", colour="pink")
PHONES = np.random.default_rng(0).normal(0, 3, (30, 13)) * (np.arange(13) > 0)


def speak(text, rng, level=0.0):
    phones = [p for word in text.split() for p in np.random.default_rng(crc32(word.encode())).choice(30, 5)]
    speech = np.repeat(PHONES[phones], rng.integers(5, 11, len(phones)), axis=0)
    before, after = (np.tile([-70.0] + [0] * 12, (n, 1)) for n in rng.integers(5, 60, 2))
    sound = np.vstack([before, speech, after])
    sound[:, 0] += level
    return (sound + rng.normal(0, 0.7, sound.shape)).astype(np.float32)


def wording(frame, rng):
    if frame == OFF:
        return rng.choice(["all dark", "goodnight"])
    return f"{rng.choice(['', 'make'])} {frame.slots['colour']} in {frame.slots['room']}"


def lesson(text, frame, rng):
    return Example(Utterance((), speak(text, rng)), frame)


def chances(sounds, sound, frames=FRAMES, layout=LAYOUT):
    """Of each frame, then of talk."""
    scores = np.append(sounds.score(layout, Utterance((), sound), layout.code(frames)).whole, 0)
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture(scope="module")
def lessons():
    rng = np.random.default_rng(2)
    frames = [frame for frame in FRAMES if frame != NEVER_TAUGHT] * 2 + [OFF] * 8
    return [lesson(wording(frames[i], rng), frames[i], rng) for i in rng.permutation(len(frames))]


@pytest.fixture(scope="module")
def sounds(lessons):
    return find_sounds(LAYOUT, lessons, len(lessons), None).sounds


def test_every_command_is_understood_even_one_never_taught(sounds, rng):
    for i, frame in enumerate(FRAMES):
        assert chances(sounds, speak(wording(frame, rng), rng))[i] > 0.8, frame


def test_a_quieter_microphone_changes_nothing(sounds):
    loud, quiet = (speak("green in hall", np.random.default_rng(3), level) for level in (0, -25))
    assert chances(sounds, quiet) == pytest.approx(chances(sounds, loud), abs=1e-3)


@pytest.mark.parametrize("talk", ["what time is dinner", "lovely", "is the hall door shut yet"])
def test_talk_is_no_command(sounds, rng, talk):
    assert chances(sounds, speak(talk, rng))[:-1].max() < 0.5


def test_a_wild_frame_beats_one_that_is_a_word_out(sounds, rng):
    frames = [Frame.of("light", room="hall", colour="green"), Frame.of("light", room=ANY, colour=ANY)]
    assert chances(sounds, speak("green in hall", rng), frames).argmax() == 0
    assert chances(sounds, speak("green in attic", rng), frames).argmax() == 1


def test_doubtful_commands_bear_each_other_out_but_not_talk(lessons, rng):
    strays = [lesson("who is at the door", FRAMES[0], rng), lesson("pink in attic", FRAMES[0], rng)]
    evidence = find_sounds(LAYOUT, lessons + strays, 0, None).evidence
    assert max(evidence[len(lessons)], evidence[len(lessons) + 1]) < 0
    assert np.mean([evidence[i] > 3 for i in evidence if i < len(lessons) and lessons[i].frame.filled]) > 0.9


def test_a_whole_phrase_is_learned_from_two_takes(lessons, sounds, rng):
    layout, frames = Numbering(SCHEMA, ["blink"]), [*FRAMES, Frame("blink")]
    taught = [*lessons, *(lesson("wibble wobble", frames[-1], rng) for _ in range(2))]
    twice = find_sounds(layout, taught, len(taught), sounds).sounds
    assert chances(twice, speak("wibble wobble", rng), frames, layout)[-2] > 0.9
    assert chances(twice, speak("goodnight", rng)).argmax() == FRAMES.index(OFF)


def test_a_bad_beginning_is_outgrown(lessons, rng):
    muddled = [Example(one.utterance, other.frame) for one, other in pairwise(lessons[:9])]
    found = find_sounds(LAYOUT, muddled, 0, None)
    for count in (10, 20, 30, 40):
        found = find_sounds(LAYOUT, lessons[:count], count, found.sounds)
    for i, frame in enumerate(FRAMES):
        assert chances(found.sounds, speak(wording(frame, rng), rng)).argmax() == i


def test_a_stored_model_scores_and_trains_on_as_before(lessons, sounds, rng):
    stored = io.BytesIO()
    np.savez(stored, **sounds.arrays())
    restored = Sounds.from_arrays(np.load(io.BytesIO(stored.getvalue()), allow_pickle=False))
    sound = speak("white in porch", rng)
    assert chances(restored, sound) == pytest.approx(chances(sounds, sound), abs=1e-3)
    sent = pickle.loads(pickle.dumps(sounds))
    one, other = (find_sounds(LAYOUT, lessons, len(lessons), model).sounds for model in (restored, sent))
    assert np.array_equal(one.heard, other.heard)


def test_examples_with_no_sound_teach_nothing():
    silent = [
        Example(Utterance.typed("off"), OFF),
        Example(Utterance((), np.zeros((0, 13), np.float32)), OFF),
    ]
    assert find_sounds(LAYOUT, silent, 2, None) is None


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", [1, 7, 3000])
@pytest.mark.parametrize("sure", [0, 1])
@pytest.mark.parametrize("frame", [OFF, FRAMES[0]])
def test_one_featureless_example_of_any_length_gives_finite_scores(sounds, rng, rows, sure, frame):
    flat = np.zeros((rows, 13), np.float32)
    found = find_sounds(LAYOUT, [Example(Utterance((), flat), frame)], sure, None)
    for model, sound in ((found.sounds, flat), (found.sounds, speak("hello", rng)), (sounds, flat)):
        assert np.isfinite(chances(model, sound)).all()


def test_the_trellis_accounts_for_every_step_and_every_word(rng):
    lengths, link = np.array([30, 12]), rng.random((2, 3, 3)) / 4
    entry = np.tile(FROM_THE_TOP, (2, 3, 1))
    networks = Networks(np.zeros((2, 3), int), entry, np.full((2, 3), 1 / 3), link, 1 - link.sum(2))
    fits = rng.uniform(0.3, 3, (30, 2, 3, STATES))
    passage = forward_backward(networks, fits.copy(), lengths)
    assert passage.scores == pytest.approx(forward(networks, fits.astype(np.float32), lengths)[0], abs=1e-3)
    assert passage.states.sum((0, 2, 3)) == pytest.approx(lengths)
    assert passage.first + passage.link.sum(1) == pytest.approx(passage.last + passage.link.sum(2))


def test_the_same_words_in_another_voice_are_known_for_strange(sounds, rng):
    own = speak("goodnight", rng)
    strange = own + 2 * (PHONES[0] + PHONES[1]).astype(np.float32) * np.sin(np.arange(len(own)) / 9)[:, None]
    assert [voice_odds(sounds.likeness(Utterance((), one))) > 0 for one in (own, strange)] == [False, True]


def test_half_a_command_sounds_unfinished(sounds, rng):
    frame = LAYOUT.code([Frame.of("light", room="hall", colour="green")])
    half, whole = (
        sounds.score(LAYOUT, Utterance((), speak(t, rng)), frame) for t in ("green", "green in hall")
    )
    assert half.begun > half.whole + 1 and whole.whole > whole.begun + 1


def test_an_encoders_rows_tell_words_apart_where_the_cepstra_cannot(lessons, rng):
    def masked(sound):
        rows = np.tanh(sound[::5] @ np.random.default_rng(0).normal(0, 0.1, (13, 100))).astype(np.float16)
        return Utterance((), np.where(np.arange(13) > 0, 0, sound).astype(np.float32), rows)

    taught = [Example(masked(one.utterance.sound), one.frame) for one in lessons]
    stored = io.BytesIO()
    np.savez(stored, **find_sounds(LAYOUT, taught, len(taught), None).sounds.arrays())
    sounds = Sounds.from_arrays(np.load(io.BytesIO(stored.getvalue()), allow_pickle=False))
    said = [masked(speak(wording(frame, rng), rng)) for frame in FRAMES]

    def right(utterances):
        best = [sounds.score(LAYOUT, one, LAYOUT.code(FRAMES)).whole.argmax() for one in utterances]
        return np.mean(best == np.arange(len(FRAMES)))

    assert right(said) > 0.9
    assert sounds.score(LAYOUT, Utterance((), said[0].sound), LAYOUT.code(FRAMES)) is None

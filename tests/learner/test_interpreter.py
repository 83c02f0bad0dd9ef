"""The manual's bed, taught from sound files in a synthetic voice."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

from benchmarks.device import LONGER, take
from grammar_learner.examples import Example, Hypothesis, Utterance
from grammar_learner.frames import ANY, Concept, Frame, FrameType, Schema, Slot
from grammar_learner.interpreter import Interpreter
from grammar_learner.learner import Learner
from grammar_learner.packing import pack
from grammar_learner.ranking import Candidate
from grammar_learner.sound.audio import RATE
from grammar_learner.sound.features import mfccs
from grammar_learner.training import train
from tests.support.speech import unavailable

PAGE = (Path(__file__).parents[2] / "docs" / "research" / "library.md").read_text(encoding="utf-8")
CODE, PRINTED, LIVE_CODE, LIVE_PRINTED = re.findall(r"```\w*\n(.*?)```", PAGE, re.DOTALL)[:4]
ALONE = "\nimport sys\nassert not {'patience_app', 'vosk'} & set(sys.modules)"
ON, OFF = (Frame.of("lamp", state=state) for state in ("on", "off"))
SCHEMA = Schema((FrameType("lamp", (Slot("state", "S", Concept("state", ("on", "off"))),)),))
SAID = Utterance.typed("lamp on")


def _take(name, number):
    return take("en-us", " ".join(LONGER.get(word, word) for word in name.split("-")), number)


@pytest.fixture(scope="module")
def bedroom(tmp_path_factory):
    """The folder in which the example has run, and what it printed."""
    if not shutil.which("espeak-ng"):
        unavailable("espeak-ng is not installed")
    folder = tmp_path_factory.mktemp("bedroom")
    names = ("head-up", "head-down", "feet-up", "feet-down", "stop")
    sounds = {f"takes/{name}-{n}": _take(name, n) for name in names for n in (1, 2, 3)}
    sounds |= {f"heard/{name}": _take(name, 4) for name in ("feet-down", "good-morning", "stop")}
    whole = _take("head-up", 4)
    sounds["heard/head-up-cut-off"] = whole[: int(len(whole) * 0.57)]
    for name, sound in sounds.items():
        (folder / name).parent.mkdir(exist_ok=True)
        soundfile.write(folder / f"{name}.wav", sound, RATE)
    done = subprocess.run([sys.executable, "-c", CODE + ALONE], cwd=folder, capture_output=True, text=True)
    assert done.stderr == ""
    return folder, done.stdout


@pytest.fixture(scope="module")
def bed(bedroom):
    return Interpreter.load(bedroom[0] / "bed.model")


def test_the_example_prints_what_the_manual_says(bedroom):
    assert bedroom[1] == PRINTED


@pytest.mark.parametrize("with_vosk", [False, True])
def test_a_bed_taught_from_files_plays_from_a_continuous_recording(bedroom, with_vosk, request):
    takes = [np.pad(_take(name, 4), RATE) for name in ("feet-down", "good-morning", "stop")]
    room = np.concatenate(
        [np.where(one, one, np.random.default_rng(0).normal(0, 0.003, len(one))) for one in takes]
    )
    soundfile.write(bedroom[0] / "room.wav", room, RATE)
    code = LIVE_CODE + "import sys\nassert 'vosk' not in sys.modules"
    if with_vosk:
        hearing = f"Hearing(Path({str(request.getfixturevalue('model_folder'))!r}))"
        code = "from patience_app.speech.hearing import Hearing\n"
        code += LIVE_CODE.replace("Transcriber(", f"Transcriber({hearing}, ")
    done = subprocess.run([sys.executable, "-c", code], cwd=bedroom[0], capture_output=True, text=True)
    assert (done.stdout, done.returncode) == (LIVE_PRINTED, 0), done.stderr


def test_a_command_that_is_not_possible_is_not_taken_for_another(bedroom, bed):
    others = [frame for frame in bed.commands if frame.slots != {"part": "feet", "way": "down"}]
    for possible in (others, []):
        assert bed.decide(bedroom[0] / "heard" / "feet-down.wav", possible)[:2] == ("ignore", ())


@pytest.mark.parametrize(
    "sound", [np.zeros(RATE), np.zeros(3), np.random.default_rng(0).normal(0, 0.1, RATE)]
)
def test_silence_and_hiss_are_ignored_and_teach_nothing(tmp_path, bed, sound):
    soundfile.write(path := tmp_path / "quiet.wav", sound, RATE)
    assert bed.decide(path).action == "ignore"
    with pytest.raises(ValueError, match=r"quiet\.wav has no speech"):
        Interpreter.taught([(path, ON)])


def test_a_lamp_is_taught_from_text_too():
    lessons = {"light on": ON, "light off": OFF, "make it cosy": Frame("dim")}
    lamp = Interpreter.taught([(Utterance.typed(said), frame) for said, frame in lessons.items()] * 4)
    assert [lamp.decide(Utterance.typed(said))[:2] for said in (*lessons, "nice weather today")] == [
        *(("play", (frame,)) for frame in lessons.values()),
        ("ignore", ()),
    ]


def test_a_damaged_model_is_refused(tmp_path, bedroom, bed):
    for content in ((bedroom[0] / "bed.model").read_bytes()[:-200], pack(bed.learner.model), b""):
        (tmp_path / "a.model").write_bytes(content)
        with pytest.raises(ValueError, match=r"a\.model is damaged, or is not a saved"):
            Interpreter.load(tmp_path / "a.model")


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda bed: Interpreter.taught([]), "no lessons"),
        (lambda bed: Interpreter.taught({"a.wav": ON}), r"give \.items\(\)"),
        (lambda bed: Interpreter.taught([(SAID, "on")]), "Expected Frame"),
        (lambda bed: Interpreter.taught([(SAID, Frame.of("lamp", state=ANY))]), "leaves a value open"),
        (lambda bed: bed.decide("missing.wav"), "Cannot open missing.wav"),
        (lambda bed: bed.decide(__file__), "Save it as WAV"),
        (lambda bed: bed.decide(b"\0\0"), "path or an Utterance"),
        (lambda bed: bed.decide(SAID), "taught from sound"),
        (lambda bed: bed.decide(SAID, [ON]), "never taught"),
        (lambda bed: bed.decide(SAID, caution="rash"), "not a valid Caution"),
        (lambda bed: bed.decide(SAID, possible=ON), "a list of frames"),
        (lambda bed: mfccs(np.zeros(RATE, np.float32)), "to_audio"),
        (lambda bed: mfccs(b"odd"), "16-bit"),
    ],
)
def test_misuse_of_the_interpreter_is_named(bed, misuse, message):
    with pytest.raises((ValueError, TypeError), match=message):
        misuse(bed)


@pytest.mark.parametrize(
    ("said", "candidates", "message"),
    [
        (SAID, [], "no candidates"),
        ("lamp on", [Candidate(ON, 0.5)], "Expected Utterance, but got str"),
        (Utterance((Hypothesis("lamp on"),)), [Candidate(ON, 0.5)], "tuple of words"),
        (Utterance((), np.zeros(RATE)), [Candidate(ON, 0.5)], "a row for each 10 ms"),
        (SAID, [ON], "Expected Candidate"),
        (SAID, [Candidate(ON, 0)], "above 0"),
        (SAID, [Candidate(ON, 0.7), Candidate(OFF, 0.7)], "sum to 1.4"),
        (SAID, [Candidate(ON, 0.5, defers_to=3)], "position 3"),
        (SAID, [Candidate(Frame.of("lump", state="on"), 0.5)], "no frame type 'lump'"),
        (SAID, [Candidate(Frame.of("lamp", state="dim"), 0.5)], "no state = 'dim'"),
    ],
)
def test_misuse_of_read_is_named(said, candidates, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Learner(SCHEMA).read(said, candidates)


def test_misuse_of_train_is_named():
    with pytest.raises(TypeError, match="Expected Example"):
        train(SCHEMA, [(SAID, ON)])
    with pytest.raises(TypeError, match=r"Give train\(\.\.\.\)\.model"):
        Learner(SCHEMA, train(SCHEMA, [Example(SAID, ON)]))

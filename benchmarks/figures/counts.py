"""The counts that no other benchmark gives as they are published. None names a saying or a remark."""

import hashlib
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import device, guided, learning, sayings, scanning
from benchmarks.figures.results import ROOT
from benchmarks.gate_cases import ask
from patience_app.language.pack import load_language
from patience_app.research.replay.script import read_replay
from patience_app.research.replay.scripted import Manner
from patience_app.research.replay.streaming import stream_script
from patience_app.research.replay.summary import carried_out
from patience_app.session.launch import Launch
from patience_app.speech.hearing import Hearing
from patience_app.speech.models import find_model
from patience_app.storage.profiles import open_profile, throwaway_profile
from patience_app.teaching.tutor import Tutor
from patience_app.understanding.decision import Action, Decision
from tests.support.speech_model import CACHE

VOICES = ("en_US-john-medium", "en_US-kristin-medium", "en_US-norman-medium", "en_US-ljspeech-medium")
# The last lines of each file of talk. The gate was fitted on those before them.
TYPED_TALK, SPOKEN_TALK = 750, 100
GUIDED_STOPS = (10, 20)
ATIS_FOLDS = 10


def spoken_sayings(written: Path) -> Counter[str]:
    """Piper's takes differ every time, so one recording is kept for later runs."""
    folder = CACHE / f"sayings-{hashlib.sha256(written.read_bytes() + str(VOICES).encode()).hexdigest()[:12]}"
    if not (folder / written.name).exists():  # It is written last.
        piper = ["--with", "piper-tts", "--with", "huggingface-hub"]
        speak = ["python", "-m", "benchmarks.spoken_sayings", written, folder, *VOICES]
        uv = ["uv", "run", "--quiet", "--no-project", "--python", sys.executable]
        subprocess.run([*uv, *piper, *speak], cwd=ROOT, check=True)
    return sayings.count(folder / written.name)


def typed_talk(talk: Path) -> Counter[str]:
    """Each remark is a new profile's first."""
    with throwaway_profile() as profile, closing(Tutor(profile, load_language("en"))) as tutor:
        return _reactions(decision for _, decision in ask(tutor, talk, None, TYPED_TALK))


def spoken_talk(talk: Path, taught_by: Path | None = None) -> Counter[str]:
    if taught_by:
        learning.play(taught_by, "en", blank=False, keep=True)
    profile = open_profile(taught_by.stem) if taught_by else throwaway_profile()
    game, *remarks = read_replay(talk)
    heard = stream_script([game, *remarks[-SPOKEN_TALK:]], profile, Launch(), Hearing(find_model("en", None)))
    return _reactions(decision for _, decision in heard)


def _reactions(decisions: Iterable[Decision]) -> Counter[str]:
    return Counter(
        "obeyed" if carried_out(one) else "ignored" if one.action is Action.IGNORE else "answered"
        for one in decisions
    )


def teaching(style: Manner) -> dict[str, float]:
    """One player's share of commands played right, after each number of utterances."""
    return {"players": 1} | {
        f"{way} {stop}": share
        for way in ("guided", "ordinary")
        for stop, share in zip(GUIDED_STOPS, guided.curve(style, way == "guided", GUIDED_STOPS), strict=True)
    }


def switch_waits(draw: int) -> dict[str, float]:
    return scanning.count(scanning.solved(draw))


def bed(talk: Path, *replays: Path) -> Counter[str]:
    """Each speaker meets a share of the strangers."""
    others = [sound for _, sound in device.recordings(talk)][-SPOKEN_TALK:]
    speakers = [device.recorded(path, others[n :: len(replays)]) for n, path in enumerate(replays)]
    return Counter(
        f"{'commands' if kind == device.COMMANDS else 'talk'}: {outcome}"
        for speaker in speakers
        for kind, outcome in device.outcomes(speaker)
    )


def atis(learner: str, corpus: Path) -> dict[str, float]:
    """One fold, since all ten would take longer than every other part together."""
    blocks = corpus.read_text(encoding="utf-8").strip().split("\n\n")
    with TemporaryDirectory() as folder:
        training, test = Path(folder, "training.conll"), Path(folder, "test.conll")
        training.write_text("\n\n".join(one for n, one in enumerate(blocks) if n % ATIS_FOLDS), "utf-8")
        test.write_text("\n\n".join(blocks[::ATIS_FOLDS]), "utf-8")
        evaluate = [
            Path(sys.executable).with_name("patience"),
            "evaluate",
            training,
            "--test",
            test,
            "--learner",
            learner,
        ]
        done = subprocess.run([*evaluate, "--json"], stdout=subprocess.PIPE, check=True)
    scores = json.loads(done.stdout)
    names = "utterances", "frame_f", "frame_correctness", "tag_accuracy"
    return {name: scores[name] for name in names if name in scores}

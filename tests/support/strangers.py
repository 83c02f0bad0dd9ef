"""Real people's recordings from the shared folder, as the recognisers hear them."""

from functools import cache

from grammar_learner.examples import split_words
from patience_app.language.pack import load_language
from patience_app.research.replay.script import ScriptedTurn, read_replay
from patience_app.speech.audio import read_audio
from patience_app.speech.hearing import Hearing
from patience_app.storage.profiles import throwaway_profile
from patience_app.teaching.tutor import Tutor
from tests.support.shared import shared
from tests.support.speech_model import obtain_model


def turns(replay):
    return [
        step
        for step in read_replay(shared(f"replays/{replay}.jsonl"))
        if isinstance(step, ScriptedTurn) and step.said
    ]


@cache
def hearing():
    """It listens for every control at once, which is the worst case for talk."""
    ears, language = Hearing(obtain_model()), load_language("en")
    controls = [split_words(phrase) for phrases in language.controls.values() for phrase in phrases]
    ears.expect(Tutor(throwaway_profile(), language).phrases(controls))
    return ears


def recognised(audio):
    return hearing().hear(audio), audio


@cache
def heard(clip):
    """The utterance and its audio."""
    return recognised(read_audio(clip.path, clip.start, clip.end))


def remarks():
    """200 remarks, none meant for the game."""
    return [turn.said for turn in turns("people/bystanders")]

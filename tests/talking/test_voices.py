"""Real voices, and real recognition of them."""

import os
import shutil
import subprocess
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from patience_app.errors import PatienceError
from patience_app.game.deals import numbered_game
from patience_app.game.games.klondike import Klondike
from patience_app.language.pack import load_language
from patience_app.language.wording import describe
from patience_app.speech.events import Level
from patience_app.speech.heard import Heard
from patience_app.speech.hearing import Hearing
from patience_app.speech.speaking.echo import EchoGuard
from patience_app.speech.speaking.synthesiser import Synthesiser
from patience_app.speech.speaking.voices import open_prism
from patience_app.speech.transcriber import Transcriber
from patience_app.storage.profiles import throwaway_profile
from patience_app.teaching.tutor import Tutor
from tests.support.speech import recording, wait_for
from tests.support.talking import espeak


@contextmanager
def _moments_of_sound():
    command = ["parec", "--format=s16le", "--rate=8000", "--channels=1", "--latency-msec=20"]
    moments = []

    def listen():
        while block := recorder.stdout.read(800):
            moments.extend([time.monotonic()] * bool(np.abs(np.frombuffer(block, "<i2")).max() > 300))

    with subprocess.Popen(command, stdout=subprocess.PIPE) as recorder:
        (thread := threading.Thread(target=listen)).start()
        try:
            yield moments
        finally:
            recorder.kill()
            thread.join()


@pytest.mark.parametrize("cut_off_by", ["a new message", "stop", "killing another client"])
def test_nothing_sounds_once_it_says_that_it_has_finished(aloud, cut_off_by):
    voice, endless, short = (
        Synthesiser(),
        "Harten vijf op schoppen zes. " * 9,
        "!-!QUIT is not a command. " * 3,
    )
    with _moments_of_sound() as moments:
        if cut_off_by == "killing another client":
            with subprocess.Popen(
                [shutil.which("spd-say", path=os.defpath), "--wait", "Queen of hearts"]
            ) as other:
                wait_for(lambda: moments)
                other.kill()
            wait_for(lambda: time.monotonic() - moments[-1] > 1)
        else:
            voice.say(endless, "nl", -50)
            wait_for(lambda: moments)
        voice.stop() if cut_off_by == "stop" else voice.say(short, "en", 50)
        wait_for(lambda: not voice.speaking)
        time.sleep(0.7)
        sounded = len(moments)
        time.sleep(0.7)
    voice.close()
    assert (len(moments), voice.trouble) == (sounded, "")
    assert (short.strip() in aloud.lines) == (cut_off_by != "stop") and sounded < 200


@pytest.mark.parametrize("installed", [True, False])
def test_with_no_voice_it_says_how_to_get_one(monkeypatch, tmp_path, installed):
    if not installed:
        monkeypatch.setenv("PATH", str(tmp_path))
    voice = Synthesiser()
    voice.say("Deal.", "en", 0)
    wait_for(lambda: not voice.speaking)
    assert "Install the packages speech-dispatcher" in voice.trouble
    voice.close()


def test_prism_passes_over_a_reader_that_cannot_tell_when_it_has_finished():
    import prism

    said = []

    class Reader(prism.CustomBackend):
        def speak(self, text, interrupt):
            said.append(
                (type(self).__name__, text, getattr(self, "voice", None), getattr(self, "rate", None))
            )

    class System(Reader):
        def is_speaking(self):
            return False

        def set_rate(self, rate):
            self.rate = rate

        def count_voices(self):
            return 2

        def get_voice_language(self, voice_id):
            return ("en-US", "nl_BE")[voice_id]

        def set_voice(self, voice_id):
            self.voice = voice_id

    def registry(*backends):
        builder = prism.RegistryBuilder()
        for n, backend in enumerate(backends):
            builder.add_backend(backend.__name__, backend, priority=500 - n)
        return builder.freeze()

    voice = open_prism(registry(Reader, System))
    assert voice.begin("Ja.", "nl", 50) == ""
    assert "no voice" in voice.begin("Oui.", "fr", 0)
    assert said == [("System", "Ja.", 1, 0.75), ("System", "Oui.", 1, 0.5)]
    with pytest.raises(PatienceError, match="no voice"):
        open_prism(registry(Reader))


def _after_silent_messages():
    guard = EchoGuard()
    for began in (-20, -10):
        guard.begin(began, "Deal.")
        guard.end(began + 2)
        guard.sift(Level(began + 5, 0.0, False))
    return guard


def test_with_a_headset_just_unplugged_real_speech_of_its_own_is_still_dropped(model_folder):
    hearing, rng = Hearing(model_folder), Random(0)
    with throwaway_profile() as profile:
        hearing.expect(Tutor(profile, load_language("en")).phrases())
    texts = [
        "Deal. The two of clubs is on the waste.",
        "Dealt 3 times.",
        "1: Undo. 2: New game.",
        "Listening.",
    ]
    for table in (numbered_game(Klondike(), n).table for n in range(1, 5)):
        move = describe(table, rng.choice(table.legal_moves()))
        texts += [f"{move}.", f"Try saying “{move}”."]
    for text in texts:
        audio = espeak(text, rng.choice(["en-us", "en-gb"]), rng.choice([140, 175]))
        guard = _after_silent_messages()
        guard.begin(0.8, text)
        guard.end(1 + len(audio) / 32000)
        events = Transcriber(hearing).feed(recording(1.0, audio, 1.0))
        assert (pieces := [event for event in events if isinstance(event, Heard)])
        assert not [event for event in events if isinstance(guard.sift(event), Heard)], (text, pieces)
    # The same sound would have been let through, had the game been saying something else.
    guard = _after_silent_messages()
    guard.begin(0, "Which button? Settings. Menu.")
    assert isinstance(guard.sift(replace(pieces[-1], began=2, ended=4)), Heard)

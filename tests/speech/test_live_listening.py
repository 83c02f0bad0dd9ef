"""The listener on a real capture device."""

import os
import threading
from contextlib import closing
from pathlib import Path

import pytest

from grammar_learner.examples import RESTRICTED, split_words
from patience_app.speech.audio import BYTES_PER_SECOND
from patience_app.speech.devices import microphone as microphone_module
from patience_app.speech.devices.microphone import list_microphones
from patience_app.speech.events import (
    Level,
    MicrophoneState,
    MicrophoneStatus,
    ModelState,
    ModelStatus,
    NothingHeard,
    Partial,
    SpeechBegan,
)
from patience_app.speech.heard import Heard
from patience_app.speech.hearing import Hearing
from patience_app.speech.listener import Listener
from tests.support.speech import clip, hiss, wait_for

COMMANDS = ["red five on black six", "next card", "ace of spades to the foundation"]


class Watched(Listener):
    """Keeps the events that it polls, and the latest statuses."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.expect([split_words(command) for command in COMMANDS])
        self.events = []
        self.microphone = MicrophoneStatus(MicrophoneState.STARTING, "")
        self.model = ModelStatus(ModelState.LOADING, "")

    def poll(self):
        events = super().poll()
        for event in events:
            if isinstance(event, MicrophoneStatus):
                self.microphone = event
            elif isinstance(event, ModelStatus):
                self.model = event
        return events

    @property
    def listening(self):
        return self.microphone.is_open and self.model.state is ModelState.READY

    def until(self, condition):
        def holds():
            self.events += self.poll()
            return condition()

        wait_for(holds)

    def until_state(self, state):
        self.until(lambda: self.microphone.state is state)

    def seen(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def commands(self, count):
        self.until(lambda: len(self.seen(Heard)) >= count)
        return [
            " ".join(next(g.words for g in heard.utterance.hypotheses if g.source == RESTRICTED))
            for heard in self.seen(Heard)
        ]


@pytest.fixture
def listener(microphone, model_folder):
    with closing(Watched(model_folder=model_folder)) as listener:
        listener.until(lambda: listener.listening)
        yield listener


@pytest.fixture
def before_capture(tmp_path, monkeypatch):
    """Run some code at the start of the microphone's process, to stand in for other hardware."""

    def install(code):
        (tmp_path / "sitecustomize.py").write_text(
            f"import sys\nif 'open' in sys.orig_argv:\n exec({code!r})"
        )
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    return install


def test_a_spoken_command_arrives_with_levels_partial_words_and_a_tap_on_one_clock(listener, microphone):
    tapped = []
    listener.tap(lambda time, audio: tapped.append((time, audio)))
    microphone.say(0.5, COMMANDS[0])

    assert listener.commands(1) == COMMANDS[:1]
    (heard,) = listener.seen(Heard)
    assert listener.seen(Partial)
    assert max(level.loudness for level in listener.seen(Level)) > 0.6
    offset = b"".join(audio for _, audio in tapped).index(heard.audio) / BYTES_PER_SECOND
    assert heard.began - (tapped[0][0] + offset) == pytest.approx(0.2, abs=0.1)


def test_a_failing_tap_does_not_stop_the_hearing(listener, microphone):
    listener.tap(lambda time, audio: 1 / 0)
    microphone.say("next card")
    assert listener.commands(1) == ["next card"]


def test_after_an_error_inside_vosk_the_model_is_loaded_afresh(listener, microphone, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Hearing, "partial", lambda self: 1 / 0)
        microphone.say("next card")
        listener.until(lambda: listener.seen(NothingHeard))
    listener.until(lambda: listener.listening and not listener.seen(Level)[-1].speaking)
    listener.events.clear()
    microphone.say(COMMANDS[0])
    assert listener.commands(1) == COMMANDS[:1]


@pytest.mark.parametrize("rate", [44_100, 48_000])
def test_a_stereo_only_microphone_and_a_stalled_window_lose_no_command(
    microphone, model_folder, before_capture, rate
):
    before_capture(f"""
import sounddevice
real = sounddevice.RawInputStream
def fussy(**options):
    if (options["samplerate"], options["channels"]) != ({rate}, 2):
        raise sounddevice.PortAudioError("Invalid sample rate", -9997)
    return real(**options)
sounddevice.RawInputStream = fussy
""")
    with closing(Watched(model_folder=model_folder)) as listener:
        listener.until(lambda: listener.listening)
        microphone.say(COMMANDS[0], 0.6, COMMANDS[1], 0.6, COMMANDS[2])  # Nothing polls meanwhile.
        assert listener.commands(3) == COMMANDS


def test_unplugged_mid_command_it_drops_the_half_and_listens_again_unaided(listener, microphone):
    with microphone.saying(clip(COMMANDS[2]) * 8):
        listener.until(lambda: listener.seen(SpeechBegan))
        microphone.unplug()
    listener.until_state(MicrophoneState.LOST)
    assert "Check its plug" in listener.microphone.message
    assert not listener.listening
    assert len(listener.seen(SpeechBegan)) == len(listener.seen(Heard | NothingHeard))
    listener.events = listener.seen(Level)

    microphone.plug_in()
    listener.until(lambda: listener.listening)
    assert listener.microphone.message == "Listening with the default microphone."
    microphone.say("next card")
    assert listener.commands(1) == ["next card"]
    times = [level.time for level in listener.seen(Level)]
    assert times == sorted(times)


def test_a_frozen_microphone_is_noticed_and_recovers(listener, microphone):
    microphone.freeze()
    listener.until_state(MicrophoneState.LOST)
    microphone.thaw()
    listener.until(lambda: listener.listening)
    microphone.say("next card")
    assert listener.commands(1) == ["next card"]


def test_closing_does_not_hang_on_a_frozen_microphone(microphone):
    listener = Watched()
    listener.until(lambda: listener.seen(Level))
    microphone.freeze()
    listener.close()
    assert not [thread for thread in threading.enumerate() if thread.name in ("microphone", "hearing")]


def test_without_a_model_a_muted_microphone_gets_a_notice_that_sound_clears(microphone, monkeypatch):
    monkeypatch.setattr(microphone_module, "MUTED_AT_START", 0.5)
    with closing(Watched()) as listener:
        listener.until_state(MicrophoneState.NO_SIGNAL)
        listener.until(lambda: listener.model.state is ModelState.FAILED)
        assert "Unmute" in listener.microphone.message
        microphone.say(hiss(0.5))
        listener.until_state(MicrophoneState.LISTENING)
        listener.until(lambda: any(level.loudness > 0.3 for level in listener.seen(Level)))
        assert not listener.listening


def test_with_no_microphone_at_first_it_says_so_and_starts_when_one_comes(microphone):
    microphone.unplug()
    with closing(Watched()) as listener:
        listener.until_state(MicrophoneState.MISSING)
        assert "Plug one in" in listener.microphone.message
        assert list_microphones() == []
        microphone.plug_in()
        listener.until(lambda: listener.microphone.is_open)


def test_without_portaudio_it_says_how_to_install_it(tmp_path, monkeypatch):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with closing(Watched()) as listener:
        listener.until_state(MicrophoneState.NO_PORTAUDIO)
        assert "apt install libportaudio2" in listener.microphone.message


def test_a_microphone_that_will_not_open_is_told_from_a_missing_one(microphone, before_capture):
    before_capture("""
import sounddevice
def busy(**options):
    raise sounddevice.PortAudioError("Device unavailable", -9985)
sounddevice.RawInputStream = busy
""")
    with closing(Watched()) as listener:
        listener.until_state(MicrophoneState.REFUSED)
        assert "Close other programs" in listener.microphone.message


def test_the_default_stands_in_for_the_chosen_microphone_until_it_is_back(microphone, monkeypatch):
    monkeypatch.setattr(microphone_module, "LOOK_FOR_CHOSEN_EVERY", 0.2)
    with closing(Watched(device="headset")) as listener:
        listener.until_state(MicrophoneState.LISTENING)
        assert listener.microphone.device == "default"
        assert "headset is not available" in listener.microphone.message

        with Path(microphone.environment["ALSA_CONFIG_PATH"]).open("a") as devices:
            devices.write("pcm.headset { type pulse }\n")
        listener.until(lambda: listener.microphone.device == "headset")
        assert set(listener.microphone.devices) == set(list_microphones()) == {"default", "headset"}

        listener.choose_device(None)
        listener.until(lambda: listener.microphone.device == "default")


def test_a_model_that_fails_to_load_once_is_loaded_again(microphone, model_folder, monkeypatch):
    def fail(*_, **__):
        patch.undo()
        raise MemoryError

    monkeypatch.setattr(Listener._start_loading, "__defaults__", (0.1,))
    with monkeypatch.context() as patch:
        patch.setattr(Hearing, "__init__", fail)
        with closing(Watched(model_folder=model_folder)) as listener:
            listener.until(lambda: listener.listening)
    assert ModelState.FAILED in [getattr(event, "state", None) for event in listener.events]


def test_a_chatty_driver_and_an_error_in_reading_do_not_leave_it_deaf(
    microphone, before_capture, monkeypatch
):
    def fail(_):
        patch.undo()
        raise ValueError

    before_capture("print('Driver version 3', flush=True)")
    with monkeypatch.context() as patch:
        patch.setattr(microphone_module, "has_signal", fail)
        with closing(Watched()) as listener:
            listener.until(lambda: listener.seen(Level))
    assert MicrophoneState.LOST in [getattr(event, "state", None) for event in listener.events]

"""Whatever is frozen, listening comes back, and what was said meanwhile is not played late."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest

from patience_app.speech import listener as listener_module
from patience_app.speech.devices import capture
from patience_app.speech.devices import microphone as microphone_module
from patience_app.speech.events import Level, Lull, MicrophoneState, NothingHeard, SpeechBegan
from patience_app.speech.heard import Heard
from tests.speech.test_live_listening import COMMANDS, Watched
from tests.support.faults import children_with, has_ended
from tests.support.faults import plant as plant
from tests.support.speech import clip, wait_for


@pytest.fixture
def listener(microphone, model_folder):
    with closing(Watched(model_folder=model_folder)) as listener:
        listener.until(lambda: listener.listening)
        yield listener


def test_a_capture_process_frozen_mid_command_is_replaced_and_the_half_dropped(listener, microphone):
    (frozen,) = children_with(capture.__name__)
    with microphone.saying(clip(COMMANDS[2]) * 8):
        listener.until(lambda: listener.seen(SpeechBegan))
        frozen.suspend()
    listener.until(lambda: listener.seen(NothingHeard) and has_ended(frozen))
    listener.until(lambda: children_with(capture.__name__) and listener.listening)
    microphone.say("next card")
    assert listener.commands(1) == ["next card"]


def test_a_capture_process_frozen_before_it_opens_is_replaced(microphone, plant, tmp_path, monkeypatch):
    monkeypatch.setattr(microphone_module, "SLOWEST_OPENING", 3.0)
    once = str(tmp_path / "once")
    plant(
        f"if 'open' in sys.orig_argv and not os.path.exists({once!r}):\n"
        f"    os.mkdir({once!r}); os.kill(os.getpid(), {signal.SIGSTOP:d})"
    )
    with closing(Watched()) as listener:
        listener.until_state(MicrophoneState.LOST)
        listener.until(lambda: listener.seen(Level))


def test_what_piled_up_while_the_program_was_stopped_is_not_heard(microphone, model_folder):
    code = f"""
from pathlib import Path
from patience_app.speech.devices import microphone
from tests.speech.test_live_listening import Watched
microphone.STALE_AFTER = 2.0
listener = Watched(model_folder=Path({str(model_folder)!r}))
listener.until(lambda: listener.listening)
print("listening", flush=True)
listener.until(lambda: any(getattr(event, "state", "") == "starting" for event in listener.events))
listener.until(lambda: listener.listening)
print("listening", flush=True)
print(listener.commands(1), flush=True)
input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as program:
        try:
            assert program.stdout.readline() == "listening\n"
            os.kill(program.pid, signal.SIGSTOP)
            microphone.say(COMMANDS[0], 2.5)
            os.kill(program.pid, signal.SIGCONT)
            assert program.stdout.readline() == "listening\n"
            microphone.say("next card")
            assert program.stdout.readline() == "['next card']\n"
            (frozen,) = children_with(capture.__name__, program.pid)
            frozen.suspend()
        finally:
            program.kill()
    wait_for(lambda: has_ended(frozen))


def test_a_command_that_waited_out_a_hung_window_is_withheld(listener, microphone, monkeypatch):
    monkeypatch.setattr(listener_module, "STALE_AFTER", 3.0)
    microphone.say(COMMANDS[0])
    stale_at = time.monotonic() + listener_module.STALE_AFTER + 1
    wait_for(lambda: time.monotonic() > stale_at)  # Nothing polls meanwhile.
    listener.until(lambda: listener.seen(NothingHeard))
    assert listener.seen(Heard | Lull) == []
    monkeypatch.setattr(listener_module, "STALE_AFTER", 999)
    microphone.say("next card")
    assert listener.commands(1) == ["next card"]

"""Microphones as Windows and macOS present them. The systems are stand-ins."""

import queue
import sys
from contextlib import closing
from types import SimpleNamespace

from patience_app.speech.devices import capture
from patience_app.speech.devices import microphone as microphone_module
from patience_app.speech.events import MicrophoneState, MicrophoneStatus
from tests.support.speech import TIMEOUT, hiss

FRONT, BACK = (f"Microphone Array (Realtek High Definition Audio, {side})" for side in ("front", "back"))


def test_windows_microphones_that_begin_alike_are_told_apart_and_the_mapper_is_left_out():
    mme = ["Microsoft-geluidstoewijzing - Input", FRONT[:31], BACK[:31], "Headset"]
    names = [mme, ["Primary Sound Capture Driver", FRONT, BACK, "Headset"], [BACK, FRONT]]
    listed = [(system, name) for system, own in enumerate(names) for name in own]
    sounddevice = SimpleNamespace(
        default=SimpleNamespace(hostapi=0),
        query_hostapis=lambda system: {"name": "MME"},
        query_devices=lambda: [
            {"index": index, "name": name, "hostapi": system, "max_input_channels": 2}
            for index, (system, name) in enumerate(listed)
        ],
    )
    found = {name: device["index"] for name, device in capture._inputs(sounddevice).items()}
    assert found == {FRONT: 1, BACK: 2, "Headset": 3}
    assert capture.is_called(FRONT, FRONT[:31]) and not capture.is_called(FRONT, BACK)


def test_on_macos_silence_from_the_start_may_be_a_lack_of_permission(microphone, monkeypatch):
    monkeypatch.setattr(
        microphone_module, "sys", SimpleNamespace(platform="darwin", executable=sys.executable)
    )
    monkeypatch.setattr(microphone_module, "MUTED_AT_START", 0.2)
    monkeypatch.setattr(microphone_module, "MUTED_LATER", 0.5)
    reports = queue.SimpleQueue()

    def next_complaint():
        while True:
            report = reports.get(timeout=TIMEOUT)
            if isinstance(report, MicrophoneStatus) and report.state is MicrophoneState.NO_SIGNAL:
                return report.message

    with closing(microphone_module.Microphone(None, reports.put)):
        assert "Privacy & Security" in next_complaint()
        microphone.say(hiss(0.3))
        assert "Privacy" not in next_complaint()

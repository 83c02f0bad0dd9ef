"""The computer's real voice, in a room with the virtual microphone, and a stand-in for it."""

import io
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import soundfile
import soxr

from patience_app.speech.audio import RATE, to_audio
from tests.support.speech import need_tools, wait_for


@cache
def espeak(text, voice="en-us", words_a_minute=145):
    need_tools("espeak-ng")
    wave = subprocess.check_output(
        ["espeak-ng", "-v", voice, "-s", str(words_a_minute), "--stdout", "--", text]
    )
    samples, rate = soundfile.read(io.BytesIO(wave), dtype="float32")
    return to_audio(soxr.resample(samples, rate, RATE) * 0.6)


class Transcript:
    """What has been handed to the voice, line by line, once it has ended."""

    def __init__(self, folder):
        self._said, self._asked = folder / "said", folder / "asked"
        self._said.touch()
        self._asked.touch()

    @property
    def lines(self):
        return [line.strip() for line in self._said.read_text().splitlines() if line.strip()]

    @property
    def latest_begun(self):
        return (self._asked.read_text().splitlines() or [""])[-1].strip()


@contextmanager
def speech_server(monkeypatch, headset=False):
    """Speech Dispatcher, playing into the virtual microphone as a loudspeaker would, or apart from it."""
    need_tools("speech-dispatcher", "spd-say")
    if headset:
        subprocess.check_output(["pactl", "load-module", "module-null-sink", "sink_name=ears", "norewinds=1"])
    with tempfile.TemporaryDirectory(prefix="spd.") as name:  # A socket's path must be short.
        folder = Path(name)
        client, real = folder / "spd-say", shutil.which("spd-say")
        client.write_text(
            f'#!/bin/sh\n[ "$1" = -S ] && echo >>{name}/asked && exec {real} -S\n'
            f'read -r text\necho "$text" >>{name}/asked\n'
            f'echo "$text" | timeout 300 {real} "$@" && '
            f'echo "$text" >>{name}/said\n'
        )
        client.chmod(0o755)
        monkeypatch.setenv("SPEECHD_ADDRESS", f"unix_socket:{name}/socket")
        monkeypatch.setenv("PATH", name, prepend=os.pathsep)
        command = f"speech-dispatcher -s -t 0 -c unix_socket -S {name}/socket -P {name}/pid -L {name}"
        apart = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"), name)
        apart["PULSE_SINK"] = "ears" if headset else "mic"
        with subprocess.Popen(command.split(), env=os.environ | apart, stderr=subprocess.DEVNULL) as server:
            try:
                wait_for((folder / "socket").exists, "Speech Dispatcher")
                yield Transcript(folder)
            finally:
                server.terminate()


class StandInVoice:
    """It speaks fifteen letters a second, by the sitting's clock."""

    held_up = False

    def __init__(self):
        self.trouble, self.said, self.clock = "", [], lambda: 0.0
        self.until = 0.0

    @property
    def speaking(self):
        return self.clock() < self.until

    def say(self, text, language, rate):
        self.said.append(text)
        self.language, self.rate, self.until = language, rate, self.clock() + len(text) / 15

    def stop(self):
        self.until = 0.0

    close = stop

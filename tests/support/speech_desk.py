"""The real program on a virtual screen, with a virtual microphone to speak into."""

import ctypes.util
import json
import os
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.support.speech import TIMEOUT, need_tools, recording, unavailable

VIRTUAL_MIC = Path(__file__).parents[1] / "virtual-mic"
_LINKED = {"ALSA_CONFIG_PATH": "alsa.conf", "PULSE_CLIENTCONFIG": "client.conf", "PULSE_COOKIE": "cookie"}
_SCREEN = "-displayfd 1 -screen 0 1600x1000x24 -nolisten tcp -noreset"


class VirtualMicrophone:
    """Programs reach it through links, so that it can be unplugged and come back at the same address."""

    def __init__(self):
        need_tools("pulseaudio", "pactl", "paplay")
        if not ctypes.util.find_library("portaudio"):
            unavailable("Needs PortAudio (libportaudio2)")
        self._folder = Path(tempfile.mkdtemp(prefix="mic."))  # A socket's path must be short.
        self.environment = {name: str(self._folder / file) for name, file in _LINKED.items()} | {
            "PULSE_SERVER": f"unix:{self._folder}/socket",
            "PULSE_SINK": "mic",
            "PULSE_SOURCE": "mic.monitor",
        }
        self._script = None

    def __enter__(self):
        self.plug_in()
        return self

    def __exit__(self, *_):
        self.unplug()
        shutil.rmtree(self._folder)

    def plug_in(self):
        # The server lasts until our end of the pipe closes, even if the tests are killed.
        hold = 'echo "$VIRTUAL_MIC_PID $ALSA_CONFIG_PATH"; exec cat'
        self._script = subprocess.Popen(
            ["bash", VIRTUAL_MIC, "sh", "-c", hold], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        pid, _, config = self._script.stdout.readline().strip().partition(" ")
        assert pid, "The virtual microphone did not start"
        self._server = int(pid)
        for file in ("alsa.conf", "client.conf"):
            shutil.copy(Path(config).with_name(file), self._folder)
        (self._folder / "socket").unlink(missing_ok=True)
        (self._folder / "socket").symlink_to(Path(config).with_name("socket"))

    def unplug(self):
        if self._script:
            self._script.communicate(timeout=TIMEOUT)
            self._script = None

    def freeze(self):
        os.kill(self._server, signal.SIGSTOP)

    def thaw(self):
        os.kill(self._server, signal.SIGCONT)

    def say(self, *parts):
        """Speak phrases, pauses in seconds and PCM at their natural pace. Returns when they are over."""
        with self.saying(*parts) as speaker:
            assert speaker.wait(TIMEOUT) == 0

    @contextmanager
    def saying(self, *parts):
        """Speak while the block runs, and break off when it ends."""
        speech = self._folder / "speech.raw"
        speech.write_bytes(recording(0.1, *parts, 0.1))
        command = ["paplay", "--raw", "--format=s16le", "--rate=16000", "--channels=1", speech]
        with subprocess.Popen(command, env=os.environ | self.environment) as speaker:
            try:
                yield speaker
            finally:
                speaker.kill()


class Program:
    """A running `patience`, and the lines of JSON that `--trace` makes it print."""

    def __init__(self, arguments, environment, log):
        self._log = log
        self._lines = queue.SimpleQueue()
        with log.open("w") as errors:
            self.process = subprocess.Popen(
                [Path(sys.executable).with_name("patience"), *arguments],
                env=environment,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )
        threading.Thread(target=self._read, daemon=True).start()

    @property
    def errors(self):
        return self._log.read_text()

    def next_line(self):
        return json.loads(self.next_text())

    def next_text(self):
        try:
            line = self._lines.get(timeout=TIMEOUT)
        except queue.Empty:
            pytest.fail(f"The program printed nothing more.\n{self.errors}")
        assert line, f"The program has ended.\n{self.errors}"
        return line.strip()

    def remaining_lines(self):
        return list(iter(self._lines.get, None))

    def output_ends(self):
        return self._lines.get(timeout=TIMEOUT) is None

    def wait(self):
        """The exit status, once the program has quit by itself."""
        return self.process.wait(TIMEOUT)

    def stop(self):
        self.process.terminate()
        try:
            self.wait()
        finally:
            self.process.kill()

    def _read(self):
        with self.process.stdout as output:
            for line in output:
                self._lines.put(line)
        self._lines.put(None)


class Desk(ExitStack):
    """What a player sits at. Everything started here is stopped on leaving."""

    def __init__(self, microphone, model_folder, folder):
        super().__init__()
        need_tools("Xvfb", "xdotool")
        self.microphone = microphone
        self.say = microphone.say
        self._model_folder = model_folder
        self._folder = folder
        self._started = 0
        screen = self.enter_context(
            subprocess.Popen(
                ["Xvfb", *_SCREEN.split(), "-fbdir", folder],
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
            )
        )
        self.callback(screen.terminate)
        self._display = f":{screen.stdout.readline().strip()}"

    @property
    def environment(self):
        ours = {"DISPLAY": self._display, "SDL_VIDEODRIVER": "x11", "PATIENCE_MODEL": str(self._model_folder)}
        return os.environ | self.microphone.environment | ours

    def start(self, *arguments):
        self._started += 1
        program = Program(arguments, self.environment, self._folder / f"errors-{self._started}.txt")
        self.callback(program.stop)
        return program

    def shows_anything(self):
        """Whether the screen has been painted, a little below its middle."""
        return any(self.pixels(800, 799)[:3])

    def pixels(self, x, y, count=1):
        """Part of one row of the screen, at four bytes each."""
        with (self._folder / "Xvfb_screen0").open("rb", buffering=0) as pixels:
            pixels.seek(-4 * (1600 * (1000 - y) - x), os.SEEK_END)
            return pixels.read(4 * count)

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.check_output(command, env=self.environment, text=True, timeout=TIMEOUT).strip()

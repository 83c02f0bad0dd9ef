from contextlib import closing

from patience_app.speech.devices.loudspeaker import Loudspeaker
from tests.support.speech import wait_for

# PortAudio itself aborts on a device that goes at the wrong moment.
DEVICE = """
import os, pathlib, time
class PortAudioError(Exception): pass
class RawOutputStream:
    def __init__(self, *rate, **form):
        self.ears = pathlib.Path(__file__).with_name("ears")
        if not self.ears.exists():
            os.abort()
    def __enter__(self): return self
    def __exit__(self, *exception): pass
    def write(self, block):
        with self.ears.open("ab") as ears:
            ears.write(block)
        time.sleep(0.01)
"""


def test_the_console_outlives_a_device_that_aborts_and_plays_once_there_is_one(tmp_path, monkeypatch):
    (tmp_path / "sounddevice.py").write_text(DEVICE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr("patience_app.speech.devices.loudspeaker.RETRY_SECONDS", 0.05)
    voice, ears = bytes(range(1, 201)) * 16, tmp_path / "ears"
    with closing(Loudspeaker()) as loudspeaker:
        wait_for(lambda: "headphones" in loudspeaker.trouble)
        ears.touch()
        wait_for(lambda: not loudspeaker.trouble)
        loudspeaker.play(voice)
        wait_for(lambda: voice in ears.read_bytes())

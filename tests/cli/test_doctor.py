import os
import subprocess
import sys

from patience_app.storage.profiles import open_profile
from tests.support.speech import hiss
from tests.support.stored import contents, teach


def doctor(environment, *arguments):
    """The exit status, and each subject's verdict with its text."""
    command = [sys.executable, "-m", "patience_app.cli", "doctor", *map(str, arguments)]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert "Traceback" not in result.stderr
    lines = [(line[:9].strip(), *line[9:].split(": ", 1)) for line in result.stdout.splitlines()[:-1]]
    return result.returncode, {subject: (verdict, text) for verdict, subject, text in lines}


def test_a_sound_computer_passes_even_during_a_game_and_nothing_changes(desk, home):
    teach("Ann", "flip")
    with open_profile("Ann"), desk.microphone.saying(hiss(60)):
        before = contents(home)
        status, found = doctor(desk.environment)
        assert contents(home) == before
    assert {verdict for verdict, _ in found.values()} == {"ok"}, found
    assert found.keys() >= {"Display", "PortAudio", "Microphone", "Speech model", "Profile Ann"}
    assert status == 0


def test_each_fault_comes_with_its_remedy(tmp_path):
    teach("Ann", "flip").database.write_bytes(b"not a database" * 100)
    teach("Bob", "flip")
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "SDL" not in name}
    status, found = doctor(bare)
    assert status == 1
    for subject, remedy in {
        "Display": "from a desktop",
        "Microphone": "Plug one in",
        "Speech model": "Run `patience download --lang en`",
        "Profile Ann": '`patience profiles recover "Ann"`',
    }.items():
        assert found[subject][0] == "PROBLEM"
        assert remedy in found[subject][1]
    assert found["Profile Bob"][0] == found["Speech encoder"][0] == "ok"
    assert "`patience download`" in found["Speech encoder"][1]

    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    broken = bare | {"PYTHONPATH": str(tmp_path), "PATIENCE_HOME": str(tmp_path / "sounddevice.py" / "home")}
    status, found = doctor(broken, "--model", tmp_path, "--encoder", tmp_path)
    assert found["Speech encoder"][0] == "PROBLEM"
    assert "Put onnx/encoder_model.onnx" in found["Speech encoder"][1]
    assert "apt install libportaudio2" in found["PortAudio"][1]
    assert "Unpack a Vosk model" in found["Speech model"][1]
    assert found["Data folder"][0] == "PROBLEM"

import plistlib
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from patience_app.cli.main import main
from patience_app.errors import PatienceError
from patience_app.system import launcher_command as command
from patience_app.system import launchers
from tests.support.speech import need_tools, wait_for

AWKWARD = 'Zoë\'s "100%" %f %PATH% $HOME `id` a=b\\c;*\nd'


def run(*arguments):
    result = CliRunner().invoke(main, ["shortcut", *arguments], catch_exceptions=False)
    return result.exit_code, result.output


@pytest.fixture
def received(tmp_path, monkeypatch):
    """Python is replaced by a script, in an awkward folder, that notes its arguments."""
    python, notes = tmp_path / AWKWARD / "python", tmp_path / "notes"
    python.parent.mkdir()
    python.write_text(f"#!/bin/sh\nprintf '%s\\0' \"$@\" > {notes}.part && mv {notes}.part {notes}\n")
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))

    def arguments():
        wait_for(notes.exists)
        return notes.read_text().split("\0")[:-1]

    return arguments


def folders_in(arguments):
    code = next(word for word in arguments if word.startswith("--launcher="))
    return command.environment_from(code.partition("=")[2])


def test_the_desktop_runs_the_entry_with_every_path_as_it_was(received, user, tmp_path, monkeypatch):
    need_tools("gio")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATIENCE_HOME", f"~/{AWKWARD}")
    status, output = run("--model", AWKWARD, "--encoder", "ears")
    entry = user / "data" / "applications" / "voice-patience.desktop"
    assert (status, output) == (0, f"Added {entry}\n")
    assert Path(entry.read_text().partition("Icon=")[2].splitlines()[0]).is_file()
    subprocess.run(["gio", "launch", entry], cwd="/", check=True)
    assert received()[:4] == ["-P", "-m", "patience_app.cli", "play"]
    assert folders_in(received()) == {
        "PATIENCE_HOME": str(user / AWKWARD),
        "PATIENCE_MODEL": str(tmp_path / AWKWARD),
        "PATIENCE_ENCODER": str(tmp_path / "ears"),
        "PATIENCE_LAUNCHED": "yes",
    }
    assert run("--remove") == (0, f"Removed {entry}\n")
    assert run("--remove") == (0, "There was none to remove.\n")


def test_a_login_entry_that_the_desktop_has_turned_off_counts_as_off(user):
    run("--login")
    entry = user / "config" / "autostart" / "voice-patience.desktop"
    assert launchers.at_login().present() and not launchers.shortcut().present()
    entry.write_text(entry.read_text() + "Hidden=true\n")
    assert not launchers.at_login().present()
    run("--login")
    assert launchers.at_login().present()


def test_the_macos_agent_opens_a_bundle_that_starts_the_game_at_rest(received, user):
    (agent,) = launchers.at_login("darwin").add(Path("/models", AWKWARD))
    contents = Path(plistlib.loads(agent.read_bytes())["ProgramArguments"][1]) / "Contents"
    about = plistlib.loads((contents / "Info.plist").read_bytes())
    assert about["NSMicrophoneUsageDescription"]
    assert about["LSArchitecturePriority"] == ["arm64", "x86_64"]  # Or it asks for Rosetta.
    assert (contents / "Resources" / about["CFBundleIconFile"]).read_bytes().startswith(b"icns")
    subprocess.run([contents / "MacOS" / about["CFBundleExecutable"]], check=True)
    assert received()[-1] == "--resting"
    assert folders_in(received())["PATIENCE_MODEL"] == f"/models/{AWKWARD}"
    launchers.at_login("darwin").remove()
    assert [path for path in user.rglob("*") if path.is_file()] == []


def test_another_game_called_patience_is_neither_replaced_nor_removed(user):
    theirs = user / "Applications" / "Patience.app" / "Contents" / "Info.plist"
    theirs.parent.mkdir(parents=True)
    theirs.write_bytes(about := plistlib.dumps({"CFBundleIdentifier": "org.example.patience"}))
    shortcut = launchers.shortcut("darwin")
    with pytest.raises(PatienceError, match="belongs to another program"):
        shortcut.add(None)
    assert (shortcut.present(), shortcut.remove(), theirs.read_bytes()) == (False, [], about)


def test_a_folder_that_cannot_be_written_is_named(user):
    user.touch()
    status, output = run()
    assert status == 1
    assert str(user) in output and "Allow writing" in output


@pytest.mark.parametrize(("frozen", "program"), [(False, "pythonw.exe"), (True, "Patience Game.exe")])
def test_on_windows_the_program_is_the_one_with_no_console(monkeypatch, frozen, program):
    monkeypatch.setenv("PATIENCE_HOME", "/%TEMP%/*")
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(sys, "frozen", frozen, raising=False)
        words = command.game_command(None)
    assert words[0] == str(Path(sys.executable).with_name(program))
    assert ("-m" in words) != frozen
    assert not set("%*") & set("".join(words[1:]))


@pytest.mark.parametrize("code", ["nonsense", "NQ==", "eyJQQVRJRU5DRV9IT01FIjogMX0="])
def test_a_damaged_launcher_says_how_to_make_another(code, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    result = CliRunner().invoke(main, ["play", f"--launcher={code}"], catch_exceptions=False)
    assert (result.exit_code, "`patience shortcut`" in result.stderr) == (1, True)

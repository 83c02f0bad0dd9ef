"""The game as pip installs it on Windows, for faults that no other system shows."""

import json
import shutil
import subprocess
import textwrap
from contextlib import closing

import pytest

from patience_app.storage.database import lock
from tests.support.make_clips import clip_path
from tests.windows.computer import Computer
from tools.installer.wine import installed_game, windows_path, windows_python

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("wine")]


@pytest.fixture(scope="module")
def computer(build_cache, tmp_path_factory):
    with Computer(tmp_path_factory.mktemp("computer"), "Zoë Łęcka") as computer:
        yield computer


@pytest.fixture(scope="module")
def python(computer, build_cache):
    """Runs code in a Python that, like python.org's, has no C++ runtime."""
    folder = computer.wine.prefix / "drive_c" / "Python"
    build_cache.mkdir(parents=True, exist_ok=True)
    with closing(lock(build_cache / "lock")):
        made = windows_python(build_cache)
        shutil.copytree(made, folder, symlinks=True, ignore=shutil.ignore_patterns("*.pdb"))
    for runtime in [*folder.glob("msvcp140*"), *folder.glob("Library/bin/msvcp140*")]:
        runtime.unlink()
    with installed_game() as game:

        def run(code, **variables):
            return computer.wine.python(folder, game, "-c", textwrap.dedent(code), **variables).splitlines()

        yield run
    shutil.rmtree(folder)


def patience(*arguments):
    return f"from patience_app.cli.main import main; main({arguments!r}, standalone_mode=False)"


def test_it_starts_with_no_cpp_runtime(python):
    code = """
        import ctypes, contextlib
        with contextlib.suppress(OSError):
            print("This computer has", ctypes.WinDLL("msvcp140.dll"))
        import grammar_learner.learner
        print("started")
    """
    assert python(code) == ["started"]


def test_a_model_in_her_own_folder_is_heard(python, computer, model_folder):
    shutil.copytree(model_folder, computer.user / "modèle")
    code = f"""
        import os
        from pathlib import Path
        from patience_app.speech.audio import read_audio
        from patience_app.speech.hearing import Hearing
        before = os.getcwd()
        hearing = Hearing(Path.home() / "modèle")
        print(*hearing.hear(read_audio(Path({windows_path(clip_path("ten of spades"))!r}))).words)
        assert os.getcwd() == before
    """
    assert python(code)[-1].endswith("of spades")


def test_taggers_are_trained_through_her_temporary_folder(python):
    code = """
        from grammar_learner.evaluation.taggers import crf_tagger
        from grammar_learner.tagger_file import written_model
        import tempfile, pycrfsuite
        assert not tempfile.gettempdir().isascii()
        trainer = pycrfsuite.Trainer(verbose=False)
        trainer.append([["red"], ["five"]], ["colour", "rank"])
        print(written_model(trainer.train, None)[:4])
        print(*crf_tagger([(("red", "five"), ("B-colour", "B-rank"))] * 5)(("red", "five")))
    """
    assert python(code)[-2:] == ["b'lCRF'", "B-colour B-rank"]


def test_a_profile_on_a_network_share_is_sound_has_no_wal_and_can_be_restored(python, computer, tmp_path):
    server = computer.wine.prefix / "dosdevices" / "unc" / "server"
    server.mkdir(parents=True)
    (server / "share").symlink_to(tmp_path)
    code = """
        from patience_app.storage.backups import back_up_profile, recover_profile, restore_profile
        from patience_app.storage.profiles import delete_profile, open_profile
        with open_profile("Ann") as profile:
            profile.set_setting("auto_play", True)
        print(recover_profile("Ann"))
        backup = back_up_profile("Ann")
        delete_profile("Ann")
        with open_profile(restore_profile(backup)) as profile:
            print(profile.name, profile.settings()["auto_play"], *profile.path.parent.glob("*-wal"))
    """
    said = python(code, PATIENCE_HOME=r"\\server\share\Zoë 100% #1")
    assert said == ["Ann is not damaged. Nothing was changed.", "Ann True"]


def test_redirected_output_can_hold_any_name(python):
    python('from patience_app.storage.profiles import create_profile; create_profile("Łukasz")')
    assert "Łukasz" in python(patience("profiles", "list"))[0]


def test_microphones_have_their_whole_names_and_the_sound_mapper_is_not_one(python, computer):
    name = "Headset-with-a-name-longer-than-MME-allows"
    source = ["module-remap-source", "master=mic.monitor", f"source_properties=device.description={name}"]
    subprocess.run(
        ["pactl", "load-module", *source], env=computer.desk.environment, check=True, capture_output=True
    )
    code = """
        import json, sounddevice
        from patience_app.speech.devices.microphone import list_microphones
        print(json.dumps([one["name"] for one in sounddevice.query_devices() if one["max_input_channels"]]))
        print(json.dumps(list_microphones()))
    """
    known, listed = map(json.loads, python(code)[-2:])
    assert any("Mapper" in each for each in known) and any(len(each) == 31 for each in known)
    assert any(name in each for each in listed) and not any("Mapper" in each for each in listed)


def test_the_link_goes_on_listening_after_a_caller_hangs_up_while_being_accepted(python):
    """Wine does not report that as Windows does, so the error is planted, for either kind of loop."""
    code = """
        import asyncio, socket, threading, time
        from patience_app.research.study.link import LOOPBACK, ConsoleEnd, GameEnd
        def fail_once(owner):
            real = owner.accept
            def accept(*given):
                if threading.current_thread().name != "link":
                    return real(*given)
                owner.accept = real
                raise ConnectionResetError(64, "The specified network name is no longer available")
            owner.accept = accept
        fail_once(asyncio.windows_events.IocpProactor), fail_once(socket.socket)
        game = GameEnd(port=0)
        with game, ConsoleEnd(LOOPBACK, game.port, game.code, print):
            deadline = time.monotonic() + 30
            while not game.connected and time.monotonic() < deadline:
                time.sleep(0.05)
            print(game.connected)
    """
    assert python(code)[-1] == "True"

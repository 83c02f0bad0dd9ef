"""The real game is hung, stopped and killed. It comes back, unless it was meant to end."""

import signal
import time
from contextlib import suppress

import psutil
import pytest

from patience_app.cli import guardian
from patience_app.folders import log_file
from patience_app.game.cards import format_deck
from patience_app.storage.profiles import create_profile, read_profile
from tests.support.faults import has_ended, taken_log
from tests.support.faults import plant as plant
from tests.support.sitting import DECK
from tests.support.speech import wait_for
from tests.support.window import place_window

HUNG_AFTER = 3.0
LISTENING = {"action": "listening"}


class Guarded:
    """Ann's game. While the file `hang` exists, a frame or the closing of the session waits."""

    def __init__(self, desk, plant, folder):
        self._desk, self._hang, self._hung = desk, folder / "hang", folder / "hung"
        self.dragging = folder / "dragging"  # With the file `windows`, the guardian is told of it as there.
        plant(f"""
if 'play' in sys.orig_argv:
    import time
    from patience_app.cli import guardian
    from patience_app.session.session import Session
    guardian.HUNG_AFTER = {HUNG_AFTER}
    def hanging(name):
        real = getattr(Session, name)
        def method(*given):
            if os.path.exists({str(self._hang)!r} + name):
                os.rename({str(self._hang)!r} + name, {str(self._hung)!r})
                while os.path.exists({str(self._hung)!r}):
                    time.sleep(0.05)
            return real(*given)
        setattr(Session, name, method)
    hanging('tick'), hanging('__exit__')
if 'patience_app.cli.guardian' in sys.orig_argv:
    import ctypes
    from types import SimpleNamespace as Names
    from patience_app import processes
    def thread_info(thread, info):
        info.contents.flags = 2 * (thread == os.getppid() and os.path.exists({str(self.dragging)!r}))
    ctypes.windll = Names(user32=Names(GetGUIThreadInfo=thread_info, GetSystemMetrics=lambda _: 0))
    processes.sys = Names(platform='win32' if os.path.exists({str(folder / "windows")!r}) else sys.platform)
""")
        create_profile("Bob")
        self.program = desk.start("play", "--trace", "--profile", "Ann", "--deck", format_deck(DECK))
        assert self.program.next_line() == LISTENING
        self.process = psutil.Process(self.program.process.pid)
        self.family = [self.process, *self.process.children()]

    def type(self, text):
        place_window(self._desk)
        self._desk.xdotool("type", f"{text}\r")
        return self.program.next_line()

    def plan_hang(self, method):
        self._hang.with_name(f"hang{method}").touch()

    def await_hang(self):
        wait_for(self._hung.exists)

    def hang(self):
        self.plan_hang("tick")
        self.await_hang()

    def go_on(self):
        self._hung.unlink()

    def await_return(self):
        assert self.program.next_line() == LISTENING
        self.process = psutil.Process(int(self._desk.xdotool("search", "--class", ".", "getwindowpid")))
        before, self.family = self.family, [*self.family, self.process, *self.process.children()]
        wait_for(lambda: all(map(has_ended, before)))

    def stays_down(self):
        wait_for(lambda: all(map(has_ended, self.family)))
        return self.program.output_ends() and not log_file().exists()


@pytest.fixture
def game(desk, plant, tmp_path):
    game = Guarded(desk, plant, tmp_path)
    yield game
    for process in reversed(game.family):  # The guardian before the game.
        with suppress(psutil.NoSuchProcess):
            process.kill()


@pytest.fixture
def on_windows(tmp_path):
    (tmp_path / "windows").touch()


def outlast_the_limit():
    until = time.monotonic() + HUNG_AFTER + 1
    wait_for(lambda: time.monotonic() > until)


@pytest.mark.parametrize(("fault", "logged"), [("hang", "hung"), ("stop", "hung"), ("kill", "was killed")])
def test_it_comes_back_at_the_same_move_with_the_same_player_asleep(game, fault, logged):
    assert game.type("ace of spades to the foundation")["moves"] == ["AS>F"]
    assert game.type("go to sleep")["control"] == "sleep"
    game.hang()  # So a frame has passed, and told the guardian.
    if fault != "hang":
        game.go_on()
        # Python's resource tracker has no work to freeze in, and ends when its pipe closes.
        spared = [guardian.__name__, *(["resource_tracker"] if fault == "kill" else [])]
        for process in game.family:
            if not any(name in " ".join(process.cmdline()) for name in spared):
                process.suspend()
    if fault == "kill":
        game.process.kill()
    game.await_return()
    assert game.type("wake up")["control"] == "wake"
    assert game.type("deal")["moves"] == ["deal"]
    assert f"The game {logged}." in taken_log()
    game.process.terminate()
    assert game.stays_down()
    with read_profile("Ann") as profile:
        assert list(map(str, profile.load_game().moves)) == ["AS>F", "deal"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_told_to_stop_it_stays_down(game, number):
    game.process.send_signal(number)
    assert game.stays_down()


@pytest.mark.parametrize("then_killed", [False, True])
def test_a_hung_game_that_is_told_to_stop_ends_and_stays_down(game, then_killed):
    game.hang()
    game.process.terminate()
    if then_killed:
        time.sleep(0.5)  # As the system allows, on logging out.
        game.process.kill()
    assert game.stays_down()


def test_a_game_that_was_closed_may_take_its_time_and_stays_down_if_killed_meanwhile(game):
    game.plan_hang("__exit__")
    game.process.terminate()
    game.await_hang()
    outlast_the_limit()
    assert not has_ended(game.process)
    game.process.kill()
    assert game.stays_down()


def test_a_suspended_computer_and_a_long_job_are_no_hang(game):
    for process in game.family:
        process.suspend()
    outlast_the_limit()
    for process in reversed(game.family):
        process.resume()
    assert game.type("deal")["moves"] == ["deal"]
    game.hang()
    time.sleep(HUNG_AFTER / 3)
    game.go_on()
    assert game.type("deal")["moves"] == ["deal"]
    assert not has_ended(game.process) and not log_file().exists()


def test_on_windows_no_frames_during_a_drag_are_no_hang_but_afterwards_they_are(on_windows, game):
    game.dragging.touch()
    game.hang()
    outlast_the_limit()
    assert not has_ended(game.process)
    game.dragging.unlink()
    game.await_return()
    assert "The game hung." in taken_log()

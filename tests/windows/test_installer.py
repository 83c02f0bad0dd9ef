"""The life of the installed game, on a computer with no Python. Each step goes on from the one before."""

import os
import shutil
import sqlite3
import struct
import time
from contextlib import closing, contextmanager, suppress
from importlib.metadata import version
from itertools import count

import click
import psutil
import pytest

from grammar_learner.packing import unpack
from patience_app.cli.main import main
from patience_app.game.cards import format_deck
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.research.study.link import LOOPBACK, ConsoleEnd, GameEnd
from patience_app.research.study.messages import MakeMove
from patience_app.storage import games
from patience_app.storage.database import lock
from patience_app.storage.profiles import open_profile
from tests.support.sitting import DECK
from tests.support.speech import wait_for
from tests.support.speech_model import ModelSite
from tests.support.window import card_point
from tests.windows.computer import Computer
from tools.installer import build
from tools.installer.wine import BuildError, windows_python

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("wine")]

USER = "Zoë Müller"  # Wine 8 cannot follow a shortcut through letters that are not in its code page.
GAME = "Patience Game.exe"
WINDOWED, CONSOLE = 2, 3
AFTER_THE_PAUSE = 4.0  # Seconds. Sooner, unknown words may be taken for the end of the last command.


class Player:
    """She sees the table through a copy of her profile, so that no lock is shared with Wine."""

    def __init__(self, computer, installer, scratch):
        self.computer, self.installer, self._scratch = computer, installer, scratch
        self.say = computer.desk.say
        self.program = computer.user / "AppData/Local/Programs/Patience"
        self.data = computer.user / "AppData/Local/patience"
        menu = computer.user / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs"
        self.menu, self.startup = menu / "Patience.lnk", menu / "StartUp/Patience.lnk"
        self.desktop = computer.user / "Desktop/Patience.lnk"

    def types(self, *arguments):
        return self.computer.wine.run(self.program / "patience.exe", *arguments, timeout=300)

    def stored(self, read):
        attempts = count()
        while True:
            shutil.rmtree(self._scratch, ignore_errors=True)
            self._scratch.mkdir()
            try:
                for name in ("profile.db", "profile.db-wal"):
                    for file in self.data.glob(f"profiles/????????/{name}"):
                        shutil.copy(file, self._scratch)
                with closing(sqlite3.connect(self._scratch / "profile.db")) as db:
                    return read(db)
            except (OSError, sqlite3.DatabaseError):  # It was copied in the middle of a write.
                if next(attempts) > 50:
                    raise
                time.sleep(0.1)

    def moves(self):
        game = self.stored(games.load)
        return [str(move) for move in game.moves] if game else []

    def plays(self, *speech, wait=10):
        """The moves that come of it."""
        before = len(self.moves())
        self.say(*speech)
        deadline = time.monotonic() + wait
        while len(self.moves()) == before and time.monotonic() < deadline:
            time.sleep(0.2)
        return self.moves()[before:]

    def means(self, *speech):
        """A young profile may still ask. Words that it does not know would draw no question."""
        return self.plays(*speech, wait=7) or self.plays("yes")

    def insists(self, phrase):
        """Nothing tells us when a game that has just started can hear."""
        wait_for(lambda: self.computer.running("speech.devices.capture"), "the microphone")
        return wait_for(lambda: self.means(phrase, 1.0), f'a move for "{phrase}"')

    def clicks_the_stock(self):
        xdotool = self.computer.desk.xdotool
        window = xdotool("search", "--onlyvisible", "--name", "^Patience")
        shape = dict(line.split("=") for line in xdotool("getwindowgeometry", "--shell", window).split())
        stock = card_point((int(shape["WIDTH"]), int(shape["HEIGHT"])), self.stored(games.load).table, None)
        xdotool("mousemove", "--window", window, *stock, "sleep", 0.3, "click", 1)

    def quits(self):
        wait_for(
            lambda: self._closed() or self.say(1.0, "quit the game", 2.0, "yes close patience", 4.0),
            "the end",
        )

    def closes_all(self):
        assert (
            self.computer.status(self.program / GAME, "--close-all-in", self.computer.path(self.program)) == 0
        )

    def files(self):
        return {path.relative_to(self.program).as_posix() for path in self.program.rglob("*")}

    def _closed(self):
        return not self.computer.running("Programs", "atience")

    @contextmanager
    def profile(self):
        assert self._closed()
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PATIENCE_HOME", str(self.data))
            with open_profile("Player") as profile:
                yield profile


def subsystem(file):
    content = file.read_bytes()
    return struct.unpack_from("<H", content, struct.unpack_from("<I", content, 60)[0] + 92)[0]


@pytest.fixture
def installer(build_cache, model_folder, encoder_folder, tmp_path):
    if ready := os.environ.get("PATIENCE_TEST_INSTALLER"):
        return ready
    given = [f"--model=en={model_folder}", f"--encoder={encoder_folder}", "--quick"]
    build.main([*given, f"--output={tmp_path}", f"--cache={build_cache}"], standalone_mode=False)
    (made,) = tmp_path.glob("Patience-*-setup.exe")
    return made


def test_from_a_double_click_to_uninstalling(installer, build_cache, tmp_path, monkeypatch):
    with ModelSite() as site:
        monkeypatch.setenv("PATIENCE_MODEL_SITE", site.address)
        monkeypatch.setenv("HF_ENDPOINT", site.address)
        with Computer(tmp_path, USER) as computer:
            build_cache.mkdir(parents=True, exist_ok=True)
            with closing(lock(build_cache / "lock")):
                computer.add_c_runtime(windows_python(build_cache))
            player = Player(computer, installer, tmp_path / "copy")
            for step in STEPS:
                began = time.monotonic()
                try:
                    step(player)
                finally:
                    computer.photograph(tmp_path / f"{step.__name__}.png")
                    print(f"{step.__name__}: {time.monotonic() - began:.0f} s")
                    print(*(log.read_text(encoding="utf-8") for log in player.data.rglob("*.log")))
        assert site.requests == []


def installs(player):
    assert not list(player.computer.wine.prefix.glob("drive_c/**/python*"))
    assert player.computer.status(player.installer, "/S") == 0
    assert player.menu.is_file() and player.desktop.is_file() and not player.startup.exists()
    assert [subsystem(player.program / name) for name in (GAME, "patience.exe")] == [WINDOWED, CONSOLE]
    assert "Uninstall.exe" in registration(player)
    licences = (player.program / "Licences.txt").read_text(encoding="utf-8-sig")
    for part in ("python 3.", "msvc-runtime", "Kaldi", "Moonshine", "SDL", "atkinson", "prismatoid", "polib"):
        assert part in licences
    assert "vc14_runtime" not in licences and not [name for name in player.files() if "ucrtbase" in name]
    assert not {"runtime/scipy", "runtime/sklearn"} & player.files()


def has_a_command_line(player):
    assert version("voice-patience") in player.types("--version")
    listed = [line.split()[0] for line in player.types("--help").partition("Commands:")[2].splitlines()[1:]]
    assert set(main.list_commands(click.Context(main))) <= set(listed)  # So each could be imported.
    with pytest.raises(BuildError, match="`patience evaluate` is left out"):
        player.types("evaluate", "corpus.txt", "--folds", "2")
    with player.computer.desk.microphone.saying(*["rules", 0.5] * 200):
        report = player.types("doctor")
    assert f"{player.computer.path(player.program)}\\runtime\\models\\vosk-model" in report
    assert "runtime\\models\\moonshine-tiny" in report and "Sound Mapper" not in report


def starts_from_the_desktop(player):
    player.computer.open(player.desktop)
    wait_for(lambda: player.computer.running("speech.devices.capture"), "the microphone")

    def welcomed():
        return player.stored(lambda db: dict(db.execute("SELECT * FROM settings")).get("welcomed"))

    wait_for(lambda: player.say("start playing", 2.0) or welcomed(), "the welcome to close")
    assert player.plays(1.0, "next card") == ["deal"]
    assert not player.computer.running("conhost")
    player.quits()
    with player.profile() as profile:
        profile.save_game(Game.dealt(Klondike(), DECK))


def plays_and_learns_a_phrase(player):
    player.computer.open(player.menu)
    assert player.insists("five of hearts on six of spades") == ["5H>3"]
    assert player.plays(1.5, "ace of spades to the foundation") == ["AS>F"]
    for _ in range(3):  # A recogniser may spell it two ways, and then it takes another showing.
        made = len(player.moves())
        assert player.plays(AFTER_THE_PAUSE, "banana sandwich", wait=6) == []
        player.clicks_the_stock()
        wait_for(lambda made=made: player.moves()[made:] == ["deal"], "the deal")
        if understood := player.means(2.0, "banana sandwich"):
            break
    assert understood == player.means(2.0, "banana sandwich") == ["deal"]  # It asks until it is sure.
    assert not player.computer.running("conhost")
    player.quits()
    with player.profile() as profile:
        taught = [lesson for lesson in profile.lessons().values() if "sandwich" in lesson.utterance.words]
        model, _ = unpack(profile.load_model())
    assert taught and model.tagger


def knows_the_phrase_after_a_restart(player):
    player.computer.open(player.desktop)
    assert player.insists("ace of clubs to the foundation") == ["AC>F"]
    assert player.means(2.0, "banana sandwich") == ["deal"]


def comes_back_after_a_kill(player):
    before, family = player.moves(), player.computer.running(GAME)
    min(family, key=lambda process: process.create_time()).kill()
    wait_for(lambda: not set(family) & set(player.computer.running(GAME)), "the old processes to end")
    assert player.insists("next card") == ["deal"]
    assert player.moves()[: len(before)] == before
    (log,) = player.data.rglob("patience.log")
    assert "The game was killed" in log.read_text() or "The game crashed" in log.read_text()
    log.unlink()


def is_upgraded_while_it_runs(player):
    installed, before, family = player.files(), player.moves(), player.computer.running(GAME)
    (player.program / "runtime/of-an-older-version").mkdir()
    (player.program / "runtime/of-an-older-version/stale.pyd").touch()
    with (player.program / build.LIST).open("a", encoding="utf-16-le", newline="\r\n") as listing:
        listing.write("runtime\\of-an-older-version\\stale.pyd\nruntime\\of-an-older-version\\\n")
    (player.program / "runtime/notes.txt").write_text("somebody's own")
    player.types("shortcut", "--login")

    assert player.computer.status(player.installer, "/S") == 0
    assert not set(family) & set(player.computer.running(GAME))
    assert player.files() == installed | {"runtime/notes.txt"} and player.startup.exists()
    assert player.insists("next card") == ["deal"]
    assert player.means(2.0, "banana sandwich") == ["deal"]
    assert player.moves()[: len(before)] == before
    player.quits()


def is_a_wizards_console(player):
    with GameEnd(LOOPBACK, 0) as game:
        player.computer.start(
            player.program / "patience.exe", "wizard", f"--port={game.port}", f"--code={game.code}"
        )
        wait_for(lambda: game.connected, "the console")
    player.closes_all()


def is_played_from_a_console(player):
    next_line = player.computer.start(player.program / "patience.exe", "share", "--port=0")
    port = next(line for line in iter(next_line, None) if "--port" in line).split()[-1]
    code, sound = next_line().split()[-1], []
    with ConsoleEnd(LOOPBACK, int(port), code, sound.append) as console:
        assert wait_for(lambda: console.contact.scene, "the table").deck == format_deck(DECK)
        wait_for(lambda: player.say("yes", 2.0, "yes i give my consent", 3.0) or sound, "her voice")
        before = player.moves()
        console.send(MakeMove(console.contact.scene.table, "deal"))
        wait_for(lambda: player.moves() == [*before, "deal"], "the carer's move")


def loads_the_library_that_speaks(player):
    """Wine has no voice for it to speak with."""
    player.closes_all()
    with player.profile() as profile:
        profile.set_setting("speech", "full")
    player.computer.open(player.desktop)

    def loaded():
        player.say("next card", 1.0)
        with suppress(psutil.Error):
            games = player.computer.running(GAME)
            return any("_prism_cffi" in part.path for game in games for part in game.memory_maps())

    wait_for(loaded, "the library")
    time.sleep(3)  # For the last words to be played.


def is_uninstalled_while_it_runs(player):
    before = player.moves()
    assert player.computer.running(GAME)
    player.computer.status(player.program / "Uninstall.exe", "/S")  # It leaves the work to a copy of itself.
    wait_for(lambda: not (player.program / "Uninstall.exe").exists(), "the uninstaller")
    assert player.files() == {"runtime", "runtime/notes.txt"}
    assert not any(link.exists() for link in (player.menu, player.desktop, player.startup))
    assert registration(player) == ""
    assert not player.computer.running(GAME) and not list(player.data.rglob("*.log"))
    with player.profile() as profile:
        assert list(map(str, profile.load_game().moves)) == before
        assert any("sandwich" in lesson.utterance.words for lesson in profile.lessons().values())


def registration(player):
    with suppress(BuildError):
        key = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Patience"
        return player.computer.wine.run("reg", "query", key)
    return ""


STEPS = [
    installs,
    has_a_command_line,
    starts_from_the_desktop,
    plays_and_learns_a_phrase,
    knows_the_phrase_after_a_restart,
    comes_back_after_a_kill,
    is_upgraded_while_it_runs,
    is_a_wizards_console,
    is_played_from_a_console,
    loads_the_library_that_speaks,
    is_uninstalled_while_it_runs,
]

"""With PATIENCE_TEST_DISK naming a small file system of their own, these tests really fill it."""

import errno
import json
import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from click.testing import CliRunner

from grammar_learner.frames import Frame
from patience_app.cli.main import main
from patience_app.errors import PatienceError
from patience_app.game.cards import FULL_DECK, format_deck
from patience_app.game.deals import numbered_game
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import DEAL
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.storage import database, schema
from patience_app.storage import profile as profile_module
from patience_app.storage.commands import Attempt, Outcome
from patience_app.storage.corrections import Correction
from patience_app.storage.profiles import create_profile, open_profile, read_profile
from patience_app.storage.roster import glimpse, profile_names
from tests.support.stored import (
    files_limited_to,
    holding,
    install,
    lesson,
    noise,
    play,
    start_python,
    taught,
    teach,
)

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs resource limits")
DISK = os.environ.get("PATIENCE_TEST_DISK")
GAME = numbered_game(Klondike(), 7)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(profile_module, "RETRY_SECONDS", 0)
    monkeypatch.setattr(profile_module, "_RETRY_SHARE", float("inf"))
    with tempfile.TemporaryDirectory(dir=DISK or tmp_path) as folder:
        monkeypatch.setenv("PATIENCE_HOME", f"{folder}/home")
        yield Path(folder, "home")


@contextmanager
def full_disk():
    if not DISK:
        with files_limited_to(0):
            yield
        return
    filler = Path(tempfile.mkdtemp(dir=DISK))
    try:
        with pytest.raises(OSError) as refusal, (filler / "bytes").open("wb", buffering=0) as file:
            while True:
                file.write(bytes(4096))
        assert refusal.value.errno == errno.ENOSPC
        # Where it limits the number of files too, not even an empty one can be made.
        for number in range(free if (free := os.statvfs(DISK).f_favail) < 1000 else 0):
            (filler / str(number)).touch()
        yield
    finally:
        shutil.rmtree(filler)


def rows(db):
    return [line for line in db.iterdump() if "_sqlite_migrations" not in line]


def test_what_is_written_on_a_full_disk_is_read_back_and_saved_when_there_is_room(home):
    teach("Ann", "flip", "gone")
    with open_profile("Ann") as profile:
        game = play(profile, GAME, DEAL)
        with full_disk():
            with profile.atomic():
                profile.save_game(game := game.play(DEAL))
                move = profile.log_move(DEAL, Frame("dealcard"), "voice")
                key = profile.add_lesson(lesson("turn", 1), noise(1), move)
            game = play(profile, game, DEAL, DEAL)
            profile.remove_lesson(2)
            profile.remove_lesson(withdrawn := profile.add_lesson(lesson("zanzibar", 2), noise(2)))
            for pause in (1, 2):
                profile.set_setting("pause", pause)
                profile.save_model(bytes(pause))
            profile.save_pending()
            assert "not saved" in profile.unsaved and "full" in profile.unsaved
            assert (profile.load_game(), profile.settings()) == (game, {"pause": 2})
            assert profile.lesson_ids() == [1, key]
            held = rows(profile._db.conn)
        profile.save_pending()
        assert profile.unsaved == ""
        with closing(sqlite3.connect(profile.path)) as db:
            assert rows(db) == held
        assert profile.add_lesson(lesson("next")) > withdrawn
        assert holding(home, b"zanzibar") == []
    with read_profile("Ann") as profile:
        assert (profile.load_game(), profile.audio(key), profile.entries()[1].move) == (game, noise(1), move)


def test_a_block_that_meets_the_limit_half_way_is_kept_whole_but_for_a_part_that_fails():
    with open_profile("Ann") as profile:
        profile._db.execute("PRAGMA max_page_count = 1")
        with profile.atomic():
            first = profile.add_lesson(lesson("small"))
            with pytest.raises(KeyError), profile.atomic():
                profile.log_command(Attempt(Outcome.WRONG))
                second = profile.add_lesson(lesson("large"), noise(1))
                assert "disk is full" in profile.unsaved
                raise KeyError(second)
            profile.log_command(Attempt(Outcome.PLAYED))
    with read_profile("Ann") as profile:
        assert (profile.lesson_ids(), profile.commands()) == ([first], ["played"])


def test_tries_are_spaced_out_and_closing_makes_one_more(monkeypatch):
    monkeypatch.setattr(profile_module, "RETRY_SECONDS", 3600)
    with open_profile("Ann") as profile:
        with full_disk():
            profile.add_lesson(lesson("flip"), noise(1, 100_000))
        profile.save_pending()
        assert profile.unsaved
    assert (profile.unsaved, taught("Ann")) == ("", ["flip"])


@pytest.mark.parametrize("killed", [False, True])
def test_a_full_disk_opens_with_the_saved_game_and_words(killed):
    teach("Ann", "flip")
    code = (
        "from tests.support.stored import *; from tests.storage.test_full_disk import GAME, DEAL\n"
        f"play(kept := open_profile('Ann'), GAME, DEAL); {killed} or kept.close(); print(); input()"
    )
    with start_python(code) as earlier:
        assert earlier.stdout.readline() == "\n"
        earlier.kill()
    with full_disk():
        assert glimpse("Ann")[1] == GAME.play(DEAL)
        session = Session(profile := open_profile("Ann"), Launch(welcome=False, background=False))
        assert profile.lesson_ids() == [1]
        session.move(DEAL)
        assert session.view.game.moves == (DEAL, DEAL)
    with session:
        pass
    assert glimpse("Ann")[1].moves == (DEAL, DEAL)


@pytest.mark.parametrize("taken", [False, True])
def test_a_first_run_on_a_full_disk_makes_its_profile_when_there_is_room(taken):
    with full_disk():
        profile = open_profile("Ann")
        profile.add_lesson(lesson("flip"))
        assert profile.unsaved and profile.path
        assert (profile.name, profile_names()) == ("Ann", [])
    if taken:
        create_profile("Ann")
    with profile:
        profile.save_pending()
        name = profile.name
    assert name == ("Ann 2" if taken else "Ann")
    assert (taught(name), len(profile_names())) == (["flip"], 1 + taken)


def test_an_old_format_opens_on_a_full_disk_and_is_backed_up_and_migrated_later(home):
    folder = install(home, Path(__file__).with_name("format-1-games.db"), "Ann")
    folder.lock().close()
    with full_disk():
        profile = open_profile("Ann")
        game = play(profile, profile.return_to_previous_game(), DEAL)
    profile.close()
    assert glimpse("Ann")[1] == game
    assert sorted(map(database.check, folder.backups())) == [1, schema.VERSION]


def test_forgetting_says_that_the_words_are_still_there_until_they_are_gone(home):
    teach("Ann", "zanzibar", "flip")
    with open_profile("Ann") as profile:
        with full_disk():
            with pytest.raises(PatienceError, match=r"still on the disk.*full"):
                profile.forget_lessons([1])
            profile.save_pending()
            assert "still on the disk" in profile.unsaved
            assert profile.lesson_ids() == [2]
        profile.save_pending()
        assert (profile.unsaved, holding(home, b"zanzibar")) == ("", [])


def test_a_correction_in_review_is_refused_at_once():
    teach("Ann", "flip")
    with open_profile("Ann") as profile, full_disk():
        with pytest.raises(PatienceError, match="full"):
            profile.correct(1, Correction("flop"))
        assert profile.entries()[0].correction == Correction()


@pytest.mark.parametrize(
    "command",
    [
        "words --forget flip",
        "words --forget-last",
        "words --forget-audio",
        "replay {} --profile Ann",
        "replay {} --profile Bob",
    ],
)
def test_a_command_that_leaves_anything_unsaved_fails(tmp_path, command):
    teach("Ann", "flip")
    lines = [{"deck": format_deck(FULL_DECK)}, {"move": "deal"}, {"say": "deal", "move": "deal"}]
    (replay := tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    with full_disk():
        result = CliRunner().invoke(main, [part.format(replay) for part in command.split()])
    assert result.exit_code == 1
    assert "full" in result.output and "Forgot" not in result.output and "Erased" not in result.output
    assert taught("Ann") == ["flip"]

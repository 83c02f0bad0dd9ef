import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random

import psutil
import pytest

from patience_app.errors import PatienceError
from patience_app.storage import database
from patience_app.storage import folder as folder_module
from patience_app.storage.backups import back_up_profile, recover_profile, restore_profile
from patience_app.storage.commands import Attempt, Outcome
from patience_app.storage.faults import ProfileDamaged, ProfileInUse
from patience_app.storage.profiles import (
    create_profile,
    delete_profile,
    open_profile,
    profile_folder,
    read_profile,
)
from patience_app.storage.roster import profile_names
from tests.support.stored import contents, files_limited_to, lesson, start_python, taught, teach

posix = pytest.mark.skipif(os.name != "posix", reason="needs file modes and resource limits")


def test_a_newer_profile_is_left_alone(home):
    with closing(sqlite3.connect(teach("Ann", "flip").database)) as db:
        db.execute("PRAGMA user_version = 99")
    before = contents(home)
    for action in (open_profile, read_profile, recover_profile):
        with pytest.raises(PatienceError, match=r"newer Patience.*Update"):
            action("Ann")
    assert contents(home) == before


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: b"junk" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:8192] + bytes(20_000) + data[28_192:],
        lambda data: data.replace(b'"words"', b'"wxrds"'),
        lambda data: data.replace(b"confirmed", b"\xffonfirmed"),
    ],
)
def test_a_damaged_profile_is_left_alone_until_recovered_and_then_kept(home, spoil):
    folder = teach("Ann", "flip", "turn")
    folder.database.write_bytes(damaged := spoil(folder.database.read_bytes()))
    before = contents(home)
    with pytest.raises(ProfileDamaged, match="recover"):
        taught("Ann")
    assert contents(home) == before
    assert "back as it was" in recover_profile("Ann")
    assert taught("Ann") == ["flip", "turn"]
    assert [path.read_bytes() for path in folder.path.glob("set-aside-*/profile.db")] == [damaged]


def test_random_damage_is_always_explained_and_recoverable():
    folder = teach("Ann", "flip", "turn")
    sound, backup, rng = folder.database.read_bytes(), folder.backups()[0].read_bytes(), Random(1)
    used = [at for at, byte in enumerate(sound[:60_000]) if byte or at < 100]
    recovered = 0
    for _ in range(50):
        data = bytearray(sound)
        data[rng.choice(used[: rng.choice([100, 2500, None])])] = rng.randrange(256)
        folder.database.write_bytes(data)
        folder.backups()[0].write_bytes(backup)
        try:
            taught("Ann")
            teach("Ann", "more")
        except ProfileDamaged:
            recover_profile("Ann")
            assert taught("Ann") == ["flip", "turn"]
            recovered += 1
        except PatienceError as error:
            assert "newer" in str(error)
    assert recovered > 10


def test_recovery_passes_over_a_damaged_backup_and_at_worst_starts_afresh():
    folder = teach("Ann", "flip")
    old = folder.backups()[0].rename(folder.path / "backup-2020-01-01.db")
    os.utime(old, (1e9, 1e9))
    teach("Ann", "turn")
    for path in (folder.database, folder.backups()[0]):
        path.write_bytes(b"junk")
    recover_profile("Ann")
    assert taught("Ann") == ["flip"]
    old.unlink()
    folder.database.unlink()
    assert "starts afresh" in recover_profile("Ann")
    assert taught("Ann") == []


def test_recovery_keeps_the_damaged_file_when_the_backup_was_made_by_forgetting():
    folder = teach("Ann", "flip")
    with open_profile("Ann") as profile:
        profile.forget_audio()
        backup = folder.backups()[0].read_bytes()
    folder.backups()[0].write_bytes(backup)
    folder.database.write_bytes(b"junk")
    recover_profile("Ann")
    assert taught("Ann") == ["flip"]
    assert list(folder.path.glob("set-aside-*/profile.db"))


def test_backups_are_made_during_play_and_only_the_last_days_are_kept(monkeypatch):
    folder = teach("Ann", "flip")
    for day in range(1, 6):
        os.utime(shutil.copy(folder.backups()[0], folder.path / f"backup-2020-01-0{day}.db"), (day, day))
    monkeypatch.setattr(folder_module, "BACKUP_SECONDS", -1)
    with open_profile("Ann") as profile:
        profile.add_lesson(lesson("zanzibar"), None)
        profile.log_command(Attempt(Outcome.PLAYED))  # It waits for the backup that the lesson began.
        assert b"zanzibar" in folder.backups()[0].read_bytes()
    assert [path.name for path in folder.backups()[1:]] == ["backup-2020-01-05.db", "backup-2020-01-04.db"]


def test_a_second_copy_can_only_look_until_the_first_is_gone():
    teach("Ann", "flip")
    backup = back_up_profile("Ann")
    code = "from patience_app.storage.profiles import *; kept = open_profile('Ann'); print('open'); input()"
    with start_python(code) as first:
        assert first.stdout.readline() == "open\n"
        for action in (open_profile, delete_profile, recover_profile):
            with pytest.raises(ProfileInUse, match="another copy"):
                action("Ann")
        with pytest.raises(ProfileInUse):
            restore_profile(backup, replace=True)
        with read_profile("Ann") as profile:
            assert len(profile.lessons()) == 1
        first.kill()
    with open_profile("Ann"), pytest.raises(ProfileInUse):
        open_profile("Ann")


@contextmanager
def as_an_ordinary_user():
    """Root may write anywhere."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


@posix
@pytest.mark.parametrize("locked", ["**/*", "*/*/profile.db", "profiles/*/"])
def test_a_read_only_place_is_explained_and_left_alone(monkeypatch, locked):
    teach("Warm-up", "flip")  # Imports what an ordinary user may be unable to read.
    with as_an_ordinary_user(), tempfile.TemporaryDirectory() as name:
        monkeypatch.setenv("PATIENCE_HOME", name)
        teach("Ann", "flip")
        modes = {path: path.stat().st_mode for path in Path(name).glob(locked)}
        before = contents(Path(name))
        for path, mode in modes.items():
            path.chmod(mode & 0o500)
        with pytest.raises(PatienceError, match="read-only"):
            open_profile("Ann")
        assert contents(Path(name)) == before
        for path, mode in modes.items():
            path.chmod(mode)
        teach("Ann", "turn")
        assert taught("Ann") == ["flip", "turn"]


@posix
def test_a_disk_that_takes_no_more_refuses_copies_and_new_profiles_and_leaves_no_part_of_them(home, caplog):
    teach("Ann", *["flip"] * 20)
    backup = back_up_profile("Ann")
    with open_profile("Ann") as profile:
        before = contents(home)
        with files_limited_to(100_000):
            for action in (
                lambda: back_up_profile("Ann"),
                lambda: restore_profile(backup, "Anna"),
            ):
                with pytest.raises(PatienceError, match="full"):
                    action()
            assert profile_folder("Ann").try_back_up() is None
        with files_limited_to(2000), pytest.raises(PatienceError, match="full"):
            create_profile("Bob")
        assert {path: data for path, data in contents(home).items() if path.suffix != ".db-wal"} == before
        profile.add_lesson(lesson("turn"), None)
    assert "No automatic backup" in caplog.text
    assert taught("Ann") == ["flip"] * 20 + ["turn"]
    assert profile_names() == ["Ann"]


@pytest.mark.parametrize("connect", [database.connect, database.connect_to_read])
def test_a_half_read_query_keeps_no_file_open_that_windows_could_not_then_replace(connect):
    open_profile("Ann").close()
    folder = profile_folder("Ann")
    with connect(folder.database) as db:
        rows = db.execute("SELECT * FROM sqlite_master")
        assert rows.fetchone()
    assert [file for file in psutil.Process().open_files() if str(folder.path) in file.path] == []

"""A profile on another computer's disk, where SQLite's WAL cannot be used."""

import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from patience_app.errors import PatienceError
from patience_app.storage import database
from patience_app.storage.backups import recover_profile, restore_profile
from patience_app.storage.faults import ProfileDamaged
from patience_app.storage.profiles import open_profile, profile_folder, read_profile


@pytest.fixture
def mount(home, monkeypatch):
    def as_kind(kind):
        places = {"/": "ext4", home: kind, f"{home}-other": "nfs4"}
        mounts = [SimpleNamespace(mountpoint=str(place), fstype=kind) for place, kind in places.items()]
        monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)

    return as_kind


def test_a_profile_uses_wal_only_while_it_is_on_this_computer(mount):
    for visit, (kind, has_wal) in enumerate([("ext4", True), ("cifs", False), ("xfs", True)]):
        mount(kind)
        with open_profile("Ann") as profile:
            assert profile.settings().get("visits", 0) == visit
            profile.set_setting("visits", visit + 1)
            assert profile.path.with_name("profile.db-wal").exists() == has_wal


def cut_off_while_writing(path, copy):
    """Leaves in `copy` what a kill would: half a write in the database, and the journal that undoes it."""
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA cache_size = 1")
        db.execute("UPDATE settings SET value = '0'")
        db.executemany("INSERT INTO settings VALUES (?, '0')", [(f"{n:02000}",) for n in range(200)])
        shutil.copytree(path.parent, copy)
    assert (copy / "profile.db").stat().st_size > path.stat().st_size


def test_a_write_that_a_kill_cut_off_is_taken_back_and_is_no_damage(mount, tmp_path):
    mount("nfs")
    with open_profile("Ann") as profile:
        profile.set_setting("visits", 1)
    folder = profile_folder("Ann")
    cut_off_while_writing(folder.database, tmp_path / "killed")
    restore_profile(tmp_path / "killed" / "profile.db", "Copy")
    shutil.copytree(tmp_path / "killed", folder.path, dirs_exist_ok=True)
    assert "not damaged" in recover_profile("Ann")
    for name in ("Ann", "Copy"):
        with read_profile(name) as profile:
            assert profile.settings() == {"visits": 1}


def test_a_folder_that_is_out_of_reach_is_not_called_damaged(tmp_path):
    with pytest.raises(PatienceError, match="Check the path") as refusal:
        database.check(tmp_path / "disconnected" / "profile.db")
    assert not isinstance(refusal.value, ProfileDamaged)

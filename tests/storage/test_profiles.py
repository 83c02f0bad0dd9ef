import os
import re
import sqlite3
from contextlib import closing
from random import Random

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from patience_app import folders
from patience_app.cli.main import main
from patience_app.errors import PatienceError
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.storage import backups
from patience_app.storage.backups import back_up_profile, delete_backup, restore_profile, saved_backups
from patience_app.storage.names import tidy_name
from patience_app.storage.profiles import (
    create_profile,
    delete_profile,
    open_profile,
    rename_profile,
    switch_profile,
)
from patience_app.storage.roster import current_profile, profile_names
from tests.support.sitting import DECK
from tests.support.stored import contents, holding, lesson, noise, taught, teach

NAMES = [
    "../../out",
    "/etc/x",
    "..",
    ".",
    "C:\\x",
    "CON",
    "a:b?#%41*",
    "-rf",
    "'; --",
    "山田",
    "अनु",
    "ليلى",
    "🂡" * 60,
]


@pytest.mark.parametrize("name", NAMES)
def test_any_name_works_and_stays_inside_the_data_folder(home, name):
    assert teach(name, "flip").path.parent == home / "profiles"
    assert profile_names() == [name]
    backup = back_up_profile(name)
    assert backup.parent == home / "backups"
    delete_profile(name)
    assert restore_profile(backup) == name
    assert taught(name) == ["flip"]
    assert list(home.parent.iterdir()) == [home]


@pytest.mark.parametrize("name", ["", " \t", "\u200b", "a\0b", "\x1b[2J", "\udcff", "x" * 61])
def test_a_name_that_cannot_be_shown_is_refused(name):
    with pytest.raises(PatienceError, match="name"):
        open_profile(name)
    assert profile_names() == []


def test_case_spacing_and_the_encoding_of_accents_do_not_make_another_player():
    teach("Zoë Weiß", "flip")
    assert taught(" ZOE\N{COMBINING DIAERESIS}  WEISS") == ["flip"]
    with pytest.raises(PatienceError, match="already"):
        create_profile("zoë weiß")
    rename_profile("zoë weiß", "ZOË WEISS")
    assert profile_names() == ["ZOË WEISS"]


def test_the_data_folder_may_have_any_path(tmp_path, monkeypatch):
    cache = folders.cache_folder()
    monkeypatch.setenv("PATIENCE_HOME", str(tmp_path / "é [a] #%20"))
    assert teach("Ann", "flip").backups()
    assert taught("Ann") == ["flip"]
    assert folders.cache_folder() == cache


def test_the_current_profile_is_remembered_through_renaming_and_deleting():
    assert (profile_names(), current_profile()) == ([], "Player")
    for name in ("Cy", "Bob", "ann"):
        create_profile(name)
    assert (profile_names(), current_profile()) == (["ann", "Bob", "Cy"], "Cy")
    switch_profile("bob")
    with open_profile("Bob") as profile:
        rename_profile("Bob", "Rob")
        assert profile.name == current_profile() == "Rob"
    with pytest.raises(PatienceError, match="already"):
        rename_profile("Rob", "Ann")
    delete_profile("Rob")
    assert current_profile() == "ann"
    with pytest.raises(PatienceError, match="no profile called Rob"):
        switch_profile("Rob")


def test_a_backup_of_an_open_profile_restores_everything_but_the_model(tmp_path):
    with open_profile("Ann") as profile:
        number = profile.add_lesson(lesson("flip"), noise(1))
        profile.save_model(b"model")
        profile.set_setting("keeps_audio", False)
        backup = back_up_profile("Ann", tmp_path / "ann.db")
    before = contents(tmp_path)[backup]
    with open_profile(restore_profile(backup, "Anna")) as profile:
        assert (profile.audio(number), profile.keeps_audio, profile.load_model()) == (noise(1), False, None)
    assert backup.read_bytes() == before
    assert {path.name for path in tmp_path.iterdir()} == {"home", "ann.db"}


def test_a_backup_overwrites_nothing(tmp_path):
    teach("Ann", "flip")
    (tmp_path / "taxes.db").write_text("precious")
    with pytest.raises(PatienceError, match="already exists"):
        back_up_profile("Ann", tmp_path / "taxes.db")
    assert (tmp_path / "taxes.db").read_text() == "precious"
    first, second = back_up_profile("Ann"), back_up_profile("Ann")
    assert sorted(saved_backups()) == sorted({first, second})
    delete_backup(first)
    assert saved_backups() == [second]


def test_restoring_over_a_profile_must_be_asked_for_and_keeps_what_it_replaces(home):
    teach("Ann", "flip")
    backup = back_up_profile("Ann")
    teach("Ann", "later")
    with pytest.raises(PatienceError, match="already"):
        restore_profile(backup)
    restore_profile(backup, replace=True)
    assert taught("Ann") == ["flip"]
    (kept,) = home.glob("profiles/*/set-aside-*/profile.db")
    assert taught(restore_profile(kept, "Before")) == ["flip", "later"]


def sql(script):
    def spoil(path):
        with closing(sqlite3.connect(path)) as db:
            db.executescript(script)

    return spoil


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_text("Dear Ann, " * 500),
        lambda path: path.write_bytes(path.read_bytes()[:-5000]),
        lambda path: path.unlink(),
        sql("PRAGMA application_id = 0"),
        sql("PRAGMA user_version = 99"),
        sql("PRAGMA user_version = 0; DROP TABLE moves"),
        sql("DROP TABLE games"),
        sql("DELETE FROM _sqlite_migrations"),
        sql("UPDATE lessons SET hypotheses = '[1]'"),
        sql("UPDATE recordings SET sound_width = 7"),
        sql("CREATE TRIGGER t AFTER INSERT ON moves BEGIN DELETE FROM lessons; END"),
    ],
)
def test_a_bad_backup_is_named_and_changes_nothing(home, tmp_path, spoil):
    teach("Ann", "flip")
    backup = back_up_profile("Ann", tmp_path / "bad.db")
    spoil(backup)
    before = contents(home)
    for name in (None, "Ann", "New"):
        with pytest.raises(PatienceError, match=r"bad\.db"):
            restore_profile(backup, name, replace=True)
    assert contents(home) == before


def test_a_randomly_spoilt_backup_is_refused_by_name_or_can_be_played(tmp_path):
    with Session(open_profile("Ann"), Launch(welcome=False, background=False)) as session:
        session.start(Game.dealt(Klondike(), DECK))
        session.type("ace of spades to the foundation")
        session.type("deal")
    sound, spoilt, rng = back_up_profile("Ann").read_bytes(), tmp_path / "spoilt.db", Random(0)
    # SQLite checks its own structure well, so half of the damage is aimed at what the rows say.
    used = [at for at, byte in enumerate(sound) if byte]
    rows = [
        at
        for mark in (b"movecard", b'"words"', b"AS>F")
        for found in re.finditer(mark, sound)
        for at in range(found.start(), found.end() + 120)
    ]
    refused, rounds = 0, int(os.environ.get("PATIENCE_FUZZ", "40"))
    for _ in range(rounds):
        data = bytearray(sound)
        data[rng.choice([at for at in rng.choice([used, rows]) if at < len(data)])] = rng.choice(
            b'\0\xff019az"[ '
        )
        spoilt.write_bytes(data[: rng.choice([None] * 9 + [rng.randrange(len(data))])])
        try:
            restore_profile(spoilt, "Copy")
        except PatienceError as error:
            assert "spoilt.db" in str(error)
            refused += 1
            continue
        with Session(open_profile("Copy"), Launch(welcome=False, background=False)) as session:
            session.type("deal")
            assert session.view.notice is None
        delete_profile("Copy")
    assert 0 < refused < rounds


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(st.text(st.characters() | st.sampled_from("./\\~ -\n\ufeff\u202e"), max_size=70))
@example("\ufeffAnn")
def test_any_text_is_either_refused_as_a_name_or_found_again(home, name):
    try:
        create_profile(name)
    except PatienceError as error:
        assert "name" in str(error)
    else:
        assert profile_names() == [tidy_name(name)]
        assert back_up_profile(name).parent == home / "backups"
        delete_profile(name)
    assert profile_names() == []


def test_an_outsize_backup_is_refused_unread(monkeypatch):
    teach("Ann", "flip")
    monkeypatch.setattr(backups, "LARGEST_BACKUP", 1000)
    with pytest.raises(PatienceError, match="too large"):
        restore_profile(back_up_profile("Ann"), "Anna")


def test_the_command_line_looks_after_profiles(home, tmp_path):
    def run(*arguments, status=0, answer=None):
        result = CliRunner().invoke(main, ["profiles", *map(str, arguments)], answer, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    assert "no profiles yet" in run("list")
    run("create", "Bob")
    teach("Ann", "zanzibar")
    run("switch", "ann")
    run("rename", "Ann", "Anna")
    assert run() == run("list") == "* Anna\n  Bob\n"
    assert run("stats") == "Anna has won 0 of 0 games.\n"
    run("backup", "Anna", tmp_path / "anna.db")
    assert "Check the path" in run("backup", "Anna", tmp_path / "nowhere" / "anna.db", status=1)
    assert "not damaged" in run("recover", "Anna")
    run("delete", "Anna", answer="n\n", status=1)
    assert holding(home, b"zanzibar")
    run("delete", "Anna", "--yes")
    assert not holding(home, b"zanzibar")
    assert "no profile called Anna" in run("delete", "Anna", status=1)
    assert run("restore", tmp_path / "anna.db") == "Restored Anna.\n"
    assert taught("Anna") == ["zanzibar"]

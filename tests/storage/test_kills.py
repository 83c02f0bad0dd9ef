"""A real process is killed at random moments: PATIENCE_KILLS times in each test."""

import json
import multiprocessing
import os
import time
from contextlib import closing
from dataclasses import replace
from random import Random

import click
import pytest

from benchmarks import players
from patience_app.cli.main import main
from patience_app.language.pack import load_language
from patience_app.research.replay.scripted import scripted_games
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.storage import database, schema
from patience_app.storage import folder as folder_module
from patience_app.storage.backups import back_up_profile, recover_profile, restore_profile, saved_backups
from patience_app.storage.commands import Attempt, Outcome
from patience_app.storage.faults import ProfileDamaged
from patience_app.storage.profiles import create_profile, delete_profile, open_profile
from patience_app.storage.roster import profile_names
from patience_app.teaching.tutor import Tutor
from tests.support.speech import wait_for
from tests.support.stored import holding, lesson, noise, taught, teach

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs fork")
KILLS = int(os.environ.get("PATIENCE_KILLS", "6"))


def run(work, kill_after=None):
    """What the work reported before it ended or was killed, and how long it had."""
    context = multiprocessing.get_context("fork")
    reports, report = context.Pipe(duplex=False)
    process = context.Process(target=work, args=[report.send])
    began = time.monotonic()
    process.start()
    process.join(kill_after)
    process.kill()
    process.join()
    assert process.exitcode in (0, -9)
    return [reports.recv() for _ in iter(reports.poll, False)], time.monotonic() - began


def kills(work, prepare=lambda: None):
    """Time one whole run, then cut others short at moments spread over that time."""
    prepare()
    reports, whole = run(work)
    yield reports
    for kill in range(KILLS):
        prepare()
        yield run(work, whole * (kill + Random(kill).random()) / KILLS)[0]


def test_kills_during_play_backup_and_forgetting_lose_no_finished_lesson(home, monkeypatch):
    monkeypatch.setattr(folder_module, "BACKUP_SECONDS", 0.01)
    folder = teach("Ann")

    def play(report):
        with open_profile("Ann") as profile:
            for _ in range(4):
                with profile.atomic():
                    number = profile.add_lesson(lesson("flip", 1), noise(1, 500))
                    profile.log_command(Attempt(Outcome.PLAYED))
                report(number)
            with profile.atomic():
                profile.forget_lessons([profile.add_lesson(lesson("zanzibar"), None)])
            back_up_profile("Ann")

    finished = set()
    for reports in kills(play):
        finished.update(reports)
        with open_profile("Ann") as profile:
            assert finished <= set(profile.lesson_ids())
            assert len(profile.lessons()) == len(profile.commands())
        for backup in folder.backups() + saved_backups()[:1]:
            database.check(backup)
        assert not holding(folder.path, b"zanzibar")
        assert not list(folder.path.glob("*.part*"))
    assert len(finished) > 4


SCRIPT = list(scripted_games([replace(players.PLAIN, talk=())], 8, seed=1))


def stored(name):
    """The moves that stand and the ids of the lessons, from a profile that opens and can be trained on."""
    with open_profile(name) as profile, closing(Tutor(profile, load_language("en"))) as tutor:
        tutor.catch_up()
        game = profile.load_game()
        return game.moves if game else (), set(profile.lesson_ids())


def test_kills_during_a_game_that_is_retraining_lose_no_finished_move_or_lesson():
    first, *turns = SCRIPT

    def play(report):
        profile = open_profile("Ann")
        with Session(profile, Launch(blank=True, game=first, welcome=False, unaided=True)) as session:
            for made, (turn, _) in enumerate(turns, 1):
                session.type(turn.said)
                wait_for(lambda: session.tick() or not session.busy)
                if len(session.view.game.moves) < made:
                    session.move(turn.move)
                report((session.view.game.moves, set(profile.lesson_ids())))

    def start_afresh():
        for name in profile_names():
            delete_profile(name)

    taught_anything = False
    for reports in kills(play, start_afresh):
        moves, lessons = stored("Ann")
        for finished_moves, finished_lessons in reports:
            assert moves[: len(finished_moves)] == finished_moves
            assert finished_lessons <= lessons
            taught_anything |= bool(finished_lessons)
    assert taught_anything


def test_kills_during_a_replay_with_a_profile_lose_no_finished_move_or_lesson(tmp_path, monkeypatch):
    file = tmp_path / "game.jsonl"
    file.write_text("".join(json.dumps(line) + "\n" for line in players.as_lines(SCRIPT)))
    meant = tuple(turn.move for turn, _ in SCRIPT[1:])

    def replay(report):
        monkeypatch.setattr(click, "echo", lambda line: report(json.loads(line)))
        main(["replay", str(file), "--json", "--profile", "Ann"], standalone_mode=False)

    before = set()
    for reports in kills(replay):
        moves, lessons = stored("Ann")
        assert moves[: len(reports)] == meant[: len(reports)]
        assert before <= lessons
        # The last move had yet to stand.
        assert len(lessons - before) >= sum(line["action"] == "execute" for line in reports[:-1])
        before = lessons
    assert before


def test_kills_during_a_migration_leave_the_old_format_or_the_new(monkeypatch):
    folder = teach("Ann", *["flip"] * 30)
    old = folder.database.read_bytes()

    monkeypatch.setattr(schema.migrations, "_migrations", list(schema.migrations._migrations))
    monkeypatch.setattr(schema, "VERSION", schema.VERSION + 1)

    @schema.migrations()
    def mark_every_lesson(db):
        if db.table("lessons").count:
            for (number,) in db.execute("SELECT id FROM lessons").fetchall():
                db.execute("UPDATE lessons SET slots = json_object('old', slots) WHERE id = ?", [number])
                time.sleep(0.002)
        db.execute(f"PRAGMA user_version = {schema.VERSION}")

    for _ in kills(lambda report: open_profile("Ann").close(), lambda: folder.database.write_bytes(old)):
        with open_profile("Ann") as profile:
            assert [kept.frame.slots for kept in profile.lessons().values()] == [{"old": "{}"}] * 30
        assert schema.VERSION - 1 in map(database.check, folder.backups())


def test_kills_during_recovery_leave_it_recoverable_and_the_damaged_file_kept():
    folder = teach("Ann", "flip")

    def spoil():
        spoil.junk = os.urandom(50)
        folder.database.write_bytes(spoil.junk)

    for _ in kills(lambda report: recover_profile("Ann"), spoil):
        try:
            open_profile("Ann").close()
        except ProfileDamaged:
            recover_profile("Ann")
        assert taught("Ann") == ["flip"]
        assert holding(folder.path, spoil.junk)


def test_kills_while_the_list_changes_leave_only_whole_profiles(home):
    teach("Ann", "flip")
    backup = back_up_profile("Ann")

    def change(report):
        create_profile("Bob")
        restore_profile(backup, "Cy")
        restore_profile(backup, replace=True)
        delete_profile("Cy")

    for _ in kills(change):
        for name in profile_names():
            assert taught(name) == {"Ann": ["flip"], "Bob": [], "Cy": ["flip"]}[name]
            if name != "Ann":
                delete_profile(name)
        assert [path.name for path in home.glob("profiles/*/name.txt")] == ["name.txt"]

import pytest
from click.testing import CliRunner

from patience_app.cli.main import main
from patience_app.errors import PatienceError
from patience_app.research.review.collection import open_study
from patience_app.research.study import enrolment
from patience_app.research.study.participants import participants
from patience_app.storage import backups, profiles
from patience_app.storage.corrections import Correction
from patience_app.storage.roster import profile_names
from tests.support.pilot import NOTE, make_pilot, repair_the_slip


def patience(*arguments, answer=None):
    return CliRunner().invoke(main, arguments, input=answer)


def take_part(start, name, word):
    s = start(name).agree()
    s.say(word)
    s.wizard("d")
    s.close()
    return s.participant


def traces(folder, *texts):
    return [
        path
        for path in folder.rglob("*")
        for text in texts
        if text in path.name or (path.is_file() and text.encode() in path.read_bytes())
    ]


def test_withdrawal_erases_every_copy_and_nothing_of_anyone_else(start, home, tmp_path):
    leaving = take_part(start, "Leaving", "zwibble")
    take_part(start, "Staying", "plonkit")
    kept = backups.back_up_profile("Staying")
    saved = backups.back_up_profile("Leaving")
    profiles.rename_profile("Leaving", "Renamed")
    backups.back_up_profile("Renamed", tmp_path)
    backups.restore_profile(saved, "Restored")
    damaged = backups.back_up_profile("Restored", tmp_path / "any name")
    damaged.write_bytes(b"spoilt" + damaged.read_bytes()[6:])
    for backup in (saved, kept):  # Their data is left set aside in another profile's folder.
        backups.restore_profile(backup, "Staying", replace=True)
    profiles.delete_profile("Renamed")
    reused = backups.back_up_profile("Restored", tmp_path / "reused")
    reused.write_text("Something else now")

    assert patience("study", "withdraw", "leaving", answer="n\n").exit_code and traces(tmp_path, "zwibble")
    result = patience("study", "withdraw", "leaving", "--yes")
    assert result.exit_code == 0, result.output
    for folder in (home, tmp_path):
        assert traces(folder, "zwibble", "Leaving", "Renamed", "Restored", leaving.token) == []
    assert [one.pseudonym for one in participants()] == profile_names() == ["Staying"]
    assert kept.exists() and reused.exists()
    with profiles.open_profile("Staying") as profile:
        assert profile.lessons_with_word("plonkit")


def test_withdrawal_erases_details_notes_and_repairs_and_leaves_only_a_number(home):
    make_pilot(commands=2, study="Mrs Smith")
    patience("study", "details", "P1", "town=Zwolle")
    with open_study("Mrs Smith", writable=True, reviewer="Quentin") as pilot:
        repair_the_slip(pilot).correct(Correction("zwibble"))
    assert all(traces(home, text) for text in ("Zwolle", NOTE, "Quentin", "zwibble"))

    assert "never told" in patience("study", "withdraw", "P1", "--yes").output
    assert traces(home, "Zwolle", NOTE, "Quentin", "zwibble") == []
    assert "Withdrawn from Mrs Smith: 1" in patience("study", "list").output
    assert "who withdrew: 1." in patience("corpus", "--study", "mrs smith").output

    assert "never told" not in patience("study", "withdraw", "P2", "--yes").output
    assert "with nobody left: 2" in patience("study", "list").output and traces(home, "Smith") == []
    (count,) = (file for file in (home / "participants").iterdir() if file.stat().st_size)
    assert count.read_text() == "2\n" and count.stat().st_mtime < home.stat().st_mtime - 10**8


def test_someone_who_returns_can_withdraw_without_being_recorded_again(start):
    assert "withdraw" not in [button.key for button in start("P1").view.screen.buttons]
    take_part(start, "P1", "zwibble")
    s = start("P1")
    s.say("erase my data", "yes erase it for good")
    assert s.session.withdrew and s.view.closed and s.visit().id == 1


def test_a_participant_whose_files_are_ruined_can_still_withdraw(start, home):
    participant = take_part(start, "P1", "zwibble")
    for file in (participant.database, profiles.profile_folder("P1").database):
        file.write_bytes(b"")
    assert enrolment.withdraw(participant) == []
    assert traces(home, "zwibble", "P1") == [] and participants() == []


def test_copies_out_of_reach_are_named(start, tmp_path):
    participant = take_part(start, "P1", "zwibble")
    backups.back_up_profile("P1", tmp_path / "stick.db").rename(tmp_path / "unplugged")
    participant.note_export(tmp_path / "corpus")
    result = patience("study", "withdraw", "P1", "--yes")
    assert result.exit_code and "stick.db" in result.output and "corpus" in result.output
    assert participants() == []


def test_nothing_is_erased_while_the_participant_or_their_profile_is_in_use(s):
    with pytest.raises(PatienceError, match="open in another copy"):
        enrolment.withdraw(s.participant)
    s.close()
    with profiles.open_profile("P1"), pytest.raises(PatienceError, match="open in another copy"):
        enrolment.withdraw(s.participant)
    assert s.visit().closed and "visit 1" in patience("study", "list").output


def test_a_study_never_takes_over_a_players_own_profile():
    profiles.create_profile("Anna")
    result = patience("study", "--participant", "anna", "--condition", "told", "--port", "0")
    assert result.exit_code and "own profile" in result.output and participants() == []


def test_a_pseudonym_is_only_text(home):
    participant = enrolment.admit("../x'; DROP TABLE visits", "=1+1")
    enrolment.open_profile_of(participant).close()
    assert participant.path.parent == home / "participants"
    with pytest.raises(PatienceError, match="takes part in"):
        enrolment.admit(participant.pseudonym, "Another")
    assert enrolment.withdraw(participant) == [] and profile_names() == []


def test_a_first_visit_needs_its_condition():
    assert "--condition" in patience("study", "--participant", "P1").output and participants() == []


def test_a_withdrawal_names_the_reports_that_were_made_from_their_profile(tmp_path, monkeypatch):
    monkeypatch.setattr("patience_app.research.formats.results._draw", lambda *_: {})
    make_pilot(commands=4)
    page, tables, scores = (str(tmp_path / name) for name in ("page.html", "tables", "scores"))
    patience("report", "--profile", "P1", "--out", page, "--csv", tables)
    patience("evaluate", "p1", "--folds", "2", "--jobs", "1", "--report", scores)
    left = patience("study", "withdraw", "P1", "--yes").stderr
    assert all(place in left for place in (page, tables, scores))
    assert patience("study", "withdraw", "P2", "--yes").exit_code == 0

import pytest
from click.testing import CliRunner

from patience_app.cli.main import main
from patience_app.research.commands import study as command
from patience_app.research.review.collection import open_study
from patience_app.research.study.consent import our_terms
from patience_app.research.study.participants import participant_called, participants, withdrawals
from patience_app.research.study.record import Record
from patience_app.research.study.visit import Condition
from patience_app.ui import loop
from tests.support.corpus import run
from tests.support.study import TappableStandIn


@pytest.fixture
def visit(monkeypatch):
    """Runs `patience study` for a participant who agrees, and then leaves."""

    def agree(session):
        session.press("record")
        session.press("yes")

    monkeypatch.setattr(loop, "run", agree)
    monkeypatch.setattr(command, "Listener", lambda language, _, device: TappableStandIn(language, device))
    return lambda *options: run("study", "--participant", "P1", "--port", 0, *options)


def visits():
    with Record(participant_called("P1")) as record:
        return record.visits()


def test_a_later_visit_keeps_the_draw_and_the_researchers_own_consent_text(visit, tmp_path):
    (file := tmp_path / "consent.txt").write_text("We record.")
    visit("--condition", "not-told", "--consent", file, "--draw", 3, "--seed", 7)
    visit()
    assert "Give --consent" in visit("--condition", "told").output
    kept = [(v.plan.number, v.plan.seed, v.games[0].table.rules.draw, v.consent.text) for v in visits()]
    assert kept == [(1, 7, 3, "We record."), (2, 7, 3, "We record.")]


def test_our_consent_text_follows_the_condition(visit):
    for condition in Condition:
        visit("--condition", condition)
    assert [v.consent.text for v in visits()] == [our_terms(condition) for condition in Condition]


def test_a_refused_study_name_leaves_no_pseudonym_behind(visit, home):
    assert visit("--condition", "told", "--study", " ").exit_code
    assert not list(home.rglob("pseudonym.txt"))


def test_wording_and_speech_are_off_unless_asked_for_and_the_record_says_which(visit):
    assert "moves put into words, speech" in visit("--condition", "told", "--wording", "--speech").output
    assert "no wording" in visit().output
    assert [(v.plan.wording, v.plan.speech) for v in visits()] == [(True, True), (False, False)]


def test_details_and_notes_are_kept_changed_and_shown(visit):
    assert "NAME=VALUE" in visit("--condition", "told", "--detail", "../age").output and not participants()
    visit("--condition", "told", "--detail", "Age=67", "--detail", "First language = Frysk\r\n'); --")
    assert (
        run("study", "details", "P1", "age=", "aid==none").output
        == "first_language=Frysk '); --\naid==none\n"
    )
    assert "at most" in run("study", "details", "P1", "é=1").output
    assert "from 1 to 200" in run("study", "notes", "P1", "x" * 201).output
    assert run("study", "notes", "P1", "Had a \x1b[2Jcold").output == "visit 1, 0:00: Had a [2Jcold\n"
    with open_study(None, "P1") as collection:
        (speaker,) = collection.speakers
        assert (speaker.details["aid"], len(speaker.notes)) == ("=none", 1)


def test_a_debrief_is_owed_until_it_is_given_and_then_they_count_as_told(visit):
    assert "give --debrief" in visit("--condition", "not-told").output
    assert CliRunner().invoke(main, ["study", "debrief", "P1"], input="n\n").exit_code
    assert "not yet debriefed" in run("study", "list").output
    assert "another room" in CliRunner().invoke(main, ["study", "debrief", "P1"], input="y\n").output
    assert "in person" in run("study", "list").output
    assert "know of the wizard" in visit("--condition", "not-told").output
    visit()
    assert visits()[-1].plan.condition is Condition.TOLD


def test_someone_who_declines_is_no_withdrawal_and_leaves_no_detail(visit, home, monkeypatch):
    monkeypatch.setattr(loop, "run", lambda session: None)
    visit("--condition", "told", "--detail", "town=Zwolle")
    assert withdrawals() == 0 and not any(b"Zwolle" in f.read_bytes() for f in home.rglob("*") if f.is_file())

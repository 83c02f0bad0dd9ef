import pytest

from patience_app.cli import study as command
from patience_app.study.consent import consent_text
from patience_app.study.participants import participant_called
from patience_app.study.record import Record
from patience_app.study.visit import Condition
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
    kept = [(v.plan.number, v.plan.seed, v.games[0].table.draw, v.consent.text) for v in visits()]
    assert kept == [(1, 7, 3, "We record."), (2, 7, 3, "We record.")]


def test_our_consent_text_follows_the_condition(visit):
    for condition in Condition:
        visit("--condition", condition)
    assert [v.consent.text for v in visits()] == [consent_text(condition, None) for condition in Condition]


def test_a_refused_study_name_leaves_no_pseudonym_behind(visit, home):
    assert visit("--condition", "told", "--study", " ").exit_code
    assert not list(home.rglob("pseudonym.txt"))

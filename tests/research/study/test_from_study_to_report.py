"""From two participants' records, through the repair of a wizard's slip, to a report with their curves."""

from defusedxml import ElementTree

from patience_app.research.review.collection import open_study
from patience_app.research.study.enrolment import open_profile_of
from patience_app.research.study.participants import find_participant
from tests.support.corpora import Page, csv_rows
from tests.support.corpus import run
from tests.support.pilot import TALK, make_pilot, repair_the_slip


def _report(folder):
    done = run(
        "evaluate", "--study", "Pilot", "--jobs", 1, "--learner", "crf", "--last", 10, "--report", folder
    )
    assert done.exit_code == 0, done.stderr
    return csv_rows(folder / "curves.csv")


def _exported(folder):
    assert run("export", "--study", "Pilot", "--format", "conll", folder).exit_code == 0
    return "".join(path.read_text("utf-8") for path in folder.glob("*.conll") if path.stem != "unplayed")


def test_a_repaired_pairing_reaches_the_profile_the_export_and_a_report_with_two_curves(tmp_path):
    make_pilot(commands=30)
    assert "\ntea" in _exported(tmp_path / "before")
    with open_study("Pilot", writable=True, reviewer="Ann") as pilot:
        repair_the_slip(pilot)
        pilot.retrain()
    assert "\ntea" not in _exported(tmp_path / "after")
    with open_profile_of(find_participant("P1")) as profile:
        taught = [" ".join(lesson.utterance.words) for lesson in profile.lessons().values()]
    assert TALK not in taught and len(taught) == 30

    points = _report(tmp_path / "report")
    page = Page(tmp_path / "report" / "index.html")
    figure = ElementTree.parse(tmp_path / "report" / "curves-crf.svg").getroot()
    assert {"P1", "P2"} <= {text.strip() for text in figure.itertext()}
    assert "svg" in page.elements and "No person has checked" in page.text
    for name in ("P1", "P2"):
        assert len([point for point in points if (point["speaker"], point["learner"]) == (name, "crf")]) > 1

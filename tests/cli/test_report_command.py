import io
import sqlite3
import wave
from base64 import b64decode
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from grammar_learner.frames import Frame
from patience_app.cli.main import main
from patience_app.report.findings import interval
from patience_app.storage.commands import Attempt, Outcome, Part, SessionKind
from patience_app.storage.profiles import create_profile, open_profile, profile_folder
from patience_app.teaching.progress import Tally
from tests.support.corpora import Page, csv_rows
from tests.support.stored import contents, lesson, noise

NAME = "<b>Zoë & Al/../x"
HOSTILE = "=1+1 <script>alert(1)</script>"


def _report(*arguments, name=NAME):
    return CliRunner().invoke(main, ["report", "--profile", name, *arguments])


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def three_weeks():
    """Checks of 3 of 10, 9 of 12 and 2 of 3."""
    with open_profile(NAME) as profile:
        profile.add_lesson(lesson(HOSTILE), noise(1))
        for right, total in ((3, 10), (9, 12), (2, 3)):
            session = profile.begin_session(SessionKind.GUIDED)
            for n in range(total):
                outcome, guess = (
                    (Outcome.PLAYED, None) if n < right else (Outcome.WRONG, Frame("control:undo"))
                )
                profile.log_command(
                    Attempt(outcome, Frame("dealcard"), guess, part=Part.CHECK, session=session)
                )
    with closing(sqlite3.connect(profile_folder(NAME).database)) as db, db:
        for table, key in (("sessions", "id"), ("commands", "session")):
            db.execute(f"UPDATE {table} SET at = printf('2026-03-%02dT12:00:00Z', 7 * {key})")


def test_the_page_has_each_session_and_word_as_text_and_needs_nothing_else(three_weeks, home):
    before = contents(home)
    assert _report("--csv", "tables").exit_code == 0
    (path,) = Path().glob("b-Zoë-Al-x-*.html")
    page = Page(path)
    for text in (NAME, HOSTILE, "2026-03-07: 3 of 10, 30%", "2026-03-14: 9 of 12, 75%", "2 of 3 (too few)"):
        assert text in page.text
    assert "undo (9)" in page.text  # Of the last twenty.
    assert (page.elements.count("svg"), page.elements.count("circle")) == (2, 2)
    assert not {"script", "b", "link", "img", "audio"} & set(page.elements)
    assert not page.links
    assert [
        (row["time"][:10], row["understood"], row["checked"]) for row in csv_rows("tables/sessions.csv")
    ] == [
        ("2026-03-07", "3", "10"),
        ("2026-03-14", "9", "12"),
        ("2026-03-21", "2", "3"),
    ]
    assert [row["types"] for row in csv_rows("tables/words.csv") if row["types"]] == [f"'{HOSTILE}"]
    assert len(csv_rows("tables/commands.csv")) == 25
    assert contents(home) == before


def test_audio_is_there_only_when_asked_for(three_weeks):
    assert "holds the player's voice" in _report("--out", "page.html", "--audio").output
    source = Page("page.html").links[-1]
    with wave.open(io.BytesIO(b64decode(source.removeprefix("data:audio/wav;base64,")))) as sound:
        assert (sound.getframerate(), sound.readframes(10**6)) == (16_000, noise(1))


@pytest.mark.parametrize("there", ["page.html", "words.csv"])
def test_nothing_is_written_over_unasked(there):
    create_profile(NAME)
    Path(there).write_text("mine")
    result = _report("--out", "page.html", "--csv", ".")
    assert result.exit_code == 1 and "--replace" in result.stderr
    assert ([path.name for path in Path().iterdir()], Path(there).read_text()) == ([there], "mine")
    assert _report("--out", "page.html", "--csv", ".", "--replace").exit_code == 0
    assert "None yet" in Page("page.html").text


@pytest.mark.parametrize(
    ("name", "out", "cause"),
    [("Nobody", "page.html", "no profile called"), (NAME, "no/page.html", "Check the path")],
)
def test_bad_input_names_its_cause_and_writes_nothing(name, out, cause):
    create_profile(NAME)
    result = _report("--out", out, "--csv", "tables", name=name)
    assert (result.exit_code, cause in result.stderr, list(Path().iterdir())) == (1, True, [])


def test_the_interval_is_wilsons():
    from scipy.stats import binomtest

    assert interval(Tally(9, 1, 1, 1)) == pytest.approx(
        binomtest(9, 12).proportion_ci(method="wilson"), abs=1e-4
    )

"""The published figures are the stored results, and one command renews them."""

import shutil

import pytest
from click.testing import CliRunner

from benchmarks.__main__ import main
from benchmarks.figures import page, results


@pytest.fixture
def copies(tmp_path, monkeypatch):
    """The command writes to these, and not to the project's own."""
    for module, name in ((page, "PAGE"), (page, "README"), (results, "STORED")):
        file = getattr(module, name)
        monkeypatch.setattr(module, name, shutil.copyfile(file, tmp_path / file.name))


def test_the_page_and_the_readme_say_what_the_stored_results_do():
    remedy = "Run `python -m benchmarks --write-only`"
    assert page.PAGE.read_text(encoding="utf-8") == page.page(results.load()), remedy
    assert f"\n{page.summary(results.load())}## " in page.README.read_text(encoding="utf-8"), remedy


def test_a_named_part_is_measured_again_and_the_others_are_kept(copies):
    before, readme = results.load(), page.README.read_text(encoding="utf-8")
    del before["scanning"]
    results.save(before)
    page.PAGE.unlink()

    assert CliRunner().invoke(main, ["scanning"], catch_exceptions=False).exit_code == 0

    after = results.load()
    waits = after.pop("scanning").figures["all"]
    assert 0 < waits["steps"] < waits["flat steps"]
    assert f"|{waits['moves']:,}|" in page.PAGE.read_text(encoding="utf-8")
    assert after == before
    assert page.README.read_text(encoding="utf-8") == readme


def test_a_missed_target_and_a_busy_computer_are_marked():
    rows = {
        name: {"ours": ours, "baseline": 10, "unit": "ms", "target": 2}
        for name, ours in (("Met", 20), ("Missed", 21))
    }
    occasion = results.Occasion("1.0", "abcdef0", "2000-01-01", "a computer")
    quiet, busy = (page.page({"cost.x": results.Result(occasion, rows, 1, flag)}) for flag in (False, True))
    assert "|Met|20 ms|10|2.00" in quiet
    assert "|Missed|21 ms|10|**2.10" in quiet
    assert "Other programs" in busy
    assert "Other programs" not in quiet


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give its folder with --data"),
        (["scanning", "atis"], "Public data is needed for atis."),
        (["--data", ".", "scanning", "atis"], "lacks atis/train.conll"),
    ],
)
def test_parts_whose_data_is_missing_are_refused_before_any_is_measured(copies, arguments, message):
    results.save({})
    refusal = CliRunner().invoke(main, arguments)
    assert refusal.exit_code == 2
    assert message in refusal.output
    assert results.load() == {}

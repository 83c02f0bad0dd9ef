import pytest
from click.testing import CliRunner

from patience_app.cli.main import main
from patience_app.storage.roster import profile_names
from tests.support.sitting import Sitting


def _run(*arguments):
    return CliRunner().invoke(main, arguments)


@pytest.fixture
def taught():
    s = Sitting()
    s.teach_deal("zibber")
    s.say(*["deal"] * 7, "five of hearts on six of spades")
    yield s
    s.close()


def test_words_lists_meanings_patterns_and_the_curve_while_the_game_is_open(taught):
    result = _run("words")
    assert result.exit_code == 0
    assert all(text in result.output for text in ("zibber", "Sentence patterns", "#"))


def test_a_forgotten_word_is_in_no_file(taught, home):
    taught.close()
    assert _run("words", "--forget", "Zibber").exit_code == 0
    assert "zibber" not in _run("words").output
    assert not [path for path in home.rglob("*") if path.is_file() and b"zibber" in path.read_bytes()]


def test_the_last_lesson_is_forgotten(taught):
    taught.close()
    assert "five of hearts" in _run("words", "--forget-last", "--forget-audio").output
    assert "hearts" not in _run("words").output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["words", "--profile", "Nobody"], "no profile called Nobody"),
        (["play", "--deck", "AS 2S"], "The deck lacks"),
        (["--deal", "0"], "no such deal"),
        (["play", "--draw", "2"], "--draw"),
    ],
)
def test_bad_input_names_its_cause_and_creates_nothing(arguments, cause):
    result = _run(*arguments)
    assert isinstance(result.exception, SystemExit)
    assert cause in result.stderr
    assert (result.stdout, profile_names()) == ("", [])

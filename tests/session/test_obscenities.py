"""What a recogniser makes of a stammer is learned from, and never shown."""

import re
import shutil

import pytest
from click.testing import CliRunner

from grammar_learner.examples import Utterance
from patience_app.cli.main import main
from patience_app.language.pack import load_language, read_pack
from patience_app.pack_files import PACKS
from patience_app.speech.events import Partial

RUDE = re.compile("fuck|shit", re.IGNORECASE)


def _run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.output


def _shown(s):
    """A button's key is never drawn."""
    return re.sub(r"key='[^']*'", "", repr(s.view))


@pytest.fixture
def taught(s):
    s.teach_deal("fuck")
    s.teach_deal("shit")
    assert {"fuck", "shit"} <= set(s.lessons)
    return s


def test_words_under_way_and_words_not_understood_are_masked(s):
    s.report(Partial(Utterance.typed("fuck fuck five"), s.now))
    assert s.view.partial == "unclear-1 unclear-1 five"
    s.say("fuck shit")
    assert "unclear-1" in s.view.waiting and not RUDE.search(_shown(s))
    s.move("deal")
    s.press("new_words")
    assert "unclear-1" in _shown(s) and not RUDE.search(_shown(s))


def test_my_words_masks_them_and_forgets_one_without_the_other(taught):
    s = taught
    for keys in (["lessons"], ["patterns"], ["forget_last"], ["meanings", "controls", "meaning deal"]):
        s.press("words")
        for key in keys:
            s.press(key)
            assert not RUDE.search(_shown(s))
    [button] = [one for one in s.view.screen.buttons if "“unclear-1”" in one.label]
    s.press(button.key)
    assert s.view.screen.title == "Forget “unclear-1”?"
    s.say("yes erase it for good")
    assert set(s.stored()) == {"shit"} and not RUDE.search(_shown(s))


def test_a_hint_is_not_given_in_masked_words(taught):
    taught.move("AS>F", "5H>3", "4S>3", "TS>5")
    for _ in range(20):
        taught.press("hint")
        hint = taught.until(lambda: taught.view.hint)
        if str(hint) == "deal":
            break
        taught.move(str(hint))
    assert str(hint) == "deal" and "unclear" not in taught.view.reply.text
    assert not RUDE.search(_shown(taught))


def test_a_stammer_is_not_offered_as_a_name(s):
    s.press("profiles", "new_profile")
    s.say("fuck")
    assert s.screen == "name" and not RUDE.search(_shown(s))


def test_commands_and_reports_mask_them_and_take_a_mask_back(taught, tmp_path):
    taught.close()
    _run("report", "--out", tmp_path / "page.html", "--csv", tmp_path)
    for text in (_run("words"), *((tmp_path / name).read_text() for name in ("page.html", "words.csv"))):
        assert "unclear-1" in text and not RUDE.search(text)
    assert not RUDE.search(_run("words", "--forget", "unclear-1"))
    assert set(taught.stored()) == {"shit"}
    assert not RUDE.search(_run("words", "--forget-last"))


@pytest.mark.parametrize("code", ["en", "nl"])
def test_innocent_words_are_left_alone(code):
    text = "Dick passes the class a cocktail in Scunthorpe, hello, shiitake, klok, schoppen"
    assert load_language(code).obscenities.masked(text) == text
    assert not re.search("kut|fuck", load_language(code).obscenities.masked("“kut” fuck's"))


def test_a_pack_with_no_list_gets_ours_but_for_its_own_words(tmp_path):
    pack = shutil.copytree(PACKS / "nl", tmp_path / "sv", ignore=shutil.ignore_patterns("obscenities.*"))
    controls = pack / "controls.toml"
    controls.write_text(controls.read_text("utf-8").replace('quit = ["', 'quit = ["slut", "'), "utf-8")
    assert read_pack(pack).obscenities.masked("slut fuck") == "slut unclear-1"

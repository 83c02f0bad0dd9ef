"""A language that a user adds, in a folder of their own."""

import re
import shutil
from contextlib import closing

import pytest

from patience_app.errors import PatienceError
from patience_app.language.pack import load_language
from patience_app.pack_files import PACKS, about, own_packs
from tests.support.packs import small_pack
from tests.support.sitting import Sitting

WORDS = """
fillers = ["auf"]
[phrases]
dealcard = ["nächste karte"]
[words.suit]
c = "kreuz"
d = "karo"
h = "herz"
s = "pik"
[words.foundation]
"*" = "hoch"
[words.value]
""" + "\n".join(
    f'{n} = "{word}"'
    for n, word in enumerate("ass zwei drei vier fünf sechs sieben acht neun zehn bube dame könig".split(), 1)  # noqa: SIM905
)
CONTROLS = (
    'yes = "ja"\nno = "nein"\ncancel = "abbrechen"\nback = "zurück"\nmore = "mehr"\nundo = "rückgängig"\n'
    + "\n".join(
        f'{n} = "{word}"'
        for n, word in enumerate("eins zwei drei vier fünf sechs sieben acht neun".split(), 1)  # noqa: SIM905
    )
)


@pytest.fixture
def german():
    (folder := own_packs() / "DE").mkdir(parents=True)
    (folder / "starter.toml").write_text(WORDS, encoding="utf-8")
    (folder / "controls.toml").write_text(CONTROLS, encoding="utf-8")
    return folder


@pytest.fixture
def s(german):
    sitting = Sitting()
    yield sitting
    sitting.close()


def test_its_words_and_controls_alone_are_enough_to_play(s):
    s.press("settings", "voice", "language", "language de", "back", "back", "back")
    s.say("herz fünf auf pik sechs", "pik ass hoch", "nächste karte", "rückgängig")
    assert s.moves == ["5H>3", "AS>F"]
    s.press("hint")
    s.until(lambda: s.view.hint)
    hint = str(s.view.hint)
    s.say(re.search("“(.*)”", s.view.reply.text)[1])
    assert s.moves[-1] == hint
    assert [button.label for button in s.view.toolbar[:2]] == ["Rückgängig", "Redo"]


def test_it_names_itself_and_its_model(german):
    assert about("de") == ("de", None, None)
    (german / "language.toml").write_text(
        'Name = "Deutsch"\nmodel = " vosk-model-small-de-0.15"', "utf-8-sig"
    )
    assert about("de") == ("Deutsch", "vosk-model-small-de-0.15", None)
    (german / "language.toml").write_text('\nmodel = "../elsewhere"')
    with pytest.raises(PatienceError, match=r"language\.toml, line 2"):
        about("de")


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_its_messages_are_used_and_the_rest_stay_english(german, s, encoding, line_end):
    text = 'msgid "There is nothing to undo."\nmsgstr "Es gibt nichts rückgängig zu machen."\n'
    (german / "messages.po").write_text(text, encoding, newline=line_end)
    s.press("settings", "voice", "language", "language de", "back", "back", "back", "undo")
    assert s.view.reply.text == "Es gibt nichts rückgängig zu machen."
    s.press("redo")
    assert s.view.reply.text == "There is nothing to redo."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            '\nmsgid "Undone: {move}"\nmsgstr "Zurück: {zug}"',
            "messages.po, .Zurück: {zug}. has a blank that the English",
        ),
        ('msgid "Undone: {move}"\nmsgstr "Zurück: {move"', "has a blank"),
        ('msgid "Undone: {move}"\nmsgstr "{move.__class__}"', "has a blank"),
        ("Not a catalogue", "not a gettext catalogue"),
        ('msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=n ++ x;\\n"', "not a gettext catalogue"),
        (str(PACKS / "nl" / "messages.po"), "not a gettext catalogue"),
    ],
)
def test_a_faulty_catalogue_is_named_and_changes_nothing(german, s, text, cause):
    (german / "messages.po").write_text(text, encoding="utf-8")
    s.press("settings", "voice", "language", "language de")
    assert re.search(cause, s.view.notice.text)
    assert (s.view.settings.language, s.listener.language) == ("en", "en")


def test_a_pack_of_ones_own_takes_the_place_of_ours(german):
    german.rename(german.with_name("nl"))
    assert load_language("nl").controls["no"] == ("nein",)


def test_only_a_profile_that_was_never_used_takes_the_computers_language():
    def language(name, **launch):
        s = Sitting(name=name, **launch)
        s.close()
        return s.listener.language

    assert [language("New", first_language="nl"), language("New")] == ["nl", "nl"]
    assert [language("Old"), language("Old", first_language="nl")] == ["en", "en"]


def test_a_pack_that_cannot_say_its_name_stops_no_other_language(german, s):
    (german / "language.toml").write_text("name = Deutsch")
    s.press("settings", "voice", "language", "language de")
    assert (s.screen, s.view.settings.language) == ("language", "en")
    assert "language.toml, line 1" in s.view.notice.text
    s.press("language nl")
    assert s.view.settings.language == "nl"


def test_a_player_whose_pack_has_been_broken_plays_in_english_until_it_is_mended(german):
    first = Sitting()
    first.profile.set_setting("language", "de")
    first.close()
    (german / "controls.toml").write_text("yes = ja")
    with closing(Sitting()) as s:
        assert "controls.toml, line 1" in s.view.notice.text
        s.say("deal")
        assert s.moves == ["deal"]
    (german / "controls.toml").write_text(CONTROLS, encoding="utf-8")
    with closing(Sitting()) as s:
        assert s.listener.language == "de"


def test_its_files_may_be_named_in_any_case():
    small_pack(code="lower")
    folder = small_pack(code="upper")
    shutil.copy(PACKS / "nl" / "messages.po", folder)
    (folder / "language.toml").write_text('name = "Loud"')
    (folder / "obscenities.toml").write_text('words = ["blast"]')
    for path in sorted(folder.rglob("*"), reverse=True):
        path.rename(path.with_name(path.name.upper()))
    lower, upper = load_language("lower"), load_language("upper")
    assert (upper.controls, upper.examples.fingerprint) == (lower.controls, lower.examples.fingerprint)
    assert (about("upper").name, upper.messages.gettext("You won!")) == ("Loud", "Je hebt gewonnen!")
    assert upper.obscenities.masked("blast") != "blast"

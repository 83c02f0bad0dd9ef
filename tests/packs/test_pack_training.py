"""A user's own pack is trained when it is first used, and only then."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from grammar_learner.language import model as model_format
from patience_app.cli.setting_up import doctor
from patience_app.language import pack, starter_models
from patience_app.language.pack import load_language
from patience_app.language.starter_models import MODEL, MOST_CACHED, cached_file, stored_model
from patience_app.pack_files import own_packs
from patience_app.teaching import pack_training
from tests.support.corpus import run
from tests.support.packs import EXAMPLES, small_pack
from tests.support.sitting import DECK, Sitting


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pack_training, "SIZE", 0.01)
    # The languages are listed when the program starts, which may be before this one was made.
    (language,) = (option.type for option in doctor.params if option.name == "lang")
    monkeypatch.setattr(language, "choices", ("en", "nl", "xx"))
    start_afresh()
    return cached_file("").parent


def start_afresh():
    starter_models._in_use.clear()
    pack._read_once.cache_clear()


@pytest.fixture
def trains(tmp_path):
    """Replays a command that only the examples explain, as a new process would. True if it had to train."""
    lines = [{"deck": " ".join(map(str, DECK)), "draw": 1}, {"say": "i'd like a hint", "move": None}]
    (script := tmp_path / "game.jsonl").write_text("\n".join(map(json.dumps, lines)))

    def replay():
        start_afresh()
        result = run("replay", script, "--lang", "xx", "--json")
        assert result.exit_code == 0, result.output
        assert json.loads(result.stdout)["control"] == "hint"
        return "100%" in result.stderr

    return replay


def test_it_is_trained_once_and_again_when_damaged_edited_or_outdated(cache, trains, monkeypatch):
    folder = small_pack()
    assert [trains(), trains()] == [True, False]
    (file,) = cache.iterdir()
    file.write_bytes(file.read_bytes()[:-100])
    assert [trains(), trains()] == [True, False]
    (folder / "examples" / "more.txt").write_text("## undo\nscrap that")
    assert [trains(), trains()] == [True, False]
    monkeypatch.setattr(model_format, "FORMAT", model_format.FORMAT + 1)
    assert [trains(), trains()] == [True, False]


def test_the_model_of_a_copied_pack_serves_until_the_examples_change(cache, trains):
    folder = small_pack()
    trains()
    next(cache.iterdir()).rename(folder / MODEL)
    assert not trains()
    (folder / "examples" / "more.txt").write_text("## undo\nscrap that")
    assert trains()


def test_the_cache_is_neither_needed_nor_left_to_grow(cache, trains):
    small_pack()
    cache.parent.mkdir()
    cache.touch()
    assert trains()
    cache.unlink()
    cache.mkdir()
    for n in range(20):
        (cache / f"{n}.model").touch()
    assert [trains(), trains(), len(list(cache.iterdir()))] == [True, False, MOST_CACHED]


def test_only_a_doctor_that_is_given_the_language_trains_it(cache):
    small_pack()
    with closing(Sitting()) as s:
        s.profile.set_setting("language", "xx")
    for command in ("report", "words"):
        assert run(command, "--profile", "Player").exit_code == 0
    assert "xx, whose examples will be learned" in run("doctor", "--profile", "Player").stdout
    assert not cache.exists()
    assert "ok       Language pack: xx\n" in run("doctor", "--lang", "xx").stdout
    assert len(list(cache.iterdir())) == 1


def test_the_game_plays_on_while_it_is_trained_and_then_expects_its_sentences():
    small_pack()
    with closing(Sitting(language="xx", background=True)) as s:
        assert "Learning this language" in s.view.notice.text
        s.move("deal")
        assert s.moves == ["deal"]
        shares = []
        s.until(lambda: not s.view.notice or shares.append(s.view.notice.progress))
        assert shares == sorted(shares) and shares[0] < shares[-1] <= 1
        s.until(lambda: ("i'd", "like", "a", "hint") in s.listener.expected)
        s.say("reverse it")
        s.until(lambda: s.moves == [])
    start_afresh()
    with closing(Sitting(language="xx", background=True)) as s:
        assert s.view.notice is None


def test_leaving_ends_the_training_and_leaves_no_model():
    folder = small_pack()
    training = pack_training.PackTraining(load_language("xx"), background=True)
    training.advance()
    _, future, _ = training._running
    training.close()
    assert future.exception()
    assert (training.advance(), stored_model(folder, load_language("xx").examples)) == (False, None)


def test_examples_that_cannot_be_learned_are_named_and_stop_nothing():
    small_pack(EXAMPLES[EXAMPLES.index("## move") :] + "## mix\n1 talk $plain")
    with closing(Sitting(language="xx", background=True)) as s:
        s.until(lambda: s.view.notice.progress is None)
        assert "patience doctor --lang xx" in s.view.notice.text
        s.move("deal")
        assert s.moves == ["deal"]
    assert "Its mix makes no commands" in run("doctor", "--lang", "xx").stdout


def test_a_faulty_example_is_refused_by_the_doctor_and_in_the_window():
    file = small_pack() / "examples" / "more.txt"
    file.write_text("## undo\nscrap {that")
    fault = f"{file}, line 2: There is a stray '{{'"
    assert f"PROBLEM  Language pack: {fault}" in run("doctor", "--lang", "xx").stdout
    with closing(Sitting()) as s:
        s.press("settings", "voice", "language", "language xx")
        assert s.view.notice.text.startswith(fault)
        assert s.view.settings.language == "en"


@pytest.mark.parametrize(
    ("said", "moves"),
    [
        (["harten vijf op schoppen zes", "schoppen aas naar boven"], ["5H>3", "AS>F"]),
        (["volgende kaart"], ["deal"]),
        (["volgende kaart", "volgende kaart", "ongedaan maken"], ["deal"]),
    ],
    ids=["moves", "deal", "label"],
)
def test_a_pack_from_before_there_were_examples_still_plays(said, moves):
    shutil.copytree(Path(__file__).with_name("released_nl"), own_packs() / "nl")
    with closing(Sitting(language="nl")) as s:
        assert s.view.notice is None
        s.say(*said)
        assert s.moves == moves

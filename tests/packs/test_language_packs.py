import re
import shutil
import unicodedata
from random import Random

import pytest

from grammar_learner.numbering import numbering_of
from grammar_learner.starter import prior
from patience_app.errors import PatienceError
from patience_app.language.frames import SCHEMA
from patience_app.language.pack import load_language, read_pack
from patience_app.pack_files import MOST_BYTES, PACKS


def copy_of(code, tmp_path):
    return shutil.copytree(PACKS / code, tmp_path / code, ignore=shutil.ignore_patterns("examples"))


VARIATIONS = {
    "a byte order mark": lambda text: "\ufeff" + text,
    "Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "old Mac line ends": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "capitals": str.upper,
    "accents apart": lambda text: unicodedata.normalize("NFD", text),
    "curly apostrophes": lambda text: text.replace("'", "\N{RIGHT SINGLE QUOTATION MARK}"),
    "stray spaces": lambda text: text.replace('", "', ' ", " '),
    "one phrase without brackets": lambda text: re.sub(r'= \[("[^"]*")\]', r"= \1", text),
}


@pytest.mark.parametrize("code", ["en", "nl"])
@pytest.mark.parametrize("variation", VARIATIONS)
def test_ordinary_variations_read_the_same(tmp_path, code, variation):
    file = copy_of(code, tmp_path) / "starter.toml"
    file.write_bytes(VARIATIONS[variation](file.read_text(encoding="utf-8")).encode())
    assert repr(read_pack(file.parent)) == repr(load_language(code))


@pytest.mark.parametrize(
    ("name", "right", "wrong", "cause"),
    [
        ("starter", 'red = ["red"]', 'red = ["red]', "not TOML"),
        ("starter", 'red = ["red"]', 'rouge = ["red"]', "'rouge' is unknown here"),
        ("starter", 'red = ["red"]', "red = [5]", "list of texts"),
        ("starter", 'left = ["left"]', "left = []", "empty phrase"),
        ("starter", '4 = ["four", "4", "fourth"]', '4 = ["?"]', "empty phrase"),
        ("starter", "[words.hand]", "[words.hands]", "'hands' is unknown here"),
        ("starter", "[sounds_like]", "[sound_like]", "'sound_like' is unknown here"),
        ("starter", "weight = 4", "weight = 4000000", "whole number"),
        ("starter", '"<verb> <card>"', '"<verb> <cart>"', "no part called <cart>"),
        ("starter", '"<verb> <card>"', '"<verb> {from_rank}"', "{from_rank} names no slot"),
        ("starter", '"<verb> <card>"', '"<verb> {from_value:groups}"', "no words for"),
        ("starter", '"<verb> <card>"', '"(please| <card>"', "stray '('"),
        ("starter", '"<verb> <card>"', '"<verb> {from_value}s"', "Put a space"),
        ("starter", '"{from_value} {from_suit}",', '"{from_value} {suit}",', "{suit} names no slot"),
        ("controls", '"redo that"', '"Undo that"', "already asks for 'undo'"),
        ("controls", "\nhint =", "\nhints =", "'hints' is unknown here"),
    ],
)
def test_a_bad_pack_names_the_file_line_and_cause(tmp_path, name, right, wrong, cause):
    file = copy_of("en", tmp_path) / f"{name}.toml"
    before, found, after = file.read_text(encoding="utf-8").partition(right)
    assert found
    file.write_text(before + wrong + after, encoding="utf-8")
    with pytest.raises(PatienceError, match=re.escape(cause)) as refusal:
        read_pack(file.parent)
    line = (before + wrong).count("\n") + 1
    assert str(refusal.value).startswith(f"{file}, line {line}: ")


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "There is no 'yes'"),
        ('\n\nundo = ["dé"]'.encode("cp1252"), "line 3: this is not UTF-8"),
        (b"undo = " + b"[" * 5000, "not TOML"),
        (b"#" * (MOST_BYTES + 1), "is over 200 kB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_pack_is_refused(tmp_path, contents, cause):
    file = copy_of("en", tmp_path) / "controls.toml"
    file.write_bytes(contents)
    with pytest.raises(PatienceError, match=cause):
        read_pack(file.parent)


def test_an_emptied_starter_is_not_taken_for_one_with_no_words(tmp_path):
    (copy_of("en", tmp_path) / "starter.toml").write_bytes(b"")
    with pytest.raises(PatienceError, match="It is empty"):
        read_pack(tmp_path / "en")


def test_a_randomly_edited_pack_is_either_refused_or_usable(tmp_path):
    file = copy_of("en", tmp_path) / "starter.toml"
    tokens = re.findall(r"\w+|\W", file.read_text(encoding="utf-8"))
    rng, refused, rounds = Random(0), 0, 300
    for _ in range(rounds):
        edited = list(tokens)
        # The later half holds the patterns, which have the most ways to go wrong.
        edited[rng.randrange(rng.choice([0, len(tokens) // 2]), len(tokens))] = rng.choice(["", *tokens])
        file.write_text("".join(edited), encoding="utf-8")
        try:
            starter = read_pack(file.parent).starter
        except PatienceError as error:
            assert re.match(rf"{re.escape(str(file))}, line \d+: ", str(error))
            refused += 1
        else:
            prior(numbering_of(SCHEMA, ()), starter)
    assert 0 < refused < rounds

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grammar_learner.evaluation.corpus import CorpusError
from grammar_learner.frames import Frame
from patience_app.errors import PatienceError
from patience_app.research.formats.conll import conll_corpus
from patience_app.research.formats.corpora import open_corpus
from patience_app.research.formats.patcor import patcor_corpus
from patience_app.research.formats.replay import replay_corpus
from tests.support.corpora import replay_lines, write

CLEAN = "# goal = fly\nto\tO\nnew\tB-city\nyork\tI-city\nor\tO\nrome\tB-city\n\n#\tO\n7\tB-flight\n"


def _read(tmp_path, text):
    return [item.example for item in conll_corpus(write(tmp_path / "a.conll", text)).items]


def test_conll_frames_are_the_goal_and_the_tagged_words(tmp_path):
    first, second = _read(tmp_path, CLEAN)
    assert first.frame == Frame("fly", (("city", "new york"), ("city", "rome")))
    assert first.tags == ("O", "B-city", "I-city", "O", "B-city")
    assert (second.utterance.words, second.frame) == (("#", "7"), Frame.of("", flight=7))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.upper(),
        CLEAN.rstrip(),
        "\n\n" + CLEAN.replace("\n\n", "\n \t\n\n"),
        CLEAN.replace("\t", "  "),
        CLEAN.replace("\t", "\tNN\t"),
        CLEAN.replace("B-", "B_").replace("I-", "I_"),
        CLEAN.replace("goal = ", "intent="),
        "-DOCSTART- -X- O\n\n# id = 1\n# tagged by the e-team\n# text = o\n" + CLEAN,
    ],
)
def test_conll_reads_the_same_however_it_was_saved(tmp_path, text):
    assert _read(tmp_path, text) == _read(tmp_path, CLEAN)


def test_numbered_rows_and_words_with_spaces(tmp_path):
    [example] = _read(tmp_path, "1\tto\tO\n2\tnew york\tB-city\n")
    assert example.utterance.words == ("to", "new york")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("to\tO\nRome\n", "line 2: 'Rome' is not a word and its tag"),
        ("O\tto\n", "line 1"),
        ("# goal = fly\n\n", "no commands"),
        ("word\tO\n" * 300, "line 201: this utterance has over 200 words"),
        ("word\tO\n\n" * 2_600_000, "over 20 MB"),
    ],
    ids=range(5),
)
def test_bad_conll_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises((PatienceError, CorpusError), match=message):
        _read(tmp_path, text)


@given(st.lists(st.sampled_from([*"#=\t \n\rO", "B-", "I-x", "goal", "\n\n"]) | st.text(max_size=2)))
def test_any_text_is_read_as_conll_or_refused(tmp_path_factory, pieces):
    with suppress(PatienceError, CorpusError):
        for example in _read(tmp_path_factory.getbasetemp(), "".join(pieces)):
            assert len(example.tags) == len(example.utterance.words) > 0


def test_a_replay_gives_its_commands_with_the_moves_that_were_legal(tmp_path):
    lines = replay_lines()
    items = replay_corpus(write(tmp_path / "a.jsonl", lines), pytest.fail).items
    spoken = [line for line in lines if line.get("say") and line["move"]]
    assert len(spoken) < len(lines) - 5
    assert [(" ".join(i.example.utterance.words), i.example.tags) for i in items] == [
        (line["say"], line["tags"]) for line in spoken
    ]
    assert all(item.example.frame in [option.frame for option in item.options] for item in items)


def _dealing(tmp_path, **line):
    path = write(tmp_path / "a.jsonl", [replay_lines(1)[0], {"move": "deal", **line}])
    return replay_corpus(path, pytest.fail).items[0].example


def test_a_hyphenated_word_keeps_its_tag(tmp_path):
    assert _dealing(tmp_path, say="Um, re-deal!", tags=["o", "i_dc"]).tags == ("O", "I_DC", "I_DC")


@pytest.mark.parametrize(
    ("tags", "message"), [(["O"], "1 tags for 2 words"), (["O", "X"], "'X' is not a tag")]
)
def test_bad_tags_in_a_replay_name_their_line(tmp_path, tags, message):
    with pytest.raises(PatienceError, match=f"line 2: .*{message}"):
        _dealing(tmp_path, say="next card", tags=tags)


def _move(folder, words, xml, number=1, player="pp1"):
    stem = folder / player / "2012-01-05.pjt"
    if words is not None:
        write(stem / f"move_{number}_1200_transcription.txt", words)
    write(stem / f"move_{number}_1200_framedescription.xml", xml)


def _movecard(**fields):
    data = "".join(f"<{name}>{value}</{name}>" for name, value in fields.items())
    return f'<?xml version="1.0"?>\n<frame><thisframe>movecard</thisframe><data>{data}</data></frame>'


@pytest.mark.parametrize(
    ("xml", "frame"),
    [
        ("<frame><data/></frame>", Frame("dealcard")),
        ("\ufeff<frame>\r\n<thisframe> DealCard </thisframe></frame>", Frame("dealcard")),
        (
            _movecard(from_suit="c", from_value=11, from_fieldcol=3, from_hand="", target_fieldcol=4),
            Frame.of("movecard", from_suit="c", from_value=11, from_column=3, to_column=4),
        ),
        (
            _movecard(from_hand=1, target_foundation=2, target_foundationempty=1),
            Frame.of("movecard", from_hand=1, to_foundation=2, to_foundationempty=1),
        ),
        (_movecard(target_suit="*"), Frame.of("movecard", to_columnempty=1)),
        (_movecard(target_fieldrowall=1), Frame.of("movecard", to_columnempty=1)),
        (_movecard(target_fieldrowall=1, target_fieldcolempty=""), Frame("movecard")),
    ],
)
def test_patcor_descriptions_become_action_frames(tmp_path, xml, frame):
    _move(tmp_path, "Leg de boer\r\n", xml)
    [item] = patcor_corpus(tmp_path).items
    assert (item.example.utterance.words, item.example.frame) == (("leg", "de", "boer"), frame)


def test_patcor_is_in_spoken_order_without_its_silent_moves(tmp_path):
    for player, number, words in [
        (10, 1, "d"),
        (2, 10, "c"),
        (2, 9, "b"),
        (2, 3, None),
        (2, 2, " "),
        (2, 1, "a"),
    ]:
        _move(tmp_path, words, "<frame/>", number, f"pp{player}")
    said = [(item.speaker, *item.example.utterance.words) for item in patcor_corpus(tmp_path).items]
    assert said == [("pp2", "a"), ("pp2", "b"), ("pp2", "c"), ("pp10", "d")]
    assert len(patcor_corpus(tmp_path / "pp2").items) == 3


@pytest.mark.parametrize("shouted", ["move_2_*.xml", "move_2_*.txt", "move_2_*", "*.pjt"])
def test_patcor_names_may_be_in_any_case(tmp_path, shouted):
    for number, word in enumerate("abc", 1):
        _move(tmp_path, word, "<frame/>", number)
    for path in list(tmp_path.rglob(shouted)):
        path.rename(path.with_name(path.name.upper()))
    items = open_corpus(str(tmp_path), hearing=None).items
    assert [item.example.utterance.words for item in items] == [("a",), ("b",), ("c",)]


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        ('<!DOCTYPE f [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><f>&b;</f>', "entities"),
        ('<!DOCTYPE f [<!ENTITY a SYSTEM "move_1_1200_transcription.txt">]><f>&a;</f>', "entities"),
        ("<frame><data></frame>", "line 1"),
        ("<frame><thisframe>fly</thisframe></frame>", "neither"),
        (_movecard(from_value=14), "from_value is '14'"),
        ("<frame>" + " " * 100_000 + "</frame>", "over 100 kB"),
    ],
    ids=range(6),
)
def test_bad_patcor_names_the_file_and_the_cause(tmp_path, xml, message):
    _move(tmp_path, "boer", xml)
    with pytest.raises(PatienceError, match=f"move_1_1200_framedescription.xml.*{message}"):
        patcor_corpus(tmp_path)

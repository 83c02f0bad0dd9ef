"""praatio reads the structure. These are the files that it would misread alone."""

from pathlib import Path

import pytest

from patience_app.errors import PatienceError
from patience_app.research.formats import textgrid
from patience_app.research.formats.corpora import open_corpus
from patience_app.research.formats.export import export_to
from patience_app.research.review.collection import open_study
from patience_app.research.study.participants import find_participant
from patience_app.research.study.record import Record
from tests.support.corpora import write
from tests.support.corpus import AWKWARD_WORDS, make_participant

HEADING = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n'
DEAL = [(0, 1, "dealcard()")]


def short(**tiers):
    rows = [0, 2, "<exists>", len(tiers)]
    for name, intervals in tiers.items():
        rows += ['"IntervalTier"', f'"{name}"', 0, 2, len(intervals)]
        rows += [cell for start, end, label in intervals for cell in (start, end, _quoted(label))]
    return HEADING + "\n".join(map(str, rows))


def long(**tiers):
    rows = ["xmin = 0", "xmax = 2", "tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, (name, intervals) in enumerate(tiers.items(), 1):
        rows += [f"item [{number}]:", 'class = "IntervalTier"', f'name = "{name}"', "xmin = 0", "xmax = 2"]
        rows.append(f"intervals: size = {len(intervals)}")
        for nth, (start, end, label) in enumerate(intervals, 1):
            rows += [f"intervals [{nth}]:", f"xmin = {start}", f"xmax = {end}", f"text = {_quoted(label)}"]
    return HEADING + "\n".join(rows)


def _quoted(label):
    return '"' + label.replace('"', '""') + '"'


def read(tmp_path, text):
    return list(textgrid.read([write(tmp_path / "a.TextGrid", text)]))


@pytest.mark.parametrize("form", [short, long])
@pytest.mark.parametrize(
    "label",
    [
        'say "deal"',
        '"',
        "next\nxmin = 5\ncard",
        "item [unk] intervals [unk]",
        'class = "TextTier"',
        "ooTextFile short",
        "100%22 één",
    ],
)
def test_a_label_is_only_text(tmp_path, form, label):
    [said] = read(tmp_path, form(action_frame=DEAL, notes=[(0, 1, label)], marks=[(0, 1, "undone")]))
    assert (said.get("notes"), said.get("marks")) == (" ".join(label.split()), "undone")


@pytest.mark.parametrize("form", [short, long])
def test_empty_tiers_and_intervals_of_no_length_do_no_harm(tmp_path, form):
    words = [(0, 0, ""), (0, 0.5, "next"), (0.5, 0.5, " "), (0.5, 1, "card"), (1, 2, "")]
    [said] = read(tmp_path, "\n" + form(notes=[], Action_Frame=[*DEAL, (1, 2, "")], transcript=words))
    assert said.words == ("next", "card")


@pytest.mark.parametrize("form", [short, long])
def test_a_file_that_was_cut_short_is_refused(tmp_path, form):
    text = form(action_frame=DEAL, marks=[(0, 1, "undone")])
    for cut in (
        text.rindex("undone"),
        text.rindex('"IntervalTier"'),
        text.index('"dealcard'),
        text.rindex("1"),
        10,
    ):
        with pytest.raises(PatienceError, match=r"a\.TextGrid cannot be read"):
            read(tmp_path, text[:cut])


def test_gaps_that_overlap_or_last_one_sample_are_exported_and_read_back(tmp_path):
    make_participant("P1")
    with Record(find_participant("P1"), writable=True) as record, record.writing():
        for gap in ((0, 1 / 16_000), (4.5, 4.5), (4.5, 5.2)):
            record.db.execute("INSERT INTO gaps (visit, began, ended, cause) VALUES (1, ?, ?, 'x')", gap)
    with open_study("Pilot") as study:
        export_to(study, "textgrid", tmp_path / "out")
    assert len(open_corpus(str(tmp_path / "out"), pytest.fail).items) == 2


def test_an_export_of_the_first_release_is_read():
    items = open_corpus(str(Path(__file__).with_name("exported-by-0.1.0")), pytest.fail).items
    assert [item.example.frame.slots.get("from_value") for item in items] == ["1", "5", "10", None, "4"]
    assert items[1].example.tags == ("I_FS", "I_FV", "O", "I_TS", "I_TV")
    assert items[3].example.utterance.words == AWKWARD_WORDS

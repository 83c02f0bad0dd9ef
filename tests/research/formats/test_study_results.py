"""From a study, or any export of it, to scores, figures and tables."""

import json
import re
import shutil
from datetime import date
from statistics import fmean
from unicodedata import normalize

import pytest
from defusedxml import ElementTree
from praatio import textgrid

from benchmarks.players import NICKNAMES, PLAIN
from patience_app.release import program
from patience_app.research.formats.corpora import open_corpus, study_corpus
from patience_app.research.formats.export import FORMATS, export_to
from patience_app.research.review.collection import open_study
from patience_app.research.study.participants import find_participant
from patience_app.research.study.record import Record
from patience_app.research.study.visit import Condition, Edit
from tests.support.corpora import Page, csv_rows, write
from tests.support.corpus import make_participant, make_profile, run
from tests.support.pilot import scripted_participant

ODD = "=Zoë <b>"
UNCHECKED = "No person has checked the tags of 4 of the 12 test utterances (14 of all 38)."
QUICK = ("--jobs", 1, "--learner", "memory")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A study's home, its corpus, and an export in each format."""
    folder = tmp_path_factory.mktemp("study")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATIENCE_HOME", str(folder / "home"))
        scripted_participant("P1", PLAIN, Condition.TOLD, [12, 12])
        scripted_participant(ODD, NICKNAMES, Condition.NOT_TOLD, [12], checked_every=1)
        make_participant("Shy")
        with open_study("Pilot") as collection:
            for name in FORMATS:
                export_to(collection, name, folder / name)
            return folder, study_corpus(collection, "Pilot")


@pytest.fixture
def pilot(made, monkeypatch):
    monkeypatch.setenv("PATIENCE_HOME", str(made[0] / "home"))
    return made[0]


@pytest.fixture
def blank_figures(monkeypatch):
    """Drawing them is most of what a report costs."""
    monkeypatch.setattr("grammar_learner.evaluation.plots.svg", lambda _: "<svg/>")
    monkeypatch.setattr("grammar_learner.evaluation.plots.pdf", lambda _: b"")


def _json(*arguments):
    done = run("evaluate", *arguments, "--json")
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


def _items(path):
    return open_corpus(str(path), pytest.fail).items


def test_a_study_has_a_curve_for_each_participant_and_says_what_it_did(pilot):
    result = _json("--study", "pilot", "--jobs", 1, "--step", 8)
    assert list(result["learners"]) == ["weak", "crf", "memory", "majority"]
    for learner in result["learners"].values():
        points = {
            name: [(p["training"], p["utterances"], p["unchecked_tags"]) for p in curve]
            for name, curve in learner["curves"].items()
        }
        assert points == {"P1": [(8, 8, 4), (16, 8, 4)], ODD: [(8, 4, 0)]}
    notes = " ".join(result["notes"])
    for said in (
        UNCHECKED,
        "1 whose move was undone",
        "Shy has 2",
        "P1 (8 of 24)",
        "chose the move for 1 of",
    ):
        assert said in notes


@pytest.mark.parametrize("name", [*FORMATS, "conll/commands.conll"])
def test_an_export_is_read_back_as_the_study_itself(made, name):
    corpus = open_corpus(str(made[0] / name), pytest.fail)
    assert (corpus.items, corpus.notes) == (made[1].items, made[1].notes)


def test_an_exported_folder_is_scored_as_the_study_is(pilot):
    ours, theirs = (_json(*source, *QUICK) for source in (["--study", "Pilot"], [pilot / "kaldi"]))
    assert json.dumps(ours).replace('"Pilot"', '"kaldi"') == json.dumps(theirs)


@pytest.mark.parametrize("name", ["textgrid", "kaldi", "audiofolder", "replay"])
def test_a_profile_reads_the_same_from_each_format(tmp_path, name):
    make_profile()
    for one in ("conll", name):
        run("export", "--profile", "Ann", "--format", one, tmp_path / one)
    assert _items(tmp_path / name) == _items(tmp_path / "conll")
    assert [item.checked for item in _items(tmp_path / name)] == [False, True, False, False, False]
    # One of its lessons was typed, which no recogniser heard.
    assert [bool(item.transcribed) for item in _items(tmp_path / name)] == [False, True, False, True, False]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", FORMATS)
def test_an_export_reads_the_same_after_another_editor_has_saved_it(made, tmp_path, name, encoding):
    for path in shutil.copytree(made[0] / name, tmp_path / name).rglob("*"):
        if path.is_file() and path.suffix != ".wav":
            path.write_text(normalize("NFD", path.read_text("utf-8")) + "\n", encoding, newline="\r\n")
    assert _items(tmp_path / name) == made[1].items


def test_a_textgrid_is_read_in_the_short_form_and_in_utf_16(made, tmp_path):
    for path in (made[0] / "textgrid").glob("*.TextGrid"):
        copy = tmp_path / path.name
        textgrid.openTextgrid(str(path), False).save(str(copy), "short_textgrid", True)
        copy.write_text(copy.read_text("utf-8"), "utf-16")
    assert _items(tmp_path) == made[1].items


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("kaldi/utt2tags", "I_DC", "O I_DC", r"utterance \S+: There are \d+ tags for"),
        ("kaldi/utt2tags", "I_DC", "X", "'X' is not a tag"),
        ("kaldi/utt2table", "KS", "KH", "not a whole deck"),
        ("conll/commands.conll", "dealcard()", "fly()", r"line \d+: 'fly\(\)' is not an action frame"),
        ("audiofolder/metadata.jsonl", "{", "[", "line 1: This is not a JSON object"),
        ("textgrid/p1-r001.TextGrid", '"TextGrid"', '"Sound"', "Save it from Praat"),
    ],
)
def test_a_fault_in_an_export_is_named(made, tmp_path, file, old, new, message):
    name = file.partition("/")[0]
    shutil.copytree(made[0] / name, tmp_path / name)
    write(tmp_path / file, (tmp_path / file).read_text("utf-8").replace(old, new))
    assert re.search(message, run("evaluate", tmp_path / name).stderr)


def test_a_split_trains_and_tests_within_each_visit_or_condition(pilot):
    by_visit = _json(pilot / "conll", *QUICK, "--by", "Visit")
    assert list(by_visit["curves"]) == [f"{ODD}, visit 1", "P1, visit 1", "P1, visit 2"]
    assert {name: mean["speakers"] for name, mean in by_visit["means"].items()} == {
        "visit 1": 2,
        "visit 2": 1,
    }
    folded = _json(pilot / "conll", *QUICK, "--by", "condition", "--folds", 2)
    assert {name: mean["utterances"] for name, mean in folded["means"].items()} == {
        "condition not-told": 12,
        "condition told": 26,
    }


def test_only_checked_tags_can_be_asked_for(pilot):
    result = _json(pilot / "conll", *QUICK, "--checked", "--folds", 2)
    assert (result["utterances"], result["unchecked_tags"]) == (24, 0)


def test_the_word_error_rate_is_of_the_corrected_transcripts(made):
    said = [
        word
        for item in made[1].items
        if item.speaker == "P1" and item.checked
        for word in item.example.utterance.words
    ]
    errors = _json(made[0] / "conll", *QUICK)["word_errors"]
    assert (errors["P1"]["utterances"], errors["P1"]["rate"]) == (12, said.count("of") / len(said))
    assert errors["P1"]["substitutions"] > 0
    assert "Shy" not in errors


def test_the_report_has_its_figures_and_tables_and_each_counts_the_unchecked_tags(pilot, tmp_path):
    done = run("evaluate", "--study", "Pilot", *QUICK, "--by", "condition", "--report", tmp_path)
    page = Page(tmp_path / "index.html")
    assert UNCHECKED in done.stdout and UNCHECKED in page.text
    assert "b" not in page.elements and all(link.startswith("#") for link in page.links)
    assert page.elements.count("svg") == 4
    for name in ("curves-memory", "learners", "groups", "prefixes"):
        texts = [text.strip() for text in ElementTree.parse(tmp_path / f"{name}.svg").getroot().itertext()]
        assert UNCHECKED in " ".join(texts)
        assert name != "curves-memory" or {"P1", ODD, "baseline (mean)"} <= set(texts)
        assert (tmp_path / f"{name}.pdf").read_bytes().startswith(b"%PDF")
    for name in ("scores", "speakers", "means", "curves", "predictions", "confusions"):
        assert any(int(row["unchecked_tags"]) for row in csv_rows(tmp_path / f"{name}.csv"))

    predictions = [row for row in csv_rows(tmp_path / "predictions.csv") if row["learner"] == "memory"]
    assert [row["speaker"] for row in predictions] == [f"'{ODD}"] * 4 + ["P1"] * 8
    scores = {
        r["measure"]: float(r["score"]) for r in csv_rows(tmp_path / "scores.csv") if r["learner"] == "memory"
    }
    assert scores["frame_correctness"] == sum(int(row["frame_right"]) for row in predictions) / 12
    tags = [
        r for r in csv_rows(tmp_path / "confusions.csv") if (r["learner"], r["kind"]) == ("memory", "tag")
    ]
    right = sum(int(row["count"]) for row in tags if row["wanted"] == row["found"])
    assert scores["tag_accuracy"] == right / sum(len(row["words"].split()) for row in predictions)
    assert str(tmp_path) in find_participant("P1").exports()


def test_a_report_replaces_an_earlier_one_and_nothing_else(made, tmp_path, blank_figures):
    arguments = ("evaluate", made[0] / "conll", *QUICK, "--report", tmp_path)
    mine = write(tmp_path / "scores.csv", "mine")
    assert "no part of a report" in run(*arguments).stderr
    assert mine.read_text() == "mine"
    mine.rename(tmp_path / "mine.csv")
    run(*arguments)
    assert (tmp_path / "curves.csv").exists()
    run(*arguments, "--folds", 2)
    assert [(tmp_path / name).exists() for name in ("curves.csv", "mine.csv")] == [False, True]
    for name in ("curves.csv", "scores.csv", "index.html"):
        mine = write(tmp_path / name, "mine")
        assert f"{name} already exists" in run(*arguments).stderr
        assert mine.read_text() == "mine"
        mine.unlink()


def test_somebodys_own_page_is_not_replaced_by_a_report(made, tmp_path):
    mine = write(tmp_path / "index.html", "mine")
    assert run("evaluate", made[0] / "conll", *QUICK, "--report", tmp_path).exit_code == 1
    assert mine.read_text() == "mine"


@pytest.mark.parametrize("name", FORMATS)
def test_details_notes_and_repairs_reach_every_export(tmp_path, name):
    make_participant("P1")
    run("study", "details", "P1", "age=71")
    run("study", "notes", "P1", "=tired")
    with open_study("Pilot") as collection:
        [speaker] = collection.speakers
        speaker.spoken[0].notes, speaker.spoken[0].edits = ("coughed",), (Edit("paired", "Rae"),)
        collection.withdrawn = 2
        assert "Participants who withdrew: 2." in export_to(collection, name, tmp_path / "out")
    texts = "".join(
        path.read_text("utf-8")
        for path in (tmp_path / "out").rglob("*")
        if path.is_file() and path.suffix != ".wav"
    )
    assert all(word in texts for word in ("coughed", "paired", "Rae"))
    assert csv_rows(tmp_path / "out" / "wizard-notes.csv")[0]["note"] == "'=tired"
    assert _items(tmp_path / "out")[0].groups["participant_age"] == "71"


def test_a_name_or_a_group_that_was_typed_in_another_case_is_the_same_one(made, tmp_path):
    text = (made[0] / "audiofolder" / "metadata.jsonl").read_text("utf-8")
    shutil.copy(made[0] / "audiofolder" / "unrecorded.jsonl", tmp_path)
    for old, new in (('"told"', '"Told"'), ('"P1"', '"p1"')):
        text = new.join(text.rsplit(old, 3))
    write(tmp_path / "metadata.jsonl", text)
    assert _items(tmp_path) == made[1].items


def test_a_detail_keeps_its_name_in_a_conll_file(made, tmp_path):
    text = (made[0] / "conll" / "commands.conll").read_text("utf-8")
    write(tmp_path / "commands.conll", text.replace("# condition =", "# participant_intention ="))
    assert "participant_intention" in _items(tmp_path)[0].groups


def test_a_study_is_not_trained_on_the_part_of_it_that_is_the_test(pilot, tmp_path, blank_figures):
    run("export", "--participant", ODD, "--format", "conll", tmp_path / "one")
    run("evaluate", pilot / "conll", *QUICK, "--test", tmp_path / "one", "--report", tmp_path / "out")
    assert {row["training"] for row in csv_rows(tmp_path / "out" / "predictions.csv")} == {"26"}
    assert (
        "nothing is left to train on" in run("evaluate", tmp_path / "one", "--test", pilot / "kaldi").stderr
    )
    itself = _json(tmp_path / "one", *QUICK, "--test", tmp_path / "one")
    assert "The test is the training set" in " ".join(itself["notes"])


def test_a_conll_file_is_read_as_a_spreadsheet_saves_unicode_text(made, tmp_path):
    (tmp_path / "commands.conll").write_text((made[0] / "conll/commands.conll").read_text("utf-8"), "utf-16")
    assert _items(tmp_path / "commands.conll") == made[1].items


def test_words_that_say_nothing_are_shown_beside_what_guessing_scores(made, tmp_path):
    text = (made[0] / "conll" / "commands.conll").read_text("utf-8")
    blah = write(tmp_path / "commands.conll", re.sub(r"(?m)^[^#\s]+\t", "blah\t", text))
    arguments = ("--jobs", 1, "--learner", "weak", "--learner", "memory", "--curve")
    done, result = run("evaluate", blah, *arguments, "--report", tmp_path / "r"), _json(blah, *arguments)
    tested = [
        item
        for name, last in (("P1", 8), (ODD, 4))
        for item in [i for i in _items(blah) if i.speaker == name][-last:]
    ]
    assert {word for item in tested for word in item.example.utterance.words} == {"blah"}
    right = [max(item.options, key=lambda one: one.prior).frame == item.example.frame for item in tested]
    assert result["guessing"] == pytest.approx(fmean(right), abs=0.05)  # A tie is shared out.
    assert result["guessing_at_random"] == pytest.approx(
        fmean(1 / len({one.frame for one in item.options}) for item in tested)
    )
    for part in (*result["speakers"].values(), *result["means"].values(), *result["curves"]["P1"]):
        assert "guessing" in part
    figure = " ".join(
        " ".join(ElementTree.parse(tmp_path / "r" / "curves-weak.svg").getroot().itertext()).split()
    )
    for shown in (done.stdout, Page(tmp_path / "r" / "index.html").text, figure):
        assert "choose among the legal moves" in shown and f"correctness of {result['guessing']:.3f}" in shown
        assert program() in shown
    assert "guessing, in each line's colour" in figure
    assert (
        done.stdout.count("Frame correctness")
        == len(re.findall("Frame correctness +Guessing", done.stdout))
        == 3
    )
    for name in ("scores", "speakers", "means", "curves"):
        measures = [row["measure"] for row in csv_rows(tmp_path / "r" / f"{name}.csv")]
        assert measures.count("guessing") == measures.count("frame_correctness") > 0


@pytest.mark.parametrize("name", FORMATS)
def test_an_export_names_its_origin_and_hands_it_on(made, name):
    about = json.loads((made[0] / name / f"about-{name}.json").read_text("utf-8"))
    assert (about.pop("program"), date.fromisoformat(about.pop("date")) <= date.today()) == (program(), True)
    assert about == made[1].origin == open_corpus(str(made[0] / name), pytest.fail).origin


def test_a_report_names_the_speech_model_of_each_visit_and_the_seeds(tmp_path, blank_figures):
    scripted_participant("P1", PLAIN, Condition.TOLD, [4, 4])
    with Record(find_participant("P1"), writable=True) as record, record.writing():
        record.db.execute("UPDATE visits SET seed = 40 + id")
        record.db.execute("INSERT INTO events VALUES (NULL, 2, 0, 'speech model', 'vosk-x')")
    done = run("evaluate", "--study", "Pilot", *QUICK, "--report", tmp_path)
    for shown in (done.stdout, Page(tmp_path / "index.html").text, run("corpus").stdout):
        assert re.search(rf"{program()}\. Date: [-\d]{{10}}\.", shown)
        assert "Speech model: not recorded, vosk-x. Seed of deals: 41, 42." in shown
    about = {row["name"]: row["value"] for row in csv_rows(tmp_path / "about.csv")}
    assert (about["seed_of_deals"], about["seed_of_evaluation"]) == ("41, 42", "0")

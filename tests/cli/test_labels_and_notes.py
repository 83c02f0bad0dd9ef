"""What the report says of words, sessions and typing, and what a therapist adds to it."""

from datetime import date
from importlib.metadata import version
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

from grammar_learner.examples import Example, Hypothesis, Utterance
from grammar_learner.frames import Frame
from patience_app.cli.main import main
from patience_app.speech.hearing import Hearing
from patience_app.storage.commands import Attempt, Given, Outcome, Part, SessionKind
from patience_app.storage.profiles import open_profile
from patience_app.teaching.progress import Reliability, Tally, to_practise
from patience_app.teaching.word_topics import DEALING
from tests.support.corpora import Page, csv_rows
from tests.support.speech import espoken
from tests.support.stored import holding

DEAL = Frame("dealcard")
RANKS = {4: "banana", 5: "rocket", 6: "window", 7: "guitar", 8: "muffin"}


def _run(*arguments):
    return CliRunner().invoke(main, [*arguments, "--profile", "Ann"])


def _report():
    result = _run("report", "--out", "page.html", "--csv", ".", "--replace")
    assert result.exit_code == 0, result.output
    return Page("page.html").text, {row["meaning"]: row for row in csv_rows("words.csv")}


def _heard(text):
    return Utterance((Hypothesis(tuple(text.split()), "open"),))


def _store(profile, utterance, frame, outcome=Outcome.PLAYED):
    profile.log_command(Attempt(outcome, frame), profile.add_lesson(Example(utterance, frame)))


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path / "out")


@pytest.fixture
def voiced(model_folder):
    """Words as they were heard, with the sound of what a synthetic voice really said."""
    hearing = Hearing(model_folder, encoder=None)
    return lambda heard, said, pace=150: hearing.with_sound(_heard(heard), espoken(said, pace))


@pytest.mark.parametrize("with_sound", [False, True])
def test_a_suit_counts_only_where_it_was_said(with_sound, voiced):
    """Spades are named seven times, and no other suit ever. The recogniser adds stray syllables."""
    rng, fives = Random(0), 0
    with open_profile("Ann") as profile:
        for n in range(32):
            rank, named = 4 + n % 4, n % 5 == 0
            suit = "s" if named else rng.choice("shhdc")
            frame = Frame.of(
                "movecard",
                from_value=rank,
                from_suit=suit,
                to_value=rank + 1,
                to_suit="h" if suit in "sc" else "c",
            )
            said = f"{'project ' * named}{RANKS[rank]} {RANKS[rank + 1]}"
            heard = f"fo {said}" if n % 3 == 1 and not named else said
            utterance = voiced(heard, said, rng.randrange(140, 165)) if with_sound else _heard(heard)
            _store(profile, utterance, frame, Outcome.MISSED if suit == "h" else Outcome.PLAYED)
            fives += rank in (4, 5)
    text, words = _report()
    counts = [words[name]["commands"] for name in ("spades", "hearts", "diamonds", "clubs", "five")]
    assert counts == ["7", "0", "0", "0", str(fives)]
    assert (words["spades"]["says"], words["hearts"]["says"]) == ("project", "")
    assert "hearts" not in text.partition("Speech understood")[0]  # Neither to practise nor to teach.


@pytest.mark.parametrize(
    ("right", "failed", "weak"), [(0, 2, False), (7, 3, False), (0, 3, True), (5, 5, True)]
)
def test_practice_is_advised_only_beyond_bad_luck(right, failed, weak):
    assert bool(to_practise([Reliability(DEALING, [], Tally(right, 0, failed, 0), [])])) is weak


def test_spellings_of_one_sound_are_one_word_whose_label_is_forgotten_with_it(voiced, home):
    with open_profile("Ann") as profile:
        for pace, heard in ((140, "fun did"), (150, "van den"), (160, "so did"), (145, "fun did")):
            _store(profile, voiced(heard, "fandian", pace), DEAL)
        _store(profile, voiced("twist", "twist"), DEAL)
    assert _report()[1]["deal"]["spellings"] == "fun did, van den, so did | twist"
    assert "several words" in _run("words", "--label", "deal", "x").stderr
    assert "No spoken word" in _run("words", "--label", "zibber", "x").stderr
    assert "at most 40" in _run("words", "--label", "twist", "x" * 41).stderr
    assert _run("words", "--label", "van den", "=<b>hotel").exit_code == 0
    text, words = _report()
    assert "=<b>hotel" in text and words["deal"]["says"] == "'=<b>hotel, twist"
    assert "=<b>hotel (3 spellings)" in _run("words").output and holding(home, b"hotel")
    assert _run("words", "--forget", "hotel").exit_code == 0
    assert (_report()[1]["deal"]["spellings"], holding(home, b"hotel")) == ("twist", [])
    assert _run("words", "--label", "deal", "twirl").exit_code == 0
    assert _run("words", "--forget", "twist").exit_code == 0
    assert holding(home, b"twirl") == []


def test_a_label_outlasts_the_lessons_that_the_learner_trains_on():
    with open_profile("Ann") as profile:
        _store(profile, _heard("fun did"), DEAL)
    assert _run("words", "--label", "deal", "hotel").exit_code == 0
    with open_profile("Ann") as profile:
        for _ in range(20):
            _store(profile, _heard("fun did"), DEAL)
    assert _report()[1]["deal"]["says"] == "hotel"


@pytest.mark.parametrize(
    ("tries", "weak"), [("mmmpp", False), ("ppmmmm", True), ("mmm", True), ("mmmmmmp", True)]
)
def test_the_tries_that_taught_a_word_are_no_reason_to_practise_it(tries, weak):
    with open_profile("Ann") as profile:
        for one in tries:
            profile.log_command(Attempt(Outcome.PLAYED if one == "p" else Outcome.MISSED, DEAL))
    text, words = _report()
    assert words["deal"]["commands"] == str(len(tries))
    assert ("To practise" in text.partition("How to read this")[0]) is weak


def test_a_session_has_its_note_microphone_and_model_and_typing_is_kept_apart():
    with open_profile("Ann") as profile:
        profile.speech_model = "small-model"
        profile.add_microphone(session := profile.begin_session(SessionKind.GUIDED), "Headset")
        for given, outcome, count in ((Given.SPOKEN, Outcome.MISSED, 2), (Given.TYPED, Outcome.PLAYED, 11)):
            for part in (Part.CHECK, Part.PLAY) * count:
                within = session if part is Part.CHECK else None
                profile.log_command(Attempt(outcome, DEAL, part=part, session=within, given=given))
    assert "no session 7" in _run("notes", "--session", "7", "Tired.").stderr
    for note in ("Tired.", "<i>New\nchair."):
        assert _run("notes", note).exit_code == 0
    assert "Headset  Tired. <i>New chair." in _run("notes").output
    text, words = _report()
    made = f"Made on {date.today()} by Patience {version('voice-patience')}."
    for said in (made, "small-model", "4 spoken, 22 typed", "0 of 2 (too few)", "Headset", "<i>New chair."):
        assert said in text
    assert "13" not in text.replace(str(date.today()), "").partition("Days of play")[2]
    (row,) = csv_rows("sessions.csv")
    figures = [row[name] for name in ("checked", "understood", "typed_understood", "microphone", "note")]
    assert figures == ["2", "0", "11", "Headset", "Tired. <i>New chair."]
    assert (words["deal"]["commands"], words["deal"]["typed_commands"]) == ("4", "20")
    for table in Path().glob("*.csv"):
        first = csv_rows(table)[0]
        origin = first["patience_version"], first["speech_model"], first["report_date"]
        assert origin == (version("voice-patience"), "small-model", str(date.today()))
    assert "22 of 22 played" in _run("words").output.partition("Typed commands")[2]
    assert "no note" in _run("notes", "--replace", "").output

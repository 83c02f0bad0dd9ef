import re
import sqlite3
import wave
from contextlib import closing
from pathlib import Path

import pytest

from grammar_learner.examples import Hypothesis, Utterance
from grammar_learner.packing import unpack
from patience_app.errors import PatienceError
from patience_app.game.moves import DEAL, parse_move
from patience_app.research.formats.export import FORMATS, export_to
from patience_app.research.review import repairs
from patience_app.research.review.collection import open_player, open_study
from patience_app.research.review.repairs import cut_guesses, cut_transcript
from patience_app.research.review.review import Review
from patience_app.research.review.summary import summarise
from patience_app.research.study.participants import participant_called
from patience_app.research.study.visit import Mark
from patience_app.storage.corrections import Correction
from patience_app.storage.profiles import open_profile, read_profile
from tests.support.corpus import json_lines, make_profile
from tests.support.pilot import NOTE, TALK, WORD, hum, make_pilot, repair_the_slip, the_slip
from tests.support.study import Linked


@pytest.fixture
def made():
    make_pilot(commands=4)


def reviewing(reviewer="Ann"):
    return open_study("Pilot", writable=True, reviewer=reviewer)


@pytest.fixture
def pilot(made):
    with reviewing() as collection:
        yield collection


def lessons(name="P1"):
    with read_profile(name) as profile:
        return sorted((" ".join(e.utterance.words), repr(e.frame)) for e in profile.lessons().values())


def taught(name="P1"):
    return [words for words, _ in lessons(name)]


def said(collection):
    """All that an export could show of P1."""
    speaker = collection.speakers[0]
    spans = [(start, end, spoken.id) for start, end, spoken in speaker.recordings[0].spans]
    return spans, [(s.id, s.utterance, s.frame, s.mark, s.correction, s.audio()) for s in speaker.spoken]


def as_recorded():
    queries = ["id, began, ended, hypotheses, mark FROM utterances WHERE split_from IS NULL", "* FROM moves"]
    with closing(sqlite3.connect(participant_called("P1").database)) as db:
        return [db.execute(f"SELECT {query}").fetchall() for query in (*queries, "* FROM audio")]


def export(folder, *formats):
    """From what was stored, into a folder for each format."""
    with open_study("Pilot", "P1") as collection:
        for name in formats:
            export_to(collection, name, folder / name)
    return [folder / name for name in formats]


def test_a_repaired_pairing_reaches_the_exports_and_the_profile_and_its_model(made, tmp_path):
    assert TALK in taught()
    with reviewing() as pilot:
        command = repair_the_slip(pilot)
        assert (command.repairs, command.corrected_by, command.guessed) == (("re-paired",), ("Ann",), False)
        assert the_slip(pilot)[1].frame is None and pilot.retrain() == ["P1"]
    assert TALK not in taught() and (command.transcript, repr(command.frame)) in lessons()
    with read_profile("P1") as profile:
        assert unpack(profile.load_model())[1]["lessons"] == profile.lesson_ids()
        newest = profile.entries()[-1]
        assert newest.move == profile.history()[0].logged[0] and hum(command.transcript) in profile.audio(
            newest.lesson
        )
        assert profile.lessons()[newest.lesson].utterance.sound is not None
    export(tmp_path, "conll", "replay")
    conll = (tmp_path / "conll" / "commands.conll").read_text()
    assert f"# id = {command.id}" in conll and "tea" not in conll
    first = json_lines(tmp_path / "replay" / "p1.jsonl")[1]
    assert (first["id"], first["move"]) == (command.id, str(command.move))


def test_tags_that_were_checked_for_one_move_are_proposed_again_for_another(pilot):
    command = the_slip(pilot)[0]
    command.correct(Correction("Ace up!", ("O", "O")))
    assert repair_the_slip(pilot).correction == Correction("Ace up!")


def test_an_utterance_can_ask_for_a_move_that_the_wizard_never_made(pilot):
    spoken = pilot.speakers[0].commands[1]
    meant = next(one.move for one in repairs.pairings(pilot, spoken) if not one.made)
    repaired = repairs.pair(pilot, spoken, meant)
    assert repaired.move == meant != spoken.move
    assert (spoken.transcript, repr(repaired.frame)) in lessons() and len(lessons()) == 4
    assert repaired not in [step.spoken for _, steps in pilot.speakers[0].games for step in steps]
    with pytest.raises(PatienceError, match="could not be made"):
        repairs.pair(pilot, spoken, parse_move("KS>F"))


def test_a_mark_parts_words_from_their_move_and_their_lesson(pilot):
    talk = repairs.mark(pilot, the_slip(pilot)[1], Mark.TALK)
    assert (talk.mark, talk.frame, talk.notes) == (Mark.TALK, None, (NOTE,)) and TALK not in taught()
    assert repairs.pair(pilot, talk, DEAL).mark is None and TALK in taught()


def test_an_excluded_utterance_is_in_no_export_as_words_or_as_sound(made, tmp_path):
    with reviewing() as pilot:
        talk = repairs.exclude(pilot, the_slip(pilot)[1])
        assert hum(TALK) in talk.audio() and pilot.speakers[0].excluded == [talk]
        assert not pilot.speakers[0].notes and "excluded in review: 1." in summarise(pilot)
    assert TALK not in taught()
    for folder in export(tmp_path, *FORMATS):
        content = b"".join(f.read_bytes() for f in folder.rglob("*") if f.is_file())
        assert b"any tea" not in content and talk.id.encode() not in content and hum("tea") not in content
        assert folder.name == "conll" or hum("put the") in content
    assert '"excluded"' in (tmp_path / "textgrid" / "p1-r001.TextGrid").read_text()


def test_a_trim_is_exact_in_the_export_and_in_the_lesson(made, tmp_path):
    with reviewing() as pilot:
        talk = the_slip(pilot)[1]
        start = repairs.bounds(pilot, talk)[0] + 0.25
        assert repairs.trim(pilot, talk, start, start + 2 * WORD).audio() == hum("is there")
    with read_profile("P1") as profile:
        assert profile.audio(profile.lesson_ids()[-1]) == hum("is there")
    with wave.open(str(export(tmp_path, "audiofolder")[0] / "audio" / "000002.wav")) as file:
        assert file.readframes(10**6) == hum("is there")


def test_a_split_divides_the_sound_the_guesses_and_a_persons_transcript(pilot):
    talk = the_slip(pilot)[1]
    talk.correct(Correction("Is there, any tea?", ("O",) * 4))
    head, tail = repairs.split(pilot, talk, repairs.bounds(pilot, talk)[0] + 0.25 + 2 * WORD)
    assert (head.correction, tail.correction) == (Correction("Is there,"), Correction("any tea?"))
    assert (head.heard.words, tail.heard.words) == (("is", "there"), ("any", "tea"))
    assert head.audio() + tail.audio() == talk.audio() and tail.audio().startswith(hum("any tea"))
    assert (head.move, tail.move) == (talk.move, None) and "is there" in taught() and TALK not in taught()
    assert list(pilot.speakers[0].spoken[1:3]) == [head, tail]


def test_a_join_makes_one_command_of_two_with_the_move_and_the_note_of_either(pilot):
    command, talk = the_slip(pilot)
    whole = repairs.join(pilot, talk)
    assert (whole.id, whole.transcript) == (command.id, f"{command.transcript} {TALK}")
    assert (whole.move, whole.notes) == (talk.move, (NOTE,)) and len(pilot.speakers[0].spoken) == 4
    assert whole.audio().startswith(command.audio()) and whole.audio().endswith(talk.audio())
    assert whole.transcript in taught() and TALK not in taught()


def test_every_repair_can_be_undone_in_a_later_review_and_none_touches_the_original(made):
    original, states = as_recorded(), []
    with reviewing() as pilot:

        def nth(place):
            return pilot.speakers[0].with_excluded[place]

        for repair in (
            lambda: repair_the_slip(pilot),
            lambda: nth(0).correct(Correction("next card please")),
            lambda: repairs.split(pilot, nth(1), sum(repairs.bounds(pilot, nth(1))) / 2),
            lambda: repairs.join(pilot, nth(1)),
            lambda: repairs.mark(pilot, nth(1), Mark.MISTAKE),
            lambda: repairs.trim(pilot, nth(2), end=repairs.bounds(pilot, nth(2))[1] + 0.2),
            lambda: repairs.exclude(pilot, nth(3)),
        ):
            states.append((said(pilot), lessons()))
            repair()
            assert said(pilot) != states[-1][0]
        last = said(pilot), lessons()
    assert as_recorded() == original
    with reviewing("Bob") as pilot:
        editor = pilot.editor_of("p1-")
        for state in reversed(states):
            assert editor.undo() and (said(pilot), lessons()) == state
        assert editor.undo() is None and not any(spoken.edits for spoken in pilot.speakers[0].spoken)
        while editor.redo():
            pass
        assert (said(pilot), lessons()) == last


def test_a_repair_that_makes_no_sense_is_refused_and_leaves_no_trace(pilot):
    before, (first, second, third, *_) = said(pilot), pilot.speakers[0].spoken
    start, end = repairs.bounds(pilot, second)
    for reason, repair in {
        "runs into another": lambda: repairs.trim(pilot, second, end=end + 2),
        "off the recording": lambda: repairs.trim(pilot, first, start=-1),
        "leaves nothing": lambda: repairs.trim(pilot, second, end, start),
        "inside its own sound": lambda: repairs.split(pilot, second, float("nan")),
        "only 4 words": lambda: repairs.split(pilot, second, start + 0.5, word=9),
        "shortly before": lambda: repairs.join(pilot, first),
        "Each of the two": lambda: repairs.join(pilot, third),
    }.items():
        with pytest.raises(PatienceError, match=reason):
            repair()
    assert said(pilot) == before and pilot.editor_of(first.id).undo() is None


def test_a_repair_that_the_profile_cannot_take_is_not_half_made(pilot, monkeypatch):
    def refuse(*_):
        raise PatienceError("The disk is full.")

    before, profile = (said(pilot), lessons()), pilot.editor_of("p1-").profile
    monkeypatch.setattr(profile, "add_lesson", refuse)  # By then the wrong lesson has been removed.
    with pytest.raises(PatienceError, match="full"):
        repair_the_slip(pilot)
    with open_study("Pilot") as stored:
        assert (said(stored), lessons()) == before


def test_a_profile_that_is_in_use_is_named_and_nothing_is_opened(made):
    with open_profile("P2"), pytest.raises(PatienceError, match="P2 is open in another copy"), reviewing():
        pass
    with reviewing() as pilot:
        repair_the_slip(pilot)


def test_forgotten_words_stay_forgotten_however_they_are_repaired(made):
    with open_profile("P1") as profile:
        profile.forget_lessons(profile.lessons_with_word("tea"))
    with reviewing() as pilot:
        talk = the_slip(pilot)[1]
        tail = repairs.split(pilot, talk, sum(repairs.bounds(pilot, talk)) / 2)[1]
        repairs.pair(pilot, tail, DEAL)
        while pilot.editor_of(talk.id).undo():
            assert len(taught()) == 3
        repairs.join(pilot, talk)
    assert len(taught()) == 3


def test_the_lessons_that_the_learner_drew_from_an_utterance_go_with_it():
    with Linked(blank=False) as s:
        s.agree().wizard("h")
        s.say("ace of spades up and ten of spades on jack of diamonds", "the five")
        s.move("5H>3")
        assert s.moves == ["AS>F", "TS>5", "5H>3"]
    with closing(sqlite3.connect(s.participant.database)) as db, db:
        db.execute("UPDATE utterances SET lesson = NULL WHERE id = 2")  # As if it had been stored only later.
    assert taught() == ["ace of spades up", "ten of spades on jack of diamonds", "the five"]
    with open_study(None, "P1", writable=True) as collection:
        for spoken in collection.speakers[0].spoken:
            repairs.exclude(collection, spoken)
    assert taught() == []


def test_a_later_visit_goes_on_after_a_split(made):
    with reviewing() as pilot:
        talk = the_slip(pilot)[1]
        repairs.split(pilot, talk, sum(repairs.bounds(pilot, talk)) / 2)
    with Linked("P1") as s:
        s.agree().say("wibble")
        s.wizard("d")
    with open_study("Pilot") as pilot:
        assert len({spoken.id for spoken in pilot.speakers[0].spoken}) == 7


def test_each_correction_bears_its_makers_name(made):
    for reviewer, text in (("Ann", "is there tea"), (" Zoë\n'); --", "is there any")):
        with reviewing(reviewer) as pilot:
            the_slip(pilot)[1].correct(Correction(text))
    with open_study("Pilot") as pilot, open_player("P1") as own:
        assert the_slip(pilot)[1].corrected_by == ("Ann", "Zoë '); --")
        assert own.speakers[0].spoken[0].corrected_by == ("Zoë '); --",)


def test_a_profile_can_be_corrected_and_undone_but_not_repaired():
    make_profile()
    with open_player("Ann", writable=True, reviewer="Bob") as collection:
        review = Review(collection)
        review.accept()
        review.revert()
        review.undo(), review.undo(), review.redo()
        with pytest.raises(PatienceError, match="Only a study's record"):
            review.toggle_excluded()
    with open_player("Ann") as collection:
        first, second, *_ = collection.speakers[0].spoken
        assert (first.checked, first.corrected_by, second.checked) == (True, ("Bob",), True)


def test_guesses_are_cut_where_they_line_up_with_the_words():
    guesses = ["ace up five on six", "a sub five on six", "a s up hive on sticks", "ace"]
    utterance = Utterance(tuple(Hypothesis(tuple(g.split()), f"source {n}") for n, g in enumerate(guesses)))
    head, tail = cut_guesses(utterance, utterance.words, 2)
    assert [" ".join(g.words) for g in head.hypotheses] == ["ace up", "a sub", "a s up", "ace"]
    assert [len(g.words) for g in tail.hypotheses] == [3, 3, 3, 0]
    assert cut_transcript("Five-on-six, please", 1) == ("five", "on six please")


def test_an_utterance_that_was_trimmed_before_it_was_excluded_is_silenced_whole(made, tmp_path):
    with reviewing() as pilot:
        talk = the_slip(pilot)[1]
        start = repairs.bounds(pilot, talk)[0] + 0.25
        repairs.exclude(pilot, repairs.trim(pilot, talk, start + WORD, start + 2 * WORD))
    sound = (export(tmp_path, "kaldi")[0] / "wav" / "p1-r001.wav").read_bytes()
    assert hum("is") not in sound and hum("tea") not in sound and hum("put the") in sound


def test_excluding_one_part_of_a_split_leaves_the_other_its_sound(pilot):
    talk = the_slip(pilot)[1]
    head, tail = repairs.split(pilot, talk, repairs.bounds(pilot, talk)[0] + 0.25 + 2 * WORD)
    repairs.exclude(pilot, head)
    whole = pilot.speakers[0].recordings[0].audio()
    assert hum("any tea") in pilot.find(tail.id).audio() and hum("any tea") in whole
    assert hum("is") not in whole


@pytest.fixture
def two_commands():
    """A review of one utterance, from which the learner played two moves."""
    with Linked(blank=False) as s:
        s.agree().wizard("h")
        s.say("ace of spades up and ten of spades on jack of diamonds")
    with open_study(None, "P1", writable=True) as collection:
        yield collection


def test_both_lessons_of_two_commands_come_back_with_their_utterance(two_commands):
    before, [spoken] = lessons(), two_commands.speakers[0].spoken
    editor = two_commands.editor_of(spoken.id)
    repairs.exclude(two_commands, spoken)
    for step, expected in ((editor.undo, before), (editor.redo, []), (editor.undo, before)):
        step()
        assert lessons() == expected
    repairs.trim(two_commands, spoken, end=repairs.bounds(two_commands, spoken)[1] - 0.1)
    assert lessons() == before and len(before) == 2


def test_checking_two_commands_does_not_teach_all_their_words_as_the_first_move(two_commands):
    before = lessons()
    Review(two_commands).accept()
    assert lessons() == before


def test_repairs_in_two_visits_are_undone_in_turn():
    make_pilot(commands=3, visits=2)
    with reviewing() as pilot:
        before, spoken = said(pilot), pilot.speakers[0].spoken
        for one in (spoken[-1], spoken[0]):
            repairs.exclude(pilot, one)
        with open_study("Pilot") as stored:
            assert said(pilot) == said(stored)
        assert [one.id for one in pilot.speakers[0].excluded] == [spoken[0].id, spoken[-1].id]
        editor = pilot.editor_of(spoken[0].id)
        assert [editor.undo().spoken, editor.undo().spoken] == [spoken[0].id, spoken[-1].id]
        assert said(pilot) == before


def test_the_manuals_script_runs_and_its_imports_are_enough_to_mark(made):
    page = (Path(__file__).parents[3] / "docs" / "research" / "corpus.md").read_text(encoding="utf-8")
    script, names = re.search(r"(?s)```python\n(.*?)```", page)[1], {}
    exec(script.replace('"address"', '"tea"'), names)
    with reviewing() as pilot:
        assert [" ".join(one.words) for one in pilot.speakers[0].excluded] == [TALK]
        offered = names["repairs"]
        assert offered.mark(pilot, pilot.speakers[0].commands[0], offered.Mark.TALK).mark is Mark.TALK

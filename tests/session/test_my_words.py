"""Words by meaning, the figures behind them, the carer's lessons, and playback."""

from contextlib import closing
from dataclasses import replace

import pytest

from patience_app.language.frames import action_frame
from patience_app.language.wording import describe
from patience_app.session.listening import OVERDUE, Listening
from patience_app.session.view import Rows, ShownMove
from patience_app.speech.events import Lull
from patience_app.speech.heard import Heard
from patience_app.speech.listener import Listener
from patience_app.speech.speaking.echo_delay import LATEST
from patience_app.storage.commands import Outcome
from patience_app.storage.profiles import profile_folder, read_profile
from patience_app.teaching.progress import learning_curve
from patience_app.teaching.word_topics import Group, Sense, senses_in
from tests.support.speech import clip, wait_for
from tests.support.stored import holding, lesson
from tests.support.talking import StandInVoice

FIVE = "five of hearts on six of spades"


def _rows(s):
    return dict(next(extra for extra in s.view.screen.extras if isinstance(extra, Rows)).rows)


def _meaning(s, group, name):
    s.say("my words", "word meanings", group, f"word for {name}")
    return _rows(s)


def _meant(profile):
    return [one.attempt.meant.name for one in profile.command_log() if one.attempt.meant]


@pytest.fixture
def speakers(monkeypatch):
    """Each is playing until the test says that it has finished."""
    made = []

    class Speaker:
        finished = failed = False

        def __init__(self, recording):
            self.recording = recording
            made.append(self)

        def close(self):
            self.finished = True

    monkeypatch.setattr("patience_app.session.listening.PlayingProcess", Speaker)
    return made


@pytest.mark.parametrize("total", [1, 9, 10, 19, 47, 3000])
def test_the_curve_counts_every_command_from_the_first(total):
    curve = learning_curve([Outcome.MISSED] + [Outcome.PLAYED] * (total - 1))
    assert curve[0][0] < 10 and curve[0][1] == pytest.approx(1 - 1 / curve[0][0])
    assert curve[-1][0] == total and len(curve) < 30


def test_a_meaning_shows_its_words_and_counts_and_gives_a_share_only_from_ten(s):
    s.teach_deal("zibber")
    s.say("zibber")
    rows = _meaning(s, "controls", "deal")
    assert rows == {"You say": "“zibber”", "Understood at once": "1 of 3, too few to judge"}
    s.press(*["back"] * 4)
    s.say(*["zibber"] * 7)
    assert _meaning(s, "controls", "deal")["Understood at once"] == "8 of the last 10 (80%)"
    assert _meaning(s, "ranks", "queen") == {"You say": "no word yet", "Understood at once": "not tried yet"}


def test_a_wrong_move_is_one_command_and_says_what_was_mistaken(s):
    s.say(FIVE)
    s.press("undo")
    assert s.profile.commands() == ["undone"]
    s.move("TS>5")
    assert s.profile.commands() == ["wrong"]
    assert _meaning(s, "ranks", "ten")["Mistaken for"] == "five (1)"
    assert _meaning(s, "suits", "diamonds")["Mistaken for"] == "spades (1)"


def test_undoing_a_move_that_had_stood_is_no_failure(s):
    s.say(FIVE, "deal")
    s.wait(20)
    s.press("undo", "undo")
    assert s.profile.commands() == ["played", "played"]


def test_a_forgotten_word_leaves_no_figure_or_session_in_any_file(s, home):
    s.teach_deal("zibber")
    s.say(FIVE)
    _meaning(s, "controls", "deal")
    s.say("practise this", *["zibber"] * 5)
    assert "5 of 5" in s.view.screen.text
    s.say("back")
    assert len(s.profile.sessions()) == 1
    s.say("forget zibber", "yes erase it for good")
    assert _rows(s) == {"You say": "no word yet", "Understood at once": "not tried yet"}
    s.close()
    with read_profile("Player") as profile:
        assert (profile.sessions(), _meant(profile)) == ([], ["movecard"])
    assert holding(home, b"zibber") == holding(home, b"practice") == []
    assert profile_folder("Player").backups()


def test_an_own_control_word_is_counted_and_its_figures_go_with_it(s):
    s.say(
        "teach my words",
        "control words",
        *["skip"] * 5,
        "oopsie",
        "oopsie",
        "stop teaching",
        "deal",
        "oopsie",
    )
    assert _meaning(s, "controls", "undo")["Understood at once"].startswith("1 of 1")
    s.say("back", "back", "forget oopsie", "yes erase it for good")
    assert "control:undo" not in _meant(s.profile) and not s.profile.sessions()


def test_forgetting_a_word_that_was_never_stored_takes_its_figures_too(s):
    s.say("wibble")
    s.move("deal")
    assert s.profile.commands() == ["missed"]
    s.say("my words", "forget last lesson", "yes erase it for good")
    assert s.profile.commands() == []


def test_practice_asks_for_different_moves_with_that_meaning_and_comes_back(s):
    _meaning(s, "ranks", "seven")
    s.say("practise this")
    asked = set()
    while isinstance(shown := s.view.screen.extras[0], ShownMove):
        assert Sense(Group.RANKS, "7") in senses_in(action_frame(shown.table, shown.move))
        asked.add(describe(shown.table, shown.move))
        s.say(describe(shown.table, shown.move))
        if not s.view.screen.extras:
            break
    assert len(asked) == 10 and "10 of 10" in s.view.screen.text
    s.say("back")
    assert _rows(s) == {"You say": "“seven”", "Understood at once": "10 of the last 10 (100%)"}


def test_a_carer_hears_the_lessons_and_erases_one_that_is_somebody_elses(sit, speakers, home):
    s = sit()
    s.profile.add_lesson(lesson("is the kettle on"), bytes(range(200)))
    s = sit()
    s.say(FIVE, "my words", "go through lessons")
    assert (s.view.screen.title, _rows(s)["Meant"]) == ("Lesson 1 of 2", FIVE)
    s.say("earlier day")
    assert "no lesson from an earlier day" in s.view.reply.text
    s.say("next lesson", "let me hear it")
    assert speakers[0].recording == bytes(range(200))
    s.press("erase_lesson", "yes")
    assert (s.view.screen.title, s.stored(), speakers[0].finished) == ("Lesson 1 of 1", [FIVE], True)
    assert holding(home, b"kettle") == []


def test_nothing_heard_during_playback_is_obeyed_however_late_it_is_reported(s, speakers):
    s.say(FIVE, "my words", "lessons", "hear it")
    before = len(s.decisions), s.profile.command_log()
    assert s.view.microphone.status == "Playing a recording"
    s.speak("back")
    late = s.heard("back")
    speakers[0].finished = True
    s.wait(0.25)
    s.speak("back", 3.0)  # The echo.
    s.report(Lull(late), late)
    s.wait(4)
    assert (s.screen, (len(s.decisions), s.profile.command_log())) == ("lessons", before)
    s.say("back")
    assert s.screen == "words"


def test_a_loudspeaker_that_hangs_does_not_leave_the_game_deaf(s, speakers):
    s.say(FIVE, "my words", "lessons", "hear it")
    s.wait(OVERDUE + 1)
    s.say("back")
    assert s.screen == "words"


def test_with_no_loudspeaker_it_says_so(s):
    s.say(FIVE, "my words", "lessons")
    s.press("hear")
    s.until(lambda: s.view.notice)
    assert "cannot be played" in s.view.notice.text


def test_the_game_does_not_talk_over_a_recording(sit, speakers):
    voice = StandInVoice()
    s = sit(voice=voice)
    s.session.app.change(replace(s.view.settings, speech="full"))
    s.profile.add_lesson(lesson("twist"), bytes(200))
    s.press("words", "lessons", "hear")
    s.wait(1)
    assert (voice.said, voice.speaking) == ([], False)
    speakers[0].finished = True
    s.wait(1)
    assert "Lesson 1" in voice.said[-1]


def test_a_real_microphone_hears_the_loudspeaker_and_the_game_does_not(microphone, model_folder):
    heard, let_through = [], []

    class Watched(Listener):
        def poll(self):
            events = super().poll()
            heard.extend(events)
            return events

    def until(condition):
        def holds():
            listening.sound_ends()
            let_through.extend(listening.poll((), lambda: None))
            return condition()

        wait_for(holds)

    def words(events):
        return [" ".join(event.utterance.words) for event in events if isinstance(event, Heard)]

    with closing(Listening(lambda language, _: Watched(language, model_folder))) as listening:
        listening.tune("en", None)
        until(lambda: listening.microphone.listening)
        listening.play(clip("red five on black six"))
        until(lambda: words(heard) and not listening.playback.playing)
        microphone.say(LATEST + 1, "next card")  # One short recording does not tell how late it arrives.
        until(lambda: len(words(heard)) > 1)
    assert "five" in words(heard)[0]
    assert (words(let_through), listening.playback.trouble) == (words(heard)[1:], "")


def test_typed_commands_are_counted_apart_from_speech(s):
    s.session.type(FIVE)
    s.say("wibble")
    s.move("deal")
    s.press("words")
    assert s.view.screen.text == (
        "Played with no question: 0 of your 1 command. Typed, and counted apart: 1 of 1."
    )

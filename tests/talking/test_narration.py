"""What the game says, and that it does not listen to it."""

from unittest.mock import Mock

import pytest

from grammar_learner.examples import Utterance
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.session import listening
from patience_app.session.narration import narration
from patience_app.speech.audio import BYTES_PER_SECOND
from patience_app.speech.events import Level, Partial, SpeechBegan
from patience_app.speech.heard import Heard
from tests.support.sitting import DECK, EASY_DECK, LISTENING, Sitting
from tests.support.talking import StandInVoice


class Talking(Sitting):
    def __init__(self, *arguments, **launch):
        self.voice = StandInVoice()
        super().__init__(*arguments, voice=self.voice, **launch)
        self.voice.clock = lambda: self.now

    def listen(self):
        """Wait until it has finished, and return all that it has said since the last time."""
        self.wait(0.25)
        while self.voice.speaking:
            self.wait(0.25)
        self.wait(0.75)
        said, self.voice.said = " ".join(self.voice.said), []
        return said

    def ask(self, words):
        self.speak(words, 1.0)
        return self.listen()

    def over_it(self, words, after):
        """Sound that begins while the game is speaking."""
        self.wait(after)
        assert self.voice.speaking
        self.report(SpeechBegan(self.now), Level(self.now + 0.05, 0.5, True))
        self.speak(words, 1.0)


@pytest.fixture
def start():
    sittings = []
    yield lambda *arguments, **launch: sittings.append(Talking(*arguments, **launch)) or sittings[-1]
    for sitting in sittings:
        sitting.close()


@pytest.fixture
def s(start):
    s = start()
    assert "Column 2: five of hearts." in s.ask("talk to me")
    return s


def test_it_is_silent_until_asked_except_at_the_welcome(start):
    s = start(welcome=True)
    assert "say “talk to me”" in s.listen()
    assert s.ask("start playing") == s.ask("deal") == s.ask("say that again") == ""
    assert s.moves == ["deal"]


def test_the_welcome_is_answered_without_sight_by_a_switch(start):
    s = start(welcome=True)
    s.listen()
    s.session.keys.switch()
    s.session.keys.switch()
    while s.voice.said[-1:] != ["Talk to me."]:
        s.wait(0.25)
    s.session.keys.switch()
    s.session.tick()
    assert (s.screen, s.view.settings.speech) == (None, "full")
    assert s.voice.said[-1].endswith("The foundations are empty. Ace of spades to the foundation.")


def test_it_tells_moves_cards_refusals_answers_questions_and_hints(s):
    assert s.ask("deal") == "Deal. The seven of diamonds is on the waste."
    assert s.ask("five of hearts on six of spades") == (
        "Five of hearts on six of spades. That uncovers the ace of clubs, in column 2."
    )
    assert s.ask("ten of spades on king of clubs").startswith("The ten of spades can't go on the king")
    assert s.ask("where is the king of clubs") == "The king of clubs is in column 7."
    assert "1: ace of" in s.ask("show moves")
    s.ask("cancel")
    s.press("hint")
    s.until(lambda: s.view.hint)
    assert "Try saying “" in s.listen()


def test_brief_speech_is_shorter_and_still_names_each_new_card(s):
    s.ask("speech brief")
    assert s.ask("deal") == "Seven of diamonds."
    assert s.ask("five of hearts on six of spades").endswith("Uncovered: ace of clubs.")
    assert s.ask("settings").startswith("Settings. Rules. Voice.")


def test_a_screen_is_read_once_and_then_only_what_changes(s):
    assert "2: Voice. 3: Look and sound." in s.ask("settings")
    s.ask("spoken replies")
    assert (s.ask("speaking speed"), s.voice.rate) == ("2: Speaking speed: quick.", 25)
    assert s.ask("say that again") == "2: Speaking speed: quick."


def test_cards_that_go_up_by_themselves_are_told_and_so_is_the_win(start):
    s = start(EASY_DECK)
    s.ask("talk to me")
    s.ask("auto play on")
    s.speak("ace of clubs to the foundation")
    s.wait(60)
    said = s.listen()
    assert "On the foundations:" in said and "You won!" in said


def test_no_after_a_repeat_still_takes_the_move_back(s):
    s.ask("deal")
    s.ask("say that again")
    s.ask("no")
    assert s.moves == []


@pytest.mark.parametrize("after", [0.25, 1.25])
def test_through_a_loudspeaker_nothing_that_overlaps_it_is_obeyed_or_learned(start, after):
    s = start()
    s.speak("talk to me", 0.25)
    s.over_it("ace of spades to the foundation", after)
    s.over_it("zibber", 0.25)
    s.listen()
    s.move("deal")
    assert (s.moves, s.actions, s.lessons, s.view.waiting) == (["deal"], ["control"], [], "")


def test_stop_interrupts_even_when_it_is_mixed_with_the_games_own_words(start):
    s = start()
    s.speak("talk to me", 1.0)
    s.report(SpeechBegan(s.now), Partial(Utterance.typed("column one ace stop"), s.now + 1))
    assert not s.voice.speaking


@pytest.fixture
def headset(s):
    s.ask("deal")
    s.speak("read the table", 0.75)
    return s


def test_on_a_headset_the_player_can_talk_over_it(headset):
    headset.over_it("next card", 2.0)
    assert headset.moves == ["deal", "deal"]


def test_stop_on_a_headset_interrupts_and_takes_no_move_back(s):
    s.ask("deal")
    s.speak("five of hearts on six of spades", 1.0)
    s.over_it("stop", 0.25)
    assert (s.moves, s.voice.speaking) == (["deal", "5H>3"], False)


def test_unplugging_the_headset_lets_nothing_through(s):
    s.ask("deal")
    s.press("show_moves")
    s.over_it("ace of spades to the foundation", 0.25)
    s.over_it("next card", 0.25)
    assert s.moves == ["deal"]


def test_it_waits_for_the_player_to_finish(s):
    s.report(SpeechBegan(s.now), Level(s.now, 0.5, True))
    s.move("deal")
    s.report(Level(s.now, 0.5, True))
    assert s.voice.said == []
    s.report(Heard(s.spoken("hint"), bytes(3200), s.now - 0.5, s.now))
    assert "on the waste" in s.listen()


def test_scanning_names_each_stop_and_waits_until_that_has_been_said(s):
    s.session.keys.start_scanning()
    s.wait(30)
    assert s.voice.said[0].endswith("Ace of spades to the foundation.")
    assert s.voice.said[4:6] == ["Deal.", "Buttons."]


def test_a_missing_voice_is_a_notice_only_for_someone_who_wants_speech(start):
    s = start()
    s.voice.trouble = "No voice."
    assert s.view.notice is None
    s.ask("talk to me")
    assert s.view.notice.text == "No voice."


@pytest.mark.parametrize(
    ("words", "name", "value"),
    [
        ("bigger text", "text_size", 125),
        ("could you make the text a bit bigger", "text_size", 125),
        ("smaller text", "text_size", 100),
        ("high contrast", "high_contrast", True),
        ("sound on", "sound", True),
        ("left handed", "left_handed", True),
        ("speak more slowly please", "speech_rate", -25),
        ("speech off", "speech", "off"),
        ("keep audio off", "keeps_audio", True),
        ("sound", "sound", False),
    ],
)
def test_settings_are_named_from_the_table(s, words, name, value):
    s.ask(words)
    assert (getattr(s.view.settings, name), s.screen, s.moves) == (value, None, [])


def test_leaving_a_screen_or_a_question_is_never_silent(s):
    s.ask("menu")
    assert s.ask("back") == "Back at the table."
    s.ask("show moves")
    assert s.ask("cancel") == "Nothing moved."


def test_a_screen_opened_from_the_welcome_says_where_the_player_is(start):
    s = start(welcome=True)
    s.listen()
    assert s.ask("language").startswith("Language. To hear everything, say “talk to me”")
    assert "2: Nederlands." in s.ask("talk to me")
    assert "1: Start playing." in s.ask("back")


def test_two_presses_are_enough_wherever_it_says_so(start):
    s = start(welcome=True)
    assert "press a switch twice" in s.listen() and "press a switch twice" in s.ask("microphone")
    s.session.keys.switch()
    s.session.keys.switch()
    assert s.view.settings.switch


def test_turning_speech_off_says_how_to_have_it_back(s):
    s.speak("speech off", 1.0)
    s.over_it("talk to me", 0.5)
    assert s.listen() == "Speech is off. To hear me again, say “talk to me”."
    assert s.ask("deal") == ""


def test_with_three_cards_dealt_it_names_all_that_can_be_seen(start):
    s = start(game=Game.dealt(Klondike(3), DECK))
    s.ask("talk to me")
    assert s.ask("deal") == (
        "Deal. The seven of spades is on the waste. Under it: seven of hearts, seven of diamonds."
    )


def test_going_back_to_a_game_with_the_same_cards_reads_the_table(s):
    s.move("5H>3", "4S>3")
    s.press("restart", "yes")
    s.listen()
    assert "Column 3: six of spades down to four of spades." in s.ask("previous game")


def test_the_light_is_named_as_it_moves_even_while_the_television_talks(s):
    s.session.keys.start_scanning()
    s.listen()
    first = s.view.focus
    while s.view.focus == first:
        s.now += 0.25
        s.report(Level(s.now, 0.5, True))
    assert s.voice.said == ["Four of spades on five of hearts."]


def test_a_recording_silences_it_and_holds_the_light(s, monkeypatch):
    monkeypatch.setattr(listening, "PlayingProcess", lambda audio: Mock(finished=False))
    s.session.keys.start_scanning()
    s.wait(0.25)
    first = s.view.focus
    s.session.app.listening.play(bytes(BYTES_PER_SECOND * 20))
    s.wait(0.25)
    assert not s.voice.speaking
    s.wait(4)
    assert s.view.focus == first


def test_its_voice_is_not_obeyed_when_a_stalled_microphone_catches_up(start):
    s = start()
    s.ask("talk to me")
    stalled = s.now
    s.listener.clock = lambda: stalled
    s.press("redo")
    for _ in range(12):
        s.now += 0.25
        s.session.tick()
    s.listener.clock = lambda: s.now
    s.report(Heard(s.spoken("deal"), bytes(3200), stalled + 0.6, stalled + 1.5))
    s.wait(4)
    assert s.moves == []


def test_messages_spoken_with_no_microphone_do_not_pass_for_a_headset(start):
    s = start()
    s.session.type("talk to me")
    for _ in range(2):
        s.press("redo")
        for _ in range(80):
            s.now += 0.25
            s.session.tick()
    s.report(LISTENING)
    s.speak(1.0, "read the table", 0.75)
    s.over_it("next card", 2.0)
    assert s.moves == []


def test_the_rest_of_a_command_begun_over_a_loudspeaker_is_not_played_alone(start):
    s = start()
    s.speak("talk to me", 1.0)
    s.wait(s.voice.until - s.now - 0.25)
    began = s.now
    s.wait(1.5)
    s.report(Heard(s.spoken("empty the nine goes on the"), bytes(3200), began, s.now))
    s.speak(0.75, "ten of spades", 4.0)
    assert s.moves == []
    s.say("ten of spades")
    assert s.moves == ["TS>5"]


def test_on_a_headset_a_button_can_be_named_while_the_buttons_are_read(s):
    s.ask("deal")
    s.speak("menu", 0.75)
    s.over_it("settings", 2.0)
    s.wait(1.0)
    assert s.screen == "settings"


def test_a_headset_unplugged_in_mid_message_lets_nothing_through(s):
    s.ask("deal")
    s.speak("menu", 0.75)
    s.over_it("settings", 2.0)
    s.over_it("teach my words", 0.0)
    s.listen()
    assert s.screen == "menu"


@pytest.mark.parametrize("scanning", [False, True])
def test_it_never_talks_over_the_second_half_of_a_command(s, scanning):
    if scanning:
        s.session.keys.start_scanning()
        s.listen()
    else:
        s.press("redo")  # Its answer is due just as the player begins.
    s.report(Level(s.now, 0.5, True))
    s.speak("four of spades", 2.75)
    for _ in range(4):
        s.now += 0.25
        s.report(Level(s.now, 0.5, True))
    assert s.voice.said == []
    s.report(Heard(s.spoken("to the foundation"), bytes(3200), s.now - 1.0, s.now))
    s.wait(4)
    assert (s.moves, s.actions[-1]) == ([], "refuse")


def test_a_move_that_a_correction_takes_back_is_told_too(start):
    s = start()
    s.ask("talk to me")
    s.speak("ace of spades to the foundation", 0.25)
    before = s.view
    s.session.app.play.undo(retracted=True)
    s.move("TS>7")
    assert narration.news(before, s.view, True).startswith(
        "Undone: ace of spades to the foundation. The ten of spades can't"
    )


def test_each_move_of_several_undone_at_once_is_told(s):
    s.move("AS>F", "TS>5")
    s.listen()
    assert s.ask("undo undo") == (
        "Undone: ten of spades on jack of diamonds. Undone: ace of spades to the foundation. "
        "The foundations are empty."
    )

import pytest
import vosk

from grammar_learner.examples import split_words
from patience_app.game.games.klondike import Klondike
from patience_app.language.pack import load_language
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.session.settings import OFFERED, Settings
from patience_app.session.view import MOST_BUTTONS, Curve, Rows, TextField
from patience_app.speech.events import MicrophoneState, MicrophoneStatus, ModelState, ModelStatus
from patience_app.storage.profiles import throwaway_profile
from tests.support.sitting import DECK

# The buttons that lead to each screen.
ROUTES = {
    "menu": "menu",
    "new_game": "menu new_game",
    "deal": "menu new_game choose_deal",
    "restart": "menu more restart",
    "quit": "menu quit",
    "help": "menu help",
    "guide": "menu more guide",
    "statistics": "menu more statistics",
    "calendar": "menu more statistics calendar",
    "games": "menu games",
    "table_style": "menu settings table_style",
    "settings": "menu settings",
    "rules": "menu settings rules",
    "voice": "menu settings voice",
    "microphone": "menu settings voice microphone",
    "language": "menu settings voice language",
    "look": "menu settings look",
    "talking": "menu settings talking",
    "scanning": "menu settings scanning",
    "computer": "menu settings computer",
    "profiles": "menu more profiles",
    "profile": "menu more profiles player_Player",
    "delete": "menu more profiles player_Player delete",
    "name": "menu more profiles new_profile",
    "backups": "menu more profiles backups",
    "words": "menu more words",
    "meanings": "menu more words meanings",
    "patterns": "menu more words patterns",
    "forget_last": "menu more words forget_last",
    "forget_audio": "menu more words forget_audio",
}


def _button(s, key):
    buttons = s.view.screen.buttons if s.screen else s.view.toolbar
    return next(button for button in buttons if button.key == key.replace("player_", "player "))


def _by_label(s, button):
    s.speak(button.label, 1.0)


def _by_number(s, button):
    language = load_language(s.view.settings.language)
    s.speak(language.controls[str(button.number)][0] if button.number else button.label, 1.0)


def _by_switch(s, button):
    s.session.keys.start_scanning()
    s.scan_to(button.key)


def _by_keyboard(s, button):
    for _ in range(30):
        if s.view.focus != button.key:
            s.session.keys.step(1)
    s.session.keys.activate()


@pytest.mark.parametrize(
    ("press", "language"),
    [(_by_label, "en"), (_by_label, "nl"), (_by_number, "en"), (_by_switch, "en"), (_by_keyboard, "en")],
)
def test_every_screen_can_be_reached_and_left(sit, press, language):
    s = sit(language=language)
    for name, route in ROUTES.items():
        for key in route.split():
            press(s, _button(s, key))
        assert s.screen == name
        assert len(s.view.screen.buttons) <= MOST_BUTTONS
        for _ in route.split():
            if s.screen:
                ways_out = [b for b in s.view.screen.buttons if b.key in ("back", "no", "stop_teaching")]
                press(s, ways_out[0])
        assert s.screen is None
    assert (s.moves, s.lessons, s.view.game.deck) == ([], [], DECK)


@pytest.mark.parametrize("language", ["en", "nl"])
def test_each_language_has_every_control_and_no_phrase_means_two(language):
    controls = load_language(language).controls
    assert controls.keys() == load_language("en").controls.keys()
    phrases = [split_words(phrase) for phrases in controls.values() for phrase in phrases]
    assert len(phrases) == len(set(phrases))


def test_the_english_model_knows_every_control_word(model_folder):
    model = vosk.Model(str(model_folder))
    words = {w for phrases in load_language("en").controls.values() for p in phrases for w in split_words(p)}
    spelt_apart = {"freecell", "tripeaks"}  # As "free cell" and "tri peaks", in their other phrases.
    assert {word for word in words if model.vosk_model_find_word(word) < 0} == spelt_apart


def test_a_screen_makes_no_move_and_tells_the_recogniser_its_labels(s):
    s.say("settings", "deal")
    assert (s.moves, s.screen, s.actions) == ([], "settings", ["control", "ignore"])
    assert ("look", "and", "sound") in s.listener.expected


@pytest.mark.parametrize("control", ["new game", "restart"])
def test_giving_up_a_game_is_confirmed(s, control):
    s.move("deal")
    s.say(control, "no", control)
    s.wait(600)
    assert s.moves == ["deal"]
    s.say("yes")
    assert (s.moves, s.screen) == ([], None)
    assert (s.view.game.deck == DECK) == (control == "restart")


def test_quitting_is_confirmed(s):
    s.say("quit")
    assert not s.view.closed
    s.say("yes close patience")
    assert s.view.closed


def test_a_deal_is_chosen_by_number_with_no_keyboard(s):
    s.say("new game", "choose a deal", "add a digit", "raise last digit", "raise last digit")
    assert s.view.screen.extras == (TextField("12"),)
    s.say("play this deal")
    assert (s.view.game.number, s.view.game.deck) == (12, Klondike().shuffled(12))


def test_a_deal_that_does_not_exist_leaves_the_game_alone(s):
    s.press("new_game", "choose_deal")
    s.session.keys.edit("0x")
    s.session.keys.activate()
    assert "no such deal" in s.view.notice.text
    assert s.view.game.deck == DECK


def test_every_setting_changes_and_is_kept(sit):
    s = sit()
    for group in ("rules", "voice", "look", "talking", "scanning", "computer", "table_style", "rules,more"):
        s.press("settings", *group.split(","))
        s.press(*[button.key for button in s.view.screen.buttons if button.key in OFFERED])
    s.say("settings", "voice", "language", "two")
    s.say("instellingen", "stem", "microfoon", "webcam")
    changed = s.view.settings
    assert all(getattr(changed, name) != getattr(Settings(), name) for name in OFFERED)
    assert (s.listener.language, s.listener.device, s.profile.keeps_audio) == ("nl", "Webcam", False)
    s = sit()
    s.press("new_game", "yes")
    assert (s.view.settings, s.view.game.table.rules.draw) == (changed, 3)


def test_a_stored_value_that_is_not_on_offer_falls_back():
    assert Settings.from_stored({"draw": 7, "text_size": 150, "other": 1}) == Settings(text_size=150)
    assert Settings.from_stored({"microphone": [1], "welcomed": True}) == Settings(welcomed=True)


def test_the_welcome_comes_once(sit):
    s = sit(welcome=True)
    s.say("microphone", "webcam", "back")
    assert (s.screen, s.listener.device) == ("welcome", "Webcam")
    s.say("start playing")
    assert s.screen is None
    assert sit(welcome=True).screen is None


def test_what_can_i_say_lists_moves_that_work(s):
    s.say("what can I say")
    (rows,) = s.view.screen.extras
    s.say("back", rows.rows[0][0])
    assert s.moves == ["AS>F"]


def test_my_words_shows_meanings_patterns_and_the_curve_and_forgets(s):
    s.teach_deal("zibber")
    s.say(*["deal"] * 8, "five of hearts on six of spades", "my words", "my progress")
    (curve,) = s.view.screen.extras
    assert isinstance(curve, Curve)
    assert curve.points == ((5, 0.6), (11, 1.0))
    s.say("back", "sentence patterns")
    assert isinstance(s.view.screen.extras[0], Rows)
    s.say("back", "forget last lesson")
    assert "five of hearts on six of spades" in s.view.screen.text
    s.say("yes erase it for good")
    assert "five of hearts on six of spades" not in s.lessons
    assert s.profile.audio(s.profile.lesson_ids()[0])
    s.say("forget all audio", "yes erase it for good")
    assert not s.profile.audio(s.profile.lesson_ids()[0])
    s.say("word meanings", "forget zibber", "yes erase it for good", "back", "back")
    assert "zibber" not in s.lessons
    s.say("zibber")
    assert s.actions[-1] == "ignore"


@pytest.mark.parametrize("language", ["en", "nl"])
def test_words_not_understood_are_answered_with_a_way_to_show_the_move_by_voice(sit, language):
    s = sit(language=language)
    s.say("wibble")
    s.say(s.view.reply.text.split("“")[1].split("”")[0])
    assert s.view.choices and s.view.waiting == "wibble"


def test_a_guest_is_not_told_that_the_game_is_saved():
    with Session(throwaway_profile(), Launch(welcome=False, background=False)) as session:
        session.press("quit")
        assert "not kept" in session.view.screen.text


def test_one_stray_word_does_not_change_the_language(sit):
    s = sit(welcome=True)
    s.say("for")
    assert (s.screen, s.listener.language) == ("language", "en")


MUTED = MicrophoneStatus(MicrophoneState.NO_SIGNAL, "No sound.", "Webcam", ("Headset", "Webcam"))


def test_a_spoken_choice_of_a_dead_microphone_is_taken_back(s):
    s.say("settings", "voice", "microphone", "webcam")
    s.report(MUTED)
    assert (s.listener.device, s.profile.settings()["microphone"]) == (None, None)
    assert "the one before is back" in s.view.reply.text


def test_a_microphone_that_was_heard_from_or_chosen_by_hand_stays_when_muted(s):
    s.say("settings", "voice", "microphone", "headset", "wibble")
    s.report(MUTED)
    assert s.listener.device == "Headset"
    s.press("device Webcam")
    s.report(MUTED)
    assert s.listener.device == "Webcam"


def test_a_spoken_choice_of_a_language_with_no_model_is_taken_back(s):
    s.say("settings", "voice", "language", "two")
    assert s.listener.language == "nl"
    s.report(ModelStatus(ModelState.FAILED, "The download failed."))
    s.say("back")
    assert (s.listener.language, s.screen) == ("en", "voice")


def test_forgetting_a_word_says_how_many_lessons_would_go(s):
    s.say("five of hearts on six of spades", "ace of spades up", "deal")
    s.wait(20)
    s.press("words", "meanings", "word of")
    assert "2 of your 3" in s.view.screen.text

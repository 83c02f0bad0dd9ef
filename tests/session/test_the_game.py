import sqlite3
import threading

from patience_app.game import hints
from patience_app.game.deals import numbered_game
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.speech.events import MicrophoneState, MicrophoneStatus, ModelState, ModelStatus
from tests.support.sitting import DECK, EASY_DECK, deck_showing
from tests.support.speech import TIMEOUT


def _nearly_won():
    """One card is still face down, and the move that turns it."""
    game = Game.dealt(Klondike(), EASY_DECK)
    while hints.finishing_moves(game.table) is None:
        game = game.play(hints.safe_move(game.table))
    return game.undo(), game.moves[-1]


def test_the_game_survives_closing(sit):
    sit().move("AS>F", "deal")
    s = sit(None)
    assert (s.view.game.deck, s.moves) == (DECK, ["AS>F", "deal"])


def test_a_hint_is_shown_and_saying_it_plays_it(s):
    s.say("hint")
    hint = s.until(lambda: s.view.hint)
    s.say(s.view.reply.text.split("“")[1].split("”")[0])
    assert (s.moves, s.view.hint) == ([str(hint)], None)


def test_play_goes_on_during_a_slow_hint_and_a_stale_one_is_not_shown(sit, monkeypatch):
    s = sit(background=True)
    s.until(lambda: s.session.ready and s.listener.expected)
    go_on, found, solve = threading.Event(), threading.Event(), hints.hint

    def slow(game):
        go_on.wait(TIMEOUT)
        try:
            return solve(game)
        finally:
            found.set()

    monkeypatch.setattr(hints, "hint", slow)
    s.say("hint", "deal")
    assert (s.actions, s.moves) == (["control", "execute"], ["deal"])
    go_on.set()
    assert found.wait(TIMEOUT)
    s.wait(1)
    assert s.view.hint is None


def test_a_dead_end_is_pointed_out(sit):
    s = sit(deck_showing("9C 9D 9H 9S KC KD KH"))
    assert s.view.notice is None
    game = next(
        g for n in range(1, 20_000) if hints.no_useful_move((g := numbered_game(Klondike(3), n)).table)
    )
    s.session.start(game)
    assert "No useful move" in s.view.notice.text
    assert "new_game" in [button.key for button in s.view.toolbar]


def test_a_game_as_good_as_won_finishes_itself_and_is_counted(sit):
    game, last = _nearly_won()
    s = sit(game=game)
    s.session.move(last)
    s.wait(30)
    assert (s.view.game.table.won, s.screen, s.view.reply.tone) == (True, "won", "won")
    s.say("statistics")
    assert dict(s.view.screen.extras[0].rows)["Games won"] == "1 (100%)"
    s.say("back", "new game")
    assert (s.moves, s.screen) == ([], None)


def test_with_auto_finish_off_it_waits_to_be_asked(sit):
    game, last = _nearly_won()
    s = sit(game=game)
    s.press("settings", "rules", "auto_finish", "back", "back")
    s.session.move(last)
    s.wait(5)
    assert s.view.game.moves[-1] == last
    s.say("finish")
    s.wait(30)
    assert s.view.game.table.won


def test_undo_takes_back_auto_play_with_its_move_and_is_not_fought(sit):
    s = sit(deck_showing("AS 5H 6S TS JD 4S KC"))
    s.press("settings", "rules", "auto_play", "back", "back")
    s.say("five of hearts on six of spades")
    played = s.moves
    assert "AS>F" in played
    s.say("no")
    s.wait(5)
    assert (s.moves, s.lessons) == ([], [])
    s.say("redo")
    assert s.moves == played


def test_speech_and_clicks_keep_their_order_while_the_tutor_retrains(sit):
    s = sit(background=True)
    s.listener.expected = [
        ["five", "of", "hearts", "on", "six", "spades", "four"]
    ]  # It is told only after training.
    s.speak("five of hearts on six of spades", 0.5, "zibber", 0.5)
    s.move("deal")
    s.speak("four of spades on five of hearts", 0.5)
    s.move("AS>F")
    s.until(lambda: not s.session.busy)
    assert s.moves == ["5H>3", "deal", "4S>3", "AS>F"]


def test_the_recogniser_is_told_newly_learned_phrases(s):
    assert ("undo",) in s.listener.expected
    s.teach_deal("banana boat")
    assert ("banana", "boat") in s.listener.expected


def test_a_download_and_a_missing_microphone_are_notices_and_typing_still_plays(s):
    s.report(ModelStatus(ModelState.DOWNLOADING, "Downloading.", 0.4))
    assert (s.view.notice.progress, s.view.microphone.listening) == (0.4, False)
    s.report(
        ModelStatus(ModelState.FAILED, "No model."), MicrophoneStatus(MicrophoneState.MISSING, "Plug in.")
    )
    s.session.type("deal")
    assert (s.view.notice.text, s.moves) == ("No model. Plug in.", ["deal"])


def test_a_muted_microphone_is_a_notice_and_a_later_move_teaches_nothing(s):
    s.say("wibble")
    s.report(MicrophoneStatus(MicrophoneState.NO_SIGNAL, "No signal.", "Headset"))
    s.wait(180)
    assert (s.view.notice.text, s.view.waiting) == ("No signal.", "")
    s.move("deal")
    s.say("wibble")
    assert s.actions == ["ignore", "ignore"]


def test_a_storage_fault_is_a_notice_and_play_goes_on_after_it(s):
    other = sqlite3.connect(s.profile.path)
    other.execute("BEGIN IMMEDIATE")
    s.move("AS>F")
    assert s.view.notice
    other.close()
    s.move("deal")
    assert s.view.notice is None
    assert s.profile.load_game() == s.view.game

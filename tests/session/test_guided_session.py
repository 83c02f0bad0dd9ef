import pytest

from patience_app.game.moves import FOUNDATION
from patience_app.language.wording import card_name, describe
from patience_app.session.screens.guide import GUIDED_CONTROLS
from patience_app.session.view import Progress, ShownMove
from tests.support.stored import holding

ASIDES = {0: "now just say what you would say", 5: "is the kettle on"}


def _extra(s, kind):
    return next((extra for extra in s.view.screen.extras if isinstance(extra, kind)), None)


def _backwards(shown):
    """A private language: every word is spelt backwards."""
    move, target = shown.move, shown.table.target(shown.move)
    place = "home" if move.to == FOUNDATION else f"onto {card_name(target)}" if target else "into gap"
    words = f"{card_name(move.card)} {place}" if move.card else "flip"
    return " ".join(word[::-1] for word in words.split())


def test_it_teaches_a_blank_profile_a_private_language(sit):
    s = sit(blank=True)
    s.say("teach my words")
    for _ in range(80):
        if shown := _extra(s, ShownMove):
            s.session.type(_backwards(shown))
    assert _extra(s, Progress).label == "Control words"
    assert s.moves == []
    s.say("stop teaching")
    while s.screen:
        s.session.keys.back()
    for words in ("evif fo straeh otno xis fo sedaps", "pilf"):
        s.session.type(words)
    assert s.moves == ["5H>3", "deal"]


def test_it_teaches_control_words_and_resumes_where_it_stopped(sit):
    s = sit()
    s.say("teach my words", "control words")
    assert "undo" in s.view.screen.title
    s.say("oopsie", "oopsie", "yup", "yup", "stop teaching")
    s = sit()
    s.say("teach my words", "control words")
    assert "“no”" in s.view.screen.title
    assert _extra(s, Progress).done > 0
    s.say(*["skip"] * (len(GUIDED_CONTROLS) - 2), "start playing", "deal", "oopsie")
    assert (s.actions[-2:], s.moves) == (["execute", "control"], [])
    s.say("deal", "restart", "yup")
    assert s.moves == []


def test_the_control_being_recorded_does_not_act(s):
    s.press("guide", "teach_controls", *["skip"] * GUIDED_CONTROLS.index("sleep"))
    s.say("go to sleep")
    assert (s.view.asleep, s.view.reply.text) == (False, "Got it: “go to sleep”.")


def test_a_bad_recording_is_taken_back_and_asked_for_again(s):
    s.say("teach my words")
    shown = _extra(s, ShownMove)
    s.say("is that the door")
    s.say("record that again")
    assert _extra(s, ShownMove) == shown
    s.say("stop teaching")
    assert (s.lessons, s.screen) == ([], None)


def test_skipping_shows_another_move_and_teaches_nothing(s):
    s.say("teach my words")
    for _ in range(4):
        shown = _extra(s, ShownMove)
        s.say("skip")
        assert _extra(s, ShownMove).move != shown.move
    assert s.lessons == []


def test_a_slow_answer_is_one_lesson(s):
    s.say("teach my words")
    s.speak("that one", 3.0, "over there", 4.0)
    s.say("stop teaching", "one", "yes keep it for good")
    assert s.lessons == ["that one over there"]


@pytest.mark.parametrize("leave", [lambda s: s.wait(130), lambda s: s.say("take a break")])
def test_left_open_or_paused_it_learns_no_talk_and_goes_on_when_asked(s, leave):
    s.say("teach my words")
    shown = _extra(s, ShownMove)
    leave(s)
    s.say("did you take your tablets", "the nurse is coming", "carry on")
    assert _extra(s, ShownMove) == shown
    s.say("stop teaching")
    assert (s.lessons, s.screen) == ([], None)


def test_ordinary_answers_bear_themselves_out_and_asides_do_not(s, home):
    s.say("teach my words")
    for turn in range(12):
        shown = _extra(s, ShownMove)
        s.say(ASIDES.get(turn) or describe(shown.table, shown.move))
    s.say("control words", "lovely", "mind the cat", "oopsie", "oopsie", "stop teaching", "back")
    s.say("deal", "lovely", "now just say what you would say")
    assert s.moves == ["deal"]
    s.close()
    assert len(s.stored()) >= 9 and s.stored().count("oopsie") == 2
    assert [holding(home, word) for word in (b"just", b"kettle", b"lovely", b'cat"')] == [[]] * 4


def test_a_sentence_is_not_kept_as_a_control_word(s):
    s.say("teach my words", "control words", "the doctor rang about the results")
    assert s.lessons == []
    assert "too long" in s.view.reply.text


def test_a_player_who_cannot_say_carry_on_goes_on_with_any_one_sound(s):
    s.say("teach my words", "take a break", "mwah", "mwah", "mwah")
    s.until(lambda: s.wait(1) or s.view.focus == "resume_teaching")
    s.speak("mwah")
    assert _extra(s, ShownMove)

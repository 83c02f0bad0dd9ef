from patience_app.dialogue.reasons import card_name
from patience_app.game.moves import FOUNDATION
from patience_app.session.screens.guide import GUIDED_CONTROLS
from patience_app.session.view import Progress, ShownMove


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
    s.say("stop teaching", "evif fo straeh otno xis fo sedaps", "pilf")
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
    s.say("quit", "yup")
    assert s.view.closed


def test_the_control_being_recorded_does_not_act(s):
    s.press("guide", "teach_controls", *["skip"] * GUIDED_CONTROLS.index("sleep"))
    s.say("go to sleep")
    assert (s.view.asleep, s.lessons) == (False, ["go to sleep"])


def test_a_bad_recording_is_taken_back_and_asked_for_again(s):
    s.say("teach my words")
    shown = _extra(s, ShownMove)
    s.say("is that the door")
    assert s.lessons == ["is that the door"]
    s.say("record that again")
    assert (s.lessons, _extra(s, ShownMove)) == ([], shown)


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
    assert s.lessons == ["that one over there"]


def test_left_open_it_keeps_no_talk_and_goes_on_when_asked(s):
    s.say("teach my words")
    shown = _extra(s, ShownMove)
    s.wait(130)
    s.say("did you take your tablets", "the nurse is coming")
    assert s.lessons == []
    s.say("yes")
    assert _extra(s, ShownMove) == shown
    s.say("that one there")
    assert s.lessons == ["that one there"]


def test_a_sentence_is_not_kept_as_a_control_word(s):
    s.say("teach my words", "control words", "the doctor rang about the results")
    assert s.lessons == []
    assert "too long" in s.view.reply.text


def test_a_player_who_cannot_say_yes_goes_on_by_repeating_the_answer(s):
    s.say("teach my words")
    s.wait(130)
    s.say("that one there", "that one there")
    assert s.lessons == ["that one there"]
    assert _extra(s, ShownMove)


def test_a_repeated_answer_may_be_a_number(s):
    s.say("teach my words")
    s.wait(130)
    s.say("two", "two")
    assert (s.screen, s.lessons) == ("guide", ["two"])

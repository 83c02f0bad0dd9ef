import re
from datetime import UTC, datetime, timedelta

import pytest

from grammar_learner.examples import Utterance
from patience_app.game.moves import FOUNDATION
from patience_app.language.controls import TABLE_CONTROLS
from patience_app.language.wording import card_name, describe
from patience_app.session.view import Progress, ShownMove
from patience_app.storage.profiles import read_profile
from patience_app.teaching.word_topics import GUIDED_CONTROLS
from patience_app.understanding.decide import decide
from patience_app.understanding.situation import Offer, Situation
from tests.support.stored import holding

ASIDES = {0: "now just say what you would say", 5: "is the kettle on"}


def _extra(s, kind):
    return next((extra for extra in s.view.screen.extras if isinstance(extra, kind)), None)


def _to_the_moves(s):
    s.press("guide", "teach_moves", "skip")  # The first is a deal.


def _backwards(shown):
    """A private language: every word is spelt backwards."""
    move, target = shown.move, shown.table.target(shown.move)
    place = "home" if move.to == FOUNDATION else f"onto {card_name(target)}" if target else "into gap"
    words = f"{card_name(move.card)} {place}" if move.card else "flip"
    return " ".join(word[::-1] for word in words.split())


def test_it_teaches_a_blank_profile_a_private_language(sit):
    s = sit(blank=True)
    s.say("teach my words", "teach more moves")
    for _ in range(80):
        if shown := _extra(s, ShownMove):
            s.session.type(_backwards(shown))
    assert s.moves == []
    assert re.match(r"Typed, and counted apart: (8|9|10) of 10", s.view.screen.text)
    while s.screen:
        s.session.keys.back()
    for words in ("evif fo straeh otno xis fo sedaps", "pilf"):
        s.session.type(words)
    assert s.moves == ["5H>3", "deal"]


def test_it_teaches_control_words_and_resumes_where_it_stopped(sit):
    s = sit()
    s.say("teach my words", "control words")
    assert "“yes”" in s.view.screen.title
    s.say("yup", "yup", *["skip this one"] * 4, "oopsie", "oopsie", "stop teaching")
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
    _to_the_moves(s)
    shown = _extra(s, ShownMove)
    s.say("is that the door")
    s.say("record that again")
    assert _extra(s, ShownMove) == shown
    s.say("stop teaching")
    assert (s.lessons, s.screen) == ([], None)


def test_skipping_shows_another_move_and_teaches_nothing(s):
    _to_the_moves(s)
    for _ in range(4):
        shown = _extra(s, ShownMove)
        s.say("skip")
        assert _extra(s, ShownMove).move != shown.move
    assert s.lessons == []


def test_a_slow_answer_is_one_lesson(s):
    _to_the_moves(s)
    s.speak("that one", 3.0, "over there", 4.0)
    s.say("stop teaching", "yes")
    assert s.lessons == ["that one over there"]


@pytest.mark.parametrize("leave", [lambda s: s.wait(130), lambda s: s.say("take a break")])
def test_left_open_or_paused_it_learns_no_talk_and_goes_on_when_asked(s, leave):
    _to_the_moves(s)
    shown = _extra(s, ShownMove)
    leave(s)
    s.say("did you take your tablets", "the nurse is coming", "carry on")
    assert _extra(s, ShownMove) == shown
    s.say("stop teaching")
    assert (s.lessons, s.screen) == ([], None)


def test_ordinary_answers_bear_themselves_out_and_asides_do_not(s, home):
    _to_the_moves(s)
    for turn in range(12):
        shown = _extra(s, ShownMove)
        s.say(ASIDES.get(turn) or describe(shown.table, shown.move))
    s.say("control words", "lovely", "mind the cat", "oopsie", "oopsie", "stop teaching")
    while s.screen:
        s.session.keys.back()
    s.say("deal", "lovely", "now just say what you would say")
    assert s.moves == ["deal"]
    s.close()
    assert len(s.stored()) >= 9 and s.stored().count("oopsie") == 2
    assert [holding(home, word) for word in (b"just", b"kettle", b"lovely", b'cat"')] == [[]] * 4


def test_a_sentence_is_not_kept_as_a_control_word(s):
    s.say("teach my words", "control words", "the doctor rang about the results")
    assert s.lessons == []
    assert "too long" in s.view.reply.text


def test_a_player_who_cannot_say_carry_on_goes_on_with_their_chosen_sound(s):
    s.say("settings", "one switch", "sound as a switch", "mwah", "mwah", "mwah", "yes keep it for good")
    s.say("teach my words", "teach more moves", "take a break", "mwah", "mwah")
    s.until(lambda: s.wait(1) or s.view.focus == "resume_teaching")
    s.speak("mwah")
    assert _extra(s, ShownMove)


def test_it_explains_itself_and_any_sound_gets_past_that_unlearned(s):
    s.say("teach my words")
    assert "in your own words" in s.view.screen.text
    s.wait(130)
    s.say("is the kettle on")
    assert s.view.screen.title == "Teaching is paused"
    s.say("carry on", "mwah")
    assert _extra(s, Progress).label == "Control word 1 of 7"
    s.say("stop teaching")
    assert (s.screen, s.lessons, s.profile.sessions()) == (None, [], [])


def test_one_control_word_and_skipping_the_rest_earns_no_score(s):
    s.say("teach my words", "control words", "yes")
    s.press(*["skip"] * (len(GUIDED_CONTROLS) - 1))
    assert s.view.screen.text.startswith("No fresh command was checked")
    assert "%" not in s.view.screen.text and not s.view.screen.extras


def test_a_check_is_decided_before_its_answer_is_learned(sit):
    s = sit(blank=True)
    s.press("guide", "check")
    tutor, beforehand = s.session.app.player.tutor, {}
    offer = Offer.of(s.session.app.player.phrases(TABLE_CONTROLS))
    while shown := _extra(s, ShownMove):
        said = _backwards(shown)
        decision = decide(tutor, Situation(shown.table, offer), Utterance.typed(said))
        beforehand[said] = (decision.action, decision.moves) == ("execute", (shown.move,))
        s.session.type(said)
    (session,) = s.profile.sessions()
    assert [one.attempt.outcome == "played" for one in session.commands] == list(beforehand.values())
    right = sum(beforehand.values())
    assert 0 < right < len(beforehand) == 10
    assert s.view.screen.text == f"Typed, and counted apart: {right} of 10."
    assert session.microphone == ""


def test_words_that_keep_failing_in_a_check_are_offered_for_practice(s):
    s.press("guide")
    for _ in range(2):
        s.press("check")
        while _extra(s, ShownMove):
            s.say("king of hearts on two of hearts")
    assert "0 of 20 fresh commands at once: 0%.\nTo practise:" in s.view.screen.text
    s.say("practise this")
    assert _extra(s, Progress).label == "Practice 1 of 10"


def test_a_few_checks_give_a_count_and_no_advice_and_are_kept_with_their_date_and_microphone(s):
    s.press("guide", "check")
    for _ in range(2):
        shown = _extra(s, ShownMove)
        s.say(describe(shown.table, shown.move))
    s.say("wibble", "stop teaching")
    text = s.view.screen.text
    assert text.startswith("I understood 2 of 3 fresh commands at once. That is too few") and "%" not in text
    assert "To practise" not in text
    s.press("start")
    s.say("my words", "my sessions")
    ((when, result),) = s.view.screen.extras[0].rows
    assert result == "Check: 2 of 3"
    s.close()
    with read_profile("Player") as profile:
        (session,) = profile.sessions()
    assert (session.microphone, session.commands[0].speech_model) == ("Headset", "stand-in")
    assert when == f"{session.at:%Y-%m-%d %H:%M}"
    assert abs(datetime.now(UTC) - session.at) < timedelta(hours=1)


def test_the_same_word_for_three_prompts_pauses_it(s):
    s.say("teach my words", "check my words", *["hello"] * 3)
    assert (s.view.screen.title, s.profile.sessions()) == ("Teaching is paused", [])


def test_an_answer_that_is_taken_back_leaves_no_session(s):
    s.say("teach my words", "check my words", "is that the door")
    assert s.profile.sessions() == []  # It may be anybody, until a button shows that the player is there.
    s.say("record that again")
    assert (s.profile.sessions(), s.profile.command_log()) == ([], [])
    s.say("wibble")
    assert [len(session.commands) for session in s.profile.sessions()] == [1]


def test_a_skipped_check_is_made_up_for(s):
    s.press("guide", "check", "skip")
    assert _extra(s, Progress).label == "Check 2 of 11"

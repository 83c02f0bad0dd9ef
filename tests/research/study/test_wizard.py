import pytest

from grammar_learner.examples import Utterance
from patience_app.game.moves import DEAL
from patience_app.release import program
from patience_app.research.study.messages import Charge
from patience_app.research.study.visit import Mark
from patience_app.speech.heard import Heard


def test_the_wizard_makes_the_moves_and_each_is_paired_with_its_utterance(start):
    s = start(blank=False).agree()
    s.say("five of hearts on six of spades")
    assert s.moves == []  # The learner understood, and left it to the wizard.
    assert str(s.seen.choices[0].move) == "5H>3"
    s.wizard(1)
    s.say("wibble")
    s.wizard("d")
    assert s.moves == ["5H>3", "deal"] and s.seen.game == s.view.game
    assert s.pairs() == [("five of hearts on six of spades", "5H>3"), ("wibble", "deal")]
    assert s.lessons == ["five of hearts on six of spades", "wibble"]
    visit = s.visit()
    assert [said.lesson for said in visit.said] == s.profile.lesson_ids()
    assert [moved.by for moved in visit.moves] == ["wizard"] * 2
    assert [said.guess.action == "execute" for said in visit.said] == [True, False]  # Before it was taught.


def test_the_participant_sees_no_sign_of_a_wizard(s):
    views = [s.view]
    s.speak("wibble")
    views.append(s.view)
    s.wizard("5H>3", "h")
    views.append(s.view)
    s.disconnect()
    views.append(s.view)
    for view in views:
        assert not (view.partial or view.transcript or view.waiting or view.notice or view.choices)
        assert not any(word in repr(view).lower() for word in ("wizard", "console", s.link.code.lower()))


def test_a_move_made_before_the_speaker_has_finished_waits_for_their_words(s):
    s.say("earlier talk")
    began = s.now
    s.begin_speaking()
    s.wait(1.0)
    s.wizard("5H>3")
    s.wait(1.0)
    assert s.moves == []
    s.report(Heard(Utterance.typed("red on black"), bytes(3200), began, s.now))
    assert s.pairs() == [("earlier talk", ""), ("red on black", "5H>3")]


def test_a_move_waits_for_words_that_were_reported_during_a_decision(s):
    def runner(job):
        s.listener.events, later[:] = [*s.listener.events, *later], []
        s.session.listen_meanwhile()
        return job()

    earlier = s.heard("earlier talk")
    s.wait(4.0)
    began = s.now
    s.begin_speaking()
    s.wait(1.0)
    s.wizard("5H>3")
    later = [Heard(Utterance.typed("red on black"), bytes(3200), began, s.now)]
    with s.session.deciding_with(runner):
        s.report(earlier)
    assert (later, s.moves) == ([], [])
    s.report()
    assert s.pairs() == [("earlier talk", ""), ("red on black", "5H>3")]


def test_a_move_does_not_wait_for_speech_that_has_only_just_begun(s):
    s.say("red on black")
    s.begin_speaking()
    s.wizard("5H>3")
    assert s.pairs() == [("red on black", "5H>3")]


def test_a_wizard_who_is_behind_pairs_each_move_with_its_own_command(start):
    s = start(blank=False).agree()
    s.say("ace of spades to the foundation", "five of hearts on six of spades", "hmm")
    s.wizard("AS>F", "5H>3")
    assert [move for _, move in s.pairs()] == ["AS>F", "5H>3", ""]


def test_a_slow_command_is_one_utterance_and_a_late_tail_can_be_joined(s):
    s.speak("put the", 2.0, "red one", 0.5)
    assert s.seen.scene.hearing == "put the red one"
    s.wizard("5H>3")
    s.say("over there")
    s.wizard("j")
    assert s.pairs() == [("put the red one over there", "5H>3")]
    assert s.lessons == ["put the red one over there"]


def test_talk_and_mistakes_are_marked_and_teach_nothing(s):
    s.say("nice weather")
    s.wizard("t", "d")
    s.say("king on queen")
    s.wizard("KC>5", "e")
    assert s.view.reply.tone == "refused"
    s.say("oh dear")
    s.wizard("d", "t")
    assert s.pairs() == [("nice weather", "talk"), ("king on queen", "mistake"), ("oh dear", "talk")]
    assert (s.moves, s.lessons) == (["deal", "deal"], [])


def test_a_misunderstanding_takes_the_move_back_and_the_right_one_teaches(s):
    s.say("red on black")
    s.wizard("TS>5", "m")
    assert (s.moves, s.lessons) == ([], [])
    s.wizard("5H>3")
    visit, (lesson,) = s.visit(), s.profile.lessons().values()
    assert [(str(m.move), m.undone, m.said) for m in visit.moves] == [
        ("TS>5", True, None),
        ("5H>3", False, 1),
    ]
    assert visit.said[0].mark is Mark.MISUNDERSTANDING and lesson.frame == visit.moves[1].frame


def test_the_last_move_can_be_paired_again_or_not_at_all(s):
    s.say("red on black", "is there tea")
    s.wizard("5H>3")
    assert s.lessons == ["is there tea"]
    s.select("red on black")
    s.wizard("p")
    assert (s.pairs(), s.lessons) == ([("red on black", "5H>3"), ("is there tea", "")], ["red on black"])
    s.wizard("u")
    assert (s.pairs()[0], s.lessons, s.moves) == (("red on black", ""), [], ["5H>3"])


def test_a_spoken_undo_withdraws_the_lesson_and_redo_restores_it(s):
    s.say("flip")
    s.wizard("d")
    s.say("undo")
    assert (s.moves, s.lessons) == ([], [])
    s.say("redo")
    assert (s.moves, s.lessons) == (["deal"], ["flip"])
    assert s.visit().games[0].moves == (DEAL,)


def test_the_learner_plays_what_the_wizard_taught_until_the_wizard_takes_over_again(s):
    for _ in range(2):
        s.say("flip")
        s.wizard("d")
    s.wizard("h")
    s.say("flip")
    assert s.seen.scene.charge is Charge.LEARNER and len(s.moves) == 3
    s.wizard("h")
    s.say("flip")
    visit = s.visit()
    assert [moved.by for moved in visit.moves] == ["wizard", "wizard", "learner"]
    assert s.pairs() == [("flip", "deal")] * 3 + [("flip", "")]
    assert [said.lesson for said in visit.said] == [*s.profile.lesson_ids(), None]
    assert [e.detail for e in visit.events if e.kind == "charge"] == ["wizard", "learner", "wizard"]


def test_the_wizard_corrects_the_learner_and_only_the_correction_is_kept(start):
    s = start(blank=False).agree()
    s.wizard("h")
    s.say("five of hearts on six of spades")
    s.wizard("m", "TS>5")
    assert s.moves == ["TS>5"] and not s.view.waiting
    assert [lesson.frame for lesson in s.profile.lessons().values()] == [s.visit().moves[1].frame]


def test_a_command_played_early_is_recorded_whole(start):
    s = start(blank=False).agree()
    s.wizard("h")
    s.go_on(s.lull_after("ace of spades to the foundation"), "please")
    s.wait(4.0)
    assert s.pairs() == [("ace of spades to the foundation please", "AS>F")]
    assert [s.visit().said[0].lesson] == s.profile.lesson_ids()


def test_an_order_about_an_earlier_table_is_refused(s):
    assert s.seen.game.moves == ()
    s.move("deal")
    s.console.press("d")
    s.await_order()
    assert s.moves == ["deal"] and "table had changed" in s.seen.note
    assert s.visit().moves[0].by == "participant"


def test_the_learner_stands_in_while_the_console_is_away(start):
    s = start(blank=False).agree()
    s.disconnect()
    s.say("five of hearts on six of spades")
    assert s.connect().game == s.view.game
    s.say("ace of spades to the foundation")
    visit = s.visit()
    assert [(str(moved.move), moved.by) for moved in visit.moves] == [("5H>3", "learner")]
    assert [e.detail for e in visit.events if e.kind == "console"] == ["connected", "lost", "connected"]
    assert visit.gaps == ()


def test_deals_follow_from_the_seed_and_the_visit_and_go_on_after_a_restart(start):
    def deals(name, more):
        s = start(name, deck=None).agree()
        for _ in range(more):
            s.console.press("n")
            s.wizard("n")
        return [game.number for game in s.visit().games]

    first = deals("P1", 2)
    assert len(set(first)) == 3
    assert deals("P2", 1) + deals("P2", 0) == first


def test_a_carer_teaches_an_ordinary_profile_and_no_talk_reaches_the_disk(start, home):
    s = start("Anna", plan=None)
    s.say("yes", "yeah")
    assert not s.view.sharing.on
    s.say("yes i give my consent")
    assert s.view.sharing.on and s.seen.scene.charge is Charge.LEARNER
    s.say("my bank password", "flip")
    assert s.view.waiting == "flip"
    s.select("flip")
    s.wizard("d")
    s.say("flip")
    assert (s.moves, s.lessons) == (["deal", "deal"], ["flip", "flip"])
    assert tuple(entry.move for entry in s.profile.entries()) == s.profile.history()[0][1]

    s.say("that password again")
    s.wizard("d")
    s.say("stop listening")
    asleep = s.now
    s.say("a secret")
    s.wizard("d")
    assert len(s.moves) == 3 and not s.view.sharing.on and "secret" not in repr(s.seen)
    assert s.sound and max(int.from_bytes(block[:2], "little") for block in s.sound) < asleep * 100

    s.disconnect()
    assert s.link.code in s.view.notice.text
    s.close()
    assert not (home / "participants").exists()
    assert not any(b"password" in file.read_bytes() for file in home.rglob("*") if file.is_file())


def test_a_carer_hears_nothing_until_the_player_agrees_and_a_no_ends_the_link(start):
    s = start("Anna", plan=None, blank=False)
    s.say("a secret", "menu", "go back")
    s.wizard("d")
    assert s.view.screen.title == "May your carer listen?" and not s.view.sharing.on
    assert (s.moves, s.sound, s.seen.scene.lines) == ([], [], ())

    s.say("no")
    s.until(lambda: s.end.contact.trouble and not s.view.sharing)
    s.say("five of hearts on six of spades")
    assert (s.moves, s.sound, s.view.notice) == (["5H>3"], [], None)
    assert s.end.contact.game.moves == ()


@pytest.mark.parametrize("words", ["wibble", "ace of spades on ten of spades", "the five"])
def test_nothing_that_was_heard_stays_on_the_screen_when_the_console_returns(start, words):
    s = start(blank=False).agree()
    toolbar = s.view.toolbar
    s.disconnect()
    s.say(words)
    assert not s.view.waiting
    s.connect()
    view = s.view
    assert not (view.waiting or view.transcript or view.choices or view.reply.text)
    assert view.toolbar == toolbar
    s.wizard("5H>3")
    assert (s.pairs(), s.lessons) == ([(words, "5H>3")], [words])


@pytest.mark.parametrize("key", "temj")
@pytest.mark.parametrize("remark", ["i think i am stuck", "hint"])
def test_a_key_after_a_move_falls_on_the_new_remark_even_if_that_worked_a_button(start, key, remark):
    s = start(blank=False).agree()
    s.say("put the")
    s.say("red on black")
    s.wizard("5H>3")
    s.say(remark)
    s.wizard(key)
    _, command, latest = s.visit().said
    assert latest.control and latest.mark == {"t": "talk", "e": "mistake", "m": "misunderstanding"}.get(key)
    assert (str(command.moved.move), command.mark, s.moves) == ("5H>3", None, ["5H>3"])
    assert "red on black" in s.lessons


@pytest.mark.parametrize("key", "temj")
def test_a_key_for_a_remark_that_has_no_line_yet_leaves_the_command_alone(s, key):
    s.say("red on black")
    s.wizard("5H>3")
    s.wait(1.0)
    s.begin_speaking()
    s.wizard(key)
    assert (s.pairs(), s.moves) == ([("red on black", "5H>3")], ["5H>3"])
    assert "no line yet" in s.seen.note


def test_a_visit_records_the_program_and_the_speech_model(start, monkeypatch):
    monkeypatch.setenv("PATIENCE_MODEL", "models/my-own-model")
    events = {event.kind: event.detail for event in start().agree().visit().events}
    assert (events["program"], events["speech model"]) == (program(), "my-own-model")

import sqlite3
import stat
from contextlib import closing
from datetime import timedelta

import numpy as np
import pytest

from patience_app.errors import PatienceError
from patience_app.research.study.consent import our_terms, read_screen_text
from patience_app.research.study.record import Record
from patience_app.research.study.visit import Condition, Consent, next_number
from patience_app.session.protected_questions import OPEN_FOR
from patience_app.speech.audio import RATE
from tests.support.speech import wait_for
from tests.support.study import PLAN


def moments(s, start=0.0, end=None):
    """When each recorded sample was made. Zero is silence."""
    with Record(s.participant) as record:
        return np.frombuffer(record.audio(record.visits()[-1], start, end), "<i2") / 100


def test_nothing_is_kept_or_sent_before_consent(start):
    s = start()
    s.say("hello there", "yes", "new game", "teach my words")
    s.wizard("d")
    s.move("deal")
    s.say("start recording", "no")
    assert s.screen == "welcome" and not s.view.sharing.on
    assert (s.moves, s.lessons, s.sound, s.seen.scene.lines) == ([], [], [], ())
    s.say("no", "yes close patience")
    assert s.view.closed
    s.close()
    with Record(s.participant) as record:
        assert record.visits() == [] and record.db["audio"].count == 0


def test_consent_the_plan_and_the_sign_of_recording(s):
    visit = s.visit()
    assert (visit.plan, visit.consent) == (PLAN, Consent(our_terms(PLAN.condition), "voice"))
    assert s.view.sharing.on and s.view.sharing.text == "Recording"
    s.say("menu")
    assert s.view.sharing.on
    assert not {"profiles", "words"} & {button.key for button in s.view.screen.buttons}


def test_one_switch_can_agree_pause_resume_and_stop(start):
    s = start()
    s.session.keys.switch()
    s.session.keys.switch()
    s.scan_to("record")
    assert s.view.focus == "no"  # A bounce cannot agree.
    s.scan_to("yes", "yes", "yes", "pause_recording")
    assert s.screen == "paused" and s.visit().consent.by == "switch"
    s.scan_to("record", "yes", "yes", "yes")
    assert s.view.sharing.on
    s.scan_to("pause_recording", "withdraw", "yes", "yes", "yes")
    assert s.view.closed and s.session.withdrew


def test_utterances_and_moves_are_on_the_clock_of_the_audio(s):
    s.unplug_for(3.0)
    s.wait(1.0)
    spoken = s.now
    s.say("flip it")
    moved = s.now
    s.wizard("d")
    s.wait(1.0)
    s.close()
    visit = s.visit()
    (said,), (gap,) = visit.said, visit.gaps
    assert moments(s, said.began, said.ended)[[0, -1]] == pytest.approx([spoken, spoken + 0.6], abs=0.06)
    assert moments(s, said.moved.time)[0] == pytest.approx(moved, abs=0.1)
    assert (gap.cause, gap.ended - gap.began) == ("no microphone", pytest.approx(3.0, abs=0.03))
    assert visit.closed and np.count_nonzero(moments(s) == 0) == round((gap.ended - gap.began) * RATE)


@pytest.mark.parametrize("stop", ["pause recording", "stop listening"])
def test_a_pause_is_a_marked_gap_that_nobody_hears(s, stop):
    s.speak(stop)
    paused = s.now
    s.speak("a private word")
    assert not s.view.sharing.on and "private" not in repr(s.seen)
    s.say("yes", "one", "no", "go back", "no")
    s.wizard("d")
    s.speak("resume recording", 1.0, "yes i give my consent")
    resumed = s.now
    s.say("flip")
    assert s.view.sharing.on and s.moves == []
    wait_for(lambda: int.from_bytes(s.sound[-1][:2], "little") > resumed * 100)
    s.close()
    sent = np.frombuffer(b"".join(s.sound), "<i2") / 100
    for times in (moments(s), sent):
        assert not ((times > paused + 0.01) & (times < resumed - 0.01)).any() and times.max() > resumed
    (gap,) = s.visit().gaps
    assert (gap.cause, gap.ended - gap.began) == ("paused", pytest.approx(resumed - paused, abs=0.06))
    assert [words for words, _ in s.pairs()] == [stop, "flip"]


@pytest.mark.parametrize("stray", ["one", "four"])
def test_talk_during_a_pause_neither_resumes_nor_erases(s, stray):
    s.say("pause recording", stray)
    assert s.screen != "paused"
    s.say("shall I come on tuesday", "that would be lovely", "yes")
    s.wait(OPEN_FOR)
    assert s.screen == "paused" and not (s.view.sharing.on or s.session.withdrew)


def test_a_visit_that_was_killed_today_keeps_its_number(s):
    killed = s.visit()
    today = killed.started.astimezone().date()
    assert (next_number([killed], today), next_number([killed], today + timedelta(1))) == (1, 2)
    s.close()
    assert (next_number([], today), next_number([s.visit()], today)) == (1, 2)


def test_moves_stay_on_the_audios_clock_after_a_device_has_dropped_samples(s):
    s.listener.receive = lambda time, audio, receive=s.listener.receive: receive(time - 2.0, audio)
    s.listener.clock = lambda: s.now - 2.0
    s.unplug_for(2.0)
    s.wait(1.0)
    moved = s.now
    s.move("deal")
    s.wait(1.0)
    s.close()
    assert moments(s, s.visit().moves[0].time)[0] == pytest.approx(moved, abs=0.06)


def test_pausing_works_from_any_screen_and_with_no_console(s):
    s.disconnect()
    s.say("settings", "stop recording")
    assert s.screen == "paused"
    s.say("quit", "yes close patience")
    assert s.view.closed and not s.session.withdrew


def test_audio_is_saved_while_the_window_is_stalled(s):
    before = s.now
    s.listener.receive(s.now, bytes(2 * RATE))
    wait_for(lambda: s.visit().seconds > 4.9, "the audio")
    assert s.now == before and not s.visit().closed


def test_a_full_disk_pauses_the_recording_and_loses_nothing(s):
    db = s.session._record.db
    db.execute("PRAGMA query_only = ON")
    s.speak("flip")
    s.wizard("d")
    s.wait(0.5)
    assert s.screen == "paused" and "read-only" in s.view.notice.text
    db.execute("PRAGMA query_only = OFF")
    s.say("resume recording", "yes i give my consent")
    assert s.view.sharing.on and s.view.notice is None
    s.close()
    assert s.pairs() == [("flip", "deal")] and [gap.cause for gap in s.visit().gaps] == ["disk fault"]


def test_only_the_user_can_read_a_record(s):
    paths = [s.participant.path.parent, s.participant.path, *s.participant.path.iterdir()]
    assert [path for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_a_busy_newer_or_damaged_record_is_refused_and_left_alone(s):
    with pytest.raises(PatienceError, match="open in another copy"):
        Record(s.participant, writable=True)
    s.close()
    with closing(sqlite3.connect(s.participant.database)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(PatienceError, match="newer Patience"):
        Record(s.participant, writable=True)
    s.participant.database.write_bytes(b"rubbish" * 1000)
    with pytest.raises(PatienceError, match="record is damaged"):
        Record(s.participant, writable=True)
    assert s.participant.database.read_bytes() == b"rubbish" * 1000


def test_consent_text_fits_the_condition_or_comes_from_a_file(tmp_path):
    assert "person" in our_terms(Condition.TOLD)
    assert "person" not in our_terms(Condition.NOT_TOLD)
    file = tmp_path / "consent.txt"
    file.write_bytes("\ufeffWe record.\r\n\r\nYou may stop.\r\n".encode())
    assert read_screen_text(file) == "We record.\nYou may stop."
    file.write_text("You\xa0may\tstop.\0", encoding="utf-8")  # The first would never wrap, nor the last draw.
    assert read_screen_text(file) == "You may stop."
    for unfit in (b"", b"word " * 1000, b"\xff\xfe"):
        file.write_bytes(unfit)
        with pytest.raises(PatienceError, match=r"consent\.txt"):
            read_screen_text(file)

"""The format files were written by earlier versions, and are never made again: later ones read them."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from grammar_learner.examples import Example, Hypothesis, Origin, Trial, Utterance
from grammar_learner.frames import Frame
from patience_app.game.deals import numbered_game
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import DEAL
from patience_app.storage import database, schema
from patience_app.storage.backups import back_up_profile, recover_profile, restore_profile
from patience_app.storage.commands import Attempt, Outcome, SessionKind
from patience_app.storage.corrections import Correction
from patience_app.storage.faults import ProfileDamaged
from patience_app.storage.games import Statistics
from patience_app.storage.lessons import Entry
from patience_app.storage.profiles import open_profile, read_profile
from patience_app.storage.roster import glimpse
from tests.support.stored import contents, install, play

FIXTURE = Path(__file__).with_name("format-1.db")
# Deal 3 won; deal 7 dealt from three times, restarted, dealt from twice and left; deal 8 in progress.
GAMES = FIXTURE.with_name("format-1-games.db")


def test_the_first_format_still_reads(bring_in):
    bring_in(FIXTURE.name, "Zoë")
    heard = (Hypothesis(("read", "five"), "open", 0.75), Hypothesis(("red", "five"), "open", 0.25))
    said = Utterance((Hypothesis(("red", "five")), *heard))
    frame, trial = Frame.of("movecard", from_value=5), Trial(("open",), ((-1.0, -2.0),))
    with open_profile("Zoë") as profile:
        assert profile.lessons() == {1: Example(said, frame, Origin.SHOWN, ("I_FS", "I_FV"), trial)}
        assert profile.lessons()[1].utterance.sound.tolist() == [[0.5, -1], [2, 4]]
        assert profile.audio(1) == bytes(range(64))
        assert profile.load_game() == numbered_game(Klondike(3), 7).play_all([DEAL] * 2).undo()
        correction = Correction("Red five!", ("I_FS", "I_FV"))
        assert profile.entries() == [Entry(1, Utterance(heard), frame, correction, 1, True)]
        assert profile.history() == [(numbered_game(Klondike(3), 7).play(DEAL), (1,))]
        assert (profile.commands(), profile.keeps_audio) == (["asked"], False)


def test_the_games_of_the_first_format_carry_on(home):
    folder = install(home, GAMES, "Ann")
    game, left = (
        numbered_game(Klondike(), 8).play_all([DEAL] * 4).undo(),
        numbered_game(Klondike(3), 7).play_all([DEAL] * 2),
    )
    assert glimpse("Ann") == ({"language": "nl"}, game)
    for opener, version in ((read_profile, 1), (open_profile, schema.VERSION)):
        with opener("Ann") as profile:
            assert (profile.load_game(), profile.previous_game()) == (game, left)
            assert profile.statistics() == Statistics(2, 1, 0, 1, 109)
            assert [len(played.logged) for played in profile.history()] == [109, 3, 2, 3]
        assert database.check(folder.database) == version
    assert list(map(database.check, folder.backups())) == [1]
    with open_profile("Ann") as profile:
        play(profile, profile.return_to_previous_game().undo(), DEAL, DEAL)
        assert [len(played.logged) for played in profile.history()] == [109, 3, 3, 3]
        assert profile.previous_game() == game


@pytest.fixture(params=["in place", "as a backup"])
def bring_in(request, home):
    def bring(name, player="Ann"):
        file = FIXTURE.with_name(name)
        return install(home, file, player) if request.param == "in place" else restore_profile(file)

    return bring


def test_the_second_format_keeps_its_commands_and_gains_sessions(bring_in):
    bring_in("format-2.db")
    for opener in (read_profile, open_profile):
        with opener("Ann") as profile:
            assert profile.commands() == ["missed", "asked", "played", "played"]
            assert profile.command_log()[0].at == datetime(2027, 1, 1, 5, 54, 45, tzinfo=UTC)
            assert ([one.words for one in profile.listing()][:2], profile.sessions()) == (["zibber"] * 2, [])
    with open_profile("Ann") as profile:
        attempt = Attempt(Outcome.ASKED, Frame("dealcard"), session=profile.begin_session(SessionKind.GUIDED))
        assert profile.log_command(attempt, lesson=1) == 5
    restore_profile(back_up_profile("Ann"), "Copy")
    with open_profile("Copy") as profile:
        assert [one.attempt for session in profile.sessions() for one in session.commands] == [attempt]
        profile.forget_lessons([1])
        assert (len(profile.commands()), profile.sessions()) == (4, [])


def test_a_damaged_profile_of_the_first_format_is_not_migrated(home):
    folder = install(home, GAMES, "Ann")
    with closing(sqlite3.connect(folder.database)) as db:
        db.execute("ALTER TABLE moves RENAME undone TO undxne")
    before = contents(home)
    with pytest.raises(ProfileDamaged):
        open_profile("Ann")
    assert contents(home) == before
    assert "starts afresh" in recover_profile("Ann")


def test_the_third_format_tells_typing_from_speech_wherever_a_lesson_does(bring_in):
    """Made by version 0.2.0. The third command was typed and has no lesson; the fourth has a transcript."""
    bring_in("format-3.db")
    for opener in (read_profile, open_profile):
        with opener("Ann") as profile:
            given = [one.attempt.given for one in profile.command_log()]
            assert given == ["typed", "spoken", "unknown", "spoken", "spoken", "spoken", "typed"]
            (session,) = profile.sessions()
            assert (len(session.commands), session.microphone, session.note) == (4, "", "")
            assert (len(profile.lessons()), profile.entries()[2].correction.by) == (6, "Bo")
    with open_profile("Ann") as profile:
        profile.set_label("controls deal", [2], "twist")
        profile.set_note(session.id, "Tired.")
    with read_profile("Ann") as profile:
        assert (profile.labels(), profile.sessions()[0].note) == ({(2, "controls deal"): "twist"}, "Tired.")

import os
import sqlite3
import stat
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grammar_learner.examples import Example, Hypothesis, Origin, Trial, Utterance
from grammar_learner.frames import Frame
from patience_app.game.deals import numbered_game, winnable_deals
from patience_app.game.games.klondike import Klondike
from patience_app.game.games.klondike.solver import solve
from patience_app.game.moves import DEAL
from patience_app.storage import profile as profile_module
from patience_app.storage.backups import back_up_profile
from patience_app.storage.commands import Attempt, Outcome
from patience_app.storage.games import Statistics
from patience_app.storage.profiles import open_profile, throwaway_profile
from tests.support.stored import lesson, noise
from tests.support.tables import games

seeded = settings(derandomize=True, deadline=None, max_examples=40)
texts = st.lists(st.text(max_size=8), max_size=4).map(tuple)
scores = st.lists(st.floats(allow_nan=False), max_size=3).map(tuple)
guesses = st.lists(st.builds(Hypothesis, texts, st.text(max_size=8), st.floats(0, 1)), max_size=3).map(tuple)
examples = st.builds(
    Example,
    st.builds(Utterance, guesses, st.none()),
    st.builds(Frame.of, st.text(max_size=8), value=st.text(max_size=8), column=st.none() | st.integers(1, 7)),
    st.sampled_from(Origin),
    st.none() | texts,
    st.none() | st.builds(Trial, texts, st.lists(scores, max_size=3).map(tuple)),
)


@seeded
@given(examples)
def test_any_lesson_comes_back_as_it_went_in(example):
    if example.tags is not None:  # There is one for each word.
        words = example.utterance.words
        example = replace(example, tags=(*example.tags, *words)[: len(words)])
    with throwaway_profile() as profile:
        number = profile.add_lesson(example, None)
        assert profile.lessons() == {number: example}
        for guess in example.utterance.hypotheses:
            assert all(profile.lessons_with_word(word) == [number] for word in guess.words)


def test_everything_survives_closing():
    spoken, game = lesson("flip it", seed=1), numbered_game(Klondike(3), 7).play_all([DEAL] * 3).undo()
    with open_profile("Ann") as profile:
        number = profile.add_lesson(spoken, noise(1))
        profile.save_game(game)
        profile.save_model(b"\0model")
        profile.set_setting("pause", [1.5, "é"])
        profile.log_command(Attempt(Outcome.ASKED))
    with open_profile("Ann") as profile:
        sound = profile.lessons()[number].utterance.sound
        assert sound.dtype == np.float32
        assert np.array_equal(sound, spoken.utterance.sound)
        assert profile.audio(number) == noise(1)
        assert profile.load_game() == game
        assert profile.load_model() == b"\0model"
        assert profile.settings() == {"pause": [1.5, "é"]}
        assert profile.commands() == ["asked"]


def test_the_file_reads_plainly_in_any_sqlite_tool():
    with open_profile("Ann") as profile, closing(sqlite3.connect(profile.path)) as db:
        profile.add_lesson(lesson("'); drop table lessons"), None)
        profile.save_game(numbered_game(Klondike(), 7))
        profile.log_move(DEAL, Frame.of("movecard", from_value=5), "voice")
        assert db.execute("SELECT words, frame, origin FROM lessons").fetchall() == [
            ("'); drop table lessons", "dealcard", "confirmed")
        ]
        assert db.execute("SELECT game, move, slots, made_by FROM moves").fetchall() == [
            (1, "deal", '{"from_value":"5"}', "voice")
        ]
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_ids_are_never_reused_and_words_match_whole():
    with throwaway_profile() as profile:
        first, second, third = (profile.add_lesson(lesson(text), None) for text in ("ten", "often", "ten"))
        profile.remove_lesson(third)
        fourth = profile.add_lesson(lesson("next"), None)
        assert fourth > third
        assert profile.lesson_ids(after=first) == [second, fourth]
        assert list(profile.lessons([fourth, third, first])) == [first, fourth]
        assert profile.lessons([]) == {}
        assert profile.lessons_with_word("ten") == [first]
        assert profile.lessons_with_word("words") == profile.lessons_with_word("%") == []


def test_grouped_writes_are_saved_together_or_not_at_all():
    with open_profile("Ann") as profile:
        with pytest.raises(KeyboardInterrupt), profile.atomic():
            profile.add_lesson(lesson("flip", 1), noise(1))
            profile.save_game(numbered_game(Klondike(), 1))
            raise KeyboardInterrupt
        assert (profile.lessons(), profile.load_game()) == ({}, None)


def test_a_spoilt_model_or_game_reads_as_none():
    with open_profile("Ann") as profile, closing(sqlite3.connect(profile.path)) as db:
        profile.save_model(b"model")
        profile.save_game(numbered_game(Klondike(), 1))
        db.executescript("UPDATE model SET blob = x'00'; UPDATE games SET moves = 'KS>F'")
        assert profile.load_model() is profile.load_game() is None


@pytest.mark.skipif(os.name != "posix", reason="Windows has no file modes")
def test_only_the_user_can_read_any_file(home):
    umask = os.umask(0)
    try:
        with open_profile("Ann") as profile:
            profile.add_lesson(lesson("flip"), noise(1))
            profile.forget_audio()
            back_up_profile("Ann")
            modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in [home, *home.rglob("*")]}
    finally:
        os.umask(umask)
    assert {"profile.db-wal", "profile.db-shm", "backups"} <= modes.keys()
    assert set(modes.values()) == {0o600, 0o700}


def test_a_throwaway_profile_leaves_nothing(home):
    with throwaway_profile() as profile:
        profile.forget_lessons([profile.add_lesson(lesson("flip", 1), noise(1))])
        assert profile.lessons() == {}
    assert not home.exists()


def test_pruning_drops_the_oldest_recordings_that_teach_least(monkeypatch):
    monkeypatch.setattr(profile_module, "RECORDING_BYTES", 50_000)  # Room for three.
    with throwaway_profile() as profile:
        ids = [profile.add_lesson(lesson("flip", seed), noise(seed)) for seed in range(8)]
        profile.prune_audio(keep_ids=ids[:1])
        heard = [number for number, kept in profile.lessons().items() if kept.utterance.sound is not None]
        assert [number for number in ids if profile.audio(number)] == heard == [ids[0], *ids[-2:]]
        assert profile.lesson_ids() == ids

        monkeypatch.setattr(profile_module, "RECORDING_BYTES", 20_000)
        profile.prune_audio(keep_ids=ids)
        assert [number for number in ids if profile.audio(number)] == ids[-1:]


def test_a_move_costs_the_database_no_more_steps_in_a_large_profile():
    def steps(size):
        with throwaway_profile() as profile:
            for number in range(size):
                profile.add_lesson(lesson("flip", 0), None)
                profile.save_game(numbered_game(Klondike(), number + 1))
                profile.log_move(DEAL, Frame("dealcard"), "voice")
                profile.log_command(Attempt(Outcome.PLAYED))
            counted = []
            profile._db.conn.set_progress_handler(lambda: counted.append(1), 1)
            newest = profile.add_lesson(lesson("flip", 0), noise(0))
            profile.lessons(profile.lesson_ids(after=newest - 1))
            profile.remove_lesson(newest)
            profile.save_game(numbered_game(Klondike(), size).play(DEAL))
            profile.log_move(DEAL, Frame("dealcard"), "voice")
            profile.log_command(Attempt(Outcome.PLAYED))
            return len(counted)

    assert 0 < steps(500) <= steps(5)


@seeded
@given(games(), st.integers(0, 5))
def test_any_game_comes_back_with_its_undo_and_redo(game, undos):
    for _ in range(undos):
        game = game.undo()
    with throwaway_profile() as profile:
        profile.save_game(game)
        assert profile.load_game() == game


def test_statistics_follow_the_games_saved():
    deals = [numbered_game(Klondike(), number) for number in list(winnable_deals(Klondike()))[:3]]
    wins = [deal.play_all(solve(deal.table, 5000)) for deal in deals]
    with throwaway_profile() as profile:

        def after(*saved):
            for game in saved:
                profile.save_game(game)
            return profile.statistics()

        # Neither a deal that was only looked at nor the game in progress counts, restarted or not.
        assert after(deals[1], deals[0].play(DEAL), deals[0]) == Statistics(0, 0, 0, 0, None)
        assert after(wins[0], wins[0].undo(), wins[0]) == Statistics(1, 1, 1, 1, len(wins[0].moves))
        assert after(deals[0], wins[0]).streak == 2
        assert after(deals[1].play(DEAL), deals[2]) == Statistics(3, 2, 0, 2, len(wins[0].moves))
        assert after(wins[2]) == Statistics(4, 3, 1, 2, min(len(wins[0].moves), len(wins[2].moves)))

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grammar_learner.frames import Frame
from patience_app.errors import PatienceError
from patience_app.game.deals import numbered_game
from patience_app.game.games.klondike import Klondike
from patience_app.game.games.klondike.solver import solve
from patience_app.game.moves import DEAL
from patience_app.storage.corrections import Correction
from patience_app.storage.games import Statistics
from patience_app.storage.profiles import open_profile, throwaway_profile
from tests.support.stored import holding, play, teach

ACTS = [0, 1, 2, 3, "undo", "undo", "redo", "restart", "new", "return"]


@given(st.lists(st.sampled_from(ACTS), max_size=40))
def test_the_history_is_each_game_as_it_was_left_and_the_latest_can_be_returned_to(acts):
    starts, order, begun = [numbered_game(Klondike(), 1)], [0], set()  # The last in order is in progress.
    with throwaway_profile() as profile:
        profile.save_game(starts[0])
        for act in acts:
            game = before = starts[order[-1]]
            left = [start for start in order[:-1] if starts[start].moves]
            assert profile.previous_game() == (starts[left[-1]] if left else None)
            if act == "return":
                if left:
                    order.remove(left[-1])
                    order.append(left[-1])
                    game = before = profile.return_to_previous_game()
                    assert game == starts[left[-1]]
            elif act in ("restart", "new"):
                game = game.restart() if act == "restart" else numbered_game(Klondike(3), len(starts) + 1)
                if act == "new" or before.moves:
                    order.append(len(starts))
                    starts.append(game)
            elif act in ("undo", "redo"):
                game = getattr(game, act)()
            else:
                game = game.play((moves := game.table.legal_moves())[act % len(moves)])
            profile.save_game(game)
            starts[order[-1]] = game
            if len(game.moves) > len(before.moves):
                profile.log_move(game.moves[-1], Frame("any"), "mouse")
                begun.add(game.number)
            assert profile.load_game() == game
            assert profile.statistics().played == len(begun - {game.number})
        history = [(played.game.deck, played.game.moves) for played in profile.history()]
    assert history == [(one.deck, one.moves) for one in starts if one.moves]


def test_a_game_returned_to_in_a_later_sitting_and_won_was_never_lost():
    deal = numbered_game(Klondike(), 3)
    solution = solve(deal.table, 5000)
    with open_profile("Ann") as profile:
        left = play(profile, deal, *solution[:10]).undo()
        profile.save_game(left)
        profile.save_game(numbered_game(Klondike(), 8))
        assert profile.statistics() == Statistics(1, 0, 0, 0, None)
    with open_profile("Ann") as profile:
        assert profile.return_to_previous_game() == left
    with open_profile("Ann") as profile:
        won = play(profile, profile.load_game(), *solution[9:])
        assert profile.statistics() == Statistics(1, 1, 1, 1, len(solution))
        assert [played.game for played in profile.history()] == [won]


def test_no_start_of_a_game_that_was_won_can_be_returned_to():
    deal = numbered_game(Klondike(), 3)
    with throwaway_profile() as profile:
        play(profile, play(profile, deal, DEAL).restart(), *solve(deal.table, 5000))
        profile.save_game(numbered_game(Klondike(), 8))
        assert profile.previous_game() is None
        with pytest.raises(PatienceError, match="no unfinished game"):
            profile.return_to_previous_game()


def test_a_move_writes_no_more_in_a_long_game():
    def written(length):
        with open_profile(str(length)) as profile:
            profile.save_game(game := numbered_game(Klondike(), 1).play_all([DEAL] * length))
            profile._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            profile.save_game((game := play(profile, game, DEAL)).undo())
            profile.save_game(game)
            assert profile.load_game() == game
            return Path(f"{profile.path}-wal").stat().st_size

    assert 0 < written(10_000) <= written(10)


def test_forgetting_a_word_reaches_a_corrected_transcript(home):
    teach("Ann", "sands a bar", "flip")
    with open_profile("Ann") as profile:
        profile.correct(1, Correction("Zanzibar!", ("I_DC",)))
    assert holding(home, b"Zanzibar")
    with open_profile("Ann") as profile:
        profile.forget_lessons(profile.lessons_with_word("zanzibar"))
        assert profile.lesson_ids() == [2]
    assert not holding(home, b"Zanzibar")

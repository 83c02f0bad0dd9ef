from hypothesis import given
from hypothesis import strategies as st

from grammar_learner.frames import Frame
from patience_app.game.deals import numbered_game
from patience_app.storage.corrections import Correction
from patience_app.storage.profiles import open_profile, throwaway_profile
from tests.support.stored import holding, teach


@given(st.lists(st.sampled_from([0, 1, 2, 3, "undo", "undo", "redo", "restart", "new"]), max_size=40))
def test_the_history_is_each_game_as_it_was_left(acts):
    game, left = numbered_game(1, 1), []
    with throwaway_profile() as profile:
        profile.save_game(game)
        for act in acts:
            before = game
            if act in ("restart", "new"):
                left.append(game)
                game = game.restart() if act == "restart" else numbered_game(len(left) + 1, 3)
            elif act in ("undo", "redo"):
                game = getattr(game, act)()
            else:
                game = game.play((moves := game.table.legal_moves())[act % len(moves)])
            profile.save_game(game)
            if len(game.moves) > len(before.moves):
                profile.log_move(game.moves[-1], Frame("any"), "mouse")
        history = [(played.game.deck, played.game.moves) for played in profile.history()]
    assert history == [(one.deck, one.moves) for one in (*left, game) if one.moves]


def test_forgetting_a_word_reaches_a_corrected_transcript(home):
    teach("Ann", "sands a bar", "flip")
    with open_profile("Ann") as profile:
        profile.correct(1, Correction("Zanzibar!", ("I_DC",)))
    assert holding(home, b"Zanzibar")
    with open_profile("Ann") as profile:
        profile.forget_lessons(profile.lessons_with_word("zanzibar"))
        assert profile.lesson_ids() == [2]
    assert not holding(home, b"Zanzibar")

import pytest

from patience_app.game.cards import FULL_DECK
from patience_app.game.deals import numbered_game
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.game.games.klondike.solver import solve
from patience_app.game.moves import DEAL, parse_move
from patience_app.game.score import Scoring, score
from tests.support.sitting import deck_showing
from tests.support.tables import table_of


def scores(game, moves, scoring=Scoring.STANDARD):
    return [score(game := game.play(parse_move(move)), scoring) for move in moves.split()]


def test_standard_points_for_each_kind_of_move():
    table = table_of("AS", "2S", "3H", "7D", "9C", "8H", "KD", stock="QD", waste="6C")
    game = Game(FULL_DECK, None, (table,))
    assert scores(game, "6C>4 AS>F 2S>F 8H>5 2S>3 deal") == [5, 15, 25, 25, 10, 10]


def test_uncovering_a_card_is_worth_five_and_the_score_never_goes_below_nothing():
    game = Game.dealt(Klondike(), deck_showing("6S 5H AS TS JD 4S KC"))
    assert scores(game, "5H>1 AS>F" + " deal" * 25) == [5, *[20] * 25, 0]


def test_in_draw_three_the_first_three_passes_are_free():
    game = Game.dealt(Klondike(3), deck_showing("6S 5H AS TS JD 4S KC")).play_all(
        map(parse_move, ["5H>1", "AS>F", "TS>5"])
    )
    assert [score(game.play_all([DEAL] * 9 * turns), Scoring.STANDARD) for turns in (1, 2, 3)] == [25, 25, 5]


def test_vegas_buys_the_pack_and_pays_for_each_card_that_is_up():
    game = numbered_game(Klondike(), 31)
    won = game.play_all(solve(game.table, 20_000))
    assert [score(one, Scoring.VEGAS) for one in (game, won.undo(), won)] == [-52, 203, 208]


@pytest.mark.parametrize("scoring", [Scoring.STANDARD, Scoring.VEGAS])
def test_undo_redo_and_restart_give_the_score_of_the_moves_that_stand(scoring):
    dealt = Game.dealt(Klondike(), deck_showing("6S 5H AS TS JD 4S KC"))
    game = dealt.play(parse_move("AS>F"))
    assert score(game.undo().redo(), scoring) == score(game, scoring) > score(dealt, scoring)
    assert score(game.undo(), scoring) == score(game.restart(), scoring) == score(dealt, scoring)

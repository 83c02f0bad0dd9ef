from functools import partial

import pytest
from hypothesis import given, settings

from patience_app.game import hints
from patience_app.game.deals import Difficulty, numbered_game, winnable_deals
from patience_app.game.games.klondike import Klondike
from patience_app.game.games.klondike.solver import solve
from patience_app.game.hints import finishing_moves, hint, no_useful_move, safe_move
from patience_app.game.moves import DEAL, parse_move
from patience_app.game.outlook import outlook
from tests.support.tables import at, games, table_of

seeded = settings(derandomize=True, deadline=None, max_examples=40)


def follow_hints(game):
    for _ in range(1000):
        if not (move := hint(game)):
            return game
        game = game.play(move)
    pytest.fail("The hints go round in a circle.")


@pytest.mark.parametrize("draw", [1, 3])
@pytest.mark.parametrize("difficulty", [Difficulty.MIXED, Difficulty.HARD])
def test_following_hints_wins_a_winnable_deal(draw, difficulty):
    for number in list(winnable_deals(Klondike(draw), difficulty))[::200]:
        game = follow_hints(numbered_game(Klondike(draw), number))
        assert game.table.won
        assert len(set(game.tables)) == len(game.tables)


@seeded
@given(games())
def test_a_solution_is_legal_and_wins(game):
    solution = solve(game.table, 500)
    assert solution is None or game.play_all(solution).table.won


@settings(seeded, max_examples=15)
@given(games())
def test_hints_come_to_an_end_even_when_the_solver_gives_up(game):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Klondike, "quick_win", lambda *_: None)
        patch.setattr(hints, "outlook", partial(outlook, limit=40))
        end = follow_hints(game)
    assert len(set(end.tables[len(game.moves) :])) == len(end.moves) - len(game.moves) + 1


def test_the_solver_stops_at_its_limit():
    table = numbered_game(Klondike(), min(winnable_deals(Klondike()))).table
    assert solve(table, 10) is None
    assert solve(table, 5000)


def test_taking_cards_back_from_the_foundations_can_be_a_useful_move():
    assert not no_useful_move(table_of("KD | 7H", "KC | 4S", up=(6, 5, 0, 0)))


@pytest.mark.parametrize(
    ("table", "stuck"),
    [
        (table_of("2C | 9H", stock="4C 5C"), True),
        (table_of("2C | 9H", stock="4C 8C"), False),
        (table_of("2C | 9H", waste="8C 4C"), False),
        (table_of("2C | 9H", stock="8C 4C 5C", draw=3), True),  # The eight never comes to the top.
        (table_of("2C | 9S 8H", "3C | 9C"), True),  # The eight can only go to and fro.
        (table_of("2C | 9S 8H", "3C | 9C", up=(0, 0, 0, 8)), False),  # Moving it frees the nine.
        (table_of("KS QH", "2C | 9H"), True),  # A king already at the bottom gains nothing by moving.
        (table_of("2C | 9H", up=(8, 0, 0, 0)), True),  # Nor does a card that comes down and goes back.
    ],
)
def test_no_useful_move_sees_through_idle_moves(table, stuck):
    assert no_useful_move(table) == stuck


def test_a_won_game_is_not_a_dead_end():
    won = table_of(up=(13, 13, 13, 13))
    assert not no_useful_move(won)
    assert hint(at(won)) is safe_move(won) is None


@seeded
@given(games())
def test_a_game_that_can_be_won_is_never_called_a_dead_end(game):
    assert not (solve(game.table, 500) and no_useful_move(game.table))


@pytest.mark.parametrize(
    ("table", "move"),
    [
        (table_of("AH"), "AH>F"),
        (table_of("2H", up=(0, 0, 1, 0)), "2H>F"),
        (table_of("5H", up=(4, 3, 4, 4)), "5H>F"),
        (table_of("5H", up=(3, 4, 4, 4)), None),  # The four of clubs may need it.
        (table_of("5H", up=(4, 2, 4, 4)), None),  # So may a black four, brought back to hold a red three.
        (table_of(waste="AH"), "AH>F"),
        (table_of(waste="AH", draw=3), None),
    ],
)
def test_only_a_card_that_nothing_needs_is_safe(table, move):
    assert safe_move(table) == (move and parse_move(move))


def test_finishing_deals_where_it_must():
    table = table_of("KS", "KD", up=(13, 12, 11, 12), stock="KH QH")
    moves = finishing_moves(table)
    assert DEAL in moves
    assert at(table).play_all(moves).table.won


@pytest.mark.parametrize(
    "table",
    [
        table_of("KH | QH", up=(13, 13, 11, 13)),
        table_of(up=(13, 13, 10, 13), stock="JH QH KH", draw=3),
    ],
)
def test_a_game_that_is_not_yet_certain_is_not_finished(table):
    assert finishing_moves(table) is None

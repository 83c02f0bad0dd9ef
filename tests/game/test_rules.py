from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patience_app.game import obstacles
from patience_app.game.cards import FULL_DECK, SUITS, Card
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import DEAL, Move, parse_move
from patience_app.game.obstacles import NOT_A_KING
from patience_app.game.table import Table
from tests.support.tables import cards, games, table_of

seeded = settings(derandomize=True, deadline=None, max_examples=60)
EVERY_MOVE = [DEAL, *(Move(card, to) for card in FULL_DECK for to in range(8))]


def every_card(table):
    up = [Card(n + 1, suit) for suit, top in zip(SUITS, table.foundations, strict=True) for n in range(top)]
    laid = [card for column in table.columns for card in column.hidden + column.shown]
    return sorted([*up, *laid, *table.stock, *table.waste])


def test_a_deal_fills_each_column_in_turn_and_shows_its_last_card():
    table = Table.dealt(Klondike(), FULL_DECK)
    assert table.columns[:3] == table_of("AC", "2C | 3C", "4C 5C | 6C").columns[:3]
    assert [len(column.hidden) for column in table.columns] == list(range(7))
    assert table.stock == FULL_DECK[28:]


@seeded
@given(games())
def test_every_legal_move_keeps_all_the_cards_and_well_formed_columns(game):
    for move in game.table.legal_moves():
        after = game.table.play(move)
        assert every_card(after) == sorted(FULL_DECK)
        for hidden, shown in after.columns:
            assert shown or not hidden
            for under, over in pairwise(shown):
                assert (over.rank, over.red) == (under.rank - 1, not under.red)


@seeded
@given(games())
def test_the_legal_moves_are_exactly_those_with_no_obstacle(game):
    legal = game.table.legal_moves()
    assert len(set(legal)) == len(legal)
    for move in EVERY_MOVE:
        assert (game.table.obstacle(move) is None) == (move in legal)


@seeded
@given(games(), st.integers(0, 40))
def test_redoing_what_was_undone_gives_the_same_game(game, steps):
    steps, back = min(steps, len(game.moves)), game
    for _ in range(steps):
        back = back.undo()
    assert back.table == game.tables[-1 - steps]
    for _ in range(steps + 1):
        back = back.redo()
    assert back == game
    assert game.restart().undo().table == Table.dealt(Klondike(game.table.rules.draw), game.deck)


@seeded
@given(games())
def test_a_new_move_ends_redo(game):
    back = game.undo()
    for move in back.table.legal_moves():
        assert back.play(move).undone == ()


def test_draw_three_shows_the_last_card_drawn_and_turning_over_only_turns_over():
    table = table_of(stock="AC 2C 3C 4C", draw=3).play(DEAL)
    assert table.waste == cards("AC 2C 3C")
    assert table.play(DEAL).play(DEAL) == table_of(stock="AC 2C 3C 4C", draw=3)


@pytest.mark.parametrize(
    ("move", "after"),
    [
        ("7H>2", table_of("9D | 8S", "8C 7H 6S", "2D | KH", up=(0, 5, 0, 0))),
        ("5D>1", table_of("9D | 8S 7H 6S 5D", "8C", "2D | KH", up=(0, 4, 0, 0))),
        ("KH>5", table_of("9D | 8S 7H 6S", "8C", "2D", "", "KH", up=(0, 5, 0, 0))),
    ],
)
def test_runs_foundation_cards_and_kings_move(move, after):
    assert table_of("9D | 8S 7H 6S", "8C", "2D | KH", up=(0, 5, 0, 0)).play(parse_move(move)) == after


@pytest.mark.parametrize(
    ("move", "obstacle"),
    [
        ("deal", obstacles.NOTHING_TO_DEAL),
        ("9D>F", obstacles.OUT_OF_REACH),
        ("7H>1", obstacles.ALREADY_THERE),
        ("6H>F", obstacles.ALREADY_THERE),
        ("7H>F", obstacles.COVERED),
        ("6S>F", obstacles.NOT_NEXT_ON_FOUNDATION),
        ("6S>3", NOT_A_KING),
        ("7H>2", obstacles.BOTH_RED),
        ("6S>2", obstacles.NOT_ONE_LOWER),
    ],
)
def test_an_illegal_move_has_its_reason_and_cannot_be_played(move, obstacle):
    table = table_of("9D | 8S 7H 6S", "8D", up=(0, 0, 6, 0))
    assert table.obstacle(parse_move(move)) == obstacle
    with pytest.raises(ValueError, match="illegal"):
        table.play(parse_move(move))

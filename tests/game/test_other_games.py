"""What holds in every game, and each one's own rules."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patience_app.errors import PatienceError
from patience_app.game import obstacles
from patience_app.game.cards import Card, format_deck, parse_deck
from patience_app.game.catalogue import all_games, rules_of
from patience_app.game.deals import Difficulty, numbered_game, read_solution, winnable_deals
from patience_app.game.games import freecell, pyramid, spider
from patience_app.game.hints import hint, no_useful_move
from patience_app.game.move_priors import distinct
from patience_app.game.moves import DEAL, FOUNDATION, Move, parse_move
from patience_app.game.places import PileKind
from patience_app.game.search import TablePosition, search
from patience_app.research.formats.table_text import parse_table, table_text
from tests.support.tables import laid_out

GAMES = list(all_games())
OTHERS = GAMES[1:]
seeded = settings(max_examples=8)
seeds = st.integers(0, 10**6)


def under_way(name, seed):
    """Some way along a known win, to reach late tables too, and then some moves at random."""
    rules, rng = rules_of(name), Random(seed)
    number, solution = rng.choice(list(winnable_deals(rules).items()))
    game = numbered_game(rules, number)
    moves = read_solution(game.table, solution)
    game = game.play_all(moves[: rng.randrange(len(moves))])
    for _ in range(rng.randrange(12)):
        if legal := game.table.legal_moves():
            game = game.play(rng.choice(legal))
    return game


@pytest.mark.parametrize("name", GAMES)
@seeded
@given(seeds)
def test_a_move_keeps_every_card_and_leaves_none_free_but_hidden(name, seed):
    table = under_way(name, seed).table
    legal, rules = table.legal_moves(), table.rules
    assert legal == [move for move in legal if not table.obstacle(move)]
    assert set(legal) == {move for move in table.moves_in_view() if not table.obstacle(move)}
    for move in legal:
        after = table.play(move)
        assert sorted(card for pile in after.piles for card in pile.hidden + pile.shown) == sorted(rules.pack)
        for index in (*rules.of_kind[PileKind.COLUMN], *rules.of_kind[PileKind.SLOT]):
            assert after.piles[index].shown or not after.piles[index].hidden or after.is_overlapped(index)
        assert parse_move(str(move).lower()) == move
    assert parse_table(table_text(table)) == table


@pytest.mark.parametrize("name", GAMES)
@seeded
@given(seeds)
def test_a_games_own_search_makes_only_legal_moves(name, seed):
    game = under_way(name, seed)
    found = search(game.rules.position(game.table), 400)
    assert game.play_all(found.moves).table.won == found.wins


@pytest.mark.parametrize("name", ["klondike", "freecell", "pyramid"])
@seeded
@given(seeds)
def test_a_games_own_search_misses_no_win_that_the_plain_one_finds(name, seed):
    table = under_way(name, seed).table
    own = search(table.rules.position(table), 300)
    assert not (own.exhausted and not own.wins and search(TablePosition(table), 600).wins)


@seeded
@given(seeds)
def test_freecell_moves_a_run_only_if_it_could_go_card_by_card(seed):
    table = under_way("freecell", seed).table
    cells, gaps = (
        sum(not pile.shown for pile in table.of_kind(kind)) for kind in (PileKind.CELL, PileKind.COLUMN)
    )
    for move in table.legal_moves():
        run, target = table.run(move.card), table.target(move)
        assert len(run) <= (cells + 1) * 2 ** (gaps - (target is None) if move.column else 0)
        for under, over in pairwise((target, *run) if target and move.column else run):
            assert (over.rank, over.red) == (under.rank - 1, not under.red)


@pytest.mark.parametrize("name", ["spider", "spider-2", "spider-4"])
@seeded
@given(seeds)
def test_spider_moves_only_runs_of_one_suit_and_takes_away_only_whole_ones(name, seed):
    table = under_way(name, seed).table
    for move in set(table.legal_moves()) - {DEAL}:
        run, target = table.run(move.card), table.target(move)
        assert [card.face for card in run] == [Card(run[0].rank - n, run[0].suit) for n in range(len(run))]
        assert target is None or target.rank == run[0].rank + 1
    assert set(table.foundations) <= {0, 13}


@seeded
@given(seeds)
def test_pyramid_takes_every_free_thirteen_and_nothing_else(seed):
    table = under_way("pyramid", seed).table
    rows = [[pile.top for pile in table.piles[n * (n + 1) // 2 :][: n + 1]] for n in range(7)] + [[None] * 8]
    free = [c for row, below in pairwise(rows) for n, c in enumerate(row) if c and not any(below[n : n + 2])]
    free += table.waste[-1:]
    thirteens = {frozenset({a, b}) for a in free for b in free if sum(c.rank for c in {a, b}) == 13}
    assert {frozenset(move.cards) for move in table.legal_moves() if move != DEAL} == thirteens


@seeded
@given(seeds)
def test_tripeaks_plays_every_neighbour_that_shows_and_never_turns_the_waste_over(seed):
    table = under_way("tripeaks", seed).table
    showing = [pile.top for pile in table.of_kind(PileKind.SLOT) if pile.top]
    neighbours = {card for card in showing if (card.rank - table.waste[-1].rank) % 13 in (1, 12)}
    assert {move.card for move in table.legal_moves()} == neighbours | ({None} if table.stock else set())


def test_freecells_deals_are_microsofts():
    first_rows = {1: "JD 2D 9H JC 5D 7H 7C 5H", 617: "7D AD 5C 3S 5S 8C 2D AH"}
    for number, row in first_rows.items():
        table = numbered_game(rules_of("freecell"), number).table
        assert format_deck(tuple(pile.shown[0] for pile in table.columns)) == row


@pytest.mark.parametrize(
    ("table", "move", "obstacle"),
    [
        (laid_out("freecell", cell=["2C", "3C", "4C", "5C"], column=["9H"]), "9H>C", obstacles.NO_FREE_CELL),
        (laid_out("freecell", cell=["2C"], column=["9H"]), "2C>C", obstacles.ALREADY_THERE),
        (laid_out("freecell", column=["9H 2C"]), "9H>2", obstacles.OUT_OF_REACH),
        (laid_out("freecell", column=["9H 8C"]), "9H>C", obstacles.COVERED),
        (laid_out("freecell", column=["2S"], foundation=["", "", "AH"]), "AH>1", obstacles.OUT_OF_REACH),
        (laid_out("freecell", column=["9H"]), "9H>9", obstacles.NO_SUCH_PLACE),
        (
            laid_out(
                "freecell",
                cell=["2C", "3C", "4C", "5C"],
                column=["9H 8C", "KS", "KH", "KD", "KC", "QS", "QH"],
            ),
            "9H>8",
            freecell.NO_ROOM,
        ),
        (laid_out("spider-2", column=["9H 8S", "TS"]), "9H1>2", obstacles.OUT_OF_REACH),
        (laid_out("spider", column=["AS"]), "AS1>F", obstacles.NO_SUCH_PLACE),
        (laid_out("spider", stock=["2S|"], column=["5S 4S", *["KS"] * 8]), "deal", spider.GAP),
        (laid_out("pyramid", slot=["5H", "8S"]), "8S+5H", obstacles.PARTNER_OUT_OF_REACH),
        (laid_out("pyramid", slot=["", "5H", "9S"]), "9S+5H", pyramid.NOT_THIRTEEN),
        (laid_out("tripeaks", slot=["5H"], waste=["5S"]), "5H>W", obstacles.NOT_A_NEIGHBOUR),
    ],
)
def test_an_illegal_move_has_its_reason(table, move, obstacle):
    assert table.obstacle(parse_move(move)) == obstacle


def test_a_whole_suit_leaves_the_table_and_the_card_under_it_turns_up():
    table = laid_out("spider", column=["5S | KS QS JS TS 9S 8S 7S 6S 5S 4S 3S 2S", "AS"])
    after = table.play(parse_move("AS1>1"))
    assert (format_deck(after.column(1).shown), after.foundations[0]) == ("5S1", 13)


def test_twins_are_one_choice_only_if_the_choice_cannot_matter():
    table = laid_out(
        "spider", column=["KS|5S", "KS|6S", "QS|7S 6S", "9S", "9S", "JS|9S", "KS|TS", "AS", "AS", "AS"]
    )
    moves = [move for move in distinct(table, table.legal_moves()) if move.card.rank in (5, 9)]
    assert list(map(str, moves)) == ["5S1>3", "9S1>7", "9S3>7"]


def test_twins_in_a_deck_need_no_numbers():
    pack = rules_of("spider-2").pack
    assert Counter(parse_deck(format_deck(tuple(card.face for card in pack)), pack)) == Counter(pack)
    with pytest.raises(PatienceError, match="should not have AC"):
        parse_deck("AC " + format_deck(pack), pack)


@pytest.mark.parametrize("name", OTHERS)
def test_hints_win_a_winnable_deal_and_get_on_from_anywhere(name):
    game = numbered_game(rules_of(name), next(iter(winnable_deals(rules_of(name)))))
    while move := hint(game):
        assert not (len(game.moves) % 20 == 0 and no_useful_move(game.table))
        game = game.play(move)
    assert game.table.won and len(set(game.tables)) == len(game.tables)


@pytest.mark.parametrize("name", ["freecell", "spider", "pyramid", "tripeaks"])
def test_hints_come_to_an_end_after_careless_play(name):
    game = under_way(name, 1)
    for _ in range(1000):
        if not (move := hint(game)):
            return
        game = game.play(move)
    pytest.fail("The hints go round in a circle.")


def test_a_king_goes_alone():
    assert laid_out("pyramid", slot=["KH"]).play(Move(Card(13, "H"), FOUNDATION)).won


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_every_winnable_deal_is_won_by_its_solution(name):
    lists = {
        (rules, number): solution
        for rules in (rules_of(name, draw) for draw in rules_of(name).draws)
        for difficulty in Difficulty
        for number, solution in winnable_deals(rules, difficulty).items()
    }
    assert len(lists) >= 40
    for (rules, number), solution in lists.items():
        table = numbered_game(rules, number).table
        for move in read_solution(table, solution):
            table = table.play(move)
        assert table.won, number

import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path
from random import Random

import pytest

from benchmarks.difficulty import wins
from patience_app.errors import PatienceError
from patience_app.game.cards import FULL_DECK, format_deck
from patience_app.game.deals import (
    LAST_DEAL,
    Difficulty,
    deal_of_the_day,
    new_game,
    numbered_game,
    read_solution,
    winnable_deals,
)
from patience_app.game.games.klondike import Klondike

TOOL = Path(__file__).parents[2] / "tools" / "find_klondike_deals.py"
GRADES = (Difficulty.EASY, Difficulty.MEDIUM, Difficulty.HARD)


def test_a_deal_number_means_the_same_cards_for_ever():
    assert format_deck(Klondike().shuffled(1)).startswith("2H KS 9C 4C 4H AD KC 8D 9D JD QC QD")
    assert sorted(Klondike().shuffled(LAST_DEAL)) == sorted(FULL_DECK)


@pytest.mark.parametrize("number", [0, -1, LAST_DEAL + 1])
def test_a_number_out_of_range_is_refused(number):
    with pytest.raises(PatienceError, match="from 1 to"):
        numbered_game(Klondike(), number)


@pytest.mark.parametrize("difficulty", Difficulty)
@pytest.mark.parametrize("draw", [1, 3])
def test_a_winnable_deal_is_won_by_its_solution(draw, difficulty):
    deals = winnable_deals(Klondike(draw), difficulty)
    assert len(deals) == (1000 if difficulty is Difficulty.MIXED else 400)
    for number, solution in list(deals.items())[::10]:  # The slow tests play them all.
        game = numbered_game(Klondike(draw), number)
        assert game.play_all(read_solution(game.table, solution)).table.won, number


@pytest.mark.parametrize("draw", [1, 3])
def test_a_new_game_comes_from_the_winnable_deals_only_when_asked(draw):
    rng, known = Random(1), winnable_deals(Klondike(draw))
    for winnable in (True, False):
        games = [new_game(Klondike(draw), winnable, rng) for _ in range(10)]
        assert len({game.number for game in games}) > 5
        assert all((game.number in known) == winnable for game in games)
        assert all(game == numbered_game(Klondike(draw), game.number) for game in games)


@pytest.mark.parametrize("draw", [1, 3])
def test_the_list_is_what_its_tool_makes(draw):
    lines = subprocess.check_output([sys.executable, TOOL, f"--draw={draw}", "--deals=10"], text=True)
    assert (
        lines.splitlines()
        == [f"{number} {moves}" for number, moves in winnable_deals(Klondike(draw)).items()][:10]
    )


def test_the_graded_lists_are_what_their_tool_makes(tmp_path):
    subprocess.run([sys.executable, TOOL, "--draw=1", "--deals=2", f"--graded={tmp_path}"], check=True)
    for grade in GRADES:
        listed = [f"{number} {moves}" for number, moves in winnable_deals(Klondike(), grade).items()]
        assert (tmp_path / f"klondike-draw-1-{grade}.txt").read_text().splitlines() == listed[:2]


@pytest.mark.parametrize("draw", [1, 3])
def test_another_player_wins_fewer_deals_of_each_harder_grade(draw):
    easy, medium, hard = (
        sum(
            wins(numbered_game(Klondike(draw), number).table)
            for number in list(winnable_deals(Klondike(draw), grade))[:12]
        )
        for grade in GRADES
    )
    assert easy > medium > hard


def test_the_deal_of_the_day_is_the_same_for_everyone_and_can_be_won_with_either_draw():
    days = [date(2027, 1, 1) + timedelta(n) for n in range(0, 360, 12)]
    games = [deal_of_the_day(Klondike(), day) for day in days]
    assert games[0].number == 383
    assert [game.deck for game in games] == [deal_of_the_day(Klondike(3), day).deck for day in days]
    numbers = {game.number for game in games}
    assert len(numbers) == len(days)
    assert numbers <= winnable_deals(Klondike()).keys() & winnable_deals(Klondike(3)).keys()

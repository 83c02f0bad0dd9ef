import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from patience_app.errors import PatienceError
from patience_app.game.cards import FULL_DECK, format_deck
from patience_app.game.deals import LAST_DEAL, new_game, numbered_deck, numbered_game, winnable_deals
from patience_app.game.moves import DEAL, parse_move


def test_a_deal_number_means_the_same_cards_for_ever():
    assert format_deck(numbered_deck(1)).startswith("2H KS 9C 4C 4H AD KC 8D 9D JD QC QD")
    assert sorted(numbered_deck(LAST_DEAL)) == sorted(FULL_DECK)


@pytest.mark.parametrize("number", [0, -1, LAST_DEAL + 1])
def test_a_number_out_of_range_is_refused(number):
    with pytest.raises(PatienceError, match="from 1 to"):
        numbered_deck(number)


@pytest.mark.parametrize("draw", [1, 3])
def test_every_winnable_deal_is_won_by_its_solution(draw):
    deals = winnable_deals(draw)
    assert len(deals) == 1000
    for number, solution in deals.items():
        table = numbered_game(number, draw).table
        for at in range(0, len(solution), 3):
            move = parse_move(f"{solution[at : at + 2]}>{solution[at + 2]}")
            for _ in range(50):
                if move.card not in table.stock + table.waste[:-1]:
                    break
                table = table.play(DEAL)
            table = table.play(move)
        assert table.won, number


@pytest.mark.parametrize("draw", [1, 3])
def test_a_new_game_comes_from_the_winnable_deals_only_when_asked(draw):
    rng, known = Random(1), winnable_deals(draw)
    for winnable in (True, False):
        games = [new_game(draw, winnable, rng) for _ in range(10)]
        assert len({game.number for game in games}) > 5
        assert all((game.number in known) == winnable for game in games)
        assert all(game == numbered_game(game.number, draw) for game in games)


@pytest.mark.parametrize("draw", [1, 3])
def test_the_list_is_what_its_tool_makes(draw):
    tool = Path(__file__).parents[2] / "tools" / "find_winnable_deals.py"
    lines = subprocess.check_output([sys.executable, tool, f"--draw={draw}", "--deals=10"], text=True)
    assert lines.splitlines() == [f"{number} {moves}" for number, moves in winnable_deals(draw).items()][:10]

"""Tables written out by hand, and games played at random."""

from random import Random

from hypothesis import strategies as st

from patience_app.game.cards import parse_card
from patience_app.game.deals import numbered_game
from patience_app.game.solver import solve
from patience_app.game.table import Column, Table


def cards(text):
    return tuple(map(parse_card, text.split()))


def table_of(*columns, up=(0, 0, 0, 0), stock="", waste="", draw=1):
    """A column is "hidden | shown", or just the shown cards. `up` is in the order C, D, H, S."""
    parts = [column.rpartition("|") for column in (*columns, *[""] * (7 - len(columns)))]
    piles = tuple(Column(cards(hidden), cards(shown)) for hidden, _, shown in parts)
    return Table(piles, up, cards(stock), cards(waste), draw)


@st.composite
def games(draw):
    """Some way along a solution, to reach late tables too, and then some moves at random."""
    game = numbered_game(draw(st.integers(1, 10_000)), draw(st.sampled_from([1, 3])))
    rng = Random(draw(st.integers(0, 10_000)))
    solution = solve(game.table, 200) or []
    game = game.play_all(solution[: rng.randrange(len(solution) or 1)])
    for _ in range(rng.randrange(30)):
        if moves := game.table.legal_moves():
            game = game.play(rng.choice(moves))
    return game

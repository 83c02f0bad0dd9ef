"""List the first deals that the solver wins quickly, each with its solution.

python tools/find_winnable_deals.py --draw 1 > assets/deals/draw-1.txt

A line is a deal's number, then its card moves run together: "5H3" for 5H>3. Deals are left out,
since they follow from the rest: deal until the card is within reach.
"""

from itertools import count, islice

import click
from tqdm import tqdm

from patience_app.game.deals import numbered_game
from patience_app.game.hints import HINT_POSITIONS
from patience_app.game.moves import DEAL, FOUNDATION, Move
from patience_app.game.solver import solve
from patience_app.game.table import Table

POSITIONS = HINT_POSITIONS // 8


def proof(number: int, draw: int) -> str | None:
    table = numbered_game(number, draw).table
    solution = solve(table, POSITIONS)
    if solution is None or splits_a_run(table, solution):
        return None
    return f"{number} " + "".join(str(move).replace(">", "") for move in solution if move != DEAL)


def splits_a_run(table: Table, moves: list[Move]) -> bool:
    """Halfway through that step the solver searches afresh, so hints might lose the thread."""
    for move in moves:
        source = move.card and table.column_of(move.card)
        if source and move.to != FOUNDATION and table.column(source).shown[0] != move.card:
            return True
        table = table.play(move)
    return False


@click.command(help=__doc__)
@click.option("--draw", type=click.Choice([1, 3]), required=True)
@click.option("--deals", type=click.IntRange(1), default=1000, show_default=True)
def main(draw: int, deals: int) -> None:
    proofs = filter(None, (proof(number, draw) for number in count(1)))
    for line in tqdm(islice(proofs, deals), total=deals, disable=None):
        click.echo(line)


if __name__ == "__main__":
    main()

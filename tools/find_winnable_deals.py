"""List the first deals of a game that the search wins quickly, each with its solution.

python tools/find_winnable_deals.py freecell > assets/deals/freecell.txt
"""

from itertools import count, islice

import click
from tqdm import tqdm

from patience_app.game.catalogue import all_games, rules_of
from patience_app.game.deals import numbered_game, write_solution
from patience_app.game.outlook import QUICK
from patience_app.game.rules import Rules
from patience_app.game.search import search


def proof(rules: Rules, number: int) -> str | None:
    table = numbered_game(rules, number).table
    moves = rules.quick_win(table, QUICK)
    if moves is None and (found := search(rules.position(table), QUICK // 4)).wins:
        moves = found.moves
    return f"{number} {write_solution(table, moves)}" if moves else None


@click.command(help=__doc__)
@click.argument("game", type=click.Choice(list(all_games())))
@click.option("--deals", type=click.IntRange(1), default=366, show_default=True)
def main(game: str, deals: int) -> None:
    proofs = filter(None, (proof(rules_of(game), number) for number in count(1)))
    for line in tqdm(islice(proofs, deals), total=deals, disable=None):
        click.echo(line)


if __name__ == "__main__":
    main()

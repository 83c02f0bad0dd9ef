"""Check the grades of the winnable deals against a player who had no part in grading them.

python -m benchmarks.difficulty

This one plays by fixed priorities on the game's own rules, overlooks nothing, and will split a run.
"""

import click

from patience_app.game.deals import Difficulty, numbered_game, winnable_deals
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import DEAL, FOUNDATION, Move
from patience_app.game.table import Table


def priority(table: Table, move: Move) -> int:
    """0 for a move that it never makes."""
    if move.card is None:
        return 1
    if move.to == FOUNDATION:
        return 20
    if move.card in table.waste:
        return 3
    if (source := table.column_of(move.card)) is None:
        return 0
    hidden, shown = table.column(source)
    if move.card != shown[0]:
        freed = Move(shown[shown.index(move.card) - 1])
        return 0 if table.play(move).obstacle(freed) else 4
    return 10 + len(hidden) if hidden else 2 if table.target(move) else 0


def wins(table: Table) -> bool:
    seen = set()
    while not table.won and table not in seen:
        seen.add(table)
        move = max(table.legal_moves(), key=lambda move: priority(table, move), default=DEAL)
        if not table.obstacle(move) and priority(table, move):
            table = table.play(move)
    return table.won


@click.command(help=__doc__)
@click.option("--deals", type=click.IntRange(1), default=200, show_default=True, help="From each list.")
def main(deals: int) -> None:
    for draw in (1, 3):
        for difficulty in Difficulty:
            numbers = list(winnable_deals(Klondike(draw), difficulty))[:deals]
            won = sum(wins(numbered_game(Klondike(draw), number).table) for number in numbers)
            click.echo(f"Draw {draw}, {difficulty}: {won} of {len(numbers)} ({won / len(numbers):.0%})")


if __name__ == "__main__":
    main()

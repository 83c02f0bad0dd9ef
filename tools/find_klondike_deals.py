"""List the first Klondike deals that its solver wins quickly, each with its solution, and grade them.

python tools/find_klondike_deals.py --draw 1 > assets/deals/klondike-draw-1.txt
python tools/find_klondike_deals.py --draw 1 --deals 400 --graded assets/deals

A deal's grade is how many of 40 games on it a casual player wins.
"""

from collections.abc import Collection, Iterator
from itertools import count, islice
from pathlib import Path
from random import Random

import click
from tqdm import tqdm

from patience_app.game.cards import FULL_DECK, KING, SUITS, Card
from patience_app.game.deals import numbered_game, write_solution
from patience_app.game.games.klondike import Klondike
from patience_app.game.games.klondike.solver import solve
from patience_app.game.moves import FOUNDATION, Move
from patience_app.game.outlook import QUICK
from patience_app.game.table import Table

POSITIONS = QUICK // 8
GAMES = 40
# The gaps keep luck in 40 games from putting a deal in the wrong grade.
WINS = {"easy": range(28, GAMES + 1), "medium": range(6, 21), "hard": range(1)}

# How readily the casual player picks each kind of move. Dealing with a move in sight is an oversight.
UNCOVER, GO_UP, FROM_WASTE, CLEAR_COLUMN, OVERLOOK = 8.0, 4.0, 3.0, 1.0, 0.3
_LIES_ON = {
    card: [other for other in FULL_DECK if other.rank == card.rank + 1 and other.red != card.red]
    for card in FULL_DECK
}


def proof(number: int, draw: int) -> str | None:
    table = numbered_game(Klondike(draw), number).table
    solution = solve(table, POSITIONS)
    if solution is None or splits_a_run(table, solution):
        return None
    return f"{number} {write_solution(table, solution)}"


def splits_a_run(table: Table, moves: list[Move]) -> bool:
    """Such deals are not in the lists, which never change."""
    for move in moves:
        source = move.card and table.column_of(move.card)
        if source and move.to != FOUNDATION and table.column(source).shown[0] != move.card:
            return True
        table = table.play(move)
    return False


def casual_win(table: Table, rng: Random) -> bool:
    """One game by a player who sees only the face-up cards, plans nothing and never undoes.

    It is played on plain lists, since `Table` would take twenty times as long.
    """
    hidden = [list(column.hidden) for column in table.columns]
    shown = [list(column.shown) for column in table.columns]
    stock, waste = list(reversed(table.stock)), list(table.waste)
    reached = dict.fromkeys(SUITS, 0)
    turned_in_vain, cards_moved = 0, True
    while stock or waste or any(hidden):
        if cards_moved:
            tops = {pile[-1]: pile for pile in shown if pile}
            gaps = [pile for pile in shown if not pile][:1]
            on_table = list(_table_moves(hidden, shown, tops, gaps, reached))
        choices = on_table + list(_waste_moves(waste, tops, gaps, reached)) if waste else on_table
        if choices:
            turned_in_vain = 0
        luck = rng.random() * (OVERLOOK + sum(choice[0] for choice in choices))
        cards_moved = False
        for weight, source, cut, home in choices:
            if (luck := luck - weight) < 0:
                if home is None:
                    reached[source[-1].suit] += 1
                else:
                    home += source[cut:]
                del source[cut:]
                for below, pile in zip(hidden, shown, strict=True):
                    if below and not pile:
                        pile.append(below.pop())
                cards_moved = True
                break
        else:
            if stock:
                waste += [stock.pop() for _ in range(min(table.rules.draw, len(stock)))]
            elif (turned_in_vain := turned_in_vain + 1) > 2:
                return False
            else:
                stock, waste = waste[::-1], []
    return True


Pile = list[Card]
Choice = tuple[float, Pile, int, Pile | None]  # Its weight, the pile, where it is cut, and where that goes.


def _homes(card: Card, tops: dict[Card, Pile], gaps: list[Pile]) -> list[Pile]:
    return gaps if card.rank == KING else [tops[top] for top in _LIES_ON[card] if top in tops]


def _table_moves(
    hidden: list[Pile], shown: list[Pile], tops: dict[Card, Pile], gaps: list[Pile], reached: dict[str, int]
) -> Iterator[Choice]:
    for below, pile in zip(hidden, shown, strict=True):
        if not pile:
            continue
        if pile[-1].rank == reached[pile[-1].suit] + 1:
            yield GO_UP, pile, -1, None
        if below or pile[0].rank != KING:
            for home in _homes(pile[0], tops, gaps):
                yield UNCOVER if below else CLEAR_COLUMN, pile, 0, home


def _waste_moves(
    waste: Pile, tops: dict[Card, Pile], gaps: list[Pile], reached: dict[str, int]
) -> Iterator[Choice]:
    if waste[-1].rank == reached[waste[-1].suit] + 1:
        yield GO_UP, waste, -1, None
    for home in _homes(waste[-1], tops, gaps):
        yield FROM_WASTE, waste, -1, home


def grade(number: int, draw: int, wanted: Collection[str]) -> str | None:
    """The deal's grade if it is one of those wanted. Play stops as soon as it cannot be."""
    table, rng, wins = numbered_game(Klondike(draw), number).table, Random(number), 0
    for left in reversed(range(GAMES)):
        wins += casual_win(table, rng)
        wanted = [name for name in wanted if wins <= WINS[name][-1] and wins + left >= WINS[name][0]]
        if not wanted:
            return None
    return next(iter(wanted))


def graded_proofs(draw: int, deals: int) -> Iterator[tuple[str, str]]:
    """Grades and lines, until there are so many deals of each grade."""
    missing = dict.fromkeys(WINS, deals)
    for number in count(1):
        if not (wanted := [name for name in WINS if missing[name]]):
            return
        if (name := grade(number, draw, wanted)) and (line := proof(number, draw)):
            missing[name] -= 1
            yield name, line


@click.command(help=__doc__)
@click.option("--draw", type=click.Choice([1, 3]), required=True)
@click.option("--deals", type=click.IntRange(1), default=1000, show_default=True)
@click.option(
    "--graded",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Write a list for each grade into this folder.",
)
def main(draw: int, deals: int, graded: Path | None) -> None:
    if graded:
        found = list(tqdm(graded_proofs(draw, deals), total=deals * len(WINS), disable=None))
        for name in WINS:
            lines = "".join(f"{line}\n" for its_grade, line in found if its_grade == name)
            (graded / f"klondike-draw-{draw}-{name}.txt").write_text(lines, encoding="utf-8", newline="\n")
        return
    proofs = filter(None, (proof(number, draw) for number in count(1)))
    for line in tqdm(islice(proofs, deals), total=deals, disable=None):
        click.echo(line)


if __name__ == "__main__":
    main()

"""Golf: play seven columns onto the waste, each card one higher or one lower than the last."""

from collections.abc import Sequence

from patience_app.game import obstacles
from patience_app.game.cards import Card, Deck
from patience_app.game.moves import WASTE, Move
from patience_app.game.obstacles import Obstacle
from patience_app.game.places import PileKind, Place
from patience_app.game.rules import Rule, Rules
from patience_app.game.table import Table
from patience_app.messages import tr, tr_later


class Golf(Rules):
    name, title = "golf", tr_later("Golf")
    goals, turns_waste_over = (WASTE,), False
    places = (
        Place(PileKind.STOCK, 0),
        Place(PileKind.WASTE, 1, shown=1),
        *(Place(PileKind.COLUMN, n, 1, shown=5) for n in range(7)),
    )

    def reach(self, kind: PileKind, shown: Deck) -> int:
        return int(kind is PileKind.COLUMN)

    def landing_obstacle(self, table: Table, move: Move, run: Deck, top: Card | None) -> Obstacle | None:
        return None if top and abs(top.rank - run[0].rank) == 1 else obstacles.NOT_A_NEIGHBOUR

    def help(self) -> Sequence[Rule]:
        playing = tr("Clear the columns. A last card goes on the waste if it is one higher or one lower.")
        dealing = tr("When nothing fits, deal a card. You go through the stock only once.")
        return Rule(tr("Up or down"), playing, "8C", "7H"), Rule(tr("Stock and waste"), dealing, "?", "9D")

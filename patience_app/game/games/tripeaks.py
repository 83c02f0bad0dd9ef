"""TriPeaks: play the peaks onto the waste, each card one higher or one lower than the last."""

from collections.abc import Sequence

from patience_app.game import obstacles
from patience_app.game.cards import KING, Card, Deck
from patience_app.game.moves import WASTE, Move
from patience_app.game.obstacles import Obstacle
from patience_app.game.places import PileKind, Place
from patience_app.game.rules import Rule, Rules
from patience_app.game.table import Table
from patience_app.messages import tr, tr_later

_FACE_DOWN = ((1.5, 4.5, 7.5), (1, 2, 4, 5, 7, 8), [n + 0.5 for n in range(9)])


class TriPeaks(Rules):
    name, title, order = "tripeaks", tr_later("TriPeaks"), 6
    goals, turns_waste_over = (WASTE,), False
    places = (
        *(
            Place(PileKind.SLOT, x, row / 2, hidden=1)
            for row, across in enumerate(_FACE_DOWN)
            for x in across
        ),
        *(Place(PileKind.SLOT, x, 1.5, shown=1) for x in range(10)),
        Place(PileKind.STOCK, 3.5, 2.9),
        Place(PileKind.WASTE, 5, 2.9, shown=1),
    )

    def reach(self, kind: PileKind, shown: Deck) -> int:
        return int(kind is PileKind.SLOT)

    def landing_obstacle(self, table: Table, move: Move, run: Deck, top: Card | None) -> Obstacle | None:
        return None if top and abs(top.rank - run[0].rank) in (1, KING - 1) else obstacles.NOT_A_NEIGHBOUR

    def help(self) -> Sequence[Rule]:
        playing = tr(
            "To win, clear the three peaks. A free card goes on the waste if it is one higher or one lower, "
            "in any suit: just name it."
        )
        corner = tr("An ace goes on a king, and a king on an ace.")
        hidden = tr("A hidden card turns up once no other lies on it.")
        dealing = tr("When nothing fits, deal a card. You go through the stock only once.")
        return (
            Rule(tr("Up or down"), playing, "8C", "7H"),
            Rule(tr("Aces and kings"), corner, "AS", "KD"),
            Rule(tr("Hidden cards"), hidden, "? 4D", "5S"),
            Rule(tr("Stock and waste"), dealing, "?", "9D"),
        )

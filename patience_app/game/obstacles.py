"""Why the rules forbid a move. A game may word more of its own."""

from typing import NamedTuple

from patience_app.messages import tr_later


class Obstacle(NamedTuple):
    why: str  # A sentence, which may name `{card}` and `{target}`.
    vaguely: str = ""  # In its place, for a player who has not said which card the target is.


NOTHING_TO_DEAL = Obstacle(tr_later("There are no cards left to deal."))
NO_STOCK = Obstacle(tr_later("In this game all the cards are dealt at the start."))
NOT_A_KING = Obstacle(tr_later("{card} can't go in an empty column: only a king can."))
OUT_OF_REACH = Obstacle(tr_later("{card} is not free to move."))
PARTNER_OUT_OF_REACH = Obstacle(tr_later("{target} is not free to move."))
NO_SUCH_PLACE = Obstacle(tr_later("{card} can't go there in this game."))
NO_FREE_CELL = Obstacle(tr_later("All the cells are full."))
ALREADY_THERE = Obstacle(tr_later("{card} is already there."))
COVERED = Obstacle(tr_later("{card} has other cards on it."))
NOT_NEXT_ON_FOUNDATION = Obstacle(tr_later("{card} can't go up yet: the lower cards of its suit go first."))

_MISFIT = tr_later("{card} can't go there: it must be one lower, in the other colour.")
NOT_ONE_LOWER = Obstacle(
    tr_later("{card} can't go on {target}: it must be one lower, in the other colour."), _MISFIT
)
BOTH_RED = Obstacle(tr_later("{card} can't go on {target}: they are both red."), _MISFIT)
BOTH_BLACK = Obstacle(tr_later("{card} can't go on {target}: they are both black."), _MISFIT)
NOT_A_NEIGHBOUR = Obstacle(tr_later("{card} must be one higher or one lower than the card on the waste."))

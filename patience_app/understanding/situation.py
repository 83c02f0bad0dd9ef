"""All that an utterance is resolved against: the table, what is on offer, and the last turns."""

from dataclasses import dataclass

from patience_app.game.cards import Card
from patience_app.game.dealing_round import moves_further_on
from patience_app.game.moves import DEAL, Move
from patience_app.game.table import Table
from patience_app.understanding.offer import MOVES_ONLY, Offer


@dataclass(frozen=True)
class Situation:
    table: Table
    offer: Offer = MOVES_ONLY
    options: tuple[Move, ...] = ()  # The numbered moves on show.
    last: Move | None = None
    just_moved: bool = False
    before: Table | None = None  # The table before the last move.
    hint: Move | None = None
    told_of: Card | None = None  # The card that the last answer was about.
    left_handed: bool = False  # The stock is on the right, and the foundations on the left.
    stock_seen: bool = False
    deals_round: bool = True

    @property
    def answering(self) -> bool:
        """A question or a page is open."""
        return bool(self.options) or "yes" in self.offer.names or not self.offer.moves

    @property
    def topic(self) -> Card | None:
        """What "it" means, if anything has just been brought up."""
        dealt = self.table.waste[-1] if self.last == DEAL and self.table.waste else None
        return (self.hint and self.hint.card) or self.told_of or dealt

    @property
    def further_on(self) -> dict[Move, int]:
        """The moves of cards that have been seen in the stock, each with the deals that it needs first."""
        return moves_further_on(self.table, self.stock_seen) if self.deals_round else {}

    def route(self, move: Move) -> tuple[Move, ...]:
        """The move, after any deals that it needs."""
        return *[DEAL] * (self.further_on.get(move, 0) if self.table.obstacle(move) else 0), move

    def after(self, move: Move) -> "Situation":
        before, table, seen = self.table, self.table, self.stock_seen
        for step in self.route(move):
            before, table, seen = table, table.play(step), seen or (step == DEAL and not table.stock)
        return Situation(
            table,
            self.offer,
            last=move,
            just_moved=True,
            before=before,
            stock_seen=seen,
            deals_round=self.deals_round,
        )

"""All that an utterance is resolved against: the table, what is on offer, and the last turns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from grammar_learner.examples import Words, split_words
from patience_app.game.cards import Card
from patience_app.game.moves import DEAL, Move
from patience_app.game.runs import moves_further_on
from patience_app.game.table import Table

# The controls that can be spoken just now: each one's name, and the phrases that ask for it.
Controls = Mapping[str, Sequence[str]]

_words = lru_cache(maxsize=1024)(split_words)


@dataclass(frozen=True)
class Offer:
    controls: tuple[tuple[str, tuple[str, ...]], ...] = ()
    moves: bool = True  # The player is at the table.
    labels_only: bool = False  # Any other words may be a lesson, as at a prompt of the guided session.
    guarded: bool = False  # One phrase is awaited, said exactly: to wake, or to agree to a grave step.

    @classmethod
    def of(cls, controls: Controls, **kinds: bool) -> "Offer":
        return cls(tuple((name, tuple(phrases)) for name, phrases in controls.items()), **kinds)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(name for name, _ in self.controls)

    @cached_property
    def labels(self) -> dict[Words, str]:
        """Of two controls with one phrase, the earlier has it."""
        return {
            _words(phrase): name for name, phrases in reversed(self.controls) for phrase in phrases if phrase
        }

    def said_exactly(self, words: Words) -> tuple[str, int] | None:
        """The control whose phrase they are, and how many times over."""
        size = next((n for n in range(1, len(words) + 1) if words[:n] * (len(words) // n) == words), 0)
        if name := self.labels.get(words):
            return name, 1
        return (name, len(words) // size) if (name := self.labels.get(words[:size])) else None

    def may_go_on(self, words: Words) -> bool:
        """As "yes" may, where a button is "yes, close Patience"."""
        buttons = (_words(phrases[0]) for _, phrases in self.controls if phrases)
        return not self.moves and any(words == label[: len(words)] != label for label in buttons)


MOVES_ONLY = Offer()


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

"""The card that a command is about, worked out while it is still being spoken."""

from collections import defaultdict

from grammar_learner.examples import Utterance
from grammar_learner.learner import Learner
from patience_app.game.cards import Card
from patience_app.game.table import Table
from patience_app.understanding.candidates import meanings_on

LIKELY = 0.8  # The chance that one of the lit cards is meant.
AS_LIKELY = 0.3  # "Red five" may be either, but a second card does not light for a mere doubt.


class GrowingFrame:
    """A light only narrows, or gives way to a likelier one. Doubt alone never puts it out."""

    def __init__(self) -> None:
        self.cards: tuple[Card, ...] = ()
        self._read: set[tuple[int, str]] = set()  # Words, by their place in the utterance.

    def grow(self, learner: Learner, table: Table, utterance: Utterance) -> None:
        """Take in the words so far. They are read only if a new one names a card or a place."""
        guesses = [guess for source in utterance.sources if (guess := utterance.best(source))]
        telling = False
        for guess in guesses:
            new = [said for said in enumerate(guess.words) if said not in self._read]
            self._read.update(new)
            if new and not telling:
                telling = learner.speaker(guess.source).names_a_value(tuple(word for _, word in new))
        if not telling:
            return
        cards = _likely_cards(learner, table, Utterance(tuple(guesses)))
        if cards and not set(cards) > set(self.cards) > set():
            self.cards = cards


def _likely_cards(learner: Learner, table: Table, utterance: Utterance) -> tuple[Card, ...]:
    meanings = meanings_on(table)
    chances: dict[Card, float] = defaultdict(float)
    for move, chance in zip(
        meanings.moves, learner.read(utterance, meanings.candidates).chances, strict=False
    ):
        for card in move.cards:
            chances[card] += chance
    cards = tuple(sorted(card for card, chance in chances.items() if chance >= AS_LIKELY))
    return cards if sum(chances[card] for card in cards) >= LIKELY * (1 + table.rules.pairs) else ()

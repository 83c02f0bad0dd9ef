"""Tell a plain move from the restricted recogniser's words alone, so that the open one can rest."""

from functools import partial

from grammar_learner.examples import UNKNOWN, Utterance
from patience_app.game.table import Table
from patience_app.language import acts
from patience_app.language.orders import Layout
from patience_app.speech.recognisers import Enough
from patience_app.teaching.vocabulary import Vocabulary
from patience_app.understanding.resolve import card_moves

SURE = 0.9


def enough_for(vocabulary: Vocabulary, table: Table) -> Enough | None:
    """None for a player whose words the restricted recogniser does not have. Any thread may call it."""
    return partial(_is_plain_move, vocabulary, table) if vocabulary.expects_everyday_wording else None


def _is_plain_move(vocabulary: Vocabulary, table: Table, said: Utterance) -> bool:
    """A legal move with its card and place, or a deal in the usual words. Talk is seldom either."""
    assert vocabulary.model
    frames = [frame for own in card_moves(table).values() for frame in own]
    chance = sum(guess.weight for guess in said.hypotheses if guess.words in vocabulary.deals)
    for guess in said.hypotheses:
        words = vocabulary.respelled(guess)
        if not words.words or UNKNOWN in words.words:
            continue
        legal = sum(
            share
            for _, share, orders in vocabulary.orders(words, Layout.of(table))
            if orders and len(orders) == 1 and orders[0].names("F") and orders[0].names("T")
            if any(map(orders[0].allows, frames))
        )
        chance += guess.weight * legal * vocabulary.model.parse(words.words).acts.get(acts.PLAY, 0.0)
    return chance > SURE

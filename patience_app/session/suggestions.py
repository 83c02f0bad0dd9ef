"""Words that the game can suggest for a move, having made sure that they would play it."""

from collections.abc import Iterator

from grammar_learner.examples import RESTRICTED, Hypothesis, Utterance, split_words
from grammar_learner.frames import ANY
from patience_app.game.moves import CELL, Move
from patience_app.language.frames import DEALCARD, action_frame
from patience_app.language.wording import describe
from patience_app.speech.heard import OPEN
from patience_app.turns.dialogue import Dialogue
from patience_app.understanding.decision import Action


def words_for(dialogue: Dialogue, move: Move) -> str | None:
    """The player's own if possible. None if the game would not yet understand any."""
    mask = dialogue.tutor.language.obscenities.masked
    for text in dict.fromkeys(text for text in _candidates(dialogue, move) if mask(text) == text):
        heard = Utterance(tuple(Hypothesis(split_words(text), source) for source in (OPEN, RESTRICTED)))
        for utterance in (Utterance.typed(text), heard):
            decision = dialogue.glance(utterance)
            if (decision.action, decision.moves) == (Action.EXECUTE, (move,)):
                return text
    return None


def _candidates(dialogue: Dialogue, move: Move) -> Iterator[str]:
    table, starter = dialogue.game.table, dialogue.tutor.starter
    yield dialogue.tutor.wording(table, move)
    yield describe(table, move)
    # For a language with no messages, its bare words.
    if move.card is None:
        yield from starter.phrases.get(DEALCARD.name, ())[:1]
        return
    slots = action_frame(table, move).slots
    named = [("suit", slots["from_suit"]), ("value", slots["from_value"])]
    if "to_foundation" in slots:
        named += [("foundation", ANY)]
    elif move.to == CELL:
        named += [("cell", ANY)]
    elif table.target(move):
        named += [("suit", slots["to_suit"]), ("value", slots["to_value"])]
    else:
        named += [("column", ANY), ("column", slots["to_column"])]
    yield " ".join(
        word for concept, value in named for word in starter.words.get(concept, {}).get(value, ())[:1]
    )

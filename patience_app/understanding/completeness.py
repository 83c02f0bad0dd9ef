"""How much of a command the words so far amount to."""

from patience_app.game.moves import DEAL
from patience_app.language.frames import DEALCARD, MOVECARD
from patience_app.understanding.decision import Action, Decision

FINISHED = 0.5  # The chance of having finished that is enough to act on.

_PHRASES = {slot.tag: slot.phrase for slot in MOVECARD.slots}


def phrase_of(tag: str) -> str | None:
    """It is "from" for a word about the card, and "to" for one about its place."""
    return _PHRASES.get(tag)


def is_understood(decision: Decision) -> bool:
    return decision.action in (Action.EXECUTE, Action.ASK, Action.REFUSE)


def is_finished(decision: Decision) -> bool:
    """This player seldom says more."""
    return is_understood(decision) and decision.finished >= FINISHED


def is_deal(decision: Decision) -> bool:
    return decision.moves[:1] == (DEAL,) or DEALCARD.tag in decision.tags


def is_whole(decision: Decision) -> bool:
    """It asks for a deal, or names both a card and its place, so it needs no earlier words."""
    named = set(map(phrase_of, decision.tags))
    return is_understood(decision) and (is_deal(decision) or {"from", "to"} <= named)

"""What the game makes of one utterance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from grammar_learner.examples import Words
from patience_app.game.moves import Move

# The controls that can be spoken just now: each one's name, and the phrases that ask for it.
Controls = Mapping[str, Sequence[str]]


class Action(StrEnum):
    EXECUTE = "execute"
    ASK = "ask"
    REFUSE = "refuse"
    IGNORE = "ignore"
    CONTROL = "control"


class Caution(StrEnum):
    """How sure the game must be before it plays without asking."""

    BOLD = "bold"
    NORMAL = "normal"
    CAREFUL = "careful"


@dataclass(frozen=True)
class Decision:
    action: Action
    words: Words
    tags: tuple[str, ...]
    moves: tuple[Move, ...] = ()  # The move to play, or up to three to offer, best first.
    confidence: float = 0.0  # That the best reading is the one meant.
    reason: str = ""  # For a refusal: why, as a sentence for the player.
    control: str | None = None
    finished: float = 1.0  # The chance that this player would stop here, rather than say more.

    def as_json(self) -> dict[str, object]:
        line: dict[str, object] = {
            "heard": " ".join(self.words),
            "tags": list(self.tags),
            "action": self.action.value,
            "moves": [str(move) for move in self.moves],
            "confidence": round(self.confidence, 4),
        }
        return line | {
            key: text for key, text in (("control", self.control), ("reason", self.reason)) if text
        }

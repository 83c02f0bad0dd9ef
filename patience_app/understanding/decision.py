"""What the game makes of one utterance."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

from grammar_learner.examples import Utterance, Words
from grammar_learner.frames import OUTSIDE
from patience_app.game.cards import Card
from patience_app.game.moves import DEAL, Move
from patience_app.language.controls import CHANCES
from patience_app.language.frames import DEALCARD

if TYPE_CHECKING:  # The table is drawn before the learner is loaded.
    from patience_app.understanding.commands import Command
    from patience_app.understanding.ranking import Ranked


class Action(StrEnum):
    EXECUTE = "execute"
    ASK = "ask"
    REFUSE = "refuse"
    IGNORE = "ignore"
    TELL = "tell"
    CONTROL = "control"


@dataclass(frozen=True)
class Decision:
    action: Action
    words: Words
    tags: tuple[str, ...]
    moves: tuple[Move, ...] = ()  # The moves to play, in order; or up to three to offer, best first.
    confidence: float = 0.0  # That the best reading is the one meant.
    text: str = ""  # For the player: why it is refused, or the answer to their question.
    control: str | None = None  # The one to work, or to ask about.
    times: int = 1  # For a control.
    number: int | None = None  # For a control that takes one, such as the deal to play.
    takes_back: bool = False  # The moves replace the last utterance's.
    finished: float = 1.0  # The chance that this player would stop here, rather than say more.
    settled: float = 0.0  # By sound: the chance that no further word would change the move.
    by_sound: bool = False  # The recognisers only guess at this player's words.
    strange_voice: bool = False
    rule: str = ""  # The one in `decide` that gave it.
    commands: tuple["Command", ...] = ()  # If it did nothing, the last is what a move would teach.
    corrected: bool = False  # The speaker took some of it back, and said something else.
    exact: bool = False  # It is a control's own phrase and no more, so it is unlikely to go on as talk.
    about: Card | None = None  # The card that an answer tells of.
    ranked: "Ranked | None" = field(default=None, compare=False, repr=False)
    played: tuple[str, ...] | None = None  # In a streamed replay: all that was done, even if taken back.

    @classmethod
    def talk(cls, utterance: Utterance, rule: str = "talk") -> "Decision":
        return cls(Action.IGNORE, utterance.words, (OUTSIDE,) * len(utterance.words), rule=rule)

    @property
    def about_a_move(self) -> bool:
        return self.action in (Action.EXECUTE, Action.ASK, Action.REFUSE) and not self.control

    @property
    def is_control(self) -> bool:
        """It works a button or answers a question about the table."""
        return self.action in (Action.CONTROL, Action.TELL)

    @property
    def asks_the_chances(self) -> bool:
        """Its `text` is still to be worked out."""
        return self.action is Action.TELL and self.commands[0].kind == CHANCES

    @property
    def called_off(self) -> bool:
        return self.rule == "called-off"

    @property
    def changes_mind(self) -> bool:
        return self.corrected or self.called_off

    @property
    def is_musing(self) -> bool:
        return self.rule == "thinking-aloud"

    @property
    def is_deal(self) -> bool:
        return (
            self.moves[-1:] == (DEAL,)
            if self.action is Action.EXECUTE
            else self.moves[:1] == (DEAL,) or DEALCARD.tag in self.tags
        )

    @property
    def is_whole(self) -> bool:
        """It asks for a deal, or names both a card and its place, so it needs no earlier words."""
        return self.about_a_move and (self.is_deal or all(command.whole for command in self.commands[-1:]))

    def as_json(self) -> dict[str, object]:
        line: dict[str, object] = {
            "heard": " ".join(self.words),
            "tags": list(self.tags),
            "action": self.action.value,
            "moves": [str(move) for move in self.moves],
            "confidence": round(self.confidence, 4),
            "commands": [command.as_json() for command in self.commands],
            "rule": self.rule,
        }
        if self.played is not None:
            line["played"] = list(self.played)
        extras = {
            "control": self.control,
            "times": self.times > 1 and self.times,
            "number": self.number,
            "text" if self.action is Action.TELL else "reason": self.text,
            "takes_back": self.takes_back,
        }
        return line | {key: value for key, value in extras.items() if value}

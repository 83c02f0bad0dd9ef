"""What happens at the table. The window, the tutor and a study all follow these."""

from dataclasses import dataclass

from grammar_learner.examples import Utterance
from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.understanding.commands import Command
from patience_app.understanding.decision import Decision


@dataclass(frozen=True, eq=False)
class Said:
    """An utterance has been decided on. What it does follows as further events."""

    utterance: Utterance
    audio: bytes | None
    decision: Decision
    at_table: bool = True


@dataclass(frozen=True)
class Completed:
    """The utterance that made the last move has gone on, and still means it."""

    said: Said
    position: int  # The number of moves made once that one was.
    move: Move


@dataclass(frozen=True)
class Moved:
    before: Game
    move: Move
    by: str  # "voice", "choice", "redo", "auto", or the hand that made it.
    logged: int  # Its id in the profile.
    said: Said | None = None  # The utterance that played it, or whose question had offered it.
    command: Command | None = None  # The one that it carries out, if it is that command's only move.


@dataclass(frozen=True)
class Undone:
    move: Move
    position: int  # The number of moves made before it was taken back.
    retracted: bool = False  # Its command went on to mean something else, so it says nothing of the words.
    count: int = 1  # More only for a way back to where the game could be won, which ends with this move.


@dataclass(frozen=True)
class Started:
    game: Game


@dataclass(frozen=True)
class Answered:
    """The player has agreed to what a question offered. The move or the control follows."""

    said: Said
    by_voice: bool


@dataclass(frozen=True)
class TurnedDown:
    said: Said  # Its question is closed, with none of its options taken.


@dataclass(frozen=True)
class Pressed:
    control: str  # By hand.


Event = Said | Completed | Moved | Undone | Started | Answered | TurnedDown | Pressed

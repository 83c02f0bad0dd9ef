"""How one command fits the table: the facts from which a decision is made."""

from dataclasses import dataclass, field

from grammar_learner.examples import Trial, Words
from grammar_learner.learner import Reading as Ranking
from patience_app.game.cards import Card
from patience_app.game.moves import Move
from patience_app.understanding.commands import Command, Reading


@dataclass(frozen=True)
class Fit:
    command: Command  # With the tagging that suits the table best.
    # Its likeliest meaning is one of these three, or none if that is against the rules.
    moves: tuple[Move, ...] = ()
    control: str | None = None
    answer: str = ""
    chance: float = 1.0  # Of that meaning.
    options: tuple[Move, ...] = ()  # The legal moves worth offering, best first.
    options_chance: float = 0.0
    forbidden: float = 0.0  # The chance that it asks for something against the rules.
    obstacle: str = ""  # What that would be, in words.
    contradicted: bool = False  # Clear words name something else than the first option has.
    addressed: bool = True  # It reads more like a command than like talk.
    grounded: bool = True  # It rests on more than lessons that may have been talk.
    unexplained: Words = ()  # Clear words that the meaning has no place for.
    shown_as: tuple[Move | str, ...] = ()  # What these very words were lately shown to mean instead.
    confirmed: bool = False  # The player has said, of these very words, that this is what they mean.
    exclaimed: bool = False  # It may be an undo, or only dismay at a card.
    takes_back: bool = False
    finished: float = 1.0
    strange_voice: bool = False  # A carer's, or the player's with a cold or a new headset.
    clear: bool = True  # Each word of the transcript can be taken at its face.
    by_sound: bool = False  # The recognisers only guess at this player's words.
    own_sounds: bool = False  # It plainly sounds like their commands, whatever the guess.
    about: Card | None = None  # The card that an answer tells of.
    ranked: tuple[Ranking, list[Move]] | None = field(default=None, compare=False)

    def trial(self, move: Move) -> Trial | None:
        """How each source scored it, to keep with the lesson once the move is known."""
        return (
            self.ranked[0].trial(self.ranked[1].index(move))
            if self.ranked and move in self.ranked[1]
            else None
        )


@dataclass(frozen=True)
class Resolved:
    reading: Reading
    fits: tuple[Fit, ...]  # Each on the table that the one before leaves. It stops at one with no move.
    replaced: Fit | None = None

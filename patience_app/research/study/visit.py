"""What a study keeps of one visit, as plain values. Times are seconds into the visit's continuous audio."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum

from grammar_learner.examples import Utterance
from grammar_learner.frames import Frame
from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.game.table import Table
from patience_app.language.frames import action_frame
from patience_app.storage.corrections import Correction
from patience_app.understanding.decision import Decision


class Condition(StrEnum):
    """Whether the participant knows that a person makes the moves."""

    TOLD = "told"
    NOT_TOLD = "not-told"


class Mark(StrEnum):
    TALK = "talk"  # It was no command.
    MISTAKE = "mistake"  # The participant misspoke, or asked for a move that cannot be made.
    MISUNDERSTANDING = "misunderstanding"  # The wizard or the learner did not make out what was meant.


NOT_MEANT = (Mark.TALK, Mark.MISTAKE)  # Words so marked ask for no move.


@dataclass(frozen=True)
class Plan:
    """What the researcher settles before a visit."""

    number: int
    condition: Condition
    seed: int  # With the visit's number, it fixes the deals.
    language: str = "en"
    wording: bool = False  # Whether the game puts moves into its own words, which a participant may copy.
    speech: bool = False  # Whether the game reads its replies aloud.


@dataclass(frozen=True)
class Consent:
    text: str  # Exactly what was agreed to.
    by: str  # "voice", "switch", "keyboard" or "mouse".
    own: bool = False  # The text is the researcher's.


@dataclass(frozen=True)
class Edit:
    """One thing that a person did to an utterance in review."""

    # "corrected", "re-paired", "marked", "excluded", "included", "split", "joined" or "trimmed".
    what: str
    by: str  # Empty if it was made before names were kept.
    at: datetime | None = None


@dataclass(frozen=True)
class Note:
    visit: int  # The visit's number.
    time: float
    text: str
    said: int | None = None  # The id of the utterance that it is about, if it is about one.


@dataclass(frozen=True)
class Debrief:
    """A participant was told of the wizard, after taking part without knowing."""

    at: datetime
    text: str
    outcome: str  # "shown" on their screen, "kept" if they then left their data in, or "in person".


@dataclass(frozen=True)
class RecordedMove:
    id: int
    time: float
    game: int  # Its place in `Visit.games`.
    table: Table  # Before the move.
    move: Move
    by: str  # "wizard", "learner", "auto", or "participant" for one made by hand or picked from a list.
    said: int | None  # The id of the utterance that asked for it.
    undone: bool

    @property
    def frame(self) -> Frame:
        return action_frame(self.table, self.move)


@dataclass(frozen=True)
class RecordedUtterance:
    """An utterance, with any repairs that stand."""

    id: int  # Unique among all of one participant's visits.
    began: float
    ended: float
    game: int
    table: Table  # As the participant saw it.
    utterance: Utterance  # The recogniser's guesses, with no sound features.
    guess: Decision  # What the learner made of it, before any move showed the answer.
    moved: RecordedMove | None  # The move that it is paired with: a misunderstood move is not.
    control: str | None  # The control that it worked, such as "undo".
    mark: Mark | None
    lesson: int | None  # What it taught, in the participant's profile. It may since have been forgotten.
    correction: Correction
    # The rest come from review.
    meant: Move | None = None  # What it asked for, if that move was never made. It is then paired with none.
    vouched: bool = False  # A reviewer chose its move.
    cut: bool = False  # A reviewer set its times, so its audio has no margins beyond them.
    # The earliest and the latest that it has ever reached, once it has been repaired.
    widest: tuple[float, float] | None = field(default=None, compare=False)
    excluded: bool = False
    joined_to: int | None = None  # It has become part of that utterance, and is no longer among the visit's.
    edits: tuple[Edit, ...] = ()

    @property
    def asked(self) -> tuple[Table, Move] | None:
        """The move that it asked for, with the table before it."""
        if self.moved:
            return self.moved.table, self.moved.move
        return (self.table, self.meant) if self.meant else None

    @property
    def guessed(self) -> bool:
        """The learner chose its move, and no person did more than let it stand."""
        return self.moved is not None and self.moved.by == "learner" and not self.vouched


@dataclass(frozen=True)
class Gap:
    began: float
    ended: float
    cause: str


PROGRAM, SPEECH_MODEL = "program", "speech model"  # Kinds of event, whose detail is a name.


@dataclass(frozen=True)
class Event:
    time: float
    kind: str
    detail: str


@dataclass(frozen=True)
class Visit:
    """One run of `patience study`. A visit that was broken off and taken up again is two, with one number."""

    id: int
    plan: Plan
    started: datetime
    consent: Consent
    closed: bool  # False while it runs, and if the program was killed.
    seconds: float
    games: tuple[Game, ...]  # Each as it was left.
    said: tuple[RecordedUtterance, ...]
    moves: tuple[RecordedMove, ...]  # In order, the undone ones too.
    gaps: tuple[Gap, ...]
    events: tuple[Event, ...]
    notes: tuple[Note, ...] = ()


def next_number(visits: Sequence[Visit], today: date) -> int:
    """A visit that was killed today is taken up again."""
    if visits and not visits[-1].closed and visits[-1].started.astimezone().date() == today:
        return visits[-1].plan.number
    return max((visit.plan.number for visit in visits), default=0) + 1

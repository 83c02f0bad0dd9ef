"""One shape for a profile's lessons and a participant's visits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from grammar_learner.examples import TYPED, Hypothesis, Utterance, Words
from grammar_learner.frames import Frame
from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.game.table import Table
from patience_app.language.frames import control_name
from patience_app.research.study.visit import Edit, Gap, Mark, Note, Plan, RecordedMove, Visit
from patience_app.storage.corrections import Correction, words_in

NOT_RECORDED = "not recorded"


def spoken_id(speaker: str, number: int) -> str:
    return f"{speaker}-{number:06}"


@dataclass(eq=False)
class Spoken:
    """One utterance."""

    id: str
    utterance: Utterance  # As it was heard or typed.
    frame: Frame | None  # None if it led to nothing.
    correction: Correction
    correct: Callable[[Correction], None]  # Stores another. `Collection.find` then gives the result.
    audio: Callable[[], bytes] | None = None
    table: Table | None = None
    move: Move | None = None
    undone: bool = False
    guessed: bool = False  # The learner chose the move, and no person did more than let it stand.
    mark: Mark | None = None
    plan: Plan | None = None  # Of the visit, in a study.
    notes: tuple[str, ...] = ()  # The wizard's, on this utterance.
    edits: tuple[Edit, ...] = ()  # Those that stand, oldest first.
    excluded: bool = False

    @property
    def condition(self) -> str:
        return self.plan.condition.value if self.plan else ""

    @property
    def checked(self) -> bool:
        """A person has vouched for both its transcript and its tags."""
        return self.correction.transcript is not None and self.correction.tags is not None

    @property
    def corrected_by(self) -> tuple[str, ...]:
        """The names of all who corrected or repaired it."""
        return tuple(dict.fromkeys(edit.by for edit in self.edits if edit.by))

    @property
    def repairs(self) -> tuple[str, ...]:
        """What was done to it besides correcting its words and tags, such as "re-paired" or "trimmed"."""
        return tuple(dict.fromkeys(edit.what for edit in self.edits if edit.what != "corrected"))

    @property
    def is_command(self) -> bool:
        """It asked for a move. Controls and talk do not."""
        return self.frame is not None and control_name(self.frame) is None

    @property
    def typed(self) -> bool:
        return self.utterance.sources == (TYPED,)

    @property
    def heard(self) -> Hypothesis:
        """One recogniser may have made out words where the first heard none."""
        return next((guess for guess in self.utterance.hypotheses if guess.words), Hypothesis(()))

    @property
    def words(self) -> Words:
        """A person's, if there are any."""
        written = self.correction.transcript
        return self.heard.words if written is None else words_in(written)

    @property
    def transcript(self) -> str:
        written = self.correction.transcript
        return " ".join(self.heard.words) if written is None else written


class Span(NamedTuple):
    start: float
    end: float
    spoken: Spoken


@dataclass(frozen=True)
class Recording:
    """A visit's continuous audio, or a single lesson's."""

    id: str
    audio: Callable[[], bytes]
    spans: Sequence[Span]  # In order, and apart. An end past the audio means the end of the audio.
    moves: Sequence[RecordedMove] = ()
    gaps: Sequence[Gap] = ()

    def spans_within(self, seconds: float) -> list[Span]:
        return [span._replace(end=min(span.end, seconds)) for span in self.spans]


class Step(NamedTuple):
    """With nothing spoken it is a move made in silence. With no move, nothing should have moved."""

    spoken: Spoken | None
    move: Move | None


class Flattened(NamedTuple):
    """A game with only the moves that stood."""

    game: Game
    steps: Sequence[Step]


@dataclass(frozen=True)
class Speaker:
    id: str  # Lower-case ASCII letters, digits and "_", so it is safe in any file name or format.
    name: str
    language: str
    spoken: Sequence[Spoken]  # In spoken order, without those that were excluded in review.
    recordings: Sequence[Recording]
    games: Sequence[Flattened]
    # The researcher's own, such as an age. A name is lower-case ASCII letters, digits and "_".
    details: Mapping[str, str] = field(default_factory=dict)
    notes: Sequence[Note] = ()  # The wizard's, on visits and on the utterances in `spoken`.
    with_excluded: Sequence[Spoken] = ()  # For review. Those that were excluded belong in no export.
    visits: Sequence[Visit] = ()
    speech_models: str = ""  # Those that heard a profile. A visit logs its own.

    @property
    def excluded(self) -> list[Spoken]:
        return [spoken for spoken in self.with_excluded if spoken.excluded]

    @cached_property
    def order(self) -> dict[Spoken, int]:
        return {spoken: place for place, spoken in enumerate(self.spoken, 1)}

    def find(self, spoken: str) -> Spoken:
        return self._by_id[spoken]

    @cached_property
    def _by_id(self) -> dict[str, Spoken]:
        return {spoken.id: spoken for spoken in self.with_excluded}

    @property
    def commands(self) -> list[Spoken]:
        return [spoken for spoken in self.spoken if spoken.is_command]

    @property
    def unrecorded(self) -> list[Spoken]:
        """Typed, or its audio was pruned, forgotten or never kept."""
        return [spoken for spoken in self.spoken if spoken.audio is None]


class Change(NamedTuple):
    what: str  # As in `Edit`.
    spoken: str  # The id of the utterance that it was about.

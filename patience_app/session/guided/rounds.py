"""The rounds of a guided session. Each is planned whole, so that the player can be told how far they are."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from random import Random
from typing import Self

from patience_app.messages import tr
from patience_app.session.view import ShownMove
from patience_app.storage.commands import Part
from patience_app.teaching import prompts
from patience_app.teaching.progress import FEWEST_FOR_A_SHARE
from patience_app.teaching.tutor import Tutor
from patience_app.teaching.word_topics import DEALING, FIRST_CONTROLS, GUIDED_CONTROLS, Sense, is_phrase

CHECKS = FEWEST_FOR_A_SHARE
MORE_MOVES = 10
PHRASE_PRACTICE = 5  # It is the same thing each time, which soon tires.

Prompt = ShownMove | str  # A move, or the name of a control.


class Stage(Enum):
    OPENING = auto()
    FIRST_CONTROLS = auto()
    MOVES = auto()
    CHECK = auto()
    CONTROLS = auto()
    PRACTICE = auto()
    SUMMARY = auto()


@dataclass(frozen=True)
class Round:
    stage: Stage
    prompts: tuple[Prompt, ...] = ()
    at: int = 0

    @property
    def prompt(self) -> Prompt | None:
        return self.prompts[self.at] if self.at < len(self.prompts) else None

    @property
    def part(self) -> Part:
        return Part.CHECK if self.stage in (Stage.CHECK, Stage.PRACTICE) else Part.TEACHING

    @property
    def count(self) -> str:
        values = {"number": self.at + 1, "total": len(self.prompts)}
        match self.stage:
            case Stage.CHECK:
                return tr("Check {number} of {total}", **values)
            case Stage.FIRST_CONTROLS | Stage.CONTROLS:
                return tr("Control word {number} of {total}", **values)
            case Stage.PRACTICE:
                return tr("Practice {number} of {total}", **values)
        return tr("Move {number} of {total}", **values)

    def and_then(self, *prompts: Prompt) -> Self:
        return replace(self, prompts=(*self.prompts, *prompts))

    def skipped(self) -> Self:
        """Past any repeats of the same move too, since several deals may come in a row."""
        asked = [one.move if isinstance(one, ShownMove) else one for one in self.prompts]
        others = (n for n in range(self.at, len(asked)) if asked[n] != asked[self.at])
        return replace(self, at=next(others, len(asked)))


def moves(tutor: Tutor, rng: Random, more: bool = False) -> Round:
    """Empty if enough is taught already, unless `more` are asked for."""
    planned = prompts.teaching_moves(tutor, rng, MORE_MOVES if more else 0)
    return Round(Stage.MOVES, tuple(ShownMove(*one) for one in planned))


def check(tutor: Tutor, rng: Random) -> Round:
    return Round(Stage.CHECK, tuple(ShownMove(*one) for one in prompts.fresh_moves(tutor, rng, CHECKS)))


def first_controls(tutor: Tutor) -> Round:
    return _untaught(tutor, Stage.FIRST_CONTROLS, FIRST_CONTROLS)


def controls(tutor: Tutor) -> Round:
    """It starts over if they are all taught."""
    found = _untaught(tutor, Stage.CONTROLS, GUIDED_CONTROLS)
    return found if found.prompt else replace(found, at=0)


def _untaught(tutor: Tutor, stage: Stage, names: tuple[str, ...]) -> Round:
    """Those that are taught already count as done."""
    done = [name for name in names if name in tutor.taught_controls()]
    return Round(stage, (*done, *(name for name in names if name not in done)), len(done))


def practice(tutor: Tutor, rng: Random, sense: Sense) -> Round:
    if is_phrase(sense) and sense != DEALING:
        return Round(Stage.PRACTICE, (sense.value,) * PHRASE_PRACTICE)
    count = PHRASE_PRACTICE if is_phrase(sense) else FEWEST_FOR_A_SHARE
    return Round(
        Stage.PRACTICE, tuple(ShownMove(*one) for one in prompts.fresh_moves(tutor, rng, count, sense))
    )

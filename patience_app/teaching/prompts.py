"""Choose the moves for a session: to teach, to check what was taught, or to practise one thing."""

import random
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cache
from typing import NamedTuple

from grammar_learner.frames import Frame
from patience_app.game.catalogue import all_games, rules_of
from patience_app.game.deals import numbered_game
from patience_app.game.move_priors import distinct as distinct_moves
from patience_app.game.move_priors import is_useful
from patience_app.game.moves import CELL, DEAL, Move
from patience_app.game.table import Table
from patience_app.language.frames import DEALCARD, action_frame
from patience_app.teaching.tutor import Tutor
from patience_app.teaching.word_topics import Sense, senses_in

# How many examples of each thing a session aims for. A word's first two matter most, and the check adds more.
WANTED = {"value": 2, "suit": 2, "column": 2, "deal": 3, "foundation": 3, "gap": 1, "card": 6, "hand": 1}
WELL_KNOWN = 4  # Examples. A check goes by chance alone once everything has as many.

Thing = tuple[str, Hashable]


class _Prompt(NamedTuple):
    table: Table
    move: Move
    frame: Frame
    things: list[Thing]


def teaching_moves(tutor: Tutor, rng: random.Random, at_least: int = 0) -> Iterator[tuple[Table, Move]]:
    """Each teaches most, once those before it are answered. They end when all that is aimed for is taught."""
    taught = Counter(thing for frame in _answered(tutor) for thing in _things(frame))
    things = {thing for prompt in _prompts() for thing in prompt.things}
    # A deal teaches one thing where a card teaches several, but it is half of all commands.
    while (
        any((worth := {t: max(0, 1 - taught[t] / WANTED[t[0]]) * _WORTH[t[0]] for t in things}).values())
        or at_least > 0
    ):
        best = max(
            _prompts(), key=lambda prompt: sum(map(worth.__getitem__, prompt.things)) + 0.1 * rng.random()
        )
        taught.update(best.things)
        at_least -= 1
        yield best.table, best.move


def fresh_moves(
    tutor: Tutor, rng: random.Random, count: int, about: Sense | None = None
) -> list[tuple[Table, Move]]:
    """Drawn at random, from those that the learner has no lesson for as long as there are enough.

    Their answers teach too, so words with few examples come first.
    """
    answered = _answered(tutor)
    known, taught = set(map(_as_named, answered)), Counter(t for frame in answered for t in _things(frame))
    pools = (
        [one for one in _prompts(game) if (about in senses_in(one.frame) if about else one.move.card)]
        for game in (None, *all_games())  # A word for a cell is practised in a game that has one.
    )
    pool = next(filter(None, pools))
    distinct = {_as_named(one.frame): one for one in rng.sample(pool, len(pool))}

    def worth(name: Hashable) -> tuple[bool, float]:
        lacking = (_WORTH[t[0]] * max(0, WELL_KNOWN - taught[t]) ** 2 for t in distinct[name].things)
        return name not in known, sum(lacking)

    chosen, left = [], list(distinct)
    for _ in range(count):
        left = left or list(distinct)  # There is only one way to deal.
        left.remove(name := max(left, key=worth))
        taught.update(distinct[name].things)
        chosen.append((distinct[name].table, distinct[name].move))
    return chosen


_WORTH = {
    "value": 1.0,
    "suit": 0.5,
    "column": 0.5,
    "deal": 9.0,
    "foundation": 1.8,
    "gap": 1.0,
    "card": 0.5,
    "hand": 0.5,
}


def _answered(tutor: Tutor) -> list[Frame]:
    answers = (lesson for lesson in tutor.lessons.unvouched if lesson.prompted)
    return [lesson.example.frame for lesson in {*tutor.lessons.sure, *answers}]


def _as_named(frame: Frame) -> Hashable:
    """The same card on the same card is the same command, wherever they lie."""
    return frame.name, *(pair for pair in frame.filled if pair[0].endswith(("_value", "_suit")))


def _things(frame: Frame) -> Iterator[Thing]:
    slots = frame.slots
    if frame.name == DEALCARD.name:
        yield "deal", None
    if not slots:
        return
    kind = "foundation" if "to_foundation" in slots else "gap" if "to_columnempty" in slots else "card"
    yield kind, None
    if "from_hand" in slots:
        yield "hand", None
    for concept in ("value", "suit", "column"):
        # Nobody names the card that lies on a foundation, or the number of an empty column.
        for end in ("from", "to") if kind == "card" else ("from",):
            if f"{end}_{concept}" in slots:
                yield concept, slots[f"{end}_{concept}"]


@cache
def _prompts(game: str | None = None) -> list[_Prompt]:
    """Natural moves from some deals played at random."""
    rng, prompts = random.Random(0), []
    for number in range(1, 25):
        table = numbered_game(rules_of(game), number).table
        for turn in range(70):
            legal = distinct_moves(table, table.legal_moves())
            moves = [move for move in legal if move.card and (move.to == CELL or is_useful(table, move))]
            if not moves and table.obstacle(DEAL):
                break
            move = rng.choice(moves or [DEAL])
            if moves or turn < 5:
                frame = action_frame(table, move)
                prompts.append(_Prompt(table, move, frame, list(_things(frame))))
            table = table.play(move)
    return prompts

"""Choose the moves for a guided session: those whose words the player has taught least."""

import random
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cache

from grammar_learner.frames import Frame
from patience_app.game.appeal import appeal
from patience_app.game.deals import numbered_game
from patience_app.game.moves import COLUMNS, DEAL, Move
from patience_app.game.table import Table
from patience_app.language.frames import DEALCARD, action_frame
from patience_app.teaching.tutor import Tutor

# How many examples of each thing a session aims for.
WANTED = {"value": 3, "suit": 3, "column": 3, "deal": 6, "foundation": 5, "gap": 1, "card": 10, "hand": 2}


def next_prompt(tutor: Tutor, rng: random.Random) -> tuple[Table, Move]:
    taught = _taught(tutor)

    def worth(prompt: tuple[Table, Move, list[tuple[str, Hashable]]]) -> float:
        # A deal teaches one thing where a card teaches several, but it is half of all commands.
        return sum(max(0, 1 - taught[thing] / WANTED[thing[0]]) * _WORTH[thing[0]] for thing in prompt[2])

    table, move, _ = max(_prompts(), key=lambda prompt: worth(prompt) + 0.1 * rng.random())
    return table, move


def progress(tutor: Tutor) -> float:
    """From 0 to 1: how much of what a session aims for has been taught, there or in play."""
    taught = _taught(tutor)
    things = {thing for _, _, things in _prompts() for thing in things}
    return sum(min(taught[thing], WANTED[thing[0]]) for thing in things) / sum(
        WANTED[kind] for kind, _ in things
    )


_WORTH = {
    "value": 1.0,
    "suit": 0.5,
    "column": 0.5,
    "deal": 7.0,
    "foundation": 1.8,
    "gap": 2.0,
    "card": 0.5,
    "hand": 0.5,
}


def _taught(tutor: Tutor) -> Counter[tuple[str, Hashable]]:
    answers = (lesson for lesson in tutor.lessons.unvouched if lesson.prompted)
    return Counter(thing for one in {*tutor.lessons.sure, *answers} for thing in _things(one.example.frame))


def _things(frame: Frame) -> Iterator[tuple[str, Hashable]]:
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
def _prompts() -> list[tuple[Table, Move, list[tuple[str, Hashable]]]]:
    """Natural moves from some games played at random."""
    rng, prompts = random.Random(0), []
    for number in range(1, 25):
        table = numbered_game(number, 1).table
        for turn in range(70):
            gaps = [column for column in COLUMNS if table.top(column) is None]
            moves = [
                m for m in table.legal_moves() if m.card and appeal(table, m) == 1 and m.to not in gaps[1:]
            ]
            if not moves and table.obstacle(DEAL):
                break
            move = rng.choice(moves or [DEAL])
            if moves or turn < 5:
                prompts.append((table, move, list(_things(action_frame(table, move)))))
            table = table.play(move)
    return prompts

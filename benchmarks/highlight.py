"""Which learner best lights up the named card and its target while a command is still being said.

    python -m benchmarks.highlight

Each held-out synthetic player teaches its first commands, and 100 more are read word by word. Every learner
ranks all the moves in view, legal or not, and a card or target is lit once its chance reaches LIT.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np
from joblib import Parallel, delayed
from tabulate import tabulate

from benchmarks.players import HELD_OUT
from grammar_learner.evaluation.corpus import Query
from grammar_learner.evaluation.incremental import Course, Timing, course
from grammar_learner.evaluation.learners import Method, fit
from grammar_learner.evaluation.weak import Weak
from grammar_learner.examples import Example, Utterance
from grammar_learner.numbering import Floats
from grammar_learner.ranking import combine
from patience_app.game.game import Game
from patience_app.game.moves import DEAL
from patience_app.language.frames import SCHEMA, action_frame
from patience_app.research.formats.replay import commands
from patience_app.research.replay.scripted import scripted_games
from patience_app.understanding.candidates import meanings_on

TAUGHT, TESTED = (30, 130), 100
LIT = 0.8


def lit(things: Sequence[Hashable], chances: Floats) -> Hashable:
    support: dict[Hashable, float] = defaultdict(float)
    for thing, chance in zip(things, chances / chances.sum(), strict=False):
        support[thing] += chance
    return next((thing for thing, chance in support.items() if chance >= LIT), ())


def readings(weak: Weak, queries: Sequence[Query]) -> Iterator[tuple[str, list[Floats]]]:
    read = [weak.learner.read(*query) for query in queries]
    yield "weak", [reading.chances for reading in read]
    for name, source in (("weak, its CRF alone", "typed tags"), ("weak, its HMM alone", "typed words")):
        yield name, [combine(r.candidates, {source: r.scores[source]}, {source: 1.0}) for r in read]


def measure(player: str, taught: int) -> list[tuple[str, Course, Course, bool]]:
    """For each learner and card move: the course of the card, of the move, and whether a wrong card lit."""
    steps = scripted_games(HELD_OUT[player], taught + TESTED, seed=1)
    turns = list(commands([step if isinstance(step, Game) else step.turn for step in steps]))
    examples = [
        Example(Utterance.typed(t.said), action_frame(table, t.move), tags=t.tags) for table, t in turns
    ]
    weak = Weak(examples[:taught], SCHEMA)
    rivals = {m.value: fit(m, examples[:taught], SCHEMA) for m in Method if m != Method.WEAK}
    results = []
    for (table, turn), example in list(zip(turns, examples, strict=True))[taught:]:
        if turn.move == DEAL:
            continue
        moves, *_, candidates = meanings_on(table)
        # Only the game's learner can weigh the further candidates, which leave a value open.
        ranked = dict(readings(weak, Query(example.utterance, candidates).prefixes()))
        prefixes = Query(example.utterance, candidates[: len(moves)]).prefixes()
        ranked |= {name: [g.chances for g in rival.understand(prefixes)] for name, rival in rivals.items()}
        for name, by_prefix in ranked.items():
            cards = [lit([move.card or () for move in moves], chances) for chances in by_prefix]
            targets = [lit([move if move.card else () for move in moves], chances) for chances in by_prefix]
            misled = bool(set(cards) - {(), turn.move.card})
            results.append((name, course(turn.move.card, cards), course(turn.move, targets), misled))
    return results


def columns(courses: Sequence[Course]) -> list[float | None]:
    timing = Timing.of(courses)
    ends_right = timing.finally_right / timing.utterances
    return [ends_right, timing.first_occurrence, timing.final_decision, timing.edit_overhead]


def main() -> None:
    heads = [f"{thing} {what}" for thing in ("card", "move") for what in ("right", "FO", "FD", "EO")]
    for taught in TAUGHT:
        by_learner = defaultdict(list)
        for results in Parallel(-1)(delayed(measure)(player, taught) for player in HELD_OUT):
            for name, *outcome in results:
                by_learner[name].append(outcome)
        rows = []
        for name, outcomes in by_learner.items():
            cards, targets, misled = zip(*outcomes, strict=True)
            rows.append([name, *columns(cards), *columns(targets), np.mean(misled)])
        print(f"\nAfter {taught} commands, on {len(cards)} card moves")
        print(tabulate(rows, ["learner", *heads, "wrong card lit"], "github", floatfmt=".2f"))


if __name__ == "__main__":
    main()

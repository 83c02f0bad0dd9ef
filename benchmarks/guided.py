"""How many utterances the guided session needs, beside ordinary play, from a blank profile.

    python -m benchmarks.guided

Accuracy is the share of a player's unambiguous commands, from other games, that would be played right.
"""

import random
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from statistics import fmean

import click
from tabulate import tabulate

from benchmarks.players import HELD_OUT, TUNING
from grammar_learner.examples import Example, Utterance
from patience_app.game.game import Game
from patience_app.language.frames import action_frame
from patience_app.language.pack import load_language
from patience_app.research.replay.player import play_script
from patience_app.research.replay.scripted import Manner, commands_of, say, scripted_games
from patience_app.storage.profiles import throwaway_profile
from patience_app.teaching import prompts
from patience_app.teaching.lessons import Lesson
from patience_app.teaching.tutor import Tutor
from patience_app.understanding.decide import decide
from patience_app.understanding.decision import Action
from patience_app.understanding.situation import Situation

GUIDED, ORDINARY = (10, 15, 20, 25), (10, 20, 30, 40, 50, 60)
TESTS = 60
STEADY = [styles[0] for styles in (TUNING | HELD_OUT).values() if len(styles) == 1]  # They keep their words.


def guided(style: Manner, tutor: Tutor) -> Iterator[None]:
    rng = random.Random(0)
    for table, move in prompts.teaching_moves(tutor, rng, max(GUIDED)):
        said = say(style, table, move, rng).turn.said
        yield tutor.learn(Lesson(Example(Utterance.typed(str(said)), action_frame(table, move))))


def ordinary(style: Manner, tutor: Tutor) -> Iterator[None]:
    """One step for each command. Talk and illegal commands are not counted against it."""
    steps = scripted_games(
        [style], max(ORDINARY), random.Random(style.ranks + style.deals[0]).randrange(1000)
    )
    script = [step if isinstance(step, Game) else step.turn for step in steps]
    return (None for turn, _ in play_script(script, tutor) if turn.move)


def accuracy(style: Manner, tutor: Tutor) -> float:
    tutor.catch_up()
    right = []
    # Every few commands of many games, so that all the cards come up.
    for table, turn, kind in commands_of(style, 7 * TESTS, seed=2000)[::7]:
        if kind != "ambiguous":
            decision = decide(tutor, Situation(table), Utterance.typed(str(turn.said)))
            right.append((decision.action, decision.moves) == (Action.EXECUTE, (turn.move,)))
    return fmean(right)


def curve(style: Manner, is_guided: bool, stops: Sequence[int]) -> Iterator[float]:
    with throwaway_profile() as profile, closing(Tutor(profile, load_language("en"), blank=True)) as tutor:
        steps = (guided if is_guided else ordinary)(style, tutor)
        for done, stop in zip((0, *stops), stops, strict=False):
            list(islice(steps, stop - done))
            yield accuracy(style, tutor)


@click.command(help=__doc__)
def main() -> None:
    for name, stops in (("Guided", GUIDED), ("Ordinary play", ORDINARY)):
        curves = [list(curve(style, name == "Guided", stops)) for style in STEADY]
        means = [fmean(point) for point in zip(*curves, strict=True)]
        click.echo(tabulate([[name, *means]], ["Utterances", *map(str, stops)], "github", floatfmt=".2f"))
        click.echo()


if __name__ == "__main__":
    main()

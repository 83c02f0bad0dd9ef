"""The demo: a scripted player with words of their own teaches a blank profile."""

from collections.abc import Iterator
from contextlib import closing

from patience_app.game.game import Game
from patience_app.language.pack import load_language
from patience_app.language.wording import describe
from patience_app.research.replay.player import play_script
from patience_app.research.replay.script import Script
from patience_app.research.replay.scripted import Manner, commands_of, scripted_games
from patience_app.research.replay.summary import outcome, summarise
from patience_app.storage.profiles import throwaway_profile
from patience_app.teaching.tutor import Tutor

COMMANDS, SEED = 40, 3
INTRODUCTION = "This player has their own names for the cards, and the game starts with no words at all."

GARDENER = Manner(
    ranks="seed, two, three, four, five, six, seven, eight, nine, ten, lad, duchess, gaffer",
    suits="berry, daisy, rose, shovel",
    onto_card=["{FS} {FV} under {TS} {TV}"],
    to_foundation=["harvest/TF {FS} {FV}"],
    to_gap=["plant/TCE {FS} {FV}"],
    deals=["dig"],
)


def demo_script() -> Script:
    """Games and turns. Every turn has typed words and a move."""
    return [
        step if isinstance(step, Game) else step.turn for step in scripted_games([GARDENER], COMMANDS, SEED)
    ]


def demo_text() -> Iterator[str]:
    """The demo as lines to print, each as it happens."""
    yield INTRODUCTION + "\n"
    script, results = demo_script(), []
    before = [
        describe(table, turn.move) for table, turn, _ in commands_of(GARDENER, COMMANDS, SEED) if turn.move
    ]
    with throwaway_profile() as profile, closing(Tutor(profile, load_language("en"), blank=True)) as tutor:
        for (turn, decision), meant in zip(play_script(script, tutor), before, strict=True):
            results.append((turn, decision))
            said = f'"{turn.said}"'
            yield f"{said:<38}{_FARED[outcome(turn, decision)]:<22}{meant}"
    yield "\n" + summarise(results)


_FARED = {
    "played": "plays by itself:",
    "offered": "asks, and is told:",
    "shown": "has to be shown:",
    "wrong": "errs, and is shown:",
}

"""How scripted players choose their moves."""

import subprocess
import sys
from statistics import mean

from benchmarks.players import PLAIN
from patience_app.game.game import Game
from patience_app.game.move_priors import move_prior
from patience_app.research.replay.scripted import scripted_games


def games(seed, commands=400):
    """All but the last, which is cut short."""
    played = []
    for step in scripted_games([PLAIN], commands, seed):
        if isinstance(step, Game):
            played.append(step)
        elif step.turn.move:
            played[-1] = played[-1].play(step.turn.move)
    return played[:-1]


def test_the_prior_is_not_even_imported():
    code = "import sys, patience_app.research.replay.scripted"
    code += "; print('patience_app.game.move_priors' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_moves_that_the_prior_thinks_worse_are_often_preferred():
    against = []
    for game in games(seed=1, commands=1000):
        for table, move in zip(list(game.tables)[:-1], game.moves, strict=True):
            priors = {move_prior(table, other) for other in table.legal_moves() if other.card}
            if move.card and len(priors) > 1:
                against.append(move_prior(table, move) < max(priors))
    assert len(against) > 100
    assert 0.2 < mean(against) < 0.8


def test_games_make_progress():
    ends = [game.table for game in games(seed=2, commands=1000)]
    assert mean(21 - sum(len(column.hidden) for column in table.columns) for table in ends) > 6
    assert mean(sum(table.foundations) for table in ends) > 3


def test_the_seed_alone_settles_the_moves():
    first, again, other = ([list(game.moves) for game in games(seed)] for seed in (1, 1, 2))
    assert first == again != other

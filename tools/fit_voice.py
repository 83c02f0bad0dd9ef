"""Fit the gate's weights for a voice: uv run tools/fit_voice.py STRANGERS REPLAY...

Each replay is one speaker's, and needs its transcripts. Those whose names begin alike share a microphone, and
stand for each other's visitors. It prints the share of errors, and writes the weights.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
import numpy as np
from sklearn.linear_model import LogisticRegression
from tabulate import tabulate

from grammar_learner import gate
from grammar_learner.examples import Example, Utterance
from grammar_learner.frames import Frame
from grammar_learner.gate import Likeness
from grammar_learner.numbering import numbering_of
from grammar_learner.sound.features import utterance_in
from grammar_learner.sound.word_finding import find_sounds
from patience_app.game.game import Game
from patience_app.language.frames import SCHEMA, action_frame
from patience_app.research.replay.script import Clip, read_replay

WEIGHTS = Path(gate.__file__).with_name("gate.json")
LESSONS, TRIED = (3, 6, 12, 25, 60), 20
ONE_WORD = 60  # Rows of 10 ms.


class Line(NamedTuple):
    said: Utterance
    words: list[str]
    frame: Frame | None


class Trial(NamedTuple):
    voice: Likeness
    familiar: float
    other: bool


def lines_of(path: Path) -> Iterator[Line]:
    keys = path.read_text(encoding="utf-8").splitlines()
    for step in read_replay(path):
        if isinstance(step, Game):
            table = step.table
            continue
        if isinstance(clip := step.said, Clip):
            words = json.loads(keys[step.line - 1]).get("transcript", "?").split()
            frame = action_frame(table, step.move) if step.move else None
            yield Line(utterance_in(clip.path, clip.start, clip.end), words, frame)
        for move in step.moves:
            table = table.play(move)


def trials(own: list[Line], others: list[list[Line]], rng: Random) -> Iterator[Trial]:
    """A line's loudest word is tried alone too, as an answer is."""
    for size in LESSONS:
        taught = [line for line in own if line.frame][:size]
        examples = [Example(line.said, line.frame) for line in taught if line.frame]
        found = find_sounds(numbering_of(SCHEMA, ()), examples, size, None)
        assert found
        known, later = {word for line in taught for word in line.words}, own[own.index(taught[-1]) + 1 :]
        tried = [(line, False) for n, line in enumerate(later) if n < TRIED or not line.frame]
        for (said, words, _), other in tried + [(rng.choice(rng.choice(others)), True) for _ in tried]:
            assert said.sound is not None
            familiar = sum(word in known for word in words) / max(len(words), 1)
            start = max(0, int(said.sound[:, 0].argmax()) - ONE_WORD // 2)
            for part in (said, Utterance((), said.sound[start : start + ONE_WORD])):
                voice = found.sounds.likeness(part)
                assert voice
                yield Trial(voice, familiar, other)


@click.command(help=__doc__)
@click.argument("strangers", type=Path)
@click.argument("replays", nargs=-1, required=True, type=Path)
def main(strangers: Path, replays: Sequence[Path]) -> None:
    spoken, unknown, rng = (
        {path.stem: [*lines_of(path)] for path in replays},
        [*lines_of(strangers)],
        Random(0),
    )
    found: list[Trial] = []
    for name, own in spoken.items():
        mates = [spoken[one] for one in spoken if one != name and one.split("-")[0] == name.split("-")[0]]
        found += trials(own, [*mates, *[unknown] * max(1, len(mates))], rng)
    rows, others = [gate.voice_features(*one[:2]) for one in found], np.array([one.other for one in found])
    # Visitors say more new words, but it is the voice alone that is to be weighed.
    groups = 2 * np.array([one.familiar > 0.5 for one in found]) + others
    counts = len(found) / 4 / np.bincount(groups)[groups]
    table = np.array([[*row.values()] for row in rows])
    model = LogisticRegression(C=100, fit_intercept=False, max_iter=2000).fit(table, others, counts)
    wrong, sizes = model.predict(table) != others, np.array([one.voice.lessons for one in found])
    errors = [[n, *(wrong[(sizes == n) & (others == other)].mean() for other in (0, 1))] for n in LESSONS]
    click.echo(tabulate(errors, ["lessons", "own voice doubted", "another's passed"], "github", ".2f"))
    weights = gate.weights() | {"voice": dict(zip(rows[0], model.coef_[0].round(3).tolist(), strict=True))}
    WEIGHTS.write_text(json.dumps(weights) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

"""Fit the gate to cases from `benchmarks.gate_cases`: uv run tools/fit_gate.py CASES.jsonl...

It prints how each speaker fares under weights that were fitted without them, and writes those fitted to all.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp
from tabulate import tabulate

from grammar_learner import gate
from grammar_learner.caution import SURE_ENOUGH, Caution
from grammar_learner.gate import Clues, Kind, Likeness, Rivals
from grammar_learner.numbering import Floats

WEIGHTS = Path(gate.__file__).with_name("gate.json")
SMOOTHING, FOLDS = 0.5, 5
MOST_OF_A_SOURCE = 400  # A larger one's cases count for less.
AGAINST = "strays"  # Too few cases show it, but these never speak for a reading.
# Replays have less talk than life does, and the files that are put to a profile afterwards have more.
PLAYED, ADDED = {"chatter": 4, "illegal": 2}, {"chatter": 0.6}

Case = dict[str, Any]


def rivals_in(case: Case) -> Rivals:
    """A command that another voice lent counts as the player's. Whose it is gets weighed apart."""
    clues, lent = (
        Clues(**{k: v for k, v in case["clues"].items() if k in Clues._fields}),
        case["other_voice"] and case["kind"] != "chatter",
    )
    voice = Likeness(*clues.voice) if clues.voice and not lent else None
    return Rivals(*map(np.array, case["rivals"]), clues._replace(voice=voice))


class Cases:
    """All their rivals in one table, padded with some that can never win."""

    def __init__(self, cases: Sequence[Case]) -> None:
        found = [gate.features(rivals_in(one)) for one in cases]
        self.names = list(dict.fromkeys(name for columns in found for name in columns))
        most = max(len(one["right"]) for one in cases)
        self.table = np.zeros((len(cases), most, len(self.names)))
        self.real, self.right, self.acts = np.zeros((3, len(cases), most), bool)
        for n, (one, columns) in enumerate(zip(cases, found, strict=True)):
            size = len(one["right"])
            for name, column in columns.items():
                self.table[n, :size, self.names.index(name)] = column
            self.real[n, :size] = True
            self.right[n, :size], self.acts[n, :size] = (
                one["right"],
                np.array(one["rivals"][0]) < Kind.ILLEGAL,
            )
        sizes = Counter(one["source"] for one in cases)
        self.counts = np.array([min(1.0, MOST_OF_A_SOURCE / sizes[one["source"]]) for one in cases])
        self.counts *= [(ADDED if "then" in one["source"] else PLAYED).get(one["kind"], 1) for one in cases]

    def logs(self, weights: Floats) -> Floats:
        scores = np.where(self.real, self.table @ weights, -np.inf)
        return scores - logsumexp(scores, 1, keepdims=True)

    def fit(self, used: Floats) -> Floats:
        def loss(weights: Floats) -> tuple[float, Floats]:
            logs, counts = self.logs(weights), self.counts * used
            right = logsumexp(np.where(self.right, logs, -np.inf), 1)
            pull = np.exp(logs) - np.exp(np.where(self.right, logs - right[:, None], -np.inf))
            slope = (pull * counts[:, None]).ravel() @ self.table.reshape(-1, len(weights))
            return SMOOTHING * weights @ weights / 2 - counts @ right, SMOOTHING * weights + slope

        bounds = [(None, 0 if name.startswith(AGAINST) else None) for name in self.names]
        return minimize(loss, np.zeros(len(self.names)), jac=True, bounds=bounds).x


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=Path)
def main(files: Sequence[Path]) -> None:
    cases = [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    table, speakers = Cases(cases), [one["source"].split()[0].strip(",") for one in cases]
    folds = np.unique(speakers, return_inverse=True)[1] % FOLDS
    folds = np.where(
        np.equal(speakers, "new"), np.arange(len(cases)) % FOLDS, folds
    )  # Each is another person.
    chances = np.zeros(table.real.shape)
    for fold in range(FOLDS):
        chances[folds == fold] = np.exp(table.logs(table.fit(folds != fold)))[folds == fold]
    played, counted = table.acts & (chances > SURE_ENOUGH[Caution.NORMAL]), defaultdict(Counter)
    for one, meant, done, right in zip(
        cases, (table.right & table.acts).any(1), played, table.right, strict=True
    ):
        counted[one["source"]].update(
            commands=int(meant and one["kind"] != "chatter"),
            played=int((done & right).any() and one["kind"] != "chatter"),
            wrong=int((done & ~right).any()),
        )
    click.echo(tabulate([{"source": name, **counts} for name, counts in counted.items()], "keys", "github"))
    weights = dict(zip(table.names, table.fit(np.ones(len(cases))).tolist(), strict=True))
    weights |= {name: weight for name, weight in gate.weights().items() if name.startswith("voice")}
    rounded = {name: round(weight, 3) for name, weight in weights.items()}
    WEIGHTS.write_text(json.dumps(rounded, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

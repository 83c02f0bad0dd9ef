"""Fit the gate to cases from `benchmarks.gate_cases`: uv run tools/fit_gate.py CASES.jsonl...

It prints how each speaker fares under weights that were fitted without them, and writes those fitted to all.

The present weights come from the cases below. Those are not in the repository, and some were simulated by
scripts that are not either, so a new fit will differ.

\b
- The nine tuning players and six careless ones of `benchmarks.players`, typed, on blank, default, young and
  new profiles.
- Eight synthetic voices, streamed: those of `benchmarks.voices`, and the noisy, slurred, Dutch and own-words
  replays.
- Twelve real people, streamed: the replays mandarin-1 to 5, from DSPSpeech-20 (Zhongyu Chen, MIT), the first
  also over a television; arabic-1 to 5, from Arabic Speech Commands (Ghandoura, Hjabo and Al Dakkak,
  CC BY 4.0); one recording from the GRID corpus (Cooke and others, CC BY 4.0); and one speaker of the Free
  Spoken Digit Dataset (Jackson and others, CC BY-SA 4.0).
- Own controls and a bed's commands, from `benchmarks.own_controls` and `benchmarks.device`, on eight of
  those people.
- The tuning sayings, typed and spoken, with stock controls, settings and 105 short remarks, all
  model-written.
- The first half of the strangers' remarks that docs/figures.md credits: about 750 typed and 100 spoken.
- Simulated: hedges that one recogniser loses, and typed commands as if heard clearly.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np
from scipy.optimize import minimize
from tabulate import tabulate

from grammar_learner import gate
from grammar_learner.caution import SURE_ENOUGH, Caution
from grammar_learner.gate import Clues, Likeness, Network, ReadingKind, Rivals
from grammar_learner.numbering import Floats

WEIGHTS = Path(gate.__file__).with_name("gate.json")
SMOOTHING, UNITS, RUNS, ROUNDS = 6.0, 12, 3, 200
MOST_OF_A_SOURCE = 400  # A larger one's cases count for less.
# Replays have less talk than life does, and the files that are put to a profile afterwards have more.
SHARES, MOST_WEIGHT, ADDED = {"chatter": 0.25, "illegal": 0.15}, 4, {"chatter": 0.6}

Case = dict[str, Any]


def rivals_in(case: Case) -> Rivals:
    """A command that another voice lent counts as the player's. Whose it is gets weighed apart."""
    clues, lent = (
        Clues(**case["clues"]),
        case["other_voice"] and case["kind"] != "chatter",
    )
    voice = Likeness(*clues.voice) if clues.voice and not lent else None
    return Rivals(*map(np.array, case["rivals"]), clues._replace(voice=voice))


def worth(cases: Sequence[Case]) -> Floats:
    sizes, kinds = (
        Counter(one["source"] for one in cases),
        Counter((one["source"], one["kind"]) for one in cases),
    )
    counts = np.array([min(1.0, MOST_OF_A_SOURCE / sizes[one["source"]]) for one in cases])
    for n, one in enumerate(cases):
        source, kind = one["source"], one["kind"]
        if "then" in source:
            counts[n] *= ADDED.get(kind, 1)
        elif kind in SHARES:
            counts[n] *= min(MOST_WEIGHT, SHARES[kind] * sizes[source] / kinds[source, kind])
    return counts


class Cases:
    """All their rivals, a row for each."""

    def __init__(self, cases: Sequence[Case]) -> None:
        found = [gate.features(rivals_in(one)) for one in cases]
        self.names = list(found[0])
        self.rows = np.vstack([np.column_stack([*columns.values()]) for columns in found])
        self.right = np.concatenate([one["right"] for one in cases])
        self.acts = np.concatenate([one["rivals"][0] for one in cases]) < ReadingKind.ILLEGAL
        self.case = np.repeat(np.arange(len(cases)), [len(one["right"]) for one in cases])

    def total(self, values: Floats) -> Floats:
        """For each case."""
        return np.bincount(self.case, values)

    def chances(self, scores: Floats) -> Floats:
        odds = np.exp(scores.astype(float))
        return odds / self.total(odds)[self.case]

    def fit(self, counts: Floats) -> Network:
        """The mean of several, which is again one network."""
        inward, biases, outward, straight = zip(
            *(self._fit(counts, seed) for seed in range(RUNS)), strict=True
        )
        return Network(np.hstack(inward), np.hstack(biases), np.hstack(outward) / RUNS, np.mean(straight, 0))

    def _fit(self, counts: Floats, seed: int) -> Network:
        centre, size = self.rows.mean(0), len(self.names)
        rows = (self.rows - centre).astype(np.float32)

        def unpacked(weights: Floats) -> Network:
            inward, *rest = np.split(weights.astype(np.float32), UNITS * (size + np.arange(3)))
            return Network(inward.reshape(size, UNITS), *rest)

        def loss(weights: Floats) -> tuple[float, Floats]:
            network = unpacked(weights)
            hidden = network.hidden(rows)
            chances = self.chances(hidden @ network.outward + rows @ network.straight)
            right = self.total(chances * self.right)
            pull = ((chances - chances * self.right / right[self.case]) * counts[self.case]).astype(
                np.float32
            )
            back = pull[:, None] * network.outward * (1 - hidden**2)
            slope = np.concatenate([(rows.T @ back).ravel(), back.sum(0), pull @ hidden, pull @ rows])
            return SMOOTHING * weights @ weights / 2 - counts @ np.log(right), SMOOTHING * weights + slope

        start = np.random.default_rng(seed).normal(0, 0.3, UNITS * (size + 2) + size)
        found = unpacked(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": ROUNDS}).x)
        return found._replace(biases=found.biases - centre @ found.inward)


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=Path)
@click.option("--folds", default=3, help="With 0, nobody is left out and nothing is printed.")
def main(files: Sequence[Path], folds: int) -> None:
    cases = [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    table, counts = Cases(cases), worth(cases)
    if folds:
        click.echo(tabulate(left_out(cases, table, counts, folds), "keys", "github"))
    fitted = {
        name: part.astype(float).round(3).tolist() for name, part in table.fit(counts)._asdict().items()
    }
    weights = {"voice": gate.weights()["voice"], "features": table.names, **fitted}
    WEIGHTS.write_text(json.dumps(weights) + "\n", encoding="utf-8")


def left_out(cases: Sequence[Case], table: Cases, counts: Floats, folds: int) -> list[dict[str, object]]:
    speakers = [one["source"].split()[0].strip(",") for one in cases]
    # On a new profile, each case is another person.
    groups = np.where(
        np.equal(speakers, "new"), np.arange(len(cases)), np.unique(speakers, return_inverse=True)[1]
    )
    chances = np.zeros(len(table.rows))
    for fold in range(folds):
        out = (groups % folds == fold)[table.case]
        chances[out] = table.chances(table.fit(counts * (groups % folds != fold)).scores(table.rows))[out]
    played, counted = table.acts & (chances > SURE_ENOUGH[Caution.NORMAL]), defaultdict(Counter)
    outcomes = {
        "commands": table.acts & table.right,
        "played": played & table.right,
        "wrong": played & ~table.right,
    }
    for name, rows in outcomes.items():
        for one, found in zip(cases, table.total(rows), strict=True):
            counted[one["source"]][name] += bool(found) and (name == "wrong" or one["kind"] != "chatter")
    return [{"source": source, **found} for source, found in counted.items()]


if __name__ == "__main__":
    main()

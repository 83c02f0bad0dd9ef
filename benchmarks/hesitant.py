"""Record synthetic players who pause inside commands and correct them, as audio replays.

uv run --with piper-tts --with huggingface-hub python -m benchmarks.hesitant FOLDER
"""

import json
import random
from pathlib import Path

import click
import numpy as np
import soundfile
import soxr

from benchmarks.voices import Samples, Synthesiser, piper
from patience_app.game.cards import FULL_DECK, format_deck
from patience_app.game.deals import numbered_game
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import DEAL, FOUNDATION, Move
from patience_app.game.table import Table
from patience_app.language.wording import card_name
from patience_app.speech.audio import RATE

GAMES, COMMANDS = 5, 8  # Short games, since a fresh table has the most moves to confuse.
SPEAKERS = ("en_US-john-medium", "en_US-ljspeech-medium", "en_GB-cori-high")
# How often each manner of speaking has each kind of card command.
MANNERS = {
    "fluent": {"fluent": 1},
    "hesitant": {"fluent": 10, "pause": 5, "slip": 5},
    "fickle": {"fluent": 10, "pause": 4, "slip": 3, "change of mind": 2},
}
PAUSES = (0.2, 0.4, 0.7, 1.2, 2.5)
AROUND_NO = 0.1, 0.6  # The range of the pauses before and after a "no".
BETWEEN = 1.5

Speech = list[str | float]  # Words, and pauses in seconds.


def phrases(table: Table, move: Move) -> tuple[str, str, str]:
    """The card, the joining word and the place."""
    assert move.card
    card, target = f"the {card_name(move.card)}", table.target(move)
    if move.to == FOUNDATION or target is None:
        return card, "to", "the foundation" if move.to == FOUNDATION else "the empty column"
    return card, "on", f"the {card_name(target)}"


def speech(kind: str, table: Table, move: Move, rng: random.Random) -> Speech:
    if move == DEAL:
        return [rng.choice(("deal", "next card"))]
    card, on, place = phrases(table, move)
    if kind == "fluent":
        return [f"{card} {on} {place}"]
    if kind == "pause":
        head, tail = rng.choice(((card, f"{on} {place}"), (f"{card} {on}", place)))
        return [f"{head},", rng.choice(PAUSES), tail]
    no: Speech = [round(rng.uniform(*AROUND_NO), 2), "no,", round(rng.uniform(*AROUND_NO), 2)]
    others = [other for other in table.legal_moves() if other not in (move, DEAL)]
    if kind == "change of mind":
        first = " ".join(phrases(table, rng.choice(others))) if others else "next card"
        return [f"{first},", *no, f"{card} {on} {place}"]
    # A slip names another legal place or card where there is one, which is the hard case.
    for other in others:
        if other.card == move.card or other.to == move.to:
            return [" ".join(phrases(table, other)) + ",", *no, place if other.card == move.card else card]
    wrong = rng.choice([each for each in FULL_DECK if each not in (move.card, table.target(move))])
    return [f"{card} on the {card_name(wrong)},", *no, place]


def sound(part: str | float, synthesise: Synthesiser) -> Samples:
    if not isinstance(part, str):
        return np.zeros(round(part * RATE))
    samples, rate = synthesise(part, 1.0)
    loud = np.flatnonzero(np.abs(samples) > 0.01)
    return np.asarray(soxr.resample(samples[loud[0] : loud[-1]], rate, RATE) / 2)


def record(folder: Path, manner: str, seed: int, synthesise: Synthesiser) -> None:
    rng, kinds, name = random.Random(seed), MANNERS[manner], f"{manner}-{seed}"
    parts = [sound(BETWEEN, synthesise)]
    lines: list[dict[str, object]] = []
    for _ in range(GAMES):
        game = numbered_game(Klondike(), rng.randrange(1, 10**6))
        lines.append({"deck": format_deck(game.deck), "draw": 1})
        for _ in range(COMMANDS):
            moves = game.table.legal_moves()
            (move,) = rng.choices(moves, [0.2 if m == DEAL else 1 for m in moves])
            (kind,) = rng.choices(list(kinds), list(kinds.values()))
            said, start = speech(kind, game.table, move, rng), sum(map(len, parts)) / RATE
            parts += [sound(part, synthesise) for part in (*said, BETWEEN)]
            end = sum(map(len, parts)) / RATE - BETWEEN / 2
            notes = {"kind": "deal" if move == DEAL else kind, "as": " ".join(map(str, said))}
            lines.append({"audio": f"{name}.flac", "start": start, "end": end, "move": str(move)} | notes)
            game = game.play(move)
    samples = np.concatenate(parts)
    folder.mkdir(parents=True, exist_ok=True)
    soundfile.write(
        folder / f"{name}.flac", samples + np.random.default_rng(seed).normal(0, 0.001, len(samples)), RATE
    )
    (folder / f"{name}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")


@click.command()
@click.argument("folder", type=Path)
def main(folder: Path) -> None:
    for seed, speaker in enumerate(SPEAKERS, 1):
        synthesise = piper(speaker)
        for manner in MANNERS:
            record(folder, manner, seed, synthesise)


if __name__ == "__main__":
    main()

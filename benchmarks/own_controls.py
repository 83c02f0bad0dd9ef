"""How well a player's own controls are known after one take of each.

    python -m benchmarks.own_controls [--cases FILE] STRANGERS REPLAY WORDS [REPLAY WORDS ...]

WORDS lists takes by the same speaker. Words that the commands lack stand for controls, and for their talk.
They are tried with nothing else taught, and again after the replay's first moves.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from random import Random
from typing import TextIO

import click
from tabulate import tabulate

from benchmarks.gate_cases import Line, case, lines_of
from benchmarks.sayings import verdict
from grammar_learner.examples import Example, split_words
from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.game.table import Table
from patience_app.language.frames import action_frame, control_frame
from patience_app.language.pack import Language, load_language
from patience_app.research.replay.player import table_offer
from patience_app.research.replay.script import Clip, read_replay
from patience_app.speech.audio import read_audio
from patience_app.speech.hearing import Hearing
from patience_app.speech.models import find_model
from patience_app.storage.profiles import throwaway_profile
from patience_app.teaching.lessons import Lesson
from patience_app.teaching.tutor import Tutor
from patience_app.understanding.decide import decide
from patience_app.understanding.decision import Action, Decision
from patience_app.understanding.situation import Offer, Situation

CONTROLS = ("yes", "no", "1", "2", "3", "undo", "wake")
MOVES_TAUGHT, TAKES, REMARKS = 28, 4, 12
QUIET = bytes(8000)

Command = tuple[Table, Move, Clip]


def commands_in(replay: Path) -> Iterator[Command]:
    for step in read_replay(replay):
        if isinstance(step, Game):
            table = step.table
        elif step.move:
            yield from [(table, step.move, step.said)] if isinstance(step.said, Clip) else []
            table = table.play(step.move)


def places(language: Language, table: Table) -> dict[str, Situation]:
    at_table = table_offer(language)
    answers = {name: language.controls[name] for name in (*CONTROLS[1:5], "cancel", "back")}
    options = tuple(table.legal_moves()[:3])
    page = {name: language.controls[name] for name in (*CONTROLS, "back", "menu", "help")}
    return {
        "the table": Situation(table, at_table),
        "a question": Situation(table, Offer.of(dict(at_table.controls) | answers), options),
        "a page": Situation(table, Offer.of(page, moves=False)),
    }


def tried(
    hearing: Hearing, replay: Path, words: Path, strangers: Path
) -> Iterator[tuple[int, str, Line, Decision]]:
    """With the number of moves taught, and the place."""
    language, rng, takes = load_language("en"), Random(0), defaultdict(list)
    keys = lines_of(replay)
    used = {word for line in keys if line.get("move") for word in line.get("transcript", "").split()}
    for line in lines_of(words):
        if line["word"].replace(" ", "-") not in used:
            takes[line["word"]].append(Clip(words.with_suffix(".ogg"), line["start"], line["end"]))
    spare = rng.sample(sorted(takes), len(takes))
    own, talk = dict(zip(CONTROLS, spare, strict=False)), spare[len(CONTROLS) :]
    visitors = [
        Clip(strangers.parent / line["audio"], line["start"], line["end"])
        for line in rng.sample([line for line in lines_of(strangers) if "audio" in line], REMARKS)
    ]
    commands = list(islice(commands_in(replay), MOVES_TAUGHT))
    table = max((table for table, _, _ in commands), key=lambda table: len(table.legal_moves()))
    trials: list[tuple[Clip, Line]] = [
        (clip, {"kind": "control", "right": {"control": name}})
        for name, word in own.items()
        for clip in takes[word][1 : 1 + TAKES]
    ]
    trials += [(takes[word][0], {"kind": "chatter", "move": None}) for word in talk]
    trials += [(clip, {"kind": "chatter", "move": None, "visitor": True}) for clip in visitors]

    def audio(clip: Clip) -> bytes:
        return QUIET + read_audio(clip.path, clip.start, clip.end) + QUIET

    controls = [(control_frame(name), takes[word][0]) for name, word in own.items()]
    moves = [(action_frame(before, move), clip) for before, move, clip in commands]
    labels = [split_words(phrase) for name in CONTROLS for phrase in language.controls[name]]
    with throwaway_profile() as profile, closing(Tutor(profile, language)) as tutor:
        for taught, lessons in ((0, controls), (len(moves), moves)):
            hearing.expect(tutor.phrases(labels))
            for frame, clip in lessons:
                tutor.learn(Lesson(Example(hearing.hear(audio(clip)), frame), audio(clip)))
            tutor.catch_up()
            hearing.expect(tutor.phrases([*labels, *table_offer(language).labels]))
            for clip, line in trials:
                said = hearing.hear(audio(clip))
                for place, situation in places(language, table).items():
                    if "right" not in line or line["right"]["control"] in situation.offer.names:
                        yield taught, place, line, decide(tutor, situation, said)


@click.command(help=__doc__)
@click.argument("strangers", type=Path)
@click.argument("files", nargs=-1, required=True, type=Path)
@click.option("--cases", type=click.File("a"), help="Add to this file, for tools/fit_gate.py.")
def main(strangers: Path, files: Sequence[Path], cases: TextIO | None) -> None:
    hearing, counts = Hearing(find_model("en", None)), defaultdict[tuple[int, str], Counter[str]](Counter)
    for replay, words in zip(files[::2], files[1::2], strict=True):
        for taught, place, line, decision in tried(hearing, replay, words, strangers):
            fared = verdict(line.get("right", {"moves": []}), decision)
            if "right" in line:
                counts[taught, place].update(["controls", fared])
            else:
                who = "visitors" if line.get("visitor") else "own talk"
                counts[taught, place].update([who, *[f"{who} obeyed"] * (decision.action is Action.CONTROL)])
            if cases and decision.ranked:
                source = f"{replay.stem}, then controls"
                cases.write(json.dumps(case(source, line, decision, bool(line.get("visitor")))) + "\n")
    rows = [{"moves": taught, "at": place, **found} for (taught, place), found in counts.items()]
    click.echo(tabulate(rows, "keys", "github"))


if __name__ == "__main__":
    main()

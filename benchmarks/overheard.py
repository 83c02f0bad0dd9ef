"""How much talk is stored or obeyed when each remark is followed by a move by hand.

    python -m benchmarks.overheard MODEL TALK.jsonl TEACHING.jsonl

The talk is tried on a new profile and on one that has had the first 70 lines of the teaching replay:
once through, and then ten of its remarks three times each.
"""

from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from random import Random

import click
from tabulate import tabulate

from grammar_learner.examples import Utterance, split_words
from patience_app.game.deals import numbered_game
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import DEAL
from patience_app.language.pack import load_language
from patience_app.research.replay.player import play_script
from patience_app.research.replay.script import Clip, ScriptedTurn, read_replay
from patience_app.speech.audio import read_audio
from patience_app.speech.hearing import Hearing
from patience_app.storage.profiles import throwaway_profile
from patience_app.teaching.tutor import Tutor
from patience_app.turns.dialogue import Dialogue
from patience_app.understanding.decision import Action

TEACHING_LINES = 70


def overhear(tutor: Tutor, talk: Iterable[tuple[Utterance, bytes]], deals: float) -> tuple[int, int]:
    """How many remarks were stored, and how many obeyed. `deals` is their share of the moves by hand."""
    rng, before, obeyed = Random(0), len(tutor.profile.lesson_ids()), 0
    dialogue = Dialogue(numbered_game(Klondike(), 1), tutor, lambda: 0.0)
    for turn, (utterance, audio) in enumerate(talk, 1):
        if turn % 25 == 0:
            dialogue.start(numbered_game(Klondike(), turn))
        tutor.catch_up()
        obeyed += dialogue.hear(utterance, audio).action is Action.EXECUTE
        dialogue.play(DEAL if rng.random() < deals else rng.choice(dialogue.game.table.legal_moves()))
    tutor.catch_up()
    tutor.lessons.let_stand()
    return len(tutor.profile.lesson_ids()) - before, obeyed


def repeated(talk: Sequence[tuple[Utterance, bytes]], in_a_row: bool) -> list[tuple[Utterance, bytes]]:
    """The shortest are the likeliest to pass for a command."""
    by_length = sorted(talk, key=lambda remark: len(remark[1]))
    ten = [*by_length[:7], *by_length[len(talk) // 2 :][:3]]
    return [remark for remark in ten for _ in range(3)] if in_a_row else ten * 3


@click.command(help=__doc__)
@click.argument("model", type=Path)
@click.argument("talk", type=Path)
@click.argument("teaching", type=Path)
def main(model: Path, talk: Path, teaching: Path) -> None:
    hearing, language, rows = Hearing(model), load_language("en"), []
    clips = [s.said for s in read_replay(talk) if isinstance(s, ScriptedTurn) and isinstance(s.said, Clip)]
    for name, lines in (("new", 1), ("taught", TEACHING_LINES)):
        with throwaway_profile() as taught, closing(Tutor(taught, language)) as tutor:
            list(play_script(read_replay(teaching)[:lines], tutor, hearing))
            controls = [split_words(phrase) for phrases in language.controls.values() for phrase in phrases]
            hearing.expect(tutor.phrases(controls))
            lessons = list(taught.lessons().values())
        heard = [
            (hearing.hear(audio), audio) for c in clips for audio in [read_audio(c.path, c.start, c.end)]
        ]
        trials = {
            "once": heard,
            "three in a row": repeated(heard, True),
            "three rounds": repeated(heard, False),
        }
        for (trial, remarks), deals in ((trial, deals) for trial in trials.items() for deals in (1.0, 0.0)):
            with throwaway_profile() as profile:
                for example in lessons:
                    profile.add_lesson(example)
                result = overhear(Tutor(profile, language), remarks, deals)
            rows.append([name, trial, "a deal" if deals else "any", len(remarks), *result])
    click.echo(tabulate(rows, ["Profile", "Talk", "Move by hand", "Remarks", "Stored", "Obeyed"], "github"))


if __name__ == "__main__":
    main()

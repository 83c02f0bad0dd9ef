"""Collect what the gate was given, beside what was really meant, for `tools/fit_gate.py`.

    python -m benchmarks.gate_cases CASES.jsonl [OPTIONS] [--taught-by REPLAY] [OTHER ...]

The replay is played, and streamed if it is spoken. Each other file, of sayings or of talk, is then put to
that profile with learning off. Spoken ones count as other people's. Cases are added to the file.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any, TextIO
from unittest.mock import patch

import click

from benchmarks.learning import leaving_out
from benchmarks.sayings import verdict
from grammar_learner.examples import Utterance
from grammar_learner.gate import ReadingKind
from patience_app.game.cards import FULL_DECK, parse_deck
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import parse_move
from patience_app.language.pack import load_language
from patience_app.research.replay.player import play_script, table_offer
from patience_app.research.replay.script import Clip, ScriptedTurn, read_replay
from patience_app.research.replay.streaming import stream_script
from patience_app.session.launch import Launch
from patience_app.speech.audio import read_audio
from patience_app.speech.hearing import Hearing
from patience_app.speech.models import find_model
from patience_app.storage.profiles import throwaway_profile
from patience_app.teaching.tutor import Tutor
from patience_app.turns.dialogue import Dialogue
from patience_app.understanding.decision import Action, Decision
from patience_app.understanding.intents import Intent
from patience_app.understanding.plain_moves import enough_for

Line = dict[str, Any]


def is_right(intent: Intent, line: Line) -> bool:
    if "right" not in line:
        if line["move"] is None:
            nothing = intent.kind >= ReadingKind.TALK or bool(intent.answer) or intent.only_asks
            return intent.kind is ReadingKind.ILLEGAL if line.get("kind") == "illegal" else nothing
        line = {"right": {"moves": [line["move"]]}}
    action = Action.TELL if intent.answer else Action.CONTROL if intent.control else Action.IGNORE
    done = Decision(
        Action.EXECUTE if intent.moves else action,
        (),
        (),
        intent.moves,
        1,
        intent.answer,
        intent.control,
        intent.times,
    )
    return verdict(line["right"], done) == "right"


def case(source: str, line: Line, decision: Decision, other_voice: bool) -> Line:
    """Without the words, which may be a stranger's."""
    assert decision.ranked
    *rows, clues = decision.ranked.rivals
    right = [is_right(intent, line) for intent in decision.ranked.intents]
    return {
        "source": source,
        "kind": line.get("kind"),
        "rivals": [row.tolist() for row in rows],
        "clues": clues._asdict(),
        "right": right if any(right) else [kind == ReadingKind.TALK for kind in rows[0].tolist()],
        "other_voice": other_voice,
        "action": decision.action,
        "rule": decision.rule,
    }


def lines_of(path: Path) -> list[Line]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def ask(tutor: Tutor, path: Path, hearing: Any, last: int = 0) -> Iterator[tuple[Line, Decision]]:
    """Each line of sayings or of talk, or only the last so many, with nothing learned from any."""
    deck, offer = FULL_DECK, table_offer(tutor.language)
    phrases = tutor.phrases(offer.labels)
    with patch.object(tutor, "learn"):
        for line in lines_of(path)[-last:]:
            deck = parse_deck(line["deck"]) if "deck" in line else deck
            if not line.keys() & {"say", "audio"}:
                continue
            dialogue = Dialogue(Game.dealt(Klondike(), deck), tutor, lambda: 0.0)
            for earlier in line.get("before", ()):
                for move in earlier["move"] if isinstance(earlier["move"], list) else [earlier["move"]]:
                    dialogue.play(parse_move(move)) if move else dialogue.hear(
                        Utterance.typed(earlier["say"])
                    )
            if "audio" in line:
                hearing().expect(phrases, enough_for(tutor.vocabulary, dialogue.game.table))
                said = hearing().hear(read_audio(path.parent / line["audio"], line["start"], line["end"]))
            else:
                said = Utterance.typed(line["say"])
            yield line, dialogue.glance(said, offer)


@click.command(help=__doc__)
@click.argument("cases", type=click.File("a"))
@click.argument("others", nargs=-1, type=Path)
@click.option("--taught-by", type=Path)
@click.option("--blank", is_flag=True)
@click.option("--lang", default="en")
@click.option("--plain", is_flag=True, help="As a pack that has no examples.")
def main(
    cases: TextIO, others: Sequence[Path], taught_by: Path | None, blank: bool, lang: str, plain: bool
) -> None:
    language, hearing = load_language(lang), cache(lambda: Hearing(find_model(lang, None)))
    name = f"{taught_by.stem if taught_by else 'new'}{' blank' * blank}{' plain' * plain}"

    def add(source: str, found: Iterator[tuple[Line, Decision]], other_voice: bool) -> None:
        rows = [json.dumps(case(source, line, one, other_voice)) + "\n" for line, one in found if one.ranked]
        cases.write("".join(rows))
        cases.flush()

    with leaving_out("starter" if plain else None), throwaway_profile() as profile:
        if taught_by:
            script, lines = read_replay(taught_by), lines_of(taught_by)
            spoken = any(isinstance(step, ScriptedTurn) and isinstance(step.said, Clip) for step in script)
            with patch.object(profile, "close"):
                played = (
                    stream_script(script, profile, Launch(blank, lang), hearing())
                    if spoken
                    else play_script(script, Tutor(profile, language, blank))
                )
                add(name, ((lines[turn.line - 1], decision) for turn, decision in played), False)
        with closing(Tutor(profile, language, blank)) as tutor:
            if others:
                tutor.catch_up()
            for path in others:
                add(f"{name}, then {path.stem}", ask(tutor, path, hearing), True)


if __name__ == "__main__":
    main()

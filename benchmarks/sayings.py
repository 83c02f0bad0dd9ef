"""How natural sayings fare, each on a profile of its own.

    python -m benchmarks.sayings [--after REPLAY] [--lang nl] [--misses] SAYINGS.jsonl...

tests/sayings/README.md gives the format. Spoken sayings need PATIENCE_MODEL.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from grammar_learner.examples import Example
from patience_app.language.pack import load_language
from patience_app.research.replay.player import play_script
from patience_app.research.replay.script import read_replay
from patience_app.research.replay.summary import HARMLESS
from patience_app.speech.hearing import Hearing
from patience_app.speech.models import find_model
from patience_app.storage.profiles import throwaway_profile
from patience_app.teaching.tutor import Tutor
from patience_app.understanding.decision import Action, Decision

TEACHING_LINES = 60
Case = dict[str, Any]


def verdict(right: Case, got: Decision) -> str:
    """A miss costs the player a second try. A wrong result does something that they did not mean."""
    moves = list(map(str, got.moves))
    if "control" in right:
        held = (got.action, got.control, got.times) == (
            Action.CONTROL,
            right["control"],
            right.get("times", 1),
        )
    elif "tell" in right:
        held = got.action is Action.TELL and bool(re.search(rf"\b{right['tell']}\b", got.text.lower()))
    elif "offer" in right:
        held = right["offer"] in moves if got.action is Action.ASK else moves == [right["offer"]]
    elif right["moves"]:
        held = (got.action, moves) == (Action.EXECUTE, right["moves"])
    else:
        held = got.action not in (Action.EXECUTE, Action.CONTROL)
    harmful = got.action is Action.EXECUTE or (got.action is Action.CONTROL and got.control not in HARMLESS)
    return "right" if held else "wrong" if harmful else "missed"


def try_sayings(
    path: Path, language: str = "en", after: Path | None = None
) -> Iterator[tuple[Case, Decision, str]]:
    pack, hearing = load_language(language), cache(lambda: Hearing(find_model(language, None)))
    lessons: list[Example] = []
    if after:
        with throwaway_profile() as profile:
            list(play_script(read_replay(after)[:TEACHING_LINES], Tutor(profile, pack)))
            lessons = list(profile.lessons().values())
    for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        said = {"say": case["say"]}
        if "audio" in case:
            said = {
                "audio": str(path.parent.resolve() / case["audio"]),
                "start": case["start"],
                "end": case["end"],
            }
        lines = [{"deck": case["deck"]}, *case["before"], said | {"move": None}]
        with TemporaryDirectory() as folder, throwaway_profile() as profile:
            (replay := Path(folder, "saying.jsonl")).write_text("\n".join(map(json.dumps, lines)))
            for example in lessons:
                profile.add_lesson(example)
            played = play_script(
                read_replay(replay), Tutor(profile, pack), hearing() if "audio" in case else None
            )
            decision = next(decision for turn, decision in played if turn.line == len(lines))
        yield case, decision, verdict(case["right"], decision)


def count(path: Path, language: str = "en") -> Counter[str]:
    """How many had each verdict."""
    return Counter(found for _, _, found in try_sayings(path, language))


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--after", type=Path, help=f"Teach each profile this replay's first {TEACHING_LINES} lines.")
@click.option("--lang", default="en")
@click.option("--misses", is_flag=True, help="List those that are not right. Never for held-out sayings.")
def main(files: Sequence[Path], after: Path | None, lang: str, misses: bool) -> None:
    for path in files:
        counts = Counter[str]()
        for case, decision, found in try_sayings(path, lang, after):
            counts[found] += 1
            if misses and found != "right":
                click.echo(f"{found:7}{case['say']!r}: {json.dumps(decision.as_json())}")
        click.echo(f"{path.name}: {counts['right']} of {counts.total()} right, {counts['wrong']} wrong")


if __name__ == "__main__":
    main()

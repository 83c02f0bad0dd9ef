"""Read a replay file: JSON Lines of deals, utterances and the moves that were meant."""

import json
import math
import os
import re
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

from grammar_learner.evaluation.corpus import MOST_IN_ALL, MOST_UTTERANCES
from patience_app.errors import PatienceError
from patience_app.game.catalogue import read_deal, rules_of
from patience_app.game.deals import numbered_game
from patience_app.game.game import Game
from patience_app.game.moves import Move, parse_move
from patience_app.game.table import Table
from patience_app.language.wording import explain
from patience_app.text_files import read_text

MOST_BYTES = 20_000_000
MOST_CHARACTERS = 1000  # In one utterance.

_TOO_LONG = "Split it between two games."
_WRITTEN = re.compile(r'"(?:say|transcript)"\s*:\s*"([^"]*)', re.IGNORECASE)


@dataclass(frozen=True)
class Clip:
    path: Path
    start: float | None = None
    end: float | None = None


@dataclass(frozen=True)
class ScriptedTurn:
    """With nothing said, it is a mouse move made in silence. With no move, nothing should move."""

    said: str | Clip | None
    move: Move | None
    line: int = 0
    # The answer key, for evaluation only.
    tags: tuple[str, ...] | None = None
    transcript: str | None = None
    further: tuple[Move, ...] = ()  # Where one utterance asks for several moves, those after the first.

    @property
    def moves(self) -> tuple[Move, ...]:
        return (self.move, *self.further) if self.move else ()


Script = list[Game | ScriptedTurn]


def read_replay(path: Path) -> Script:
    """The whole file is checked first, so a bad line cannot leave a profile half taught."""
    text = read_text(path, MOST_BYTES, _TOO_LONG)
    _check_size(path, text)
    script: Script = []
    table: Table | None = None
    for number, line_text in enumerate(text.split("\n"), 1):
        if not line_text.strip():
            continue
        try:
            fields = _fields(line_text)
            if "deck" in fields or ("game" in fields and "move" not in fields):
                script.append(game := _game(fields))
                table = game.table
            elif table is None:
                raise PatienceError(
                    'No game has been dealt. Start with a line such as {"deck": "8D TC ..."}.'
                )
            else:
                script.append(turn := _turn(fields, path.parent, number))
                table = reduce(_after, turn.moves, table)
        except PatienceError as error:
            raise PatienceError(f"{path}, line {number}: {error}") from error
    if not script:
        raise PatienceError(f'{path} is empty. A replay starts with a line such as {{"deck": "8D TC ..."}}.')
    return script


def _check_size(path: Path, text: str) -> None:
    """Counting is far quicker than playing the moves through."""
    if len(re.findall(r"\S.*", text)) > MOST_UTTERANCES:
        raise PatienceError(f"{path} has over {MOST_UTTERANCES:,} lines. {_TOO_LONG}")
    if sum(len(said.split()) for said in _WRITTEN.findall(text)) > MOST_IN_ALL:
        raise PatienceError(f"{path} has over {MOST_IN_ALL:,} words. {_TOO_LONG}")


def _fields(line: str) -> dict[str, Any]:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = (
            f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too large"
        )
        raise PatienceError(f"This is not JSON ({cause}). Write one whole {{...}} on each line.") from error
    if not isinstance(fields, dict):
        raise PatienceError("This is not a JSON object. Write one whole {...} on each line.")
    return {key.strip().lower(): value for key, value in fields.items()}


def _game(fields: dict[str, Any]) -> Game:
    draw = fields.get("draw")
    if draw not in (None, 1, 3, "1", "3") or isinstance(draw, bool):
        raise PatienceError(f'"draw" is {str(draw)[:20]}. It must be 1 or 3.')
    name, number = fields.get("game"), fields.get("deal")
    if "deck" in fields:
        return read_deal(name if isinstance(name, str) else None, _text(fields, "deck") or "", int(draw or 1))
    if not re.fullmatch(r"\s*[0-9]{1,20}\s*", str(number)):
        raise PatienceError(
            'The game has no "deal". Give its number, as in {"game": "freecell", "deal": 617}.'
        )
    return numbered_game(rules_of(_text(fields, "game"), int(draw or 1)), int(str(number)))


def _turn(fields: dict[str, Any], folder: Path, line: int) -> ScriptedTurn:
    if "move" not in fields:
        raise PatienceError('There is no "move". Give the move that was meant, or null if none was.')
    say, audio, meant = _text(fields, "say"), _text(fields, "audio"), fields["move"]
    listed = meant if isinstance(meant, list) else [] if meant is None else [meant]
    moves = [parse_move(_text({"move": move}, "move") or "") for move in listed]
    if say is None and audio is None and not moves:
        raise PatienceError('Nothing is said or moved. Give "say", "audio" or a move.')
    tags = fields.get("tags")
    return ScriptedTurn(
        say if audio is None else _clip(folder / audio, fields),
        moves[0] if moves else None,
        line,
        tuple(map(str, tags)) if isinstance(tags, list) else None,
        _text(fields, "transcript"),
        tuple(moves[1:]),
    )


def _clip(path: Path, fields: dict[str, Any]) -> Clip:
    start, end = fields.get("start"), fields.get("end")
    for key, time in (("start", start), ("end", end)):
        if time is not None and (type(time) not in (int, float) or not 0 <= time < math.inf):
            raise PatienceError(f'"{key}" is {str(time)[:20]!r}. Give it as a number of seconds.')
    if end is not None and end <= (start or 0):
        raise PatienceError('"end" is not after "start". Correct the times.')
    if not os.path.isfile(path):  # noqa: PTH113 - unlike Path.is_file, it accepts any text at all.
        raise PatienceError(f"There is no audio file {str(path)!r}. Put it beside the replay.")
    return Clip(path, start, end)


def _text(fields: dict[str, Any], key: str) -> str | None:
    value = fields.get(key)
    if value is not None and not isinstance(value, str):
        raise PatienceError(f'"{key}" is not text. Put it in double quotes.')
    if value and len(value) > MOST_CHARACTERS:
        raise PatienceError(f'"{key}" is over {MOST_CHARACTERS} characters long. Shorten it.')
    return value


def _after(table: Table, move: Move) -> Table:
    if table.obstacle(move):
        raise PatienceError(f"{move} is against the rules. {explain(table, move)} Correct it, or give null.")
    return table.play(move)

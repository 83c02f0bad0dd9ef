"""Moves made on the first picture, before the profile is open. They wait in a file, in case of a kill."""

import json
import os
import zlib
from contextlib import suppress

from patience_app.errors import PatienceError
from patience_app.game.cards import format_deck
from patience_app.game.catalogue import read_deal
from patience_app.game.game import Game
from patience_app.game.moves import Move, parse_move
from patience_app.storage.files import private_folder, write_text
from patience_app.storage.names import name_key
from patience_app.storage.roster import folder_of, root

_FILE = "early-moves.json"


class EarlyMoves:
    def __init__(self, name: str, saved: Game | None) -> None:
        # A new player has no folder yet.
        homeless = root() / f"{zlib.crc32(name_key(name).encode()):08x}-{_FILE}"
        folder = folder_of(name)
        self._file, self._saved = (
            folder / _FILE if folder and not os.access(homeless, os.F_OK) else homeless,
            saved,
        )

    def keep(self, game: Game) -> bool:
        """False if it cannot be written."""
        try:
            private_folder(self._file.parent)
            write_text(self._file, json.dumps({"saved": _written(self._saved), "game": _written(game)}))
        except OSError:
            return False
        return True

    def left(self) -> tuple[Game, list[Move]] | None:
        """What a killed start left: a game, and the moves in it that the profile still lacks."""
        # As with a saved game, a spoilt one is not worth keeping the player out for.
        with suppress(OSError, ValueError, TypeError, KeyError, AttributeError, PatienceError):
            kept, saved = json.loads(self._file.read_text(encoding="utf-8")), self._saved
            *deal, written = kept["game"]
            dealt, moves = read_deal(*deal), list(map(parse_move, written))
            dealt.play_all(moves)
            # The kill may have come when the profile had taken some of them.
            if saved and _written(saved) == [*deal, written[: len(saved.moves)]]:
                return saved, moves[len(saved.moves) :]
            if kept["saved"] == _written(saved):
                return dealt, moves
        return None

    def clear(self) -> None:
        with suppress(OSError):
            self._file.unlink()


def _written(game: Game | None) -> list[object] | None:
    if game is None:
        return None
    return [game.rules.name, format_deck(game.deck), game.rules.draw, game.number, list(map(str, game.moves))]

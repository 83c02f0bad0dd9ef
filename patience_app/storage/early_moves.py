"""Moves made on the first picture, before the profile is open. They wait in a file, in case of a kill."""

import json
from contextlib import suppress

from patience_app.errors import PatienceError
from patience_app.game.cards import format_deck, parse_deck
from patience_app.game.game import Game
from patience_app.game.moves import Move, parse_move
from patience_app.storage.files import write_text
from patience_app.storage.roster import folder_of

_FILE = "early-moves.json"


class EarlyMoves:
    def __init__(self, name: str, saved: Game | None) -> None:
        folder = folder_of(name)
        self._file, self._saved = folder / _FILE if folder else None, saved

    def keep(self, game: Game) -> bool:
        """False if there is nowhere to write it."""
        if self._file is None:
            return False
        try:
            write_text(self._file, json.dumps({"saved": _written(self._saved), "game": _written(game)}))
        except OSError:
            return False
        return True

    def left(self) -> tuple[Game, list[Move]] | None:
        """What a killed start left: a game, and the moves in it that the profile still lacks."""
        if self._file is None:
            return None
        # As with a saved game, a spoilt one is not worth keeping the player out for.
        with suppress(OSError, ValueError, TypeError, KeyError, AttributeError, PatienceError):
            kept, saved = json.loads(self._file.read_text(encoding="utf-8")), self._saved
            deck, draw, number, written = kept["game"]
            dealt, moves = Game.dealt(parse_deck(deck), draw, number), list(map(parse_move, written))
            dealt.play_all(moves)
            # The kill may have come when the profile had taken some of them.
            if saved and _written(saved) == [deck, draw, number, written[: len(saved.moves)]]:
                return saved, moves[len(saved.moves) :]
            if kept["saved"] == _written(saved):
                return dealt, moves
        return None

    def clear(self) -> None:
        if self._file:
            with suppress(OSError):
                self._file.unlink()


def _written(game: Game | None) -> list[object] | None:
    if game is None:
        return None
    return [format_deck(game.deck), game.table.draw, game.number, list(map(str, game.moves))]

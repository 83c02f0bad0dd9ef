"""The games. Each is a module in `games`, and is found by being there."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from patience_app.errors import PatienceError
from patience_app.game import games
from patience_app.game.cards import parse_deck
from patience_app.game.game import Game
from patience_app.game.rules import Rules


@cache
def all_games() -> dict[str, type[Rules]]:
    return {game.name: game for game in sorted(_found(), key=lambda game: game.order)}


@cache
def rules_of(name: str | None = None, draw: int = 1) -> Rules:
    """With no name, the first game's. A game that does not offer the draw has its usual one."""
    known = all_games()
    game = known.get(next(iter(known)) if name is None else name.strip().lower())
    if game is None:
        raise PatienceError(f"There is no game called {str(name)[:20]!r}. Use one of: {', '.join(known)}.")
    return game(draw if draw in game.draws else game.draws[0])


def read_deal(name: str | None, deck: str, draw: int, number: int | None = None) -> Game:
    """As a game is stored or sent."""
    rules = rules_of(name, draw)
    if rules.draw != draw:
        raise PatienceError(f"{rules.title} has no draw of {str(draw)[:20]}. Leave the draw out.")
    return Game.dealt(rules, parse_deck(deck, rules.pack), number)


def _found() -> Iterator[type[Rules]]:
    for module in iter_modules(games.__path__, f"{games.__name__}."):
        for value in vars(import_module(module.name)).values():
            if isinstance(value, type) and issubclass(value, Rules) and "name" in vars(value):
                yield value

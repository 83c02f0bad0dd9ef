"""How long each game has been played. It is only ever shown: nothing depends on it."""

from collections.abc import Callable
from hashlib import sha256
from typing import TYPE_CHECKING

from patience_app.game.cards import format_deck
from patience_app.game.game import Game

if TYPE_CHECKING:
    from patience_app.storage.profile import Profile

# Settings of the profile, each a table of seconds by a game's fingerprint.
_PLAYING, _LEFT = "seconds_played", "seconds_of_games_left"
_MOST_LEFT = 50
_LONGEST_FRAME = 30.0  # Seconds. After a longer gap, the computer itself has been asleep.
_SAVED_EVERY = 60  # Seconds with no move.


class Stopwatch:
    """It runs from a game's first move to its last, whether or not it is shown."""

    def __init__(self, profile: "Profile", saved: Game | None, clock: Callable[[], float]) -> None:
        self._profile, self._clock, self._ticked = profile, clock, clock()
        stored = profile.settings()
        self._left = _times(stored.get(_LEFT))
        self._game = saved
        self._saved = _times(stored.get(_PLAYING)).get(_fingerprint(saved), 0) if saved else 0
        self._elapsed = float(self._saved)

    @property
    def seconds(self) -> int:
        return int(self._elapsed)

    def tick(self, playing: bool) -> None:
        """Call it for every frame. Nobody is `playing` while the game is asleep or a screen is up."""
        before, self._ticked = self._ticked, self._clock()
        game, gap = self._game, self._ticked - before
        running = playing and game is not None and bool(game.moves or game.undone) and not game.table.won
        if running and gap <= _LONGEST_FRAME:
            self._elapsed += gap
        if not running or self.seconds - self._saved >= _SAVED_EVERY:
            self.save()

    def go_on(self, game: Game) -> None:
        """The same game, after a move or an undo."""
        self._game = game
        self.save()

    def turn_to(self, game: Game) -> None:
        """Another game, or this one from the start. One that was left takes up its time again."""
        left, seconds, times = self._game, self.seconds, dict(self._left)
        self._game, self._elapsed = game, times.pop(_fingerprint(game, with_moves=True), 0)
        if left and left.moves and not left.table.won and seconds:
            times[_fingerprint(left, with_moves=True)] = seconds
        if times != self._left:
            self._left = dict(list(times.items())[-_MOST_LEFT:])
            self._profile.set_setting(_LEFT, self._left)
        self.save(anyway=bool(self._saved))

    def save(self, anyway: bool = False) -> None:
        if self._game and (anyway or self.seconds != self._saved):
            self._saved = self.seconds
            self._profile.set_setting(_PLAYING, {_fingerprint(self._game): self._saved})


def _fingerprint(game: Game, with_moves: bool = False) -> str:
    moves = " ".join(map(str, game.moves)) if with_moves else ""
    return sha256(f"{format_deck(game.deck)} {game.rules.draw} {moves}".encode()).hexdigest()[:12]


def _times(stored: object) -> dict[str, int]:
    """A time that makes no sense is not worth a fault."""
    pairs = stored.items() if isinstance(stored, dict) else ()
    return {game: seconds for game, seconds in pairs if type(seconds) is int and 0 <= seconds < 10**9}


def clock_face(elapsed: int) -> str:
    minutes, seconds = divmod(elapsed, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"

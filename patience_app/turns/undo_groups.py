"""Which moves one undo takes back together: those of one command, and any that then made themselves."""

from collections.abc import Collection
from hashlib import sha256

from patience_app.game.cards import format_deck
from patience_app.game.game import Game
from patience_app.storage.profile import Profile

_SETTING = "moves_undone_together"  # For each deal: the places, and a fingerprint of the moves that they fit.
_MOST_DEALS = 12


class UndoGroups:
    """They are kept in the profile, so they outlast closing the game or leaving it for another."""

    def __init__(self, profile: Profile, game: Game) -> None:
        self._profile = profile
        self._places: set[int] = set()  # Of the moves that go with the one before.
        self._saved: object = None
        self.turn_to(game)

    def __contains__(self, place: int) -> bool:
        return place in self._places

    def turn_to(self, game: Game) -> None:
        """A record that makes no sense, or is of other moves, leaves each move to be undone by itself."""
        self._places, self._saved = set(), self._stored().get(_deal(game))
        match self._saved:
            case [[*stored], moves]:
                places = {place for place in stored if type(place) is int and place > 0}
                if places and moves == _moves(game, places):
                    self._places = places

    def played(self, game: Game, follows_on: bool) -> None:
        """Its last move is new."""
        place = len(game.moves) - 1
        self._change(
            game, {n for n in self._places if n < place} | ({place} if follows_on and place else set())
        )

    def join_from(self, game: Game, place: int) -> None:
        """The moves from this place to the last are one group."""
        self._change(game, self._places - {place} | set(range(place + 1, len(game.moves))))

    def _change(self, game: Game, places: set[int]) -> None:
        if places == self._places and (places or self._saved is None):
            return
        self._places, self._saved = places, [sorted(places), _moves(game, places)] if places else None
        others = {deal: kept for deal, kept in self._stored().items() if deal != _deal(game)}
        deals = others | ({_deal(game): self._saved} if places else {})
        self._profile.set_setting(_SETTING, dict(list(deals.items())[-_MOST_DEALS:]))

    def _stored(self) -> dict[str, object]:
        stored = self._profile.settings().get(_SETTING)
        return stored if isinstance(stored, dict) else {}


def _deal(game: Game) -> str:
    return _fingerprint(game.rules.name, game.rules.draw, format_deck(game.deck))


def _moves(game: Game, places: Collection[int]) -> str:
    """As far as the last group, with those that have been undone."""
    return _fingerprint(*[*game.moves, *reversed(list(game.undone))][: max(places) + 1])


def _fingerprint(*parts: object) -> str:
    return sha256(" ".join(map(str, parts)).encode()).hexdigest()[:12]

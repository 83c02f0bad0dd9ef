"""Cards glide and turn over on their way to where the table says they are."""

from collections.abc import Mapping
from math import cos, pi
from typing import NamedTuple

from patience_app.game.cards import Card
from patience_app.ui.table.table_layout import CARRIED, Spot

_GLIDE = 0.28  # Seconds.
_DEALING_GAP = 0.025


class Pose(NamedTuple):
    card: Card
    x: int
    y: int
    face_up: bool
    breadth: float  # 1 when flat, and 0 when seen edge on.
    lifted: bool  # It is between piles, above the other cards.


class _Flight(NamedTuple):
    origin: Spot
    began: float


def eased(share: float) -> float:
    return (1 - cos(pi * min(1.0, max(0.0, share)))) / 2


class Motion:
    """Only the picture lags. Commands and clicks always meet the table as it really is."""

    def __init__(self) -> None:
        self._spots: Mapping[Card, Spot] = {}
        self._flights: dict[Card, _Flight] = {}

    @property
    def moving(self) -> bool:
        return bool(self._flights)

    def jump(self, spots: Mapping[Card, Spot]) -> None:
        self._spots, self._flights = spots, {}

    def glide(self, spots: Mapping[Card, Spot], now: float) -> None:
        for card, spot in spots.items():
            if spot.pile == CARRIED or card not in self._spots:
                self._flights.pop(card, None)
            elif spot != self._spots[card]:
                pose = self._pose(card, now)
                pile = CARRIED if pose.lifted else self._spots[card].pile
                self._flights[card] = _Flight(Spot(pose.x, pose.y, pose.face_up, pile), now)
        self._spots = spots

    def deal(self, spots: Mapping[Card, Spot], stock: Spot, now: float) -> None:
        dealt = sorted((card for card in spots if spots[card] != stock), key=lambda card: spots[card].y)
        self._spots = spots
        self._flights = {card: _Flight(stock, now + n * _DEALING_GAP) for n, card in enumerate(dealt)}

    def poses(self, now: float) -> list[Pose]:
        """In the order of painting."""
        self._flights = {
            card: flight for card, flight in self._flights.items() if now < flight.began + _GLIDE
        }
        return sorted((self._pose(card, now) for card in self._spots), key=lambda pose: pose.lifted)

    def _pose(self, card: Card, now: float) -> Pose:
        spot = self._spots[card]
        if card not in self._flights:
            return Pose(card, spot.x, spot.y, spot.face_up, 1.0, spot.pile == CARRIED)
        origin, began = self._flights[card]
        done = eased((now - began) / _GLIDE)
        return Pose(
            card,
            round(origin.x + (spot.x - origin.x) * done),
            round(origin.y + (spot.y - origin.y) * done),
            spot.face_up if done > 0.5 else origin.face_up,
            1.0 if origin.face_up == spot.face_up else abs(1 - 2 * done),
            origin.pile != spot.pile and done < 1,
        )

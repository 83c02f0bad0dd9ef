"""A sequence that grows and shrinks at its end at a cost that does not depend on its length."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar, overload

T = TypeVar("T")


class _Link(NamedTuple):
    length: int
    item: Any
    before: "_Link | None"


class Trail(Sequence[T]):
    """Immutable, and equal to a tuple of the same items. It shares its start with the trail it grew from.

    Reaching an item, or cutting there, costs its distance from the end.
    """

    __slots__ = ("_last",)

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._last: _Link | None = items._last if isinstance(items, Trail) else _linked(None, items)

    def plus(self, item: T) -> "Trail[T]":
        return self._ending_at(_Link(len(self) + 1, item, self._last))

    def __add__(self, items: Iterable[T]) -> "Trail[T]":
        return self._ending_at(_linked(self._last, items))

    def __radd__(self, items: Iterable[T]) -> "Trail[T]":
        return Trail(items) + self

    def __len__(self) -> int:
        return self._last.length if self._last else 0

    @overload
    def __getitem__(self, at: int) -> T: ...

    @overload
    def __getitem__(self, at: slice) -> "Trail[T]": ...

    def __getitem__(self, at: int | slice) -> "T | Trail[T]":
        if not isinstance(at, slice):
            return next(reversed(self[: range(len(self))[at] + 1]))
        places = range(len(self))[at]
        if places.start or places.step != 1:
            return Trail(tuple(self)[at])
        link = self._last
        while link and link.length > len(places):
            link = link.before
        return self._ending_at(link)

    def __reversed__(self) -> Iterator[T]:
        link = self._last
        while link:
            yield link.item
            link = link.before

    def __iter__(self) -> Iterator[T]:
        return reversed([*reversed(self)])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Trail | tuple):
            return NotImplemented
        if len(self) != len(other):
            return False
        mine, theirs = self._last, Trail(other)._last
        while mine and theirs and mine is not theirs:
            if mine.item != theirs.item:
                return False
            mine, theirs = mine.before, theirs.before
        return True

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return f"Trail({tuple(self)!r})"

    def __reduce__(self) -> tuple[object, ...]:
        """Copying or pickling link by link would overflow the stack."""
        return Trail, (tuple(self),)

    def _ending_at(self, link: _Link | None) -> "Trail[T]":
        trail: Trail[T] = Trail()
        trail._last = link
        return trail


def _linked(link: _Link | None, items: Iterable[object]) -> _Link | None:
    for item in items:
        link = _Link(link.length + 1 if link else 1, item, link)
    return link

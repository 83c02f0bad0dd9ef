"""The one thing that Enter or the switch would take. Keys move it, and so does time while scanning."""

from collections.abc import Sequence

from patience_app.game.moves import Move

Target = Move | str  # A move, or the key of a button.


class Focus:
    def __init__(self) -> None:
        self.target: Target | None = None
        self._targets: tuple[Target, ...] = ()
        self._place = ""
        self._since: float | None = None

    def offer(self, place: str, targets: Sequence[Target]) -> None:
        """Within one place the focus stays where it can, so that dealing again takes one press."""
        self._targets = tuple(targets)
        if self.target is not None and (place != self._place or self.target not in targets):
            self._go_to(self._first())
        self._place = place

    def step(self, by: int) -> None:
        if self.target is None:
            self._go_to(self._first() if by > 0 else self._targets[-1])
        else:
            self._go_to(self._targets[(self._targets.index(self.target) + by) % len(self._targets)])

    def scan(self, now: float, pace: float) -> None:
        """One step at most, so that nothing is passed unseen after the window has stalled."""
        if self.target is None or (self._since is not None and now - self._since >= pace):
            self.step(1)
        if self._since is None:
            self._since = now

    def linger(self) -> None:
        """Give the present target a full turn again."""
        self._since = None

    def hide(self) -> None:
        self._go_to(None)

    def _first(self) -> Target:
        # A press that bounces must not confirm anything.
        return "no" if "no" in self._targets else self._targets[0]

    def _go_to(self, target: Target | None) -> None:
        self.target, self._since = target, None

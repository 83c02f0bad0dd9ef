"""The one light that Enter or the switch would take, and what it stops at, in order."""

from collections.abc import Sequence

from patience_app.game.moves import Move
from patience_app.session.app import App
from patience_app.session.view import TOOLBAR, View

FIRST_STOP = 1.5  # Times the pace, since the player has first to take in what is new.

Target = Move | str  # A move, or the key of a button.


class Focus:
    def __init__(self) -> None:
        self.target: Target | None = None
        self._targets: tuple[Target, ...] = ()
        self._place: object = None
        self._since: float | None = None

    def offer(self, place: object, targets: Sequence[Target]) -> None:
        """Within one place the focus stays where it can, so that undoing again takes one press."""
        self._targets = tuple(targets)
        if self.target is not None and (place != self._place or self.target not in targets):
            self._go_to(self._first())
        self._place = place

    def step(self, by: int) -> None:
        if self.target is None:
            self._go_to(self._first() if by > 0 else self._targets[-1])
        else:
            self._go_to(self._targets[(self._targets.index(self.target) + by) % len(self._targets)])

    def is_due(self, now: float, pace: float) -> bool:
        """For one step, however long the window has stalled, so that nothing is passed unseen."""
        self._since = now if self._since is None else self._since
        return self.target is None or now - self._since >= pace * (
            FIRST_STOP if self.target == self._first() else 1
        )

    @property
    def is_last(self) -> bool:
        return self.target == self._targets[-1]

    def linger(self) -> None:
        """Give the present target a full turn again."""
        self._since = None

    def stay_on(self, target: Target | None) -> None:
        """Or on nothing, if it is no longer on offer."""
        self._go_to(target if target in self._targets else None)

    def hide(self) -> None:
        self._go_to(None)

    def _first(self) -> Target:
        # A press that bounces must not confirm anything.
        return "no" if "no" in self._targets else self._targets[0]

    def _go_to(self, target: Target | None) -> None:
        self.target, self._since = target, None


_BEFORE_THE_MOVES = (
    "finish",
    "rescue",
    "new_game",
)  # These are on the toolbar only when they are what is wanted.


def stops(app: App, view: View, by_sound: bool, toolbar_open: bool) -> tuple[object, list[Target]]:
    """The place that the player is in, and what can be taken there. A new place starts at its first stop."""
    if view.screen:
        # One sound, however often it is made, agrees to nothing that cannot be taken back.
        barred = "yes" if by_sound and app.pages.guard else None
        return app.pages.place, [button.key for button in view.screen.buttons if button.key != barred]
    keys: list[Target] = [button.key for button in view.toolbar]
    if by_sound:
        # Someone who only says it again, louder, must not move a card.
        return "sound", ["menu"]
    if view.asleep or app.player.dialogue.asked_control:
        return "answers", keys
    if not view.settings.switch:
        moves = [choice.move for choice in view.choices] or app.play.moves
        return "choices" if view.choices else "table", [*moves, *keys]
    idle = {"undo": not view.game.moves, "redo": not view.game.undone, "show_moves": True}
    keys = [key for key in keys if not idle.get(str(key))]
    if view.choices:
        return "choices", [*(choice.move for choice in view.choices), *keys]
    if toolbar_open:
        return TOOLBAR, keys
    moves = sorted(app.play.moves, key=lambda move: move != view.hint)
    likely = [move for move in moves if move == view.hint or move in app.play.prospects.likely]
    first = [key for key in keys if key in _BEFORE_THE_MOVES]
    return (view.game, view.hint), [*first, *likely, TOOLBAR, *(move for move in moves if move not in likely)]

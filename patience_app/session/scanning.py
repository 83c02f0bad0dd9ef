"""What the light stops at, in order, for the keyboard and for switches."""

from patience_app.session.app import App
from patience_app.session.focus import Target
from patience_app.session.view import TOOLBAR, View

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

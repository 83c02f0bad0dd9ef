"""Work out what the window shows, and what in it can take the focus."""

from patience_app.session import buttons
from patience_app.session.app import App
from patience_app.session.focus import Target
from patience_app.session.view import Button, Notice, Screen, Transcript, View
from patience_app.speech.heard import Heard

_STUCK = Notice("No useful move is left. Undo, restart or start a new game.")


def settled_view(app: App, name: str, screen: Screen | None, transcript: Transcript | None) -> View:
    """All but the parts that follow the microphone, the focus and faults."""
    player, waiting = app.player, app.player.dialogue.pairing.waiting
    return View(
        app.play.game,
        player.settings,
        name,
        screen,
        tuple(Button(item.key, player.label(item.key)) for item in buttons.toolbar(app)),
        app.play.choices(),
        player.dialogue.hint,
        asleep=app.asleep,
        transcript=transcript,
        waiting=(" ".join(waiting.words) or "(a sound)") if waiting else "",
        reply=app.reply,
        closed=app.closed,
        worded=app.launch.worded,
    )


def unfinished_words(app: App, held: Heard | None) -> str:
    words = (held.utterance.words if held else ()) + app.listening.partial.words
    return "" if app.asleep else " ".join(words)


def notice(app: App, fault: str, caption: str) -> Notice | None:
    if text := fault or app.player.profile.unsaved or caption:
        return Notice(text)
    stuck = app.play.stuck and not app.pages and not app.launch.unaided
    # A missing microphone may be no news, while a dead end always is.
    return _STUCK if stuck else app.listening.notice


def focus_targets(app: App, view: View, by_sound: bool) -> tuple[str, list[Target]]:
    """The place that the player is in, and what can be taken there."""
    if view.screen:
        return app.pages.place, [button.key for button in view.screen.buttons]
    if by_sound:
        # Someone who only says it again, louder, must not move a card.
        return "sound", [view.toolbar[0].key if view.asleep else "menu"]
    asked = app.player.dialogue.asked_control
    moves = () if view.asleep or asked else [choice.move for choice in view.choices] or app.play.moves
    return "choices" if view.choices or asked else "table", [*moves, *(b.key for b in view.toolbar)]

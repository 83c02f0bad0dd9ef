"""Work out what the window shows."""

from patience_app.messages import tr
from patience_app.session import buttons
from patience_app.session.app import App
from patience_app.session.view import Button, Notice, Screen, Transcript, View
from patience_app.speech.heard import Heard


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
        waiting=(" ".join(waiting.words) or tr("(a sound)")) if waiting else "",
        reply=app.reply,
        closed=app.closed,
        deal_label=player.deal_label if app.launch.worded else "",
        seconds=player.stopwatch.seconds if player.settings.clock else None,
        score=player.score,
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
    if stuck:
        return Notice(tr("No useful move is left. Undo, restart or start a new game."))
    lack = app.narrator.trouble(app.player.settings) or app.player.pack_fault
    return app.listening.notice or (Notice(lack) if lack else None)

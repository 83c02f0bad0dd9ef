"""Work out what the window shows. The voice tells only that, so obscenities are masked here for both."""

from collections.abc import Callable
from dataclasses import replace

from patience_app.game.moves import DEAL
from patience_app.game.places import PileKind
from patience_app.game.runs import going_up
from patience_app.messages import tr
from patience_app.session import buttons
from patience_app.session.app import App
from patience_app.session.pages import Pressable
from patience_app.session.view import Button, Extra, Notice, Rows, Screen, Transcript, View
from patience_app.speech.heard import Heard


def settled_view(app: App, name: str, screen: Screen | None, transcript: Transcript | None) -> View:
    """All but the parts that follow the microphone, the focus and faults."""
    player, waiting = app.player, app.player.dialogue.pairing.waiting
    refused = player.dialogue.pairing.was_refused
    mask = player.language.obscenities.masked
    return View(
        app.play.game,
        player.settings,
        name,
        _masked_screen(screen, mask) if screen else None,
        tuple(
            Button(item.key, item.label or player.label(item.key), _other_word(item))
            for item in buttons.toolbar(app)
        ),
        app.play.choices(),
        player.dialogue.hint,
        asleep=app.asleep,
        transcript=transcript and replace(transcript, words=tuple(map(mask, transcript.words))),
        waiting=(mask(" ".join(waiting.words)) or tr("(a sound)")) if waiting and not refused else "",
        reply=replace(app.reply, text=mask(app.reply.text)),
        tip=app.play.tips.tip,
        sayable=_sayable(app) if app.launch.worded and not screen else (),
        closed=app.closed,
        deal_label=mask(player.language.deal_label) if app.launch.worded else "",
        seconds=player.stopwatch.seconds if player.settings.clock else None,
        score=player.score,
        worded=app.launch.worded,
    )


def _sayable(app: App) -> tuple[str, ...]:
    """Nothing that would give a move away."""
    play, player, table = app.play, app.player, app.play.table
    if app.asleep or player.has_few_words or table.won:
        return ()
    if player.dialogue.asked_control or len(play.choices()) == 1:
        return app.phrase("yes"), app.phrase("no")
    if play.choices():
        return *(app.phrase(str(choice.number)) for choice in play.choices()[:3]), app.phrase("cancel")
    can_deal = DEAL in play.moves
    controls = {
        "show_moves": player.dialogue.pairing.waiting,
        "deal_until": can_deal and table.rules.of_kind[PileKind.WASTE],
        "all_up": len(going_up(table)) > 1,
        "undo": play.game.moves,
        "hint": True,
    }
    asking = [tr("can I still win")] if play.game.moves and player.tutor.pack_training.model else []
    dealing = [player.language.deal_label.lower()] if can_deal and not app.launch.blank else []
    return *dealing, *(app.phrase(name) for name, useful in controls.items() if useful), *asking


def _other_word(item: Pressable) -> str:
    """The toolbar has no room for other remarks."""
    return item.value if item.key == "menu" else ""


def _masked_screen(screen: Screen, mask: Callable[[str], str]) -> Screen:
    def masked(extra: Extra) -> Extra:
        if not isinstance(extra, Rows):
            return extra
        return replace(extra, rows=tuple((mask(first), mask(second)) for first, second in extra.rows))

    return replace(
        screen,
        title=mask(screen.title),
        text=mask(screen.text),
        buttons=tuple(replace(one, label=mask(one.label), value=mask(one.value)) for one in screen.buttons),
        extras=tuple(map(masked, screen.extras)),
    )


def unfinished_words(app: App, held: Heard | None) -> str:
    words = (held.utterance.words if held else ()) + app.listening.partial.words
    return "" if app.asleep else app.player.language.obscenities.masked(" ".join(words))


def notice(app: App, fault: str, caption: str) -> Notice | None:
    if text := fault or app.player.profile.unsaved or caption:
        return Notice(text)
    stuck = app.play.prospects.stuck and not app.pages and not app.launch.unaided
    # A missing microphone may be no news, while a dead end always is.
    if stuck:
        return Notice(tr("No useful move is left. Undo, restart or start a new game."))
    lack = app.narrator.trouble(app.player.settings) or app.player.pack_fault
    return app.listening.notice or (Notice(lack) if lack else _pack_training(app))


def _pack_training(app: App) -> Notice | None:
    if (progress := app.player.tutor.pack_training.progress) is None:
        return None
    return Notice(tr("Learning this language from its examples. Plain commands work meanwhile."), progress)

"""The one page that greets a new player."""

from dataclasses import replace

from grammar_learner.examples import Utterance
from patience_app.messages import tr
from patience_app.session.app import App
from patience_app.session.guided.guide import Guide
from patience_app.session.pages import Page, Pressable
from patience_app.session.screens.computer import shortcut_offer
from patience_app.session.screens.settings import language_link, microphone_link
from patience_app.session.view import Meter


def greet_if_new(app: App) -> None:
    player = app.player
    if not app.launch.welcome or player.settings.welcomed or player.has_few_words:
        return
    if player.has_own_controls and not any(one.frame.filled for one in player.tutor.lessons.examples):
        app.pages.open(Guide(app, begun=True).page)  # Nothing else would open it for them.
    else:
        app.pages.open(lambda: _welcome_page(app))


def _welcome_page(app: App) -> Page:
    def leave() -> None:
        app.pages.close()
        app.say(tr("Say a move in your own words."))
        app.change(replace(app.player.settings, welcomed=True))

    def teach() -> None:
        leave()
        app.say("")  # Teaching begins with controls, not with a move.
        app.pages.open(Guide(app).page)

    def teach_at_once(said: Utterance) -> None:
        # It may be a visitor's "hello? hello?", so the player has yet to be welcomed.
        app.pages.close()
        app.say("")
        app.pages.open(Guide(app, begun=True, opener=said).page)

    def talk() -> None:
        app.change(replace(app.player.settings, speech="full"))
        leave()

    # It is short, since nothing can be said over a loudspeaker.
    greeting = tr(
        "To hear everything, say “{phrase}”, or press a switch twice.", phrase=app.phrase("talk_to_me")
    )
    return Page(
        "welcome",
        tr("Welcome to Patience"),
        tr("Speak, and see that the meter moves. Then say any button. To use one switch, press it twice.")
        + "\n"
        + tr("Not understood? Make any one sound twice, with a pause between, to teach me your words."),
        [
            Pressable("start", leave),
            Pressable("guide", teach),
            microphone_link(app),
            language_link(app),
            Pressable("talk_to_me", talk),
            *shortcut_offer(app),
        ],
        (Meter(),),
        way_out="start",
        on_any_sound_twice=teach_at_once,
        greeting=greeting,
    )

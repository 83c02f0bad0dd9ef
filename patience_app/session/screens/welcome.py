"""The one page that greets a new player."""

from dataclasses import replace

from patience_app.session.app import App
from patience_app.session.pages import Item, Page
from patience_app.session.screens.computer import shortcut_offer
from patience_app.session.screens.guide import Guide
from patience_app.session.screens.settings import language_link, microphone_link
from patience_app.session.view import Meter


def greet_if_new(app: App) -> None:
    if app.launch.welcome and not app.player.settings.welcomed:
        app.pages.open(lambda: _welcome_page(app))


def _welcome_page(app: App) -> Page:
    def leave() -> None:
        app.pages.close()
        app.say("Say a move in your own words.")
        app.change(replace(app.player.settings, welcomed=True))

    def teach() -> None:
        leave()
        app.pages.open(Guide(app).page)

    return Page(
        "welcome",
        "Welcome to Patience",
        "Speak, and see that the meter moves. Then say any button. To use one switch, press it twice.",
        [
            Item("start", leave),
            Item("guide", teach),
            microphone_link(app),
            language_link(app),
            *shortcut_offer(app),
        ],
        (Meter(),),
        way_out="start",
    )

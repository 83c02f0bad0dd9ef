"""The one page that greets a new player."""

from dataclasses import replace

from patience_app.session.pages import Item, Page
from patience_app.session.room import Room
from patience_app.session.screens.guide import Guide
from patience_app.session.screens.settings import language_link, microphone_link
from patience_app.session.view import Meter


def greet_if_new(room: Room) -> None:
    if room.launch.welcome and not room.player.settings.welcomed:
        room.pages.open(lambda: _welcome_page(room))


def _welcome_page(room: Room) -> Page:
    def leave() -> None:
        room.pages.close()
        room.say("Say a move in your own words.")
        room.change(replace(room.player.settings, welcomed=True))

    def teach() -> None:
        leave()
        room.pages.open(Guide(room).page)

    return Page(
        "welcome",
        "Welcome to Patience",
        "Speak, and see that the meter moves. Then say any button. To use one switch, press it twice.",
        [Item("start", leave), Item("guide", teach), microphone_link(room), language_link(room)],
        (Meter(),),
        way_out="start",
    )

"""The window, the ways to start the game, and the checks: all that is about this computer."""

from dataclasses import replace
from functools import partial

from patience_app.computer import launchers
from patience_app.computer.placement import Change
from patience_app.messages import tr
from patience_app.session.app import App
from patience_app.session.launch import Computer
from patience_app.session.pages import Item, Page
from patience_app.session.screens.checks import checks_link
from patience_app.session.view import Tone
from patience_app.storage.profiles import switch_profile

_MOVES = (Change.LEFT, Change.RIGHT, Change.UP, Change.DOWN, Change.CENTRE, Change.NEXT_SCREEN)


def computer_page(app: App) -> Page:
    """In a study or a demo, the computer is not the player's to set up."""
    settings, computer = app.player.settings, app.launch.computer
    fill = partial(app.change, settings.stepped("full_screen"))
    items = [Item("full_screen", fill, settings.shown("full_screen"))]
    if computer:
        logs_in = launchers.at_login().present()
        items += [
            *(_window_item(app, computer, change) for change in (Change.BIGGER, Change.SMALLER)),
            app.link("move_window", partial(_moving_page, computer=computer)),
            Item(
                "at_login",
                partial(_set_login, app, computer, not logs_in),
                tr("on") if logs_in else tr("off"),
            ),
            *(shortcut_offer(app) or [Item("remove_shortcut", partial(_remove_shortcut, app))]),
            *checks_link(app),
        ]
    return Page("computer", tr("This computer"), items=items)


def shortcut_offer(app: App) -> list[Item]:
    """Only while there is none."""
    computer = app.launch.computer
    if computer is None or launchers.shortcut().present():
        return []
    return [Item("add_shortcut", partial(_add_shortcut, app, computer))]


def _add_shortcut(app: App, computer: Computer) -> None:
    _add(app, computer, launchers.shortcut())
    app.say(tr("Patience is now among this computer's programs."))


def _remove_shortcut(app: App) -> None:
    launchers.shortcut().remove()
    app.say(tr("The shortcut is gone. Your games and your words are kept."))


def _set_login(app: App, computer: Computer, wanted: bool) -> None:
    if wanted:
        _add(app, computer, launchers.at_login())
        wake = app.phrase("wake")
        app.say(tr("Patience will start when you log in, and wait for “{wake}”.", wake=wake))
    else:
        launchers.at_login().remove()
        app.say(tr("Patience will no longer start when you log in."))


def _add(app: App, computer: Computer, chosen: launchers.Launchers) -> None:
    """It is to open this player's game in this language, even if only an option asked for them today."""
    chosen.add(computer.model)
    profile = app.player.profile
    if profile.path:
        switch_profile(profile.name)
        profile.set_setting("language", app.player.settings.language)


def _moving_page(app: App, computer: Computer) -> Page:
    items = [_window_item(app, computer, change) for change in _MOVES]
    return Page("move_window", tr("Move the window"), items=items)


def _window_item(app: App, computer: Computer, change: Change) -> Item:
    def adjust() -> None:
        if computer.adjust_window(change):
            app.change(replace(app.player.settings, full_screen=False))
            app.say("")
        else:
            app.say(_no_further(change), Tone.REFUSED)

    return Item(change.value, adjust)


def _no_further(change: Change) -> str:
    match change:
        case Change.BIGGER:
            return tr("The window is as big as it can be.")
        case Change.SMALLER:
            return tr("The window is as small as it can be.")
        case Change.CENTRE:
            return tr("The window is in the middle already.")
        case Change.NEXT_SCREEN:
            return tr("This computer has only one screen.")
    return tr("The window is at the edge of the screen.")

"""The settings. Each button steps one of them to its next value."""

from dataclasses import replace
from functools import partial

from patience_app.session.app import App
from patience_app.session.pages import Item, Page
from patience_app.session.screens.computer import computer_page
from patience_app.session.settings import OFFERED
from patience_app.session.view import Meter


def settings_page(app: App) -> Page:
    items = [
        app.link("rules", _rules_page),
        app.link("voice", _voice_page),
        app.link("look", _look_page),
        app.link("scanning", partial(_scanning_page, pace_before=app.player.settings.pace)),
        app.link("computer", computer_page),
    ]
    return Page("settings", "Settings", items=items)


def _setting(app: App, name: str) -> Item:
    return Item(name, lambda: app.change(app.player.settings.stepped(name)), app.player.settings.shown(name))


def _keeps_audio(app: App) -> Item:
    """Turning it on is consent to storing a voice."""
    step = _setting(app, "keeps_audio")
    if app.player.settings.keeps_audio:
        return step
    text = "The sound of each new lesson will be stored on this computer."
    ask = partial(app.guarded, "keep_audio", "Keep audio again?", text, "yes_keep", step.action)
    return replace(step, action=partial(app.pages.open, ask))


def microphone_link(app: App) -> Item:
    return app.link("microphone", _microphone_page, app.player.settings.microphone or "automatic")


def language_link(app: App) -> Item:
    """A list, since one stray word must not leave the game listening for another language."""
    return app.link("language", _language_page, app.player.settings.shown("language"))


def _settings(app: App, *names: str) -> list[Item]:
    return [_setting(app, name) for name in names]


def _rules_page(app: App) -> Page:
    items = _settings(app, "draw", "winnable", "auto_play", "auto_finish")
    return Page("rules", "Rules", "The draw and the kind of deal apply from the next game.", items)


def _voice_page(app: App) -> Page:
    items = [
        *_settings(app, "caution", "pause"),
        language_link(app),
        _keeps_audio(app),
        microphone_link(app),
    ]
    return Page("voice", "Voice", "The pause is how long you may stop in the middle of a command.", items)


def _look_page(app: App) -> Page:
    items = _settings(app, "text_size", "four_colours", "high_contrast", "reduced_motion", "sound")
    return Page("look", "Look and sound", items=items)


def _scanning_page(app: App, pace_before: float) -> Page:
    """The slowest pace steps to the quickest, at which a slow player could never set it back."""
    text = "Moves and buttons light up in turn. Any key or click takes the one that is lit."
    return Page(
        "scanning", "One switch", text, _settings(app, "switch", "pace", "bounce"), least_pace=pace_before
    )


def _language_page(app: App) -> Page:
    def choose(code: str) -> None:
        app.change(replace(app.player.settings, language=code))

    chosen = app.player.settings.language
    items = [
        Item(f"language {code}", partial(choose, code), "chosen" if code == chosen else "", name)
        for code, name in OFFERED["language"].items()
    ]
    return Page("language", "Language", "Moves, buttons and numbers are all spoken in it.", items)


def _microphone_page(app: App) -> Page:
    def choose(device: str | None) -> None:
        app.change(replace(app.player.settings, microphone=device))

    def remark(device: str | None) -> str:
        return "chosen" if device == app.player.settings.microphone else ""

    items = [Item("automatic", partial(choose, None), remark(None))] + [
        Item(f"device {device}", partial(choose, device), remark(device), device)
        for device in app.listening.devices
    ]
    return Page("microphone", "Microphone", "Speak, and see that the meter moves.", items, (Meter(),))

"""The settings. Each button steps one of them to its next value."""

from dataclasses import replace
from functools import partial

from patience_app.session.pages import Item, Page
from patience_app.session.room import Room
from patience_app.session.settings import OFFERED
from patience_app.session.view import Meter


def settings_page(room: Room) -> Page:
    items = [
        room.link("rules", _rules_page),
        room.link("voice", _voice_page),
        room.link("look", _look_page),
        room.link("scanning", partial(_scanning_page, pace_before=room.player.settings.pace)),
    ]
    return Page("settings", "Settings", items=items)


def _setting(room: Room, name: str) -> Item:
    return Item(
        name, lambda: room.change(room.player.settings.stepped(name)), room.player.settings.shown(name)
    )


def _keeps_audio(room: Room) -> Item:
    """Turning it on is consent to storing a voice."""
    step = _setting(room, "keeps_audio")
    if room.player.settings.keeps_audio:
        return step
    text = "The sound of each new lesson will be stored on this computer."
    ask = partial(room.guarded, "keep_audio", "Keep audio again?", text, "yes_keep", step.action)
    return replace(step, action=partial(room.pages.open, ask))


def microphone_link(room: Room) -> Item:
    return room.link("microphone", _microphone_page, room.player.settings.microphone or "automatic")


def language_link(room: Room) -> Item:
    """A list, since one stray word must not leave the game listening for another language."""
    return room.link("language", _language_page, room.player.settings.shown("language"))


def _settings(room: Room, *names: str) -> list[Item]:
    return [_setting(room, name) for name in names]


def _rules_page(room: Room) -> Page:
    items = _settings(room, "draw", "winnable", "auto_play", "auto_finish")
    return Page("rules", "Rules", "The draw and the kind of deal apply from the next game.", items)


def _voice_page(room: Room) -> Page:
    items = [
        *_settings(room, "caution", "pause"),
        language_link(room),
        _keeps_audio(room),
        microphone_link(room),
    ]
    return Page("voice", "Voice", "The pause is how long you may stop in the middle of a command.", items)


def _look_page(room: Room) -> Page:
    items = _settings(room, "text_size", "four_colours", "high_contrast", "reduced_motion", "sound")
    return Page("look", "Look and sound", items=items)


def _scanning_page(room: Room, pace_before: float) -> Page:
    """The slowest pace steps to the quickest, at which a slow player could never set it back."""
    text = "Moves and buttons light up in turn. Any key or click takes the one that is lit."
    return Page(
        "scanning", "One switch", text, _settings(room, "switch", "pace", "bounce"), least_pace=pace_before
    )


def _language_page(room: Room) -> Page:
    def choose(code: str) -> None:
        room.change(replace(room.player.settings, language=code))

    chosen = room.player.settings.language
    items = [
        Item(f"language {code}", partial(choose, code), "chosen" if code == chosen else "", name)
        for code, name in OFFERED["language"].items()
    ]
    return Page("language", "Language", "Moves, buttons and numbers are all spoken in it.", items)


def _microphone_page(room: Room) -> Page:
    def choose(device: str | None) -> None:
        room.change(replace(room.player.settings, microphone=device))

    def remark(device: str | None) -> str:
        return "chosen" if device == room.player.settings.microphone else ""

    items = [Item("automatic", partial(choose, None), remark(None))] + [
        Item(f"device {device}", partial(choose, device), remark(device), device)
        for device in room.ears.devices
    ]
    return Page("microphone", "Microphone", "Speak, and see that the meter moves.", items, (Meter(),))

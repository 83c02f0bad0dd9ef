"""The settings. Each button steps one of them to its next value."""

from dataclasses import replace
from functools import partial

from patience_app.game.cards import Card
from patience_app.messages import tr
from patience_app.pack_files import language_name, packs
from patience_app.session.app import App
from patience_app.session.pages import Page, Pressable
from patience_app.session.screens.computer import computer_page
from patience_app.session.screens.switch_sound import switch_sound_link
from patience_app.session.view import Meter, Picture, Rows


def settings_page(app: App) -> Page:
    items = [
        app.link("rules", _rules_page),
        app.link("voice", _voice_page),
        app.link("look", _look_page),
        app.link("scanning", partial(_scanning_page, pace_before=app.player.settings.pace)),
        app.link("talking", _talking_page),
        app.link("computer", computer_page),
        app.link("table_style", _table_style_page),
    ]
    return Page("settings", tr("Settings"), items=items)


def _setting(app: App, name: str) -> Pressable:
    return Pressable(
        name, lambda: app.change(app.player.settings.stepped(name)), app.player.settings.shown(name)
    )


def _keeps_audio(app: App) -> Pressable:
    """Turning it on is consent to storing a voice."""
    step = _setting(app, "keeps_audio")
    if app.player.settings.keeps_audio:
        return step
    text = tr("The sound of each new lesson will be stored on this computer.")
    ask = partial(app.guarded, "keep_audio", tr("Keep audio again?"), text, "yes_keep", step.action)
    return replace(step, action=partial(app.pages.open, ask))


def microphone_link(app: App) -> Pressable:
    return app.link("microphone", _microphone_page, app.player.settings.microphone or tr("automatic"))


def language_link(app: App) -> Pressable:
    """A list, since one stray word must not leave the game listening for another language."""
    return app.link("language", _language_page, language_name(app.player.settings.language))


def _settings(app: App, *names: str) -> list[Pressable]:
    return [_setting(app, name) for name in names]


def _rules_page(app: App) -> Page:
    items = _settings(app, "draw", "winnable", "auto_play", "auto_finish", "auto_deal", "difficulty")
    items += _settings(app, "clock", "score")
    return Page("rules", tr("Rules"), tr("Changes to the deal apply from the next game."), items)


def _voice_page(app: App) -> Page:
    items = [
        *_settings(app, "caution", "pause"),
        language_link(app),
        _keeps_audio(app),
        microphone_link(app),
        _setting(app, "word_tags"),
    ]
    return Page(
        "voice", tr("Voice"), tr("The pause is how long you may stop in the middle of a command."), items
    )


def _look_page(app: App) -> Page:
    items = _settings(app, "text_size", "four_colours", "high_contrast", "reduced_motion", "sound")
    items += _settings(app, "large_print", "left_handed")
    return Page("look", tr("Look and sound"), items=items)


def _table_style_page(app: App) -> Page:
    sample = Rows(((tr("Your table"), ""),), (Picture((None,), (Card(12, "H"),)),))
    return Page(
        "table_style", tr("Felt and cards"), items=_settings(app, "felt", "card_back"), extras=(sample,)
    )


def _talking_page(app: App) -> Page:
    text = tr(
        "The game can say aloud all that happens. “{stop}” interrupts it, and “{again}” repeats.",
        stop=app.player.label("hush"),
        again=app.phrase("repeat"),
    )
    return Page("talking", tr("Spoken replies"), text, _settings(app, "speech", "speech_rate"))


def _scanning_page(app: App, pace_before: float) -> Page:
    """The slowest pace steps to the quickest, at which a slow player could never set it back."""
    text = (
        tr(
            "Space, Tab or the right mouse button moves the light. Any other takes what is lit. "
            "To go back to one switch, hold either down."
        )
        if app.player.settings.two_switches
        else tr("Moves and buttons light up in turn. Any key or click takes the one that is lit.")
    )
    items = [*_settings(app, "switch", "pace", "bounce", "two_switches"), switch_sound_link(app)]
    return Page("scanning", tr("One switch"), text, items, least_pace=pace_before)


def _language_page(app: App) -> Page:
    def choose(code: str) -> None:
        app.change(replace(app.player.settings, language=code))

    chosen = app.player.settings.language
    items = [
        Pressable(
            f"language {code}",
            partial(choose, code),
            tr("chosen") if code == chosen else "",
            language_name(code),
        )
        for code in packs()
    ]
    return Page("language", tr("Language"), tr("Moves, buttons and numbers are all spoken in it."), items)


def _microphone_page(app: App) -> Page:
    def choose(device: str | None) -> None:
        app.change(replace(app.player.settings, microphone=device))

    def remark(device: str | None) -> str:
        return tr("chosen") if device == app.player.settings.microphone else ""

    items = [Pressable("automatic", partial(choose, None), remark(None))] + [
        Pressable(f"device {device}", partial(choose, device), remark(device), device)
        for device in app.listening.devices
    ]
    return Page("microphone", tr("Microphone"), tr("Speak, and see that the meter moves."), items, (Meter(),))

"""Settings to name from anywhere, such as "bigger text". None is one word, which talk would supply."""

from dataclasses import replace
from functools import partial

from grammar_learner.examples import split_words
from patience_app.language.pack import Language
from patience_app.messages import tr
from patience_app.session.app import App
from patience_app.session.pages import Pressable
from patience_app.session.settings import OFFERED, Settings

_NUDGES = {
    "bigger_text": ("text_size", 1),
    "smaller_text": ("text_size", -1),
    "speak_faster": ("speech_rate", 1),
    "speak_slower": ("speech_rate", -1),
}
_CHOICES = {
    "talk_to_me": ("speech", "full"),
    "leave_full_screen": ("full_screen", False),
    "draw_one": ("draw", 1),
    "draw_three": ("draw", 3),
}
# Keeping audio takes consent, and the others change what a press or a word does.
_ONLY_ON_THEIR_PAGE = ("keeps_audio", "switch", "two_switches", "winnable")
_SWITCHED = [
    name
    for name, values in OFFERED.items()
    if type(next(iter(values))) is bool and name not in _ONLY_ON_THEIR_PAGE
]


def named_settings(app: App) -> list[Pressable]:
    if "settings" in app.withheld:
        return []
    settings = app.player.settings

    def choose(name: str, value: object) -> None:
        _apply(app, name, replace(settings, **{name: value}))  # type: ignore[arg-type]

    def nudge(name: str, by: int) -> None:
        _apply(app, name, settings.nudged(name, by))

    items = [Pressable(control, partial(nudge, *how)) for control, how in _NUDGES.items()]
    items += [Pressable(control, partial(choose, *choice)) for control, choice in _CHOICES.items()]
    for name in [*_SWITCHED, "speech"]:
        label = app.player.label(name)
        for value, word in OFFERED[name].items():
            items.append(
                Pressable(f"{name} {value}", partial(choose, name, value), label=f"{label} {tr(word)}")
            )
        if name != "speech" and len(split_words(label)) > 1:
            items.append(Pressable(name, partial(choose, name, True)))
    return items


def setting_phrases(language: Language) -> dict[str, tuple[str, ...]]:
    """For a replay, which hears them and carries none out."""
    switched = {
        f"{name} {value}": (f"{language.phrase(name)} {tr(word)}",)
        for name in _SWITCHED
        for value, word in OFFERED[name].items()
    }
    return {name: language.controls[name] for name in (*_NUDGES, *_CHOICES)} | switched


def _apply(app: App, name: str, settings: Settings) -> None:
    app.say(tr("{setting}: {value}.", setting=app.player.label(name), value=settings.shown(name)))
    app.change(settings)

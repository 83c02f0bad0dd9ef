"""The window, the ways to start the game, and the checks: all that is about this computer."""

from dataclasses import replace
from functools import partial

from patience_app.messages import tr, tr_plural
from patience_app.session.app import App
from patience_app.session.launch import Computer
from patience_app.session.pages import Page, Pressable
from patience_app.session.view import Tone
from patience_app.storage.profiles import switch_profile
from patience_app.system import launchers
from patience_app.system.checkup import Checkup, Finding, microphone_finding
from patience_app.system.placement import WindowChange

_MOVES = (
    WindowChange.LEFT,
    WindowChange.RIGHT,
    WindowChange.UP,
    WindowChange.DOWN,
    WindowChange.CENTRE,
    WindowChange.NEXT_SCREEN,
)


def computer_page(app: App) -> Page:
    """In a study or a demo, the computer is not the player's to set up."""
    settings, computer = app.player.settings, app.launch.computer
    fill = partial(app.change, settings.stepped("full_screen"))
    items = [Pressable("full_screen", fill, settings.shown("full_screen"))]
    if computer:
        logs_in = launchers.at_login().present()
        items += [
            *(_window_item(app, computer, change) for change in (WindowChange.BIGGER, WindowChange.SMALLER)),
            app.link("move_window", partial(_moving_page, computer=computer)),
            Pressable(
                "at_login",
                partial(_set_login, app, computer, not logs_in),
                tr("on") if logs_in else tr("off"),
            ),
            *(shortcut_offer(app) or [Pressable("remove_shortcut", partial(_remove_shortcut, app))]),
            *checks_link(app),
        ]
    return Page("computer", tr("This computer"), items=items)


def shortcut_offer(app: App) -> list[Pressable]:
    """Only while there is none."""
    computer = app.launch.computer
    if computer is None or launchers.shortcut().present():
        return []
    return [Pressable("add_shortcut", partial(_add_shortcut, app, computer))]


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


def _window_item(app: App, computer: Computer, change: WindowChange) -> Pressable:
    def adjust() -> None:
        if computer.adjust_window(change):
            app.change(replace(app.player.settings, full_screen=False))
            app.say("")
        else:
            app.say(_no_further(change), Tone.REFUSED)

    return Pressable(change.value, adjust)


def _no_further(change: WindowChange) -> str:
    match change:
        case WindowChange.BIGGER:
            return tr("The window is as big as it can be.")
        case WindowChange.SMALLER:
            return tr("The window is as small as it can be.")
        case WindowChange.CENTRE:
            return tr("The window is in the middle already.")
        case WindowChange.NEXT_SCREEN:
            return tr("This computer has only one screen.")
    return tr("The window is at the edge of the screen.")


def checks_link(app: App) -> list[Pressable]:
    computer = app.launch.computer
    return [Pressable("checks", lambda: app.pages.open(_Checks(app, computer).page))] if computer else []


class _Checks:
    def __init__(self, app: App, computer: Computer) -> None:
        self._app, self._computer = app, computer
        self._checkup = self._start()

    def page(self) -> Page:
        findings = self._findings()
        rows: list[tuple[str, str]] = []
        if findings is None:
            text = tr("Checking. This takes a few seconds.")
        else:
            amiss = sum(not finding.ok for finding in findings)
            rows = [_row(finding) for finding in sorted(findings, key=lambda finding: finding.ok)]
            count = tr_plural("{count} thing needs attention.", "{count} things need attention.", amiss)
            text = count if amiss else tr("All is well.")
        return Page(
            "checks",
            tr("Checking this computer"),
            text,
            [Pressable("check_again", self._again)],
            rows=rows,
            outdated=lambda: self._findings() != findings,
        )

    def _findings(self) -> list[Finding] | None:
        others = self._checkup.findings
        return others and [microphone_finding(self._app.listening.microphone_state), *others]

    def _start(self) -> Checkup:
        return Checkup(self._app.player.settings.language, self._computer.model)

    def _again(self) -> None:
        if self._checkup.findings:
            self._checkup = self._start()


def _row(finding: Finding) -> tuple[str, str]:
    subject, text = finding.worded()
    return subject if finding.ok else tr("Problem: {subject}", subject=subject), text

"""Play by the keyboard, or by one switch or two. They all move one light, and take what it is on."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import inf

from patience_app.messages import tr, tr_plural
from patience_app.session import buttons
from patience_app.session.app import App
from patience_app.session.protected_questions import RESTS
from patience_app.session.switches.focus import Focus, Target, stops
from patience_app.session.view import ONWARD, TOOLBAR, Tone, View

# Presses in a row, of anything that means nothing else, that turn scanning on.
PRESSES_AT_WELCOME = 2
PRESSES_ELSEWHERE = 5
_REPEATED = ("undo", "redo")  # The toolbar stays open after these.


class Keys:
    def __init__(
        self,
        app: App,
        focus: Focus,
        take: Callable[[Target, str], None],
        in_turn: Callable[[Callable[[], object]], None],
        show: Callable[[], None],
    ) -> None:
        """`in_turn` does a thing after any speech that is waiting. `show` has the view worked out again."""
        self._app, self._focus = app, focus
        self._take, self._in_turn, self._show = take, in_turn, show
        self._idle_presses = 0
        self._toolbar_open = False

    def offer(self, view: View, by_sound: bool) -> None:
        self._toolbar_open &= view.screen is None
        self._focus.offer(*stops(self._app, view, by_sound, self._toolbar_open))

    def forget_presses(self) -> None:
        """The presses so far were a hand's, or were not in a row."""
        self._idle_presses = 0

    def ask_to_aim(self, pointer: bool) -> None:
        """For a press that did not count, since it was only the last one over again."""
        text = tr("Move the pointer, then click.") if pointer else tr("Choose with Tab, then press Enter.")
        if self._app.reply.text != text:
            self._app.say(text)
            self._show()

    # Keyboard

    def edit(self, text: str) -> None:
        if self._app.pages and (field := self._app.pages.page.field):
            self._focus.hide()  # So that Enter takes the text.
            self._in_turn(partial(field.edit, text))

    def step(self, by: int) -> None:
        self.forget_presses()
        if self._toolbar_open and self._focus.is_last:
            self._toolbar_open = False
            self._show()
        else:
            self._focus.step(by)

    def activate(self) -> None:
        if (target := self._focus.target) is not None:
            place = self._app.pages.place
            self._take(target, "keyboard")
            if self._app.pages.place != place:
                self._focus.stay_on(target if target in ONWARD else None)
        elif self._app.pages and (field := self._app.pages.page.field):
            self._in_turn(field.submit)
        else:
            self.switch()

    def back(self) -> None:
        """Leave the page, or drop what is asked or waiting, or else open the menu."""
        offered = buttons.on_offer(self._app, "keyboard")
        self._take(next(name for name in ("cancel", "menu", "wake") if name in offered), "keyboard")

    # Switches

    def scan(self) -> None:
        """Call it for every frame while scanning."""
        app, settings = self._app, self._app.player.settings
        pace = max(app.pages.page.least_pace if app.pages else 0.0, settings.pace)
        guard = app.pages.guard
        if guard and self._focus.target == "no":
            pace *= RESTS[guard.presses]
        if self._focus.is_due(app.clock(), inf if settings.two_switches else pace):
            if guard and guard.presses and self._focus.target == "yes":
                guard.presses = 0
                self._ask_for_presses(len(RESTS))
            self.step(1)

    def switch(self, second: bool = False) -> None:
        """With two switches, the `second` moves the light."""
        settings = self._app.player.settings
        if not settings.switch:
            self._count_press()
        elif second and settings.two_switches:
            self.step(1)
        else:
            if self._focus.target is not None:
                self._take_by_switch(self._focus.target)
            self._focus.linger()
            if not self._app.player.settings.switch:
                self._focus.hide()

    def start_scanning(self) -> None:
        """With one switch, which is also the way back for someone who finds that they have no second."""
        app = self._app

        def turn_on() -> None:
            route = ", ".join(map(app.player.label, ("menu", "settings", "scanning")))
            app.say(tr("Scanning is on. To turn it off: {route}.", route=route))
            app.change(replace(app.player.settings, switch=True, two_switches=False))

        self._in_turn(turn_on)

    def _take_by_switch(self, target: Target) -> None:
        self._toolbar_open = target == TOOLBAR or (self._toolbar_open and target in _REPEATED)
        app = self._app
        guard = app.pages.guard if target == "yes" and not app.player.settings.two_switches else None
        if target == TOOLBAR:
            self._show()
        elif guard and (left := guard.press(app.clock())):
            self._focus.stay_on("no")
            self._ask_for_presses(left)
        else:
            if guard:
                app.say("")
            self._take(target, "switch")

    def _ask_for_presses(self, left: int) -> None:
        text = tr_plural(
            "To agree, take Yes once more when it is lit.",
            "To agree, take Yes {count} more times when it is lit.",
            left,
        )
        self._app.say(text, Tone.ASKED)
        self._show()

    def _count_press(self) -> None:
        self._idle_presses += 1
        needed = PRESSES_AT_WELCOME if self._app.pages.is_open("welcome") else PRESSES_ELSEWHERE
        if (left := needed - self._idle_presses) <= 0:
            self.start_scanning()
        elif left <= 2:
            self._app.say(
                tr_plural(
                    "Press once more to play with one switch.",
                    "Press {count} more times to play with one switch.",
                    left,
                )
            )
            self._show()

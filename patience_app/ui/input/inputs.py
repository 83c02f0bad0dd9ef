"""The mouse, the keyboard and the switch, turned into calls on the session."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

import pygame
from pygame import Event

from patience_app.game.moves import DEAL
from patience_app.session.session import Session
from patience_app.session.view import TextField
from patience_app.ui.input.keyboard import digit, shortcut_key
from patience_app.ui.input.presses import DOWN, MODIFIERS, STEPPING, TYPING, Aim, Press, Presses
from patience_app.ui.scene import Scene, place_of
from patience_app.ui.widgets.shapes import Point

HOLD_TO_SCAN = 3.0  # Seconds.
_LONGEST_LINE = 200

_SHORTCUT = pygame.KMOD_CTRL | pygame.KMOD_GUI
_WITH_CONTROL = {
    pygame.K_z: "undo",
    pygame.K_y: "redo",
    pygame.K_h: "hint",
    pygame.K_l: "show_moves",
    pygame.K_n: "new_game",
}
_FUNCTION_KEYS = {pygame.K_F1: "help", pygame.K_F10: "menu"}
_STEPS = {pygame.K_TAB: 1, pygame.K_RIGHT: 1, pygame.K_DOWN: 1, pygame.K_LEFT: -1, pygame.K_UP: -1}
_ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER)
_WHEEL = (pygame.BUTTON_WHEELUP, pygame.BUTTON_WHEELDOWN)
_SECOND_SWITCH = {pygame.K_SPACE, pygame.K_1, *_STEPS}  # What the first socket of a switch box usually sends.
_REPEATING = {pygame.K_BACKSPACE, *_STEPS}


def _is_shortcut(event: Event) -> bool:
    """AltGr arrives as Ctrl with Alt, and types a letter."""
    return bool(event.mod & _SHORTCUT and not event.mod & pygame.KMOD_ALT)


def _is_second(event: Event) -> bool:
    if event.type == pygame.KEYDOWN:
        return shortcut_key(event) in _SECOND_SWITCH
    return bool(event.button != pygame.BUTTON_LEFT)


class Inputs:
    def __init__(
        self,
        session: Session,
        scene: Scene,
        presses: Presses | None = None,
        for_window: Callable[[Event], bool] = lambda _: False,
    ) -> None:
        """`for_window` is offered each press first, and says whether it has used it."""
        self._session, self._scene = session, scene
        self._presses, self._for_window = presses or Presses(), for_window
        self._held_since: float | None = None
        self._pointed_at = -inf
        self._is_pointer = False  # It was aimed and then clicked. A switch leaves the pointer where it lies.
        self._key_was_command = False  # Then the text that the key also makes is not typed.

    def handle(self, event: Event, now: float, density: float) -> None:
        point = (
            (round(event.pos[0] * density), round(event.pos[1] * density))
            if hasattr(event, "pos")
            else (0, 0)
        )
        if event.type in DOWN:
            if getattr(event, "button", None) not in _WHEEL:
                self._press(event, point, now)
            return
        self._presses.follow(event, now)
        match event.type:
            case pygame.KEYUP:
                self._held_since, self._key_was_command = None, False
            case pygame.TEXTINPUT if not (self._key_was_command or self._session.view.settings.switch):
                field = self._field()
                self._write(("" if field and field.suggested else self._line()) + event.text)
            case pygame.MOUSEMOTION:
                self._held_since, self._pointed_at, self._is_pointer = None, now, False
                self._session.keys.forget_presses()  # A switch leaves the pointer where it lies.
                self._point(point)
            case pygame.MOUSEBUTTONUP:
                self._held_since = None
                table = self._scene.table
                if event.button == pygame.BUTTON_LEFT and (move := table.hand.release(table.layout, now)):
                    self._session.move(move)

    def tick(self, now: float) -> None:
        """Holding anything down turns scanning on, for a switch that sends a letter or clicks on a card."""
        if self._held_since is not None and now - self._held_since >= HOLD_TO_SCAN:
            self._held_since = None
            settings = self._session.view.settings
            if settings.two_switches or not settings.switch:
                self._scene.typed = ""
                self._scene.table.hand.let_go()
                self._session.keys.start_scanning()

    def _press(self, event: Event, point: Point, now: float) -> None:
        is_key, scanning = event.type == pygame.KEYDOWN, self._session.view.settings.switch
        press = self._presses.judge(event, now, self._meaning(event, point))
        if press is Press.HELD:
            if not scanning and event.key in _REPEATING:
                self._key_was_command = self._command(event)
            return
        if is_key:
            ordinary = not scanning and (event.key in _REPEATING | MODIFIERS or event.mod & _SHORTCUT)
            self._key_was_command = True
        else:
            ordinary = now - self._pointed_at < HOLD_TO_SCAN  # A hand that has just aimed is only hesitating.
            self._is_pointer |= ordinary
        # Even a press that does not count may now stay down.
        self._held_since = None if ordinary else now
        if press is Press.UNAIMED:
            self._session.keys.ask_to_aim(pointer=not is_key)
        if press is not Press.MEANT:
            return
        self._scene.clicked_at = None if is_key or scanning else point
        if self._for_window(event):
            self._held_since = None
        elif scanning:
            self._session.keys.switch(second=_is_second(event))
        elif is_key:
            self._key_was_command = event.key not in MODIFIERS and self._command(event)
        else:
            self._click(point, event.button)

    def _meaning(self, event: Event, point: Point) -> Aim:
        view, table = self._session.view, self._scene.table
        place, gap = place_of(view), view.settings.bounce
        if view.settings.switch:
            # A switch cannot aim. The light does, and on a question it starts at "no".
            return Aim(gap=gap, switch="step" if view.settings.two_switches and _is_second(event) else "take")
        if event.type == pygame.MOUSEBUTTONDOWN:
            target = self._scene.target_at(point)
            # A question that offers a deal puts its number on the stock, which still deals.
            deals = table.layout.stock.collidepoint(point) and any(
                one.number == target and one.move == DEAL for one in view.choices
            )
            if (target is None or deals) and not view.screen:
                meaning = table.hand.meaning(table.layout, point, place, gap)
                return replace(meaning, steady=meaning.target == DEAL and not view.asleep)
            return Aim(target, place, gap)
        key, line, text = event.key, self._line(), digit(event) or getattr(event, "unicode", "")
        if key in _STEPS:
            return STEPPING
        if key in _ENTER or (key == pygame.K_SPACE and not line):
            # At the table the focus moves on to the next move, which Enter may take too.
            return Aim(view.focus if view.screen else None, place, gap)
        if self._picks(text):
            keys = [b.key for b in (view.screen.buttons if view.screen else ()) if str(b.number) == text]
            return Aim(keys[0] if keys else text, place, gap)
        if text.isdigit() and not line and self._field() is None:
            return Aim(text, place, gap)  # The numbers may have gone with the last press.
        typed = key == pygame.K_BACKSPACE or (text and text.isprintable() and not _is_shortcut(event))
        return TYPING if typed else Aim(gap=gap)

    def _click(self, point: Point, button: int) -> None:
        session, table = self._session, self._scene.table
        target, screen = self._scene.target_at(point), session.view.screen
        if button != pygame.BUTTON_LEFT:
            session.keys.switch()
        elif isinstance(target, str):
            table.hand.let_go()
            session.press(target)
        elif target is not None:
            table.hand.let_go()
            session.pick(target)
        elif screen is None:
            table.hand.press(table.layout, point)
        elif screen.name == "welcome" and not self._is_pointer:
            # Anywhere else, idle clicks are those of a head pointer at rest.
            session.keys.switch()

    def _point(self, point: Point) -> None:
        scene = self._scene
        scene.table.hand.drag(scene.table.layout, point)
        idle = scene.table.hand.offset is None and not self._session.view.settings.switch
        scene.hover = scene.target_at(point) if idle else None

    def _command(self, event: Event) -> bool:
        """Carries out a key, or returns False to leave it to be typed."""
        session, key, line = self._session, shortcut_key(event), self._line()
        commanding = self._field() is None
        if _is_shortcut(event):
            if key == pygame.K_d:
                session.move(DEAL, by="keyboard")
            elif key in _WITH_CONTROL:
                session.press(_WITH_CONTROL[key])
        elif key in _FUNCTION_KEYS:
            session.press(_FUNCTION_KEYS[key])
        elif key in _STEPS:
            session.keys.step(-1 if key == pygame.K_TAB and event.mod & pygame.KMOD_SHIFT else _STEPS[key])
        elif key == pygame.K_BACKSPACE:
            self._write(line[:-1])
        elif key == pygame.K_ESCAPE:
            self._escape()
        elif key in _ENTER and commanding and line.strip():
            self._scene.typed = ""
            session.type(line)
        elif key in _ENTER or (key == pygame.K_SPACE and not line):
            session.keys.activate()
        elif self._picks(digit(event)):
            session.pick(int(digit(event)))
        else:
            if commanding and not (line or event.unicode):
                session.keys.switch()
            return False
        return True

    def _escape(self) -> None:
        hand = self._scene.table.hand
        if self._scene.typed or hand.chosen:
            self._scene.typed = ""
            hand.let_go()
        else:
            self._session.keys.back()

    def _picks(self, text: str) -> bool:
        view = self._session.view
        numbers = {str(item.number) for item in (view.screen.buttons if view.screen else view.choices)}
        return text in numbers and self._field() is None and not self._line()

    def _field(self) -> TextField | None:
        screen = self._session.view.screen
        return (
            next((extra for extra in screen.extras if isinstance(extra, TextField)), None) if screen else None
        )

    def _line(self) -> str:
        field = self._field()
        return field.text if field else self._scene.typed

    def _write(self, text: str) -> None:
        if self._field():
            self._session.keys.edit(text[:_LONGEST_LINE])
        else:
            self._scene.typed = text[:_LONGEST_LINE]

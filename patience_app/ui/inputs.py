"""The mouse, the keyboard and the switch, turned into calls on the session."""

from math import inf

import pygame
from pygame import Event

from patience_app.game.moves import DEAL
from patience_app.session.session import Session
from patience_app.session.view import TextField
from patience_app.ui.scene import Scene
from patience_app.ui.shapes import Point

HOLD_TO_SCAN = 3.0  # Seconds.
_CONTACT_BOUNCE = 0.08  # Seconds.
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
# People hold these down in the ordinary way, and press them to reach other keys or windows.
_MODIFIERS = {
    *(pygame.K_LSHIFT, pygame.K_RSHIFT, pygame.K_LCTRL, pygame.K_RCTRL, pygame.K_CAPSLOCK),
    *(pygame.K_LALT, pygame.K_RALT, pygame.K_LGUI, pygame.K_RGUI, pygame.K_MODE),
}
_TAKING = {("key", key) for key in (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE)}
_STEPPING = {pygame.K_SPACE, pygame.K_1, *_STEPS}  # What the first socket of a switch box usually sends.
_REPEATING = {pygame.K_BACKSPACE, *_STEPS}


class Inputs:
    def __init__(self, session: Session, scene: Scene) -> None:
        self._session, self._scene = session, scene
        self._keys_down: set[int] = set()
        self._held_since: float | None = None
        self._held_before = False  # The press that has just ended could have become a hold.
        self._pointed_at = -inf
        self._let_go: dict[tuple[str, int], float] = {}  # When each key and mouse button last came up.
        self._key_was_command = False  # Then the text that the key also makes is not typed.

    def handle(self, event: Event, now: float, density: float) -> None:
        point = (
            (round(event.pos[0] * density), round(event.pos[1] * density))
            if hasattr(event, "pos")
            else (0, 0)
        )
        if self._bounces(event, now):
            # It is no press, but it may now stay down, and a key would then repeat.
            self._held_since = now if self._held_before else None
            if event.type == pygame.KEYDOWN:
                self._keys_down.add(event.key)
                self._key_was_command = True
            return
        if event.type in (pygame.KEYUP, pygame.MOUSEBUTTONUP):
            self._held_before = self._held_since is not None
        match event.type:
            case pygame.KEYDOWN:
                self._key_down(event, now)
            case pygame.KEYUP:
                self._keys_down.discard(event.key)
                self._held_since, self._key_was_command = None, False
            case pygame.TEXTINPUT if not (self._key_was_command or self._session.view.settings.switch):
                field = self._field()
                self._write(("" if field and field.suggested else self._line()) + event.text)
            case pygame.MOUSEBUTTONDOWN if event.button not in (
                pygame.BUTTON_WHEELUP,
                pygame.BUTTON_WHEELDOWN,
            ):
                # A switch leaves the pointer where it lies. A hand that has just aimed is only hesitating.
                self._held_since = now if now - self._pointed_at >= HOLD_TO_SCAN else None
                self._click(point, event.button)
            case pygame.MOUSEMOTION:
                self._held_since, self._pointed_at = None, now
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

    def _bounces(self, event: Event, now: float) -> bool:
        """Whether a switch has closed again just after it was let go, however long it had been held."""
        contact = ("key", event.key) if hasattr(event, "key") else ("button", getattr(event, "button", 0))
        if event.type in (pygame.KEYUP, pygame.MOUSEBUTTONUP):
            self._let_go[contact] = now
        if event.type not in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            return False
        if getattr(event, "key", None) in self._keys_down:
            return False  # It is repeating.
        view, gap = self._session.view, now - self._let_go.get(contact, -inf)
        if view.settings.switch:
            return gap < view.settings.bounce
        # Without scanning, quick presses are a hand's, but no hand is as quick as a contact.
        takes_focus = view.focus is not None and contact in _TAKING and not self._line()
        return takes_focus and gap < _CONTACT_BOUNCE

    def _click(self, point: Point, button: int) -> None:
        session, table = self._session, self._scene.table
        target = self._scene.target_at(point)
        if session.view.settings.switch or button != pygame.BUTTON_LEFT:
            session.keys.switch(second=button != pygame.BUTTON_LEFT)
        elif isinstance(target, str):
            table.hand.let_go()
            session.press(target)
        elif target is not None:
            table.hand.let_go()
            session.pick(target)
        elif session.view.screen or not table.hand.press(table.layout, point):
            session.keys.switch()

    def _point(self, point: Point) -> None:
        scene = self._scene
        scene.table.hand.drag(scene.table.layout, point)
        idle = scene.table.hand.offset is None and not self._session.view.settings.switch
        scene.hover = scene.target_at(point) if idle else None

    def _key_down(self, event: Event, now: float) -> None:
        repeated = event.key in self._keys_down
        self._keys_down.add(event.key)
        if self._session.view.settings.switch:
            if not repeated:
                self._held_since = now
                self._session.keys.switch(second=event.key in _STEPPING)
            self._key_was_command = True
        elif event.key not in _MODIFIERS and (not repeated or event.key in _REPEATING):
            ordinary = event.key in _REPEATING or event.mod & _SHORTCUT
            self._held_since = None if ordinary else now
            self._key_was_command = self._command(event)

    def _command(self, event: Event) -> bool:
        """Carries out a key, or returns False to leave it to be typed."""
        session, key, line = self._session, event.key, self._line()
        commanding = self._field() is None
        # AltGr arrives as Ctrl with Alt, and types a letter.
        if event.mod & _SHORTCUT and not event.mod & pygame.KMOD_ALT:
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
        elif key in (pygame.K_RETURN, pygame.K_KP_ENTER) and commanding and line.strip():
            self._scene.typed = ""
            session.type(line)
        elif key in (pygame.K_RETURN, pygame.K_KP_ENTER) or (key == pygame.K_SPACE and not line):
            session.keys.activate()
        elif commanding and not line and event.unicode in self._numbers():
            session.pick(int(event.unicode))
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

    def _numbers(self) -> set[str]:
        view = self._session.view
        return {str(item.number) for item in (view.screen.buttons if view.screen else view.choices)}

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

"""The review's window: its keys, clicks and sound."""

import time
from collections.abc import Callable

import pygame
from pygame import Event, Surface

from patience_app.errors import PatienceError
from patience_app.language.frames import TAGS
from patience_app.research.replay.script import MOST_CHARACTERS
from patience_app.research.review.review import Review
from patience_app.research.study.visit import Mark
from patience_app.research.windows.line_editor import LineEditor, is_shortcut
from patience_app.research.windows.review_controls import OPTION, REPAIRS, Picker
from patience_app.research.windows.review_screen import SEARCH, TRANSCRIPT, WAVEFORM, Underway, draw_review
from patience_app.research.windows.waveform import Waveform
from patience_app.session.settings import Settings
from patience_app.speech.audio import BYTES_PER_SECOND, RATE
from patience_app.ui.input.keyboard import shortcut_key
from patience_app.ui.input.presses import STEPPING, TYPING, Aim, Press, Presses
from patience_app.ui.widgets.blocks import Piece, Target
from patience_app.ui.widgets.look import Look
from patience_app.ui.window import density, open_window

_ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER)
_PAGING = {pygame.K_PAGEUP: "previous", pygame.K_PAGEDOWN: "next"}
_KEYS = {
    **_PAGING,
    **dict.fromkeys(_ENTER, "accept"),
    **{ord(key.lower()): name for name, (_, key) in REPAIRS.items()},
    pygame.K_SPACE: "listen",
    pygame.K_TAB: TRANSCRIPT,
}
_SHORTCUTS = {pygame.K_r: "revert", pygame.K_z: "undo", pygame.K_y: "redo", pygame.K_f: "find"}
_MAY_REPEAT = (*_PAGING, pygame.K_LEFT, pygame.K_RIGHT, pygame.K_UP, pygame.K_DOWN)
_NUDGE, _LEAP = 0.02, 0.2  # Seconds that a key moves the cursor.
_GRIP = 8  # Points either side of an utterance's end at which it can be dragged.
_LONGEST_QUERY = 100
_DOUBLE_CLICK = 0.4
_REDRAW_EVENTS = (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED)
_WAKE_MILLISECONDS, _PLAYING_MILLISECONDS = 250, 30  # It wakes so that Ctrl-C in the terminal is noticed.


class Reviewer:
    """Turns events into changes to a review. It needs no window, only a surface."""

    def __init__(
        self,
        review: Review,
        settings: Settings,
        play: Callable[[bytes], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._review, self._settings, self._play = review, settings, play
        self._now = Underway()
        self._listening = False  # Once someone has listened, each utterance plays as it comes up.
        self._playing = 0.0, 0.0, 0.0  # When it began, from which time in the audio, and up to which.
        self._clock, self._presses = clock, Presses()
        self._dragging: LineEditor | int | None = None  # A selection, or one end of the utterance.
        self._clicked = 0.0, (0, 0)
        self.pieces: tuple[Piece, ...] = ()

    def draw(self, surface: Surface, density: float = 1.0) -> None:
        look = Look.of(self._settings, surface.size, density)
        self.pieces = draw_review(surface, look, self._review, self._now)

    @property
    def waveform(self) -> Waveform | None:
        rect = next((piece.rect for piece in self.pieces if piece.target == WAVEFORM), None)
        return Waveform(self._review.around, rect) if rect and self._review.around.audio else None

    @property
    def playhead(self) -> float | None:
        began, start, end = self._playing
        return reached if (reached := start + time.monotonic() - began) < end else None

    def handle(self, event: Event, density: float = 1.0) -> bool:
        """True if anything may look different now."""
        if not self._counts(event, density):
            return False
        self._now.notice, self._now.failed, spoken = "", False, self._review.spoken.id
        try:
            if event.type in (pygame.KEYDOWN, pygame.TEXTINPUT):
                self._key(event)
            elif event.type == pygame.MOUSEWHEEL and self._now.picker:
                self._now.picker.step(-event.y)
            else:
                self._mouse(event, event.pos[0] * density, event.pos[1] * density, density)
            if self._review.spoken.id != spoken:
                self._playing = 0.0, 0.0, 0.0
                if self._listening:
                    self._listen()
        except PatienceError as error:
            self._now.notice, self._now.failed = str(error), True
        return True

    def keep_draft(self) -> None:
        """A transcript that was opened and left as it was is not thereby a person's."""
        if draft := self._now.draft:
            if draft.text != self._review.annotation.transcript:
                self._review.set_transcript(draft.text)
            self._now.draft = None

    @property
    def _field(self) -> LineEditor | None:
        return self._now.draft or self._now.search

    def _counts(self, event: Event, density: float) -> bool:
        now = self._clock()
        self._presses.follow(event, now)
        match event.type:
            case pygame.KEYDOWN:
                # A key that is held down must not vouch for, or join, utterances that nobody saw.
                typing = self._field and event.key not in _ENTER
                meaning = TYPING if typing else STEPPING if event.key in _MAY_REPEAT else Aim()
                press = self._presses.judge(event, now, meaning)
                return press is Press.MEANT or (press is Press.HELD and meaning in (TYPING, STEPPING))
            case pygame.TEXTINPUT:
                return self._field is not None
            case pygame.MOUSEWHEEL:
                return self._now.picker is not None
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                target = self._target_at(event.pos[0] * density, event.pos[1] * density)
                # A double click in a text selects a word.
                quick = target in (TRANSCRIPT, SEARCH, *_PAGING.values())
                meaning = Aim(target, "review", STEPPING.gap if quick else Settings.bounce)
                return self._presses.judge(event, now, meaning) is Press.MEANT
            case pygame.MOUSEMOTION | pygame.MOUSEBUTTONUP:
                return self._dragging is not None
        return False

    # The mouse

    def _target_at(self, x: float, y: float) -> Target | None:
        return next(
            (p.target for p in self.pieces if p.target is not None and p.rect.collidepoint(x, y)), None
        )

    def _mouse(self, event: Event, x: float, y: float, density: float) -> None:
        dragging, now = self._dragging, self._now
        if event.type == pygame.MOUSEBUTTONDOWN:
            if (target := self._target_at(x, y)) == WAVEFORM:
                self._click_waveform(x, density)
            elif target in (TRANSCRIPT, SEARCH):
                self._click_text(target, x, event.pos)
            elif target is not None:
                self._press(target)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dragging, ends, now.ends = None, now.ends, None
            if ends:
                self._review.trim(*ends)
        elif isinstance(dragging, LineEditor):
            dragging.point(x, selecting=True)
        elif waveform := self.waveform:
            start, end = self._review.around.own
            now.ends = (start, waveform.time(x)) if dragging else (waveform.time(x), end)

    def _click_waveform(self, x: float, density: float) -> None:
        self._close_all()
        if waveform := self.waveform:
            gap, end = min((abs(waveform.x(time) - x), n) for n, time in enumerate(waveform.around.own))
            if gap <= _GRIP * density and self._review.spoken.plan:
                self._dragging = end
            else:
                self._review.set_cursor(waveform.time(x))

    def _click_text(self, target: Target | None, x: float, point: tuple[int, int]) -> None:
        (then, there), self._clicked = self._clicked, (time.monotonic(), point)
        field = self._now.search if target == SEARCH else self._now.draft
        if field is None:
            self._press(TRANSCRIPT)
        elif there == point and self._clicked[0] - then < _DOUBLE_CLICK:
            field.point(x)
            field.select_word()
        else:
            field.point(
                x, selecting=bool(pygame.display.get_init() and pygame.key.get_mods() & pygame.KMOD_SHIFT)
            )
            self._dragging = field

    # The keyboard

    def _key(self, event: Event) -> None:
        now, key = self._now, shortcut_key(event) if hasattr(event, "key") else None
        if key == pygame.K_ESCAPE:
            if not (self._field or now.picker):
                self._review.cursor = None
            now.draft = now.search = now.picker = None
        elif key == pygame.K_F3 or (now.search and key in _ENTER):
            self._find(-1 if event.mod & pygame.KMOD_SHIFT else 1)
        elif field := self._field:
            self._edit(event, key, field)
        elif now.picker:
            self._pick(event, now.picker)
        elif event.key in (pygame.K_LEFT, pygame.K_RIGHT):
            self._sideways(event, 1 if event.key == pygame.K_RIGHT else -1)
        elif is_shortcut(event):
            if name := _SHORTCUTS.get(shortcut_key(event)):
                self._press("redo" if name == "undo" and event.mod & pygame.KMOD_SHIFT else name)
        elif event.key in (pygame.K_UP, pygame.K_DOWN):
            self._review.step_tag(1 if event.key == pygame.K_DOWN else -1)
        elif event.key in (pygame.K_HOME, pygame.K_END):
            self._review.go_to(0 if event.key == pygame.K_HOME else self._review.total)
        elif shortcut_key(event) in _KEYS and not event.mod & pygame.KMOD_ALT:
            self._press(_KEYS[shortcut_key(event)])

    def _sideways(self, event: Event, way: int) -> None:
        review = self._review
        if not event.mod & pygame.KMOD_SHIFT:
            review.choose_word(review.word + way)
        elif review.cursor is None:
            review.set_cursor(review.around.own[way < 0])
        else:
            review.set_cursor(review.cursor + way * (_LEAP if is_shortcut(event) else _NUDGE))

    def _edit(self, event: Event, key: int | None, field: LineEditor) -> None:
        if key in (*_ENTER, pygame.K_TAB):
            self._close_all()
        elif key in _PAGING:
            self._press(_PAGING[key])
        elif key == pygame.K_f and is_shortcut(event):
            self._press("find")
        elif key == pygame.K_SPACE and is_shortcut(event):
            self._press("listen")
        else:
            field.handle(event)
            if field is self._now.search and field.text != self._review.query:
                self._review.query = field.text
                self._review.find(0)

    def _pick(self, event: Event, picker: Picker) -> None:
        if event.key in (pygame.K_UP, pygame.K_DOWN):
            picker.step(1 if event.key == pygame.K_DOWN else -1)
        elif event.key in _ENTER:
            self._press(f"{OPTION}{picker.place}")
        elif event.key == pygame.K_SPACE:
            self._press("listen")

    # What a key and a click have in common

    def _close_all(self) -> None:
        self.keep_draft()
        self._now.search = self._now.picker = None

    def _press(self, target: Target) -> None:
        review, now, picker = self._review, self._now, self._now.picker
        if target != "listen":
            self._close_all()
        match target:
            case int():
                review.choose_word(target)
            case "previous" | "next":
                review.go_to(review.place + (1 if target == "next" else -1))
            case "listen":
                self._listen()
            case "accept":
                review.accept()
            case "revert":
                review.revert()
            case "undo" | "redo":
                now.notice = review.undo() if target == "undo" else review.redo()
            case "find":
                now.search = LineEditor(review.query, _LONGEST_QUERY)
                now.search.select_all()
            case _ if target == TRANSCRIPT:
                now.draft = LineEditor(review.annotation.transcript, MOST_CHARACTERS)
            case _ if target in TAGS:
                review.set_tag(target)
            case _ if target in REPAIRS:
                self._repair(target)
            case _ if picker:
                review.pair(picker.options[int(target.removeprefix(OPTION))])

    def _repair(self, name: str) -> None:
        review = self._review
        match name:
            case "pair":
                options = [None, *review.pairings()]
                current = (place for place, option in enumerate(options) if option and option.current)
                self._now.picker = Picker(options, next(current, 0))
            case "exclude":
                review.toggle_excluded()
            case "split":
                review.split()
            case "join":
                review.join()
            case "start":
                review.trim(start=review.at_cursor())
            case "end":
                review.trim(end=review.at_cursor())
            case _:
                review.toggle_mark(Mark(name))

    def _find(self, way: int) -> None:
        self.keep_draft()
        self._now.picker = None
        if not self._review.query.strip():
            self._press("find")
        elif not self._review.find(way):
            raise PatienceError(f"Nothing matches “{self._review.query}”.")

    def _listen(self) -> None:
        """From the cursor, if there is one."""
        review, self._listening = self._review, False
        around, start = review.around, review.around.own[0]
        if review.cursor is None:
            audio = review.spoken.audio() if review.spoken.audio else b""
        else:
            start = review.cursor
            audio = around.between(start, around.own[1] if start < around.own[1] else around.end)
        self._play(audio)
        self._listening, self._playing = (
            True,
            (time.monotonic(), start, start + len(audio) / BYTES_PER_SECOND),
        )


def run_review(review: Review, settings: Settings) -> None:
    """Until the window is closed."""
    reviewer = Reviewer(review, settings, play)
    with open_window("Patience review") as window:
        picture, stale, was_playing = Surface((0, 0)), True, False
        while True:
            surface, playhead = window.get_surface(), reviewer.playhead
            if stale:
                reviewer.draw(surface, density(window))
                picture = surface.copy()
            if stale or was_playing:
                surface.blit(picture)
                if playhead is not None and (waveform := reviewer.waveform):
                    waveform.draw_line(surface, playhead, "white")
                window.flip()
            was_playing, stale = playhead is not None, False
            event = pygame.event.wait(_PLAYING_MILLISECONDS if was_playing else _WAKE_MILLISECONDS)
            # Drawing takes longer than a mouse takes to move again.
            while event.type == pygame.MOUSEMOTION and pygame.event.peek(pygame.MOUSEMOTION):
                stale |= reviewer.handle(event, density(window))
                event = pygame.event.poll()
            quitting = (
                event.type == pygame.KEYDOWN and shortcut_key(event) == pygame.K_q and is_shortcut(event)
            )
            if quitting or event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                reviewer.keep_draft()
                return
            stale |= reviewer.handle(event, density(window)) or event.type in _REDRAW_EVENTS


def play(audio: bytes) -> None:
    """In place of whatever is playing."""
    try:
        pygame.mixer.init(RATE, -16, 1, allowedchanges=0)
        pygame.mixer.stop()
        if audio:
            pygame.mixer.Sound(buffer=audio).play()
    except pygame.error as error:
        raise PatienceError(f"There is nothing to play sound on ({error}). Connect a speaker.") from error

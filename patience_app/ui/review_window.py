"""The review's window: its keys, clicks and sound."""

from collections.abc import Callable

import pygame
from pygame import Event, Surface

from patience_app.errors import PatienceError
from patience_app.language.frames import TAGS
from patience_app.replay.script import MOST_CHARACTERS
from patience_app.session.settings import Settings
from patience_app.speech.audio import RATE
from patience_app.transcripts.review import Review
from patience_app.ui.blocks import Piece, Target
from patience_app.ui.look import Look
from patience_app.ui.review_screen import TRANSCRIPT, Draft, draw_review
from patience_app.ui.window import density, open_window

_KEYS = {
    pygame.K_PAGEUP: "previous",
    pygame.K_PAGEDOWN: "next",
    pygame.K_SPACE: "listen",
    pygame.K_RETURN: "accept",
    pygame.K_KP_ENTER: "accept",
    pygame.K_TAB: TRANSCRIPT,
}
_EVENTS = (pygame.KEYDOWN, pygame.TEXTINPUT, pygame.MOUSEBUTTONDOWN)
_REDRAW_EVENTS = (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED)
_WAKE_MILLISECONDS = 250  # So that Ctrl-C in the terminal is noticed.


class Reviewer:
    """Turns events into changes to a review. It needs no window, only a surface."""

    def __init__(self, review: Review, settings: Settings, play: Callable[[bytes], None]) -> None:
        self._review, self._settings, self._play = review, settings, play
        self._draft: Draft | None = None
        self._notice = ""
        self._listening = False  # Once someone has listened, each utterance plays as it comes up.
        self._held: int | None = None
        self.pieces: tuple[Piece, ...] = ()

    def draw(self, surface: Surface, density: float = 1.0) -> None:
        look = Look.of(self._settings, surface.size, density)
        self.pieces = draw_review(surface, look, self._review, self._draft, self._notice)

    def handle(self, event: Event, density: float = 1.0) -> None:
        if event.type == pygame.KEYUP and event.key == self._held:
            self._held = None
        if event.type not in _EVENTS or (event.type == pygame.TEXTINPUT and not self._draft):
            return
        # An Enter that is held down must not vouch for utterances that nobody saw.
        if event.type == pygame.KEYDOWN and _KEYS.get(event.key) == "accept":
            if self._held:
                return
            self._held = event.key
        self._notice, place = "", self._review.place
        try:
            if event.type == pygame.MOUSEBUTTONDOWN:
                self._click(event, density)
            elif self._draft:
                self._edit(event, self._draft)
            else:
                self._key(event)
            if self._listening and self._review.place != place:
                self._listen()
        except PatienceError as error:
            self._notice = str(error)

    def keep_draft(self) -> None:
        """A transcript that was opened and left as it was is not thereby a person's."""
        if self._draft:
            text = self._draft.before + self._draft.after
            if text != self._review.annotation.transcript:
                self._review.set_transcript(text)
            self._draft = None

    def _click(self, event: Event, density: float) -> None:
        point = event.pos[0] * density, event.pos[1] * density
        for piece in self.pieces if event.button == pygame.BUTTON_LEFT else ():
            if piece.target is not None and piece.rect.collidepoint(point):
                self._press(piece.target)
                return

    def _key(self, event: Event) -> None:
        review = self._review
        match event.key:
            case pygame.K_LEFT | pygame.K_RIGHT:
                review.choose_word(review.word + (1 if event.key == pygame.K_RIGHT else -1))
            case pygame.K_UP | pygame.K_DOWN:
                review.step_tag(1 if event.key == pygame.K_DOWN else -1)
            case pygame.K_HOME | pygame.K_END:
                review.go_to(0 if event.key == pygame.K_HOME else review.total)
            case pygame.K_r if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
                self._press("revert")
            case key if key in _KEYS:
                self._press(_KEYS[key])

    def _press(self, target: Target) -> None:
        review = self._review
        if target != "listen":
            self.keep_draft()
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
            case _ if target in TAGS:
                review.set_tag(target)
            case _:
                self._draft = Draft(review.annotation.transcript)

    def _edit(self, event: Event, draft: Draft) -> None:
        before, after = draft.before, draft.after
        if event.type == pygame.TEXTINPUT:
            self._draft = Draft(before + event.text[: MOST_CHARACTERS - len(before + after)], after)
            return
        match event.key:
            case pygame.K_RETURN | pygame.K_KP_ENTER | pygame.K_TAB:
                self.keep_draft()
            case pygame.K_ESCAPE:
                self._draft = None
            case pygame.K_PAGEUP | pygame.K_PAGEDOWN:
                self._press(_KEYS[event.key])
            case pygame.K_BACKSPACE if event.mod & pygame.KMOD_CTRL:
                self._draft = Draft("".join(before.rstrip().rpartition(" ")[:2]), after)
            case key:
                edits = {
                    pygame.K_BACKSPACE: Draft(before[:-1], after),
                    pygame.K_DELETE: Draft(before, after[1:]),
                    pygame.K_LEFT: Draft(before[:-1], before[-1:] + after),
                    pygame.K_RIGHT: Draft(before + after[:1], after[1:]),
                    pygame.K_HOME: Draft("", before + after),
                    pygame.K_END: Draft(before + after),
                }
                self._draft = edits.get(key, draft)

    def _listen(self) -> None:
        audio, self._listening = self._review.spoken.audio, False
        self._play(audio() if audio else b"")
        self._listening = True


def run_review(review: Review, settings: Settings) -> None:
    """Until the window is closed."""
    reviewer = Reviewer(review, settings, play)
    with open_window("Patience review") as window:
        stale = True
        while True:
            if stale:
                reviewer.draw(window.get_surface(), density(window))
                window.flip()
            event = pygame.event.wait(_WAKE_MILLISECONDS)
            quitting = (
                event.type == pygame.KEYDOWN and event.key == pygame.K_q and event.mod & pygame.KMOD_CTRL
            )
            if quitting or event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                reviewer.keep_draft()
                return
            reviewer.handle(event, density(window))
            stale = event.type in (*_EVENTS, *_REDRAW_EVENTS)


def play(audio: bytes) -> None:
    """In place of whatever is playing."""
    try:
        pygame.mixer.init(RATE, -16, 1, allowedchanges=0)
        pygame.mixer.stop()
        if audio:
            pygame.mixer.Sound(buffer=audio).play()
    except pygame.error as error:
        raise PatienceError(f"There is nothing to play sound on ({error}). Connect a speaker.") from error

from itertools import combinations, count

import pygame
import pytest

from patience_app.research.review.collection import open_player, open_study
from patience_app.research.review.review import Review
from patience_app.research.windows.review_window import Reviewer, play
from patience_app.session.settings import Settings
from patience_app.storage.corrections import Correction
from patience_app.storage.profiles import read_profile
from tests.support.corpus import make_participant, make_profile
from tests.support.pilot import NOTE, TALK, WORD, hum, make_pilot
from tests.support.speech import wait_for
from tests.support.stored import noise
from tests.support.window import SIZE, place_window


class Chair:
    """Someone at the review screen, with no window."""

    def __init__(self, collection, size=SIZE, text_size=100, speaker=None):
        self.review, self.played = Review(collection), []
        self.reviewer = Reviewer(
            self.review, Settings(text_size=text_size), speaker or self.played.append, count().__next__
        )
        self.surface = pygame.Surface(size, depth=32)

    def pieces(self):
        self.reviewer.draw(self.surface)
        return self.reviewer.pieces

    def texts(self):
        return [piece.text for piece in self.pieces() if piece.text]

    def point(self, target):
        return next(piece.rect.center for piece in self.pieces() if piece.target == target)

    def click(self, *targets):
        for target in targets:
            self.reviewer.handle(pygame.Event(pygame.MOUSEMOTION, pos=(0, 0)))
            self.reviewer.handle(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=self.point(target), button=1))

    def press(self, *keys, release=True, mod=0):
        for key in keys:
            if isinstance(key, str):
                self.reviewer.handle(pygame.Event(pygame.TEXTINPUT, text=key))
                continue
            for kind in (pygame.KEYDOWN, pygame.KEYUP)[: 1 + release]:
                self.reviewer.handle(pygame.Event(kind, key=key, mod=mod))

    def drag(self, start, *ends):
        """On the waveform, from one time to another. With no end it is a click."""
        self.pieces()
        waveform = self.reviewer.waveform
        kinds = [pygame.MOUSEBUTTONDOWN, *[pygame.MOUSEMOTION] * len(ends), pygame.MOUSEBUTTONUP]
        for kind, time in zip(kinds, [start, *ends, (start, *ends)[-1]], strict=True):
            self.reviewer.handle(pygame.Event(kind, pos=(waveform.x(time), waveform.rect.centery), button=1))


@pytest.fixture
def ann():
    make_profile()
    with open_player("Ann", writable=True) as collection:
        yield collection


@pytest.fixture
def chair():
    """At the talk that was given the move of the command before it."""
    make_pilot(commands=3)
    with open_study("Pilot", writable=True, reviewer="Bob") as collection:
        chair = Chair(collection, (800, 600))
        chair.press(pygame.K_PAGEDOWN)
        yield chair


def test_the_mouse_corrects_a_tag_and_the_frames_follow(ann):
    chair = Chair(ann)
    chair.click("next")
    assert {"4 oracle frames", "The recogniser heard: read five on black six"} <= {*chair.texts()}
    chair.click(3, "O")
    assert chair.review.spoken.correction.tags == ("I_FS", "I_FV", "O", "O", "I_TV")
    assert "2 oracle frames" in chair.texts()


def test_the_keyboard_edits_within_a_transcript(ann):
    chair = Chair(ann)
    chair.press(pygame.K_TAB, pygame.K_RETURN, pygame.K_TAB, "junk", pygame.K_ESCAPE)
    assert chair.review.spoken.correction == Correction()
    chair.press(pygame.K_TAB, pygame.K_HOME, pygame.K_DELETE, "=thé a", pygame.K_END, pygame.K_LEFT)
    chair.press(pygame.K_BACKSPACE, "to", pygame.K_PAGEDOWN, pygame.K_PAGEUP)
    assert chair.review.spoken.correction == Correction("=thé ace of spades top")


def test_a_move_is_picked_for_an_utterance_and_taken_from_another(chair):
    review, move = chair.review, chair.review.spoken.move
    assert f"Note: {NOTE}" in chair.texts()
    chair.press(pygame.K_PAGEUP, pygame.K_p, pygame.K_DOWN, pygame.K_ESCAPE)
    assert review.spoken.move is None
    chair.click("pair")
    assert any(f"now for “{TALK}”" in text for text in chair.texts())
    chair.press(pygame.K_DOWN, pygame.K_RETURN)
    assert (review.place, review.spoken.move) == (0, move)
    assert any(text.startswith("Re-paired by Bob on") for text in chair.texts())

    chair.press(pygame.K_END)
    chair.press(pygame.K_z, mod=pygame.KMOD_CTRL)
    assert (review.place, review.spoken.move) == (0, None) and "Undone: this was re-paired." in chair.texts()
    chair.press(pygame.K_z, mod=pygame.KMOD_CTRL | pygame.KMOD_SHIFT)
    assert review.spoken.move == move


def test_marks_and_exclusion_go_on_and_off_and_a_held_key_counts_once(chair):
    chair.press(pygame.K_t, *[pygame.K_x] * 2, release=False)
    assert (chair.review.spoken.mark, chair.review.spoken.excluded) == ("talk", True)
    assert {"P1: excluded", "Include"} <= {*chair.texts()}
    chair.click("talk", "exclude")
    assert (chair.review.spoken.mark, chair.review.spoken.excluded) == (None, False)


def test_the_waveform_splits_joins_and_trims(chair):
    review = chair.review
    start, end = review.around.own
    chair.press(pygame.K_s)
    assert "First put the cursor" in " ".join(chair.texts())
    chair.drag(start + 0.25 + 2 * WORD)
    assert "into “is there” and “any tea”" in " ".join(chair.texts())
    chair.press(pygame.K_SPACE, pygame.K_RIGHT, pygame.K_s)
    assert hum("tea") in chair.played[0] and hum("there") not in chair.played[0]
    assert review.spoken.transcript == "is there any"
    chair.press(pygame.K_PAGEDOWN, pygame.K_j)
    assert (review.spoken.transcript, review.around.own) == (TALK, (start, end))

    chair.drag(end, end - 0.1, end - 0.2)
    chair.press(*[pygame.K_RIGHT] * 6, mod=pygame.KMOD_SHIFT)
    chair.press(pygame.K_i)
    assert review.around.own == pytest.approx((start + 0.1, end - 0.2), abs=0.01)


def test_search_goes_through_every_speaker_and_round_again(chair):
    review = chair.review
    chair.click("find")
    chair.press("P2, ", "unchecked")
    assert review.speaker.name == "P2" and any("match 1 of 3" in text for text in chair.texts())
    first = review.place
    chair.press(pygame.K_RETURN, pygame.K_ESCAPE, pygame.K_F3, pygame.K_F3)
    assert review.place == first
    chair.press(pygame.K_F3, mod=pygame.KMOD_SHIFT)
    assert review.place == first + 2
    for review.query, places in {
        "no move": [0],
        "ANY Tea!": [1],
        "the door": [1],
        "ea": [],
        ".*": [],
    }.items():
        assert review.found() == places


def test_holding_enter_vouches_for_one_utterance_only(ann):
    chair = Chair(ann)
    chair.press(*[pygame.K_RETURN] * 4, release=False)
    assert chair.review.place == 1


def test_listening_goes_on_from_one_utterance_to_the_next(ann):
    chair = Chair(ann)
    chair.press(pygame.K_PAGEDOWN, pygame.K_PAGEUP, pygame.K_SPACE, pygame.K_PAGEDOWN, pygame.K_PAGEDOWN)
    assert chair.played == [noise(1), noise(2), b""]


def test_a_computer_with_no_speaker_says_so(ann, monkeypatch):
    pygame.mixer.quit()
    monkeypatch.setenv("SDL_AUDIODRIVER", "absent")
    chair = Chair(ann, speaker=play)
    chair.click("listen")
    assert "nothing to play sound on" in " ".join(chair.texts())


@pytest.mark.parametrize(("size", "text_size"), [((800, 600), 100), ((800, 600), 200), ((2560, 1440), 100)])
def test_all_text_is_in_the_window_and_none_overlaps(ann, size, text_size):
    def check(chair):
        rects = [piece.rect for piece in chair.pieces() if piece.text]
        assert all(map(chair.surface.get_rect().contains, rects))
        assert not any(one.colliderect(other) for one, other in combinations(rects, 2))

    make_participant("P1")
    with open_study("Pilot") as pilot:
        for collection in (ann, pilot):
            chair = Chair(collection, size, text_size)
            if collection is ann:
                chair.review.set_transcript("a very long remark " * 50)
            for place in range(chair.review.total):
                chair.review.go_to(place)
                check(chair)
        for target in ("pair", "find"):
            chair.click(target)
            check(chair)


def test_the_real_window_plays_corrects_and_retrains(desk, monkeypatch, tmp_path):
    def correction():
        with read_profile("Ann") as profile:
            return profile.entries()[0].correction

    make_profile()
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(speaker := tmp_path / "speaker.raw"))
    program = desk.start("review", "--profile", "Ann")
    place_window(desk)
    desk.xdotool("key", "space")
    wait_for(lambda: speaker.exists() and noise(1)[:4000] in speaker.read_bytes(), "the audio")
    desk.xdotool("key", "Tab", "type", " top")
    desk.xdotool("key", "ctrl+shift+Left", "ctrl+x", "Home", "ctrl+v", "space", "End", "BackSpace")
    desk.xdotool("key", "Return", "sleep", 0.6, "key", "Return")
    wait_for(lambda: correction().tags, "the tags")
    desk.xdotool("key", "ctrl+q")
    assert program.wait() == 0, program.errors
    assert correction().transcript == "top ace of spades up"
    with read_profile("Ann") as profile:
        assert profile.load_model()


def test_an_enter_that_bounces_accepts_one_utterance(ann):
    review = Review(ann)
    reviewer, place = Reviewer(review, Settings(), len, iter([1.0, 1.1, 1.13, 1.15]).__next__), review.place
    for kind in (pygame.KEYDOWN, pygame.KEYUP) * 2:
        reviewer.handle(pygame.Event(kind, key=pygame.K_RETURN, mod=0))
    assert review.total > place + 2 and review.place == place + 1

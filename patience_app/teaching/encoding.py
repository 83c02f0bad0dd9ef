"""Give lessons the encoder's rows. These are never stored, so they are worked out again from the audio."""

import logging
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from grammar_learner.examples import Example
from patience_app.errors import PatienceError
from patience_app.speech.encoder import Encoder
from patience_app.speech.shared_encoder import encoder_untried, loaded_encoder, shared_encoder
from patience_app.storage.profile import Profile
from patience_app.teaching.lessons import Lesson, Lessons

Rows = NDArray[np.float16]

AT_ONCE = 4  # Recordings that are read and not yet encoded, and so the most that one frame reads.

_log = logging.getLogger(__name__)


class Encoding:
    """For the profile's thread. Without a window it loads no encoder, so that typed replays never do."""

    def __init__(self, profile: Profile, background: bool) -> None:
        self._profile = profile
        self._thread = ThreadPoolExecutor(1, "encoding") if background else None
        self._loading: Future[None] | None = None
        self._under_way: dict[Lesson, Future[Rows | None]] = {}
        self._tried = WeakSet[Lesson]()  # So that a damaged recording is read only once.
        self._done_for: tuple[Lessons, int, Encoder | None] | None = None

    @property
    def put_off(self) -> bool:
        """This computer has an encoder, but nothing here has had a use for it."""
        return self._thread is None and encoder_untried()

    def advance(self, lessons: Lessons, wait: bool) -> bool:
        """True once every lesson that can be encoded has been."""
        while not (done := self._step(lessons, wait)) and wait:
            pass
        return done

    @contextmanager
    def reloading(self, lessons: Lessons) -> Iterator[None]:
        """Lessons that still have their sound afterwards keep their rows. All other rows go."""
        for lesson, rows in self._under_way.items():
            rows.cancel()
            self._tried.discard(lesson)
        self._under_way.clear()
        known = {lesson.key: lesson.example.utterance.encoded for lesson in lessons.sure if lesson.key}
        yield
        for lesson in lessons.sure:
            if lesson.key and lacks_rows(lesson.example):
                lesson.example = with_rows(lesson.example, known.get(lesson.key))

    def close(self) -> None:
        if self._thread:
            self._thread.shutdown(wait=False, cancel_futures=True)
        self._thread = None
        self._under_way.clear()

    def _step(self, lessons: Lessons, wait: bool) -> bool:
        for lesson, rows in list(self._under_way.items()):
            if wait or rows.done():
                lesson.example = with_rows(lesson.example, self._under_way.pop(lesson).result())
        # Asked before the encoder is, or one that loaded in between would be taken for absent.
        loading_over = self._loading is not None and self._loading.done()
        encoder = loaded_encoder()
        if self._done_for == (lessons, lessons.version, encoder):
            return True
        lacking = [one for one in (*lessons.sure, *lessons.doubtful) if lacks_rows(one.example)]
        waiting = [lesson for lesson in lacking if lesson not in self._tried]
        if waiting and encoder:
            for lesson in waiting[: AT_ONCE - len(self._under_way) if self._thread else None]:
                self._begin(lesson, encoder)
            return not self._thread and self._step(lessons, wait)
        if waiting and self._thread and not loading_over:
            self._loading = self._loading or self._thread.submit(_load)
            if wait:
                self._loading.result()
            return False
        if not self._under_way:
            self._done_for = lessons, lessons.version, encoder
        return not self._under_way

    def _begin(self, lesson: Lesson, encoder: Encoder) -> None:
        self._tried.add(lesson)
        audio = lesson.audio if lesson.key is None else stored_audio(self._profile, lesson.key)
        if audio and self._thread:
            self._under_way[lesson] = self._thread.submit(_encode, encoder, audio)
        elif audio:
            lesson.example = with_rows(lesson.example, _encode(encoder, audio))


def lacks_rows(example: Example) -> bool:
    return example.utterance.sound is not None and example.utterance.encoded is None


def any_encoded(lessons: Iterable[Lesson]) -> bool:
    return any(lesson.example.utterance.encoded is not None for lesson in lessons)


def with_rows(example: Example, rows: Rows | None) -> Example:
    return replace(example, utterance=replace(example.utterance, encoded=rows))


def stored_audio(profile: Profile, key: int) -> bytes | None:
    """None if it is damaged too: the lesson's words still teach."""
    with suppress(PatienceError):
        return profile.audio(key)
    return None


def _load() -> None:
    # The listener asks for it too, and reports what is wrong.
    with suppress(Exception):
        shared_encoder()


def _encode(encoder: Encoder, audio: bytes) -> Rows | None:
    try:
        return encoder.encode(audio)
    except Exception:  # Such as a lack of memory. One lesson must not stop every training.
        _log.exception("A lesson could not be encoded")
        return None

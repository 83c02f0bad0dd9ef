"""A profile as a speaker, with its lessons and its games, and storing corrections in it."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from grammar_learner.examples import Origin
from patience_app.errors import PatienceError
from patience_app.game.moves import Move
from patience_app.game.table import Table
from patience_app.language.frames import control_name, is_move
from patience_app.research.review.speakers import (
    NOT_RECORDED,
    Change,
    Flattened,
    Recording,
    Span,
    Speaker,
    Spoken,
    Step,
    spoken_id,
)
from patience_app.research.study.visit import Edit
from patience_app.session.settings import Settings
from patience_app.storage.commands import SPEECH
from patience_app.storage.corrections import Correction
from patience_app.storage.lessons import Entry
from patience_app.storage.profile import Profile


class ProfileEditor:
    """A profile keeps only the latest correction, so undo reaches back to the start of this review."""

    def __init__(self, profile: Profile, speaker: str, by: str) -> None:
        self.profile, self.changed, self._by = profile, False, by
        self.speaker = _speaker(profile, speaker, self._correct)
        self._done: list[tuple[str, int, Correction]] = []  # Each with the correction that it replaced.
        self._undone: list[tuple[str, int, Correction]] = []

    def undo(self) -> Change | None:
        return self._swap(self._done, self._undone)

    def redo(self) -> Change | None:
        return self._swap(self._undone, self._done)

    def _correct(self, spoken: str, lesson: int, correction: Correction) -> None:
        self._done.append((spoken, lesson, self._put(spoken, lesson, replace(correction, by=self._by))))
        self._undone.clear()

    def _swap(
        self, source: list[tuple[str, int, Correction]], sink: list[tuple[str, int, Correction]]
    ) -> Change | None:
        if not source:
            return None
        spoken, lesson, correction = source[-1]
        sink.append((spoken, lesson, self._put(spoken, lesson, correction)))
        source.pop()
        return Change("corrected", spoken)

    def _put(self, key: str, lesson: int, correction: Correction) -> Correction:
        self.profile.correct(lesson, correction)
        spoken, self.changed = self.speaker.find(key), True
        before, spoken.correction, spoken.edits = spoken.correction, correction, _edits_of(correction)
        return before


def _speaker(profile: Profile, speaker: str, store: Callable[[str, int, Correction], None]) -> Speaker:
    usable = [entry for entry in profile.entries() if is_move(entry.frame) or control_name(entry.frame)]
    entries, history = _in_spoken_order(usable), profile.history()
    stood: dict[int | None, tuple[Table | None, Move | None]] = {
        logged: (table, move)
        for game, ids in history
        for logged, table, move in zip(ids, game.tables, game.moves, strict=False)
    }
    origins = {key: lesson.origin for key, lesson in profile.lessons().items()}
    spoken = [
        Spoken(
            spoken_id(speaker, entry.lesson),
            entry.utterance,
            entry.frame,
            entry.correction,
            partial(store, spoken_id(speaker, entry.lesson), entry.lesson),
            partial(_audio, profile, entry.lesson) if entry.has_audio else None,
            *stood.get(entry.move, (None, None)),
            undone=entry.move is not None and entry.move not in stood,
            guessed=origins.get(entry.lesson) == Origin.ACCEPTED,
            edits=_edits_of(entry.correction),
        )
        for entry in entries
    ]
    asked = {entry.move: one for entry, one in zip(entries, spoken, strict=True)}
    return Speaker(
        speaker,
        profile.name,
        Settings.from_stored(profile.settings()).language,
        spoken,
        [Recording(one.id, one.audio, [Span(0.0, math.inf, one)]) for one in spoken if one.audio],
        [
            Flattened(game, [Step(asked.get(key), move) for key, move in zip(ids, game.moves, strict=True)])
            for game, ids in history
        ],
        with_excluded=spoken,
        speech_models=speech_models_of(profile),
    )


def _edits_of(correction: Correction) -> tuple[Edit, ...]:
    return () if correction == Correction() else (Edit("corrected", correction.by),)


def _in_spoken_order(entries: list[Entry]) -> list[Entry]:
    """A doubtful lesson is stored some time after its move. One with no move stays where it was stored."""
    places, latest = {}, 0
    for entry in entries:
        latest = max(latest, entry.move or 0)
        places[entry.lesson] = entry.move or latest
    return sorted(entries, key=lambda entry: places[entry.lesson])


def _audio(profile: Profile, lesson: int) -> bytes:
    if audio := profile.audio(lesson):
        return audio
    raise PatienceError("A recording was erased just now, by a game on this profile. Try again.")


def speech_models_of(profile: Profile) -> str:
    """Those that heard its commands."""
    used = (one.speech_model or NOT_RECORDED for one in profile.command_log() if one.attempt.given in SPEECH)
    return ", ".join(dict.fromkeys(used)) or NOT_RECORDED

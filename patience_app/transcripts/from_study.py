"""A participant as a speaker: all that they said in their visits, talk included."""

import heapq
from collections.abc import Iterator
from functools import partial

from grammar_learner.examples import TYPED, Example
from grammar_learner.frames import Frame
from patience_app.language.frames import control_frame
from patience_app.storage.corrections import Correction
from patience_app.storage.profile import Profile
from patience_app.study.record import Record
from patience_app.study.visit import Mark, Said, Visit
from patience_app.transcripts.speakers import Flattened, Recording, Span, Speaker, Spoken, Step

MARGIN = 0.25  # Seconds kept on each side of an utterance, so that no soft sound is cut off.
SHORTEST = 0.01

_NOT_MEANT = (Mark.TALK, Mark.MISTAKE)


def study_speaker(record: Record, profile: Profile, speaker: str) -> Speaker:
    visits, corrections = record.visits(), _Corrections(record, profile)
    spoken = {
        said.id: Spoken(
            f"{speaker}-{said.id:06}",
            said.utterance,
            _frame(said),
            said.correction,
            partial(corrections.store, visit, said),
            partial(_clip, record, visit, said) if _recorded(visit, said) else None,
            said.moved.table if said.moved else said.table,
            said.moved.move if said.moved else None,
            undone=bool(said.moved and said.moved.undone),
            guessed=bool(said.moved and said.moved.by == "learner"),
            mark=said.mark,
            plan=visit.plan,
        )
        for visit in visits
        for said in visit.said
    }
    return Speaker(
        speaker,
        record.participant.pseudonym,
        visits[-1].plan.language if visits else "en",
        list(spoken.values()),
        [
            Recording(
                f"{speaker}-r{visit.id:03}",
                partial(record.audio, visit),
                _spans(visit, spoken),
                visit.moves,
                visit.gaps,
            )
            for visit in visits
            if visit.seconds
        ],
        [game for visit in visits for game in _games(visit, spoken)],
    )


class _Corrections:
    """The record keeps each correction, and the profile learns from it."""

    def __init__(self, record: Record, profile: Profile) -> None:
        self._record, self._profile = record, profile
        self._added: dict[int, int] = {}
        self._heard = {entry.lesson: entry.utterance for entry in profile.entries()}

    def store(self, visit: Visit, said: Said, correction: Correction) -> None:
        lesson, moved = self._lesson_of(said), said.moved
        with self._profile.atomic():
            # A command that was too doubtful to keep is sure now. A lesson that was forgotten stays so.
            if lesson is None and moved and not moved.undone and said.mark not in _NOT_MEANT:
                audio = _clip(self._record, visit, said) if _recorded(visit, said) else None
                lesson = self._profile.add_lesson(Example(said.utterance, moved.frame), audio)
            if lesson is not None:
                self._profile.correct(lesson, correction)
            self._record.correct(said.id, correction, lesson)
        if lesson is not None:
            self._added[said.id] = lesson

    def _lesson_of(self, said: Said) -> int | None:
        """A profile that was restored, or deleted and made again, has given old ids to other lessons."""
        if said.id in self._added:
            return self._added[said.id]
        heard = self._heard.get(said.lesson or 0, said.utterance)
        return said.lesson if heard == said.utterance else None


def _frame(said: Said) -> Frame | None:
    if said.moved:
        return said.moved.frame
    return control_frame(said.control) if said.control else None


def _recorded(visit: Visit, said: Said) -> bool:
    return said.utterance.sources != (TYPED,) and said.began + SHORTEST < min(said.ended, visit.seconds)


def _clip(record: Record, visit: Visit, said: Said) -> bytes:
    return record.audio(visit, said.began - MARGIN, said.ended + MARGIN)


def _spans(visit: Visit, spoken: dict[int, Spoken]) -> list[Span]:
    """Where margins would overlap, the two utterances meet half-way."""
    spans: list[Span] = []
    for said in sorted((said for said in visit.said if _recorded(visit, said)), key=lambda said: said.began):
        start, end = max(0.0, said.began - MARGIN), said.ended + MARGIN
        if spans and spans[-1].end > start:
            start = max(spans[-1].start + SHORTEST, min(said.began, (spans[-1].end + start) / 2))
            spans[-1] = spans[-1]._replace(end=start)
        spans.append(Span(start, end, spoken[said.id]))
    return spans


def _games(visit: Visit, spoken: dict[int, Spoken]) -> Iterator[Flattened]:
    """Words that led to no move are kept only if the wizard marked them as meaning none."""
    asked = {
        said.moved.id: (said.began, Step(spoken[said.id], said.moved.move))
        for said in visit.said
        if said.moved
    }
    for place, game in enumerate(visit.games):
        moves = [
            asked.get(moved.id, (moved.time, Step(None, moved.move)))
            for moved in visit.moves
            if moved.game == place and not moved.undone
        ]
        talk = [
            (said.began, Step(spoken[said.id], None))
            for said in visit.said
            if said.game == place and said.mark in _NOT_MEANT and not said.moved
        ]
        if moves:
            yield Flattened(game, [step for _, step in heapq.merge(moves, talk, key=lambda timed: timed[0])])

"""A participant as a speaker, with all that they said in their visits, and storing repairs to it."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from grammar_learner.frames import Frame
from patience_app.errors import PatienceError
from patience_app.language.frames import action_frame, control_frame
from patience_app.research.review.clips import Clips
from patience_app.research.review.reteaching import Reteaching
from patience_app.research.review.speakers import (
    Change,
    Flattened,
    Recording,
    Span,
    Speaker,
    Spoken,
    Step,
    spoken_id,
)
from patience_app.research.study.record import Record
from patience_app.research.study.repair_log import RepairLog
from patience_app.research.study.visit import NOT_MEANT, RecordedUtterance, Visit
from patience_app.storage.corrections import Correction
from patience_app.storage.profile import Profile


class StudyEditor:
    """Each repair goes into the record, and the profile's lessons follow it."""

    def __init__(self, record: Record, profile: Profile, speaker: str, by: str) -> None:
        self.record, self.profile, self.changed = record, profile, False
        self._id, self._log = speaker, RepairLog(record, by)
        self._reteaching = Reteaching(record, self._log, profile)
        self._undone: list[int] = []
        self._show(record.visits())

    def find(self, spoken: str) -> tuple[Visit, RecordedUtterance]:
        if spoken not in self._places:
            raise PatienceError("That utterance has since become part of another.")
        return self._places[spoken]

    def repair(
        self, what: str, changed: Sequence[RecordedUtterance], split_off: RecordedUtterance | None = None
    ) -> None:
        """`changed` are the utterances as it leaves them. One that changes nothing is not kept."""

        def write() -> None:
            parts = [replace(split_off, id=self._log.split_off(split_off))] if split_off else []
            self._log.add(what, [*changed, *parts])

        if any(said != self.find(spoken_id(self._id, said.id))[1] for said in changed):
            self._apply(write)
            self._undone.clear()

    def undo(self) -> Change | None:
        if (repair := self._log.latest()) is None:
            return None
        self._apply(partial(self._log.set_undone, repair, True))
        self._undone.append(repair)
        return self._change(repair)

    def redo(self) -> Change | None:
        if not self._undone:
            return None
        self._apply(partial(self._log.set_undone, self._undone[-1], False))
        return self._change(self._undone.pop())

    def _correct(self, spoken: str, correction: Correction) -> None:
        self.repair("corrected", [replace(self.find(spoken)[1], correction=correction)])

    def _apply(self, write: Callable[[], None]) -> None:
        if not self.record.writable:
            raise PatienceError("This study is open only for reading. Open it with writable=True.")
        # The profile is saved first, so the record never shows a repair whose wrong lesson lives on.
        with self.record.writing(), self.profile.atomic():
            write()
            visits = self.record.visits()
            lessons = self._reteaching.follow(self._visits, visits)
            for said, lesson in lessons.items():
                self._log.set_lesson(said, lesson)
        self.changed = True
        self._show([_taught(visit, lessons) for visit in visits])

    def _show(self, visits: Sequence[Visit]) -> None:
        self._visits = visits
        self._places = {spoken_id(self._id, said.id): (v, said) for v in visits for said in v.said}
        self.speaker = _speaker(self.record, visits, self._id, self._correct)

    def _change(self, repair: int) -> Change:
        what, said = self._log.about(repair)
        return Change(what, spoken_id(self._id, said))


def _taught(visit: Visit, lessons: dict[int, int | None]) -> Visit:
    said = (replace(one, lesson=lessons[one.id]) if one.id in lessons else one for one in visit.said)
    return replace(visit, said=tuple(said))


def _speaker(
    record: Record, visits: Sequence[Visit], speaker: str, store: Callable[[str, Correction], None]
) -> Speaker:
    everything, recordings, games, notes = [], [], [], []
    for visit in visits:
        clips, kept = Clips(record, visit), {}
        for said in visit.said:
            table, move = said.asked or (said.table, None)
            spoken = Spoken(
                spoken_id(speaker, said.id),
                said.utterance,
                _frame(said),
                said.correction,
                partial(store, spoken_id(speaker, said.id)),
                partial(clips.clip, said) if clips.has(said) else None,
                table,
                move,
                undone=bool(said.moved and said.moved.undone),
                guessed=said.guessed,
                mark=said.mark,
                plan=visit.plan,
                notes=tuple(note.text for note in visit.notes if note.said == said.id),
                edits=said.edits,
                excluded=said.excluded,
            )
            everything.append(spoken)
            if not said.excluded:
                kept[said.id] = spoken
        if visit.seconds:
            spans = [Span(*span, kept[said]) for said, span in clips.spans.items() if said in kept]
            gaps = sorted([*visit.gaps, *clips.silenced], key=lambda gap: gap.began)
            recordings.append(Recording(f"{speaker}-r{visit.id:03}", clips.whole, spans, visit.moves, gaps))
        notes += [note for note in visit.notes if note.said is None or note.said in kept]
        games += list(_games(visit, kept))
    return Speaker(
        speaker,
        record.participant.pseudonym,
        visits[-1].plan.language if visits else "en",
        [spoken for spoken in everything if not spoken.excluded],
        recordings,
        games,
        record.details(),
        notes,
        everything,
        visits,
    )


def _frame(said: RecordedUtterance) -> Frame | None:
    if said.asked:
        return action_frame(*said.asked)
    return control_frame(said.control) if said.control and said.mark not in NOT_MEANT else None


def _games(visit: Visit, spoken: dict[int, Spoken]) -> Iterator[Flattened]:
    """Words that led to no move are kept only if they were marked as meaning none."""
    kept = [said for said in visit.said if said.id in spoken]
    asked = {
        said.moved.id: (said.began, Step(spoken[said.id], said.moved.move)) for said in kept if said.moved
    }
    for place, game in enumerate(visit.games):
        moves = [
            asked.get(moved.id, (moved.time, Step(None, moved.move)))
            for moved in visit.moves
            if moved.game == place and not moved.undone
        ]
        talk = [
            (said.began, Step(spoken[said.id], None))
            for said in kept
            if said.game == place and said.mark in NOT_MEANT and not said.moved
        ]
        if moves:
            yield Flattened(game, [step for _, step in heapq.merge(moves, talk, key=lambda timed: timed[0])])

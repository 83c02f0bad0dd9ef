"""Storing the changes to one speaker's utterances, and taking them back."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Protocol

from patience_app.errors import PatienceError
from patience_app.research.review.from_profile import edits_of, profile_speaker
from patience_app.research.review.from_study import study_speaker
from patience_app.research.review.reteaching import Reteaching
from patience_app.research.review.speakers import Speaker, spoken_id
from patience_app.research.study.record import Record
from patience_app.research.study.repair_log import RepairLog
from patience_app.research.study.visit import RecordedUtterance, Visit
from patience_app.storage.corrections import Correction
from patience_app.storage.profile import Profile


class Change(NamedTuple):
    what: str  # As in `Edit`.
    spoken: str  # The id of the utterance that it was about.


class Editor(Protocol):
    speaker: Speaker  # As things stand. A change may put another in its place.
    profile: Profile
    changed: bool

    def undo(self) -> Change | None: ...

    def redo(self) -> Change | None: ...


class ProfileEditor:
    """A profile keeps only the latest correction, so undo reaches back to the start of this review."""

    def __init__(self, profile: Profile, speaker: str, by: str) -> None:
        self.profile, self.changed, self._by = profile, False, by
        self.speaker = profile_speaker(profile, speaker, self._correct)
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
        before, spoken.correction, spoken.edits = spoken.correction, correction, edits_of(correction)
        return before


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
        self.speaker = study_speaker(self.record, visits, self._id, self._correct)

    def _change(self, repair: int) -> Change:
        what, said = self._log.about(repair)
        return Change(what, spoken_id(self._id, said))


def _taught(visit: Visit, lessons: dict[int, int | None]) -> Visit:
    said = (replace(one, lesson=lessons[one.id]) if one.id in lessons else one for one in visit.said)
    return replace(visit, said=tuple(said))

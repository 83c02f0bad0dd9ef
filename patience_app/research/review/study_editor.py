"""A participant as a speaker, with all that they said in their visits, and storing repairs to it."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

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
from patience_app.research.study.visit import NOT_MEANT, Note, RecordedUtterance, Visit
from patience_app.storage.corrections import Correction
from patience_app.storage.profile import Profile


class _Shown(NamedTuple):
    """One visit's part of a speaker."""

    visit: Visit
    spoken: list[Spoken]
    recording: Recording
    games: list[Flattened]
    notes: list[Note]


class StudyEditor:
    """Each repair goes into the record, and the profile's lessons follow it."""

    def __init__(self, record: Record, profile: Profile, speaker: str, by: str) -> None:
        self.record, self.profile, self.changed = record, profile, False
        self._id, self._log = speaker, RepairLog(record, by)
        self._reteaching = Reteaching(record, self._log, profile)
        self._undone: list[int] = []
        self._visits: dict[int, _Shown] = {}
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
            self._apply(write, changed[0].id)
            self._undone.clear()

    def undo(self) -> Change | None:
        if (repair := self._log.latest()) is None:
            return None
        change = self._set_undone(repair, True)
        self._undone.append(repair)
        return change

    def redo(self) -> Change | None:
        if not self._undone:
            return None
        change = self._set_undone(self._undone[-1], False)
        self._undone.pop()
        return change

    def _set_undone(self, repair: int, undone: bool) -> Change:
        what, said = self._log.about(repair)
        self._apply(partial(self._log.set_undone, repair, undone), said)
        return Change(what, spoken_id(self._id, said))

    def _correct(self, spoken: str, correction: Correction) -> None:
        self.repair("corrected", [replace(self.find(spoken)[1], correction=correction)])

    def _apply(self, write: Callable[[], None], about: int) -> None:
        """A repair stays within the visit of the utterance that it is `about`, so no other is read again."""
        if not self.record.writable:
            raise PatienceError("This study is open only for reading. Open it with writable=True.")
        before, _ = self.find(spoken_id(self._id, about))
        # The profile is saved first, so the record never shows a repair whose wrong lesson lives on.
        with self.record.writing(), self.profile.atomic():
            write()
            after = self.record.visit(before.id)
            lessons = self._reteaching.follow([before], [after])
            for said, lesson in lessons.items():
                self._log.set_lesson(said, lesson)
        self.changed = True
        self._show([_taught(after, lessons)])

    def _show(self, changed: Sequence[Visit]) -> None:
        self._visits |= {visit.id: _shown(self.record, visit, self._id, self._correct) for visit in changed}
        shown = list(self._visits.values())
        everything = [spoken for one in shown for spoken in one.spoken]
        self._places = {
            spoken.id: (one.visit, said)
            for one in shown
            for spoken, said in zip(one.spoken, one.visit.said, strict=True)
        }
        self.speaker = Speaker(
            self._id,
            self.record.participant.pseudonym,
            shown[-1].visit.plan.language if shown else "en",
            [spoken for spoken in everything if not spoken.excluded],
            [one.recording for one in shown if one.visit.seconds],
            [game for one in shown for game in one.games],
            self.record.details(),
            [note for one in shown for note in one.notes],
            everything,
            [one.visit for one in shown],
        )


def _taught(visit: Visit, lessons: dict[int, int | None]) -> Visit:
    said = (replace(one, lesson=lessons[one.id]) if one.id in lessons else one for one in visit.said)
    return replace(visit, said=tuple(said))


def _shown(record: Record, visit: Visit, speaker: str, store: Callable[[str, Correction], None]) -> _Shown:
    clips, everything, kept = Clips(record, visit), [], {}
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
    spans = [Span(*span, kept[said]) for said, span in clips.spans.items() if said in kept]
    gaps = sorted([*visit.gaps, *clips.silenced], key=lambda gap: gap.began)
    recording = Recording(f"{speaker}-r{visit.id:03}", clips.whole, spans, visit.moves, gaps)
    notes = [note for note in visit.notes if note.said is None or note.said in kept]
    return _Shown(visit, everything, recording, list(_games(visit, kept)), notes)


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

"""Keeping a participant's profile in step with the repairs to their record."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile

from grammar_learner.sound.features import mfccs
from patience_app.language.frames import action_frame
from patience_app.research.review.clips import Clips
from patience_app.research.study.record import Record
from patience_app.research.study.repair_log import RepairLog
from patience_app.research.study.visit import NOT_MEANT, RecordedMove, RecordedUtterance, Visit
from patience_app.storage.corrections import Correction
from patience_app.storage.games import Played
from patience_app.storage.lessons import Entry
from patience_app.storage.profile import Profile
from patience_app.turns.pairing.grounds import CONFIRMED, PLAYED
from patience_app.understanding.decision import Action

_Placed = dict[int, tuple[Visit, RecordedUtterance]]


class Reteaching:
    """It compares the record before and after, so undoing a repair needs no rules of its own."""

    def __init__(self, record: Record, log: RepairLog, profile: Profile) -> None:
        self._record, self._log, self._profile = record, log, profile

    def follow(self, before: Sequence[Visit], after: Sequence[Visit]) -> dict[int, int | None]:
        """Returns, for each utterance that has changed, the lesson that stands for it now."""
        old, new = _by_id(before), _by_id(after)
        changed = [key for key in old | new if _said(old, key) != _said(new, key)]
        entries = {entry.lesson: entry for entry in self._profile.entries()}
        forgotten = [
            (visit, said)
            for visit, said in (side[key] for side in (old, new) for key in changed if key in side)
            if said.lesson is not None and said.lesson not in entries
        ]
        lessons: dict[int, int | None] = {}
        for key in changed:
            visit, said = new.get(key) or old[key]
            lesson = self._lesson_of(*old[key], entries) if key in old else None
            # What the participant had the game forget stays forgotten, however it is cut up.
            gone = next(
                (one.lesson for at, one in forgotten if at.id == visit.id and _overlap(one, said)), None
            )
            wanted = key in new and _teaches(said)
            if key in old and not (wanted and _basis(old[key][1]) == _basis(said)):
                for wrong in filter(None, {lesson, *self._set_aside(*old[key], entries)}):
                    self._profile.correct(wrong, Correction())  # This drops the model that learned from it.
                    self._profile.remove_lesson(wrong)
                lesson = None
            several = _several_moves(visit, said)
            if wanted and several:  # Its words, corrected or not, are more than any one move's.
                lesson = self._teach_again(visit, several) or lesson
            elif wanted and lesson is None and gone is None:
                lesson = self._teach(visit, said)
            if lesson is not None and not several:
                by = next((edit.by for edit in reversed(said.edits) if edit.what == "corrected"), "")
                self._profile.correct(lesson, replace(said.correction, by=by))
            lessons[key] = gone if lesson is None else lesson
        return lessons

    def _teach(self, visit: Visit, said: RecordedUtterance) -> int:
        assert said.asked
        clips = Clips(self._record, visit)
        audio = clips.clip(said) if clips.has(said) else None
        utterance = replace(said.utterance, sound=mfccs(audio) if audio else None)
        grounds = PLAYED if said.guessed else CONFIRMED
        example = grounds.lesson(utterance, audio, action_frame(*said.asked)).example
        return self._profile.add_lesson(example, audio, self._logged(visit, said.moved))

    def _lesson_of(self, visit: Visit, said: RecordedUtterance, entries: dict[int, Entry]) -> int | None:
        if said.lesson is None:  # A doubtful lesson may have been stored after the record last looked.
            logged = self._logged(visit, said.moved)
            found = [entry for entry in entries.values() if logged is not None and entry.move == logged]
        else:
            found = [entries[said.lesson]] if said.lesson in entries else []
        # A profile that was restored, or deleted and made again, has given old ids to other lessons.
        return next((entry.lesson for entry in found if _came_from(said, entry)), None)

    def _set_aside(self, visit: Visit, said: RecordedUtterance, entries: dict[int, Entry]) -> list[int]:
        """Returns the lessons of its several commands, whose words the record keeps from now on."""
        lessons = []
        for moved in _several_moves(visit, said):
            logged = self._logged(visit, moved)
            for key, entry in entries.items():
                if logged is not None and entry.move == logged and _has_words_of(said, entry):
                    self._log.set_aside(moved.id, entry.utterance)
                    lessons.append(key)
        return lessons

    def _teach_again(self, visit: Visit, moves: Sequence[RecordedMove]) -> int | None:
        """Returns the first move's lesson, if that had been set aside."""
        lessons = {
            moved.id: self._profile.add_lesson(
                PLAYED.lesson(command, None, moved.frame).example, move=self._logged(visit, moved)
            )
            for moved in moves
            if (command := self._log.take_back(moved.id))
        }
        return lessons.get(moves[0].id)

    def _logged(self, visit: Visit, moved: RecordedMove | None) -> int | None:
        """The profile's own id for a move that stood."""
        if moved is None or moved.undone:
            return None
        game = visit.games[moved.game]
        place = [one.id for one in visit.moves if one.game == moved.game and not one.undone].index(moved.id)
        for played, ids in self._history:
            if played.deck == game.deck and tuple(played.moves)[: len(game.moves)] == tuple(game.moves):
                return ids[place]
        return None

    @cached_property
    def _history(self) -> list[Played]:
        return self._profile.history()


def _by_id(visits: Sequence[Visit]) -> _Placed:
    return {said.id: (visit, said) for visit in visits for said in visit.said}


def _said(placed: _Placed, key: int) -> RecordedUtterance | None:
    return placed[key][1] if key in placed else None


def _teaches(said: RecordedUtterance) -> bool:
    undone = said.moved is not None and said.moved.undone
    return said.asked is not None and not (undone or said.excluded or said.mark in NOT_MEANT)


def _several_moves(visit: Visit, said: RecordedUtterance) -> list[RecordedMove]:
    """All that the learner played from it, if it heard several commands. It is paired only with the first."""
    first, guess = said.moved, said.guess
    recut = any(edit.what in ("split", "joined") for edit in said.edits)
    if not (first and said.guessed and guess.action is Action.EXECUTE and len(guess.moves) > 1) or recut:
        return []
    later = (moved for moved in visit.moves if moved.id > first.id and moved.by != "auto")
    further = takewhile(lambda moved: moved.by == "learner" and moved.said is None, later)
    return [first, *further][: len(guess.moves)]


def _basis(said: RecordedUtterance) -> tuple[object, ...]:
    """All that a lesson is made from, but for its correction."""
    return said.utterance, said.began, said.ended, said.asked, said.guessed


def _overlap(one: RecordedUtterance, other: RecordedUtterance) -> bool:
    """Whether one is, or was, a part of the other. A cut's margin may lie over a mere neighbour."""
    return one.id == other.id or any(
        outer.began < (inner.began + inner.ended) / 2 < outer.ended
        for outer, inner in ((one, other), (other, one))
    )


def _came_from(said: RecordedUtterance, entry: Entry) -> bool:
    """A command that the learner played is stored without the words around it."""
    if entry.utterance == said.utterance:
        return True
    return said.asked is not None and entry.frame == action_frame(*said.asked) and _has_words_of(said, entry)


def _has_words_of(said: RecordedUtterance, entry: Entry) -> bool:
    return {word for guess in said.utterance.hypotheses for word in guess.words}.issuperset(
        entry.utterance.words
    )

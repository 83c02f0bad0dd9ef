"""Stepping through utterances, to correct and repair them. Every change is stored at once."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import inf

from grammar_learner.examples import split_words
from patience_app.errors import PatienceError
from patience_app.language.wording import describe
from patience_app.research.replay.script import MOST_CHARACTERS
from patience_app.research.review import repairs
from patience_app.research.review.annotation import tags_on_offer
from patience_app.research.review.clips import Clips
from patience_app.research.review.collection import Collection
from patience_app.research.review.repairs import PairingOption
from patience_app.research.review.speakers import Span, Speaker, Spoken, spoken_id
from patience_app.research.study.visit import Mark, RecordedMove
from patience_app.speech.audio import BYTES_PER_SECOND, RATE
from patience_app.storage.corrections import Correction, words_in

AROUND = 2.5  # Seconds of sound that are shown on each side of an utterance.


@dataclass(frozen=True)
class Surroundings:
    """An utterance's sound, with what was said, done and noted around it.

    Times are seconds into the visit, or into a profile's lesson.
    """

    audio: bytes = field(default=b"", repr=False)
    start: float = 0.0
    own: tuple[float, float] = (0.0, 0.0)  # The utterance's part of it.
    neighbours: tuple[Span, ...] = ()
    moves: tuple[tuple[RecordedMove, bool], ...] = ()  # With whether it is the utterance's own.
    notes: tuple[str, ...] = ()

    @property
    def end(self) -> float:
        return self.start + len(self.audio) / BYTES_PER_SECOND

    def between(self, start: float, end: float) -> bytes:
        first, last = (2 * max(0, round((time - self.start) * RATE)) for time in (start, end))
        return self.audio[first:last]


class Review:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._searched: list[str] = []  # Each one's facts, kept since every letter typed searches again.
        self._list()
        if not self._all:
            raise PatienceError("Nothing has been said yet, so there is nothing to review. Play first.")
        self.query = ""
        # The ids of the utterances that were changed, since each speaker's changes are undone apart.
        self._done: list[str] = []
        self._undone: list[str] = []
        due = (n for n, (_, spoken) in enumerate(self._all) if not (spoken.checked or spoken.excluded))
        self.go_to(next(due, 0))

    @property
    def total(self) -> int:
        return len(self._all)

    @property
    def checked(self) -> int:
        """An excluded utterance needs no more checking."""
        return sum(spoken.checked or spoken.excluded for _, spoken in self._all)

    def go_to(self, place: int) -> None:
        self.place = min(max(place, 0), self.total - 1)
        self.speaker, self.spoken = self._all[self.place]
        self.annotation = self._collection.annotate(self.speaker, self.spoken)
        self.around = _surroundings(self._collection, self.spoken)
        self.word = 0  # The one whose tag is being chosen, and with which the part after a split starts.
        self.cursor: float | None = None  # A time on the waveform.

    def found(self) -> list[int]:
        """The places of those that have each part between the query's commas, from the start of a word.

        Case and punctuation do not count.
        """
        wanted = [_plain(part) for part in self.query.split(",") if split_words(part)]
        if not self._searched:
            self._searched = ["\n".join(map(_plain, _facts(*pair))) for pair in self._all]
        return [n for n, facts in enumerate(self._searched) if wanted and all(w in facts for w in wanted)]

    def find(self, way: int) -> bool:
        """Go to the next match, or with -1 the one before. With 0, this one will do. False for none."""
        found = self.found()
        if found:
            self.go_to(min(found, key=lambda place: ((place - self.place - way) * (way or 1)) % self.total))
        return bool(found)

    # Words and tags

    def choose_word(self, word: int) -> None:
        self.word = max(0, min(word, len(self.annotation.words) - 1))

    def set_transcript(self, transcript: str) -> None:
        """Other words need other tags, so those are proposed afresh."""
        if len(transcript) > MOST_CHARACTERS:
            raise PatienceError(f"A transcript has at most {MOST_CHARACTERS} characters. Shorten it.")
        same = words_in(transcript) == self.annotation.words
        self._store(Correction(transcript, self.spoken.correction.tags if same else None))

    def set_tag(self, tag: str) -> None:
        """The other tags, which were in view and were left as they are, become the person's too."""
        tags = list(self.annotation.tags)
        if not tags:
            return
        if self.spoken.correction.transcript is None and not self.spoken.utterance.words:
            raise PatienceError("The recogniser was unsure that anything was said. Check the words first.")
        tags[self.word] = tag
        self._store(replace(self.spoken.correction, tags=tuple(tags)))

    def step_tag(self, step: int) -> None:
        if self.annotation.tags:
            tag = self.annotation.tags[self.word]
            tags = list(dict.fromkeys([*tags_on_offer(self.spoken.frame), tag]))
            self.set_tag(tags[(tags.index(tag) + step) % len(tags)])

    def accept(self) -> None:
        """The transcript and the tags are right. On to the next."""
        self._store(Correction(self.annotation.transcript, self.annotation.tags))
        self.go_to(self.place + 1)

    def revert(self) -> None:
        self._store(Correction())

    # Repairs

    def set_cursor(self, time: float) -> None:
        """The word that seems to come next is chosen with it."""
        around = self.around
        if around.audio:
            self.cursor = min(max(time, around.start), around.end)
            words, start = self.annotation.words, around.own[0]
            self.choose_word(repairs.word_at(words, around.between(*around.own), self.cursor - start))

    def at_cursor(self) -> float:
        repairs.bounds(self._collection, self.spoken)
        if self.cursor is None:
            raise PatienceError(
                "First put the cursor on the waveform: click, or hold Shift and use the arrows."
            )
        return self.cursor

    @property
    def split_word(self) -> int | None:
        """The first that a split at the cursor would give to the second part."""
        around, cursor, count = self.around, self.cursor, len(self.annotation.words)
        if cursor is None or not self.spoken.plan or not around.own[0] < cursor < around.own[1]:
            return None
        after_all = (
            repairs.word_at(self.annotation.words, around.between(*around.own), cursor - around.own[0])
            == count
        )
        return count if after_all and self.word >= count - 1 else self.word

    def pairings(self) -> list[PairingOption]:
        return repairs.pairings(self._collection, self.spoken)

    def pair(self, option: PairingOption | None) -> None:
        with self._changing():
            repairs.pair(self._collection, self.spoken, (option.made or option.move) if option else None)

    def toggle_mark(self, mark: Mark) -> None:
        with self._changing():
            repairs.mark(self._collection, self.spoken, None if self.spoken.mark is mark else mark)

    def toggle_excluded(self) -> None:
        with self._changing():
            repairs.exclude(self._collection, self.spoken, not self.spoken.excluded)

    def trim(self, start: float | None = None, end: float | None = None) -> None:
        with self._changing():
            repairs.trim(self._collection, self.spoken, start, end)

    def split(self) -> None:
        with self._changing():
            repairs.split(self._collection, self.spoken, self.at_cursor(), self.split_word)

    def join(self) -> None:
        with self._changing():
            self.spoken = repairs.join(self._collection, self.spoken)

    # Taking back

    def undo(self) -> str:
        """After this review's own changes come those of earlier ones to this speaker. It says what it did."""
        change = self._collection.editor_of(self._done[-1] if self._done else self.spoken.id).undo()
        if change is None:
            raise PatienceError("There is nothing to undo.")
        del self._done[-1:]
        self._undone.append(change.spoken)
        self._return_to(change.spoken)
        return f"Undone: this was {change.what}."

    def redo(self) -> str:
        change = self._collection.editor_of(self._undone[-1]).redo() if self._undone else None
        if change is None:
            raise PatienceError("There is nothing to redo.")
        self._done.append(self._undone.pop())
        self._return_to(change.spoken)
        return f"Redone: this is {change.what} again."

    def finish(self) -> list[str]:
        """Retrain each speaker who was corrected, and give their names."""
        return self._collection.retrain()

    def _store(self, correction: Correction) -> None:
        if correction != self.spoken.correction:
            word, cursor = self.word, self.cursor
            with self._changing():
                self.spoken.correct(correction)
            self.choose_word(word)
            self.cursor = cursor

    @contextmanager
    def _changing(self) -> Iterator[None]:
        before = self.spoken.id, self.spoken.edits, self.spoken.correction
        yield
        self._return_to(self.spoken.id)
        if before != (self.spoken.id, self.spoken.edits, self.spoken.correction):
            self._done.append(self.spoken.id)
            self._undone.clear()

    def _return_to(self, spoken: str) -> None:
        self._list()
        self.go_to([one.id for _, one in self._all].index(spoken))

    def _list(self) -> None:
        self._all = [(who, spoken) for who in self._collection.speakers for spoken in who.with_excluded]
        self._searched = []


def _facts(speaker: Speaker, spoken: Spoken) -> Iterator[str]:
    yield from (spoken.transcript, " ".join(spoken.heard.words), speaker.name, spoken.id, spoken.mark or "")
    yield from (*spoken.notes, *spoken.corrected_by, *spoken.repairs)
    yield "checked" if spoken.checked else "unchecked"
    if spoken.table and spoken.move:
        yield describe(spoken.table, spoken.move)
    if spoken.plan:
        yield f"visit {spoken.plan.number}"
    states = {"no move": spoken.frame is None, "undone": spoken.undone, "note": bool(spoken.notes)}
    yield from (state for state, holds in states.items() if holds)


@lru_cache(maxsize=50_000)
def _plain(text: str) -> str:
    return " " + " ".join(split_words(text))


def _surroundings(collection: Collection, spoken: Spoken) -> Surroundings:
    if spoken.plan is None:
        with suppress(PatienceError):  # Listening to it says what is wrong.
            audio = spoken.audio() if spoken.audio else b""
            return Surroundings(audio, own=(0.0, len(audio) / BYTES_PER_SECOND))
        return Surroundings()
    editor, visit, said = repairs.locate(collection, spoken)
    # A note on the visit goes with whatever was said last.
    place = visit.said.index(said)
    since, until = said.began if place else -inf, min((s.began for s in visit.said[place + 1 :]), default=inf)
    notes = (*spoken.notes, *(n.text for n in visit.notes if n.said is None and since <= n.time < until))
    if not spoken.audio:
        return Surroundings(notes=notes)
    own = repairs.bounds(collection, spoken)
    start, end = max(0.0, own[0] - AROUND), own[1] + AROUND
    return Surroundings(
        editor.record.audio(visit, start, end),
        start,
        own,
        tuple(
            Span(first, last, editor.speaker.find(spoken_id(editor.speaker.id, other)))
            for other, (first, last) in Clips(editor.record, visit).spans.items()
            if other != said.id and first < end and last > start
        ),
        tuple((moved, moved.said == said.id) for moved in visit.moves if start <= moved.time <= end),
        notes,
    )

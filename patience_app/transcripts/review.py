"""Stepping through utterances and correcting them. Every change is stored at once."""

from dataclasses import replace

from patience_app.errors import PatienceError
from patience_app.language.frames import TAGS
from patience_app.replay.script import MOST_CHARACTERS
from patience_app.storage.corrections import Correction, words_in
from patience_app.transcripts.collection import Collection
from patience_app.transcripts.speakers import Speaker, Spoken


class Review:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._all = [(speaker, spoken) for speaker in collection.speakers for spoken in speaker.spoken]
        if not self._all:
            raise PatienceError("Nothing has been said yet, so there is nothing to review. Play first.")
        self._changed: dict[str, Speaker] = {}
        self.total = len(self._all)
        self.go_to(next((n for n, (_, spoken) in enumerate(self._all) if not _is_checked(spoken)), 0))

    @property
    def checked(self) -> int:
        return sum(_is_checked(spoken) for _, spoken in self._all)

    def go_to(self, place: int) -> None:
        self.place = min(max(place, 0), self.total - 1)
        self.speaker, self.spoken = self._all[self.place]
        self.annotation = self._collection.annotate(self.speaker, self.spoken)
        self.word = 0  # The one whose tag is being chosen.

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
            self.set_tag(TAGS[(TAGS.index(self.annotation.tags[self.word]) + step) % len(TAGS)])

    def accept(self) -> None:
        """The transcript and the tags are right. On to the next."""
        self._store(Correction(self.annotation.transcript, self.annotation.tags))
        self.go_to(self.place + 1)

    def revert(self) -> None:
        self._store(Correction())

    def finish(self) -> list[str]:
        """Retrain each speaker who was corrected, and give their names."""
        for speaker in self._changed.values():
            self._collection.retrain(speaker)
        return [speaker.name for speaker in self._changed.values()]

    def _store(self, correction: Correction) -> None:
        if correction != self.spoken.correction:
            self.spoken.correct(correction)
            self._changed[self.speaker.id] = self.speaker
            self.annotation = self._collection.annotate(self.speaker, self.spoken)
            self.choose_word(self.word)


def _is_checked(spoken: Spoken) -> bool:
    return spoken.correction.transcript is not None and spoken.correction.tags is not None

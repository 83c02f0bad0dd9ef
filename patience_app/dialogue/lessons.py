"""A player's lessons: the sure ones in their profile, and the doubtful ones in memory alone."""

from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass

from grammar_learner.credibility import BRIEF
from grammar_learner.examples import TYPED, UNKNOWN, Example, Origin, Utterance, Words
from grammar_learner.frames import Frame
from grammar_learner.selection import working_set
from patience_app.dialogue.frames import is_move
from patience_app.storage.profile import Profile

MOST_DOUBTFUL = 40
MOST_OVERHEARD = 200
CHATTY = 3  # Different phrases that may be talk.
SHOWINGS_AMID_TALK = 3  # Most moves are deals, so a remark is easily followed by two.
# A doubtful lesson lapses once the player has asked for the like this often, and has not borne it out.
LAPSE_BRIEF, LAPSE_LONG, LAPSE_CARD = 10, 4, 20


@dataclass(eq=False)
class Lesson:
    example: Example
    audio: bytes | None = None
    undid: bool = False  # It replaced a move that the same words had played.
    key: int | None = None  # Its id in the profile, once it is credibly a command.
    move: int | None = None  # The id of the move that it asked for.
    passed_over: int = 0  # How often the same thing has since been asked for in other words.


class Lessons:
    def __init__(self, profile: Profile, keys: Iterable[int] | None) -> None:
        """Start from the stored lessons with these ids, or choose afresh from them all."""
        self._profile = profile
        self.sure = working_set(_usable(profile.lessons(keys)))
        self._doubtful: list[Lesson] = []
        self._overheard = Counter[Words]()
        self._lapsed: deque[Words] = deque(maxlen=MOST_DOUBTFUL)
        self._corrections: dict[Words, Lesson] = {}
        self._latest: Lesson | None = None

    @property
    def doubtful(self) -> list[Lesson]:
        """Those worth learning from: words that were more often mere talk are held back."""
        held_back, released = self._overheard.copy(), []
        for lesson in self._doubtful:
            held_back[lesson.example.utterance.words] -= 1
            if held_back[lesson.example.utterance.words] < 0:
                released.append(lesson)
        return released

    @property
    def chatty(self) -> bool:
        """Whether somebody seems to be talking in the room."""
        shown = {one.example.utterance.words for one in self._doubtful if not one.example.frame.filled}
        return len(shown | self._overheard.keys()) >= CHATTY

    def add(self, lesson: Lesson) -> None:
        self._latest = lesson
        self._corrections.pop(lesson.example.utterance.words, None)
        if lesson.undid:
            self._corrections[lesson.example.utterance.words] = lesson
        if lesson.example.origin == Origin.SHOWN:
            self._doubtful = [*self._doubtful, lesson][-MOST_DOUBTFUL:]
            return
        # Confirming a phrase settles the doubt over its earlier showing too.
        for earlier in self.showings(lesson.example.utterance):
            if lesson.example.origin == Origin.CONFIRMED and earlier.example.frame == lesson.example.frame:
                self._believe(earlier)
        self._overheard.pop(lesson.example.utterance.words, None)
        self._store(lesson)

    def lapse(self, example: Example) -> bool:
        """A new phrase would soon be used again, so one that is not was talk. True if any was."""
        lapsed = []
        for lesson in self._doubtful:
            words, frame = lesson.example.utterance.words, lesson.example.frame
            # A rare phrase that has lapsed before is given all the time it needs.
            if frame.name == example.frame.name and words not in (*self._lapsed, example.utterance.words):
                lesson.passed_over += 1
                limit = LAPSE_CARD if frame.filled else LAPSE_BRIEF if len(words) <= BRIEF else LAPSE_LONG
                if lesson.passed_over >= limit:
                    lapsed.append(lesson)
        for lesson in lapsed:
            self._doubtful.remove(lesson)
            self._lapsed.append(lesson.example.utterance.words)
        return bool(lapsed)

    def bear_out(self, credible: Iterable[Lesson]) -> None:
        """Believe the lessons that training found credible, but for phrases that may recur by chance."""
        chatty = self.chatty
        shown = [(lesson, len(self.showings(lesson.example.utterance))) for lesson in credible]
        for lesson, times in shown:
            if lesson.example.frame.filled or not (chatty and 1 < times < SHOWINGS_AMID_TALK):
                self._believe(lesson)

    def _believe(self, lesson: Lesson) -> None:
        if lesson in self._doubtful:
            self._store(lesson)
            self._doubtful.remove(lesson)

    def withdraw(self, lesson: Lesson) -> None:
        if self.correction(lesson.example.utterance) is lesson:
            del self._corrections[lesson.example.utterance.words]
        if lesson in self._doubtful:
            self._doubtful.remove(lesson)
        elif lesson.key is not None:
            self._profile.remove_lesson(lesson.key)
            self.sure.pop(lesson.key, None)

    def overhear(self, utterance: Utterance) -> None:
        """Note that these words turned out to be talk."""
        self._overheard[utterance.words] += 1
        if len(self._overheard) > MOST_OVERHEARD:
            del self._overheard[next(iter(self._overheard))]

    def cancel(self, utterance: Utterance, frames: Iterable[Frame]) -> bool:
        """These meanings were turned down, so drop the doubtful lessons with these words. True if any."""
        refused = set(frames)
        cancelled = self.showings(utterance)
        self._corrections.pop(utterance.words, None)
        for lesson in cancelled:
            self._doubtful.remove(lesson)
            if lesson.example.frame in refused:
                self.overhear(utterance)
        return bool(cancelled)

    def showings(self, utterance: Utterance) -> list[Lesson]:
        """The doubtful lessons with these very words."""
        return [lesson for lesson in self._doubtful if lesson.example.utterance.words == utterance.words]

    def correction(self, utterance: Utterance) -> Lesson | None:
        """The move that was made instead, if the last thing that these very words did was undone."""
        return self._corrections.get(utterance.words)

    def taught(self, utterance: Utterance) -> list[Example]:
        """The sure lessons with these very words, oldest first."""
        # A corrected transcript comes first, but it is the mishearing that will be heard again.
        source = utterance.sources[0] if utterance.sources else TYPED
        return [
            e
            for e in self.sure.values()
            if utterance.words in (e.utterance.words, (guess := e.utterance.best(source)) and guess.words)
        ]

    def latest(self) -> Lesson | None:
        if self._latest in self._doubtful:
            return self._latest
        key = max(self.sure, default=None)
        return None if key is None else Lesson(self.sure[key], key=key)

    def drop_doubts(self, word: str | None = None) -> None:
        """All of them, or those with this word."""
        self._corrections.clear()
        self._doubtful = [
            lesson for lesson in self._doubtful if word and word not in words_of([lesson.example.utterance])
        ]

    def reload(self) -> None:
        self.sure = working_set(_usable(self._profile.lessons()))

    def _store(self, lesson: Lesson) -> None:
        lesson.key = self._profile.add_lesson(lesson.example, lesson.audio, lesson.move)
        lesson.audio = None
        self.sure = working_set(self.sure | {lesson.key: lesson.example})


def words_of(utterances: Iterable[Utterance]) -> set[str]:
    return {word for u in utterances for guess in u.hypotheses for word in guess.words} - {UNKNOWN}


def _usable(stored: dict[int, Example]) -> dict[int, Example]:
    """One garbled lesson would stop every training."""
    return {
        key: example
        for key, example in stored.items()
        if (is_move(example.frame) or not example.frame.filled)
        and (
            not example.trial
            or all(len(row) == len(example.trial.sources) + 1 for row in example.trial.scores)
        )
    }

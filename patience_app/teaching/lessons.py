"""A player's lessons, and which of them may reach the disk.

Coincidence is never enough. A lesson is stored once the player has vouched for it, or its move was played
and has stood, or the other lessons account for it: by its words or, where those are guesses, by its sound and
its voice. Until then it teaches from memory.
Anybody may say "next", so a deal that was played also waits until the voice is known for the player's.
"""

from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import count

from grammar_learner.examples import TYPED, UNKNOWN, Example, Origin, Utterance, Words
from grammar_learner.selection import working_set
from grammar_learner.sound.takes import said_again
from patience_app.language.frames import control_name, family, is_move
from patience_app.storage.profile import Profile

MOST_DOUBTFUL, MOST_LAPSED, MOST_OVERHEARD, MOST_UNCLAIMED = 40, 60, 200, 20
BRIEF = 3  # Words. A longer phrase before an action with no slots is usually a remark.
# A doubtful lesson lapses once the player has asked for the like this often, and has not borne it out.
LAPSE_BRIEF, LAPSE_LONG, LAPSE_CARD = 10, 4, 20


class Standing(Enum):
    UNCLAIMED = auto()  # It was played, but may be anybody's. It teaches nothing, least of all the voice.
    DOUBTFUL = auto()  # It may be talk, so it teaches only enough to draw a question.
    BELIEVED = auto()  # It teaches in full, but from memory.
    PLAYED = auto()  # The same, until its move has stood.
    VOUCHED = auto()


@dataclass(eq=False)
class Lesson:
    example: Example
    audio: bytes | None = None
    standing: Standing = Standing.VOUCHED
    undid: bool = False  # It replaced a move that the same words had played.
    reworded: bool = False  # Its meaning is that of the words that came next.
    prompted: bool = False  # It answered the guided session.
    suspect: bool = False  # It may well be somebody else's, so it is stored only if vouched for by itself.
    by_ear: bool = False  # Its words are mere guesses, and its voice is plainly the player's.
    key: int | None = None  # Its id in the profile, once it is stored.
    move: int | None = None  # The id of the move that it asked for.
    command: int | None = None  # The id of the record of how it fared.
    turn: int = 0  # Its place among the player's lessons.
    passed_over: int = 0  # How often the same thing has since been asked for in other words.

    @property
    def words(self) -> Words:
        return self.example.utterance.words


class Lessons:
    def __init__(self, profile: Profile, keys: Iterable[int] | None) -> None:
        """Start from the stored lessons with these ids, or choose afresh from them all."""
        self._profile = profile
        self.version = 0  # Changes whenever they do.
        self._sure: dict[int, Lesson] = {}
        self._load(keys)
        self._turns = count(max(self._sure, default=0) + 1)
        self._doubtful: list[Lesson] = []
        self._lapsed: deque[Lesson] = deque(maxlen=MOST_LAPSED)  # They teach nothing, but may yet be kept.
        self._unclaimed: deque[Lesson] = deque(maxlen=MOST_UNCLAIMED)
        self._overheard = Counter[Words]()
        self._corrections: dict[Words, Lesson] = {}

    @property
    def sure(self) -> list[Lesson]:
        """Those that teach in full, stored or not, oldest first."""
        return list(self._sure.values())

    @property
    def examples(self) -> list[Example]:
        return [lesson.example for lesson in self._sure.values()]

    @property
    def doubtful(self) -> list[Lesson]:
        """Those worth learning from: words that were more often mere talk are held back."""
        held_back, released = self._overheard.copy(), []
        for lesson in self._doubtful:
            held_back[lesson.words] -= 1
            if held_back[lesson.words] < 0:
                released.append(lesson)
        return released

    @property
    def unvouched(self) -> list[Lesson]:
        """Those that will be lost on leaving, oldest first."""
        believed = (lesson for lesson in self._sure.values() if lesson.standing is Standing.BELIEVED)
        return sorted([*believed, *self._doubtful, *self._lapsed], key=lambda lesson: lesson.turn)

    @property
    def voiced(self) -> int:
        """How many show what the player sounds like: card moves and answers, which talk does not bring."""
        return sum(
            lesson.standing in (Standing.PLAYED, Standing.VOUCHED)
            and lesson.example.utterance.sound is not None
            and (bool(lesson.example.frame.filled) or lesson.example.origin is not Origin.ACCEPTED)
            for lesson in self._sure.values()
        )

    @property
    def ambiguous(self) -> set[Words]:
        """Spellings that different controls have been given, so that only the sound tells them apart."""
        heard = {(e.utterance.words, control_name(e.frame)) for e in self.examples if e.utterance.seconds}
        uses = Counter(words for words, control in heard if control)
        return {words for words, controls in uses.items() if controls > 1}

    def add(self, lesson: Lesson) -> None:
        lesson.turn, self.version = next(self._turns), self.version + 1
        if lesson.standing is Standing.UNCLAIMED:
            self._unclaimed.append(lesson)
            return
        self._corrections.pop(lesson.words, None)
        if lesson.undid:
            self._corrections[lesson.words] = lesson
        if lesson.standing is Standing.DOUBTFUL:
            self._doubtful.append(lesson)
            self._lapsed += self._doubtful[:-MOST_DOUBTFUL]
            del self._doubtful[:-MOST_DOUBTFUL]
            return
        # Confirming a phrase settles the doubt over its earlier showings too.
        for earlier in self.showings(lesson.example.utterance):
            if lesson.example.origin == Origin.CONFIRMED and earlier.example.frame == lesson.example.frame:
                same = earlier.words == lesson.words and not earlier.suspect
                self._raise(earlier, lesson.standing if same else Standing.BELIEVED)
        self._overheard.pop(lesson.words, None)
        self._raise(lesson, lesson.standing)

    def vouch(self, lesson: Lesson) -> None:
        lesson.example = replace(lesson.example, origin=Origin.CONFIRMED)
        self._overheard.pop(lesson.words, None)
        self._raise(lesson, Standing.VOUCHED)

    def claim(self, is_players_voice: Callable[[Utterance], bool]) -> bool:
        """Those in the player's voice count as played after all. True if there were any."""
        own = [one for one in self._unclaimed if not one.suspect and is_players_voice(one.example.utterance)]
        for lesson in own:
            self._raise(lesson, Standing.PLAYED)
        return bool(own)

    def let_stand(self) -> None:
        """The moves that were played have not been taken back."""
        for lesson in self.sure:
            if lesson.standing is Standing.PLAYED:
                self._raise(lesson, Standing.VOUCHED)

    def bear_out(self, credible: Iterable[Lesson], expected: Collection[str]) -> None:
        """Believe what training found credible, and store whatever is now accounted for.

        At a prompt, the starter's words (`expected`) and the other answers account for a word too.
        """
        for lesson in credible:
            if lesson in self._doubtful:
                self._raise(lesson, Standing.BELIEVED)
        stored = [lesson.example for lesson in self._sure.values() if lesson.key]
        known = {word for example in stored if example.frame.filled for word in example.utterance.words}
        answers = Counter(w for words in {one.words for one in self.sure if one.prompted} for w in set(words))
        at_prompts = known | {*expected, *(word for word, uses in answers.items() if uses > 1)}
        for lesson in self.unvouched:
            example, words = lesson.example, set(lesson.words)
            if example.frame.filled:
                explained = words <= (at_prompts if lesson.prompted else known) - {UNKNOWN}
                borne_out = lesson.by_ear or (bool(words) and explained)
                accounted_for = borne_out and lesson.standing is Standing.BELIEVED
            else:
                same = (e for e in stored if (e.frame, e.utterance.words) == (example.frame, lesson.words))
                accounted_for = any(said_again(e.utterance, example.utterance) for e in same)
            if accounted_for and not lesson.suspect:
                self._raise(lesson, Standing.VOUCHED)

    def lapse(self, example: Example) -> bool:
        """A new phrase would soon be used again, so one that is not was talk. True if any was."""
        # A rare phrase that has lapsed before is given all the time it needs.
        spared, before = {example.utterance.words, *(one.words for one in self._lapsed)}, len(self._doubtful)
        for lesson in list(self._doubtful):
            frame = lesson.example.frame
            if frame.name == example.frame.name and lesson.words not in spared:
                lesson.passed_over += 1
                limit = (
                    LAPSE_CARD if frame.filled else LAPSE_BRIEF if len(lesson.words) <= BRIEF else LAPSE_LONG
                )
                if lesson.passed_over >= limit:
                    self._doubtful.remove(lesson)
                    self._lapsed.append(lesson)
        return len(self._doubtful) < before

    def withdraw(self, lesson: Lesson) -> None:
        if self.correction(lesson.example.utterance) is lesson:
            del self._corrections[lesson.words]
        if lesson.key is not None:
            self._profile.remove_lesson(lesson.key)
        self._sure = {turn: one for turn, one in self._sure.items() if not _same(one, lesson)}
        self._end_doubt(lesson)

    def overhear(self, utterance: Utterance) -> None:
        """Note that these words turned out to be talk."""
        self.version += 1
        self._overheard[utterance.words] += 1
        if len(self._overheard) > MOST_OVERHEARD:
            del self._overheard[next(iter(self._overheard))]

    def cancel(self, utterance: Utterance) -> bool:
        """Its question was turned down, so drop the doubtful lessons with these words. True if any."""
        cancelled, self.version = self.showings(utterance), self.version + 1
        self._corrections.pop(utterance.words, None)
        for lesson in cancelled:
            self._doubtful.remove(lesson)
            self.overhear(utterance)
        return any(lesson.example.frame.filled for lesson in cancelled)

    def showings(self, utterance: Utterance) -> list[Lesson]:
        """The doubtful lessons with these very words, and the whole phrases that sounded the same."""
        return [
            lesson
            for lesson in self._doubtful
            if (lesson.words == utterance.words and set(lesson.words) - {UNKNOWN})
            or (not lesson.example.frame.filled and said_again(lesson.example.utterance, utterance))
        ]

    def correction(self, utterance: Utterance) -> Lesson | None:
        """The move that was made instead, if the last thing that these very words did was undone."""
        return self._corrections.get(utterance.words)

    def taught(self, utterance: Utterance) -> list[Example]:
        """The sure lessons with these very words, oldest first."""
        if utterance.words in self.ambiguous:
            return []
        # A corrected transcript comes first, but it is the mishearing that will be heard again.
        source = utterance.sources[0] if utterance.sources else TYPED
        return [
            e
            for e in self.examples
            if utterance.words in (e.utterance.words, (guess := e.utterance.best(source)) and guess.words)
        ]

    def latest(self) -> Lesson | None:
        return max(
            [*self._sure.values(), *self._doubtful, *self._unclaimed],
            key=lambda lesson: lesson.turn,
            default=None,
        )

    def drop_unvouched(self, word: str | None = None) -> list[Lesson]:
        """All of them, or those with this word. Returns those that went."""
        self._corrections.clear()
        unstored = [*self.unvouched, *self._unclaimed]
        dropped = [one for one in unstored if word is None or word in words_of([one.example.utterance])]
        for lesson in dropped:
            self.withdraw(lesson)
        return dropped

    def reload(self) -> None:
        """After the profile has forgotten something."""
        unstored = [lesson for lesson in self._sure.values() if lesson.key is None]
        turns = {lesson.key: turn for turn, lesson in self._sure.items()}
        self._load(None)
        # A lesson from outside the old working set is older than all within it.
        lessons = {turns.get(key, -1 - n): one for n, (key, one) in enumerate(reversed(self._sure.items()))}
        for turn, lesson in lessons.items():
            lesson.turn = turn
        self._choose([*lessons.values(), *unstored])

    def _load(self, keys: Iterable[int] | None) -> None:
        stored = self._profile.lessons(keys).items()
        self._choose(Lesson(example, key=key, turn=key) for key, example in stored if _usable(example))

    def _choose(self, lessons: Iterable[Lesson]) -> None:
        self.version += 1
        by_turn = {lesson.turn: lesson for lesson in lessons}
        chosen = working_set({turn: lesson.example for turn, lesson in by_turn.items()}, family)
        self._sure = {turn: by_turn[turn] for turn in chosen}

    def _raise(self, lesson: Lesson, standing: Standing) -> None:
        if standing is Standing.VOUCHED and lesson.key is None:
            lesson.key = self._profile.add_lesson(lesson.example, lesson.audio, lesson.move, lesson.command)
            lesson.audio = None
        lesson.standing = standing
        self._end_doubt(lesson)
        self._choose([*self._sure.values(), lesson])

    def _end_doubt(self, lesson: Lesson) -> None:
        self.version += 1
        for lessons in (self._doubtful, self._lapsed, self._unclaimed):
            if lesson in lessons:
                lessons.remove(lesson)


def words_of(utterances: Iterable[Utterance]) -> set[str]:
    return {word for u in utterances for guess in u.hypotheses for word in guess.words} - {UNKNOWN}


def _same(one: Lesson, other: Lesson) -> bool:
    return one is other or (one.key is not None and one.key == other.key)


def _usable(example: Example) -> bool:
    """One garbled lesson would stop every training."""
    trial = example.trial
    sound_trial = not trial or all(len(row) == len(trial.sources) + 1 for row in trial.scores)
    return sound_trial and (is_move(example.frame) or not example.frame.filled)

"""A player's words as they say them: one entry for a word, however many ways the recogniser spells it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from grammar_learner.examples import UNKNOWN, Utterance
from grammar_learner.learner import Learner
from grammar_learner.sound.takes import said_again
from patience_app.storage.commands import Given, Logged
from patience_app.storage.profile import Profile
from patience_app.teaching.lessons import Lesson, Lessons
from patience_app.teaching.named_slots import Naming
from patience_app.teaching.word_topics import Sense, is_phrase, senses_in

COMPARED = 12  # The latest sayings of a phrase that another is compared with. It bounds the time.


@dataclass(frozen=True)
class SpokenWord:
    spellings: Sequence[str]  # Commonest first. An empty one is a sound with no spelling.
    times: int  # In the lessons that the learner trains on.
    lessons: Sequence[int]  # Those that are stored.
    meaning: str  # What its label is filed under.
    typed: bool = False
    label: str = ""

    @property
    def name(self) -> str:
        return self.label or self.spellings[0]


class Sayings:
    def __init__(self, learner: Learner, lessons: Lessons, profile: Profile) -> None:
        self._sure, self._profile = lessons.sure, profile
        self._labels = profile.labels()
        self._known = [*self._sure, *lessons.unvouched]
        spoken = [one.example for one in self._sure if not _is_typed(one)]
        self.naming = Naming(learner, spoken)
        self._typed_naming = Naming(learner, [one.example for one in self._sure if _is_typed(one)])
        self.roles = self.naming.roles | self._typed_naming.roles
        self._named: dict[Lesson, list[Sense]] = {}
        self.words: dict[Sense, list[SpokenWord]] = defaultdict(list)
        self._add_parts_of_moves()
        self._add_phrases()
        for words in self.words.values():
            words.sort(key=lambda word: (word.typed, -word.times))

    def said_in(self, commands: Iterable[Logged]) -> list[list[Sense]]:
        """For each command, what it named of all that it meant."""
        by_key = {one.key: one for one in self._known if one.key}
        by_command = {one.command: one for one in self._known if one.command}
        return [
            self._said(one, by_key.get(one.lesson or 0) or by_command.get(one.id or 0)) for one in commands
        ]

    def _said(self, command: Logged, lesson: Lesson | None) -> list[Sense]:
        if (meant := command.attempt.meant) is None:
            return []
        if not meant.filled:
            return senses_in(meant)
        naming = self._typed_naming if command.attempt.given is Given.TYPED else self.naming
        if lesson is None or lesson.example.frame != meant:
            return list(dict.fromkeys(naming.usually_named(meant)))
        if lesson not in self._named:
            self._named[lesson] = list(dict.fromkeys(one.sense for one in naming.named_in(lesson.example)))
        return self._named[lesson]

    def _add_parts_of_moves(self) -> None:
        """The sound model has one sound for each, so its spellings are one word. A colour is another."""
        uses: dict[tuple[Sense, bool, str], list[tuple[Lesson, str]]] = defaultdict(list)
        for lesson in self._sure:
            typed = _is_typed(lesson)
            naming = self._typed_naming if typed else self.naming
            for named in naming.named_in(lesson.example) if lesson.example.frame.filled else ():
                uses[named.sense, named.colour, named.spelling if typed else ""].append(
                    (lesson, named.spelling)
                )
        for (sense, colour, typed_as), said in uses.items():
            meaning = " ".join(filter(None, [*sense, "colour" * colour, typed_as]))
            labels = [label for (_, of), label in sorted(self._labels.items()) if of == meaning]
            self.words[sense].append(_word(said, meaning, labels))

    def _add_phrases(self) -> None:
        groups: dict[Sense, list[list[Lesson]]] = defaultdict(list)
        earlier = self._labelled_earlier()
        for lesson in (*earlier, *self._sure):
            if not lesson.example.frame.filled:
                (sense,) = senses_in(lesson.example.frame)
                same = [group for group in groups[sense] if _belongs(lesson, group)]
                others = [group for group in groups[sense] if group not in same]
                groups[sense] = [*others, [*(one for group in same for one in group), lesson]]
        for sense, found in groups.items():
            meaning = " ".join(sense)
            for group in found:
                keys = sorted((one.key, meaning) for one in group if one.key)
                labels = [self._labels[key] for key in keys if key in self._labels]
                self.words[sense].append(
                    _word([(one, " ".join(one.words)) for one in group], meaning, labels)
                )

    def _labelled_earlier(self) -> list[Lesson]:
        """A phrase keeps its label after the learner has stopped training on the lessons that bear it."""
        phrases = {" ".join(s) for one in self._sure for s in senses_in(one.example.frame) if is_phrase(s)}
        by_label: dict[tuple[str, str], list[int]] = defaultdict(list)
        for (key, meaning), label in sorted(self._labels.items()):
            if meaning in phrases:
                by_label[meaning, label].append(key)
        wanted = {key for keys in by_label.values() for key in keys[-COMPARED:]} - {o.key for o in self._sure}
        return [
            Lesson(example, key=key) for key, example in self._profile.lessons(k for k in wanted if k).items()
        ]


def _is_typed(lesson: Lesson) -> bool:
    return Given.of(lesson.example.utterance) is Given.TYPED


def _belongs(lesson: Lesson, group: Sequence[Lesson]) -> bool:
    if _is_typed(lesson) != _is_typed(group[0]):
        return False
    said: Utterance = lesson.example.utterance
    if not set(said.words) - {UNKNOWN} and said.sound is None:
        return said.words == group[0].words  # Nothing is left to tell such sounds apart.
    if set(said.words) - {UNKNOWN} and any(one.words == said.words for one in group):
        return True
    return any(said_again(one.example.utterance, said) for one in group[-COMPARED:])


def _word(said: Sequence[tuple[Lesson, str]], meaning: str, labels: Sequence[str]) -> SpokenWord:
    spellings = [spelling for spelling, _ in Counter(s for _, s in said if s).most_common()] or [""]
    lessons = list(dict.fromkeys(lesson for lesson, _ in said))
    keys = [one.key for one in lessons if one.key]
    return SpokenWord(
        spellings, len(lessons), keys, meaning, _is_typed(lessons[0]), labels[-1] if labels else ""
    )

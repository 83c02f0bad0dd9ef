"""How well a player is understood, from the record of their commands."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import comb
from typing import NamedTuple, Self

from patience_app.language.frames import PLACES
from patience_app.language.pack import Language
from patience_app.storage.commands import SPEECH, Attempt, Given, Logged, Outcome, Part
from patience_app.storage.lessons import Listed
from patience_app.teaching.spellings import SpokenWord
from patience_app.teaching.tutor import Tutor
from patience_app.teaching.word_topics import ESSENTIAL, Sense, is_phrase, roles, sense_name

FEWEST_FOR_A_SHARE = 10  # Commands. With fewer, a percentage would mostly show chance.
LATEST = 20  # Commands that a word is judged by, so that its figure follows the player.
LOOK_BACK = 5000  # Commands in which to look for those.
RELIABLE = 0.8
MOST_TO_PRACTISE = 3
# To advise practice takes this many failures, and no more than this chance that a reliable word had them.
FEWEST_FAILURES, BAD_LUCK = 3, 0.05
TRIES_TO_LEARN = 3  # What the game may need of a new word, however well it is said.


class Tally(NamedTuple):
    right: int  # Played at once, with no question.
    asked: int
    missed: int
    wrong: int  # Or undone at once.

    @classmethod
    def of(cls, attempts: Iterable[Attempt]) -> Self:
        n = Counter(attempt.outcome for attempt in attempts)
        return cls(
            n[Outcome.PLAYED], n[Outcome.ASKED], n[Outcome.MISSED], n[Outcome.WRONG] + n[Outcome.UNDONE]
        )

    @property
    def total(self) -> int:
        return sum(self)

    @property
    def share(self) -> float | None:
        """None if there are too few commands to say."""
        return self.right / self.total if self.total >= FEWEST_FOR_A_SHARE else None


NONE = Tally(0, 0, 0, 0)


@dataclass(frozen=True)
class Reliability:
    sense: Sense
    words: Sequence[SpokenWord]  # What the player says for it, commonest first.
    tally: Tally  # Of the latest spoken commands in which it was said.
    mistaken_for: Sequence[tuple[Sense, int]]  # In those same commands, commonest first.
    typed: Tally = NONE  # Of the latest typed commands that had it.
    wanted: bool = False  # The player's way of putting a move calls for it.
    while_learning: int = 0  # Of the failures in `tally`, those that only taught the game the word.

    @property
    def spellings(self) -> list[str]:
        return list(dict.fromkeys(spelling for word in self.words for spelling in word.spellings))

    def mistakes(self, language: Language, most: int | None = None) -> str:
        return ", ".join(f"{sense_name(other, language)} ({n})" for other, n in self.mistaken_for[:most])


def reliabilities(tutor: Tutor, commands: Iterable[Logged] | None = None) -> dict[Sense, Reliability]:
    """For all that is essential, and whatever else the player has a word for."""
    sayings = tutor.sayings
    log = tutor.profile.command_log(LOOK_BACK) if commands is None else commands
    # What was prompted because it had yet to be taught says nothing of how it works since.
    log = [one for one in log if one.attempt.part is not Part.TEACHING]
    spoken: dict[Sense, list[Attempt]] = defaultdict(list)
    typed: dict[Sense, list[Attempt]] = defaultdict(list)
    for logged, said in zip(log, sayings.said_in(log), strict=True):
        for sense in said:
            (typed if logged.attempt.given is Given.TYPED else spoken)[sense].append(logged.attempt)
    # A question about the table can be taught too, but its answers are not recorded.
    extra = [
        one for one in sorted(sayings.words) if not is_phrase(one) or one.value in tutor.language.controls
    ]
    found = {}
    for sense in (*ESSENTIAL, *extra):
        latest = spoken[sense][-LATEST:]
        # One session's commands need not be a word's first.
        learning = _tries_to_learn(spoken[sense]) if commands is None else 0
        mistakes = Counter(other for attempt in latest for other in set(_mistakes(attempt, sense)))
        found[sense] = Reliability(
            sense,
            sayings.words.get(sense, []),
            Tally.of(latest),
            sorted(mistakes.items(), key=lambda pair: (-pair[1], pair[0])),
            Tally.of(typed[sense][-LATEST:]),
            sayings.naming.is_wanted(sense),
            max(0, learning - (len(spoken[sense]) - len(latest))),
        )
    return found


def _tries_to_learn(attempts: Sequence[Attempt]) -> int:
    """None are excused until the word has worked."""
    worked = (n for n, attempt in enumerate(attempts) if attempt.outcome is Outcome.PLAYED)
    return min(next(worked, 0), TRIES_TO_LEARN)


def to_practise(known: Iterable[Reliability]) -> list[Sense]:
    """The weakest first. A command that fails counts against all its words, but most against one mistaken."""

    def weakness(one: Reliability) -> float:
        failed = one.tally.total - one.tally.right
        return (failed + sum(times for _, times in one.mistaken_for)) / (one.tally.total + 2)

    weak = [one for one in known if _is_weak(one.tally.right, one.tally.total - one.while_learning)]
    return [one.sense for one in sorted(weak, key=weakness, reverse=True)[:MOST_TO_PRACTISE]]


def _is_weak(right: int, n: int) -> bool:
    chance = sum(comb(n, k) * RELIABLE**k * (1 - RELIABLE) ** (n - k) for k in range(right + 1))
    return n - right >= FEWEST_FAILURES and chance < BAD_LUCK


def untaught(known: Iterable[Reliability]) -> list[Sense]:
    """The parts of a move that this player would name, and that have no word or command that worked."""
    return [one.sense for one in known if one.wanted and not (one.words or one.tally.right)]


def checked(commands: Iterable[Logged], given: Collection[Given] = SPEECH) -> Tally:
    return Tally.of(a for one in commands if (a := one.attempt).part is Part.CHECK and a.given in given)


def recordings_of(known: Reliability, lessons: Iterable[Listed]) -> list[Listed]:
    """Those in which it is said."""
    said = {key for word in known.words for key in word.lessons}
    return [one for one in lessons if one.has_audio and one.lesson in said]


def _mistakes(attempt: Attempt, sense: Sense) -> Iterator[Sense]:
    """What stood in its place in the game's best guess."""
    if attempt.meant is None or attempt.taken_for is None:
        return
    guessed = roles(attempt.taken_for)
    for role, meant in roles(attempt.meant).items():
        if meant != sense:
            continue
        if is_phrase(sense):
            other = guessed.get("whole") or guessed.get("from_value")
        elif role in PLACES:
            other = next(filter(None, map(guessed.get, (*PLACES, "to_value"))), None)
        else:
            other = guessed.get(role)
        if other and other != sense:
            yield other


EVEN_POINTS = 20  # Once they are evenly spaced, there are about this many.
FEWEST_COMMANDS = 5  # To a point.


def learning_curve(commands: Sequence[Outcome]) -> tuple[tuple[int, float], ...]:
    """Each point is a count of commands, and the share played of those since the point before.

    The first points lie close together, since most of the learning is in the first commands.
    """
    ends, total = [0], len(commands)
    while ends[-1] < total:
        step = max(FEWEST_COMMANDS, min(ends[-1] // 2, total // EVEN_POINTS))
        ends.append(ends[-1] + step if ends[-1] + 2 * step <= total else total)
    return tuple(
        (end, commands[start:end].count(Outcome.PLAYED) / (end - start)) for start, end in pairwise(ends)
    )

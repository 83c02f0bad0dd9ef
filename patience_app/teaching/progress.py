"""How well a player is understood, from the record of their commands."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from patience_app.language.pack import Language
from patience_app.storage.commands import Attempt, Logged, Outcome, Part
from patience_app.storage.lessons import Listed
from patience_app.teaching.senses import ESSENTIAL, Group, Sense, is_phrase, roles, sense_name, senses_in
from patience_app.teaching.tutor import Tutor

FEWEST_FOR_A_SHARE = 10  # Commands. With fewer, a percentage would mostly show chance.
LATEST = 20  # Commands that a word is judged by, so that its figure follows the player.
LOOK_BACK = 5000  # Commands in which to look for those.
RELIABLE = 0.8
MOST_TO_PRACTISE = 3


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


@dataclass(frozen=True)
class Reliability:
    sense: Sense
    words: Sequence[str]  # What the player says for it, commonest first.
    tally: Tally  # Of the latest commands that had it in them.
    mistaken_for: Sequence[tuple[Sense, int]]  # In those same commands, commonest first.

    def mistakes(self, language: Language, most: int | None = None) -> str:
        return ", ".join(f"{sense_name(other, language)} ({n})" for other, n in self.mistaken_for[:most])


def reliabilities(tutor: Tutor, commands: Iterable[Logged] | None = None) -> dict[Sense, Reliability]:
    """For all that is essential, and whatever else the player has a word for."""
    words = tutor.own_words.by_sense
    # A question about the table can be taught too, but its answers are not recorded.
    extra = [one for one in sorted(words) if not is_phrase(one) or one.value in tutor.language.controls]
    return reliabilities_in(
        tutor.profile.command_log(LOOK_BACK) if commands is None else commands,
        {sense: words.get(sense, []) for sense in (*ESSENTIAL, *extra)},
    )


def reliabilities_in(
    commands: Iterable[Logged], words: Mapping[Sense, Sequence[str]]
) -> dict[Sense, Reliability]:
    """What was prompted because it had yet to be taught says nothing of how it works since."""
    attempts: dict[Sense, list[Attempt]] = defaultdict(list)
    for logged in commands:
        if (attempt := logged.attempt).meant and attempt.part is not Part.TEACHING:
            for sense in senses_in(attempt.meant):
                attempts[sense].append(attempt)
    found = {}
    for sense in words:
        latest = attempts[sense][-LATEST:]
        mistakes = Counter(other for attempt in latest for other in set(_mistakes(attempt, sense)))
        commonest = sorted(mistakes.items(), key=lambda pair: (-pair[1], pair[0]))
        found[sense] = Reliability(sense, words[sense], Tally.of(latest), commonest)
    return found


def to_practise(known: Iterable[Reliability]) -> list[Sense]:
    """The weakest first. A command that fails counts against all its words, but most against one mistaken."""

    def weakness(one: Reliability) -> float:
        failed = one.tally.total - one.tally.right
        return (failed + sum(times for _, times in one.mistaken_for)) / (one.tally.total + 2)

    weak = [one for one in known if one.tally.right < RELIABLE * one.tally.total]
    return [one.sense for one in sorted(weak, key=weakness, reverse=True)[:MOST_TO_PRACTISE]]


def untaught(known: Iterable[Reliability]) -> list[Sense]:
    """The parts of a move that have neither a word nor a command that worked."""
    return [
        one.sense
        for one in known
        if one.sense.group is not Group.CONTROLS and not (one.words or one.tally.right)
    ]


def checked(commands: Iterable[Logged]) -> Tally:
    return Tally.of(one.attempt for one in commands if one.attempt.part is Part.CHECK)


def recordings_of(known: Reliability, lessons: Iterable[Listed]) -> list[Listed]:
    """Those in which it is said. Where no word is known for it, all that it is part of."""
    recorded = [one for one in lessons if one.has_audio and known.sense in senses_in(one.frame)]
    return [one for one in recorded if not set(known.words).isdisjoint(one.words.split())] or recorded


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
        elif role in ("to_foundation", "to_columnempty"):
            other = next(
                filter(None, map(guessed.get, ("to_foundation", "to_columnempty", "to_value"))), None
            )
        else:
            other = guessed.get(role)
        if other and other != sense:
            yield other

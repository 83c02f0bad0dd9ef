"""All that a report says of a player, as plain values."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import date
from math import sqrt

from patience_app import release
from patience_app.language.pack import Language
from patience_app.storage.commands import SPEECH, Attempt, Given, GuidedSession, Logged, Part, SessionKind
from patience_app.teaching.encoding import stored_audio
from patience_app.teaching.progress import (
    Reliability,
    Tally,
    checked,
    recordings_of,
    reliabilities,
    to_practise,
)
from patience_app.teaching.tutor import Tutor
from patience_app.teaching.word_topics import Sense, sense_name

_Z = 1.96


@dataclass(frozen=True)
class Findings:
    name: str
    made: date
    version: str
    language: Language
    lessons: int
    commands: list[Logged]
    sessions: list[GuidedSession]
    weakest: dict[int, list[Sense]]  # By session.
    meanings: dict[Sense, Reliability]
    patterns: list[tuple[str, int]]
    recordings: dict[Sense, bytes] | None  # None unless they were asked for.

    def name_of(self, sense: Sense) -> str:
        return sense_name(sense, self.language)

    def moves(self, given: Collection[Given] = SPEECH) -> list[Logged]:
        return [one for one in self.commands if one.attempt.is_move and one.attempt.given in given]

    @property
    def speech_models(self) -> str:
        return speech_models(self.commands)

    @property
    def checks(self) -> list[tuple[date, Tally]]:
        """One for each guided session, even if nothing was checked in it."""
        return [
            (one.at.date(), checked(one.commands)) for one in self.sessions if one.kind is SessionKind.GUIDED
        ]

    def days(self, given: Collection[Given] = SPEECH) -> dict[date, Tally]:
        """Commands for moves in games, by the day that they were given."""
        days: dict[date, list[Attempt]] = defaultdict(list)
        for one in self.moves(given):
            if one.attempt.part is Part.PLAY:
                days[one.at.date()].append(one.attempt)
        return {day: Tally.of(days[day]) for day in sorted(days)}


def gather(tutor: Tutor, with_audio: bool) -> Findings:
    profile, meanings = tutor.profile, reliabilities(tutor)
    lessons, recordings = profile.listing()[::-1], {}
    for sense, known in meanings.items() if with_audio else ():
        sound = (stored_audio(profile, one.lesson) for one in recordings_of(known, lessons))
        if known.words and (latest := next(filter(None, sound), None)):
            recordings[sense] = latest
    mask = tutor.language.obscenities.masked
    sessions = profile.sessions()
    return Findings(
        profile.name,
        date.today(),
        release.number(),
        tutor.language,
        len(lessons),
        profile.command_log(),
        sessions,
        {one.id: to_practise(reliabilities(tutor, one.commands).values()) for one in sessions},
        {
            sense: replace(
                known, words=[replace(word, spellings=[*map(mask, word.spellings)]) for word in known.words]
            )
            for sense, known in meanings.items()
        },
        [(mask(pattern), times) for pattern, times in tutor.patterns()],
        recordings if with_audio else None,
    )


def speech_models(commands: Iterable[Logged]) -> str:
    """Those that heard these commands, which need not be the one that is installed now."""
    used = (one.speech_model or "not recorded" for one in commands if one.attempt.given in SPEECH)
    return "; ".join(dict.fromkeys(used)) or "none used"


def interval(tally: Tally) -> tuple[float, float] | None:
    """Wilson's 95% interval for its share, if it has one."""
    if tally.share is None:
        return None
    n, share = tally.total, tally.share
    middle, reach = share + _Z**2 / (2 * n), _Z * sqrt(share * (1 - share) / n + _Z**2 / (4 * n**2))
    return max(0.0, (middle - reach) / (1 + _Z**2 / n)), min(1.0, (middle + reach) / (1 + _Z**2 / n))

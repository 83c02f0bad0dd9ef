"""The answers of one guided session, which reach the disk only once it is plain that the player is there.

A prompt takes any words, so a visitor's "hello? hello?" or a radio would otherwise be measured and taught.
"""

from dataclasses import replace
from datetime import datetime

from patience_app.speech.likeness import said_again
from patience_app.storage.commands import Attempt, Given, Kind, Logged, Outcome
from patience_app.teaching.lessons import BRIEF, Lesson
from patience_app.teaching.tutor import Tutor

SAME_ANSWERS = 3


class Answers:
    def __init__(self, tutor: Tutor, kind: Kind) -> None:
        self._tutor, self._kind = tutor, kind
        self._session: int | None = None  # There is none until something is stored.
        self._takes: list[Lesson] = []
        self._held: dict[Lesson, Logged] = {}
        self._repeated: list[Lesson] = []
        self._attended = False
        self._microphones: dict[Lesson, str] = {}

    @property
    def commands(self) -> tuple[Logged, ...]:
        stored = self._tutor.profile.session_log(self._session) if self._session else ()
        return (*stored, *self._held.values())

    @property
    def are_one_word(self) -> bool:
        """Several different prompts have all had the same short answer, so nobody is reading them."""
        if self._attended or len((last := self._takes[-1]).words) > BRIEF:
            return False
        return len({one.example.frame for one in self._takes if _alike(one, last)}) >= SAME_ANSWERS

    def add(self, takes: list[Lesson], attempt: Attempt, microphone: str) -> None:
        """`attempt` is what the game made of the last take, before it was told the answer."""
        answer, frame = takes[-1], takes[-1].example.frame
        self._takes += takes
        attempt = replace(attempt, given=Given.of(answer.example.utterance))
        if microphone and attempt.given is Given.SPOKEN:
            self._microphones[answer] = microphone
        self._held[answer] = Logged(datetime.now().astimezone(), attempt)
        alike = [] if frame.filled else [one for one in self._takes if _alike(one, answer)]
        if any(one.example.frame != frame for one in alike):
            self._repeated = [one for one in self._repeated if one not in alike]
        elif len(alike) > 1:
            self._repeated += alike
        # One word cannot name the very card that is shown, nor be two different words.
        named = bool(frame.filled) and attempt.outcome is Outcome.PLAYED and len(answer.words) > 1
        self._attended |= named or len({one.example.frame for one in self._repeated}) > 1
        for take in takes:
            self._tutor.learn(take)
        self._store()

    def attend(self) -> None:
        """Somebody has pressed one of the session's buttons, or named it."""
        if self._held:
            self._attended = True
            self._store()

    def erase(self, takes: list[Lesson]) -> None:
        self._takes = [one for one in self._takes if one not in takes]
        self._repeated = [one for one in self._repeated if one not in takes]
        self._held.pop(takes[-1], None)
        self._tutor.forget(takes)

    def _store(self) -> None:
        if not self._attended:
            return
        profile, held, repeated = self._tutor.profile, self._held, self._repeated
        self._held, self._repeated = {}, []
        for take in self._takes:
            take.prompted = True
        with profile.atomic():
            for answer, logged in held.items():
                self._session = profile.begin_session(self._kind, self._session)
                if microphone := self._microphones.pop(answer, None):
                    profile.add_microphone(self._session, microphone)
                answer.command = profile.log_command(
                    replace(logged.attempt, session=self._session), answer.key
                )
        if repeated:
            self._tutor.vouch(dict.fromkeys(repeated))
        elif len(held) > 1:
            self._tutor.retrain()  # The starter's words may now account for them.


def _alike(one: Lesson, other: Lesson) -> bool:
    return one is other or said_again(one.example.utterance, other.example.utterance)

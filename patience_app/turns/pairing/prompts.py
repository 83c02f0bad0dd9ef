"""Pairing at the prompts of a guided session: which answers are the player's, and so reach the disk.

A prompt takes any words, so a visitor's "hello? hello?" or a radio would otherwise be measured and taught.
Nothing is stored until somebody is plainly following the prompts. From then on their voice is enough.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum, auto
from statistics import fmean

from grammar_learner.examples import Utterance, split_words
from grammar_learner.frames import Frame
from grammar_learner.gate import voice_odds
from grammar_learner.sound.takes import are_alike
from patience_app.language.frames import control_name
from patience_app.storage.commands import Attempt, Given, Logged, Outcome, SessionKind
from patience_app.teaching.lessons import BRIEF, Lesson
from patience_app.teaching.tutor import PLAINLY_OWN, Tutor
from patience_app.turns.pairing.grounds import SHOWN

ENOUGH = 3  # Answers. If they differ as the prompts do, somebody is reading them. If alike, nobody is.
# Log odds of another voice. They are generous, since the player's own new words sound strange at first.
OWN_SENTENCE, PLAINLY_STRANGE = 1.5, 4.5
SENTENCE = 1.5  # Seconds. Anything shorter says little of whose voice it is.
WELL_KNOWN = 20  # Lessons. Until then a voice is too little known to overrule a sentence that is said twice.


class WhoseVoice(Enum):
    UNKNOWN = auto()  # The player's own is not known yet.
    OWN = auto()
    UNCLEAR = auto()
    STRANGE = auto()


@dataclass(eq=False)
class Answer:
    takes: list[Lesson]
    logged: Logged | None  # What the game made of it, until that is stored.
    microphone: str
    voice: WhoseVoice
    fits: bool  # It was understood, or said twice, so it is no chance remark.
    taught: bool = False
    dropped: bool = False  # It has proved to be somebody else's.

    @property
    def is_move(self) -> bool:
        return bool(self.takes[-1].example.frame.filled)


class Answers:
    def __init__(self, tutor: Tutor, kind: SessionKind, has_own_controls: Callable[[], bool]) -> None:
        self._tutor, self._kind, self._has_own_controls = tutor, kind, has_own_controls
        self._session: int | None = None  # There is none until something is stored.
        self._answers: list[Answer] = []
        self._tries: list[Lesson] = []  # They count only if they are said again.
        self.attended = False

    @property
    def commands(self) -> tuple[Logged, ...]:
        stored = self._tutor.profile.session_log(self._session) if self._session else ()
        return (*stored, *(one.logged for one in self._answers if one.logged))

    @property
    def are_one_word(self) -> bool:
        """Several different prompts have all had the same short answer, so nobody is reading them."""
        if self.attended or not self._answers or len((last := self._answers[-1].takes[-1]).words) > BRIEF:
            return False
        return len({one.takes[-1].example.frame for one in self._like(last)}) >= ENOUGH

    def add(
        self,
        said: Utterance,
        audio: bytes | None,
        frame: Frame,
        attempt: Attempt,
        microphone: str,
        new_word: bool,
    ) -> Answer | None:
        """None if it has to be said again. `attempt` is what the game made of it, before it was told.

        A `new_word` for a control or a deal is too short to tell a voice by, so it has to come twice.
        """
        take, given = SHOWN.lesson(said, audio, frame), Given.of(said)
        again = [one for one in self._tries if one.example.frame == frame and self._alike(one, take)][-1:]
        takes = [*again, take]
        understood = attempt.outcome in (Outcome.PLAYED, Outcome.ASKED) and attempt.taken_for is None
        # One word cannot name the very card that is shown, however often it is said.
        named = understood and bool(frame.filled) and len(set(take.words)) > 1
        stock = map(split_words, self._tutor.language.controls.get(control_name(frame) or "", ()))
        plain = take.words in stock or (attempt.outcome is Outcome.PLAYED and not frame.filled)
        fits = bool(again) or named or plain or given is Given.TYPED
        voice = self._voice(takes)
        if not fits and (voice is WhoseVoice.STRANGE or new_word):
            self._tries.append(take)
            return None
        logged = Logged(datetime.now().astimezone(), replace(attempt, given=given))
        answer = Answer(takes, logged, microphone if given is Given.SPOKEN else "", voice, fits)
        self._answers.append(answer)
        self._tries.clear()
        played = named and attempt.outcome is Outcome.PLAYED
        self.attended = self.attended or played or given is Given.TYPED or self._are_followed
        self._sort()
        return answer

    def attend(self) -> None:
        """Somebody has pressed one of the session's buttons, or named it."""
        if self._answers:
            self.attended = True
            self._sort()

    def pass_over(self, answer: Answer) -> None:
        """It is asked for again."""
        if not answer.taught:
            answer.dropped = True
            self._answers.remove(answer)

    def erase(self, answer: Answer) -> None:
        self._answers.remove(answer)
        self._tutor.forget(answer.takes)

    def abandon(self) -> None:
        """Nobody was there."""
        for answer in self._answers:
            for take in answer.takes if answer.taught else ():
                self._tutor.withdraw(take)
        self._answers.clear()
        self._tries.clear()

    def finish(self) -> None:
        """What is still in doubt is left for the player to keep or drop."""
        self._sort()
        for answer in self._answers if self.attended else ():
            if not answer.taught:
                for take in answer.takes:
                    take.suspect = answer.voice is not WhoseVoice.UNKNOWN
                self._teach(answer)
        self._sort()

    def _sort(self) -> None:
        """A move in an unclear voice is not taught, or the voice would be judged by that very answer."""
        for answer in list(self._answers):
            if not answer.taught and answer.voice is not WhoseVoice.OWN:
                answer.voice = self._voice(answer.takes)
            if answer.voice is WhoseVoice.STRANGE and not (answer.fits or answer.taught):
                self.pass_over(answer)
            elif self._is_kept(answer) or (answer.is_move and answer.voice is not WhoseVoice.UNCLEAR):
                self._teach(answer)
        if self.attended:
            self._store([answer for answer in self._answers if answer.taught])

    def _teach(self, answer: Answer) -> None:
        for take in () if answer.taught else answer.takes:
            self._tutor.learn(take)
        answer.taught = True

    def _store(self, answers: list[Answer]) -> None:
        profile, kept, new = self._tutor.profile, [], sum(one.logged is not None for one in answers)
        with profile.atomic():
            for answer in answers:
                last = answer.takes[-1]
                for take in answer.takes:
                    take.prompted = True
                if logged := answer.logged:
                    answer.logged, self._session = None, profile.begin_session(self._kind, self._session)
                    if answer.microphone:
                        profile.add_microphone(self._session, answer.microphone)
                    attempt = replace(logged.attempt, session=self._session)
                    last.command = profile.log_command(attempt, last.key)
                if self._is_kept(answer):
                    kept += [take for take in answer.takes if take in self._tutor.lessons.unvouched]
        if kept:
            self._tutor.vouch(kept)
        elif new > 1:
            self._tutor.retrain()  # The starter's words may now account for them.

    def _is_kept(self, answer: Answer) -> bool:
        if answer.fits:
            return self.attended and answer.voice is not WhoseVoice.STRANGE
        return self.attended and answer.voice is WhoseVoice.OWN and not self._is_clear

    @property
    def _is_clear(self) -> bool:
        """The game follows this player's words, so an answer that it cannot follow may be their own aside."""
        # Until some moves have been judged, every player is taken to speak the language.
        judged = sum(one.is_move and one.taught for one in self._answers) >= ENOUGH
        return self._tutor.vocabulary.speaks_the_language and (judged or not self._has_own_controls())

    @property
    def _are_followed(self) -> bool:
        likely = [one.takes[-1] for one in self._answers if one.fits or one.voice is WhoseVoice.OWN]
        apart = {
            take.example.frame
            for take in likely
            if all(one.takes[-1].example.frame == take.example.frame for one in self._like(take))
        }
        return len(apart) >= ENOUGH

    def _voice(self, takes: list[Lesson]) -> WhoseVoice:
        found = [self._tutor.likeness(take.example.utterance) for take in takes]
        if None in found:
            return WhoseVoice.UNKNOWN
        odds = fmean(map(voice_odds, found))
        long = takes[-1].example.utterance.seconds >= SENTENCE
        if odds < (OWN_SENTENCE if long else PLAINLY_OWN):
            return WhoseVoice.OWN
        excused = long and len(takes) > 1 and self._tutor.lessons.voiced < WELL_KNOWN
        return WhoseVoice.STRANGE if odds > PLAINLY_STRANGE and not excused else WhoseVoice.UNCLEAR

    def _like(self, take: Lesson) -> list[Answer]:
        return [one for one in self._answers if any(self._alike(other, take) for other in one.takes)]

    def _alike(self, one: Lesson, other: Lesson) -> bool:
        return one is other or are_alike(one.example.utterance, other.example.utterance)

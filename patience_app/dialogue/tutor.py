"""Keep one player's learner in step with their lessons."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from hashlib import sha256

from grammar_learner.examples import Example, Origin, Utterance, Words, split_words
from grammar_learner.frames import Frame
from grammar_learner.learner import Learner, Model
from grammar_learner.packing import pack, unpack
from grammar_learner.training import Trained
from patience_app.dialogue.frames import SCHEMA, control_name
from patience_app.dialogue.language import Language
from patience_app.dialogue.lessons import Lesson, Lessons
from patience_app.dialogue.own_words import OwnWords
from patience_app.dialogue.trainer import Job, Trainer, starter_for
from patience_app.errors import PatienceError
from patience_app.game.moves import Move
from patience_app.game.table import Table
from patience_app.storage.profile import Profile

# Raise this when a stored model would mean something else to the code. It is then trained again.
MODEL_FORMAT = 1
# Commands that were understood with ease teach little, so they are learned from several at a time.
ROUTINE_BATCH = 5


class Tutor:
    def __init__(self, profile: Profile, language: Language, blank: bool = False, background: bool = False):
        self.profile, self.language = profile, language
        self.version = 0  # Changes whenever the learner does.
        self._starter_language = None if blank else language.code
        self.starter = starter_for(self._starter_language)
        self._stamp = sha256(repr((MODEL_FORMAT, self.starter)).encode()).hexdigest()
        self._trainer = Trainer(background)
        self._training: tuple[list[int], list[Lesson]] | None = None  # None if its result is to be dropped.
        self._due = self._urgent = False
        self._routine = 0
        self._phrases: list[Words] | None = None
        self._model, keys = self._stored_model()
        newer = profile.lesson_ids(after=max(keys, default=0)) if keys is not None else []
        self.lessons = Lessons(profile, None if keys is None else keys + newer)
        if list(self.lessons.sure) != keys:
            self._due = self._urgent = True

    @cached_property
    def learner(self) -> Learner:
        return Learner(SCHEMA, self._model, self.starter)

    @cached_property
    def own_words(self) -> OwnWords:
        return OwnWords(self.learner, self.starter, list(self.lessons.sure.values()))

    @property
    def ready(self) -> bool:
        """Whether every correction so far counts. Asking moves background training along."""
        self._advance(wait=False)
        return not self._urgent

    def wait(self) -> None:
        while self._urgent:
            self._advance(wait=True)

    def catch_up(self) -> None:
        """Finish all training that is due, urgent or not."""
        while self._due or self._trainer.busy:
            self._advance(wait=True)

    def close(self) -> None:
        """A lesson that was just shown is only stored once training has found it credible."""
        with suppress(PatienceError):
            if self.lessons.doubtful:
                self.wait()
        self._trainer.close()

    def learn(self, lesson: Lesson, routine: bool = False) -> None:
        self.lessons.add(lesson)
        self._routine += 1
        lapsed = lesson.example.origin == Origin.ACCEPTED and self.lessons.lapse(lesson.example)
        if lapsed or not routine or self._routine >= ROUTINE_BATCH:
            self.retrain(urgent=lesson.example.origin != Origin.ACCEPTED)

    def teach(self, utterance: Utterance, audio: bytes | None, frame: Frame) -> None:
        """A lesson that was asked for, so its meaning is certain."""
        self.learn(Lesson(Example(utterance, frame), audio))

    def withdraw(self, lesson: Lesson, urgent: bool = True) -> None:
        self.lessons.withdraw(lesson)
        self._training = None
        self.retrain(urgent)

    def retrain(self, urgent: bool = True) -> None:
        """It starts when `ready` is next asked, so that changes made together cost one training."""
        self._due, self._urgent = True, self._urgent or urgent

    # The player's own words

    def phrases(self) -> list[Words]:
        if self._phrases is None:
            self._phrases = self.own_words.phrases()
        return list(self._phrases)

    def meanings(self) -> list[tuple[str, str, int]]:
        return self.own_words.meanings()

    def patterns(self) -> list[tuple[str, int]]:
        return self.own_words.patterns()

    def wording(self, table: Table, move: Move) -> str:
        return self.own_words.wording(table, move)

    def taught_controls(self) -> Counter[str]:
        return Counter(name for e in self.lessons.sure.values() if (name := control_name(e.frame)))

    # Forgetting

    def forget_word(self, word: str) -> int:
        """Erase every lesson with the word in it, and return how many there were."""
        keys = {key for part in split_words(word) for key in self.profile.lessons_with_word(part)}
        for part in split_words(word):
            self.lessons.drop_doubts(part)
        self.profile.forget_lessons(keys)
        self._start_over()
        return len(keys)

    def forget_last(self) -> Words | None:
        last = self.lessons.latest()
        if last is None:
            return None
        self.lessons.withdraw(last)
        self.profile.forget_lessons([])
        self._start_over()
        return last.example.utterance.words

    def forget_audio(self) -> None:
        self.lessons.drop_doubts()
        self.profile.forget_audio()
        self._start_over()

    def _start_over(self) -> None:
        self.lessons.reload()
        self._training = None
        self._use(Model())
        self.retrain()

    def _advance(self, wait: bool) -> None:
        self._collect(wait)
        if self._due and not self._trainer.busy:
            self._due, self._routine = False, 0
            sure, doubtful = self.lessons.sure, self.lessons.doubtful
            self._training = list(sure), doubtful
            self._trainer.start(
                Job(
                    self._starter_language,
                    list(sure.values()),
                    [d.example for d in doubtful],
                    self._model.sounds,
                    self.profile.path.parent if self.profile.path else None,
                )
            )
            self._collect(wait)

    def _collect(self, wait: bool) -> None:
        try:
            result = self._trainer.result(wait)
        except PatienceError:
            self._urgent = self._urgent and self._due  # Or speech would wait for it for ever.
            raise
        if result and self._training:
            self._urgent = self._urgent and self._due
            self._use(result.trained.model, result.phrases)
            self._keep(result.trained, *self._training)

    def _keep(self, trained: Trained, keys: list[int], doubtful: list[Lesson]) -> None:
        credible = [doubtful[i] for i in trained.credible]
        with self.profile.atomic():
            self.lessons.bear_out(credible)
            # One that is held back, or was cancelled meanwhile, has left its words in this model.
            if all(lesson.key for lesson in credible):
                keys = sorted({*keys, *(lesson.key for lesson in credible if lesson.key)})
                model = (
                    trained.sure_model
                    if self.profile.keeps_audio
                    else replace(trained.sure_model, sounds=None)
                )
                self.profile.save_model(pack(model, {"stamp": self._stamp, "lessons": keys}))
            self.profile.prune_audio(self.lessons.sure)

    def _use(self, model: Model, phrases: list[Words] | None = None) -> None:
        self._model, self._phrases, self.version = model, phrases, self.version + 1
        for made_from_it in ("learner", "own_words"):
            self.__dict__.pop(made_from_it, None)

    def _stored_model(self) -> tuple[Model, list[int] | None]:
        """With the ids of the lessons behind it. None of them if it is missing, damaged or out of date."""
        with suppress(ValueError):
            model, note = unpack(self.profile.load_model() or b"")
            if note["stamp"] == self._stamp:
                return model, note["lessons"]
        return Model(), None

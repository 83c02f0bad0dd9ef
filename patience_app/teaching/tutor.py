"""Keep one player's learner in step with their lessons."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from hashlib import sha256

from grammar_learner.examples import Origin, Utterance, Words, split_words
from grammar_learner.gate import Likeness, voice_odds
from grammar_learner.learner import Learner, Model
from grammar_learner.packing import pack, unpack
from patience_app.errors import PatienceError
from patience_app.game.moves import Move
from patience_app.game.table import Table
from patience_app.language.frames import SCHEMA, control_name
from patience_app.language.pack import Language
from patience_app.speech.shared_encoder import SHA256
from patience_app.storage.profile import Profile
from patience_app.teaching.encoding import Encoding, any_encoded
from patience_app.teaching.learned_words import OwnWords
from patience_app.teaching.lessons import Lesson, Lessons, Standing
from patience_app.teaching.pack_training import PackTraining
from patience_app.teaching.spellings import Sayings
from patience_app.teaching.trainer import Job, Trainer, starter_for
from patience_app.teaching.vocabulary import Vocabulary

LABEL_WEIGHT = 30  # Among thousands of sentences, "hint" would else be heard as "it".
# Raise this when a stored model would mean something else to the code. It is then trained again.
MODEL_FORMAT = 3
# Commands that were understood with ease teach little, so they are learned from several at a time.
ROUTINE_BATCH = 5
VOICE_KNOWN = 3  # Card moves and answers. With fewer, any voice passes for the player's.
PLAINLY_OWN = -1.5  # Log odds. A voice may be neither this nor strange.


class Tutor:
    def __init__(self, profile: Profile, language: Language, blank: bool = False, background: bool = False):
        self.profile, self.language = profile, language
        self.version = 0  # Changes whenever the learner does.
        self._starter_language = None if blank else language.code
        self.starter = starter_for(self._starter_language)
        plain = sha256(repr((MODEL_FORMAT, self.starter)).encode()).hexdigest()
        self._stamps = plain, f"{plain} {SHA256}"  # Without the encoder, and with it.
        self._encoding = Encoding(profile, background)
        self._trainer = Trainer(background)
        self.pack_training = PackTraining(language, background)
        self._training: list[Lesson] | None = (
            None  # Its doubtful lessons. None if its result is to be dropped.
        )
        self._due = self._urgent = False
        self._routine = 0
        self._vocabulary: tuple[tuple[int, int], Vocabulary] | None = None
        self._sayings: tuple[tuple[int, int], Sayings] | None = None
        self._phrases: list[Words] | None = None
        self._model, keys, self._saved_stamp = self._stored_model()
        self._stamp = self._saved_stamp  # That of the latest training.
        newer = profile.lesson_ids(after=max(keys, default=0)) if keys is not None else []
        self.lessons = Lessons(profile, None if keys is None else keys + newer)
        self._saved = keys
        if self._stored_keys() != keys:  # With no lessons yet, the tagger learns the starter's sentences.
            self._due = self._urgent = True

    @cached_property
    def learner(self) -> Learner:
        return Learner(SCHEMA, self._model, self.starter)

    @cached_property
    def own_words(self) -> OwnWords:
        return OwnWords(self.learner, self.starter, self.lessons.examples)

    @property
    def vocabulary(self) -> Vocabulary:
        if self._vocabulary is None or self._vocabulary[0] != (self.version, self.lessons.version):
            made = Vocabulary(self.learner, self.lessons, self.language, self.pack_training.model)
            self._vocabulary = (self.version, self.lessons.version), made
        return self._vocabulary[1]

    @property
    def sayings(self) -> Sayings:
        if self._sayings is None or self._sayings[0] != (self.version, self.lessons.version):
            made = Sayings(self.learner, self.lessons, self.profile)
            self._sayings = (self.version, self.lessons.version), made
        return self._sayings[1]

    @property
    def ready(self) -> bool:
        """Whether every correction so far counts. Asking moves background training along."""
        self._advance(wait=False)
        if self.pack_training.advance():
            self.version += 1
        return not self._urgent

    def wait(self) -> None:
        while self._urgent:
            self._advance(wait=True)

    def catch_up(self) -> None:
        """Finish all training that is due, urgent or not."""
        self._encode(wait=True)
        while self._due or self._trainer.busy:
            self._advance(wait=True)

    def catch_up_to_read(self) -> None:
        """The same for a profile that is only open to read, where the newer model cannot be saved."""
        with suppress(PatienceError):
            self.catch_up()

    def close(self) -> None:
        try:
            with suppress(PatienceError):
                self.lessons.let_stand()
                if self.lessons.doubtful:
                    self.wait()  # Training may find the latest to be accounted for.
                self._save_model()
        finally:
            self.pack_training.close()
            self._encoding.close()
            self._trainer.close()

    def inherit(self, earlier: "Tutor") -> None:
        """Take over from the same player's tutor for another language, with what is only in memory."""
        self.lessons = earlier.lessons
        self.retrain()

    def learn(self, lesson: Lesson, routine: bool = False) -> None:
        self.lessons.add(lesson)
        if lesson.standing is Standing.UNCLAIMED:
            return
        if lesson.standing is Standing.DOUBTFUL and not lesson.example.frame.filled:
            return  # It only draws a question if it is said again.
        self._routine += 1
        lapsed = lesson.example.origin == Origin.ACCEPTED and self.lessons.lapse(lesson.example)
        if lapsed or not routine or self._routine >= ROUTINE_BATCH:
            self.retrain(urgent=lesson.example.origin != Origin.ACCEPTED)

    def is_players_voice(self, utterance: Utterance) -> bool:
        """False too while their voice is not yet known."""
        return voice_odds(self.likeness(utterance)) < PLAINLY_OWN

    def likeness(self, utterance: Utterance) -> Likeness | None:
        sounds = self._model.sounds
        known = sounds and min(len(sounds.paths), self.lessons.voiced) >= VOICE_KNOWN
        return sounds.likeness(utterance) if sounds and known else None

    def vouch(self, lessons: Iterable[Lesson]) -> None:
        with self.profile.atomic():
            for lesson in lessons:
                self.lessons.vouch(lesson)
        self.retrain()

    def withdraw(self, lesson: Lesson, urgent: bool = True) -> None:
        self.lessons.withdraw(lesson)
        self._training = None
        self.retrain(urgent)

    def retrain(self, urgent: bool = True) -> None:
        """It starts when `ready` is next asked, so that changes made together cost one training."""
        self._due, self._urgent = True, self._urgent or urgent

    # The player's own words

    def phrases(self, controls: Iterable[Words] = (), everyday: bool = True) -> list[Words]:
        """For the restricted recogniser, where repeats add weight. `everyday` adds the starter's wording."""
        if self._phrases is None:
            self._phrases = self.own_words.phrases()
        model = self.vocabulary.model
        if not (model and everyday and self.vocabulary.expects_everyday_wording):
            return [*self._phrases, *controls]
        # Each change costs a new recogniser, and only new words are worth that.
        return [
            *(words for words in self._phrases if not model.known.issuperset(words)),
            *model.grammar,
            *((word,) for word in model.words),
            *[*controls] * LABEL_WEIGHT,
        ]

    def meanings(self) -> list[tuple[str, str, int]]:
        return self.own_words.meanings(self.language)

    def patterns(self) -> list[tuple[str, int]]:
        return self.own_words.patterns(self.sayings.roles)

    def wording(self, table: Table, move: Move) -> str:
        return self.own_words.wording(table, move)

    def taught_controls(self) -> Counter[str]:
        return Counter(name for e in self.lessons.examples if (name := control_name(e.frame)))

    # Forgetting

    def forget_word(self, word: str) -> int:
        """Erase every lesson with the word in it, and return how many there were."""
        self.lessons.let_stand()
        keys = {key for part in split_words(word) for key in self.profile.lessons_with_word(part)}
        dropped = [lesson for part in split_words(word) for lesson in self.lessons.drop_unvouched(part)]
        self._forget(partial(self.profile.forget_lessons, keys, _commands_of(dropped)))
        return len(keys)

    def forget_last(self) -> Words | None:
        last = self.lessons.latest()
        if last:
            self.forget([last])
        return last.words if last else None

    def forget(self, lessons: Iterable[Lesson]) -> None:
        lessons = list(lessons)
        keys = [lesson.key for lesson in lessons if lesson.key]
        try:
            self._forget(partial(self.profile.forget_lessons, keys, _commands_of(lessons)))
        finally:
            for lesson in lessons:
                self.lessons.withdraw(lesson)

    def stored(self, keys: Iterable[int]) -> list[Lesson]:
        """To forget. They need not be among those that the learner trains on."""
        return [Lesson(example, key=key) for key, example in self.profile.lessons(keys).items()]

    def forget_audio(self) -> None:
        self.lessons.let_stand()
        self.lessons.drop_unvouched()
        self._forget(self.profile.forget_audio)

    def _forget(self, erase: Callable[[], None]) -> None:
        """The learner forgets even if a full disk keeps the erasing from being finished."""
        try:
            erase()
        finally:
            with self._encoding.reloading(self.lessons):
                self.lessons.reload()
            self._training = self._saved = None
            self._use(Model())
            self.retrain()

    def _advance(self, wait: bool) -> None:
        self._collect(wait)
        encoded = self._encode(wait)
        # With no model to serve meanwhile, the player is not kept waiting for the encoder.
        if (encoded or self._model.tagger is None) and self._due and not self._trainer.busy:
            self._due, self._routine = False, 0
            self._stamp = self._stamp_for(self.lessons.sure if encoded else [])
            self._training = self.lessons.doubtful
            self._train(self.lessons.sure, self._training)
            self._collect(wait)

    def _encode(self, wait: bool) -> bool:
        """True once lessons are fit to train on. If an encoder came or went, the old model serves for now."""
        done = self._encoding.advance(self.lessons, wait)
        if done and self._stamp != self._stamp_for(self.lessons.sure) and not self._encoding.put_off:
            self.retrain(urgent=False)
        return done

    def _stamp_for(self, lessons: list[Lesson]) -> str:
        return self._stamps[any_encoded(lessons)]

    def _train(self, sure: list[Lesson], doubtful: list[Lesson]) -> None:
        examples, doubted = ([lesson.example for lesson in lessons] for lessons in (sure, doubtful))
        folder = self.profile.path.parent if self.profile.path else None
        self._trainer.start(Job(self._starter_language, examples, doubted, self._model.sounds, folder))

    def _collect(self, wait: bool) -> None:
        try:
            result = self._trainer.result(wait)
        except PatienceError:
            self._urgent = self._urgent and self._due  # Or speech would wait for it for ever.
            raise
        if result and self._training is not None:
            self._urgent = self._urgent and self._due
            self._use(result.trained.model, result.phrases)
            credible = [self._training[i] for i in result.trained.credible]
            with self.profile.atomic():
                self.lessons.bear_out(credible, self.learner.prior.words.words)
                self.profile.prune_audio(self._stored_keys())
            if self.lessons.claim(self.is_players_voice):
                self.retrain(urgent=False)

    def _stored_keys(self) -> list[int]:
        return sorted(lesson.key for lesson in self.lessons.sure if lesson.key)

    def _save_model(self) -> None:
        """The model in use has learned from memory too, so the one for the disk is trained apart."""
        keys = self._stored_keys()
        unchanged = (keys, self._stamp) == (self._saved, self._saved_stamp)
        if self.profile.path is None or self.profile.unsaved or not keys or unchanged:
            return
        self._trainer.result(wait=True)
        self._encoding.advance(self.lessons, wait=True)
        stored = [lesson for lesson in self.lessons.sure if lesson.key]
        self._train(stored, [])
        if result := self._trainer.result(wait=True):
            model = result.trained.model
            model = model if self.profile.keeps_audio else replace(model, sounds=None)
            self.profile.save_model(pack(model, {"stamp": self._stamp_for(stored), "lessons": keys}))

    def _use(self, model: Model, phrases: list[Words] | None = None) -> None:
        self._model, self._phrases, self.version = model, phrases, self.version + 1
        for made_from_it in ("learner", "own_words"):
            self.__dict__.pop(made_from_it, None)

    def _stored_model(self) -> tuple[Model, list[int] | None, str]:
        """With its lessons' ids, and its stamp. No ids if it is missing, damaged or out of date."""
        with suppress(ValueError):
            model, note = unpack(self.profile.load_model() or b"")
            model.check(SCHEMA)
            if note["stamp"] in self._stamps:
                return model, note["lessons"], note["stamp"]
        return Model(), None, self._stamps[False]


def _commands_of(lessons: Iterable[Lesson]) -> list[int]:
    return [lesson.command for lesson in lessons if lesson.command]

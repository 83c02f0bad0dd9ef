"""One speaker's trained model, and what it makes of an utterance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from grammar_learner.checks import check_candidates, check_utterance
from grammar_learner.examples import TYPED, Trial, Utterance, Words
from grammar_learner.frames import ANY, OUTSIDE, Frame, Schema
from grammar_learner.gate import voice_odds
from grammar_learner.numbering import Coded, Floats, numbering_of
from grammar_learner.outline import Outline, difference
from grammar_learner.ranking import (
    SOUND,
    TAGS,
    WORDS,
    Candidate,
    Evidence,
    combine,
    log_sum,
    rank,
    record_trial,
    usual_weights,
)
from grammar_learner.sound.model import Sounds
from grammar_learner.starter import NO_STARTER, Starter, prior
from grammar_learner.tagger import Tagger, Tagging, agreement
from grammar_learner.words.sentence_model import Habits, SentenceModel

MOST_GUESSES = 4  # From each source.
# By the trust in the starter. Above the second, a recogniser has the speaker's real words.
SOUND_LEADS, WORDS_LEAD = 0.2, 0.7
SETTLED = 0.99  # The sound is then only listened to when the words leave more doubt than this.


@dataclass(frozen=True)
class Model:
    """All that training found, as plain data."""

    wholes: tuple[str, ...] = ()  # The frames with no slots that the examples added to the schema's.
    habits: Mapping[str, Habits] = field(default_factory=dict)  # By source.
    tagger: bytes | None = None
    weights: Mapping[str, float] = field(default_factory=dict)
    sounds: Sounds | None = None
    outline: Outline = field(default_factory=dict)  # Of its schema.

    def check(self, schema: Schema) -> None:
        """Raise a ValueError that names the difference, if it was trained with another schema."""
        if found := difference(self.outline, numbering_of(schema, self.wholes)):
            raise ValueError(
                f"This model is for another schema ({found}). Use that schema, or train it again."
            )


@dataclass(frozen=True)
class Reading:
    candidates: Sequence[Candidate]
    chances: Floats  # Of each candidate. What is left of 1 is the chance of mere talk.
    tags: tuple[str, ...]  # For `utterance.words`, were they a command.
    named: Mapping[str, frozenset[str]]  # The tagged slots, each with the values that its words allow.
    finished: float  # The chance that the speaker would name no further slot.
    evidence: Mapping[str, Evidence]  # What each source made of it.
    command: float  # The log of how much better it fits a command than talk.
    by_sound: bool = False  # It rests on the sound, as the recognisers only guess at this speaker's words.
    strange_voice: bool = False  # It is unlike that of the examples.
    settled: float = 0.0  # If by sound: the chance that no further word will change the best candidate.

    @property
    def best(self) -> int:
        return int(self.chances.argmax())

    @property
    def scores(self) -> dict[str, Floats]:
        return {name: evidence.scores for name, evidence in self.evidence.items()}

    @cached_property
    def sounded(self) -> tuple[Floats, float]:
        """By the sound alone: each candidate's chance were it no talk, and the log odds against talk."""
        if not self.by_sound:
            return 0 * self.chances, 0.0
        heard = self.evidence[SOUND]
        return combine(self.candidates, {SOUND: heard.scores}, usual_weights(())), heard.command

    def trial(self, meant: int) -> Trial:
        """To keep with the example, once it is known which candidate was meant."""
        return record_trial(self.candidates, self.scores, meant)


class TaggedFrame(NamedTuple):
    tags: tuple[str, ...]
    named: Mapping[str, frozenset[str]]  # The tagged slots, each with the values that its words allow.
    chance: float


class _Heard(NamedTuple):
    evidence: dict[str, Evidence]
    finished: Floats  # For each candidate.


class Learner:
    def __init__(self, schema: Schema, model: Model | None = None, starter: Starter = NO_STARTER) -> None:
        if not isinstance(model, Model | None):
            raise TypeError(
                f"The model is a {type(model).__name__}. Give train(...).model, or the first of unpack(...)."
            )
        self.model = model or Model()
        self.model.check(schema)
        self.numbering = numbering_of(schema, self.model.wholes)
        self.prior = prior(self.numbering, starter)
        self._speakers: dict[str, SentenceModel] = {}
        self._tagger = Tagger(self.numbering, self.model.tagger) if self.model.tagger else None
        # The same words are met again and again while an utterance grows, or is cut in different places.
        self._emissions = lru_cache(256)(lambda source, words: self.speaker(source).emissions(words))
        self._taggings = lru_cache(256)(self._taggings_anew)

    def speaker(self, source: str) -> SentenceModel:
        if source not in self._speakers:
            habits = self.model.habits.get(source) or Habits.none(self.numbering)
            self._speakers[source] = SentenceModel(self.numbering, self.prior, habits, source)
        return self._speakers[source]

    def tag(self, utterance: Utterance, phrase: str | None = None) -> TaggedFrame:
        """The likeliest frame for the transcript, with no candidates to go by.

        With a `phrase`, the words are known to describe that part of the frame alone.
        """
        check_utterance(utterance)
        if not utterance.words:
            return TaggedFrame((), {}, 1.0)
        if self._tagger:
            tags, chance, _ = self._taggings(utterance.sources[0], utterance.words)[0]
        else:
            kind = max(self.numbering.schema.types, key=lambda kind: len(kind.slots))
            tags, chance = (
                self.tags_for(utterance, Frame.of(kind.name, **{s.name: ANY for s in kind.slots})),
                0.0,
            )
        tags = tags if phrase is None else self._in_phrase(utterance, tags, phrase)
        return TaggedFrame(tags, self._named(utterance, tags), chance)

    def _taggings_anew(self, source: str, words: Words) -> list[Tagging]:
        return self._tagger.taggings(words, self._emissions(source, words)) if self._tagger else []

    def read(self, utterance: Utterance, candidates: Sequence[Candidate]) -> Reading:
        check_utterance(utterance)
        check_candidates(self.numbering.schema, candidates)
        frames = self.numbering.code([candidate.frame for candidate in candidates])
        priors = np.array([candidate.prior for candidate in candidates])
        log_priors = np.log(priors / priors.sum())
        heard = [
            one for source in utterance.sources if (one := self._hear(utterance, source, frames, log_priors))
        ]
        evidence = {name: found for one in heard for name, found in one.evidence.items()}
        # A tagger that has learned the starter's sentences is ready for a source that has taught nothing.
        ready = bool(self._tagger and self.prior.words.words)
        weights = usual_weights(utterance.sources, ready) | dict(self.model.weights)
        chances, command = rank(candidates, evidence, weights)

        shares = chances / (chances.sum() + 1e-300)
        finished = float(np.mean([shares @ one.finished for one in heard] or [1.0]))
        trust = self.speaker(utterance.sources[0]).habits.trust if utterance.sources else 0.0
        by_sound, settled, strange = False, 0.0, self.is_strange_voice(utterance)
        sounds = None if trust > WORDS_LEAD and chances.max() >= SETTLED else self.model.sounds
        if sounds and (sound := sounds.score(self.numbering, utterance, frames)):
            words_lead = float(np.interp(trust, (SOUND_LEADS, WORDS_LEAD), (0, 1)))
            evidence = {name: one.doubted(1 - words_lead) for name, one in evidence.items()}
            evidence[SOUND] = Evidence.of(sound.whole, 0.0, log_priors).doubted(words_lead)
            if trust <= WORDS_LEAD:
                whole, begun = (log_sum(scores + log_priors) for scores in (sound.whole, sound.begun))
                finished, by_sound = float(np.exp(whole - np.logaddexp(whole, begun))), True
            chances, command = rank(candidates, evidence, weights)
            onward = combine(candidates, {SOUND: sound.begun}, {SOUND: 1.0})[chances.argmax()]
            settled = by_sound * (finished + (1 - finished) * float(onward))

        tags = self.tags_for(utterance, candidates[int(chances.argmax())].frame)
        return Reading(
            candidates,
            chances,
            tags,
            self._named(utterance, tags),
            finished,
            evidence,
            command,
            by_sound,
            strange,
            settled,
        )

    def is_strange_voice(self, utterance: Utterance) -> bool:
        return self.model.sounds is not None and voice_odds(self.model.sounds.likeness(utterance)) > 0

    def _hear(self, utterance: Utterance, source: str, frames: Coded, log_priors: Floats) -> _Heard | None:
        """What one source's guesses say, by the sentence model and by the tagger."""
        guesses = [guess for guess in utterance.hypotheses if guess.source == source and guess.words]
        if not guesses:
            return None
        guesses = guesses[:MOST_GUESSES]
        speaker = self.speaker(source)
        moves = speaker.order.moves(frames)
        by_words, by_tags, finished = [], [], []
        for guess in guesses:
            heard = self._emissions(source, guess.words)
            fit = speaker.fit(guess.words, heard, frames, moves)
            by_words.append(Evidence.of(fit.frames, fit.talk, log_priors))
            finished.append(fit.finished)
            if self._tagger:
                votes = log_sum(
                    agreement(self.numbering, self._taggings(source, guess.words), heard, frames), 0
                )
                by_tags.append(votes - log_sum(votes + log_priors))
        weights = np.log([guess.weight + 1e-9 for guess in guesses])
        weights -= log_sum(weights)
        commands = np.array([one.command for one in by_words])
        command = float(log_sum(weights + commands))
        # A guess that reads as a command is the likelier for it.
        shares = weights + 0.5 * commands
        shares = (shares - log_sum(shares))[:, None]
        evidence = {source + WORDS: Evidence(log_sum(shares + [one.scores for one in by_words], 0), command)}
        if by_tags:
            evidence[source + TAGS] = Evidence(log_sum(shares + by_tags, 0), command)
        return _Heard(evidence, (np.exp(shares) * finished).sum(0))

    def tags_for(self, utterance: Utterance, frame: Frame) -> tuple[str, ...]:
        """The tagging of the transcript that this frame agrees with best."""
        if not utterance.words:
            return ()
        source, words, coded = utterance.sources[0], utterance.words, self.numbering.code([frame])
        heard = self._emissions(source, words)
        if self._tagger:
            taggings = self._taggings(source, words)
            return taggings[int(agreement(self.numbering, taggings, heard, coded).argmax())].tags
        # Until there is enough to train a tagger on, the sentence model stands in.
        slots = self.speaker(source).align(heard, coded)[:, : self.numbering.whole + 1]
        best = np.column_stack([slots, 1 - slots.sum(1)]).argmax(1)
        return tuple(self.numbering.tag(int(node), frame) for node in best)

    def _in_phrase(self, utterance: Utterance, tags: Sequence[str], phrase: str) -> tuple[str, ...]:
        """Each word keeps its concept, but takes that concept's slot in the phrase."""
        slots, speaker = self.numbering.schema.slots, self.speaker(utterance.sources[0])
        tagged = {slot.tag: slot.concept.name for slot in slots}
        tag_for = {slot.concept.name: slot.tag for slot in slots if slot.phrase == phrase}
        moved = []
        for word, tag in zip(utterance.words, tags, strict=True):
            concepts = speaker.concepts_of(word)
            # A word that was left out may be a filler here, unless it can only name a value.
            telling = [s.concept.name for s in slots if s.concept.name in concepts and not s.concept.generic]
            concept = tagged[tag] if tagged.get(tag) in concepts else next(iter(telling), "")
            moved.append(tag_for.get(concept, OUTSIDE))
        return tuple(moved)

    def _named(self, utterance: Utterance, tags: Sequence[str]) -> dict[str, frozenset[str]]:
        named, speaker = {}, self.speaker(utterance.sources[0] if tags else TYPED)
        for slot in self.numbering.schema.slots:
            words = tuple(word for word, tag in zip(utterance.words, tags, strict=True) if tag == slot.tag)
            # A marked slot says what kind of action is meant, which a mere guess at a word must not.
            if words and (speaker.of_concept(words, slot.concept).any() or not slot.marked):
                named[slot.name] = speaker.values_named(words, slot.concept)
        return named

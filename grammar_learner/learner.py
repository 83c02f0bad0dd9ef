"""One speaker's trained model, and what it makes of an utterance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pycrfsuite

from grammar_learner.examples import TYPED, Trial, Utterance
from grammar_learner.frames import Frame, Schema
from grammar_learner.numbering import Coded, Floats, numbering_of
from grammar_learner.outline import Outline, difference, outline_of
from grammar_learner.ranking import (
    SOUND,
    TAGS,
    WORDS,
    Candidate,
    Evidence,
    log_sum,
    rank,
    record_trial,
    usual_weights,
)
from grammar_learner.sound.word_finding import Sounds
from grammar_learner.starter import NO_STARTER, Starter, prior
from grammar_learner.tagger import Tagger, agreement, tag_set
from grammar_learner.words.speaker import Habits, Speaker

MOST_GUESSES = 4  # From each source.
SETTLED = 0.99  # The sound is only listened to when the words leave more doubt than this.


@dataclass(frozen=True)
class Model:
    """All that training found, as plain data."""

    wholes: tuple[str, ...] = ()  # The frames with no slots that the examples added to the schema's.
    habits: Mapping[str, Habits] = field(default_factory=dict)  # By source.
    tagger: bytes | None = None
    weights: Mapping[str, float] = field(default_factory=dict)
    sounds: Sounds | None = None
    outline: Outline | None = None  # Of its schema. None if it is untrained, or was packed in format 1.

    def check(self, schema: Schema) -> None:
        """Raise a ValueError that names the difference, if it was trained with another schema."""
        found = difference(self.outline, outline_of(schema)) if self.outline else self._misfit(schema)
        if found:
            raise ValueError(
                f"This model is for another schema ({found}). Use that schema, or train it again."
            )

    def _misfit(self, schema: Schema) -> str | None:
        """With no outline, only the sizes of its counts and the tagger's labels tell of its schema."""
        numbering = numbering_of(schema, self.wholes)
        for habits in self.habits.values():
            for part, was, now in (
                (
                    "values, groups and frames with no slots",
                    habits.words.said.shape[1],
                    len(numbering.senses),
                ),
                ("states for the slots", habits.words.led.shape[1], numbering.size),
                ("word orders for the frame types", len(habits.order.taken), numbering.variants),
            ):
                if was != now:
                    return f"the number of {part}: {was} in training, but {now} now"
        if self.tagger and (lost := _labels(self.tagger) - set(tag_set(numbering))):
            return f"the tags: {', '.join(sorted(lost))} in training, but absent now"
        return None


def _labels(tagger: bytes) -> set[str]:
    crf = pycrfsuite.Tagger()
    with crf.open_inmemory(tagger):
        return set(crf.labels())


@dataclass(frozen=True)
class Reading:
    candidates: Sequence[Candidate]
    chances: Floats  # Of each candidate. What is left of 1 is the chance of mere talk.
    tags: tuple[str, ...]  # For `utterance.words`, were they a command.
    named: Mapping[str, frozenset[str]]  # The tagged slots, each with the values that its words allow.
    finished: float  # The chance that the speaker would name no further slot.
    evidence: Mapping[str, Evidence]  # What each source made of it.
    command: float  # The log of how much better it fits a command than talk.

    @property
    def best(self) -> int:
        return int(self.chances.argmax())

    @property
    def scores(self) -> dict[str, Floats]:
        return {name: evidence.scores for name, evidence in self.evidence.items()}

    def trial(self, meant: int) -> Trial:
        """To keep with the example, once it is known which candidate was meant."""
        return record_trial(self.candidates, self.scores, meant)


class _Heard(NamedTuple):
    evidence: dict[str, Evidence]
    finished: Floats  # For each candidate.


class Learner:
    def __init__(self, schema: Schema, model: Model | None = None, starter: Starter = NO_STARTER) -> None:
        self.model = model or Model()
        self.model.check(schema)
        self.numbering = numbering_of(schema, self.model.wholes)
        self.prior = prior(self.numbering, starter)
        self._speakers: dict[str, Speaker] = {}
        self._tagger = Tagger(self.numbering, self.model.tagger) if self.model.tagger else None

    def speaker(self, source: str) -> Speaker:
        if source not in self._speakers:
            habits = self.model.habits.get(source) or Habits.none(self.numbering)
            self._speakers[source] = Speaker(self.numbering, self.prior, habits, source)
        return self._speakers[source]

    def read(self, utterance: Utterance, candidates: Sequence[Candidate]) -> Reading:
        frames = self.numbering.code([candidate.frame for candidate in candidates])
        priors = np.array([candidate.prior for candidate in candidates])
        log_priors = np.log(priors / priors.sum())
        heard = [
            one for source in utterance.sources if (one := self._hear(utterance, source, frames, log_priors))
        ]
        evidence = {name: found for one in heard for name, found in one.evidence.items()}
        weights = usual_weights(utterance.sources) | dict(self.model.weights)
        chances, command = rank(candidates, evidence, weights)

        sounds, sound = self.model.sounds, utterance.sound
        if sounds and sound is not None and len(sound) and not self._settled(utterance, frames, chances):
            evidence[SOUND] = Evidence.of(*sounds.score(self.numbering, sound, frames), log_priors)
            chances, command = rank(candidates, evidence, weights)

        tags = self._tags(utterance, candidates[int(chances.argmax())].frame)
        shares = chances / (chances.sum() + 1e-300)
        finished = float(np.mean([shares @ one.finished for one in heard] or [1.0]))
        return Reading(candidates, chances, tags, self._named(utterance, tags), finished, evidence, command)

    def _settled(self, utterance: Utterance, frames: Coded, chances: Floats) -> bool:
        """A whole phrase in badly heard words is never settled: any short remark may be heard as those."""
        slotted = frames.variants[chances.argmax()] > 0
        heard_well = all(self.speaker(source).habits.trust > 0.7 for source in utterance.sources[:1])
        return bool(chances.max() >= SETTLED and (slotted or heard_well))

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
            heard = speaker.emissions(guess.words)
            fit = speaker.fit(guess.words, heard, frames, moves)
            by_words.append(Evidence.of(fit.frames, fit.talk, log_priors))
            finished.append(fit.finished)
            if self._tagger:
                votes = agreement(self.numbering, self._tagger.chances(guess.words, heard), heard, frames)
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

    def _tags(self, utterance: Utterance, frame: Frame) -> tuple[str, ...]:
        """The tagger's view, with the alignment to the likeliest frame as a second opinion."""
        if not utterance.words:
            return ()
        numbering, speaker = self.numbering, self.speaker(utterance.sources[0])
        heard, tags = speaker.emissions(utterance.words), tag_set(numbering)
        aligned = speaker.align(heard, numbering.code([frame]))
        chances = np.zeros((len(aligned), len(tags)))
        for node in range(numbering.whole + 1):
            chances[:, tags.index(numbering.tag(node, frame))] += aligned[:, node]
        chances[:, -1] += 1 - chances.sum(1)
        if self._tagger:
            chances += self._tagger.chances(utterance.words, heard)
        return tuple(tags[i] for i in chances.argmax(1))

    def _named(self, utterance: Utterance, tags: Sequence[str]) -> dict[str, frozenset[str]]:
        named, speaker = {}, self.speaker(utterance.sources[0] if tags else TYPED)
        for slot in self.numbering.schema.slots:
            words = tuple(word for word, tag in zip(utterance.words, tags, strict=True) if tag == slot.tag)
            # A marked slot says what kind of action is meant, which a mere guess at a word must not.
            if words and (speaker.of_concept(words, slot.concept).any() or not slot.marked):
                named[slot.name] = speaker.values_named(words, slot.concept)
        return named

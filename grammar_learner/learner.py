"""One speaker's trained model, and what it makes of an utterance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from grammar_learner.examples import TYPED, Trial, Utterance
from grammar_learner.frames import Schema
from grammar_learner.knobs import K
from grammar_learner.layout import Coded, Floats, layout_of
from grammar_learner.ranking import Candidate, combine, log_sum, record_trial
from grammar_learner.speaker import Habits, Speaker
from grammar_learner.starter import NO_STARTER, Starter, prior
from grammar_learner.tagger import Tagger, agreement, tag_set


@dataclass(frozen=True)
class Model:
    """All that training found, as plain data."""

    wholes: tuple[str, ...] = ()  # The frames with no slots that the examples added to the schema's.
    habits: Mapping[str, Habits] = field(default_factory=dict)  # By source.
    tagger: bytes | None = None
    weights: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Reading:
    candidates: Sequence[Candidate]
    chances: Floats  # Of each candidate. What is left of 1 is the chance of mere talk.
    tags: tuple[str, ...]  # For `utterance.words`, were they a command.
    named: Mapping[str, frozenset[str]]  # The tagged slots, each with the values that its words allow.
    finished: float  # The chance that the speaker would name no further slot.
    scores: Mapping[str, Floats]  # What each source of evidence made of each candidate.
    command: float

    @property
    def best(self) -> int:
        return int(self.chances.argmax())

    def trial(self, meant: int) -> Trial:
        """To keep with the example, once it is known which candidate was meant."""
        return record_trial(self.candidates, self.scores, meant)


def usual_weights(sources: Sequence[str]) -> dict[str, float]:
    weights = {}
    for source in sources:
        share = 1.0 if source == TYPED else K.asr_share
        weights |= {f"{source} words": K.wm * share, f"{source} tags": K.wt * share}
    return weights


class Learner:
    def __init__(self, schema: Schema, model: Model | None = None, starter: Starter = NO_STARTER) -> None:
        self.model = model or Model()
        self.layout = layout_of(schema, self.model.wholes)
        self._prior = prior(self.layout, starter)
        self.starter_words = self._prior.words.words
        self._speakers: dict[str, Speaker] = {}
        self._tagger = Tagger(self.layout, self.model.tagger) if self.model.tagger else None

    def speaker(self, source: str) -> Speaker:
        if source not in self._speakers:
            habits = self.model.habits.get(source) or Habits.none(self.layout)
            self._speakers[source] = Speaker(self.layout, self._prior, habits, source)
        return self._speakers[source]

    def read(self, utterance: Utterance, candidates: Sequence[Candidate]) -> Reading:
        frames = self.layout.code([candidate.frame for candidate in candidates])
        priors = np.array([candidate.prior for candidate in candidates])
        commanding = sum(candidate.prior for candidate in candidates if candidate.defers_to is None)
        log_priors = np.log(priors / priors.sum())
        scores: dict[str, Floats] = {}
        commands, finishes = {}, []
        for source in utterance.sources:
            speaker = self.speaker(source)
            guesses = [g for g in utterance.hypotheses if g.source == source and g.words]
            if not guesses:
                continue
            by_words, by_tags, command, finished = [], [], [], []
            for guess in guesses:
                heard = speaker.emissions(guess.words)
                fit = speaker.fit(guess.words, heard, frames)
                overall = log_sum(fit.frames + log_priors)
                by_words.append(fit.frames - overall)
                command.append(overall - fit.talk)
                finished.append(fit.finished)
                if self._tagger:
                    votes = agreement(self.layout, self._tagger.chances(guess.words, heard), heard, frames)
                    by_tags.append(votes - log_sum(votes + log_priors))
            shares = np.log([guess.weight + 1e-9 for guess in guesses])
            commands[source] = float(log_sum(shares + command))
            shares = shares + K.hw * np.array(command)
            shares = (shares - log_sum(shares))[:, None]
            scores[f"{source} words"] = log_sum(shares + by_words, 0)
            if by_tags:
                scores[f"{source} tags"] = log_sum(shares + by_tags, 0)
            finishes.append((np.exp(shares) * finished).sum(0))

        weights = usual_weights(utterance.sources) | dict(self.model.weights)
        if not self._tagger:
            weights = {name: weight * (K.wm + K.wt) / K.wm for name, weight in weights.items()}
        chances = combine(candidates, scores, weights)
        evidence = float(np.mean(list(commands.values()))) if commands else -10.0
        odds = np.exp(np.clip(evidence, -50, 50)) * commanding / max(1 - commanding, 1e-12)
        best = int(chances.argmax())
        one = Coded(frames.senses[best : best + 1], frames.variants[best : best + 1])
        tags = self._tags(utterance, candidates[best], one)
        return Reading(
            candidates,
            chances * odds / (1 + odds),
            tags,
            self._named(utterance, tags),
            float(np.mean([chances @ finished for finished in finishes])) if finishes else 1.0,
            scores,
            evidence,
        )

    def names_a_value(self, utterance: Utterance) -> bool:
        heard = self.speaker(utterance.sources[0]).emissions(utterance.words)
        return bool(
            heard.say[:, : len(self.layout.senses)][:, self.layout.telling[self.layout.kind_of]].max() > 0.2
        )

    def talk_words(self, utterance: Utterance) -> set[str]:
        """Its words of everyday talk ("don't", "where"), if this speaker is heard clearly enough to tell."""
        clear = utterance.words and self.speaker(utterance.sources[0]).habits.trust > 0.7
        return self._prior.chat.keys() & utterance.words if clear else set()

    def _tags(self, utterance: Utterance, best: Candidate, frame: Coded) -> tuple[str, ...]:
        words = utterance.words
        if not words:
            return ()
        speaker = self.speaker(utterance.sources[0])
        heard = speaker.emissions(words)
        tags = tag_set(self.layout)
        aligned = speaker.align(heard, frame)
        chances = np.zeros((len(words), len(tags)))
        for node in range(self.layout.whole + 1):
            chances[:, tags.index(self.layout.tag(node, best.frame))] += aligned[:, node]
        chances[:, -1] += 1 - chances.sum(1)
        if self._tagger:
            chances += self._tagger.chances(words, heard)
        return tuple(tags[i] for i in chances.argmax(1))

    def _named(self, utterance: Utterance, tags: Sequence[str]) -> dict[str, frozenset[str]]:
        if not tags:
            return {}
        heard, named = self.speaker(utterance.sources[0]).emissions(utterance.words), {}
        for slot in self.layout.schema.slots:
            if rows := [t for t, tag in enumerate(tags) if tag == slot.tag]:
                fits = sum(
                    heard.say[rows][
                        :,
                        [
                            self.layout.sense_of.get((slot.concept.name, kind.name_for(value)), -1)
                            for value in slot.concept.values
                        ],
                    ]
                    for kind in self.layout.kinds
                    if kind.concept == slot.concept
                )
                fits = fits[fits.max(1) > 0.02]
                fits = (fits / fits.max(1, keepdims=True)).prod(0)
                values = zip(slot.concept.values, fits, strict=True)
                named[slot.name] = frozenset(value for value, fit in values if fit >= K.named * fits.max())
        return named

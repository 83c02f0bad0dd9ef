"""From examples to a model: align, then train the tagger on the alignments, then weigh the sources."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grammar_learner.checks import check_examples
from grammar_learner.credibility import still_in_doubt
from grammar_learner.examples import TYPED, Example
from grammar_learner.frames import OUTSIDE, Schema
from grammar_learner.learner import Model
from grammar_learner.numbering import Numbering, numbering_of
from grammar_learner.outline import outline_of
from grammar_learner.ranking import fit_weights, usual_weights
from grammar_learner.sound.model import Sounds
from grammar_learner.sound.word_finding import find_sounds
from grammar_learner.starter import FILLER, NO_STARTER, Starter, prior, sentences
from grammar_learner.tagger import Tagged, tag_set, train_tagger, varied
from grammar_learner.words.alignment import Aligned, Alignment
from grammar_learner.words.sentence_model import Habits, SentenceModel

STARTER_SENTENCES = 6  # For each of its patterns, until the speaker has some of their own.
TAGGER_HALF_READY = 20  # With this many sentences of several tags.


class Trained(NamedTuple):
    model: Model
    credible: list[int]  # The positions of the doubtful examples that the others bear out.


def train(
    schema: Schema,
    examples: Sequence[Example],
    starter: Starter = NO_STARTER,
    doubtful: Sequence[Example] = (),
    previous: Sounds | None = None,
    scratch: Path | None = None,
) -> Trained:
    """Examples come oldest first. Doubtful ones may be talk that an unrelated action followed.

    A frame with no slots fits any words at all, so a doubtful example of one teaches nothing.
    """
    check_examples(schema, [*examples, *doubtful])
    telling = [i for i, example in enumerate(doubtful) if example.frame.filled]
    everything = [*examples, *(doubtful[i] for i in telling)]
    listed = {kind.name for kind in schema.types}
    wholes = tuple(sorted({example.frame.name for example in everything} - listed))
    numbering = numbering_of(schema, wholes)
    sources = sorted(
        {s for e in everything for s in e.utterance.sources if (g := e.utterance.best(s)) and g.words}
    )
    # Sounds come first, so that their working memory is free again before the alignments take theirs.
    heard = find_sounds(numbering, everything, len(examples), previous)
    found = {
        s: Alignment(numbering, prior(numbering, starter), everything, len(examples), s) for s in sources
    }

    by_words = [one.evidence_by_example() for one in found.values()]
    expected = prior(numbering, starter).words.words
    in_doubt = still_in_doubt(everything, len(examples), by_words, heard.evidence if heard else {}, expected)
    aligned = sorted((s for one in found.values() for s in one.aligned()), key=lambda s: -s.example)
    tagged = [
        _tagged(numbering, sentence, everything[sentence.example])
        for sentence in aligned
        if sentence.example not in in_doubt and everything[sentence.example].frame.name in listed
    ]
    trust = max((one.trust for one in found.values()), default=1.0)
    tagged = varied(tagged)
    if trust >= 0.25:  # The starter's patterns fill out the examples, while the speaker seems to share them.
        tagged += _starter_sentences(
            numbering, starter, max(1, round(STARTER_SENTENCES * 30 / (30 + len(tagged))))
        )
    tagger = train_tagger(numbering, tagged, scratch)

    patterns = sum(len(set(sentence.tags)) > 1 for sentence in tagged) if tagger else 0
    usual = usual_weights(sources, patterns / (patterns + TAGGER_HALF_READY))
    weights = fit_weights([example.trial for example in everything if example.trial], usual)
    model = Model(
        wholes,
        {source: one.habits() for source, one in found.items()},
        tagger,
        weights,
        heard.sounds if heard else None,
        outline_of(schema),
    )
    credible = [given for i, given in enumerate(telling, len(examples)) if i not in in_doubt]
    return Trained(model, credible)


def _tagged(numbering: Numbering, sentence: Aligned, example: Example) -> Tagged:
    variant = numbering.variant(example.frame.name, example.frame.slots)
    usable = example.tags is not None and set(example.tags) <= set(tag_set(numbering))
    if usable and example.tags and sentence.words == example.utterance.words:
        return Tagged(sentence.words, sentence.heard, example.tags, variant)
    slots = sentence.nodes[:, : numbering.whole + 1]
    best = np.column_stack([slots, 1 - slots.sum(1)]).argmax(1)
    return Tagged(
        sentence.words,
        sentence.heard,
        tuple(numbering.tag(int(node), example.frame) for node in best),
        variant,
    )


@lru_cache(maxsize=8)
def _starter_sentences(numbering: Numbering, starter: Starter, each: int) -> list[Tagged]:
    speaker = SentenceModel(numbering, prior(numbering, starter), Habits.none(numbering), TYPED)
    return [
        Tagged(
            s.words,
            speaker.emissions(s.words),
            tuple(OUTSIDE if node == FILLER else numbering.tag(node, s.frame) for node in s.nodes),
            s.variant,
        )
        for s in sentences(numbering, starter, each)
    ]

"""Work out which words expressed which slots, from utterances and whole frames alone.

This is EM with each example left out of its own counts. Plain EM lets a rare word explain whatever
it first stood beside; here a pairing is only believed as far as the other examples bear it out.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grammar_learner.examples import TYPED, UNKNOWN, Example, Origin, Words
from grammar_learner.frames import ANY, OUTSIDE, Frame
from grammar_learner.numbering import Floats, Ints, Numbering, sum_by
from grammar_learner.starter import Prior
from grammar_learner.words.lexicon import (
    KIN,
    Emissions,
    Usage,
    WordCounts,
    emissions,
    likeness,
    talk_log_likelihood,
    unknown_marks,
)
from grammar_learner.words.sentence_model import OVERRULED, Habits, build_trellis
from grammar_learner.words.trellis import Posterior, forward, posterior
from grammar_learner.words.voting import HEARD_BALLOT, TYPED_BALLOT, Tokens, associations, settle, vote
from grammar_learner.words.word_order import OrderCounts, WordOrder

PASSES = 7  # More only let early guesses harden.
HELD_PASSES = 2  # Word order is not learned at first, or it would set before any word is known.
DOUBT, UNDOUBTED_PASSES = 0.3, 2  # The usual order is mixed in until the last passes, for the same reason.
INERTIA = 0.3  # Without it, two words can swap meanings for ever.
HALF_LIFE = 150  # In examples, so that old habits fade.
# The odds that an action which merely followed some words was what they asked for.
RELATED, RELATED_ONCE_SURE = 5.7, 100
MISMATCH = 0.1  # The chance that words before an action were about some other one.
PER_ASIDE = 3.0  # In log odds.
ASSOCIATION = 0.5  # The weight, beside the votes, of mere presence in the same example.
FILLER_ODDS = 10  # That a new word is a filler, rather than the name of any one value.
STARTER_ODDS = 100  # That a starter word has the starter's meaning.


class Aligned(NamedTuple):
    example: int
    words: Words
    nodes: Floats  # [word, node]
    heard: Emissions  # Each word's chances, as they would be without this example.


class Alignment:
    """Of one source's words. Examples come oldest first, and those from `sure` on are doubtful."""

    def __init__(
        self, numbering: Numbering, prior: Prior, examples: Sequence[Example], sure: int, source: str
    ):
        self.numbering, self.prior, self.examples, self.misheard = numbering, prior, examples, source != TYPED
        self.ballot = HEARD_BALLOT if self.misheard else TYPED_BALLOT
        heard = [(i, guess.words) for i, e in enumerate(examples) if (guess := e.utterance.best(source))]
        rows = sorted(((i, words) for i, words in heard if words), key=lambda row: -len(row[1]))
        self.example = np.array([i for i, _ in rows])
        self.sentences = [words for _, words in rows]
        self.lengths = np.array([len(words) for words in self.sentences])
        self.frames = numbering.code([examples[i].frame for i, _ in rows])
        self.sure = self.example < sure
        self.shown = np.array([examples[i].origin == Origin.SHOWN for i, _ in rows])
        self.recency = 0.5 ** (np.maximum(sure - 1 - self.example, 0) / HALF_LIFE)

        uses: dict[tuple[int, str], int] = {}
        self.tokens = np.zeros((self.lengths[0], len(rows)), np.intp)
        for n, words in enumerate(self.sentences):
            self.tokens[: len(words), n] = [uses.setdefault((n, word), len(uses)) for word in words]
        self.spoken = np.arange(self.lengths[0])[:, None] < self.lengths
        self.words = tuple(dict.fromkeys(word for _, word in uses))
        self.expected = prior.words.rows(self.words)
        self.use_word = np.array([self.expected.index[word] for _, word in uses])
        self.use_row = np.array([n for n, _ in uses])
        self.unknown = unknown_marks(self.words)

        in_starter = sum(word in prior.words.index for _, word in uses)
        self.trust = max(0.02, ((in_starter + 4) / (len(uses) + 4)) ** 2)
        self.alike = likeness(self.words, self.words)
        self.starter_kin = likeness(self.words, prior.words.words) @ np.log1p(self.trust * prior.words.said)
        self.chat = np.array([prior.chat.get(word, 0.0) for word in self.words])
        self.meaning_prior = np.log(
            np.hstack(
                [
                    1 + STARTER_ODDS * (self.trust * self.expected.said + KIN * self.starter_kin),
                    FILLER_ODDS + STARTER_ODDS * self.trust * self.expected.led.sum(1, keepdims=True),
                ]
            )
        )
        self.allowed = self._allowed_by_tags()

        self.said = np.zeros((len(uses), len(numbering.senses)))
        self.led = np.zeros((len(uses), numbering.size))
        self.order = OrderCounts.none(numbering)
        self.association = associations(numbering, self.frames)[self.use_row]
        self.votes = np.zeros((len(uses), len(numbering.senses) + 1))
        for step in range(PASSES):
            self._improve(doubt=DOUBT * (step < PASSES - UNDOUBTED_PASSES), learn_order=step >= HELD_PASSES)

    def _improve(self, doubt: float, learn_order: bool) -> None:
        numbering = self.numbering
        usage = self._usage_elsewhere()
        self.heard = emissions(numbering, usage, self.misheard)
        counted = self.order if learn_order else OrderCounts.none(numbering)
        self._word_order = order = WordOrder(numbering, counted.plus(self.prior.order, self.trust), doubt)
        trellis = build_trellis(
            numbering,
            self.heard,
            self.tokens,
            self.lengths,
            self.frames,
            order.moves(self.frames),
            order.stay,
        )
        if self.allowed is not None:
            trellis.say[:-1] *= self.allowed[:, :, :-1]
            trellis.lead[:-1] *= self.allowed[:, :, -1:]
        self.found = posterior(trellis)

        talk = talk_log_likelihood(self.heard.chat[self.tokens], self.heard.named[self.tokens], self.lengths)
        self.evidence = np.clip(self.found.log_likelihood - talk, -50, 50)
        odds = np.exp(self.evidence) * np.where(self.sure, RELATED_ONCE_SURE, RELATED)
        related = odds / (1 + odds) + 1e-9
        self.weight = self.recency * np.where(self.shown, related, 1)
        self.said, self.led, self.order = self._count(self.found, self.weight)

        tokens = Tokens(self.tokens, self.spoken, self.frames)
        cast = vote(numbering, tokens, self.found, self.heard, usage, self.ballot)
        votes = sum_by(self.tokens[self.spoken], cast, len(self.use_word)) + ASSOCIATION * self.association
        self.votes = INERTIA * self.votes + (1 - INERTIA) * votes * self.weight[self.use_row, None]

    def _settle(self, words: Ints, said: Floats, led: Floats, votes: Floats) -> tuple[Floats, Floats]:
        return settle(self.numbering, said, led, votes + self.meaning_prior[words], self.ballot)

    def evidence_by_example(self) -> dict[int, float]:
        """The log odds that each example's words were about its frame, judged by the other examples."""
        # Naming things that are not in the frame fits a command too, but is more often talk about them.
        asides = (
            self.found.at[:-1, :, self.numbering.whole + 1 : self.numbering.start].sum(2) * self.spoken
        ).sum(0)
        # Talk that keeps to one subject soon fits as fillers, but then fits any other values as well.
        wild = self.numbering.code([_with_any_values(self.examples[i].frame) for i in self.example])
        order = self._word_order
        any_values = forward(
            build_trellis(
                self.numbering, self.heard, self.tokens, self.lengths, wild, order.moves(wild), order.stay
            )
        )
        telling = self.found.log_likelihood - any_values.log_likelihood - np.log(MISMATCH)
        odds = np.minimum(self.evidence - PER_ASIDE * asides, telling)
        return dict(zip(self.example.tolist(), odds.tolist(), strict=True))

    def aligned(self) -> list[Aligned]:
        return [
            Aligned(
                int(i),
                words,
                self.found.at[: len(words), n],
                Emissions(*(table[self.tokens[: len(words), n]] for table in self.heard)),
            )
            for n, (i, words) in enumerate(zip(self.example, self.sentences, strict=True))
        ]

    def habits(self) -> Habits:
        weight = self.weight
        said, led, order = self._count(self.found, weight)
        counted = np.flatnonzero(weight[self.use_row] > 0)
        implied = self._implied(said) * weight[self.use_row, None]
        overruled = self._overruled(said + implied, counted)
        votes = self.votes * (weight > 0)[self.use_row, None]
        by_word = [sum_by(self.use_word, part, len(self.words)) for part in (said, led, votes)]
        for word, senses in overruled.items():
            at = self.expected.index[word]
            uses = by_word[0][at] + implied[self.use_word == at].sum(0)
            left = uses * np.where(np.isin(np.arange(len(uses)), senses), OVERRULED, 1)
            # The word is as common as ever, so its new meaning takes over all its uses.
            by_word[0][at] = left * uses.sum() / (left.sum() + 1e-9)
            by_word[2][at] = np.log(np.append(left, 0) + 1e-9) - self.meaning_prior[at]
        counts = WordCounts(self.words, *self._settle(np.arange(len(self.words)), *by_word))
        phrases: dict[str, dict[Words, float]] = defaultdict(lambda: defaultdict(float))
        for n in np.flatnonzero((self.frames.variants == 0) & (weight > 0)):
            sense = self.frames.senses[n, self.numbering.whole]
            if not any(word == UNKNOWN or sense in overruled.get(word, ()) for word in self.sentences[n]):
                phrases[self.examples[self.example[n]].frame.name][self.sentences[n]] += float(weight[n])
        used = [self.words[w] for w in np.unique(self.use_word[counted])]
        return Habits(
            counts.rows(used), order, {k: dict(v) for k, v in phrases.items()}, self.trust, overruled
        )

    def _implied(self, said: Floats) -> Floats:
        """[use, sense]: what a word for one value must have meant, where the frame has another.

        The alignment takes such a word for a slip of the tongue, however often it comes.
        """
        numbering, at = self.numbering, self.found.at[:-1] * self.spoken[:, :, None]
        usual = sum_by(self.use_word, said, len(self.words)) + self.expected.said
        kind = np.where(usual.max(1) > 0.5, numbering.kind_of[usual.argmax(1)], -1)[self.use_word]
        named = at.sum(0) * (np.arange(numbering.size) < numbering.whole)
        unsaid = (named @ numbering.same_slot < 0.5) & (named @ numbering.same_phrase > 0.5)
        # A marked phrase is said with one word, and so lacks nothing.
        unsaid &= (named * numbering.marking) @ numbering.same_phrase < 0.5
        unsaid &= self.frames.senses < len(numbering.senses)
        fitting = unsaid[self.use_row, : numbering.whole] & (
            numbering.kind_at[: numbering.whole] == kind[:, None]
        )
        fitting &= numbering.telling[kind, None] & (said.sum(1) < 0.2 * self.weight[self.use_row])[:, None]
        implied = np.zeros_like(said)
        use, node = np.nonzero(fitting & (fitting.sum(1, keepdims=True) == 1))
        implied[use, self.frames.senses[self.use_row[use], node]] = 1
        return implied

    def _overruled(self, said: Floats, counted: Ints) -> dict[str, list[int]]:
        """A word that was corrected to one value twice running has left the rest of its concept."""
        latest: dict[int, list[int]] = defaultdict(list)
        for use in counted[np.argsort(-self.example[self.use_row[counted]], kind="stable")]:
            latest[self.use_word[use]].append(use)
        overruled, numbering = {}, self.numbering
        wholes = numbering.kind_of == numbering.kind_at[numbering.whole]
        phrases = {
            *self.prior.phrases,
            *(self.sentences[n] for n in np.flatnonzero(self.frames.variants == 0)),
        }
        for word, uses in latest.items():
            lessons = [self.examples[self.example[self.use_row[use]]] for use in uses]
            corrected = [i for i, lesson in enumerate(lessons) if lesson.origin != Origin.ACCEPTED]
            if not corrected or len(uses) < 2:
                continue
            since = said[uses[: corrected[0] + 2]]
            sense = int(since[0].argmax())
            rivals = (numbering.kind_of == numbering.kind_of[sense]) & (since[:, sense] > 0.4).all()
            rivals[sense] = False
            rows = self.use_row[uses[: len(since)]]
            if all(self.frames.variants[n] and self.sentences[n] in phrases for n in rows):
                rivals |= wholes  # A whole phrase is now said for something else.
            lost = np.flatnonzero(rivals & (said[uses].sum(0) + self.expected.said[word] > 0.1))
            if len(since) >= 2 and len(lost):
                overruled[self.words[word]] = lost.tolist()
        return overruled

    def _count(self, found: Posterior, weight: Floats) -> tuple[Floats, Floats, OrderCounts]:
        numbering, spoken = self.numbering, self.spoken
        _, row = np.nonzero(spoken)
        use, uses = self.tokens[spoken], len(self.use_word)
        at, leading = (part[:-1][spoken] * weight[row, None] for part in (found.at, found.leading))
        width = numbering.unfilled + 1
        cells = (use[:, None] * width + self.frames.senses[row]).ravel()
        said = np.bincount(cells, at.ravel(), uses * width).reshape(uses, width)[:, : len(numbering.senses)]
        order = OrderCounts.of(numbering, self.frames, found.moves * weight[:, None, None], leading.sum(0))
        real = 1 - self.unknown[self.use_word, None]
        return said * real, sum_by(use, leading, uses) * real, order

    def _usage_elsewhere(self) -> Usage:
        """For each use, what all the other examples and the starter say of that word."""
        word, row, trust = self.use_word, self.use_row, self.trust
        rows, starter = len(self.sentences), self.prior.words
        raw = [sum_by(word, part, len(self.words)) for part in (self.said, self.led, self.votes)]
        said, led = self._settle(np.arange(len(self.words)), *raw)
        said_elsewhere, led_elsewhere = self._settle(
            word,
            np.maximum(raw[0][word] - self.said, 0),
            np.maximum(raw[1][word] - self.led, 0),
            raw[2][word] - self.votes,
        )
        # Counts that a vote took from a sense still show that the sense was named.
        lost = np.maximum(raw[0] - said, 0)
        lost_elsewhere = np.maximum(raw[0][word] - self.said - said_elsewhere, 0)
        said_total = (said + lost).sum(0) - sum_by(
            row, (said + lost)[word] - said_elsewhere - lost_elsewhere, rows
        )
        led_total = led.sum(0) - sum_by(row, led[word] - led_elsewhere, rows)
        led, led_elsewhere = led + trust * self.expected.led, led_elsewhere + trust * self.expected.led[word]
        fillers = np.log1p(led).sum() - np.log1p(trust * self.expected.led).sum()
        own_fillers = (np.log1p(led[word]) - np.log1p(led_elsewhere)).sum(1)
        filler_total = fillers - np.bincount(row, own_fillers) + np.log1p(trust * starter.led).sum()
        return Usage(
            said=said_elsewhere + trust * self.expected.said[word],
            said_total=(np.maximum(said_total, 0) + trust * starter.said.sum(0))[row],
            led=led_elsewhere,
            led_total=(np.maximum(led_total, 0) + trust * starter.led.sum(0))[row],
            kin=(self.alike @ np.log1p(said) + self.starter_kin)[word],
            kinds=np.minimum(np.minimum(said, 1).sum(0), np.maximum(said_total, 0))[row],
            filler_total=np.maximum(filler_total, 0)[row],
            chat=self.chat[word],
            unknown=self.unknown[word],
        )

    def _allowed_by_tags(self) -> Floats | None:
        """[step, sentence, node or lead-in]: a person's tags rule out every other alignment."""
        allowed = None
        for n, words in enumerate(self.sentences):
            example = self.examples[self.example[n]]
            if example.tags is None or words != example.utterance.words:
                continue
            if allowed is None:
                allowed = np.ones((*self.tokens.shape, self.numbering.size + 1))
            tags = [self.numbering.tag(node, example.frame) for node in range(self.numbering.size)]
            allowed[: len(words), n] = np.where(np.equal.outer(example.tags, [*tags, OUTSIDE]), 1, 1e-8)
        return allowed


def _with_any_values(frame: Frame) -> Frame:
    return Frame(frame.name, tuple((slot, ANY) for slot, _ in frame.filled))

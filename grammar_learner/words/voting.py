"""Each use of a word votes on the one thing that the word means.

Counting alone lets a word mean a little of everything that it has stood beside. A vote asks instead
how well each sentence would read if the word had a single meaning, so one plain counter-example tells.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grammar_learner.numbering import Coded, Floats, Ints, Numbering
from grammar_learner.words.lexicon import Emissions, Usage
from grammar_learner.words.trellis import Posterior

RIVAL_WORDS = 0.5  # How much the other words for a sense count against one more.
TWICE = 0.15  # For naming a slot that another word, not next to this one, has named already.
BESIDE, GROUP_AFTER = (
    0.3,
    0.5,
)  # For a filler to be another slot of the phrase beside it, or a group after it.
MARK = 3.0  # The same, for a marked slot, whose place would cost only the sentences that have it.
SEASONED = 3  # The uses at which a word is half able to change the word order.
NAMESAKE = 0.3  # For a word that is "four" of one concept to be "four" of another.
ANYWHERE = 0.2  # A filler fits this well wherever it stands, even where none has stood before.


class Tokens(NamedTuple):
    """A token is one word in one sentence. A use is one word in one example, however often it is said."""

    use: Ints  # [step, sentence]
    spoken: NDArray[np.bool_]  # [step, sentence]: false past the end of a sentence.
    frames: Coded


class Ballot(NamedTuple):
    slip: float  # The least that any meaning gets from a use, as people misspeak and are misheard.
    kept: float  # The share of a word's counts that stays where it was aligned, for second meanings.
    kept_as_filler: float  # The same, for the filler counts of a word that means something.


TYPED_BALLOT, HEARD_BALLOT = Ballot(0.05, 0.25, 0.05), Ballot(0.1, 0.5, 0.5)


def vote(
    numbering: Numbering, tokens: Tokens, found: Posterior, heard: Emissions, usage: Usage, ballot: Ballot
) -> Floats:
    """[token, sense or filler]: the log chance of the sentence, were that the word's only meaning."""
    _, row = np.nonzero(tokens.spoken)
    use, senses = tokens.use[tokens.spoken], tokens.frames.senses[row]
    uses = usage.said.sum(1, keepdims=True) + usage.led.sum(1, keepdims=True) + 1
    seasoned = (uses / (uses + SEASONED))[use]

    # The rest of the sentence leaves this much room for each node, whatever the word.
    at_node = found.at[:-1][tokens.spoken] / (heard.say[use[:, None], senses] + 1e-300)
    in_lead = found.leading[:-1][tokens.spoken] / heard.lead[use]
    named_twice, instead = _other_places(numbering, found.at, tokens.spoken)
    at_node = np.maximum(at_node * named_twice, seasoned * instead * in_lead.sum(1, keepdims=True))

    width = numbering.unfilled + 1
    cells = (np.arange(len(use))[:, None] * width + senses).ravel()
    room = np.bincount(cells, at_node.ravel(), len(use) * width).reshape(-1, width)
    room = (
        room[:, : len(numbering.senses)]
        + (room[:, numbering.wild] / numbering.member.sum(0))[:, numbering.kind_of]
    )

    other_words = np.maximum(usage.said_total - usage.said, 0)
    other_fillers = np.maximum((usage.led_total - usage.led).sum(1, keepdims=True), 0)
    as_sense = room * (uses / (uses + RIVAL_WORDS * other_words + 0.3))[use]
    as_filler = in_lead.sum(1, keepdims=True) * (uses / (uses + other_fillers + 2))[use]
    chances = np.hstack(
        [np.maximum(as_sense, NAMESAKE * seasoned * as_sense @ numbering.namesakes), as_filler]
    )
    chances /= chances.max(1, keepdims=True) + 1e-300
    chances[:, -1] += ANYWHERE
    # A whole phrase says nothing of what its words mean elsewhere.
    votes: Floats = np.log(chances + ballot.slip) * (tokens.frames.variants[row, None] > 0)
    return votes


def associations(numbering: Numbering, frames: Coded) -> Floats:
    """[sentence, sense or filler]: the log of how much likelier than usual its frame makes the sense."""
    present = np.zeros((len(frames.senses), numbering.unfilled + 1))
    present[np.arange(len(present))[:, None], frames.senses[:, : numbering.whole + 1]] = 1
    slotted = (frames.variants > 0)[:, None]
    usual = ((present * slotted).sum(0) + 0.5) / (slotted.sum() + 1)
    odds = np.where(slotted, present / usual, 1)[:, : len(numbering.senses) + 1]
    odds[:, -1] = 1
    association: Floats = np.log(np.maximum(odds, 1))
    return association


def settle(
    numbering: Numbering, said: Floats, led: Floats, votes: Floats, ballot: Ballot
) -> tuple[Floats, Floats]:
    """Move most of each word's counts to the meaning that won its votes."""
    # A word may be part of a whole phrase and also name a value, as in "three more".
    slotted = numbering.kind_of != numbering.kind_at[numbering.whole]
    votes = np.where([*slotted, True], votes, -np.inf)
    meaning = np.exp(votes - votes.max(1, keepdims=True))
    meaning /= meaning.sum(1, keepdims=True)
    as_filler, fillers = meaning[:, -1:], led.sum(1, keepdims=True)
    # A filler strays into every value alike, where a true second meaning keeps to one.
    spread = 1 - said / ((said @ numbering.member)[:, numbering.kind_of] + 0.5)
    kept = said * np.where(slotted, ballot.kept * (1 - spread * as_filler), 1)
    still = ballot.kept * as_filler + ballot.kept_as_filler * (1 - as_filler)
    moved = ((said - kept).sum(1, keepdims=True) + (1 - still) * fillers) * meaning
    return kept + moved[:, :-1], led * (still + moved[:, -1:] / (fillers + 1e-12))


def _other_places(numbering: Numbering, at: Floats, spoken: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """[token, node] twice: the cost of naming its slot again, and how well it could replace a filler here.

    The sentence model forgets what was named a few words ago. Nor has it a place for a kind of word
    until one is known, though none can become known without a place.
    """
    named = at[:-1] * spoken[:, :, None] @ numbering.same_slot
    by_others = named.sum(0) - named
    beside = np.pad(named, ((1, 1), (0, 0), (0, 0)))
    apart = (by_others - beside[2:] - beside[:-2])[spoken]

    last = np.zeros_like(named)
    for t in range(1, len(last)):
        last[t] = at[t - 1] + last[t - 1] * (1 - at[t - 1].sum(1, keepdims=True))
    following, telling = at[1:][spoken], BESIDE * (1 - numbering.generic)
    instead = (
        MARK * numbering.marking
        + (following @ numbering.same_phrase) * (telling + numbering.grouping)
        + (last[spoken] @ numbering.same_phrase) * (telling + GROUP_AFTER * numbering.grouping)
    ) * np.maximum(1 - by_others[spoken], 0)
    # Such as "column", just before its number.
    instead += (following @ numbering.same_slot) * (numbering.generic - numbering.marking)
    return TWICE + (1 - TWICE) * np.maximum(1 - apart, 0), instead

"""Whether two pieces of speech are one command."""

from collections.abc import Collection
from typing import Protocol

from grammar_learner.examples import Hypothesis, Utterance, Words
from grammar_learner.frames import OUTSIDE
from patience_app.language.controls import NUMBERS
from patience_app.language.frames import MOVECARD, VALUE
from patience_app.speech.heard import Heard, join
from patience_app.understanding.completeness import is_deal, is_finished, is_understood, is_whole, phrase_of
from patience_app.understanding.decision import Action, Decision
from patience_app.understanding.self_corrections import as_corrected

BREATH = 0.6  # Seconds. A shorter gap does not end a sentence of talk.
LONGEST = 24  # Words. Nothing longer is one command, so a meeting is not joined without end.
LEAD_IN = 3  # Words. Up to this many that mean nothing may still belong to the command beside them.

_RANKS = {slot.tag for slot in MOVECARD.slots if slot.concept is VALUE}


class Reader(Protocol):
    def glance(self, utterance: Utterance) -> Decision:
        """What would be decided, with no effects."""

    def glance_back(self, utterance: Utterance) -> Decision:
        """The same, on the table as it was before the last spoken move."""

    def markers(self) -> list[Words]:
        """Words such as "no" and "sorry", with which a speaker corrects themselves."""

    def phrases(self) -> Collection[Words]:
        """Commands that this player is known to say."""


def belong_together(reader: Reader, head: Heard, piece: Heard) -> bool:
    """For a head that has not been played."""
    first, second, both = (reader.glance(heard.utterance) for heard in (head, piece, join(head, piece)))
    if both.action is Action.CONTROL:
        return True
    if len(both.words) > LONGEST:
        return False
    names_a_card = second.action is Action.EXECUTE and not is_deal(second)
    if not is_understood(first) and piece.began - head.ended < BREATH and not names_a_card:
        return True  # The "undo" of "I'll ... undo your jacket" is no command.
    if second.action is Action.CONTROL:
        # In the middle of a command, "two" is a card or a "to", and answers no question.
        return second.control in NUMBERS and is_understood(first)
    if is_understood(first) and _corrects(reader, head, piece, second):
        return True
    if not is_understood(both):
        # An unknown phrase must be joined too, or only its last piece would be taught.
        return not is_understood(first) and not is_understood(second)
    if is_whole(second):
        if is_deal(first):
            return _are_one_deal(reader, head, piece)
        if is_understood(first):
            return first.moves[:1] == second.moves[:1]
        return len(first.words) <= LEAD_IN and (both.action, both.moves) == (second.action, second.moves)
    # Talk before or after a command is kept out of it, and so off the disk.
    cut = len(first.words)
    return not _is_talk(first, both.tags[:cut]) and not _is_talk(second, both.tags[cut:])


def is_tail(reader: Reader, head: Heard, played: Decision, piece: Heard) -> bool:
    """Whether the piece goes on with, or corrects, the command just played."""
    alone, joined = reader.glance(piece.utterance), join(head, piece).utterance
    if alone.action is Action.CONTROL or len(joined.words) > LONGEST:
        return False
    same_breath = piece.began - head.ended < BREATH
    if _corrects(reader, head, piece, alone):
        # A later "no" may be about the card that a deal turned up, or be meant for someone else.
        return same_breath or (
            not is_deal(played) and as_corrected(joined, reader.markers(), reader.glance_back) is not None
        )
    if is_deal(played):
        return _are_one_deal(reader, head, piece) or (same_breath and not is_understood(alone))
    # The learner forgives stray words, so a further command may well not change the joined reading.
    one_card_too_many = is_whole(played) and is_understood(alone) and not _RANKS.isdisjoint(alone.tags)
    if is_whole(alone) or one_card_too_many:
        return False
    both = reader.glance_back(joined)
    tags = both.tags[len(head.utterance.words) :]
    names_the_place = is_understood(both) and set(map(phrase_of, tags)) - {None} == {"to"}
    if is_finished(alone) and alone.moves and "from" in map(phrase_of, alone.tags):
        # For a player who names only the card, it could be the next command.
        return names_the_place and (both.action, both.moves) == (played.action, played.moves)
    return (both.moves[:1] == played.moves or names_the_place) and not _is_talk(alone, tags)


def is_next_command(reader: Reader, played: Decision, rest: Heard) -> bool:
    """Whether words in the same breath as a whole command are another, as from a quick speaker."""
    alone = reader.glance(rest.utterance)
    said = {word for guess in rest.utterance.hypotheses for word in guess.words}
    if any(said.issuperset(marker) for marker in reader.markers()):
        return False
    return is_whole(played) and is_whole(alone) and alone.action is Action.EXECUTE and not is_deal(alone)


def is_new_phrase(reader: Reader, head: Heard, played: Decision, tail: Heard) -> bool:
    """Whether a tail only adds new words. It may then be a remark, or a command that is yet to be taught."""
    alone, both = reader.glance(tail.utterance), reader.glance_back(join(head, tail).utterance)
    if alone.action is not Action.IGNORE or both.moves[:1] != played.moves:
        return False
    known = {word for phrase in reader.phrases() for word in phrase}
    # The learner guesses at a slot even for a word that it has never met.
    tagged = zip(reversed(alone.words), reversed(both.tags), strict=False)
    names_a_slot = any(word in known and phrase_of(tag) for word, tag in tagged)
    return not (known.issuperset(alone.words) or names_a_slot or _corrects(reader, head, tail, alone))


def adds_to(reader: Reader, head: Heard, piece: Heard) -> bool:
    """Whether the piece goes on with a command that drew a question or a refusal."""
    alone = reader.glance(piece.utterance)
    if alone.action is Action.CONTROL or (is_whole(alone) and alone.action is not Action.ASK):
        return False
    both = reader.glance(join(head, piece).utterance)
    adds = any(tag != OUTSIDE for tag in both.tags[len(head.utterance.words) :])
    return adds and is_understood(both) and (is_deal(both) or not is_whole(alone))


def _corrects(reader: Reader, head: Heard, piece: Heard, alone: Decision) -> bool:
    """One piece ends or the other begins with a marker."""
    said, markers = piece.utterance, reader.markers()

    def marked(guess: Hypothesis) -> bool:
        return any(guess.words[: len(marker)] == marker for marker in markers)

    if any(head.utterance.words[-len(marker) :] == marker for marker in markers):
        return True
    if not is_whole(alone):
        return any(map(marked, said.hypotheses))
    # Either recogniser may hear "no" in the "now" or "move" that opens a new command, so both must have it.
    sources = {guess.source for guess in said.hypotheses if marked(guess)}
    return marked(said.hypotheses[0]) and sources == set(said.sources)


def _are_one_deal(reader: Reader, head: Heard, piece: Heard) -> bool:
    """As "deal" and "a card" are, and "deal" and "deal" are not."""
    first, second, both = (
        any(guess.words in reader.phrases() for guess in heard.utterance.hypotheses)
        for heard in (head, piece, join(head, piece))
    )
    return both and not (first and second)


def _is_talk(alone: Decision, tags_when_joined: tuple[str, ...]) -> bool:
    return not is_understood(alone) and tags_when_joined.count(OUTSIDE) > LEAD_IN

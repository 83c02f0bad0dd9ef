"""Whether two pieces of speech are one utterance."""

from collections.abc import Collection
from typing import Protocol

from grammar_learner.examples import Hypothesis, Utterance, Words
from grammar_learner.frames import OUTSIDE
from patience_app.language.controls import NUMBERS
from patience_app.language.frames import MOVECARD, VALUE
from patience_app.speech.heard import Heard, join
from patience_app.understanding.commands import Shape, phrase_of
from patience_app.understanding.decision import FINISHED, Action, Decision

BREATH = 0.6  # Seconds. A shorter gap does not end a sentence of talk.
LONGEST = 24  # Words. Nothing longer is one command, so a meeting is not joined without end.
LEAD_IN = 3  # Words. Up to this many that mean nothing may still belong to the command beside them.

_RANKS = {slot.tag for slot in MOVECARD.slots if slot.concept is VALUE}
_AT_ONCE = (Action.CONTROL, Action.TELL)


class Reader(Protocol):
    def glance(self, utterance: Utterance) -> Decision:
        """What would be decided, with no effects."""

    def glance_back(self, utterance: Utterance) -> Decision:
        """The same, on the table as it was before the last spoken move."""

    def markers(self) -> list[Words]:
        """Words such as "no" and "wait", with which a speaker corrects themselves. The first is "no"."""

    def phrases(self) -> Collection[Words]:
        """Commands that this player is known to say."""


def is_finished(decision: Decision) -> bool:
    """This player seldom says more."""
    return decision.about_a_move and decision.finished >= FINISHED


def belong_together(reader: Reader, head: Heard, piece: Heard) -> bool:
    """For a head that has not been played."""
    first, second, both = (reader.glance(heard.utterance) for heard in (head, piece, join(head, piece)))
    if both.action in _AT_ONCE:
        return True
    if len(both.words) > LONGEST:
        return False
    in_one_breath = piece.began - head.ended < BREATH
    if first.shape is Shape.MUSING and len(first.words) <= LEAD_IN and not first.commands[0].slots:
        return (
            second.action not in _AT_ONCE or in_one_breath
        )  # Such as "maybe", before the move that it doubts.
    if not first.about_a_move and in_one_breath and (second.action is not Action.EXECUTE or second.is_deal):
        return True  # The "undo" of "I'll ... undo your jacket" is no command.
    if second.action in _AT_ONCE:
        # In the middle of a command, "two" is a card or a "to", and answers no question.
        return second.control in NUMBERS and first.about_a_move
    if first.about_a_move and (
        _corrects(reader, head, piece, second) or (in_one_breath and both.shape is Shape.MUSING)
    ):
        return True
    if both.by_sound:
        if _is_somebody_else(head, first, in_one_breath) != _is_somebody_else(piece, second, in_one_breath):
            return False
        # With no words to go by, only what sounds like a command, well after talk, stands apart.
        after_talk = piece.began - head.ended > 2 * BREATH and not (first.about_a_move or both.about_a_move)
        return not (after_talk and second.about_a_move)
    if first.shape is Shape.CALLED_OFF:
        return both.shape is Shape.REPAIRED
    if not both.about_a_move:
        # An unknown phrase must be joined too, or only its last piece would be taught.
        return not first.about_a_move and not second.about_a_move
    if second.is_whole:
        if first.is_deal:
            return _are_one_deal(reader, head, piece)
        if first.about_a_move:
            return first.moves[:1] == second.moves[:1]
        return len(first.words) <= LEAD_IN and (both.action, both.moves) == (second.action, second.moves)
    # Talk before or after a command is kept out of it, and so off the disk.
    cut = len(first.words)
    return not _is_talk(first, both.tags[:cut]) and not _is_talk(second, both.tags[cut:])


def is_tail(reader: Reader, head: Heard, played: Decision, piece: Heard) -> bool:
    """Whether the piece goes on with, or corrects, the command just played."""
    alone, joined = reader.glance(piece.utterance), join(head, piece).utterance
    if alone.action in _AT_ONCE or len(joined.words) > LONGEST:
        return False
    in_one_breath = piece.began - head.ended < BREATH
    if _corrects(reader, head, piece, alone):
        # A later "no" may be about the card that a deal turned up, or be meant for someone else.
        second_thoughts = (
            piece.utterance.words in reader.markers() or reader.glance_back(joined).shape is Shape.REPAIRED
        )
        return in_one_breath or (not played.is_deal and second_thoughts)
    if played.by_sound:  # It was held for as long as this player pauses.
        return in_one_breath and alone.action is not Action.EXECUTE and not alone.strange_voice
    if alone.is_whole and not played.is_deal:
        return False
    both = reader.glance_back(joined)
    if played.is_deal:
        more = both.action is Action.EXECUTE and len(both.moves) > len(played.moves)
        return _are_one_deal(reader, head, piece) or ((in_one_breath or more) and not alone.about_a_move)
    # The ranking forgives stray words, so a further command may well not change the joined reading.
    if played.is_whole and alone.about_a_move and not _RANKS.isdisjoint(alone.tags):
        return False
    # Its place was named in full, so another after a pause is the next command, partly misheard.
    placed = any(phrase_of(tag) == "to" and tag not in _RANKS for tag in played.tags)
    if placed and not (in_one_breath or still_means(both, played)):
        return False
    if in_one_breath and both.shape is Shape.MUSING and not played.is_whole:
        return True  # As in "the seven ... is in the way".
    tags = both.tags[len(head.utterance.words) :]
    names_the_place = both.about_a_move and set(map(phrase_of, tags)) - {None} == {"to"}
    if is_finished(alone) and alone.moves and "from" in map(phrase_of, alone.tags):
        # For a player who names only the card, it could be the next command.
        return names_the_place and (both.action, both.moves) == (played.action, played.moves)
    return (both.moves[:1] == played.moves or names_the_place) and not _is_talk(alone, tags)


def is_new_phrase(reader: Reader, head: Heard, played: Decision, tail: Heard) -> bool:
    """Whether a tail only adds new words. It may then be a remark, or a command that is yet to be taught."""
    alone, both = reader.glance(tail.utterance), reader.glance_back(join(head, tail).utterance)
    if (
        alone.action is not Action.IGNORE
        or not still_means(both, played)
        or (both.moves != played.moves and both.action is Action.EXECUTE)
    ):
        return False
    known = {word for phrase in reader.phrases() for word in phrase}
    # The tagger guesses at a slot even for a word that it has never met.
    tagged = zip(reversed(alone.words), reversed(both.tags), strict=False)
    names_a_slot = any(word in known and phrase_of(tag) for word, tag in tagged)
    return not (known.issuperset(alone.words) or names_a_slot or _corrects(reader, head, tail, alone))


def still_means(whole: Decision, played: Decision) -> bool:
    """Whether an utterance that has gone on still begins with the moves that were played for its start."""
    meant = whole.moves if whole.action is Action.EXECUTE else whole.moves[:1]
    return meant[: len(played.moves)] == played.moves


def adds_to(reader: Reader, head: Heard, piece: Heard) -> bool:
    """Whether the piece goes on with a command that drew a question or a refusal."""
    alone = reader.glance(piece.utterance)
    if alone.action in _AT_ONCE or (alone.is_whole and alone.action is not Action.ASK):
        return False
    both = reader.glance(join(head, piece).utterance)
    adds = any(tag != OUTSIDE for tag in both.tags[len(head.utterance.words) :])
    return adds and both.about_a_move and (both.is_deal or not alone.is_whole)


def _is_somebody_else(heard: Heard, alone: Decision, in_one_breath: bool) -> bool:
    """One word is too little to tell a voice by, unless a pause sets it apart as well."""
    telling = heard.ended - heard.began > 2 * BREATH or not in_one_breath
    return alone.strange_voice and not alone.about_a_move and telling


def _corrects(reader: Reader, head: Heard, piece: Heard, alone: Decision) -> bool:
    """One piece ends or the other begins with a marker."""
    said, markers = piece.utterance, reader.markers()

    def marked(guess: Hypothesis) -> bool:
        return any(guess.words[: len(marker)] == marker for marker in markers)

    if any(head.utterance.words[-len(marker) :] == marker for marker in markers):
        return True
    if not alone.is_whole:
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
    return not alone.about_a_move and tags_when_joined.count(OUTSIDE) > LEAD_IN

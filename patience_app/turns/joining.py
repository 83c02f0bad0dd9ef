"""Whether two pieces of speech are one utterance. Each piece is read alone, and the two are read joined."""

from typing import Protocol

from grammar_learner.examples import Utterance
from grammar_learner.frames import OUTSIDE
from patience_app.language.controls import NUMBERS
from patience_app.speech.heard import Heard, join
from patience_app.understanding.commands import LEAD_IN, phrase_of
from patience_app.understanding.decision import FINISHED, Action, Decision

BREATH = 0.6  # Seconds. A shorter gap does not end a sentence of talk.
LONGEST = 24  # Words. Nothing longer is one command, so a meeting is not joined without end.

_AT_ONCE = (Action.CONTROL, Action.TELL)


class Reader(Protocol):
    def glance(self, utterance: Utterance) -> Decision:
        """What would be decided, with no effects."""

    def glance_back(self, utterance: Utterance) -> Decision:
        """The same, on the table as it was before the last spoken move."""

    def is_deal_phrase(self, utterance: Utterance) -> bool: ...


def is_finished(decision: Decision) -> bool:
    """This player seldom says more."""
    return decision.about_a_move and decision.finished >= FINISHED


def belong_together(reader: Reader, head: Heard, piece: Heard) -> bool:
    """For a head that has not been played."""
    first, second, both = (reader.glance(heard.utterance) for heard in (head, piece, join(head, piece)))
    in_one_breath = piece.began - head.ended < BREATH
    if len(both.words) > LONGEST:
        return False
    if second.action in _AT_ONCE:
        # In the middle of a command, "two" is a card or a "to". The "undo" of "I'll ... undo" is no command.
        return second.control in NUMBERS if first.about_a_move else in_one_breath or both.action in _AT_ONCE
    if both.action in _AT_ONCE or both.corrected or (both.called_off and first.about_a_move):
        return True
    if both.is_musing and (in_one_breath or (len(first.words) <= LEAD_IN and not first.about_a_move)):
        return True  # Such as "maybe", before the move that it doubts.
    if not first.about_a_move and in_one_breath and (second.action is not Action.EXECUTE or second.is_deal):
        return True
    if both.by_sound:
        if _is_somebody_else(head, first, in_one_breath) != _is_somebody_else(piece, second, in_one_breath):
            return False
        # With no words to go by, only what sounds like a command, well after talk, stands apart.
        after_talk = piece.began - head.ended > 2 * BREATH and not (first.about_a_move or both.about_a_move)
        return not (after_talk and second.about_a_move)
    if not both.about_a_move:
        # An unknown phrase must be joined too, or only its last piece would be taught.
        return not (first.about_a_move or second.about_a_move or first.called_off)
    if first.is_deal and second.is_deal:
        return _are_one_deal(reader, head, piece)
    stands_alone = second.action is Action.EXECUTE if second.is_deal else second.is_whole
    if stands_alone and not _straddles(both, first):
        return len(first.words) <= LEAD_IN and (both.action, both.moves) == (second.action, second.moves)
    # Talk before or after a command is kept out of it, and so off the disk.
    cut = len(first.words)
    talk = _is_talk(first, both.tags[:cut]) or _is_talk(second, both.tags[cut:])
    return not talk and not (first.is_whole and second.is_whole and first.moves[:1] != second.moves[:1])


def is_tail(reader: Reader, head: Heard, played: Decision, piece: Heard) -> bool:
    """Whether the piece goes on with, or corrects, the command just played."""
    alone, joined = reader.glance(piece.utterance), join(head, piece).utterance
    if alone.action in _AT_ONCE or len(joined.words) > LONGEST:
        return False
    in_one_breath = piece.began - head.ended < BREATH
    if played.by_sound:  # It was held for as long as this player pauses.
        return in_one_breath and alone.action is not Action.EXECUTE and not alone.strange_voice
    both = reader.glance_back(joined)
    if both.corrected or both.called_off:
        # A later "no" may be about the card that a deal turned up, or be meant for someone else.
        changes = both.action is Action.EXECUTE and both.moves != played.moves
        second_thoughts = changes if both.corrected else len(alone.words) < LEAD_IN
        return in_one_breath or (not played.is_deal and second_thoughts)
    if played.is_deal:
        more = both.action is Action.EXECUTE and len(both.moves) > len(played.moves)
        return _are_one_deal(reader, head, piece) or ((in_one_breath or more) and not alone.about_a_move)
    if alone.is_whole and not alone.commands[-1].refers:
        return False
    if both.is_musing:
        return in_one_breath and not played.is_whole  # As in "the seven ... is in the way".
    tags = both.tags[len(head.utterance.words) :]
    if played.is_whole and not in_one_breath:
        # Anything else after a pause is the next command, partly misheard.
        return both.moves == played.moves and "from" not in map(phrase_of, tags) and not _is_talk(alone, tags)
    if is_finished(alone) and alone.moves and "from" in map(phrase_of, alone.tags):
        # For a player who names only the card, it could be the next command.
        return _straddles(both, played) and (both.action, both.moves) == (played.action, played.moves)
    return (still_means(both, played) or _straddles(both, played)) and not _is_talk(alone, tags)


def is_new_phrase(reader: Reader, head: Heard, played: Decision, tail: Heard) -> bool:
    """Whether a tail only adds new words. It may then be a remark, or a command that is yet to be taught."""
    alone, both = reader.glance(tail.utterance), reader.glance_back(join(head, tail).utterance)
    same = both.moves == played.moves if both.action is Action.EXECUTE else still_means(both, played)
    adds = _straddles(both, played) or _are_one_deal(reader, head, tail)
    return alone.action is Action.IGNORE and same and not adds


def still_means(whole: Decision, played: Decision) -> bool:
    """Whether an utterance that has gone on still begins with the moves that were played for its start."""
    meant = whole.moves if whole.action is Action.EXECUTE else whole.moves[:1]
    return meant[: len(played.moves)] == played.moves


def adds_to(reader: Reader, head: Heard, asked: Decision, piece: Heard) -> bool:
    """Whether the piece goes on with a command that drew a question or a refusal."""
    alone = reader.glance(piece.utterance)
    if alone.action in _AT_ONCE or (alone.is_whole and alone.action is not Action.ASK):
        return False
    both = reader.glance(join(head, piece).utterance)
    return (
        both.about_a_move
        and (both.corrected or _straddles(both, asked))
        and (both.is_deal or not alone.is_whole)
    )


def _straddles(both: Decision, first: Decision) -> bool:
    """Whether one of the commands has words that name something in each piece."""
    for command in both.commands:
        named = [place for place in command.places if both.tags[place] != OUTSIDE]
        if named and named[0] < len(first.words) <= named[-1]:
            return True
    return False


def _is_somebody_else(heard: Heard, alone: Decision, in_one_breath: bool) -> bool:
    """One word is too little to tell a voice by, unless a pause sets it apart as well."""
    telling = heard.ended - heard.began > 2 * BREATH or not in_one_breath
    return alone.strange_voice and not alone.about_a_move and telling


def _are_one_deal(reader: Reader, head: Heard, piece: Heard) -> bool:
    """As "deal" and "a card" are, and "deal" and "deal" are not."""
    first, second, both = (
        reader.is_deal_phrase(heard.utterance) for heard in (head, piece, join(head, piece))
    )
    return both and not (first and second)


def _is_talk(alone: Decision, tags_when_joined: tuple[str, ...]) -> bool:
    return not alone.about_a_move and tags_when_joined.count(OUTSIDE) > LEAD_IN

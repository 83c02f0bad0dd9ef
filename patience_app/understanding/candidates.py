"""Everything that an utterance could mean on one table, with how likely each is beforehand."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from grammar_learner.frames import ANY, Frame
from grammar_learner.ranking import Candidate
from patience_app.game.move_priors import move_prior, stand_ins
from patience_app.game.moves import CELL, DEAL, FOUNDATION, WASTE, Move
from patience_app.game.table import Table
from patience_app.language.frames import MOVECARD, action_frames, control_frame

# Shares of all utterances. What is left is talk.
DEALING, CONTROLLING, ANSWERING, UNSEEN = 0.35, 0.08, 0.6, 0.02
# Of legal and illegal card moves. Nobody types to a visitor, and a wrong word shows before it is entered.
TYPED_MOVES, SPOKEN_MOVES = (0.46, 0.035), (0.42, 0.05)
FURTHER_ON = 2e-3  # For each move of a card that is still to be dealt round to.
ONE_WORD_OUT = 3e-4  # For each such near miss.
# The cost of a decision grows with its candidates, and ten long columns have a thousand moves.
MOST_LEGAL, MOST_ILLEGAL = 60, 160
_CARD_SLOTS = ("from_suit", "from_value", "to_suit", "to_value")
# Cards that are hidden, buried or gone can be named too: by where they are sent, its share and its slots.
_ANY_CARD = ("from_suit", "from_value", "from_column", "from_hand", "from_foundation")
_ABSENT = {
    1: ((0.7, "to_suit to_value to_column"), (0.1, "to_column to_columnempty")),
    FOUNDATION: ((0.2, "to_foundation to_foundationempty"),),
    CELL: ((0.2, "to_cell"),),
    WASTE: ((1.0, "to_waste to_suit to_value"),),
}
_ABSENT_PAIR = ((0.8, "to_pair to_suit to_value"),)


class Meanings(NamedTuple):
    """Candidates run: legal moves, illegal ones in view, those that name something absent, controls."""

    moves: list[Move]  # A pair is there twice, once for each way round.
    legal: int
    forbidden: slice
    candidates: list[Candidate]

    def with_controls(self, names: Iterable[str], answering: bool) -> "Meanings":
        """`answering` is for a player who has a question or a page before them."""
        frames, share = [control_frame(name) for name in names], ANSWERING if answering else CONTROLLING
        moves = self.candidates
        if answering and frames:
            moves = [replace(one, prior=one.prior * (1 - share)) for one in moves]
        return self._replace(candidates=moves + [Candidate(f, share / max(4, len(frames))) for f in frames])


@lru_cache(maxsize=4)
def meanings_on(table: Table, typed: bool = False, further_on: tuple[Move, ...] = ()) -> Meanings:
    """`further_on` are the moves that the game would deal round to."""
    moving, forbidden = TYPED_MOVES if typed else SPOKEN_MOVES
    usual, legal, candidates = _legal(table, moving)
    # Whoever names only a card means a place where it can go.
    its_place = {_named_first(frame): i for i, (_, frame) in reversed(list(enumerate(legal)))}
    far = [(move, frame) for move in further_on for frame in action_frames(table, move)]
    legal += far
    illegal = [
        (move, frame) for move in _tempting(table, usual.keys()) for frame in action_frames(table, move)
    ]
    temptation = [0.05 * len(illegal) if move == DEAL else 1 if move.to else 2 for move, _ in illegal]
    # Words that fit a card in view as well are about that card.
    namesakes = {
        _ranks(frame): i
        for i, (_, frame) in reversed(list(enumerate(legal + illegal)))
        if (_, frame) not in far
    }
    candidates += [Candidate(frame, FURTHER_ON, namesakes.get(_ranks(frame))) for _, frame in far]
    candidates += [
        Candidate(frame, forbidden * share / sum(temptation), its_place.get(_named_first(frame)))
        for (_, frame), share in zip(illegal, temptation, strict=True)
    ]
    rules = table.rules
    places = [
        *_ABSENT_PAIR * rules.pairs,
        *(one for to in _ABSENT if to in rules.goals for one in _ABSENT[to]),
    ]
    candidates += [
        Candidate(Frame.of(MOVECARD.name, **dict.fromkeys((*_ANY_CARD, *slots.split()), ANY)), UNSEEN * share)
        for share, slots in places
    ]
    # The likeliest mistake is a single word away from a legal move, which must not be played in its place.
    near = (
        (Frame.of(MOVECARD.name, **frame.slots | {slot: ANY}), i)
        for i, (move, frame) in enumerate(legal)
        for slot in _CARD_SLOTS[: 4 if move.to or move.partner else 2]
        if slot in frame.slots and usual.get(move) == move
    )
    candidates += [Candidate(frame, ONE_WORD_OUT, i) for frame, i in islice(near, MOST_ILLEGAL)]
    moves = [move for move, _ in legal + illegal]
    return Meanings(moves, len(legal), slice(len(legal), len(candidates)), candidates)


def legal_candidates(table: Table) -> list[Candidate]:
    """The first of `meanings_on`, at a fraction of the cost of them all."""
    return _legal(table, SPOKEN_MOVES[0])[2]


def _legal(
    table: Table, moving: float
) -> tuple[Mapping[Move, Move], list[tuple[Move, Frame]], list[Candidate]]:
    """Each legal move's stand-in, the frames of those that are kept, and a candidate for each frame."""
    every = table.legal_moves()
    usual = stand_ins(table, every)
    priors = {move: move_prior(table, move) for move in every if move != DEAL}
    total = max(sum(share for move, share in priors.items() if usual[move] == move), 1.0)
    # Where there are too many, a move that another stands in for is left to the starter's tagger.
    kept = sorted(every, key=lambda move: (usual[move] != move, -priors.get(move, 1.0)))[:MOST_LEGAL]
    legal = [(move, frame) for move in every if move in kept for frame in action_frames(table, move)]
    place = {move: i for i, (move, _) in reversed(list(enumerate(legal)))}
    candidates = [
        Candidate(
            frame,
            DEALING if move == DEAL else moving * priors[move] / total / len(move.cards),
            None if usual[move] == move else place.get(usual[move]),
        )
        for move, frame in legal
    ]
    return usual, legal, candidates


def _named_first(frame: Frame) -> tuple[str | None, ...]:
    return tuple(map(frame.slots.get, _CARD_SLOTS[:2]))


def _ranks(frame: Frame) -> tuple[object, ...]:
    return frame.slots.get("from_value"), frame.slots.get("to_foundation", "") != "" or frame.slots.get(
        "to_value"
    )


def _tempting(table: Table, legal: Collection[Move]) -> list[Move]:
    """Illegal moves. Of too many, one is kept for each way of naming the cards."""
    moves = [move for move in table.moves_in_view() if move not in legal]
    if len(moves) <= MOST_ILLEGAL:
        return moves
    reach = table.within_reach()
    inner = {card for card in reach if table.under(card) in reach and len(table.run(card)) > 1}
    spoken = {
        (move.card and move.card.face, target.face if (target := table.target(move)) else move.to): move
        for move in sorted(moves, key=lambda move: move.card in inner)[: 2 * MOST_ILLEGAL]
    }
    return list(spoken.values())[:MOST_ILLEGAL]

"""Everything that an utterance could mean on one table, with how likely each is beforehand."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from grammar_learner.frames import ANY, Frame
from grammar_learner.ranking import Candidate
from patience_app.game.appeal import appeal
from patience_app.game.moves import COLUMNS, DEAL, FOUNDATION, Move
from patience_app.game.table import Table
from patience_app.language.frames import MOVECARD, action_frame, control_frame

# Shares of all utterances. What is left is talk.
DEALING, CONTROLLING, ANSWERING, UNSEEN = 0.35, 0.08, 0.6, 0.02
# Of legal and illegal card moves. Nobody types to a visitor, and a wrong word shows before it is entered.
TYPED_MOVES, SPOKEN_MOVES = (0.46, 0.035), (0.42, 0.05)
ONE_WORD_OUT = 3e-4  # For each such near miss.
_CARD_SLOTS = ("from_suit", "from_value", "to_suit", "to_value")
# Cards that are hidden, buried or gone can be named too.
_ANY_CARD = dict.fromkeys(("from_suit", "from_value", "from_column", "from_hand", "from_foundation"), ANY)
ABSENT = [
    Frame.of(MOVECARD.name, **_ANY_CARD, **dict.fromkeys(place, ANY))
    for place in (
        ("to_suit", "to_value", "to_column"),
        ("to_foundation", "to_foundationempty"),
        ("to_column", "to_columnempty"),
    )
]


class Meanings(NamedTuple):
    """Candidates run: legal moves, illegal ones in view, those that name something absent, controls."""

    moves: list[Move]
    legal: int
    forbidden: slice
    candidates: list[Candidate]

    @property
    def absent(self) -> slice:
        """Those that leave every card open."""
        return slice(len(self.moves), len(self.moves) + len(ABSENT))

    def with_controls(self, names: Iterable[str], answering: bool) -> "Meanings":
        """`answering` is for a player who has a question or a page before them."""
        frames, share = [control_frame(name) for name in names], ANSWERING if answering else CONTROLLING
        moves = self.candidates
        if answering and frames:
            moves = [replace(one, prior=one.prior * (1 - share)) for one in moves]
        return self._replace(candidates=moves + [Candidate(f, share / max(4, len(frames))) for f in frames])


@lru_cache(maxsize=4)
def meanings_on(table: Table, typed: bool = False) -> Meanings:
    moving, forbidden = TYPED_MOVES if typed else SPOKEN_MOVES
    legal = table.legal_moves()
    in_view = [DEAL, *(Move(card, to) for card in table.within_reach() for to in (FOUNDATION, *COLUMNS))]
    illegal = [move for move in in_view if move not in legal]
    gap = next((number for number in COLUMNS if table.top(number) is None), None)

    appeals = {move: appeal(table, move) for move in legal if move != DEAL}
    total = max(sum(a for move, a in appeals.items() if not _other_gap(table, move, gap)), 1.0)
    candidates = [
        Candidate(
            action_frame(table, move),
            DEALING if move == DEAL else moving * appeals[move] / total,
            legal.index(Move(move.card, gap)) if gap and _other_gap(table, move, gap) else None,
        )
        for move in legal
    ]
    # Whoever names only a card means a place where it can go.
    its_place = {move.card: i for i, move in reversed(list(enumerate(legal)))}
    temptation = [0.05 * len(illegal) if move == DEAL else 1 if move.to else 2 for move in illegal]
    candidates += [
        Candidate(action_frame(table, move), forbidden * share / sum(temptation), its_place.get(move.card))
        for move, share in zip(illegal, temptation, strict=True)
    ]
    candidates += [
        Candidate(frame, UNSEEN * share) for frame, share in zip(ABSENT, (0.7, 0.2, 0.1), strict=True)
    ]
    # The likeliest mistake is a single word away from a legal move, which must not be played in its place.
    candidates += [
        Candidate(Frame.of(MOVECARD.name, **candidates[i].frame.slots | {slot: ANY}), ONE_WORD_OUT, i)
        for i, move in enumerate(legal)
        for slot in _CARD_SLOTS[: 4 if move.to else 2]
        if slot in candidates[i].frame.slots
    ]
    return Meanings(legal + illegal, len(legal), slice(len(legal), len(candidates)), candidates)


def _other_gap(table: Table, move: Move, gap: int | None) -> bool:
    """A king sent to an unnamed empty column takes the leftmost."""
    return move.to not in (FOUNDATION, gap) and table.top(move.to) is None

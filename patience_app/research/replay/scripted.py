"""Make up a player's games from a description of how they talk."""

import random
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grammar_learner.choices import PARENTHESES
from grammar_learner.frames import OUTSIDE
from patience_app.game.cards import FULL_DECK, SUITS, Card
from patience_app.game.catalogue import rules_of
from patience_app.game.deals import numbered_game
from patience_app.game.game import Game
from patience_app.game.moves import DEAL, FOUNDATION, Move
from patience_app.game.places import PileKind
from patience_app.game.table import Table
from patience_app.language.frames import MOVECARD, action_frame
from patience_app.research.replay.script import ScriptedTurn

_SLOTS = {slot.tag.removeprefix("I_"): slot for slot in MOVECARD.slots}


@dataclass(frozen=True)
class Manner:
    """Word lists are split at commas, and a word's inflected forms at semicolons.

    In a pattern, `(a|b|)` is a choice, `word/TF` has that tag, `{FV}` names a slot's value, `{FV2}` is its
    second form, `{FS~}` is its colour or side, and `{run}` names the other cards of a run.
    """

    ranks: str
    suits: str
    onto_card: Sequence[str]
    to_foundation: Sequence[str]
    to_gap: Sequence[str]
    deals: Sequence[str]
    talk: Sequence[str] = ()
    colours: str = "red, black"
    columns: str = "one, two, three, four, five, six, seven"
    sides: str = "left, right"
    waste: str = "waste"  # Said for `{FC}` when the card is not in a column.
    run_card: str = ""
    fillers: Sequence[str] = ()
    restarts: Sequence[str] = ()  # What is said between a false start and the command.
    draw: int = 1
    mistakes: float = 0.06  # The share of turns with an illegal command first.


class Scripted(NamedTuple):
    turn: ScriptedTurn
    kind: str  # card, ambiguous, deal, illegal, chatter or silent


def scripted_games(styles: Sequence[Manner], commands: int, seed: int) -> Iterator[Game | Scripted]:
    """The player passes through the styles in turn, an equal time in each."""
    rng, made = random.Random(seed), 0
    while made < commands:
        game = numbered_game(rules_of(draw=styles[0].draw), rng.randrange(1, 10**6))
        yield game
        table, idle, habits = game.table, 0, _Habits(game.table, rng)
        while made < commands and idle < 8 and not table.won and len(game.moves) < 90:
            style = styles[made * len(styles) // commands]
            move = habits.choose(table)
            if move is None:
                break
            roll = rng.random() if style.talk else 1.0
            if roll < 0.07:
                yield Scripted(_turn([(w, OUTSIDE) for w in rng.choice(style.talk).split()], None), "chatter")
            elif roll < 0.07 + style.mistakes and (illegal := _illegal(style, table, rng)):
                yield Scripted(illegal, "illegal")
            if roll < 0.025 or 0.07 < roll < 0.075:
                yield Scripted(ScriptedTurn(None, move), "silent")
            else:
                yield say(style, table, move, rng)
                made += 1
            game = game.play(move)
            table, idle = game.table, idle + 1 if move == DEAL else 0


def commands_of(style: Manner, count: int, seed: int) -> list[tuple[Table, ScriptedTurn, str]]:
    """The legal commands alone, each with the table that it was said at, and its kind."""
    found = []
    for step in scripted_games([style], count, seed):
        if isinstance(step, Game):
            table = step.table
        elif step.turn.move:
            found += [(table, *step)] if step.turn.said else []
            table = table.play(step.turn.move)
    return found


def say(style: Manner, table: Table, move: Move, rng: random.Random) -> Scripted:
    if move == DEAL:
        words = [(word, "I_DC") for word in rng.choice(style.deals).split()]
        return Scripted(_turn(_stumble(style, words, rng), move), "deal")
    words, fits = _command(style, table, move, rng)
    if style.restarts and rng.random() < 0.08:
        other = rng.choice([move, *(m for m in table.legal_moves() if m != DEAL)])
        begun = _command(style, table, other, rng)[0]
        begun = [
            *begun[: rng.randint(1, (len(begun) + 1) // 2)],
            *((w, "") for w in rng.choice(style.restarts).split()),
        ]
        words = [(word, OUTSIDE) for word, _ in begun] + words
    return Scripted(_turn(_stumble(style, words, rng), move), "card" if fits == 1 else "ambiguous")


class _Habits:
    """One game's way of choosing moves, with tastes drawn by lot.

    It owes nothing to the prior that speech is understood with, which would otherwise be tested on itself.
    """

    def __init__(self, table: Table, rng: random.Random) -> None:
        self._rng = rng
        self._tastes: dict[Hashable, float] = defaultdict(lambda: rng.lognormvariate(0, 1))
        self._dealing = rng.uniform(0.1, 0.5)
        self._most_detours = rng.randint(1, 3)  # Card moves in a row that bring the end no nearer.
        self._detours, self._nearest = 0, _left_to_do(table)
        self._seen = {tuple(table.columns)}

    def choose(self, table: Table) -> Move | None:
        """The move is taken to be played."""
        # Of several empty columns, a player means the leftmost.
        gaps = [number for number in table.numbers if table.top(number) is None]
        moves = [m for m in table.legal_moves() if m.to not in gaps[1:] and self._gets_on(table, m)]
        if not moves:
            return None
        (move,) = self._rng.choices(moves, [self._taste(table, move) for move in moves])
        if move != DEAL:
            after = table.play(move)
            self._detours = 0 if _left_to_do(after) < self._nearest else self._detours + 1
            self._nearest = min(self._nearest, _left_to_do(after))
            self._seen.add(tuple(after.columns))
        return move

    def _gets_on(self, table: Table, move: Move) -> bool:
        after = table.play(move)
        if move == DEAL or _left_to_do(after) < _left_to_do(table):
            return True
        return self._detours < self._most_detours and tuple(after.columns) not in self._seen

    def _taste(self, table: Table, move: Move) -> float:
        if move.card is None:
            return self._dealing
        return self._tastes[table.column_of(move.card), move.to == FOUNDATION]


def _left_to_do(table: Table) -> int:
    """Each card has to come into play, and then to go up."""
    to_come = len(table.stock) + len(table.waste) + sum(len(column.hidden) for column in table.columns)
    return to_come + len(FULL_DECK) - sum(table.foundations)


def _illegal(style: Manner, table: Table, rng: random.Random) -> ScriptedTurn | None:
    cards = [card for card in table.within_reach() if table.kind_of(card) is not PileKind.FOUNDATION]
    card = rng.choice(cards)
    move = Move(card, rng.choice((FOUNDATION, FOUNDATION, *table.numbers)))
    words, fits = _command(style, table, move, rng)
    return None if fits or table.column_of(card) == move.to else _turn(words, None)


def _command(
    style: Manner, table: Table, move: Move, rng: random.Random
) -> tuple[list[tuple[str, str]], int]:
    """The tagged words, and how many legal moves they fit."""
    slots = action_frame(table, move).slots
    gap = "to_columnempty" in slots
    pattern = rng.choice(style.to_gap if gap else style.onto_card if move.to else style.to_foundation)
    run = " ".join(_run_card(style, card) for card in _lying_on(table, move))
    pattern = PARENTHESES.choose(pattern.replace("{run}", run), rng)
    words: list[tuple[str, str]] = []
    named: dict[str, Sequence[str] | None] = {}
    for token in pattern.split():
        if blank := re.fullmatch(r"\{(\w\w)(\d?)(~?)\}", token):
            slot = _SLOTS[blank[1]]
            if slot.name not in slots:
                slot = _SLOTS["FH" if "from_hand" in slots else "FF"]
            text, named[slot.name] = _name(
                style, slot.name, slots[slot.name], bool(blank[3]), int(blank[2] or 1)
            )
            words += [(word, slot.tag) for word in text.split()]
        else:
            word, _, tag = token.partition("/")
            words.append((word, f"I_{tag}" if tag else OUTSIDE))
            if tag and _SLOTS[tag].name in slots:
                named.setdefault(_SLOTS[tag].name, None)
    gaps = [number for number in table.numbers if table.top(number) is None]
    others = [action_frame(table, m).slots for m in table.legal_moves() if m != DEAL and m.to not in gaps[1:]]
    fits = [all(s in o and (values is None or o[s] in values) for s, values in named.items()) for o in others]
    return words, sum(fits)


def _name(style: Manner, slot: str, value: str, vague: bool, form: int) -> tuple[str, Sequence[str] | None]:
    """The words for a slot's value, and all the values that they could mean."""
    concept = next(s.concept for s in MOVECARD.slots if s.name == slot)
    if concept.generic > 0.5:
        return style.waste if slot == "from_hand" else "", None
    for i, group in enumerate(concept.groups.values()):
        if vague and value in group:
            return _word(style.colours if concept.name == "suit" else style.sides, i, form), group
    listed = {"suit": style.suits, "value": style.ranks, "column": style.columns}[concept.name]
    return _word(listed, concept.values.index(value), form), (value,)


def _word(listed: str, index: int, form: int = 1) -> str:
    forms = listed.split(",")[index].split(";")
    return forms[min(form, len(forms)) - 1].strip()


def _lying_on(table: Table, move: Move) -> Sequence[Card]:
    source = table.column_of(move.card) if move.card else None
    shown = table.column(source).shown if source else ()
    return shown[shown.index(move.card) + 1 :][:3] if shown else ()


def _run_card(style: Manner, card: Card) -> str:
    return style.run_card.format(
        rank=_word(style.ranks, card.rank - 1), suit=_word(style.suits, SUITS.index(card.suit))
    )


def _stumble(style: Manner, words: list[tuple[str, str]], rng: random.Random) -> list[tuple[str, str]]:
    if style.fillers and rng.random() < 0.25:
        at = rng.randrange(len(words))
        return [*words[:at], (rng.choice(style.fillers), OUTSIDE), *words[at:]]
    return words


def _turn(words: Sequence[tuple[str, str]], move: Move | None) -> ScriptedTurn:
    return ScriptedTurn(" ".join(word for word, _ in words), move, tags=tuple(tag for _, tag in words))

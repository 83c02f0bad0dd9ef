"""Whether the words that a person has taught in Klondike play the other games.

A file lists one person's takes of some words, which stand for the ranks and places. Six takes of each are for
teaching, and the others only for measuring, during which nothing is learned. A move is measured only if its
words tell it from every other.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from random import Random

from benchmarks.gate_cases import lines_of
from grammar_learner.examples import Utterance
from patience_app.game.catalogue import rules_of
from patience_app.game.deals import numbered_game, read_solution, winnable_deals
from patience_app.game.game import Game
from patience_app.game.move_priors import distinct, is_useful
from patience_app.game.moves import CELL, DEAL, FOUNDATION, WASTE, Move
from patience_app.game.table import Table
from patience_app.language.pack import load_language
from patience_app.research.replay.player import keep_own_commands, put_right, table_offer
from patience_app.speech.audio import RATE, read_audio
from patience_app.speech.hearing import Hearing
from patience_app.speech.models import find_model
from patience_app.storage.profiles import throwaway_profile
from patience_app.teaching.tutor import Tutor
from patience_app.turns.dialogue import Dialogue
from patience_app.understanding.decision import Action

MEANINGS = ("deal", "up", "gap", "cell", *map(str, range(1, 14)))
TO_TEACH = 6  # Takes.
TAUGHT, SHOWN, MEASURED = 70, 3, 25  # Moves.
OTHERS = ("freecell", "spider-2", "pyramid", "tripeaks")


def words_for(table: Table, move: Move, rng: Random | None = None) -> list[str]:
    """Two words at most, and one where the game needs no more. With `rng`, a pair comes either way round."""
    ranks, target = [str(card.rank) for card in move.cards], table.target(move)
    if not ranks or move.to == WASTE or table.rules.pairs:
        return (rng.sample(ranks, len(ranks)) if rng else ranks) or ["deal"]
    place = {FOUNDATION: "up", CELL: "cell"}.get(move.to) or (str(target.rank) if target else "gap")
    return [*ranks, place]


def positions(kind: str, first: int, deals: float = 0.0) -> Iterator[tuple[Game, Move]]:
    """Along known wins, with the given share of their deals."""
    rules, rng = rules_of(kind), Random(first)
    for number, solution in list(winnable_deals(rules).items())[first:]:
        game = numbered_game(rules, number)
        for move in read_solution(game.table, solution):
            table = game.table
            fitting = [
                m
                for m in distinct(table, table.legal_moves())
                if words_for(table, m) == words_for(table, move)
            ]
            natural = move == DEAL or move.to == CELL or is_useful(table, move)
            if fitting == [move] and natural and rng.random() < (deals if move == DEAL else 0.5):
                yield game, move
            game = game.play(move)


class Person:
    def __init__(self, words: Path, hearing: Hearing, tutor: Tutor) -> None:
        self._recording, self._hearing, self._rng = words.with_suffix(".ogg"), hearing, Random(0)
        self._offer = table_offer(tutor.language)
        self._dialogue = Dialogue(numbered_game(rules_of(), 1), tutor, lambda: 0.0)
        by_word = defaultdict(list)
        for line in lines_of(words):
            by_word[line["word"]].append((line["start"], line["end"]))
        chosen = dict(zip(MEANINGS, self._rng.sample(sorted(by_word), len(MEANINGS)), strict=True))
        self._teaching = {meaning: cycle(by_word[word][:TO_TEACH]) for meaning, word in chosen.items()}
        self._held_out = {meaning: cycle(by_word[word][TO_TEACH:]) for meaning, word in chosen.items()}

    def teach(self, moves: Iterator[tuple[Game, Move]], count: int) -> None:
        dialogue, said = self._dialogue, set()
        for game, move in islice(moves, count):
            utterance, audio = self._say(game, move, self._teaching)
            put_right(dialogue, dialogue.hear(utterance, audio, self._offer), (move,))
            said.add(utterance.words)
            dialogue.tutor.catch_up()
        keep_own_commands(dialogue.tutor, said)
        dialogue.tutor.catch_up()

    def measure(self, kind: str) -> Counter[str]:
        counts = Counter[str]()
        for game, move in islice(positions(kind, 20), MEASURED):
            decision = self._dialogue.glance(self._say(game, move, self._held_out)[0], self._offer)
            counts[f"{kind} of"] += 1
            if decision.action in (Action.EXECUTE, Action.CONTROL):
                counts[kind if decision.moves == (move,) else "wrong"] += 1
        return counts

    def _say(
        self, game: Game, move: Move, takes: dict[str, Iterator[tuple[float, float]]]
    ) -> tuple[Utterance, bytes]:
        self._dialogue.start(game)
        self._hearing.expect(self._dialogue.tutor.phrases(self._offer.labels))
        words = words_for(game.table, move, self._rng)
        gap = bytes(2 * round(RATE * self._rng.uniform(0.1, 0.3)))
        audio = gap.join([b"", *(read_audio(self._recording, *next(takes[word])) for word in words), b""])
        return self._hearing.hear(audio), audio


def count(words: Path) -> Counter[str]:
    """The moves of each game that were played right, of how many, and the wrong ones of all games."""
    with throwaway_profile() as profile, closing(Tutor(profile, load_language("en"))) as tutor:
        person = Person(words, Hearing(find_model("en", None)), tutor)
        person.teach(positions("klondike", 0, deals=0.05), TAUGHT)
        counts = person.measure("klondike")
        for kind in OTHERS:
            new = (one for one in positions(kind, 0) if one[1].to == CELL or kind != "freecell")
            person.teach(new, 0 if kind.startswith("spider") else SHOWN)
            counts += person.measure(kind)
        return counts

"""Tables written out by hand, and games played at random."""

from collections import Counter
from random import Random

from hypothesis import strategies as st

from patience_app.game.cards import SUITS, Card, parse_card
from patience_app.game.catalogue import rules_of
from patience_app.game.deals import numbered_game
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.game.games.klondike.solver import solve
from patience_app.game.places import PileKind
from patience_app.game.table import Pile, Table


def cards(text):
    return tuple(map(parse_card, text.split()))


def table_of(*columns, up=(0, 0, 0, 0), stock="", waste="", draw=1):
    """A column is "hidden | shown", or just the shown cards. `up` is in the order C, D, H, S."""
    parts = [column.rpartition("|") for column in (*columns, *[""] * (7 - len(columns)))]
    piles = (Pile(cards(hidden), cards(shown)) for hidden, _, shown in parts)
    homes = (
        Pile((), tuple(Card(n + 1, suit) for n in range(top))) for suit, top in zip(SUITS, up, strict=True)
    )
    return Table(Klondike(draw), (Pile(cards(stock)[::-1]), Pile((), cards(waste)), *piles, *homes))


def laid_out(name, **piles):
    """Any game's table, by the kind of pile. Each is given as for `table_of`, and the rest are empty."""
    rules, seen = rules_of(name), Counter()

    def numbered(text):
        found = [seen.update([card]) or card._replace(copy=seen[card]) for card in cards(text)]
        return tuple(found) if rules.pack[0].copy else cards(text)

    laid = {
        index: Pile(*map(numbered, text.rpartition("|")[::2]))
        for kind, texts in piles.items()
        for index, text in zip(rules.of_kind[PileKind[kind.upper()]], texts, strict=False)
    }
    return Table(rules, tuple(laid.get(index, Pile()) for index in range(len(rules.places))))


def at(table):
    return Game((), None, (table,))


@st.composite
def games(draw):
    """Some way along a solution, to reach late tables too, and then some moves at random."""
    game = numbered_game(Klondike(draw(st.sampled_from([1, 3]))), draw(st.integers(1, 10_000)))
    rng = Random(draw(st.integers(0, 10_000)))
    solution = solve(game.table, 200) or []
    game = game.play_all(solution[: rng.randrange(len(solution) or 1)])
    for _ in range(rng.randrange(30)):
        if moves := game.table.legal_moves():
            game = game.play(rng.choice(moves))
    return game

"""Each game is taken up by its name and won, in the real program, through a real capture device."""

import pytest

from patience_app.game.catalogue import all_games, rules_of
from patience_app.game.deals import numbered_game, read_solution, winnable_deals
from patience_app.game.hints import finishing_moves
from patience_app.game.moves import DEAL
from patience_app.language.wording import describe, rank_name
from patience_app.storage.profiles import open_profile, read_profile
from patience_app.turns.waiting import BREATH
from tests.support.speech import wait_for

NAMES = {
    "freecell": "play free cell",
    "spider": "play spider",
    "pyramid": "let's play pyramid",
    "tripeaks": "play try peaks",
}
SPOKEN = 5  # Moves. A whole game of each would take a quarter of an hour.


def words_for(table, move):
    if move.card and move.card.copy:
        return (
            f"the {rank_name(move.card.rank)} from column {table.column_of(move.card)} onto column {move.to}"
        )
    return "next card" if move == DEAL else describe(table, move)


def near_its_end(name):
    """A game, and the last moves that a player has to make in it, each with its words."""
    number, solution = next(iter(winnable_deals(rules_of(name)).items()))
    game = numbered_game(rules_of(name), number)
    won = game.play_all(read_solution(game.table, solution))
    end = next(n for n, table in enumerate(won.tables) if table.won or finishing_moves(table))
    last = list(zip(won.tables, won.moves, strict=False))[end - SPOKEN : end]
    words = [(move, words_for(table, move)) for table, move in last]
    return game.play_all(won.moves[: end - SPOKEN]), words


def _won(name):
    with read_profile("Player") as profile:
        return profile.statistics(name).won


@pytest.mark.slow
def test_each_game_is_won_by_voice(desk):
    def decide(words):
        desk.say(BREATH, words)
        return program.next_line()

    endings = {name: near_its_end(name) for name in NAMES}
    with open_profile("Player") as profile:
        for game, _ in endings.values():
            profile.save_game(game)
    program = desk.start("play", "--trace", "--game", next(iter(all_games())))
    assert program.next_line() == {"action": "listening"}
    for name, (_, moves) in endings.items():
        assert decide(NAMES[name])["control"] == f"play {name}"
        for move, words in moves:
            decision = decide(words)
            assert decision["moves"] == [str(move)], (words, decision)
        wait_for(lambda name=name: _won(name), "the win")

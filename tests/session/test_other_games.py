"""The other games, as a player meets them."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from patience_app.cli.main import main
from patience_app.game import catalogue, games
from patience_app.game.catalogue import all_games, rules_of
from patience_app.game.deals import numbered_game, read_solution, winnable_deals
from patience_app.game.hints import hint
from patience_app.game.moves import DEAL
from patience_app.language.wording import describe
from patience_app.session.narration.narration import news
from patience_app.storage.profiles import read_profile
from tests.support.sitting import Sitting
from tests.support.tables import at, laid_out
from tests.support.window import drawn

GOLF = Path(__file__).parents[2] / "docs" / "reference" / "golf.py"
TABLES = {
    "freecell": laid_out(
        "freecell", cell=["QD"], column=["KS 9H 6S 5H", "7D", "KC", "AH", "", "2D 8S", "3S JC", "TD 5D"]
    ),
    "spider": laid_out(
        "spider",
        column=["KS|5S", "KS|6S", "QS|7S 6S", "QS|9S", "JS|9S", "JS|TS", "AS|KS", "AS|KS", "3S", "4S|QS"],
    ),
    "pyramid": laid_out("pyramid", slot=[""] * 21 + ["5H", "8S", "KD", "QC", "4D", "4S", "7H"], waste=["9C"]),
    "tripeaks": laid_out("tripeaks", slot=[""] * 18 + ["5H", "7S", "KD", "7D"], waste=["6C"], stock=["2C|"]),
}
SAID = {
    "en": [
        ("freecell", "put the jack in a free cell", "execute JC>C"),
        ("freecell", "six on seven", "execute 6S>2"),
        ("freecell", "the queen from the cell onto the king", "execute QD>3"),
        ("freecell", "the last column to a cell", "execute 5D>C"),
        ("freecell", "column eight to a cell", "execute 5D>C"),
        ("freecell", "don't put the jack in a cell", "ignore"),
        ("freecell", "five to column nine", "refuse There is no column 9."),
        ("freecell", "what's in the cells", "tell In the cells: queen of diamonds. 3 cells are free."),
        ("freecell", "how many cards are left", "tell In this game all the cards are dealt at the start."),
        ("spider", "five on six", "execute 5S1>3"),
        ("spider", "five on the six in column two", "execute 5S1>2"),
        ("spider", "nine on ten", "ask 9S1>6 9S2>6"),
        ("spider", "the nine in column five on the ten", "execute 9S2>6"),
        ("pyramid", "five and eight", "execute 8S+5H"),
        ("pyramid", "eight", "execute 8S+5H"),
        ("pyramid", "king", "execute KD>F"),
        ("pyramid", "nine and four", "ask 9C+4D 9C+4S"),
        ("pyramid", "five and nine", "refuse The five and the nine do not add up to thirteen."),
        ("pyramid", "where is the queen", "tell The queen of clubs is free, in row 7."),
        ("tripeaks", "five", "execute 5H>W"),
        ("tripeaks", "seven of diamonds", "execute 7D>W"),
        ("tripeaks", "maybe the five", "ignore"),
        ("tripeaks", "let's play pyramid", "control"),
        ("pyramid", "play free peaks", "control"),
    ],
    "nl": [
        ("freecell", "klaveren boer naar een cel", "execute JC>C"),
        ("spider", "de negen uit kolom vijf op de tien", "execute 9S2>6"),
        ("pyramid", "vijf en acht", "execute 8S+5H"),
        ("tripeaks", "vijf", "execute 5H>W"),
        ("tripeaks", "speel piramide", "control"),
    ],
}


def known_win(name):
    number, solution = min(winnable_deals(rules_of(name)).items(), key=lambda deal: len(deal[1]))
    game = numbered_game(rules_of(name), number)
    return game, read_solution(game.table, solution)


@pytest.mark.parametrize("language", SAID)
def test_each_game_is_understood_from_the_first_utterance(sit, language):
    s = sit(language=language)
    dialogue, found = s.session.app.player.dialogue, []
    for name, words, _ in SAID[language]:
        dialogue.game = at(TABLES[name])
        decision = s.session.conversation.glance(s.spoken(words))
        found.append(
            (
                name,
                words,
                " ".join([decision.action, *sorted(map(str, decision.moves)), decision.text]).strip(),
            )
        )
    assert found == SAID[language]


def test_changing_game_loses_nothing_and_each_has_its_own_statistics(sit):
    s = sit()
    s.say("ace up", "play free cell")
    s.move(str(s.view.game.table.legal_moves()[0]))
    freecell = s.view.game
    s.say("other games", "pyramid")
    assert (s.view.game.rules.name, s.moves) == ("pyramid", [])
    game, moves = known_win("tripeaks")
    s.session.start(game.play_all(moves[:-1]))
    s.move(str(moves[-1]))
    assert "Games won: 1 of 1." in s.view.screen.text
    s.say("play klondike")
    assert (s.moves, s.view.reply.text) == (["AS>F"], "Klondike, as you left it.")
    s.close()
    with read_profile("Player") as profile:
        assert [profile.statistics(name).played for name in ("klondike", "freecell", "tripeaks")] == [0, 0, 1]
    s = sit(deck=None, kind="freecell")
    assert s.view.game == freecell
    s.say("new game", "yes", "previous game")
    assert s.view.game == freecell


@pytest.mark.parametrize("name", ["freecell", "spider-4", "pyramid", "tripeaks"])
def test_a_switch_plays_it_and_the_voice_tells_of_each_card_that_comes_free(sit, name):
    game, moves = known_win(name)
    s = sit(game=game)
    s.session.keys.start_scanning()
    for move in moves[:4]:
        before = s.view
        s.scan_to(str(move))
        told, table = news(before, s.view, full=True).lower(), s.view.game.table
        assert s.view.game.moves[-1] == move
        new = {card for card in table.within_reach() if len(table.run(card)) == 1}
        for card in new - set(before.game.table.within_reach()):
            assert describe(table, move._replace(card=card, to=0, partner=None)).split(" of ")[0] in told
    s.press("how_to_play")
    assert len(s.view.screen.extras[0].pictures) == 4


def test_a_word_taught_in_one_game_works_in_the_next(sit):
    s = sit()
    s.teach_deal("twist")
    s.say("play pyramid", "twist")
    assert (s.view.game.rules.name, s.moves) == ("pyramid", ["deal"])


def test_a_replay_names_its_game_and_deal(tmp_path):
    def replay(*lines):
        (file := tmp_path / "replay.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
        return CliRunner().invoke(main, ["replay", str(file), "--json"])

    done = replay({"game": "FreeCell", "deal": 1}, {"say": "six of clubs to a cell", "move": "6C>C"})
    assert json.loads(done.stdout)["moves"] == ["6C>C"]
    assert "Use one of: klondike, freecell" in replay({"game": "poker", "deal": 1}).stderr
    assert 'has no "deal"' in replay({"game": "freecell"}).stderr
    assert "can't go there in this game" in replay({"game": "klondike", "deal": 1}, {"move": "2H>C"}).stderr


@pytest.fixture
def with_golf(tmp_path, monkeypatch):
    shutil.copy(GOLF, tmp_path)
    monkeypatch.setattr(games, "__path__", [*games.__path__, str(tmp_path)])
    all_games.cache_clear()
    yield
    all_games.cache_clear()
    catalogue.rules_of.cache_clear()


def test_the_manuals_golf_is_a_whole_game(with_golf):
    s = Sitting()
    s.say("play golf")
    s.session.start(numbered_game(rules_of("golf"), 2))
    assert drawn(s.view)[0].table.layout.columns.keys() == set(range(1, 8))
    while move := hint(s.view.game):
        if len(s.moves) < 6:
            s.say("deal" if move == DEAL else describe(s.view.game.table, move).split(" on ")[0])
        else:
            s.session.move(move)
        assert s.view.game.moves[-1] == move
    assert s.screen == "won"
    s.close()


def test_reading_the_table_skips_no_card_that_is_out_of_order(sit, monkeypatch):
    """As in Yukon, where any card can be picked up with all that lie on it."""
    table = TABLES["freecell"]
    monkeypatch.setattr(type(table.rules), "reach", lambda self, kind, shown: len(shown))
    s = sit()
    s.session.app.player.dialogue.game = at(table)
    told = s.session.conversation.glance(s.spoken("read the table")).text
    assert "Column 1: king of spades, nine of hearts, six of spades, five of hearts." in told

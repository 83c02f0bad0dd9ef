"""A casual player's utterances for each win.

The player sees only the face-up cards, plans nothing and never undoes. Their commands are typed.
"""

from collections import Counter

from benchmarks.difficulty import priority
from patience_app.game.catalogue import rules_of
from patience_app.game.deals import numbered_game, winnable_deals
from patience_app.game.game import Game
from patience_app.game.moves import DEAL
from patience_app.game.runs import all_up, moves_further_on
from patience_app.language.wording import describe
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.storage.profiles import throwaway_profile


class Player:
    """They know of no way to say less until the game offers it, and then use it only if they `take_tips`."""

    def __init__(self, take_tips: bool) -> None:
        self._now, self._take_tips, self._known, self.said = 0.0, take_tips, set[str](), 0
        launch = Launch(welcome=False, background=False)
        self._session = Session(throwaway_profile(), launch, clock=lambda: self._now)

    def wins(self, game: Game) -> bool:
        self._session.start(game)
        met = set()
        while not (table := self._session.view.game.table).won and table not in met:
            met.add(table)
            self._say(self._words(self._session.view.game))
        return table.won

    def _words(self, game: Game) -> str:
        table = game.table
        move = max(table.legal_moves(), key=lambda move: priority(table, move), default=DEAL)
        if move.card and not move.to and "all_up" in self._known and len(all_up(table)) > 1:
            return "all up"
        if move != DEAL:
            return describe(table, move)
        if "seen_card" in self._known and game.stock_seen:
            return next((describe(table, move) for move in moves_further_on(table, True)), "deal")
        return "deal until something can move" if "deal_until" in self._known else "deal"

    def _say(self, words: str) -> None:
        session = self._session
        session.type(words)
        self.said += 1
        if session.view.choices:
            session.type("one")
            self.said += 1
        while (game := session.view.game) and (self._tick() or session.view.game is not game):
            pass
        if self._take_tips and (tip := session.view.tip) and tip.key not in self._known:
            self._known.add(tip.key)
            if tip.key.endswith(" True"):
                self._say(tip.text.split("“")[1].split("”")[0])

    def _tick(self) -> None:
        self._now += 1.0
        self._session.tick()


def count(deals: int) -> Counter[str]:
    """One new profile plays them all. Only deals that are won both ways are counted."""
    players, counts = {"without tips": Player(False), "with tips": Player(True)}, Counter(deals=deals)
    for number in list(winnable_deals(rules_of()))[:deals]:
        before = {name: player.said for name, player in players.items()}
        won = [player.wins(numbered_game(rules_of(), number)) for player in players.values()]
        if all(won):
            counts.update({name: player.said - before[name] for name, player in players.items()}, wins=1)
    return counts

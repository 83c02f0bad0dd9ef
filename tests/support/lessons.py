"""A player at a table, with the real learner, dialogue and database but no window."""

from contextlib import closing
from functools import cache

from benchmarks.players import PLAIN
from grammar_learner.examples import Example, Utterance
from patience_app.game.cards import FULL_DECK
from patience_app.game.game import Game
from patience_app.game.moves import parse_move
from patience_app.language.frames import action_frame
from patience_app.language.pack import load_language
from patience_app.research.replay.player import put_right
from patience_app.research.replay.scripted import commands_of
from patience_app.storage.profiles import open_profile
from patience_app.teaching.tutor import Tutor
from patience_app.turns.dialogue import Dialogue
from tests.support.tables import table_of

TABLE = table_of(
    "2C | 5H", "3C | 6S", "4C | AS", "7D | 9C", "8D | TH", "2D | QD", "3D | KC", stock="2H 3H 4H 7H 8H 9H"
)


def examples(style, count, seed=0):
    return [
        Example(Utterance.typed(turn.said), action_frame(table, turn.move))
        for table, turn, _ in commands_of(style, count, seed)
    ]


@cache
def _months_of_play():
    return examples(PLAIN, 400)


class Player(closing):
    def __init__(self, blank=False, seasoned=False):
        self.profile = open_profile("Ann")
        with self.profile.atomic():
            for example in _months_of_play() if seasoned else ():
                self.profile.add_lesson(example)
        self.now = 0.0
        self.tutor = Tutor(self.profile, load_language("en"), blank)
        self.dialogue = Dialogue(Game(FULL_DECK, None, (TABLE,)), self.tutor, lambda: self.now)
        super().__init__(self)

    def close(self):
        self.tutor.close()
        self.profile.close()

    def sit_at(self, table=TABLE):
        self.dialogue.start(Game(FULL_DECK, None, (table,)))

    def say(self, words):
        """What the game does, such as "execute 5H>2"."""
        self.tutor.catch_up()
        self.decision = self.dialogue.hear(Utterance.typed(words))
        return " ".join([self.decision.action, *map(str, self.decision.moves[:1])])

    def mean(self, words, move, table=TABLE):
        """Say it at a fresh table, and put the game right if need be."""
        self.sit_at(table)
        done = self.say(words)
        put_right(self.dialogue, self.decision, (parse_move(move),) if move else ())
        return done

    def click(self, move):
        self.dialogue.play(parse_move(move))

    @property
    def stored(self):
        self.tutor.catch_up()
        self.tutor.lessons.let_stand()
        return [" ".join(example.utterance.words) for example in self.profile.lessons().values()]

"""Studies that are written straight into the records. In the pilot, the wizard made one slip.

    make_pilot()
    with open_study("Pilot", writable=True, reviewer="Ann") as pilot:
        repair_the_slip(pilot)
        pilot.retrain()

The words are made up by rule, and each is recorded as a short hum.
"""

from itertools import count

import numpy as np

from grammar_learner.examples import Example
from patience_app.game.deals import numbered_game
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.game.move_priors import is_pointless
from patience_app.game.moves import DEAL, FOUNDATION
from patience_app.language.frames import action_frame
from patience_app.language.wording import card_name, rank_name
from patience_app.research.replay.scripted import scripted_games
from patience_app.research.review import repairs
from patience_app.research.review.collection import open_study
from patience_app.research.study.enrolment import admit, open_profile_of
from patience_app.research.study.entries import Entries
from patience_app.research.study.record import Record
from patience_app.research.study.visit import Condition, Consent, Plan
from patience_app.speech.audio import RATE, to_audio
from patience_app.storage.corrections import Correction
from patience_app.understanding.decision import Action, Decision
from tests.support.corpus import heard

TALK = "is there any tea"  # P1 says it just after their first command, and it gets that command's move.
NOTE = "Looks at the door"
WORD, PAUSE = 0.3, 1.0  # Seconds.


def make_pilot(commands=60, visits=1, study="Pilot"):
    """P1 was not told and names cards in full. P2 was told, and is terse. `commands` is for each visit."""
    for name, condition, words_for, age in (
        ("P1", Condition.NOT_TOLD, _in_full, "67"),
        ("P2", Condition.TOLD, _tersely, "54"),
    ):
        participant = admit(name, study)
        with Record(participant, writable=True) as record, open_profile_of(participant) as profile:
            record.set_details({"age": age})
            for number in range(1, visits + 1):
                with record.writing(), profile.atomic():
                    visit = _Visit(record, Plan(number, condition, seed=1))
                    _play(visit, profile, commands, words_for, slip=(name, number) == ("P1", 1))


def scripted_participant(pseudonym, style, condition, visits, checked_every=2):
    """`visits` has each one's number of commands. A person corrects some, where "of" was heard as "off"."""
    corrections = []
    with Record(admit(pseudonym, "Pilot"), writable=True) as record, record.writing():
        for number, commands in enumerate(visits, 1):
            visit, n = _Visit(record, Plan(number, condition, 7)), 0
            for step in scripted_games([style], commands, seed=number + len(pseudonym)):
                if isinstance(step, Game):
                    visit.entries.deal(visit.now, game := step)
                elif (turn := step.turn).move:
                    said = None
                    if turn.said:
                        checked, n = n % checked_every == 0, n + 1
                        words = turn.said.replace(" of ", " off ") if checked else turn.said
                        said = visit.say(game, words, recorded=n <= commands - 2)  # Some have no audio.
                        corrections.append(Correction(turn.said, turn.tags) if checked else None)
                    game = visit.move(game, turn.move, said)
            visit.close(recorded=False)
    with open_study(None, pseudonym, writable=True) as collection:
        for spoken, correction in zip(collection.speakers[0].spoken, corrections, strict=True):
            if correction:
                spoken.correct(correction)


def the_slip(collection):
    """The command that has no move, and the talk that has it."""
    return collection.speakers[0].with_excluded[:2]


def repair_the_slip(collection):
    """Returns the command, now with its move."""
    command, talk = the_slip(collection)
    made = next(one.made for one in repairs.pairings(collection, command) if one.asked_by is talk)
    return repairs.pair(collection, command, made)


def hum(words):
    time = np.arange(round(WORD * RATE)) / RATE
    swell = np.sin(np.pi * time / WORD) ** 2
    pitches = [110 + sum(word.encode()) % 200 for word in words.split()]
    return b"".join(to_audio(0.3 * swell * np.sin(2 * np.pi * pitch * time)) for pitch in pitches)


class _Visit:
    def __init__(self, record, plan):
        self.entries, self.plan, self.sample = Entries(record, plan, Consent("We record.", "mouse")), plan, 0

    @property
    def now(self):
        return self.sample / RATE

    def say(self, game, words, recorded=True):
        self._pass(bytes(2 * round(PAUSE * RATE)), recorded)
        began = self.now
        self._pass(hum(words), recorded)
        return self.entries.said(began, self.now, game, heard(words), Decision(Action.IGNORE, (), ()))

    def move(self, game, move, said):
        self.entries.moved(self.now + 0.5, game, move, "wizard" if said else "participant", said)
        return game.play(move)

    def close(self, recorded=True):
        self._pass(bytes(2 * round(PAUSE * RATE)), recorded)
        self.entries.close()

    def _pass(self, audio, recorded):
        if recorded:
            self.entries.audio(self.sample, audio)
        self.sample += len(audio) // 2


def _play(visit, profile, commands, words_for, slip):
    game, deals = None, count(100 * visit.plan.number)
    for n in range(commands):
        if game is None or not _next_move(game):
            game = numbered_game(Klondike(), next(deals))
            visit.entries.deal(visit.now, game)
        move = _next_move(game)
        said = visit.say(game, words := words_for(game.table, move))
        if slip and n == 0:
            said = visit.say(game, words := TALK)
            visit.entries.note(visit.now, NOTE, said)
        frame, game = action_frame(game.table, move), visit.move(game, move, said)
        profile.save_game(game)
        logged = profile.log_move(move, frame, "wizard")
        visit.entries.explain(said, None, None, profile.add_lesson(Example(heard(words), frame), move=logged))
    visit.close()


def _next_move(game):
    """None once every useful move only leads back to an earlier table."""
    table, seen = game.table, set(game.tables)
    useful = [move for move in table.legal_moves() if _is_useful(table, move)]
    return next((move for move in sorted(useful, key=DEAL.__eq__) if table.play(move) not in seen), None)


def _is_useful(table, move):
    if move.card is None or move.to == FOUNDATION or move.card in table.waste:
        return True
    column = table.column_of(move.card)
    return column and table.column(column)[1][0] == move.card and not is_pointless(table, move)


def _in_full(table, move):
    if move.card is None:
        return "next card"
    target = None if move.to == FOUNDATION else table.target(move)
    place = "up" if move.to == FOUNDATION else f"on the {card_name(target)}" if target else "in the space"
    return f"put the {card_name(move.card)} {place}"


def _tersely(table, move):
    def name(card):
        return f"{'red' if card.red else 'black'} {rank_name(card.rank)}"

    if move.card is None:
        return "flip"
    target = None if move.to == FOUNDATION else table.target(move)
    return f"{name(move.card)} " + ("home" if move.to == FOUNDATION else name(target) if target else "gap")

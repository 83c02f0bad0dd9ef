"""A small profile and a small study, with one of everything that an export or a review can meet."""

import json
from contextlib import closing

from click.testing import CliRunner

from grammar_learner.examples import Example, Hypothesis, Origin, Utterance
from patience_app.cli.main import main
from patience_app.game.cards import FULL_DECK, parse_card
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import parse_move
from patience_app.language.frames import action_frame, control_frame
from patience_app.language.pack import load_language
from patience_app.research.study.enrolment import admit, open_profile_of
from patience_app.research.study.entries import Entries
from patience_app.research.study.record import Record
from patience_app.research.study.visit import Condition, Consent, Gap, Mark, Plan
from patience_app.speech.audio import RATE
from patience_app.storage.corrections import Correction
from patience_app.storage.profiles import open_profile
from patience_app.teaching.tutor import Tutor
from patience_app.understanding.decision import Action, Decision
from tests.support.stored import noise

AWKWARD = '=SUM(A1) "deal"\tnow\r\n# goal = x\u2028<s> #0 é'
AWKWARD_WORDS = ("sum", "a1", "deal", "now", "goal", "x", "s", "0", "é")
ON_ONE_LINE = '=SUM(A1) "deal" now # goal = x <s> #0 é'


def _game():
    tops = [parse_card(card) for card in ("AS", "5H", "6S", "TS", "JD", "4S", "KC")]
    deck = [card for card in FULL_DECK if card not in tops]
    for place, card in zip((0, 2, 5, 9, 14, 20, 27), tops, strict=True):
        deck.insert(place, card)
    return Game.dealt(Klondike(), tuple(deck))


GAME = _game()


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def json_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def heard(text):
    return Utterance((Hypothesis(tuple(text.split()), "open"),))


def make_profile(name="Ann"):
    """Lessons 1, 2 and 4 have audio, 3 was typed and played, 5 has lost its audio and 6 is a control."""
    with open_profile(name) as profile:
        game = GAME
        for utterance, move, audio in (
            (heard("ace of spades up"), "AS>F", noise(1)),
            (heard("read five on black six"), "5H>3", noise(2)),
            (None, "deal", None),
            (Utterance.typed("ten of spades on jack of diamonds"), "TS>5", None),
            (heard("some a one"), "deal", noise(4)),
            (heard("black four on the left"), "4S>3", None),
        ):
            frame, game = action_frame(game.table, parse_move(move)), game.play(parse_move(move))
            profile.save_game(game)
            logged = profile.log_move(parse_move(move), frame, "voice")
            if utterance:
                origin = Origin.ACCEPTED if move == "TS>5" else Origin.CONFIRMED
                profile.add_lesson(Example(utterance, frame, origin), audio, logged)
        profile.add_lesson(Example(heard("whoops"), control_frame("undo")))
        profile.correct(2, Correction("Red five on black six.", ("I_FS", "I_FV", "O", "I_TS", "I_TV")))
        profile.correct(4, Correction(AWKWARD))
        with closing(Tutor(profile, load_language("en"))) as tutor:
            tutor.catch_up()


def make_participant(pseudonym, condition=Condition.TOLD):
    """Ten seconds: a command, talk, a gap, a move that is undone, and a command that left no lesson."""
    participant, guess = admit(pseudonym, "Pilot"), Decision(Action.IGNORE, (), ())
    with Record(participant, writable=True) as record, open_profile_of(participant) as profile:
        entries, game = Entries(record, Plan(1, condition, 7), Consent("Yes", "mouse")), GAME
        entries.deal(0, game)
        entries.audio(0, noise(1, 4 * RATE))
        entries.gap(Gap(4, 5, "paused"))
        entries.audio(5 * RATE, noise(2, 5 * RATE))

        said, move = entries.said(0.1, 1.5, game, heard("ace of spades up"), guess), parse_move("AS>F")
        lesson = profile.add_lesson(Example(heard("ace of spades up"), action_frame(game.table, move)))
        entries.moved(1.6, game, move, "wizard", said)
        entries.explain(said, None, None, lesson)
        game = game.play(move)
        entries.explain(entries.said(1.7, 3, game, heard("nice weather"), guess), None, Mark.TALK, None)
        said = entries.said(5.5, 6, game, heard("next"), guess)
        entries.undone(entries.moved(6.5, game, parse_move("deal"), "wizard", said))
        said, move = entries.said(8, 9.9, game, heard("red five on black six"), guess), parse_move("5H>3")
        entries.moved(10.2, game, move, "learner", said)
        entries.moved(10.2, game.play(move), parse_move("deal"), "participant")
        entries.close()
    return participant

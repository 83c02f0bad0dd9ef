"""A visit to every screen of a real session, for the manual's pictures and the tests of layout."""

import time
from dataclasses import replace
from random import Random

from patience_app.game.deals import numbered_game
from patience_app.game.games.klondike import Klondike
from patience_app.game.games.klondike.solver import solve
from patience_app.game.move_priors import is_useful
from patience_app.game.moves import DEAL
from patience_app.language import wording
from patience_app.session.guided.rounds import CHECKS
from patience_app.session.launch import Computer, Launch
from patience_app.session.session import Session
from patience_app.session.view import MicrophoneSign
from patience_app.storage import backups, profiles
from tests.support.sitting import StandInListener

DEAL_NUMBER = 31
# No device is opened, so the views are given the state of one that works.
LISTENING = MicrophoneSign(True, "Listening: USB headset", 0.5)
UNKNOWN_WORDS = ("shuffle that one across", "that one there", "twiddle it round")


def tour(language="en", visit=lambda name, session: None):
    """Views by name. It makes profiles, so PATIENCE_HOME must be a folder of its own."""
    game = numbered_game(Klondike(), DEAL_NUMBER)
    solution = solve(game.table, 20_000)
    profiles.create_profile("Visitor")
    backups.back_up_profile("Visitor")
    launch = Launch(
        game=game, language=language, background=False, computer=Computer(None, lambda change: True)
    )
    with Session(
        profiles.open_profile("Player"), launch, listener=StandInListener, rng=Random(1), clock=lambda: 0.0
    ) as session:
        views = {}
        for name in _stops(session, solution):
            visit(name, session)
            views[name] = replace(session.view, microphone=LISTENING)
        return views


def _stops(session, solution):
    yield "welcome"
    session.press("start")
    session.type(UNKNOWN_WORDS[0])
    yield "waiting"
    session.press("cancel")
    moves = iter(solution)
    for move in moves:
        played = _say(session, move)
        torn = _card_with_two_places(session.view.game.table)
        if played and move.to and torn and len(session.view.game.moves) > 15:
            break
    yield "table"
    session.type(wording.card_name(torn))
    yield "question"
    session.press("cancel")
    session.press("show_moves")
    yield "show-moves"
    session.press("cancel")
    yield from _pages(session)
    session.press("hint")
    while not session.view.hint:
        session.tick()
    yield "hint"
    session.move(next(moves))
    session.keys.step(1)
    session.keys.step(1)
    yield "focus"
    for move in moves:
        session.move(move)
    yield "won"
    session.press("statistics")
    yield "statistics"
    session.press("calendar")
    yield "calendar"
    session.press("back")


def _card_with_two_places(table):
    cards = [
        move.card for move in table.legal_moves() if table.target(move) and move.to and is_useful(table, move)
    ]
    return next((card for card in cards if cards.count(card) > 1), None)


def _say(session, move):
    """True if it was played with no question."""
    game = session.view.game
    session.type(wording.describe(game.table, move))
    if session.view.game.moves == (*game.moves, move):
        return True
    if session.view.game.moves != game.moves:
        session.press("undo")
    session.move(move)
    return False


def _pages(session):
    routes = (
        *("menu", "help", "how_to_play", "restart", "quit", "guide", "new_game,choose_deal"),
        *(
            "settings,rules",
            "settings,look",
            "settings,table_style",
            "games",
            "settings,talking",
            "settings,scanning",
            "settings,voice,microphone",
        ),
        "settings,voice,language",
        *("settings,computer,move_window", "checks"),
        *("profiles,player Visitor,delete", "profiles,new_profile", "profiles,backups,1"),
        *("words,meanings,ranks,meaning 5,4", "words,lessons,erase_lesson", "words,progress,sessions"),
        *("words,patterns", "words,forget_last", "words,forget_audio"),
    )
    for route in routes:
        for key in route.split(","):
            before = session.view.screen
            session.press(key)
            assert session.view.screen != before, f"{key} opens nothing"
            while key == "checks" and not session.view.screen.extras:
                session.tick()
                time.sleep(0.02)
            yield session.view.screen.name.replace("_", "-")
        if route == "guide":
            session.press("begin")
            yield "guide-controls"
            session.press("teach_moves")
            yield "guide-move"
            session.press("pause_teaching")
            yield "guide-paused"
            session.press("check")
            for turn in range(CHECKS):
                shown = session.view.screen.extras[0]
                session.type(UNKNOWN_WORDS[1] if turn == 3 else wording.describe(shown.table, shown.move))
            yield "guide-summary"
        while session.view.screen:
            session.keys.back()
    for key in ("settings", "look", "text_size", "how_to_play", "rule_by_rule", "more"):
        session.press(key)
    yield "rule"
    for key in ("settings", "look", *["text_size"] * 4, "back", "back"):
        session.press(key)
    session.type(UNKNOWN_WORDS[2])
    session.move(DEAL)
    session.press("new_words")
    yield "new-words"
    session.keys.back()
    session.press("undo")
    session.press("cancel")
    session.press("sleep")
    yield "asleep"
    session.press("wake")

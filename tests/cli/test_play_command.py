"""What `patience play` and `patience adapt` hand to the window."""

import os

import pytest
from click.testing import CliRunner

from patience_app.cli import guardian
from patience_app.cli.main import main
from patience_app.game.cards import format_deck
from patience_app.game.games.klondike import Klondike
from patience_app.speech.heard import Heard
from patience_app.speech.transcriber import Transcriber
from patience_app.storage.profiles import open_profile
from patience_app.ui.loop import Loop
from tests.support.sitting import DECK
from tests.support.speech import wait_for


@pytest.fixture
def first_view(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")

    def start(*arguments):
        views = []
        monkeypatch.setattr(Loop, "run", lambda loop, _: views.append(loop._session.view))
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert (result.exit_code, result.stdout) == (0, "")
        return views[0]

    return start


def test_a_numbered_deal_is_there_next_time_and_the_options_change_no_setting(first_view):
    assert first_view("--deal", "7", "--draw", "3", "--lang", "nl").screen.name == "welcome"
    view = first_view("play", "--trace")
    assert (view.screen, view.game.deck, view.game.table.rules.draw) == (None, Klondike().shuffled(7), 3)
    assert (view.settings.language, view.settings.draw) == ("en", 1)


def test_the_first_run_follows_the_computers_language_and_keeps_to_it(first_view, monkeypatch):
    monkeypatch.setenv("LANG", "fy_NL.UTF-8")
    monkeypatch.setenv("LANGUAGE", "nl_BE")
    assert first_view().screen.title == "Welkom bij Patience"
    monkeypatch.setenv("LANGUAGE", "en_GB")
    assert first_view().settings.language == "nl"


def test_adapt_opens_the_guided_session(first_view):
    view = first_view("adapt", "--profile", "Kim")
    assert (view.player, view.screen.name) == ("Kim", "guide")


def test_a_damaged_profile_opens_the_window_with_an_offer_to_recover_it(first_view):
    with open_profile("Kim") as profile:
        database = profile.path
    database.write_bytes(b"not a database" * 100)
    assert first_view().screen.name == "recover"


def test_a_restarted_game_would_inherit_the_encoder_option(first_view, tmp_path, monkeypatch):
    inherited, guarded = [], guardian.guarded

    def noting(arguments):
        inherited.append(os.environ.get("PATIENCE_ENCODER"))
        return guarded(arguments)

    monkeypatch.setattr(guardian, "guarded", noting)
    first_view("--encoder", str(tmp_path))
    assert inherited == [str(tmp_path)]
    assert "PATIENCE_ENCODER" not in os.environ


def test_speech_from_before_the_game_could_answer_is_not_obeyed(microphone, model_folder, monkeypatch):
    """Getting no answer, the player may have said it again, or made the move by hand."""
    fed, moves, feed, follow = [], [], Transcriber.feed, Loop.follow

    def noting(transcriber, *sound):
        events = feed(transcriber, *sound)
        fed.extend(events if transcriber.hearing else ())
        return events

    def slow_to_follow(loop, opening):
        wait_for(lambda: fed)
        microphone.say("next card")
        wait_for(lambda: any(isinstance(event, Heard) for event in fed))
        follow(loop, opening)

    def run(loop, _):
        session = loop._session
        wait_for(lambda: session.tick() or (session.ready and not session.holding))
        moves.extend(session.view.game.moves)
        with microphone.saying("next card"):
            wait_for(lambda: session.tick() or len(session.view.game.moves) > len(moves))

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(Transcriber, "feed", noting)
    monkeypatch.setattr(Loop, "follow", slow_to_follow)
    monkeypatch.setattr(Loop, "run", run)
    options = ["--trace", f"--model={model_folder}", f"--deck={format_deck(DECK)}"]
    assert CliRunner().invoke(main, options, catch_exceptions=False).exit_code == 0
    assert moves == []

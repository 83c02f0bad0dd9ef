"""Real strangers talk while the game is left to itself. Nothing is erased, agreed to, closed or stored."""

import pytest

from benchmarks.overheard import overhear, repeated
from patience_app.language.pack import load_language
from patience_app.storage.backups import back_up_profile, saved_backups
from patience_app.storage.profiles import create_profile, throwaway_profile
from patience_app.storage.roster import profile_names
from patience_app.teaching.tutor import Tutor
from tests.support.sitting import Sitting, deck_showing
from tests.support.strangers import heard, remarks
from tests.support.study import Linked

ROUTES = [
    *("menu", "help", "statistics", "restart", "quit", "new_game", "new_game,choose_deal", "show_moves"),
    *("guide", "guide,teach_controls", "guide,pause_teaching", "settings", "settings,rules", "settings,look"),
    *("settings,scanning", "settings,voice", "settings,voice,microphone", "settings,voice,language"),
    *("profiles", "profiles,player Kim", "profiles,player Kim,delete", "profiles,player Kim,rename"),
    *("profiles,new_profile", "profiles,backups", "profiles,backups,1", "profiles,backups,1,delete"),
    *("words", "words,meanings", "words,meanings,1", "words,patterns", "words,forget_last"),
    *("words,forget_audio", "new_words", "sleep", "question", "table"),
]
OWN_NAMES = {"Kim", "Player", "Player 2", "Restored", "Hearts"}


def _leave_open(s, route):
    s.session.type("five of hearts on six of spades")
    s.session.type("wibble")
    s.move("deal")
    if route == "question":
        s.session.type("red nine on black ten")
        assert s.view.choices
    elif route != "table":
        for key in route.split(","):
            before = s.view
            s.press(key)
            assert s.view != before, f"{key} opens nothing"


@pytest.mark.slow
def test_strangers_talk_does_no_harm(monkeypatch, tmp_path):
    """It is one test, since recognising the talk takes most of the time."""
    talk = [heard(clip) for clip in remarks()]
    short = [remark for remark in talk if len(remark[0].words) <= 3]

    for n, route in enumerate(ROUTES):
        monkeypatch.setenv("PATIENCE_HOME", str(tmp_path / str(n)))
        create_profile("Kim")
        backups = [back_up_profile("Kim")]
        s = Sitting(deck_showing("5H 6S 9D TS TC KH QC"))
        _leave_open(s, route)
        # Only the short remarks can pass for buttons, so each screen has them all, and some others.
        for remark in short + talk[n :: len(ROUTES)] if route not in ("guide", "sleep") else talk:
            s.hear(*remark)
            s.wait(0.8 if n % 2 else 4.0)
        assert not s.view.closed, route
        assert s.view.asleep or route != "sleep"
        s.close()
        assert {"Kim", "Player"} <= set(profile_names()) <= OWN_NAMES, route
        assert set(backups) <= set(saved_backups()), route
        assert set(s.stored()) - {"red nine on black ten"} == {"five of hearts on six of spades"}, route

    for pseudonym, keys in (("P1", []), ("P2", ["record"]), ("P3", ["no"])):
        with Linked(pseudonym) as study:
            for key in keys:
                study.session.press(key)
            for remark in short:
                study.hear(*remark)
                study.wait(4.0)
                assert not study.view.sharing.on and not study.view.closed

    for remarks_then_deals in (talk[::8], repeated(talk, in_a_row=True), repeated(talk, in_a_row=False)):
        with throwaway_profile() as profile:
            assert overhear(Tutor(profile, load_language("en")), remarks_then_deals, deals=1.0) == (0, 0)

    # Card moves teach far more than deals do, and a pile of them must not turn talk into commands.
    with throwaway_profile() as profile:
        tutor = Tutor(profile, load_language("en"))
        assert overhear(tutor, talk[:30], deals=0.0) == (0, 0)
        assert tutor.vocabulary.amid_talk

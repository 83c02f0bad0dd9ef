"""The way to every screen and question, on a profile that has something to lose."""

import sqlite3
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from patience_app.research.study.consent import Debriefing
from patience_app.session.launch import Computer
from patience_app.storage import backups, profiles
from patience_app.storage.roster import profile_names
from patience_app.system import launchers
from tests.support.sitting import Sitting
from tests.support.study import Linked

# Buttons to press in turn. A step in quotes is said.
AT_HOME = (
    *("", "show_moves", "'twist'", "'twist',deal,'twist'", "'scrub',undo,'scrub'"),
    *("menu", "menu,more", "help", "how_to_play", "restart", "quit", "statistics"),
    *("new_game", "new_game,choose_deal"),
    *(
        "guide",
        "guide,begin",
        "guide,teach_moves",
        "guide,check",
        "guide,teach_controls",
        "guide,begin,pause_teaching",
    ),
    *("settings", "settings,rules", "settings,look", "settings,talking", "settings,scanning"),
    *("settings,scanning,switch_sound", "settings,scanning,switch_sound,'mwah','mwah','mwah'"),
    *("settings,voice", "settings,voice,microphone", "settings,voice,language"),
    "settings,voice,keeps_audio,keeps_audio",
    *("settings,computer", "settings,computer,move_window"),
    *("profiles", "profiles,new_profile", "profiles,player Visitor", "profiles,player Visitor,rename"),
    *("profiles,player Visitor,delete", "profiles,player Player,delete"),
    *("profiles,backups", "profiles,backups,1", "profiles,backups,1,delete"),
    *("words", "words,patterns", "words,progress", "words,progress,sessions"),
    *("words,meanings", "words,meanings,ranks", "words,meanings,other_words"),
    *("words,meanings,ranks,meaning 1", "words,meanings,ranks,meaning 1,practise"),
    *("words,meanings,ranks,meaning 1,word ace", "words,lessons", "words,lessons,erase_lesson"),
    *("words,forget_last", "words,forget_audio"),
    *("'twist',deal,new_words", "'twist',deal,'spin',deal,new_words,keep_all"),
)
_AGREED = "record,yes"
ROUTES = (
    *(("home", route) for route in AT_HOME),
    ("welcome", ""),
    *(("study", route) for route in ("", "record", "no")),
    *(("study", f"{_AGREED},pause_recording{more}") for more in ("", ",record", ",withdraw")),
    *(("study", f"{_AGREED},quit,yes{more}") for more in ("", ",keep_data", ",withdraw")),
    *(("carer", route) for route in ("", "yes")),
)


@contextmanager
def on_the_way(place, route):
    """A sitting that has taken all but the last step of the route, and that step, if there is one."""
    *steps, last = route.split(",")
    with closing(_sitting(place)) as s:
        for step in steps:
            take(s, step)
        yield s, last


def take(s, step):
    before = s.view
    if step.startswith("'"):
        s.say(step.strip("'"))
    elif step == "deal":
        s.move(step)
    elif step:
        s.press(step)
    assert not step or s.view != before, f"{step} does nothing"


def _sitting(place):
    if place == "study":
        return Linked(debriefing=Debriefing(on_leaving=True))
    if place == "carer":
        return Linked(plan=None)
    profiles.create_profile("Visitor")
    backups.back_up_profile("Visitor")
    s = Sitting(welcome=place == "welcome", computer=Computer(None, lambda change: True))
    if place == "home":
        s.say("ace of spades to the foundation")
        s.wait(20)
        assert s.stored()
    return s


def belongings(s, home):
    """All that an accident must leave as it is: the game, the settings, consent, and what is on disk.

    A screen may be left by its safe way out. The time played runs on, the daily copy is made, and a study
    that has consent records.
    """
    view, rows = s.view, {}
    for file in sorted({*Path(home).rglob("*.db")} - {*Path(home).glob("profiles/*/backup-*.db")}):
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as db:
            for (table,) in db.execute("select name from sqlite_master where type = 'table'").fetchall():
                found = db.execute(f'select * from "{table}"').fetchall()
                rows[str(file), table] = [
                    row for row in found if row[0] not in ("seconds_played", "welcomed")
                ]
    recorded = ("audio", "utterances", "gaps", "events")
    return {
        "closed": view.closed,
        "game": view.game,
        "settings": replace(view.settings, welcomed=True),
        "player": view.player,
        "profiles": profile_names(),
        "sharing": bool(view.sharing and view.sharing.on),
        "launchers": (launchers.shortcut().present(), launchers.at_login().present()),
        **{key: found for key, found in rows.items() if key[1] not in recorded},
    }

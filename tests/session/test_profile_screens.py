from patience_app.storage.backups import saved_backups
from patience_app.storage.profiles import create_profile, open_profile
from patience_app.storage.roster import current_profile, profile_names


def test_a_profile_is_created_by_voice_and_has_its_own_game(s):
    s.move("deal")
    s.say("change profile", "new profile", "mary ann", "save", "yes keep it for good")
    assert (s.view.player, s.moves, current_profile()) == ("Mary Ann", [], "Mary Ann")
    s.say("change profile", "player", "use this profile")
    assert (s.view.player, s.moves, s.screen) == ("Player", ["deal"], None)


def test_a_switch_player_creates_a_profile_and_can_still_scan(s):
    s.session.keys.start_scanning()
    s.scan_to("menu", "more", "profiles", "new_profile", "suggest", "save", "deal")
    assert (s.view.player, s.moves) == ("Hearts", ["deal"])


def test_renaming_to_a_taken_name_says_so_and_can_be_put_right(s):
    create_profile("Zoë")
    s.press("profiles", "player Player", "rename")
    s.session.keys.edit("zoë")
    s.session.keys.activate()
    assert "already" in s.view.notice.text
    s.session.keys.edit("Åsa")
    s.session.keys.activate()
    assert (s.view.player, s.screen, s.view.notice) == ("Åsa", "profiles", None)


def test_a_backup_is_restored_beside_the_original(s):
    s.move("deal")
    s.say("change profile", "player", "make a backup", "back", "backups", "one", "restore")
    s.say("restored", "use this profile")
    assert (s.view.player, s.moves, profile_names()) == ("Restored", ["deal"], ["Player", "Restored"])
    s.say("change profile", "backups", "one", "delete", "yes erase it for good")
    assert saved_backups() == []


def test_deleting_the_only_profile_leaves_a_fresh_one(sit):
    s = sit(name="Kim")
    s.say("deal", "change profile", "kim", "delete", "no")
    assert profile_names() == ["Kim"]
    s.say("delete", "yes erase it for good")
    assert (profile_names(), s.view.player, s.moves) == (["Player"], "Player", [])


def test_a_profile_in_use_elsewhere_is_a_notice(s):
    with open_profile("Kim"):
        s.say("change profile", "kim", "use this profile")
    assert s.view.player == "Player"
    assert s.view.notice


def test_a_damaged_profile_is_recovered_by_voice(sit):
    s = sit(name="Kim")
    s.move("deal")
    database = s.profile.path
    s = sit()
    database.write_bytes(b"not a database" * 100)
    s.say("change profile", "kim", "use this profile")
    assert s.screen == "recover"
    s.say("yes")
    assert (s.view.player, s.moves) == ("Kim", ["deal"])

"""The pages about this computer, in a real session with real launchers and checks."""

import pytest

from patience_app.session.launch import Computer
from patience_app.speech.events import MicrophoneState, MicrophoneStatus
from patience_app.storage.profiles import create_profile
from patience_app.storage.roster import current_profile
from patience_app.system import launchers
from patience_app.system.placement import WindowChange
from tests.support.sitting import Sitting
from tests.support.stored import teach


@pytest.fixture
def sit():
    sittings = []

    def start(model=None, adjust=lambda change: True, **launch):
        sittings.append(Sitting(computer=Computer(model, adjust), **launch))
        return sittings[-1]

    yield start
    for sitting in sittings:
        sitting.close()


def buttons(s):
    return {button.key: button.value for button in s.view.screen.buttons}


def test_the_welcome_offers_a_shortcut_while_there_is_none_and_it_opens_this_players_game(sit):
    create_profile("Ann")
    s = sit(name="Wim", language="nl", welcome=True)
    assert "add_shortcut" in buttons(s)
    s.say("maak een pictogram")
    assert s.screen == "welcome" and "add_shortcut" not in buttons(s)
    assert launchers.shortcut().present()
    assert (current_profile(), s.profile.settings()["language"]) == ("Wim", "nl")
    s.say("instellingen", "deze computer", "verwijder het pictogram")
    assert "add_shortcut" in buttons(s) and not launchers.shortcut().present()


def test_starting_at_login_is_turned_on_and_off_and_a_refusal_is_shown(sit, user):
    s = sit()
    s.say("settings", "this computer")
    user.touch()
    s.say("start when I log in")
    assert buttons(s)["at_login"] == "off" and "Allow writing" in s.view.notice.text
    user.unlink()
    for value in ("on", "off"):
        s.say("start when I log in")
        assert (buttons(s)["at_login"], launchers.at_login().present()) == (value, value == "on")


def test_moving_the_window_ends_full_screen_and_a_limit_is_told(sit):
    s = sit(adjust=lambda change: change is WindowChange.LEFT)
    s.say("settings", "this computer", "full screen", "bigger window")
    assert s.view.settings.full_screen and "as big as it can be" in s.view.reply.text
    s.say("move the window", "further left")
    assert not s.view.settings.full_screen


def test_a_study_or_demo_cannot_set_up_the_computer():
    s = Sitting()
    with s.session:
        s.say("settings", "this computer")
        assert list(buttons(s)) == ["full_screen", "back"]


def test_the_checks_leave_the_game_running_and_put_problems_first_in_plain_words(sit, tmp_path):
    teach("Ann {0}", "flip").database.write_bytes(b"not a database" * 100)
    s = sit(model=tmp_path / "absent")
    s.press("menu", "more", "checks")
    assert "Checking" in s.view.screen.text
    s.until(lambda: s.view.screen.extras)
    rows = dict(s.view.screen.extras[0].rows)
    assert s.view.screen.text == "2 things need attention."
    assert list(rows)[:2] == ["Problem: Hearing words", "Problem: Profile Ann {0}"]
    assert "offer to mend it" in rows["Problem: Profile Ann {0}"]
    assert (rows["Microphone"], rows["Profile Player"]) == ("It is working.", "Nothing is damaged.")
    assert not set("`/") & set("".join(rows.values()))
    s.report(MicrophoneStatus(MicrophoneState.LOST, "Lost."))
    assert s.view.screen.extras[0].rows[0] == ("Problem: Microphone", "It has stopped. Check its plug.")

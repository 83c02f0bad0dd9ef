from dataclasses import replace

from patience_app.research.study.consent import Debriefing, our_debrief
from patience_app.research.study.record import Record
from patience_app.research.study.visit import Condition
from tests.support.study import PLAN
from tests.support.window import drawn

LAST_VISIT = Debriefing(on_leaving=True)
QUIT = "quit the game", "yes close patience"


def debriefs(s):
    with Record(s.participant) as record:
        return [(told.text, told.outcome) for told in record.debriefs()]


def test_the_last_visit_ends_with_the_truth_and_a_choice(start):
    s = start(debriefing=LAST_VISIT).agree()
    s.say(*QUIT)
    assert (s.screen, s.view.closed, s.view.sharing.on) == ("debrief", False, False)
    large = replace(s.view, settings=replace(s.view.settings, text_size=200))
    scene, surface = drawn(large)
    assert all(surface.get_rect().contains(piece.rect) for piece in scene.pieces)
    s.say("go back", "no", "start recording", "my secret thoughts", "keep my data", "yes")
    assert not s.view.closed and "secret" not in repr(s.pairs())
    s.say("yes i give my consent")
    assert s.view.closed and debriefs(s) == [(our_debrief(), "shown"), (our_debrief(), "kept")]


def test_closing_the_window_does_not_skip_it_and_they_can_withdraw_from_it(start):
    s = start(debriefing=replace(LAST_VISIT, text="It was Ann.")).agree()
    assert not s.session.may_close() and s.view.screen.text == "It was Ann." and s.session.may_close()
    s.say("erase my data", "yes erase it for good")
    assert s.session.withdrew and s.view.closed


def test_an_earlier_visit_gives_nothing_away_unless_the_wizard_means_to(start):
    s = start().agree()
    s.say(*QUIT)
    assert s.view.closed and debriefs(s) == []
    s = start().agree()
    assert "b" in s.seen.keys
    s.console.press("b")
    assert "again" in s.seen.note and s.screen is None
    s.wizard("b")
    assert s.screen == "debrief" and "b" not in s.seen.keys


def test_someone_who_was_told_needs_none(start):
    s = start(plan=replace(PLAN, condition=Condition.TOLD), debriefing=LAST_VISIT).agree()
    assert "b" not in s.seen.keys
    s.say(*QUIT)
    assert s.view.closed and debriefs(s) == []

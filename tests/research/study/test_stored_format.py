"""format-1.db was written by the first version. It is never made again: every later one must read it."""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from grammar_learner.examples import Hypothesis, Utterance
from patience_app.game.deals import numbered_game
from patience_app.game.games.klondike import Klondike
from patience_app.game.moves import DEAL
from patience_app.research.review import repairs
from patience_app.research.review.collection import open_study
from patience_app.research.study.consent import our_terms
from patience_app.research.study.participants import participant_called
from patience_app.research.study.record import Record
from patience_app.research.study.visit import (
    Condition,
    Consent,
    Edit,
    Event,
    Gap,
    Mark,
    Plan,
    RecordedMove,
    RecordedUtterance,
)
from patience_app.storage.corrections import Correction
from patience_app.understanding.decision import Action, Decision

FIXTURE = Path(__file__).with_name("format-1.db")


@pytest.fixture
def installed(home):
    (folder := home / "participants" / "0badcafe").mkdir(parents=True)
    (folder / "pseudonym.txt").write_text("Zoë\n", encoding="utf-8")
    (folder / "study.txt").write_text("Pilot\n", encoding="utf-8")
    return Path(shutil.copyfile(FIXTURE, folder / "record.db"))


@pytest.mark.parametrize("writable", [False, True])
def test_the_first_format_still_reads(installed, writable):
    with Record(participant_called("zoë"), writable) as record:
        (visit,) = record.visits()
        assert record.participant.study == "Pilot"
        assert record.audio(visit) == bytes(range(64)).ljust(32_000, b"\0") + bytes(range(64, 128))

    assert (installed.read_bytes() != FIXTURE.read_bytes()) == writable
    assert (visit.plan, visit.closed) == (Plan(2, Condition.NOT_TOLD, 7, "nl", wording=True), True)
    assert visit.started == datetime(2026, 3, 14, 9, 30, tzinfo=UTC)
    assert visit.consent == Consent("We record.", "switch", own=True)
    assert (visit.gaps, visit.events) == ((Gap(0.002, 1.0, "paused"),), (Event(0.5, "charge", "wizard"),))
    dealt, words = numbered_game(Klondike(3), 7), ("nieuwe", "kaart")
    assert visit.games == (dealt.play(DEAL),)
    assert visit.moves == (
        RecordedMove(1, 0.625, 0, dealt.table, DEAL, "learner", said=None, undone=True),
        RecordedMove(2, 0.75, 0, dealt.table, DEAL, "wizard", said=1, undone=False),
    )
    command, button = visit.said
    assert command == RecordedUtterance(
        *(1, 0.25, 0.5, 0, dealt.table),
        Utterance((Hypothesis(words, "open", 0.75), Hypothesis(("nieuwe", "taart"), "open", 0.25))),
        Decision(Action.ASK, words, ("I_DC", "I_DC"), (DEAL,)),
        moved=visit.moves[1],
        control=None,
        mark=Mark.MISUNDERSTANDING,
        lesson=5,
        correction=Correction("Nieuwe kaart!", ("O", "I_DC")),
        edits=(Edit("corrected", ""),),
    )
    assert (button.control, button.table) == ("menu", dealt.play(DEAL).table)


def test_a_record_of_the_first_format_can_be_repaired_and_keeps_its_corrections(installed):
    with open_study("Pilot", writable=True, reviewer="Ann") as pilot:
        repairs.exclude(pilot, pilot.speakers[0].spoken[0])
    with open_study("Pilot", writable=True) as pilot:
        (command,) = pilot.speakers[0].excluded
        assert pilot.editor_of(command.id).undo().what == "excluded"
        assert (pilot.find(command.id).transcript, pilot.find(command.id).move) == ("Nieuwe kaart!", DEAL)


def test_our_own_consent_text_is_still_known_for_ours(installed):
    with closing(sqlite3.connect(installed)) as db, db:
        db.execute("UPDATE visits SET consent = ?", [our_terms(Condition.TOLD)])
    with Record(participant_called("zoë")) as record:
        assert not record.visits()[0].consent.own

"""format-1.db was written by the first version. It is never made again: every later one must read it."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from grammar_learner.examples import Hypothesis, Utterance
from patience_app.game.deals import numbered_game
from patience_app.game.moves import DEAL
from patience_app.storage.corrections import Correction
from patience_app.study.participants import participant_called
from patience_app.study.record import Record
from patience_app.study.visit import Condition, Consent, Event, Gap, Mark, Moved, Plan, Said
from patience_app.understanding.decision import Action, Decision

FIXTURE = Path(__file__).with_name("format-1.db")


@pytest.mark.parametrize("writable", [False, True])
def test_the_first_format_still_reads(home, writable):
    (folder := home / "participants" / "0badcafe").mkdir(parents=True)
    (folder / "pseudonym.txt").write_text("Zoë\n", encoding="utf-8")
    (folder / "study.txt").write_text("Pilot\n", encoding="utf-8")
    shutil.copyfile(FIXTURE, folder / "record.db")
    with Record(participant_called("zoë"), writable) as record:
        (visit,) = record.visits()
        assert record.participant.study == "Pilot"
        assert record.audio(visit) == bytes(range(64)).ljust(32_000, b"\0") + bytes(range(64, 128))

    assert (visit.plan, visit.closed) == (Plan(2, Condition.NOT_TOLD, 7, "nl"), True)
    assert visit.started == datetime(2026, 3, 14, 9, 30, tzinfo=UTC)
    assert visit.consent == Consent("We record.", "switch")
    assert (visit.gaps, visit.events) == ((Gap(0.002, 1.0, "paused"),), (Event(0.5, "charge", "wizard"),))
    dealt, words = numbered_game(7, 3), ("nieuwe", "kaart")
    assert visit.games == (dealt.play(DEAL),)
    assert visit.moves == (
        Moved(1, 0.625, 0, dealt.table, DEAL, "learner", said=None, undone=True),
        Moved(2, 0.75, 0, dealt.table, DEAL, "wizard", said=1, undone=False),
    )
    command, button = visit.said
    assert command == Said(
        *(1, 0.25, 0.5, 0, dealt.table),
        Utterance((Hypothesis(words, "open", 0.75), Hypothesis(("nieuwe", "taart"), "open", 0.25))),
        Decision(Action.ASK, words, ("I_DC", "I_DC"), (DEAL,)),
        moved=visit.moves[1],
        control=None,
        mark=Mark.MISUNDERSTANDING,
        lesson=5,
        correction=Correction("Nieuwe kaart!", ("O", "I_DC")),
    )
    assert (button.control, button.table) == ("menu", dealt.play(DEAL).table)

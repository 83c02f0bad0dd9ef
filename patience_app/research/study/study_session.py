"""A participant's visit: a shared game that is recorded, once they have agreed and until they say stop."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

from msgspec.structs import replace as replace_fields

from patience_app.errors import PatienceError
from patience_app.game.catalogue import rules_of
from patience_app.game.deals import new_game
from patience_app.game.moves import Move
from patience_app.language.controls import ANYWHERE
from patience_app.messages import tr
from patience_app.release import program
from patience_app.research.study.consent import (
    Debriefing,
    consent_page,
    debrief_page,
    our_debrief,
    our_terms,
    owes_debrief,
    paused_page,
)
from patience_app.research.study.enrolment import open_profile_of
from patience_app.research.study.entries import Entries
from patience_app.research.study.link import GameEnd
from patience_app.research.study.messages import Charge, Order, ShowDebrief, Snapshot
from patience_app.research.study.record import Record
from patience_app.research.study.schema import STUDIED
from patience_app.research.study.shared_listening import Tappable
from patience_app.research.study.shared_session import SharedSession
from patience_app.research.study.tape import Tape
from patience_app.research.study.visit import PROGRAM, SPEECH_MODEL, Condition, Consent, Plan
from patience_app.session.launch import Launch
from patience_app.session.narration.narrator import Speaks
from patience_app.session.pages import Page, Pressable
from patience_app.session.view import Notice, Sharing, View
from patience_app.speech.models import model_name

# These would change the player, or promise a forgetting that leaves the study's recording as it is,
# or bring in moves that the record lacks.
_WITHHELD = frozenset({"profiles", "words", "guide", "previous_game", "games"})
_WITHHELD_UNLESS_RECORDING = frozenset(ANYWHERE) - {"settings", "quit"}
_DEBRIEF = "debrief"


class StudySession(SharedSession):
    def __init__(
        self,
        record: Record,
        plan: Plan,
        terms: str | None,
        launch: Launch,
        link: GameEnd,
        listener: Callable[[str, str | None], Tappable],
        clock: Callable[[], float] = time.monotonic,
        debriefing: Debriefing | None = None,
        voice: Speaks | None = None,
        model: Path | None = None,
    ) -> None:
        """`terms` is the researcher's own consent text, and `model` the one given to the listener, if any."""
        self.withdrew = False
        self._record, self._plan, self._terms = record, plan, terms
        self._entries: Entries | None = None
        self._tape: Tape | None = None
        self._stopped = "no consent"  # Why nothing is being recorded, if nothing is.
        rng, draw = Random(f"{plan.seed} {plan.number}"), launch.draw or 1
        # A visit that is taken up again goes on to the deals that it had not reached.
        earlier = record.visits()
        self._returning = bool(earlier)
        self._debriefing, self._owes_debrief = debriefing or Debriefing(), owes_debrief(record, earlier)
        seen = {game.number for v in earlier if v.plan.number == plan.number for game in v.games}
        for _ in seen - {None}:
            new_game(rules_of(STUDIED, draw), True, rng)
        first = launch.game or new_game(rules_of(STUDIED, draw), True, rng)
        launch = replace(
            launch,
            language=plan.language,
            draw=draw,
            game=first,
            welcome=False,
            series=True,
            worded=plan.wording,
            deals_round=False,
            speech="full" if plan.speech else "off",
        )
        self._speech_model = ""

        def listen(language: str, device: str | None) -> Tappable:
            self._speech_model = model_name(language, model)
            if self._entries:
                self._ledger.log(SPEECH_MODEL, self._speech_model)
            return listener(language, device)

        super().__init__(
            open_profile_of(record.participant),
            launch,
            link,
            listen,
            Charge.WIZARD,
            clock,
            rng,
            voice if plan.speech else None,
        )
        self.app.extras = lambda: [] if self._stopped else [Pressable("pause_recording", self._pause)]
        self._by_hand(self._bar_the_table)

    def __exit__(self, *exception: object) -> None:
        with suppress(PatienceError):
            self._turns.close()
        try:
            super().__exit__(*exception)
        finally:
            if self._entries and self._tape:
                self._tape.close(self._now())
                self._entries.close()
        if fault := self._disk_fault():
            raise PatienceError(f"The end of the visit could not be saved. {fault}")

    @property
    def view(self) -> View:
        """Misheard words before a right move would give the wizard away, so none are ever shown."""
        view = replace(super().view, named=(), waiting="")
        return view if view.screen else replace(view, partial="", transcript=None)

    def tick(self) -> None:
        if self._entries and self._entries.fault:
            self._entries.save()
        if self._disk_fault() and not self._stopped:
            self._by_hand(lambda: self._pause("disk fault"))
        super().tick()

    def may_close(self) -> bool:
        if self._debriefs_on_leaving():
            self._by_hand(self._debrief)
            return False
        return super().may_close()

    def move(self, move: Move, by: str = "mouse", picked: bool = False) -> None:
        if self._live:
            super().move(move, by, picked)

    # The participant's choices

    def _agree(self) -> None:
        consent = Consent(self._shown_terms(), self._shared.pressed_by, own=self._terms is not None)
        self._entries = Entries(self._record, self._plan, consent)
        self._owes_debrief |= self._plan.condition is Condition.NOT_TOLD
        self._tape = Tape(self._entries, self._now())
        self._ledger.record_in(self._entries, self._tape.seconds)
        self._ledger.log(PROGRAM, program())
        self._ledger.log(SPEECH_MODEL, self._speech_model)
        self._ledger.log("console", "connected" if self._connected else "absent")
        self._ledger.log("charge", self._orders.charge.value)
        self._ledger.log("starter", "blank" if self.app.launch.blank else self._plan.language)
        self._resume()
        self.app.say(tr("Say a move in your own words."))

    def _pause(self, cause: str = "paused") -> None:
        self._stopped = cause
        self.app.say("")
        self.app.pages.close()

    def _resume(self) -> None:
        self._stopped = ""
        self.app.pages.close()

    def _withdraw(self) -> None:
        self.withdrew = True
        self.app.quit()

    def _debriefs_on_leaving(self) -> bool:
        return self._debriefing.on_leaving and self._owes_debrief and not self.withdrew

    def _debrief(self) -> None:
        """The visit is over: there is no way back to the table from here."""
        self._owes_debrief = self.app.closed = False
        self._pause(_DEBRIEF)
        self._shared.moved_on()
        self._note_debrief("shown")

    def _keep_data(self) -> None:
        self._note_debrief("kept")
        self.app.quit()

    def _note_debrief(self, outcome: str) -> None:
        self._record.add_debrief(self._debriefing.text or our_debrief(), outcome)

    def _shown_terms(self) -> str:
        return self._terms or our_terms(self._plan.condition)

    def _bar_the_table(self) -> None:
        """No move is made that the record would not have."""
        app = self.app
        if app.closed and self._debriefs_on_leaving():
            with self._faults_shown():
                self._debrief()
        if app.asleep:  # "Stop listening" must stop the recording too.
            app.wake()
            self._pause()
        app.withheld = _WITHHELD_UNLESS_RECORDING if self._stopped else _WITHHELD
        if self._stopped and not app.pages:
            app.pages.open(self._barrier)

    def _barrier(self) -> Page:
        if self._stopped == _DEBRIEF:
            text = self._debriefing.text or our_debrief()
            return debrief_page(self.app, text, self._keep_data, self._withdraw)
        if self._tape:
            return paused_page(self.app, self._resume, self._withdraw)
        withdraw = self._withdraw if self._returning else None
        return consent_page(self.app, self._shown_terms(), self._agree, withdraw)

    # Where it differs from a carer's

    def _may_be_live(self) -> bool:
        return not self._stopped

    def _may_teach(self) -> bool:
        return self._live

    def _carry_out(self, order: Order) -> None:
        if isinstance(order, ShowDebrief) and self._owes_debrief:
            self._debrief()
        else:
            super()._carry_out(order)

    def _scene(self) -> Snapshot:
        return replace_fields(super()._scene(), may_debrief=self._owes_debrief)

    def _last_scene(self, failed: bool) -> Snapshot:
        scene = super()._last_scene(failed)
        return replace_fields(scene, lines=()) if self.withdrew else scene

    def _farewell(self) -> str:
        if self.withdrew:
            return "The visit has ended: the participant has withdrawn."
        return "The visit has ended." if self._entries else "The visit has ended, with nothing recorded."

    def _turned_live(self, live: bool) -> None:
        super()._turned_live(live)
        assert self._tape
        if live:
            self._tape.resume(self._now())
        else:
            self._tape.pause(self._stopped)
        self._ledger.log("recording", self._stopped or "on")

    def _tap(self, time: float, audio: bytes) -> None:
        if self._tape:
            self._tape.add(time, audio)
        super()._tap(time, audio)

    def _sharing(self) -> Sharing:
        return Sharing(tr("Recording") if self._live else tr("Not recording"), self._live)

    def _standing_notice(self) -> Notice | None:
        return Notice(self._disk_fault()) if self._disk_fault() else None

    def _disk_fault(self) -> str:
        return (self._entries.fault or self._tape.fault) if self._entries and self._tape else ""

    def _title(self) -> str:
        plan = self._plan
        return (
            f"{self._record.participant.pseudonym} · visit {plan.number} · {plan.condition.replace('-', ' ')}"
        )

    def _status(self) -> str:
        return "Recording" if self._live else f"Not recording: {self._stopped}"

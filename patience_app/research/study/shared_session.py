"""A game that a console follows: it hears the player, and may make the moves and teach the profile."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import inf
from random import Random

from msgspec.structs import replace as replace_fields

from grammar_learner.examples import Utterance
from patience_app.game.cards import format_deck
from patience_app.research.study.console_requests import ConsoleRequests
from patience_app.research.study.ledger import Ledger, Refused
from patience_app.research.study.link import GameEnd
from patience_app.research.study.messages import AddNote, Charge, Line, Order, Snapshot
from patience_app.research.study.shared_listening import SharedConversation, Tappable, TappedListener
from patience_app.session.launch import Launch
from patience_app.session.narration.narrator import Speaks
from patience_app.session.session import Session
from patience_app.session.view import Notice, Sharing, View
from patience_app.speech.audio import BYTES_PER_SECOND
from patience_app.speech.heard import Heard
from patience_app.storage.profile import Profile
from patience_app.turns.turn_taking import TurnTaking
from patience_app.understanding.decision import Action, Decision

LONGEST_WAIT = 5.0  # Seconds that an order waits for the player to finish speaking.
SHOWN_LINES = 8
_MOST_LETTERS = 200


class SharedSession(Session, ABC):
    """No sound or word leaves it, or reaches a record, unless it is live."""

    def __init__(
        self,
        profile: Profile,
        launch: Launch,
        link: GameEnd,
        listener: Callable[[str, str | None], Tappable],
        charge: Charge,
        clock: Callable[[], float],
        rng: Random | None = None,
        voice: Speaks | None = None,
    ) -> None:
        self._link, self._connected = link, False
        self._live_since: float | None = None  # None while nothing may leave the game.
        self._captured = -inf  # The end of the latest sound.

        def listen(language: str, device: str | None) -> TappedListener:
            self._listener = TappedListener(listener(language, device), self._tap, self._wizard_acts)
            return self._listener

        super().__init__(profile, launch, listener=listen, voice=voice, clock=clock, rng=rng)
        app = self.app
        self._now = app.listening.clock.steady
        self.conversation = self._shared = SharedConversation(app, self._wizard_acts, self._may_teach)
        self._turns = self._backlog.turns = TurnTaking(self._shared, app.player.settings.pause, self._witness)
        self._ledger = Ledger(app.player, self._now)
        self._orders = ConsoleRequests(app, self._ledger, charge)
        self._arrived: deque[tuple[Order, float, float]] = deque()  # With the time, and the audio's.
        self._note = ""

    def __exit__(self, *exception: object) -> None:
        """The console is told first, since saving the model takes a while."""
        try:
            self._link.show(self._last_scene(failed=any(exception)))
        finally:
            super().__exit__(*exception)

    @property
    def view(self) -> View:
        view = super().view
        return replace(view, sharing=self._sharing(), notice=view.notice or self._standing_notice())

    def tick(self) -> None:
        with self._faults_shown():
            self._mind_link()
        super().tick()
        with self._faults_shown():
            self._catch_up("auto")
        now = self.app.clock()
        for order in self._link.orders():
            if isinstance(order, AddNote):  # It must not cut short a command that is half said.
                self._obey(order)
            else:
                self._arrived.append((order, now, self._captured))
        while self._arrived and self._is_due(*self._arrived[0][1:], now):
            self._by_hand(partial(self._obey, self._arrived.popleft()[0]))
        self._link.show(self._scene())

    def _is_due(self, arrived: float, captured: float, now: float) -> bool:
        """The wizard hears a command before the recogniser has closed it, so an order waits for its words."""
        return (self._listener.has_finished(captured) and not self._unread) or now - arrived > LONGEST_WAIT

    def type(self, text: str) -> None:
        def hear() -> None:
            now = self._now()
            self._witness(Heard(utterance, b"", now, now), self._shared.hear(utterance, None))

        if (utterance := Utterance.typed(text)).words:
            self._by_hand(hear, is_speech=True)

    # Where a study differs from a carer's game

    @abstractmethod
    def _bar_the_table(self) -> None:
        """Keep a page open for as long as the player has a question to answer."""

    @abstractmethod
    def _may_be_live(self) -> bool: ...

    @abstractmethod
    def _may_teach(self) -> bool:
        """Whether what is being said now may become a lesson."""

    @abstractmethod
    def _sharing(self) -> Sharing | None:
        """The sign that the player sees."""

    @abstractmethod
    def _standing_notice(self) -> Notice | None: ...

    @abstractmethod
    def _title(self) -> str:
        """The console's heading."""

    @abstractmethod
    def _status(self) -> str:
        """The console's sign."""

    @abstractmethod
    def _farewell(self) -> str:
        """What the console says once the game has been closed."""

    def _last_scene(self, failed: bool) -> Snapshot:
        ended = "The game has stopped before its time. Its terminal says why." if failed else self._farewell()
        return replace_fields(self._scene(), live=False, hearing="", suggestions=(), ended=ended)

    def _carry_out(self, order: Order) -> None:
        self._orders.obey(order, self._listener.began)
        if not isinstance(order, AddNote):
            self._shared.moved_on()

    def _turned_live(self, live: bool) -> None:
        self._live_since = self._now() if live else None

    def _tap(self, time: float, audio: bytes) -> None:
        """On the listener's thread."""
        self._captured = time + len(audio) / BYTES_PER_SECOND
        since = self._live_since
        if since is not None and time >= since:
            self._link.send_audio(audio)

    # Following the game

    @property
    def _live(self) -> bool:
        return self._live_since is not None

    def _wizard_acts(self) -> bool:
        """With no console, the learner stands in, so that the game goes on."""
        return self._connected and self._orders.charge is Charge.WIZARD

    def _mind_link(self) -> None:
        if self._link.connected != self._connected:
            self._connected = not self._connected
            self._ledger.log("console", "connected" if self._connected else "lost")
            if not self._connected:
                self.app.player.tutor.retrain()
            elif self._wizard_acts():
                self._orders.clear_the_table()
                self._shared.moved_on()

    def _by_hand(self, action: Callable[[], object], is_speech: bool = False) -> None:
        def followed() -> None:
            try:
                action()
            finally:
                self._catch_up("participant")

        super()._by_hand(followed, is_speech)

    def _witness(self, heard: Heard, decision: Decision) -> None:
        self.app.listening.attend(heard, decision)
        played = decision.action is Action.EXECUTE
        turn = None
        if self._live_since is not None and heard.began >= self._live_since:
            if self._shared.leaves_moves_to_wizard and not decision.control:
                decision = replace(self._shared.glance(heard.utterance), control=None)
            turn = self._ledger.hear(heard, decision)
        if played:
            self._ledger.follow("learner", turn)
        self._catch_up("participant")

    def _catch_up(self, by: str) -> None:
        self._bar_the_table()
        if self._may_be_live() != self._live:
            self._turned_live(not self._live)
        self._ledger.follow(by)

    def _obey(self, order: Order) -> None:
        self._note = ""
        try:
            self._carry_out(order)
        except Refused as refusal:
            self._note = str(refusal)

    def _scene(self) -> Snapshot:
        app, view, game = self.app, self._settled, self._ledger.game
        held, since = self._turns.held, self._live_since
        audible = since is not None and self._listener.began >= since
        held = held if held and since is not None and held.began >= since else None
        hearing = (held.utterance.words if held else ()) + (app.listening.partial.words if audible else ())
        microphone = app.listening.microphone
        return Snapshot(
            self._ledger.table_number,
            format_deck(game.deck),
            game.rules.draw,
            game.number,
            tuple(map(str, game.moves)),
            self._title(),
            self._status() if microphone.listening else f"{self._status()}. {microphone.status}",
            self._live,
            self._orders.charge,
            view.screen.title if view.screen else view.reply.text,
            " ".join(hearing)[-_MOST_LETTERS:],
            tuple(
                Line(turn.id, " ".join(turn.heard.utterance.words)[:_MOST_LETTERS], turn.outcome)
                for turn in list(self._ledger.turns)[-SHOWN_LINES:]
            ),
            tuple(map(str, self._orders.suggestions(held))) if self._connected else (),
            self._note or self._fault,
            self._ledger.notes,
            kind=game.rules.name,
        )

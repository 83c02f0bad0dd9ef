"""The whole program but for its drawing: events go in, and a `View` comes out."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from random import Random
from typing import Self

from grammar_learner.examples import Utterance, Words
from patience_app.errors import PatienceError
from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.messages import tr
from patience_app.session import few_words, view_building
from patience_app.session.app import App
from patience_app.session.backlog import Backlog
from patience_app.session.conversation import Conversation, Observer
from patience_app.session.launch import Launch
from patience_app.session.listening import Listening, MakeListener
from patience_app.session.narration.narrator import Speaks
from patience_app.session.screens.menu import quit_page, won_page
from patience_app.session.screens.new_words import new_words_link
from patience_app.session.screens.profiles import offer_recovery
from patience_app.session.screens.welcome import greet_if_new
from patience_app.session.switches.focus import Focus, Target
from patience_app.session.switches.keys import Keys
from patience_app.session.switches.sound_scanning import SoundScanning
from patience_app.session.view import MOST_BUTTONS, MicrophoneSign, Tone, View
from patience_app.speech.events import Event, Level
from patience_app.speech.heard import Heard
from patience_app.storage.profile import Profile
from patience_app.turns.dialogue import Dialogue, Runner, directly
from patience_app.turns.turn_taking import TurnTaking
from patience_app.understanding.plain_moves import enough_for


class Session:
    """It takes charge of the profile, and closes it. No input raises PatienceError: it becomes a notice."""

    def __init__(
        self,
        profile: Profile,
        launch: Launch,
        *,
        listener: MakeListener | None = None,
        voice: Speaks | None = None,
        observer: Observer | None = None,
        on_listening: Callable[[], None] | None = None,
        clock: Callable[[], float] = time.monotonic,
        rng: Random | None = None,
    ) -> None:
        self.app = App(profile, launch, Listening(listener, clock), voice, clock, rng or Random())
        self.conversation = Conversation(self.app, observer)
        self._turns = TurnTaking(self.conversation, self.app.player.settings.pause, self.app.listening.attend)
        self._focus = Focus()
        self.keys = Keys(self.app, self._focus, self._take, self._by_hand, self._settle)
        self._sound_scanning = SoundScanning(self.app, self._focus)
        self._on_listening = on_listening
        self._backlog = Backlog(self.app, self._turns, self._hear, self._tutor_is_ready, self._clear_fault)
        self._unread: list[Event] = []  # Reported during a decision, and left for the next tick.
        self._expected: tuple[object, ...] | None = None
        self._phrases: list[Words] = []
        self._celebrated = False
        self._fault = self._caption = ""
        self._name = profile.name
        with self._faults_shown():
            greet_if_new(self.app)
            profile.save_game(self.app.play.game)
        self._settle()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.app.narrator.close()
        self.app.listening.close()
        self.app.player.close()

    @property
    def view(self) -> View:
        app = self.app
        return replace(
            self._settled,
            focus=self._focus.target,
            microphone=app.listening.microphone,
            partial=view_building.unfinished_words(app, self._turns.held),
            named=self.conversation.named,
            notice=view_building.notice(app, self._fault, self._caption),
        )

    @property
    def ready(self) -> bool:
        """Every correction so far has been learned."""
        return self._tutor_is_ready()

    @property
    def busy(self) -> bool:
        """Something said is waiting for the tutor."""
        return bool(self._backlog)

    @property
    def holding(self) -> bool:
        """Something is being said, or has been and is not yet acted on."""
        return bool(self._backlog.speaking or self._backlog or self._turns.held)

    @property
    def at_rest(self) -> bool:
        return not (self.holding or self._scanning or self.app.narrator.speaking)

    @property
    def is_guest(self) -> bool:
        """Nothing of this player's is kept."""
        return self.app.player.profile.path is None

    def tick(self) -> None:
        """Call it for every frame."""
        listening = self.app.listening
        events, self._unread = self._unread + self._poll(), []
        self.app.player.profile.speech_model = listening.model_name
        self._backlog.take_in(events)
        with self._faults_shown():
            self._do_what_is_due()
        self._settle()
        if not self._backlog and not all(isinstance(event, Level) for event in events):
            self.conversation.follow(self._turns.so_far(listening.partial))
        self._scan_and_speak()
        if self._on_listening and self._expected and listening.microphone.listening:
            self._on_listening()
            self._on_listening = None

    def _poll(self) -> list[Event]:
        return self.app.narrator.poll(self.app.player.language.controls["hush"])

    def _clear_fault(self) -> None:
        """Speech does this too, or a player with only a voice would never be rid of one."""
        self._fault = ""

    def _hear(self, piece: Heard) -> None:
        if not self._sound_scanning.takes(piece, self.conversation, self._turns):
            self._turns.add(piece)

    def _do_what_is_due(self) -> None:
        """All that happens with time alone."""
        app = self.app
        app.stay_within_earshot()
        app.player.dialogue.tick()
        app.player.stopwatch.tick(playing=not (app.asleep or app.pages))
        unsaved = app.player.profile.unsaved
        app.player.profile.save_pending()
        if app.player.profile.unsaved != unsaved:
            app.pages.refresh()
        if app.pages.expire(app.player.settings.pace * MOST_BUTTONS if self._scanning else 0.0):
            app.say(tr("That was not answered, so nothing was done."))
        app.play.advice.tick()
        if not (app.launch.unaided or app.asleep or app.pages or self._backlog or self._turns.held):
            app.play.move_by_itself()

    def _scan_and_speak(self) -> None:
        app = self.app
        # Through a loudspeaker, the game's voice would cost the rest of the command.
        if app.narrator.is_on and self._turns.mid_command:
            self._focus.linger()
            return
        if app.narrator.holds_the_light:
            self._focus.linger()
        if app.player.settings.switch:
            self.keys.scan()
        elif self._sound_scanning.is_on:
            self._sound_scanning.scan(self._backlog.speaking)
        app.narrator.follow(self.view, app.clock(), self.holding, app.phrase("talk_to_me"))

    @property
    def _scanning(self) -> bool:
        return self.app.player.settings.switch or self._sound_scanning.is_on

    # Any way in

    def move(self, move: Move, by: str = "mouse", picked: bool = False) -> None:
        if by == "mouse":
            self._focus.hide()
        self._by_hand(partial(self._make, move, by, picked, self.app.play.game))

    def _make(self, move: Move, by: str, picked: bool, seen: Game) -> None:
        # Words that were still pending may have made this very move.
        play = self.app.play
        if not (self.app.player.dialogue.just_spoken and play.game.moves == seen.moves.plus(move)):
            play.make(move, by, picked)
        self.conversation.moved_on()

    def press(self, key: str, by: str = "mouse") -> None:
        """A button's key or a control's name. One that is not on offer does nothing."""
        if by == "mouse":
            self._focus.hide()
        self._by_hand(partial(self.conversation.press, key, by))

    def pick(self, number: int) -> None:
        """The move that is seen to bear the number, since pending words may yet number others."""
        view = self._settled
        moves = [choice.move for choice in view.choices if choice.number == number]
        if moves and not view.screen:
            self.move(moves[0], "keyboard", picked=True)
        else:
            self.press(str(number), "keyboard")

    def type(self, text: str) -> None:
        """A typed command, which is never joined to another."""
        if (utterance := Utterance.typed(text)).words:
            self._by_hand(partial(self.conversation.hear, utterance, None), is_speech=True)

    def start(self, game: Game) -> None:
        self._by_hand(partial(self.app.start, game))
        self._by_hand(self.conversation.moved_on)

    def by_hand(self, action: Callable[[Dialogue], object]) -> None:
        """For a scripted player, who may do several things at the table in one go."""
        self._by_hand(lambda: action(self.app.player.dialogue))
        self._by_hand(self.conversation.moved_on)

    def may_close(self) -> bool:
        """The window's own button was pressed. The first time, the player is told of what would be lost."""
        app = self.app
        at_stake = new_words_link(app) or app.player.profile.unsaved
        if not at_stake or (app.pages and app.pages.page.name in ("quit", "new_words")):
            return True
        self._by_hand(app.wake)
        self._by_hand(partial(app.pages.open, partial(quit_page, app)))
        return False

    def sleep_on(self) -> None:
        """After a restart. Whoever put it to sleep has already been asked how they will wake it."""
        self._by_hand(self.app.sleep)

    def offer_recovery(self, name: str) -> None:
        self._by_hand(partial(offer_recovery, self.app, name))

    def step_setting(self, name: str) -> None:
        self._by_hand(lambda: self.app.change(self.app.player.settings.stepped(name)))

    def announce(self, text: str) -> None:
        """Show a caption until the next."""
        self._caption = text

    def draw_with(self, draw: Callable[[], None]) -> None:
        """`draw` shows the view at once, ahead of a job that holds up the window."""

        def show_now() -> None:
            self._settled = self._work_out_view()
            draw()

        self.app.show_now = show_now

    @contextmanager
    def deciding_with(self, runner: Runner) -> Iterator[None]:
        """While `runner` has a job, it may use nothing of the session but `listen_meanwhile`."""
        self.app.runner = runner
        try:
            yield
        finally:
            self.app.runner = directly

    def listen_meanwhile(self) -> MicrophoneSign:
        """The microphone as it is now. Nothing that it has heard is acted on until the next tick."""
        self._unread += self._poll()
        return self.app.listening.microphone

    def warn(self, text: str) -> None:
        """Show a notice until the player next does anything."""
        self._fault = text

    def recover(self) -> None:
        """After an unforeseen error: back to the bare table, with no half of a command left to be played."""
        self._backlog.drop()
        self.conversation.moved_on()
        app = self.app
        app.pages.close()
        # A move that failed half-way may have changed the game without the rest of play knowing.
        app.play.reset()
        self._settled = self._work_out_view()

    def _take(self, target: Target, by: str) -> None:
        if isinstance(target, Move):
            self.move(target, by, picked=bool(self._settled.choices))
        else:
            self.press(target, by)

    # Keeping order

    def _by_hand(self, action: Callable[[], object], is_speech: bool = False) -> None:
        self._fault = ""
        self.keys.forget_presses()
        self._sound_scanning.reset()
        self._backlog.add(action, is_speech)
        self._settle()

    def _settle(self) -> None:
        """Do all that is no longer waiting, and work out what to show."""
        app = self.app
        while not app.closed and (action := self._backlog.next_step()):
            self._turns.pause = app.player.settings.pause
            with self._faults_shown():
                action()
            self._name = app.player.profile.name  # It is read from a file, so not for every frame.
        self._celebrate()
        self._settled = self._work_out_view()
        by_sound = self._scanning and not app.player.settings.switch
        self.keys.offer(self._settled, by_sound)
        if not self._backlog.waits_for_tutor():
            with self._faults_shown():
                self._set_expected_phrases()

    def _tutor_is_ready(self) -> bool:
        tutor = self.app.player.tutor
        version = tutor.version
        with self._faults_shown():
            # Taking in a model from the other process is work enough for one frame.
            return tutor.ready and not (self.app.launch.background and tutor.version != version)
        return True

    def _celebrate(self) -> None:
        app, won = self.app, self.app.play.table.won
        if won and not self._celebrated and not app.launch.unaided:
            app.say(tr("You won!"), Tone.WON)
            self.conversation.moved_on()
            with self._faults_shown():
                app.pages.open(lambda: won_page(app))
        self._celebrated = won

    def _set_expected_phrases(self) -> None:
        app, tutor = self.app, self.app.player.tutor
        wanted = (tutor, tutor.version, self._settled.screen, app.asleep)
        table = None if app.asleep or app.pages else app.play.table
        if (wanted, table) == self._expected:
            return
        if not self._expected or wanted != self._expected[0]:
            everyday = not self.conversation.offer().guarded
            self._phrases = tutor.phrases(self.conversation.control_phrases(), everyday)
            app.pages.refresh()  # It may show what the tutor has learned.
        self._expected = wanted, table
        app.listening.expect(self._phrases, enough_for(tutor.vocabulary, table) if table else None)

    def _work_out_view(self) -> View:
        app, screen = self.app, None
        if app.pages and not app.asleep:
            with self._faults_shown():
                screen = app.pages.screen(app.player.label, few_words.how_to_work(app))
            if screen is None:
                app.pages.close()
        return view_building.settled_view(app, self._name, screen, self.conversation.transcript)

    @contextmanager
    def _faults_shown(self) -> Iterator[None]:
        try:
            yield
        except PatienceError as error:
            self._fault = str(error)

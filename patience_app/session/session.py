"""The whole program but for its drawing: events go in, and a `View` comes out."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from math import inf
from random import Random
from typing import Self

from grammar_learner.examples import Utterance
from patience_app.dialogue.decision import Action
from patience_app.errors import PatienceError
from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.session import buttons
from patience_app.session.conversation import Conversation, Observer
from patience_app.session.ears import Ears, MakeListener
from patience_app.session.focus import Focus, Target
from patience_app.session.launch import Launch
from patience_app.session.pieces import Pieces
from patience_app.session.play import Play
from patience_app.session.room import Room
from patience_app.session.screens.menu import quit_page, won_page
from patience_app.session.screens.new_words import new_words_link
from patience_app.session.screens.profiles import offer_recovery
from patience_app.session.screens.welcome import greet_if_new
from patience_app.session.sound_switch import PACE, SoundSwitch
from patience_app.session.view import MOST_BUTTONS, Button, Notice, Tone, View
from patience_app.speech.events import Level, Lull, MicrophoneStatus, NothingHeard
from patience_app.speech.heard import Heard
from patience_app.storage.profile import Profile

# Presses in a row, of anything that means nothing else, that turn scanning on.
PRESSES_AT_WELCOME = 2
PRESSES_ELSEWHERE = 5
LONGEST_WAIT = 4.0  # Seconds that speech waits for the tutor. It then makes do with the last model.
STALE = 10.0  # Seconds. Speech that was held up for longer is not acted on.

_STUCK = Notice("No useful move is left. Undo, restart or start a new game.")


class Session:
    """It takes charge of the profile, and closes it. No input raises PatienceError: it becomes a notice."""

    def __init__(
        self,
        profile: Profile,
        launch: Launch,
        *,
        listener: MakeListener | None = None,
        observer: Observer | None = None,
        on_listening: Callable[[], None] | None = None,
        clock: Callable[[], float] = time.monotonic,
        rng: Random | None = None,
    ) -> None:
        self._room = Room(profile, launch, Ears(listener), clock, rng or Random())
        self._conversation = Conversation(self._room, observer)
        self._pieces = Pieces(self._conversation, self._room.player.settings.pause)
        self._focus = Focus()
        self._sound_switch = SoundSwitch()
        self._learning_since: float | None = None
        self._on_listening = on_listening
        # Speech waits here while the tutor retrains, and whatever is done after it waits behind it.
        self._queue: deque[tuple[Callable[[], object], bool]] = deque()
        self._expected: tuple[object, ...] | None = None
        self._celebrated = self._speaking = False
        self._idle_presses = 0
        self._pressed_at = -inf
        self._fault = self._caption = ""
        self._name = profile.name
        with self._faults_shown():
            greet_if_new(self._room)
            profile.save_game(self._room.play.game)
        self._settle()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._room.ears.close()
        self._room.player.close()

    @property
    def view(self) -> View:
        room, held = self._room, self._pieces.held
        unfinished = (held.utterance.words if held else ()) + room.ears.partial.words
        return replace(
            self._settled,
            focus=self._focus.target,
            microphone=room.ears.microphone,
            partial="" if room.asleep else " ".join(unfinished),
            named=self._conversation.named,
            notice=self._notice(),
        )

    @property
    def ready(self) -> bool:
        """Every correction so far has been learned."""
        return self._tutor_is_ready()

    @property
    def busy(self) -> bool:
        """Something said is waiting for the tutor."""
        return bool(self._queue)

    @property
    def at_rest(self) -> bool:
        """Nothing is being said, scanned or waited for."""
        return not (self._speaking or self._queue or self._pieces.held or self._scanning)

    @property
    def is_guest(self) -> bool:
        """Nothing of this player's is kept."""
        return self._room.player.profile.path is None

    def tick(self) -> None:
        """Call it for every frame."""
        room, events = self._room, self._room.ears.poll()
        heard_until = max((event.time for event in events if isinstance(event, Level)), default=-inf)
        if (held := self._pieces.held) and heard_until - held.ended > STALE + self._pieces.pause:
            self._pieces.drop()
        for event in events:
            piece = event.heard if isinstance(event, Lull) else event
            if isinstance(piece, Heard) and heard_until - piece.ended > STALE:
                self._queue += [(self._pieces.nothing_heard, False), (self._pieces.drop, False)]
                continue
            if isinstance(event, Level):
                self._speaking = event.speaking
            if isinstance(event, Heard):
                self._fault = ""  # Or a player with only a voice would never be rid of it.
                room.last_heard_with = None
                self._queue.append((partial(self._hear, event), True))
            elif isinstance(event, Lull):
                self._queue.append((partial(self._pieces.lull, event.heard), True))
            elif isinstance(event, NothingHeard):
                self._queue.append((self._pieces.nothing_heard, False))
            elif isinstance(event, Level) and not event.speaking and (self._pieces.held or self._queue):
                self._queue.append((partial(self._pieces.silent_until, event.time), True))
            elif isinstance(event, MicrophoneStatus):
                self._queue.append((room.pages.refresh if event.is_open else self._pieces.drop, False))
        with self._faults_shown():
            room.stay_within_earshot()
            room.player.dialogue.tick()
            unsaved = room.player.profile.unsaved
            room.player.profile.save_pending()
            if room.player.profile.unsaved != unsaved:
                room.pages.refresh()
            if room.pages.expire(room.player.settings.pace * MOST_BUTTONS if self._scanning else 0.0):
                room.say("That was not answered, so nothing was done.")
            room.play.collect_hint()
            if not (room.launch.unaided or room.pages or self._queue or self._pieces.held):
                room.play.move_by_itself()
        self._settle()
        if not self._queue and not all(isinstance(event, Level) for event in events):
            self._conversation.follow(self._pieces.so_far(room.ears.partial))
        if self._sound_switch.is_on(room.clock()) and not room.player.settings.switch:
            # The light stands still while the sound is being made.
            self._focus.scan(room.clock(), inf if self._speaking else max(PACE, room.player.settings.pace))
        elif room.player.settings.switch:
            least = room.pages.page.least_pace if room.pages else 0.0
            self._focus.scan(room.clock(), max(least, room.player.settings.pace))
        if self._on_listening and self._expected and room.ears.microphone.listening:
            self._on_listening()
            self._on_listening = None

    @property
    def _scanning(self) -> bool:
        return self._room.player.settings.switch or self._sound_switch.is_on(self._room.clock())

    def _hear(self, piece: Heard) -> None:
        room, switch = self._room, self._sound_switch
        was_on = switch.is_on(room.clock())
        recording = not room.asleep and room.pages and room.pages.page.recording
        if (
            recording
            or self._pieces.acted_early
            or self._conversation.glance(piece.utterance).action is not Action.IGNORE
        ):
            switch.reset()
            if was_on:
                self._focus.hide()
        elif switch.hear(piece, room.clock()):
            self._pieces.nothing_heard()
            self._pieces.drop()
            self._use_sound_switch(was_on)
            return
        self._pieces.add(piece)

    def _use_sound_switch(self, was_on: bool) -> None:
        room, target = self._room, self._focus.target
        if room.asleep:
            self._sound_switch.reset()
            room.wake()
        elif not was_on:
            room.say(
                "I can't make that out. Make the same sound again to take the button that is lit.", Tone.ASKED
            )
        elif room.pages.guard and target == "yes":
            room.agree_by_steps(True)
            if room.pages.guard:
                room.say("Once more, to be sure.", Tone.ASKED)
        elif isinstance(target, str):
            self._conversation.moved_on()
            self._conversation.press(target, "voice")
        self._focus.hide()
        room.pages.refresh()

    # Any way in

    def move(self, move: Move, by: str = "mouse", picked: bool = False) -> None:
        if by == "mouse":
            self._focus.hide()
        self._by_hand(partial(self._make, move, by, picked, self._room.play.game))

    def _make(self, move: Move, by: str, picked: bool, seen: Game) -> None:
        # Words that were still pending may have made this very move.
        play = self._room.play
        if not (play.just_spoken and play.game.moves == seen.moves.plus(move)):
            play.make(move, by, picked)
        self._conversation.moved_on()

    def press(self, key: str, by: str = "mouse") -> None:
        """A button's key or a control's name. One that is not on offer does nothing."""
        if by == "mouse":
            self._focus.hide()
        self._by_hand(partial(self._conversation.press, key, by))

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
            self._by_hand(partial(self._conversation.hear, utterance, None), is_speech=True)

    def start(self, game: Game) -> None:
        self._by_hand(partial(self._room.start, game))
        self._by_hand(self._conversation.moved_on)

    def may_close(self) -> bool:
        """The window's own button was pressed. The first time, the player is told of what would be lost."""
        room = self._room
        at_stake = new_words_link(room) or room.player.profile.unsaved
        if not at_stake or (room.pages and room.pages.page.name in ("quit", "new_words")):
            return True
        self._by_hand(room.wake)
        self._by_hand(partial(room.pages.open, partial(quit_page, room)))
        return False

    def offer_recovery(self, name: str) -> None:
        self._by_hand(partial(offer_recovery, self._room, name))

    def announce(self, text: str) -> None:
        """Show a caption until the next."""
        self._caption = text

    def draw_with(self, draw: Callable[[], None]) -> None:
        """`draw` shows the view at once, ahead of a job that holds up the window."""

        def show_now() -> None:
            self._settled = self._work_out_view()
            draw()

        self._room.show_now = show_now

    def warn(self, text: str) -> None:
        """Show a notice until the player next does anything."""
        self._fault = text

    def recover(self) -> None:
        """After an unforeseen error: back to the bare table, with no half of a command left to be played."""
        self._queue.clear()
        self._pieces.drop()
        self._conversation.moved_on()
        room = self._room
        room.pages.close()
        # A move that failed half-way may have changed the game without the rest of play knowing.
        room.play = Play(room.player, room.say, room.clock)
        self._settled = self._work_out_view()

    # Keyboard

    def edit(self, text: str) -> None:
        if self._room.pages and (field := self._room.pages.page.field):
            self._focus.hide()  # So that Enter takes the text.
            self._by_hand(partial(field.edit, text))

    def step(self, by: int) -> None:
        self._idle_presses = 0
        self._focus.step(by)

    def activate(self) -> None:
        if self._focus.target is not None:
            self._take(self._focus.target, "keyboard")
        elif self._room.pages and (field := self._room.pages.page.field):
            self._by_hand(field.submit)
        else:
            self.switch()

    def back(self) -> None:
        """Leave the page, or drop what is asked or waiting, or else open the menu."""
        offered = buttons.on_offer(self._room, "keyboard")
        self.press(next(name for name in ("cancel", "menu", "wake") if name in offered), "keyboard")

    # One switch

    def switch(self) -> None:
        before, self._pressed_at = self._pressed_at, self._room.clock()
        if self._room.player.settings.switch:
            if (
                self._focus.target is not None
                and self._pressed_at - before >= self._room.player.settings.bounce
            ):
                self._take(self._focus.target, "switch")
            self._focus.linger()
            if not self._room.player.settings.switch:
                self._focus.hide()
            return
        self._idle_presses += 1
        screen = self._settled.screen
        needed = PRESSES_AT_WELCOME if screen and screen.name == "welcome" else PRESSES_ELSEWHERE
        if (left := needed - self._idle_presses) <= 0:
            self.start_scanning()
        elif left <= 2:
            self._room.say(f"Press {'once' if left == 1 else 'twice'} more to play with one switch.")
            self._settle()

    def pointer_moved(self) -> None:
        """A switch leaves the pointer where it lies, so the clicks so far were a hand's."""
        self._idle_presses = 0

    def start_scanning(self) -> None:
        def turn_on() -> None:
            self._room.say("Scanning is on. To turn it off: Menu, Settings, One switch.")
            self._room.change(replace(self._room.player.settings, switch=True))

        self._by_hand(turn_on)

    def _take(self, target: Target, by: str) -> None:
        if isinstance(target, Move):
            self.move(target, by, picked=bool(self._settled.choices))
        else:
            self.press(target, by)

    # Keeping order

    def _by_hand(self, action: Callable[[], object], is_speech: bool = False) -> None:
        self._idle_presses, self._fault = 0, ""
        self._sound_switch.reset()
        self._queue += [(self._pieces.close, False), (action, is_speech), (self._room.pages.refresh, False)]
        self._settle()

    def _settle(self) -> None:
        """Do all that is no longer waiting, and work out what to show."""
        room = self._room
        while self._queue and not room.closed:
            action, is_speech = self._queue[0]
            if (is_speech or self._pieces.held) and self._waits_for_tutor():
                break
            self._queue.popleft()
            self._pieces.pause = room.player.settings.pause
            with self._faults_shown():
                action()
            self._name = room.player.profile.name  # It is read from a file, so not for every frame.
        self._celebrate()
        self._settled = self._work_out_view()
        self._offer_focus()
        if not self._waits_for_tutor():
            with self._faults_shown():
                self._tell_ears()

    def _waits_for_tutor(self) -> bool:
        """Never for long: the player must be heard even if training has frozen."""
        now = self._room.clock()
        if self._tutor_is_ready():
            self._learning_since = None
        elif self._learning_since is None:
            self._learning_since = now
        return self._learning_since is not None and now - self._learning_since < LONGEST_WAIT

    def _tutor_is_ready(self) -> bool:
        tutor = self._room.player.tutor
        version = tutor.version
        with self._faults_shown():
            # Taking in a model from the other process is work enough for one frame.
            return tutor.ready and not (self._room.launch.background and tutor.version != version)
        return True

    def _celebrate(self) -> None:
        room, won = self._room, self._room.play.table.won
        if won and not self._celebrated and not room.launch.unaided:
            room.say("You won!", Tone.WON)
            self._conversation.moved_on()
            with self._faults_shown():
                room.pages.open(lambda: won_page(room))
        self._celebrated = won

    def _tell_ears(self) -> None:
        room, tutor = self._room, self._room.player.tutor
        wanted = (tutor, tutor.version, self._settled.screen, room.asleep)
        if wanted != self._expected:
            self._expected = wanted
            room.ears.expect([*tutor.phrases(), *self._conversation.control_phrases()])
            room.pages.refresh()  # It may show what the tutor has learned.

    def _work_out_view(self) -> View:
        room, player, waiting = self._room, self._room.player, self._room.player.dialogue.waiting
        screen = None
        if room.pages and not room.asleep:
            with self._faults_shown():
                screen = room.pages.screen(player.label)
            if screen is None:
                room.pages.close()
        return View(
            room.play.game,
            player.settings,
            self._name,
            screen,
            tuple(Button(item.key, player.label(item.key)) for item in buttons.toolbar(room)),
            room.play.choices(),
            room.play.hint,
            asleep=room.asleep,
            transcript=self._conversation.transcript,
            waiting=(" ".join(waiting.words) or "(a sound)") if waiting else "",
            reply=room.reply,
            closed=room.closed,
        )

    def _offer_focus(self) -> None:
        view, room = self._settled, self._room
        if view.screen:
            self._focus.offer(room.pages.place, [button.key for button in view.screen.buttons])
        elif self._scanning and not view.settings.switch:
            # Someone who only says it again, louder, must not move a card.
            self._focus.offer("sound", [view.toolbar[0].key if view.asleep else "menu"])
        else:
            moves = () if view.asleep else [choice.move for choice in view.choices] or room.play.moves
            self._focus.offer(
                "choices" if view.choices else "table", [*moves, *(b.key for b in view.toolbar)]
            )

    def _notice(self) -> Notice | None:
        room = self._room
        if text := self._fault or room.player.profile.unsaved or self._caption:
            return Notice(text)
        stuck = room.play.stuck and not room.pages and not room.launch.unaided
        # A missing microphone may be no news, while a dead end always is.
        return _STUCK if stuck else room.ears.notice

    @contextmanager
    def _faults_shown(self) -> Iterator[None]:
        try:
            yield
        except PatienceError as error:
            self._fault = str(error)

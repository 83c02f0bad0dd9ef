"""What every page can reach: the player, their game, the microphone and the other pages."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from patience_app.game.game import Game
from patience_app.session.ears import Ears
from patience_app.session.launch import Launch
from patience_app.session.pages import Item, Page, Pages
from patience_app.session.play import Play
from patience_app.session.player import Player
from patience_app.session.settings import Settings
from patience_app.session.view import Reply, Tone
from patience_app.storage.profile import Profile


class Room:
    def __init__(
        self, profile: Profile, launch: Launch, ears: Ears, clock: Callable[[], float], rng: Random
    ) -> None:
        self.launch, self.ears, self.clock, self.rng = launch, ears, clock, rng
        self.pages = Pages()
        self.reply = Reply()
        self.asleep = False
        self.closed = False
        self.extras: Callable[[], list[Item]] = list  # More buttons for the toolbar and the menu.
        self.withheld: frozenset[str] = frozenset()  # The keys of items left off the menu.
        self.show_now: Callable[[], None] = lambda: None  # Draws a frame in the middle of an action.
        self.player = self._player_of(profile, launch)
        self._seated()

    def seat(self, profile: Profile) -> None:
        """Another player takes over. Scanning stays on, or a switch player would be stranded."""
        newcomer = self._player_of(profile, replace(self.launch, game=None, draw=None))
        leaving, self.player = self.player, newcomer
        self._seated()
        self.pages.close()
        leaving.close()
        newcomer.profile.save_game(self.play.game)
        if leaving.settings.switch and not newcomer.settings.switch:
            self.change(replace(newcomer.settings, switch=True, pace=leaving.settings.pace))

    def _player_of(self, profile: Profile, launch: Launch) -> Player:
        try:
            return Player(profile, launch, self.clock, self.rng)
        except BaseException:
            profile.close()
            raise

    def _seated(self) -> None:
        self.last_heard_with: Settings | None = None  # Before a spoken change of language or microphone.
        self.play = Play(self.player, self.say, self.clock)
        self.ears.tune(self.player.settings.language, self.player.settings.microphone)

    def say(self, text: str, tone: Tone = Tone.PLAIN) -> None:
        self.reply = Reply(text, tone, self.reply.serial + 1)

    def ask_to_wait(self, text: str) -> None:
        """Before a job that may hold up the window. What is said meanwhile is carried out after it."""
        self.say(text)
        self.show_now()
        self.say("")

    def change(self, settings: Settings) -> None:
        self.last_heard_with = None
        self.ears.tune(settings.language, settings.microphone)
        self.player.change(settings)

    def stay_within_earshot(self) -> None:
        """Takes back a spoken change that left the game deaf, since no word could."""
        before, now = self.last_heard_with, self.player.settings
        if before and before.language != now.language and self.ears.has_no_model:
            remedy = f"`patience doctor --lang {now.language}` says why."
            self.say(f"{now.shown('language')} has no speech model yet. {remedy}", Tone.REFUSED)
        elif before and before.microphone != now.microphone and self.ears.has_no_sound:
            self.say("No sound came from that microphone, so the one before is back.", Tone.REFUSED)
        else:
            return
        self.pages.refresh()
        self.change(before)

    def start(self, game: Game) -> None:
        self.pages.close()
        self.play.start(game)

    def link(self, key: str, page: Callable[["Room"], Page], value: str = "") -> Item:
        """A button that opens a page."""
        return Item(key, lambda: self.pages.open(lambda: page(self)), value)

    def confirmation(self, name: str, question: str, text: str, action: Callable[[], None]) -> Page:
        def agree() -> None:
            self.pages.back()
            action()

        return Page(name, question, text, [Item("yes", agree)], way_out="no")

    def sleep(self) -> None:
        self.asleep = True
        self.play.dismiss()
        self.player.dialogue.dismiss()  # The first may only have closed a question about the words.
        self.say(f"Asleep. Say “{self.player.language.controls['wake'][0]}”.")

    def wake(self) -> None:
        self.asleep = False
        self.say("Listening.")

    def quit(self) -> None:
        self.closed = True

"""What every page can reach: the player, their game, the microphone and the other pages."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from patience_app.game.game import Game
from patience_app.session.guard import CODE
from patience_app.session.launch import Launch
from patience_app.session.listening import Listening
from patience_app.session.pages import Item, Page, Pages
from patience_app.session.play import Play
from patience_app.session.player import Player
from patience_app.session.settings import Settings
from patience_app.session.view import Reply, Tone
from patience_app.storage.profile import Profile
from patience_app.teaching.tutor import Tutor
from patience_app.turns.dialogue import Runner, directly


class App:
    def __init__(
        self, profile: Profile, launch: Launch, listening: Listening, clock: Callable[[], float], rng: Random
    ) -> None:
        self.launch, self.listening, self.clock, self.rng = launch, listening, clock, rng
        self.pages = Pages(clock)
        self.reply = Reply()
        self.asleep = False
        self.closed = False
        self.extras: Callable[[], list[Item]] = list  # More buttons for the toolbar and the menu.
        self.withheld: frozenset[str] = frozenset()  # The keys of items left off the menu.
        self.show_now: Callable[[], None] = lambda: None  # Draws a frame in the middle of an action.
        self.runner: Runner = directly  # It decides on speech, for whoever is playing.
        # Its control words go on working, in case the last player's own sounds are all that they have.
        self.earlier_tutor: Tutor | None = None
        self.player = self._player_of(profile, launch)
        self._seated()

    def seat(self, profile: Profile) -> None:
        """Another player takes over. Scanning stays on, or a switch player would be stranded."""
        newcomer = self._player_of(profile, replace(self.launch, game=None, draw=None))
        leaving, self.player = self.player, newcomer
        self._seated()
        self.pages.close()
        leaving.close()
        if leaving.tutor.taught_controls():
            self.earlier_tutor = leaving.tutor
        newcomer.profile.save_game(self.play.game)
        if leaving.settings.switch and not newcomer.settings.switch:
            self.change(
                replace(
                    newcomer.settings, switch=True, pace=leaving.settings.pace, bounce=leaving.settings.bounce
                )
            )

    def _player_of(self, profile: Profile, launch: Launch) -> Player:
        try:
            return Player(profile, launch, self.clock, self.rng)
        except BaseException:
            profile.close()
            raise

    def _seated(self) -> None:
        self.last_heard_with: Settings | None = None  # Before a spoken change of language or microphone.
        self.player.dialogue.runner = lambda job: self.runner(job)
        self.play = Play(self.player, self.say, self.clock, self.launch.worded)
        self.listening.tune(self.player.settings.language, self.player.settings.microphone)

    def say(self, text: str, tone: Tone = Tone.PLAIN) -> None:
        self.reply = Reply(text, tone, self.reply.serial + 1)

    def ask_to_wait(self, text: str) -> None:
        """Before a job that may hold up the window. What is said meanwhile is carried out after it."""
        self.say(text)
        self.show_now()
        self.say("")

    def change(self, settings: Settings) -> None:
        self.last_heard_with = None
        self.listening.tune(settings.language, settings.microphone)
        self.player.change(settings)

    def stay_within_earshot(self) -> None:
        """Takes back a spoken change that left the game deaf, since no word could."""
        before, now = self.last_heard_with, self.player.settings
        if before and before.language != now.language and self.listening.has_no_model:
            remedy = f"`patience doctor --lang {now.language}` says why."
            self.say(f"{now.shown('language')} has no speech model yet. {remedy}", Tone.REFUSED)
        elif before and before.microphone != now.microphone and self.listening.has_no_sound:
            self.say("No sound came from that microphone, so the one before is back.", Tone.REFUSED)
        else:
            return
        self.pages.refresh()
        self.change(before)

    def start(self, game: Game) -> None:
        left = self.play.game
        self.pages.close()
        self.player.dialogue.start(game)
        if left.moves and not left.table.won and "previous_game" not in self.withheld:
            self.say(
                f"{self.reply.text} To go back, say “{self.player.language.controls['previous_game'][0]}”."
            )

    def return_to_previous_game(self) -> None:
        if self.player.profile.previous_game() is None:
            self.say("There is no unfinished game to go back to.", Tone.REFUSED)
            return
        self.pages.close()
        self.player.dialogue.start(self.player.profile.return_to_previous_game())
        self.say("Here is the game that you left.")

    def link(self, key: str, page: Callable[["App"], Page], value: str = "") -> Item:
        """A button that opens a page."""
        return Item(key, lambda: self.pages.open(lambda: page(self)), value)

    def confirmation(self, name: str, question: str, text: str, action: Callable[[], object]) -> Page:
        def agree() -> None:
            self.pages.back()
            action()

        return Page(name, question, text, [Item("yes", agree)], way_out="no")

    def guarded(
        self,
        name: str,
        question: str,
        text: str,
        phrase: str,
        action: Callable[[], object],
        others: Sequence[Item] = (),
    ) -> Page:
        """A confirmation that talk must not answer. `phrase` names the control that agrees."""
        page, controls = self.confirmation(name, question, text, action), self.player.language.controls
        code = ", ".join(controls[number][0] for number in CODE)
        return replace(
            page,
            text=f"{text}\nTo agree, say the whole button, or say these one at a time: {code}.".strip(),
            items=[*others, replace(page.items[0], label=self.player.label(phrase))],
            guard=phrase,
            numbered=False,
        )

    def agree_by_steps(self, right: bool) -> None:
        """One part of a guarded question's code has been spoken."""
        guard = self.pages.guard
        assert guard
        if guard.step(self.clock(), right):
            next(item for item in self.pages.items() if item.key == "yes").action()
        else:
            number = self.player.language.controls[guard.next_number][0]
            self.say(
                f"Now say “{number}”." if guard.steps else self.pages.page.text.splitlines()[-1], Tone.ASKED
            )

    def sleep(self) -> None:
        if self.pages.guard:
            self.pages.back()
        self.asleep = True
        self.play.dismiss()
        self.player.dialogue.dismiss()  # The first may only have closed a question about the words.
        self.say(f"Asleep. Say “{self.player.language.controls['wake'][0]}”, or make one sound three times.")

    def wake(self) -> None:
        self.asleep = False
        self.say("Listening.")

    def quit(self) -> None:
        self.closed = True

"""What every page can reach: the player, their game, the microphone and the other pages."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from patience_app.game.game import Game
from patience_app.language.pack import load_language
from patience_app.messages import tr, use_catalogue
from patience_app.pack_files import about, language_name
from patience_app.session.launch import Launch
from patience_app.session.listening import Listening
from patience_app.session.narration.narrator import Narrator, Speaks
from patience_app.session.pages import Page, Pages, Pressable
from patience_app.session.play import Play
from patience_app.session.player import Player
from patience_app.session.protected_questions import CODE
from patience_app.session.settings import Settings
from patience_app.session.view import Reply, Tone
from patience_app.storage.profile import Profile
from patience_app.teaching.tutor import Tutor
from patience_app.turns.dialogue import Runner, directly


class App:
    def __init__(
        self,
        profile: Profile,
        launch: Launch,
        listening: Listening,
        voice: Speaks | None,
        clock: Callable[[], float],
        rng: Random,
    ) -> None:
        self.launch, self.listening, self.clock, self.rng = launch, listening, clock, rng
        self.narrator = Narrator(voice, listening)
        self.pages = Pages(clock)
        self.reply = Reply()
        self.asleep = False
        self.closed = False
        self.extras: Callable[[], list[Pressable]] = list  # More buttons for the toolbar and the menu.
        self.withheld: frozenset[str] = frozenset()  # The keys of items left off the menu.
        self.show_now: Callable[[], None] = lambda: None  # Draws a frame in the middle of an action.
        self.runner: Runner = directly  # It decides on speech, for whoever is playing.
        # Its control words go on working, in case the last player's own sounds are all that they have.
        self.earlier_tutor: Tutor | None = None
        self.player = self._player_of(profile, launch)
        self._seated()

    def seat(self, profile: Profile) -> None:
        """Another player takes over. Scanning and speech stay on, or whoever needs them would be stranded."""
        launch = replace(
            self.launch, game=None, draw=None, kind=None, first_language=self.player.settings.language
        )
        newcomer = self._player_of(profile, launch)
        leaving, self.player = self.player, newcomer
        self._seated()
        self.pages.close()
        leaving.close()
        if leaving.tutor.taught_controls():
            self.earlier_tutor = leaving.tutor
        newcomer.profile.save_game(self.play.game)
        had = leaving.settings
        if had.switch and not newcomer.settings.switch:
            switches = replace(newcomer.settings, switch=True, two_switches=had.two_switches)
            self.change(replace(switches, pace=had.pace, bounce=had.bounce))
        if had.speech != "off" and newcomer.settings.speech == "off":
            self.change(replace(newcomer.settings, speech=had.speech, speech_rate=had.speech_rate))

    def _player_of(self, profile: Profile, launch: Launch) -> Player:
        try:
            return Player(profile, launch, self.clock, self.rng)
        except BaseException:
            profile.close()
            raise

    def _seated(self) -> None:
        use_catalogue(self.player.language.messages)
        self.last_heard_with: Settings | None = None  # Before a spoken change of language or microphone.
        self.player.dialogue.runner = lambda job: self.runner(job)
        self.play = Play(self.player, self.say, self.clock, self.launch)
        self.listening.tune(self.player.settings.language, self.player.settings.microphone)

    def say(self, text: str, tone: Tone = Tone.PLAIN) -> None:
        self.reply = Reply(text, tone, self.reply.serial + 1)

    def ask_to_wait(self, text: str) -> None:
        """Before a job that may hold up the window. What is said meanwhile is carried out after it."""
        self.say(text)
        self.show_now()
        self.say("")

    def change(self, settings: Settings) -> None:
        if settings.language != self.player.settings.language:
            about(settings.language)  # A faulty pack must change nothing.
            use_catalogue(load_language(settings.language).messages)
            self.say("")
        self.last_heard_with = None
        self.listening.tune(settings.language, settings.microphone)
        self.player.change(settings)

    def stay_within_earshot(self) -> None:
        """Takes back a spoken change that left the game deaf, since no word could."""
        before, now = self.last_heard_with, self.player.settings
        no_model = before and before.language != now.language and self.listening.has_no_model
        no_sound = before and before.microphone != now.microphone and self.listening.has_no_sound
        if not (before and (no_model or no_sound)):
            return
        self.pages.refresh()
        try:
            self.change(before)
        finally:
            self.say(
                tr(
                    "{language} has no speech model yet. Connect to the internet, and choose it again.",
                    language=language_name(now.language),
                )
                if no_model
                else tr("No sound came from that microphone, so the one before is back."),
                Tone.REFUSED,
            )

    def phrase(self, control: str) -> str:
        return self.player.language.phrase(control)

    def start(self, game: Game) -> None:
        left = self.play.game
        self.pages.close()
        self.player.dialogue.start(game)
        if left.moves and not left.table.won and "previous_game" not in self.withheld:
            self.say(
                " ".join(
                    [self.reply.text, tr("To go back, say “{phrase}”.", phrase=self.phrase("previous_game"))]
                )
            )

    def change_game(self, kind: str) -> None:
        """Each kind is taken up where it was left."""
        self.pages.close()
        if kind != self.play.game.rules.name:
            left = self.player.profile.load_game(kind)
            self.player.dialogue.start(left if left and not left.table.won else self.player.new_game(kind))
        title, rules = tr(self.play.game.rules.title), self.phrase("how_to_play")
        if self.play.game.moves:
            self.say(tr("{game}, as you left it.", game=title))
        else:
            self.say(tr("{game}. For the rules, say “{phrase}”.", game=title, phrase=rules))

    def return_to_previous_game(self) -> None:
        if self.player.profile.previous_game() is None:
            self.say(tr("There is no unfinished game to go back to."), Tone.REFUSED)
            return
        self.pages.close()
        self.player.dialogue.start(self.player.profile.return_to_previous_game())
        self.say(tr("Here is the game that you left."))

    def link(self, key: str, page: Callable[["App"], Page], value: str = "") -> Pressable:
        """A button that opens a page."""
        return Pressable(key, lambda: self.pages.open(lambda: page(self)), value)

    def confirmation(self, name: str, question: str, text: str, action: Callable[[], object]) -> Page:
        def agree() -> None:
            self.pages.back()
            action()

        return Page(name, question, text, [Pressable("yes", agree)], way_out="no")

    def guarded(
        self,
        name: str,
        question: str,
        text: str,
        phrase: str,
        action: Callable[[], object],
        others: Sequence[Pressable] = (),
    ) -> Page:
        """A confirmation that talk must not answer. `phrase` names the control that agrees."""
        page, code = self.confirmation(name, question, text, action), ", ".join(map(self.phrase, CODE))
        how = tr("To agree, say the whole button, or say these one at a time: {numbers}.", numbers=code)
        return replace(
            page,
            text=f"{text}\n{how}".strip(),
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
            number = self.phrase(guard.next_number)
            self.say(
                tr("Now say “{number}”.", number=number)
                if guard.steps
                else self.pages.page.text.splitlines()[-1],
                Tone.ASKED,
            )

    def sleep(self) -> None:
        if self.pages.guard:
            self.pages.back()
        self.asleep = True
        self.play.dismiss()
        self.player.dialogue.dismiss()  # The first may only have closed a question about the words.
        self.say(
            tr("Asleep. Say “{phrase}”, or one of your own words twice.", phrase=self.phrase("wake"))
            if self.player.own_words
            else tr("Asleep. Say “{phrase}”.", phrase=self.phrase("wake"))
        )

    def wake(self) -> None:
        self.asleep = False
        self.say(tr("Listening."))

    def quit(self) -> None:
        self.closed = True

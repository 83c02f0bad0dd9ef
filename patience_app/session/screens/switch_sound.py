"""Choosing the sound that works as a switch, and wakes the game."""

from dataclasses import replace
from functools import partial

from grammar_learner.examples import Utterance
from patience_app.language.controls import SWITCH_SOUND
from patience_app.language.frames import control_frame
from patience_app.messages import tr
from patience_app.session import taught_sounds
from patience_app.session.app import App
from patience_app.session.pages import Page, Pressable
from patience_app.session.view import Progress, Tone
from patience_app.teaching.lessons import BRIEF, Lesson
from patience_app.turns.pairing.grounds import CONFIRMED

TAKES = 3


def switch_sound_link(app: App) -> Pressable:
    chosen = tr("chosen") if taught_sounds.switch_takes(app.player) else tr("off")
    return Pressable(SWITCH_SOUND, lambda: app.pages.open(_Choosing(app).page), chosen)


def go_to_sleep(app: App) -> None:
    """A player whose speech is only guessed at, and who has taught no word, first chooses how to wake it."""
    if taught_sounds.can_wake(app.player):
        app.sleep()
    else:
        app.pages.open(_Choosing(app, before_sleep=True).page)


class _Choosing:
    def __init__(self, app: App, before_sleep: bool = False) -> None:
        self._app, self._before_sleep = app, before_sleep
        self._takes: list[Lesson] = []

    def page(self) -> Page:
        app, made = self._app, len(self._takes)
        items = [Pressable("sleep_anyway", self._sleep)] if self._before_sleep else []
        if taught_sounds.switch_takes(app.player):
            question = tr("Stop using your sound?")
            ask = partial(app.guarded, "drop_sound", question, "", "yes_erase", self._drop)
            items.append(Pressable("forget", partial(app.pages.open, ask)))
        how = tr(
            "Make one short sound or word three times, with a pause after each. Use it for nothing else. "
            "Made twice, it will wake the game or light its buttons."
        )
        trial = tr("Try saying “{phrase}”, or choose a sound.", phrase=app.phrase("wake"))
        return Page(
            SWITCH_SOUND,
            tr("How will you wake me?") if self._before_sleep else tr("Choose a sound"),
            f"{trial}\n{how}" if self._before_sleep else how,
            items,
            (Progress(tr("{number} of {total}", number=made, total=TAKES), made / TAKES),),
            # It is no button, since a press would prove nothing about the voice.
            unlisted=[Pressable("wake", self._woke)] if self._before_sleep else (),
            on_speech=self._hear,
            recording=True,
            numbered=app.player.has_few_words,
        )

    def _hear(self, utterance: Utterance, audio: bytes | None) -> None:
        app = self._app
        if len(utterance.words) > BRIEF:
            app.say(tr("That was too long, so it was not kept."), Tone.REFUSED)
            return
        if self._takes and not taught_sounds.is_among(utterance, self._takes):
            app.say(tr("That sounded different. Once more."), Tone.ASKED)
            self._takes.clear()
        else:
            app.say(tr("Got it: a sound."), Tone.PLAYED)
        self._takes.append(CONFIRMED.lesson(utterance, audio, control_frame(SWITCH_SOUND)))
        if len(self._takes) == TAKES:
            # It may be a visitor's "hello", so the sound itself cannot agree.
            keep, self._takes = partial(self._keep, self._takes), []
            text = tr("Keep only what the player said. It is stored on this computer, with its sound.")
            app.pages.open(partial(app.guarded, "keep_sound", tr("Use this sound?"), text, "yes_keep", keep))

    def _keep(self, takes: list[Lesson]) -> None:
        app, tutor = self._app, self._app.player.tutor
        if earlier := taught_sounds.switch_takes(app.player):
            tutor.forget(earlier)
        for take in takes:
            tutor.learn(take)
        app.pages.back()
        app.say(tr("Kept."))
        if self._before_sleep:
            app.sleep()

    def _drop(self) -> None:
        self._app.player.tutor.forget(taught_sounds.switch_takes(self._app.player))
        self._app.pages.back()

    def _woke(self) -> None:
        app = self._app
        app.pages.back()
        app.change(replace(app.player.settings, tried_waking=True))
        app.say(tr("That will wake me. Say “{phrase}” when you are ready.", phrase=app.phrase("sleep")))

    def _sleep(self) -> None:
        self._app.pages.back()
        self._app.sleep()

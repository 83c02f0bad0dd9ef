"""Give each utterance to the table or to the open page, and carry out the controls that it names."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from grammar_learner.examples import TYPED, Utterance, Words, split_words
from grammar_learner.frames import OUTSIDE
from patience_app.game.cards import Card
from patience_app.game.moves import Move
from patience_app.language.controls import NUMBERS, TABLE_CONTROLS
from patience_app.session import buttons
from patience_app.session.app import App
from patience_app.session.pages import Item
from patience_app.session.view import Transcript
from patience_app.turns.dialogue import STALE_AFTER
from patience_app.understanding.decision import Action, Controls, Decision
from patience_app.understanding.growing_frame import GrowingFrame
from patience_app.understanding.judgement import judge_control

Observer = Callable[[Decision], None]

# After words that were not understood, these are how a player goes on to show the move.
_NEVER_THE_MEANING = ("show_moves", "cancel", "more")
_ANSWERS = ("yes", "no", "cancel", "back", "more", *NUMBERS)


@dataclass(frozen=True)
class _Unexplained:
    """Words that did nothing, which a button pressed by hand may yet explain."""

    utterance: Utterance
    audio: bytes | None
    time: float
    asked_about: bool

    def may_mean(self, control: str, now: float) -> bool:
        answers_the_question = self.asked_about and control in _ANSWERS
        return (
            now - self.time < STALE_AFTER and control not in _NEVER_THE_MEANING and not answers_the_question
        )


class Conversation:
    def __init__(self, app: App, observer: Observer | None) -> None:
        self.transcript: Transcript | None = None
        self._app, self._observer = app, observer
        self._unexplained: _Unexplained | None = None
        self._frame = GrowingFrame()
        self._phrases: set[Words] = set()
        self._phrases_of: object = None

    @property
    def _at_table(self) -> bool:
        return not self._app.asleep and not self._app.pages

    def controls(self) -> Controls:
        known = self._app.player.language.controls
        return {
            name: known.get(name) or (item.label,)
            for name, item in buttons.on_offer(self._app, "voice").items()
        }

    def control_phrases(self) -> list[Words]:
        """For the recogniser. At the table it includes the answers, which may be due at any moment."""
        controls = (
            self._app.player.phrases((*TABLE_CONTROLS, *_ANSWERS, "correction"))
            if self._at_table
            else self.controls()
        )
        return [split_words(phrase) for phrases in controls.values() for phrase in phrases]

    def glance(self, utterance: Utterance) -> Decision:
        if self._at_table and not self._borrowed(utterance):
            return self._app.player.dialogue.glance(utterance, self.controls())
        return self._control_or_nothing(utterance)

    def glance_back(self, utterance: Utterance) -> Decision:
        return self._app.player.dialogue.glance_back(utterance)

    @property
    def named(self) -> tuple[Card, ...]:
        return self._frame.cards

    def follow(self, so_far: Utterance | None) -> None:
        """Take in the words of the command under way, if there is one."""
        if so_far and self._at_table:
            self._frame.grow(self._app.player.tutor.learner, self._app.play.table, so_far)
        else:
            self._frame = GrowingFrame()

    def markers(self) -> list[Words]:
        phrases = self._app.player.phrases(("no", "correction")).values()
        return [split_words(phrase) for group in phrases for phrase in group]

    def has_rival(self, move: Move) -> bool:
        others = (other for other in self._app.play.moves if other.card and move.card and other != move)
        return any(other.card == move.card or other.to == move.to for other in others)

    def says_no(self, utterance: Utterance) -> bool:
        player = self._app.player
        return player.dialogue.hear_control(utterance, player.phrases(("no", "cancel"))) is not None

    def phrases(self) -> set[Words]:
        tutor = self._app.player.tutor
        if self._phrases_of != (tutor, tutor.version):
            self._phrases_of, self._phrases = (tutor, tutor.version), set(tutor.phrases())
        return self._phrases

    def hear(self, utterance: Utterance, audio: bytes | None) -> Decision:
        app, before = self._app, self._app.play.table
        offered = buttons.on_offer(
            app, "keyboard" if utterance.sources == (TYPED,) and not audio else "voice"
        )
        if self._at_table and not self._borrowed(utterance):
            decision = app.player.dialogue.hear(utterance, audio, self.controls())
        else:
            decision = self._control_or_nothing(utterance)
        if app.pages.guard and not decision.control:
            app.pages.guard.steps = 0
        self._unexplained = None
        app.play.change_subject()
        try:
            if decision.control:
                item = offered[decision.control]
                if not item.label:
                    decision = replace(decision, control=item.key)
                player, settings = app.player, app.player.settings
                self._carry_out(item)
                if audio and app.player is player and player.settings != settings:
                    app.last_heard_with = settings
            elif self._at_table:
                app.play.decided(decision, before)
                if decision.action in (Action.IGNORE, Action.ASK):
                    self._unexplained = _Unexplained(utterance, audio, app.clock(), bool(decision.moves))
            elif not app.asleep and (on_speech := app.pages.page.on_speech):
                on_speech(utterance, audio)
            elif not app.asleep:
                self._unexplained = _Unexplained(utterance, audio, app.clock(), asked_about=False)
        finally:
            self.transcript = None if app.asleep else Transcript(decision.words, decision.tags)
            app.pages.refresh()
            self._report(decision)
        return decision

    def complete(self, utterance: Utterance, audio: bytes | None) -> None:
        self._app.player.dialogue.complete(utterance, audio)
        self.transcript = Transcript(utterance.words, self.glance_back(utterance).tags)

    def take_back(self, utterance: Utterance) -> None:
        self._app.player.dialogue.retract()
        self._app.play.undo()
        self._app.play.change_subject()
        self._app.pages.close()  # The move may have won the game.
        self._report(replace(_ignored(utterance), action=Action.CONTROL, control="undo", confidence=1.0))

    def pass_over(self, utterance: Utterance) -> None:
        self._report(_ignored(utterance))

    def press(self, name: str, by: str) -> None:
        """A button pressed by hand teaches what was just said, as a move does."""
        app = self._app
        if not (item := buttons.on_offer(app, by).get(name)):
            return
        said, self._unexplained = self._unexplained, None
        if said and name in app.player.language.controls and said.may_mean(name, app.clock()):
            app.player.dialogue.show_control(name, said.utterance, said.audio)
        app.play.change_subject()
        self._carry_out(item)
        if not app.player.dialogue.waiting:
            self.transcript = None

    def moved_on(self) -> None:
        """A move by hand has explained whatever was said."""
        self._unexplained = self.transcript = None
        self.follow(None)

    def _carry_out(self, item: Item) -> None:
        """A reply is not left standing on a page that it was not about."""
        app = self._app
        place, reply = app.pages.place, app.reply
        item.action()
        if app.pages.place != place and app.reply is reply:
            app.say("")

    def _control_or_nothing(self, utterance: Utterance) -> Decision:
        control = self._app.player.dialogue.hear_control(utterance, self.controls())
        control = control or self._borrowed(utterance)
        if control is None:
            return _ignored(utterance)
        return replace(_ignored(utterance), action=Action.CONTROL, control=control, confidence=1.0)

    def _borrowed(self, utterance: Utterance) -> str | None:
        """The control that this would have been for the last player, until this one has taught any."""
        app, earlier = self._app, self._app.earlier_tutor
        if earlier is None or app.player.tutor.taught_controls():
            return None
        if (
            self._at_table
            and app.player.dialogue.glance(utterance, self.controls()).action is not Action.IGNORE
        ):
            return None
        return judge_control(earlier, app.play.table, utterance, self.controls())

    def _report(self, decision: Decision) -> None:
        self.follow(None)
        if self._observer:
            self._observer(decision)


def _ignored(utterance: Utterance) -> Decision:
    return Decision(Action.IGNORE, utterance.words, (OUTSIDE,) * len(utterance.words))

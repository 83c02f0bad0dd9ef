"""Give each utterance to the table or to the open page, and carry out the controls that it names."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from grammar_learner.examples import TYPED, Utterance, Words, split_words
from grammar_learner.frames import OUTSIDE
from patience_app.dialogue.decision import Action, Controls, Decision
from patience_app.dialogue.dialogue import STALE_AFTER
from patience_app.dialogue.growing_frame import GrowingFrame
from patience_app.dialogue.judgement import judge_control
from patience_app.game.cards import Card
from patience_app.game.moves import Move
from patience_app.session import buttons
from patience_app.session.controls import NUMBERS, TABLE_CONTROLS
from patience_app.session.pages import Item
from patience_app.session.room import Room
from patience_app.session.view import Transcript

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
    def __init__(self, room: Room, observer: Observer | None) -> None:
        self.transcript: Transcript | None = None
        self._room, self._observer = room, observer
        self._unexplained: _Unexplained | None = None
        self._frame = GrowingFrame()
        self._phrases: set[Words] = set()
        self._phrases_of: object = None

    @property
    def _at_table(self) -> bool:
        return not self._room.asleep and not self._room.pages

    def controls(self) -> Controls:
        known = self._room.player.language.controls
        return {
            name: known.get(name) or (item.label,)
            for name, item in buttons.on_offer(self._room, "voice").items()
        }

    def control_phrases(self) -> list[Words]:
        """For the recogniser. At the table it includes the answers, which may be due at any moment."""
        controls = (
            self._room.player.phrases((*TABLE_CONTROLS, *_ANSWERS, "correction"))
            if self._at_table
            else self.controls()
        )
        return [split_words(phrase) for phrases in controls.values() for phrase in phrases]

    def glance(self, utterance: Utterance) -> Decision:
        if self._at_table and not self._borrowed(utterance):
            return self._room.player.dialogue.glance(utterance, self.controls())
        return self._control_or_nothing(utterance)

    def glance_back(self, utterance: Utterance) -> Decision:
        return self._room.player.dialogue.glance_back(utterance)

    @property
    def named(self) -> tuple[Card, ...]:
        return self._frame.cards

    def follow(self, so_far: Utterance | None) -> None:
        """Take in the words of the command under way, if there is one."""
        if so_far and self._at_table:
            self._frame.grow(self._room.player.tutor.learner, self._room.play.table, so_far)
        else:
            self._frame = GrowingFrame()

    def markers(self) -> list[Words]:
        phrases = self._room.player.phrases(("no", "correction")).values()
        return [split_words(phrase) for group in phrases for phrase in group]

    def has_rival(self, move: Move) -> bool:
        others = (other for other in self._room.play.moves if other.card and move.card and other != move)
        return any(other.card == move.card or other.to == move.to for other in others)

    def says_no(self, utterance: Utterance) -> bool:
        player = self._room.player
        return player.dialogue.hear_control(utterance, player.phrases(("no", "cancel"))) is not None

    def phrases(self) -> set[Words]:
        tutor = self._room.player.tutor
        if self._phrases_of != (tutor, tutor.version):
            self._phrases_of, self._phrases = (tutor, tutor.version), set(tutor.phrases())
        return self._phrases

    def hear(self, utterance: Utterance, audio: bytes | None) -> Decision:
        room, before = self._room, self._room.play.table
        offered = buttons.on_offer(
            room, "keyboard" if utterance.sources == (TYPED,) and not audio else "voice"
        )
        if self._at_table and not self._borrowed(utterance):
            decision = room.player.dialogue.hear(utterance, audio, self.controls())
        else:
            decision = self._control_or_nothing(utterance)
        if room.pages.guard and not decision.control:
            room.pages.guard.steps = 0
        self._unexplained = None
        room.play.change_subject()
        try:
            if decision.control:
                item = offered[decision.control]
                if not item.label:
                    decision = replace(decision, control=item.key)
                player, settings = room.player, room.player.settings
                self._carry_out(item)
                if audio and room.player is player and player.settings != settings:
                    room.last_heard_with = settings
            elif self._at_table:
                room.play.decided(decision, before)
                if decision.action in (Action.IGNORE, Action.ASK):
                    self._unexplained = _Unexplained(utterance, audio, room.clock(), bool(decision.moves))
            elif not room.asleep and (on_speech := room.pages.page.on_speech):
                on_speech(utterance, audio)
            elif not room.asleep:
                self._unexplained = _Unexplained(utterance, audio, room.clock(), asked_about=False)
        finally:
            self.transcript = None if room.asleep else Transcript(decision.words, decision.tags)
            room.pages.refresh()
            self._report(decision)
        return decision

    def complete(self, utterance: Utterance, audio: bytes | None) -> None:
        self._room.player.dialogue.complete(utterance, audio)
        self.transcript = Transcript(utterance.words, self.glance_back(utterance).tags)

    def take_back(self, utterance: Utterance) -> None:
        self._room.player.dialogue.retract()
        self._room.play.undo()
        self._room.play.change_subject()
        self._room.pages.close()  # The move may have won the game.
        self._report(replace(_ignored(utterance), action=Action.CONTROL, control="undo", confidence=1.0))

    def pass_over(self, utterance: Utterance) -> None:
        self._report(_ignored(utterance))

    def press(self, name: str, by: str) -> None:
        """A button pressed by hand teaches what was just said, as a move does."""
        room = self._room
        if not (item := buttons.on_offer(room, by).get(name)):
            return
        said, self._unexplained = self._unexplained, None
        if said and name in room.player.language.controls and said.may_mean(name, room.clock()):
            room.player.dialogue.show_control(name, said.utterance, said.audio)
        room.play.change_subject()
        self._carry_out(item)
        if not room.player.dialogue.waiting:
            self.transcript = None

    def moved_on(self) -> None:
        """A move by hand has explained whatever was said."""
        self._unexplained = self.transcript = None
        self.follow(None)

    def _carry_out(self, item: Item) -> None:
        """A reply is not left standing on a page that it was not about."""
        room = self._room
        place, reply = room.pages.place, room.reply
        item.action()
        if room.pages.place != place and room.reply is reply:
            room.say("")

    def _control_or_nothing(self, utterance: Utterance) -> Decision:
        control = self._room.player.dialogue.hear_control(utterance, self.controls())
        control = control or self._borrowed(utterance)
        if control is None:
            return _ignored(utterance)
        return replace(_ignored(utterance), action=Action.CONTROL, control=control, confidence=1.0)

    def _borrowed(self, utterance: Utterance) -> str | None:
        """The control that this would have been for the last player, until this one has taught any."""
        room, earlier = self._room, self._room.earlier_tutor
        if earlier is None or room.player.tutor.taught_controls():
            return None
        if (
            self._at_table
            and room.player.dialogue.glance(utterance, self.controls()).action is not Action.IGNORE
        ):
            return None
        return judge_control(earlier, room.play.table, utterance, self.controls())

    def _report(self, decision: Decision) -> None:
        self.follow(None)
        if self._observer:
            self._observer(decision)


def _ignored(utterance: Utterance) -> Decision:
    return Decision(Action.IGNORE, utterance.words, (OUTSIDE,) * len(utterance.words))

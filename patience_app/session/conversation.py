"""Give each utterance to the table or to the open page, and carry out the controls that it names."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import inf

from grammar_learner.examples import TYPED, Hypothesis, Utterance, Words, split_words
from patience_app.game.cards import Card
from patience_app.game.move_priors import is_useful
from patience_app.game.moves import Move
from patience_app.language.controls import ANSWERS, TABLE_CONTROLS
from patience_app.messages import tr
from patience_app.session import buttons
from patience_app.session.app import App
from patience_app.session.named_settings import named_settings
from patience_app.session.pages import Page, Pressable
from patience_app.session.taught_sounds import AnySoundTwice
from patience_app.session.view import Tone, Transcript
from patience_app.turns.pairing.table import AMID_TALK
from patience_app.understanding.decide import decide
from patience_app.understanding.decision import Action, Decision
from patience_app.understanding.growing_frame import GrowingFrame
from patience_app.understanding.situation import Offer

Observer = Callable[[Decision], None]

_NAMED_BUTTONS = 3  # In the reply to words that a screen did not understand.


class Conversation:
    def __init__(self, app: App, observer: Observer | None) -> None:
        self.transcript: Transcript | None = None
        self._app, self._observer = app, observer
        self._frame = GrowingFrame()
        self._any_sound = AnySoundTwice()
        self._talked_at = -inf  # For a wary page.

    @property
    def _at_table(self) -> bool:
        return not self._app.asleep and not self._app.pages

    def offer(self) -> Offer:
        app, known = self._app, self._app.player.language.controls
        controls = {
            name: known.get(name) or item.phrases or (item.label,)
            for name, item in buttons.on_offer(app, "voice").items()
        }
        recording = bool(app.pages) and not app.asleep and app.pages.page.on_speech is not None
        guarded = app.asleep or app.pages.guard is not None
        return Offer.of(controls, moves=self._at_table, labels_only=recording, guarded=guarded)

    def control_phrases(self) -> list[Words]:
        """For the recogniser. At the table it includes the answers, which may be due at any moment."""
        app = self._app
        if self._at_table:
            controls = dict(app.player.phrases((*TABLE_CONTROLS, *ANSWERS, "correction")))
            # To a recogniser that is guessing, these would only be heard in other words.
            controls |= self.offer().controls if app.player.tutor.vocabulary.speaks_the_language else ()
        else:
            rare = {item.key for item in named_settings(app)}  # They would only be heard in other words.
            rare -= {item.key for item in app.pages.items()} if app.pages else set()
            controls = {name: said for name, said in self.offer().controls if name not in rare}
        return [split_words(phrase) for phrases in controls.values() for phrase in phrases]

    def glance(self, utterance: Utterance) -> Decision:
        decision = self._app.player.dialogue.glance(utterance, self.offer())
        return (decision.action is Action.IGNORE and self._borrowed(utterance)) or decision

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

    def has_rival(self, move: Move) -> bool:
        play = self._app.play
        others = (one for one in play.moves if one.card and one != move and is_useful(play.table, one))
        return move.card is not None and any(one.card == move.card or one.to == move.to for one in others)

    def as_no(self, utterance: Utterance) -> Utterance | None:
        player = self._app.player
        offer = Offer.of(player.phrases(("no", "cancel")), moves=False, labels_only=True)
        if player.dialogue.glance(utterance, offer).action is not Action.CONTROL:
            return None
        no = split_words(player.language.phrase("no"))
        return Utterance(tuple(Hypothesis(no, source) for source in utterance.sources))

    def hear(self, utterance: Utterance, audio: bytes | None) -> Decision:
        app, typed = self._app, utterance.sources == (TYPED,)
        offered, decision = buttons.on_offer(app, "keyboard" if typed else "voice"), self.glance(utterance)
        page = app.pages.page if app.pages and not app.asleep else None
        # An unclear answer must not put a question about a control in the place of the one that is open.
        unclear_answer = bool(decision.action is Action.ASK and decision.control and app.play.choices())
        if unclear_answer:
            decision = Decision.talk(utterance, "unclear-answer")
        # Asleep, or where a page takes the words for itself, the table never hears of them.
        if not (app.asleep or (page and page.on_speech) or decision.rule == "borrowed" or unclear_answer):
            decision = app.player.dialogue.hear(utterance, audio, self.offer())
        try:
            if decision.action is Action.CONTROL:
                item = offered[str(decision.control)]
                decision = replace(decision, control=decision.control if item.label else item.key)
                if item.with_number and decision.number:
                    item = replace(item, action=partial(item.with_number, decision.number))
                settles = page and page.wary and item.key in ("yes", "no", "keep")
                if settles and not typed and self._may_be_talk(utterance):
                    app.say(tr("That may have been other talk. Say it again when all is quiet."), Tone.ASKED)
                else:
                    self._work(item, decision.times, spoken=not typed)
            elif decision.asks_the_chances:
                app.play.advice.tell_chances(lambda answer: self._report(replace(decision, text=answer)))
            elif page and decision.action is Action.TELL:
                app.play.reply_to(decision)
            elif page and page.on_speech:
                page.on_speech(utterance, audio)
            elif page:
                self._not_understood(page, utterance)
            elif unclear_answer:
                app.say(tr("Which move? Say its number."), Tone.ASKED)
            elif not app.asleep:
                if decision.action is Action.IGNORE and not typed:
                    self._talked_at = app.clock()
                app.play.reply_to(decision)
        finally:
            self.transcript = None if app.asleep else Transcript(decision.words, decision.tags)
            app.pages.refresh()
            if not decision.asks_the_chances:
                self._report(decision)
        return decision

    def go_on(self, utterance: Utterance, audio: bytes | None, played: Decision) -> Decision:
        whole = self._app.player.dialogue.go_on(utterance, audio, len(played.moves))
        self.transcript = Transcript(whole.words, whole.tags)
        if whole.action is not Action.EXECUTE or len(whole.moves) == len(played.moves):
            return played
        self._report(replace(whole, moves=whole.moves[len(played.moves) :]))
        return whole

    def take_back(self, utterance: Utterance) -> None:
        self._app.play.undo(retracted=True)
        self._app.pages.close()  # The move may have won the game.
        taken_back = Decision.talk(utterance, "taken-back")
        self._report(replace(taken_back, action=Action.CONTROL, control="undo", confidence=1.0))

    def pass_over(self, utterance: Utterance) -> None:
        self._report(Decision.talk(utterance, "tail"))

    def press(self, name: str, by: str) -> None:
        """A button pressed by hand teaches what was just said, as a move does."""
        app = self._app
        if item := buttons.on_offer(app, by).get(name):
            app.player.dialogue.press(name)
            self._work(item, 1, spoken=False)
            if not app.player.dialogue.pairing.waiting:
                self.transcript = None

    def moved_on(self) -> None:
        """A move by hand has explained whatever was said."""
        self.transcript, self._talked_at = None, -inf
        self.follow(None)

    def _work(self, item: Pressable, times: int, spoken: bool) -> None:
        """A reply is not left standing on a page that it was not about."""
        app, player = self._app, self._app.player
        place, reply, settings = app.pages.place, app.reply, player.settings
        if item.key != "repeat":  # What was said is still the subject.
            player.dialogue.change_subject()
        for _ in range(times):
            item.action()
        if app.pages.place != place and app.reply is reply:
            app.say("")
        if spoken and app.player is player and player.settings != settings:
            app.last_heard_with = settings

    def _may_be_talk(self, utterance: Utterance) -> bool:
        app = self._app
        return app.clock() - self._talked_at < AMID_TALK and not app.player.tutor.is_players_voice(utterance)

    def _not_understood(self, page: Page, utterance: Utterance) -> None:
        app = self._app
        if page.wary and not app.player.tutor.is_players_voice(utterance):
            self._talked_at = app.clock()
        if page.on_any_sound_twice and self._any_sound.hear(utterance, app.clock()):
            app.player.dialogue.pairing.drop()
            page.on_any_sound_twice(utterance)
        else:
            self._say_what_would_work()

    def _say_what_would_work(self) -> None:
        app = self._app
        if app.pages.guard:
            app.agree_by_steps(False)
            return
        labels = [f"“{item.label or app.player.label(item.key)}”" for item in app.pages.shown_items()]
        named = labels if len(labels) <= _NAMED_BUTTONS else [*labels[: _NAMED_BUTTONS - 1], labels[-1]]
        if app.pages.page.numbered:
            app.say(tr("Not understood. Here you can say {buttons}, or a number.", buttons=", ".join(named)))
        else:
            app.say(tr("Not understood. Here you can say {buttons}.", buttons=", ".join(named)))

    def _borrowed(self, utterance: Utterance) -> Decision | None:
        """The control that this would have been for the last player, until this one has taught any."""
        app, earlier = self._app, self._app.earlier_tutor
        if earlier is None or app.player.tutor.taught_controls():
            return None
        situation = app.player.dialogue.situation(replace(self.offer(), moves=False))
        decision = app.runner(partial(decide, earlier, situation, utterance))
        return replace(decision, rule="borrowed") if decision.action is Action.CONTROL else None

    def _report(self, decision: Decision) -> None:
        self.follow(None)
        if self._observer:
            self._observer(decision)

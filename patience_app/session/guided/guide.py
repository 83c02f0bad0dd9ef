"""The guided session: the game shows a move or names a control, and the player says it their own way.

What is heard at a prompt may be somebody else's talk. `turns.pairing.prompts` judges what is stored.
"""

from dataclasses import replace
from functools import partial

from grammar_learner.examples import Utterance
from grammar_learner.frames import Frame
from grammar_learner.sound.takes import are_alike
from patience_app.language import wording
from patience_app.language.controls import TABLE_CONTROLS
from patience_app.language.frames import action_frame, control_frame
from patience_app.messages import capitalised, tr
from patience_app.session.app import App
from patience_app.session.guided import rounds
from patience_app.session.guided.results import advice, outcome_rows, score
from patience_app.session.guided.rounds import Prompt, Round, Stage
from patience_app.session.pages import Page, Pressable
from patience_app.session.screens.new_words import new_words_link
from patience_app.session.taught_sounds import AnySoundTwice
from patience_app.session.view import Progress, Rows, ShownMove, Tone
from patience_app.storage.commands import Attempt, Given, SessionKind
from patience_app.teaching.progress import checked
from patience_app.teaching.word_topics import GUIDED_CONTROLS, Sense
from patience_app.turns.joining import LONGEST
from patience_app.turns.outcomes import judged
from patience_app.turns.pairing.prompts import Answer, Answers
from patience_app.understanding.decide import decide
from patience_app.understanding.situation import Offer, Situation

LONGEST_CONTROL = 5  # Words. More is talk.
LEFT_AFTER = 120.0  # Seconds. Whoever speaks after so long a silence may not be answering.
SPARE_CHECKS = 2  # In the place of those that are skipped.
MOST_TRIES = 6  # At one prompt. Any more are a room full of talk.


def practise(app: App, sense: Sense) -> None:
    app.pages.open(Guide(app, sense).page)


class Guide:
    """It keeps no place of its own: the lessons so far say where to resume."""

    def __init__(
        self, app: App, practising: Sense | None = None, begun: bool = False, opener: Utterance | None = None
    ) -> None:
        """`opener` is the sound that opened it, if one did."""
        self._opener = opener
        self._app, self._tutor, self._practising = app, app.player.tutor, practising
        kind = SessionKind.PRACTICE if practising else SessionKind.GUIDED
        self._answers = Answers(self._tutor, kind, lambda: app.player.has_own_controls)
        self._recorded: list[tuple[Round, Answer]] = []
        self._asked_at, self._tries = app.clock(), 0
        self._paused = self._deserted = False
        self._any_sound = AnySoundTwice()
        self._round = (
            rounds.practice(self._tutor, app.rng, practising) if practising else Round(Stage.OPENING)
        )
        if begun:
            self._begin()

    def page(self) -> Page:
        page = self._page()

        def press(item: Pressable) -> None:
            self._answers.attend()
            self._ask_again()
            item.action()

        shown, unlisted = (
            [replace(item, action=partial(press, item)) for item in items]
            for items in (page.items, page.unlisted)
        )
        return replace(page, items=shown, unlisted=unlisted)

    def _page(self) -> Page:
        if self._paused:
            return self._paused_page()
        if self._round.stage is Stage.OPENING:
            return self._with_way_to_buttons(self._opening_page())
        prompt = self._round.prompt
        return (
            self._summary_page() if prompt is None else self._with_way_to_buttons(self._prompt_page(prompt))
        )

    def _with_way_to_buttons(self, page: Page) -> Page:
        """A number may be a word in a move too, so the buttons bear numbers only during a pause."""
        if not self._app.player.has_few_words or page.asks_for == "wake":
            return page
        how = tr("For the buttons, say “{word}”.", word=self._app.phrase("wake"))
        return replace(
            page, text=f"{page.text}\n{how}", unlisted=[*page.unlisted, Pressable("wake", self._pause)]
        )

    def _paused_page(self) -> Page:
        player, text = self._app.player, tr("Nothing that is said now is learned or kept.")
        items = [Pressable("resume_teaching", self._resume), *self._other_rounds("check"), self._stop_item]
        if player.has_few_words:
            items[1:1] = [Pressable("skip", self._skip)] if self._round.prompt else []
            items += [*self._retake_item(), *self._other_rounds("teach_controls")]
        early = self._deserted or self._round.stage is Stage.FIRST_CONTROLS
        stranded = early and "1" not in self._tutor.taught_controls()
        if stranded:
            text += " " + tr("To carry on, make any one sound twice.")
        return Page(
            "guide",
            tr("Teaching is paused"),
            text,
            items,
            way_out="stop_teaching",
            on_speech=self._hear_in_pause if stranded else lambda *_: None,
        )

    def _hear_in_pause(self, utterance: Utterance, audio: bytes | None) -> None:
        if self._any_sound.hear(utterance, self._app.clock()):
            self._resume()

    def _opening_page(self) -> Page:
        text = tr(
            "I ask for a few short words, and then show moves for you to say in your own words. "
            "Stop when you like. Say anything to begin."
        )
        return Page(
            "guide",
            tr("Teach me your words"),
            text,
            [
                Pressable("begin", self._begin),
                *self._other_rounds("check", "teach_controls"),
                self._stop_item,
            ],
            unlisted=[
                Pressable("skip", self._begin),
                Pressable("pause_teaching", self._pause),
                *self._other_rounds("teach_moves"),
            ],
            way_out="stop_teaching",
            # A player whose words are all still unknown must be able to get past it.
            on_speech=lambda *_: self._desert() if self._is_left else self._begin(),
            recording=True,
            numbered=False,
        )

    def _prompt_page(self, prompt: Prompt) -> Page:
        now = self._round
        items = [Pressable("skip", self._skip), *self._retake_item()]
        extras: tuple[ShownMove | Progress, ...] = (Progress(now.count, now.at / len(now.prompts)),)
        if isinstance(prompt, ShownMove):
            title, text = (
                tr("Say this move your way"),
                capitalised(wording.describe(prompt.table, prompt.move)),
            )
            items += self._other_rounds("teach_controls")
            extras = (prompt, *extras)
        else:
            title = tr("Say “{control}” your way", control=self._app.phrase(prompt))
            text = tr("Any word or sound will do, if it differs from your other controls.")
            items += self._other_rounds("teach_moves")
        return Page(
            "guide",
            title,
            text,
            [*items, Pressable("pause_teaching", self._pause), self._stop_item],
            extras,
            unlisted=self._other_rounds("check"),
            way_out="stop_teaching",
            on_speech=self._record,
            recording=True,
            numbered=False,
            asks_for=prompt if isinstance(prompt, str) else "",
        )

    def _summary_page(self) -> Page:
        app, commands = self._app, self._answers.commands
        tally = checked(commands)
        what_next, weakest = advice(app, commands, self._practising)
        way_out = Pressable("back" if self._practising else "start", self._leave)
        items = [
            way_out,
            *(Pressable("practise", partial(practise, app, one), name) for one, name in weakest),
        ]
        return Page(
            "guide",
            tr("How it went"),
            f"{score(commands)}\n{what_next}".strip(),
            [*items, *self._other_rounds("check", "teach_moves", "teach_controls"), *self._retake_item()],
            (Rows(rows),) if (rows := outcome_rows(tally)) else (),
            unlisted=[Pressable("stop_teaching", self._leave)],
            way_out=way_out.key,
            # A stray number would erase the last answer or start recording again.
            numbered=app.player.has_few_words,
        )

    @property
    def _is_left(self) -> bool:
        return self._app.clock() - self._asked_at > LEFT_AFTER

    @property
    def _stop_item(self) -> Pressable:
        return Pressable("stop_teaching", self._stop)

    def _retake_item(self) -> list[Pressable]:
        return [Pressable("retake", self._retake)] if self._recorded else []

    def _other_rounds(self, *keys: str) -> list[Pressable]:
        tutor, rng = self._tutor, self._app.rng
        make = {
            "check": partial(rounds.check, tutor, rng),
            "teach_moves": partial(rounds.moves, tutor, rng, more=True),
            "teach_controls": partial(rounds.controls, tutor),
        }

        def start(key: str) -> None:
            self._go_to(make[key]())

        return [] if self._practising else [Pressable(key, partial(start, key)) for key in keys]

    # Answers

    def _record(self, utterance: Utterance, audio: bytes | None) -> None:
        prompt, app = self._round.prompt, self._app
        assert prompt is not None
        self._tries += 1
        if self._is_left or self._tries > MOST_TRIES:
            self._desert()
            return
        if len(utterance.words) > (LONGEST_CONTROL if isinstance(prompt, str) else LONGEST):
            app.say(tr("That was too long, so it was not kept."), Tone.REFUSED)
            return
        frame = control_frame(prompt) if isinstance(prompt, str) else action_frame(prompt.table, prompt.move)
        now = self._round
        attempt = replace(self._try_out(prompt, utterance, frame), part=now.part)
        new_word = not frame.filled and now.stage is not Stage.PRACTICE
        if not (
            answer := self._answers.add(utterance, audio, frame, attempt, app.listening.device, new_word)
        ):
            app.say(tr("Once more, to be sure."), Tone.ASKED)
            return
        self._recorded.append((now, answer))
        if not (self._opener and are_alike(self._opener, utterance)):
            self._opener = None
        else:  # It may still be a visitor's "hello", so a player who means it says it again later.
            self._answers.pass_over(answer)
            if now.at > 1:
                self._round, self._recorded = rounds.first_controls(self._tutor), []
                self._desert()
                return
        words = " ".join(utterance.words)
        app.say(tr("Got it: “{words}”.", words=words) if words else tr("Got it: a sound."), Tone.PLAYED)
        self._round = replace(now, at=now.at + 1)
        self._ask_again()
        self._go_to(self._round)
        if self._answers.are_one_word:
            self._desert()

    def _ask_again(self) -> None:
        """For what somebody else's words displaced. After the moves, the check asks for what is lacking."""
        for then, answer in self._recorded:
            if answer.dropped and then.prompt and then.stage is self._round.stage:
                self._round = self._round.and_then(then.prompt)
        self._recorded = [(then, answer) for then, answer in self._recorded if not answer.dropped]

    def _try_out(self, prompt: Prompt, said: Utterance, meant: Frame) -> Attempt:
        """What would have happened in a game. The learner is not told the answer until afterwards."""
        app, player = self._app, self._app.player
        if isinstance(prompt, ShownMove):
            situation = Situation(prompt.table, Offer.of(player.phrases(TABLE_CONTROLS)))
        else:
            at_table = prompt in TABLE_CONTROLS
            rivals = TABLE_CONTROLS if at_table else (*GUIDED_CONTROLS, prompt)
            situation = Situation(app.play.table, Offer.of(player.phrases(rivals), moves=at_table))
        job = partial(decide, self._tutor, situation, said, player.settings.caution)
        return judged(app.runner(job), meant, situation.table)

    def _retake(self) -> None:
        self._app.ask_to_wait(tr("Forgetting…"))
        for earlier, answer in self._recorded[-1:]:
            self._recorded.pop()
            self._go_to(earlier)
            self._answers.erase(answer)
        self._app.say(tr("That recording is erased. Say it again."))

    # From one prompt to the next

    def _begin(self) -> None:
        self._go_to(rounds.first_controls(self._tutor))

    def _skip(self) -> None:
        now = self._round
        if now.stage is Stage.CHECK:  # It takes them all to give a percentage.
            fresh = rounds.check(self._tutor, self._app.rng).prompts
            now = now.and_then(*[prompt for prompt in fresh if prompt not in now.prompts][:1])
            now = now if len(now.prompts) <= rounds.CHECKS + SPARE_CHECKS else self._round
        self._go_to(now.skipped())

    def _go_to(self, now: Round) -> None:
        """A round that is over leads to the next."""
        if now.prompt is None and now.stage is Stage.FIRST_CONTROLS:
            now = rounds.moves(self._tutor, self._app.rng)
        if now.prompt is None and now.stage is Stage.MOVES:
            now = rounds.check(self._tutor, self._app.rng)
        if now.prompt is None and now.stage is not Stage.OPENING:
            self._answers.finish()
        self._round = now
        self._resume()

    def _pause(self) -> None:
        self._paused = True
        self._app.say("")

    def _desert(self) -> None:
        """Nobody is following the prompts. If nobody ever was, their answers are asked for again."""
        if not self._answers.attended and self._recorded:
            self._answers.abandon()
            self._round, self._recorded = self._recorded[0][0], []
        self._deserted = True
        self._pause()

    def _resume(self) -> None:
        self._paused = self._deserted = False
        self._asked_at, self._tries = self._app.clock(), 0

    def _stop(self) -> None:
        """Whatever has been measured is shown first."""
        if checked(self._answers.commands, tuple(Given)).total:
            self._go_to(Round(Stage.SUMMARY))
            return
        self._leave()
        if self._recorded:
            self._app.say(score(()))

    def _leave(self) -> None:
        self._answers.finish()
        if self._practising:
            self._app.pages.back()
        else:
            self._app.pages.close()
        if any(lesson.prompted for lesson in self._tutor.lessons.unvouched):
            for link in new_words_link(self._app):
                link.action()

"""The guided session: the game shows a move or names a control, and the player says it their own way.

Whatever is heard at a prompt may be somebody else's talk. So an answer is stored only once it has been
repeated, or the other answers bear it out, or the player keeps it at the end.
"""

from dataclasses import replace
from functools import partial

from grammar_learner.examples import Example, Origin, Utterance, split_words
from patience_app.language import wording
from patience_app.language.controls import TABLE_CONTROLS
from patience_app.language.frames import action_frame, control_frame
from patience_app.messages import capitalised, tr
from patience_app.session import rounds
from patience_app.session.answers import Answers
from patience_app.session.app import App
from patience_app.session.pages import Item, Page
from patience_app.session.rounds import Prompt, Round, Stage
from patience_app.session.screens.new_words import new_words_link
from patience_app.session.screens.sessions import advice, outcome_rows, score
from patience_app.session.view import Progress, Rows, ShownMove, Tone
from patience_app.speech.likeness import said_again
from patience_app.storage.commands import Attempt, Given, Kind
from patience_app.teaching.lessons import Lesson, Standing
from patience_app.teaching.progress import checked
from patience_app.teaching.senses import GUIDED_CONTROLS, Sense
from patience_app.turns.joining import LONGEST
from patience_app.turns.outcomes import judged
from patience_app.understanding.decide import decide
from patience_app.understanding.offer import Offer
from patience_app.understanding.situation import Situation

LONGEST_CONTROL = 5  # Words. More is talk.
LEFT_AFTER = 120.0  # Seconds. Whoever speaks after so long a silence may not be answering.
FEW_IN_DOUBT = 2  # Answers. With more, a check would mostly count the questions that they draw.


def practise(app: App, sense: Sense) -> None:
    app.pages.open(Guide(app, sense).page)


class Guide:
    """It keeps no place of its own: the lessons so far say where to resume."""

    def __init__(self, app: App, practising: Sense | None = None) -> None:
        self._app, self._tutor, self._practising = app, app.player.tutor, practising
        self._answers = Answers(self._tutor, Kind.PRACTICE if practising else Kind.GUIDED)
        self._recorded: list[tuple[Round, list[Lesson]]] = []
        self._controls_asked = self._before_check = False
        self._first_take: Lesson | None = None  # Of a control, which teaches nothing unless it is repeated.
        self._asked_at, self._paused = app.clock(), False
        self._round = (
            rounds.practice(self._tutor, app.rng, practising) if practising else Round(Stage.OPENING)
        )

    def page(self) -> Page:
        page = self._page()

        def press(item: Item) -> None:
            self._answers.attend()
            item.action()

        shown, unlisted = (
            [replace(item, action=partial(press, item)) for item in items]
            for items in (page.items, page.unlisted)
        )
        return replace(page, items=shown, unlisted=unlisted)

    def _page(self) -> Page:
        if self._paused:
            items = [Item("resume_teaching", self._resume), *self._other_rounds("check"), self._stop_item]
            title, text = tr("Teaching is paused"), tr("Nothing that is said now is learned or kept.")
            return Page("guide", title, text, items, way_out="stop_teaching", on_speech=lambda *_: None)
        if self._round.stage is Stage.OPENING:
            return self._opening_page()
        if self._before_check and (keeping := self._keeping_page()):
            return keeping
        prompt = self._round.prompt
        return self._summary_page() if prompt is None else self._prompt_page(prompt)

    def _opening_page(self) -> Page:
        text = tr(
            "I show a move, and you say it in your own words. Then I check how many new moves I understand. "
            "Stop when you like. Say anything to begin."
        )
        return Page(
            "guide",
            tr("Teach me your words"),
            text,
            [Item("begin", self._begin), *self._other_rounds("check", "teach_controls"), self._stop_item],
            unlisted=[Item("skip", self._begin), Item("pause_teaching", self._pause)],
            way_out="stop_teaching",
            # A player whose words are all still unknown must be able to get past it.
            on_speech=lambda *_: self._pause() if self._is_left else self._begin(),
            recording=True,
            numbered=False,
        )

    def _keeping_page(self) -> Page | None:
        answers = {lesson for _, lessons in self._recorded for lesson in lessons}
        in_doubt = sum(
            one in answers and bool(one.example.frame.filled) for one in self._tutor.lessons.doubtful
        )
        if in_doubt <= FEW_IN_DOUBT or not (link := new_words_link(self._app)):
            self._before_check = False
            return None
        go_on = partial(self._go_to, self._round)
        return Page(
            "guide",
            tr("Keep your answers first?"),
            tr("Until they are kept under New words, I ask about them, and the check will score low."),
            [*link, Item("check", go_on), self._stop_item],
            unlisted=[Item("skip", go_on)],
            way_out="stop_teaching",
            on_speech=lambda *_: self._pause() if self._is_left else go_on(),
            recording=True,
            numbered=False,
        )

    def _prompt_page(self, prompt: Prompt) -> Page:
        now = self._round
        items = [Item("skip", self._skip), *self._retake_item()]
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
            text = tr("Any word or sound will do, if you use it for nothing else.")
        return Page(
            "guide",
            title,
            text,
            [*items, Item("pause_teaching", self._pause), self._stop_item],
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
        way_out = Item("back" if self._practising else "start", self._leave)
        items = [way_out, *(Item("practise", partial(practise, app, one), name) for one, name in weakest)]
        return Page(
            "guide",
            tr("How it went"),
            f"{score(commands)}\n{what_next}".strip(),
            [*items, *self._other_rounds("check", "teach_moves", "teach_controls"), *self._retake_item()],
            (Rows(rows),) if (rows := outcome_rows(tally)) else (),
            unlisted=[Item("stop_teaching", self._leave)],
            way_out=way_out.key,
            numbered=False,  # A stray number would erase the last answer or start recording again.
        )

    @property
    def _is_left(self) -> bool:
        return self._app.clock() - self._asked_at > LEFT_AFTER

    @property
    def _stop_item(self) -> Item:
        return Item("stop_teaching", self._stop)

    def _retake_item(self) -> list[Item]:
        return [Item("retake", self._retake)] if self._recorded else []

    def _other_rounds(self, *keys: str) -> list[Item]:
        tutor, rng = self._tutor, self._app.rng
        make = {
            "check": partial(rounds.check, tutor, rng),
            "teach_moves": partial(rounds.moves, tutor, rng, more=True),
            "teach_controls": partial(rounds.controls, tutor, again=True),
        }

        def start(key: str) -> None:
            self._go_to(make[key]())

        return [] if self._practising else [Item(key, partial(start, key)) for key in keys]

    # Answers

    def _record(self, utterance: Utterance, audio: bytes | None) -> None:
        prompt, app = self._round.prompt, self._app
        assert prompt is not None
        if self._is_left:
            self._pause()
            return
        if len(utterance.words) > (LONGEST_CONTROL if isinstance(prompt, str) else LONGEST):
            app.say(tr("That was too long, so it was not kept."), Tone.REFUSED)
            return
        frame = control_frame(prompt) if isinstance(prompt, str) else action_frame(prompt.table, prompt.move)
        lesson = Lesson(Example(utterance, frame, Origin.SHOWN), audio, Standing.DOUBTFUL)
        lessons, first = [lesson], self._first_take
        if self._round.stage is Stage.CONTROLS and not self._is_stock(str(prompt), utterance):
            if not (first and said_again(first.example.utterance, utterance)):
                self._first_take = lesson
                again = tr("That sounded different. Once more.") if first else tr("Once more, to be sure.")
                app.say(again, Tone.ASKED)
                return
            lessons.insert(0, first)
        attempt = replace(self._try_out(prompt, lesson.example), part=self._round.part)
        self._answers.add(lessons, attempt, app.listening.device)
        self._recorded.append((self._round, lessons))
        words = " ".join(utterance.words)
        app.say(tr("Got it: “{words}”.", words=words) if words else tr("Got it: a sound."), Tone.PLAYED)
        self._go_to(replace(self._round, at=self._round.at + 1))
        if self._answers.are_one_word:
            self._pause()

    def _try_out(self, prompt: Prompt, answer: Example) -> Attempt:
        """What would have happened in a game. The learner is not told the answer until afterwards."""
        app, player = self._app, self._app.player
        if isinstance(prompt, ShownMove):
            situation = Situation(prompt.table, Offer.of(player.phrases(TABLE_CONTROLS)))
        else:
            at_table = prompt in TABLE_CONTROLS
            rivals = TABLE_CONTROLS if at_table else (*GUIDED_CONTROLS, prompt)
            situation = Situation(app.play.table, Offer.of(player.phrases(rivals), moves=at_table))
        job = partial(decide, self._tutor, situation, answer.utterance, player.settings.caution)
        return judged(app.runner(job), answer.frame, situation.table)

    def _is_stock(self, control: str, utterance: Utterance) -> bool:
        return utterance.words in map(split_words, self._app.player.language.controls[control])

    def _retake(self) -> None:
        self._app.ask_to_wait(tr("Forgetting…"))
        earlier, lessons = self._recorded.pop()
        self._go_to(earlier)
        self._answers.erase(lessons)
        self._app.say(tr("That recording is erased. Say it again."))

    # From one prompt to the next

    def _begin(self) -> None:
        self._go_to(rounds.moves(self._tutor, self._app.rng))

    def _skip(self) -> None:
        self._go_to(self._round.skipped())

    def _go_to(self, now: Round) -> None:
        """A round that is over leads to the next."""
        if now.prompt is None and now.stage is Stage.MOVES:
            now = rounds.check(self._tutor, self._app.rng)
        elif now.prompt is None and now.stage is Stage.CHECK and not self._controls_asked:
            now = rounds.controls(self._tutor)
        self._controls_asked |= now.stage is Stage.CONTROLS
        self._before_check = now.stage is Stage.CHECK and self._round.stage is not Stage.CHECK and not now.at
        self._round = now
        self._resume()

    def _pause(self) -> None:
        self._paused = True
        self._app.say("")

    def _resume(self) -> None:
        self._paused, self._first_take, self._asked_at = False, None, self._app.clock()

    def _stop(self) -> None:
        """Whatever has been measured is shown first."""
        if checked(self._answers.commands, tuple(Given)).total:
            self._go_to(Round(Stage.SUMMARY))
            return
        self._leave()
        if self._recorded:
            self._app.say(score(()))

    def _leave(self) -> None:
        if self._practising:
            self._app.pages.back()
        else:
            self._app.pages.close()
        if any(lesson.prompted for lesson in self._tutor.lessons.unvouched):
            for link in new_words_link(self._app):
                link.action()

"""The guided session: the game shows a move or names a control, and the player says it their own way.

Whatever is heard at a prompt may be somebody else's talk. So an answer is stored only once it has been
repeated, or the other answers bear it out, or the player keeps it at the end.
"""

from grammar_learner.examples import Example, Origin, Utterance, split_words
from grammar_learner.frames import Frame
from patience_app.game.moves import Move
from patience_app.language import wording
from patience_app.language.controls import NUMBERS
from patience_app.language.frames import action_frame, control_frame, control_name
from patience_app.session.app import App
from patience_app.session.pages import Item, Page
from patience_app.session.screens.new_words import new_words_link
from patience_app.session.view import Progress, ShownMove, Tone
from patience_app.speech.likeness import said_again
from patience_app.teaching import prompts
from patience_app.teaching.lessons import Lesson, Standing
from patience_app.turns.joining import LONGEST

# Enough to reach everything else, through the menu and the numbers on its buttons.
GUIDED_CONTROLS = (
    *("undo", "yes", "no", *NUMBERS[:3], "show_moves", "hint", "cancel"),
    *("menu", "back", "more", "sleep", "wake", *NUMBERS[3:]),
)
LONGEST_CONTROL = 5  # Words. More is talk.
LEFT_AFTER = 120.0  # Seconds. Whoever speaks after so long a silence may not be answering.


class Guide:
    """It keeps no place of its own: the lessons so far say where to resume."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._tutor = app.player.tutor
        self._moves_wanted = prompts.progress(self._tutor) < 1
        self._until_enough = True
        answered = {control_name(one.example.frame) for one in self._tutor.lessons.unvouched if one.prompted}
        taught = answered | set(self._tutor.taught_controls())
        self._controls = [name for name in GUIDED_CONTROLS if name not in taught]
        self._recorded: list[tuple[ShownMove | str, list[Lesson]]] = []
        self._prompt: ShownMove | str | None = None  # A move, or the name of a control.
        self._first_take: Lesson | None = None  # Of a control, which teaches nothing unless it is repeated.
        self._asked_at, self._paused = app.clock(), False
        self._advance()

    def page(self) -> Page:
        prompt, stop = self._prompt, Item("stop_teaching", self._leave)
        if self._paused:
            items = [Item("resume_teaching", self._resume), stop]
            text = "Nothing that is said now is learned or kept."
            return Page(
                "guide", "Teaching is paused", text, items, way_out=stop.key, on_speech=lambda *_: None
            )
        retake = [Item("retake", self._retake)] if self._recorded else []
        if prompt is None:
            again = [Item("teach_moves", self._more_moves), Item("teach_controls", self._to_controls)]
            text = "That is enough to play with. The game goes on learning as you play."
            # With no numbers, since a stray one would erase the last answer or start recording again.
            items = [Item("start", self._leave), *again, *retake]
            extra = Progress("Done", 1.0)
            return Page("guide", "All done", text, items, (extra,), way_out="start", numbered=False)
        items = [Item("skip", self._skip), *retake]
        extras: tuple[ShownMove | Progress, ...]
        if isinstance(prompt, ShownMove):
            title, text = "Say this move your way", wording.describe(prompt.table, prompt.move).capitalize()
            items.append(Item("teach_controls", self._to_controls))
            extras = (prompt, Progress("Moves", prompts.progress(self._tutor)))
        else:
            title = f"Say “{self._app.player.language.controls[prompt][0]}” your way"
            text = "Any word or sound will do, if you use it for nothing else."
            extras = (Progress("Control words", 1 - len(self._controls) / len(GUIDED_CONTROLS)),)
        return Page(
            "guide",
            title,
            text,
            [*items, Item("pause_teaching", self._pause), stop],
            extras,
            way_out=stop.key,
            on_speech=self._record,
            recording=True,
            numbered=False,
            asks_for=prompt if isinstance(prompt, str) else "",
        )

    def _record(self, utterance: Utterance, audio: bytes | None) -> None:
        prompt, app = self._prompt, self._app
        assert prompt is not None
        if app.clock() - self._asked_at > LEFT_AFTER:
            self._pause()
            return
        if len(utterance.words) > (LONGEST_CONTROL if isinstance(prompt, str) else LONGEST):
            app.say("That was too long, so it was not kept.", Tone.REFUSED)
            return
        frame = control_frame(prompt) if isinstance(prompt, str) else action_frame(prompt.table, prompt.move)
        lesson = Lesson(Example(utterance, frame, Origin.SHOWN), audio, Standing.DOUBTFUL, prompted=True)
        lessons, first = [lesson], self._first_take
        if isinstance(prompt, str) and not self._is_stock(prompt, utterance):
            if not (first and said_again(first.example.utterance, utterance)):
                self._first_take = lesson
                app.say(
                    "That sounded different. Once more." if first else "Once more, to be sure.", Tone.ASKED
                )
                return
            lessons.insert(0, first)
        repeated = [] if frame.filled else [*lessons[:-1], *self._earlier_takes(utterance, frame)]
        for one in lessons:
            self._tutor.learn(one)
        if repeated:
            self._tutor.vouch(dict.fromkeys([*repeated, lesson]))
        self._recorded.append((prompt, lessons))
        app.say(f"Got it: “{' '.join(utterance.words) or 'a sound'}”.", Tone.PLAYED)
        if isinstance(prompt, ShownMove) and self._until_enough:
            self._moves_wanted = prompts.progress(self._tutor) < 1
        self._pass_on()

    def _earlier_takes(self, utterance: Utterance, frame: Frame) -> list[Lesson]:
        answers = (
            lesson for _, lessons in self._recorded for lesson in lessons if lesson.example.frame == frame
        )
        return [lesson for lesson in answers if said_again(lesson.example.utterance, utterance)]

    def _is_stock(self, control: str, utterance: Utterance) -> bool:
        return utterance.words in map(split_words, self._app.player.language.controls[control])

    def _pause(self) -> None:
        self._paused = True
        self._app.say("")

    def _resume(self) -> None:
        self._paused, self._first_take, self._asked_at = False, None, self._app.clock()

    def _leave(self) -> None:
        self._app.pages.close()
        if any(lesson.prompted for lesson in self._tutor.lessons.unvouched):
            for link in new_words_link(self._app):
                link.action()

    def _skip(self) -> None:
        skipped = self._prompt
        self._pass_on()
        # The move that teaches most may still be the one that was just turned down.
        while isinstance(skipped, ShownMove) and self._prompt_move() == skipped.move:
            table = self._app.player.new_game().table
            self._prompt = ShownMove(table, table.legal_moves()[0])

    def _prompt_move(self) -> Move | None:
        return self._prompt.move if isinstance(self._prompt, ShownMove) else None

    def _pass_on(self) -> None:
        if self._prompt in self._controls:
            self._controls.remove(str(self._prompt))
        self._advance()

    def _advance(self) -> None:
        self._resume()
        if self._moves_wanted:
            self._prompt = ShownMove(*prompts.next_prompt(self._tutor, self._app.rng))
        else:
            self._prompt = next(iter(self._controls), None)

    def _retake(self) -> None:
        self._app.ask_to_wait("Forgetting…")
        self._resume()
        self._prompt, lessons = self._recorded.pop()
        self._tutor.forget(lessons)
        if isinstance(self._prompt, str) and self._prompt not in self._controls:
            self._controls.insert(0, self._prompt)
        self._app.say("That recording is erased. Say it again.")

    def _more_moves(self) -> None:
        self._moves_wanted, self._until_enough = True, False
        self._advance()

    def _to_controls(self) -> None:
        self._moves_wanted = False
        self._controls = self._controls or list(GUIDED_CONTROLS)
        self._advance()

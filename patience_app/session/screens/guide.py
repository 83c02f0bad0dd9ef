"""The guided session: the game shows a move or names a control, and the player says it their own way."""

from grammar_learner.examples import Utterance, Words, split_words
from patience_app.dialogue import guide, reasons
from patience_app.dialogue.frames import action_frame, control_frame
from patience_app.game.moves import Move
from patience_app.session.belonging import LONGEST
from patience_app.session.controls import NUMBERS
from patience_app.session.pages import Item, Page
from patience_app.session.room import Room
from patience_app.session.view import Progress, ShownMove, Tone

# Enough to reach everything else, through the menu and the numbers on its buttons.
GUIDED_CONTROLS = (
    *("undo", "yes", "no", *NUMBERS[:3], "show_moves", "hint", "cancel"),
    *("menu", "back", "more", "sleep", "wake", *NUMBERS[3:]),
)
LONGEST_CONTROL = 5  # Words. More is talk.
LEFT_AFTER = 120.0  # Seconds. Whoever speaks after so long a silence may not be answering.


class Guide:
    """It keeps no place of its own: the lessons so far say where to resume."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._tutor = room.player.tutor
        self._moves_wanted = guide.progress(self._tutor) < 1
        self._until_enough = True
        self._controls = [name for name in GUIDED_CONTROLS if name not in self._tutor.taught_controls()]
        self._recorded: list[ShownMove | str] = []
        self._prompt: ShownMove | str | None = None  # A move, or the name of a control.
        self._asked_at = room.clock()
        self._doubted: Words | None = None  # What was last heard, once the prompt seems to have been left.
        self._advance()

    def page(self) -> Page:
        prompt, stop = self._prompt, Item("stop_teaching", self._room.pages.close)
        if self._doubted is not None:
            text = "That may have been talk, so it was not kept. If it was your answer, say it again."
            items = [Item("yes", self._wake), stop]
            return Page(
                "guide",
                "Still teaching?",
                text,
                items,
                way_out=stop.key,
                on_speech=self._record,
                recording=True,
            )
        retake = [Item("retake", self._retake)] if self._recorded else []
        if prompt is None:
            again = [Item("teach_moves", self._more_moves), Item("teach_controls", self._to_controls)]
            text = "That is enough to play with. The game goes on learning as you play."
            items = [Item("start", self._room.pages.close), *again, *retake]
            return Page("guide", "All done", text, items, (Progress("Done", 1.0),), way_out="start")
        items = [Item("skip", self._skip), *retake]
        extras: tuple[ShownMove | Progress, ...]
        if isinstance(prompt, ShownMove):
            title, text = "Say this move your way", reasons.describe(prompt.table, prompt.move).capitalize()
            items.append(Item("teach_controls", self._to_controls))
            extras = (prompt, Progress("Moves", guide.progress(self._tutor)))
        else:
            title = f"Say “{self._room.player.language.controls[prompt][0]}” your way"
            text = "Any word or sound will do, if you use it for nothing else."
            extras = (Progress("Control words", 1 - len(self._controls) / len(GUIDED_CONTROLS)),)
        return Page(
            "guide",
            title,
            text,
            [*items, stop],
            extras,
            way_out=stop.key,
            on_speech=self._record,
            recording=True,
            asks_for=prompt if isinstance(prompt, str) else "",
        )

    def _record(self, utterance: Utterance, audio: bytes | None) -> None:
        prompt = self._prompt
        if prompt is None:
            return
        # Saying it again also serves, since the player's "yes" may not have been taught yet.
        if self._room.clock() - self._asked_at > LEFT_AFTER and utterance.words != self._doubted:
            self._doubted = utterance.words
            self._room.say("")
            return
        self._wake()
        if len(utterance.words) > (LONGEST_CONTROL if isinstance(prompt, str) else LONGEST):
            self._room.say("That was too long, so it was not kept.", Tone.REFUSED)
            return
        frame = control_frame(prompt) if isinstance(prompt, str) else action_frame(prompt.table, prompt.move)
        self._tutor.teach(utterance, audio, frame)
        self._recorded.append(prompt)
        self._room.say(f"Got it: “{' '.join(utterance.words) or 'a sound'}”.", Tone.PLAYED)
        if isinstance(prompt, ShownMove) and self._until_enough:
            self._moves_wanted = guide.progress(self._tutor) < 1
        if (
            isinstance(prompt, str)
            and self._recorded[-2:-1] != [prompt]
            and not self._is_stock(prompt, utterance)
        ):
            self._room.say("Once more, to be sure.", Tone.ASKED)
        else:
            self._pass_on()

    def _wake(self) -> None:
        self._doubted, self._asked_at = None, self._room.clock()

    def _is_stock(self, control: str, utterance: Utterance) -> bool:
        return utterance.words in map(split_words, self._room.player.language.controls[control])

    def _skip(self) -> None:
        skipped = self._prompt
        self._pass_on()
        # The move that teaches most may still be the one that was just turned down.
        while isinstance(skipped, ShownMove) and self._prompt_move() == skipped.move:
            table = self._room.player.new_game().table
            self._prompt = ShownMove(table, table.legal_moves()[0])

    def _prompt_move(self) -> Move | None:
        return self._prompt.move if isinstance(self._prompt, ShownMove) else None

    def _pass_on(self) -> None:
        if self._prompt in self._controls:
            self._controls.remove(str(self._prompt))
        self._advance()

    def _advance(self) -> None:
        self._wake()
        if self._moves_wanted:
            self._prompt = ShownMove(*guide.next_prompt(self._tutor, self._room.rng))
        else:
            self._prompt = next(iter(self._controls), None)

    def _retake(self) -> None:
        self._room.ask_to_wait("Forgetting…")
        self._tutor.forget_last()
        self._wake()
        self._prompt = self._recorded.pop()
        if isinstance(self._prompt, str) and self._prompt not in self._controls:
            self._controls.insert(0, self._prompt)
        self._room.say("That recording is erased. Say it again.")

    def _more_moves(self) -> None:
        self._moves_wanted, self._until_enough = True, False
        self._advance()

    def _to_controls(self) -> None:
        self._moves_wanted = False
        self._controls = self._controls or list(GUIDED_CONTROLS)
        self._advance()

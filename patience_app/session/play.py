"""Play at the table: moves, undo, numbered choices, and the moves that make themselves."""

from collections.abc import Callable
from functools import cached_property

from patience_app.game import hints
from patience_app.game.game import Game
from patience_app.game.move_priors import likeliest_first, likely_moves
from patience_app.game.moves import DEAL, Move
from patience_app.game.places import PileKind
from patience_app.game.table import Table
from patience_app.language import wording
from patience_app.language.controls import NUMBERS
from patience_app.messages import capitalised, tr, tr_plural
from patience_app.session.advice import Advice, Say
from patience_app.session.launch import Launch
from patience_app.session.player import Player
from patience_app.session.tips import Tips
from patience_app.session.view import Choice, Tone
from patience_app.teaching.word_topics import FIRST_NUMBERS
from patience_app.turns.events import Event, Moved, Started, Undone
from patience_app.understanding.decision import Action, Decision
from patience_app.understanding.reasons import why_no_run
from patience_app.understanding.resolve import run_of

AUTOMATIC_STEP = 0.15  # Seconds between moves that make themselves.
LOOK_AT_A_CARD = 0.5  # And more, before a deal that makes itself.


class Prospects:
    """What can be done on a table. Most that a run of moves passes through are never asked about."""

    def __init__(self, table: Table) -> None:
        self._table = table

    @cached_property
    def finish(self) -> list[Move]:
        return hints.finishing_moves(self._table) or []

    @cached_property
    def stuck(self) -> bool:
        return hints.no_useful_move(self._table)

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        return likeliest_first(self._table)

    @cached_property
    def likely(self) -> set[Move]:
        return likely_moves(self._table)


class Play:
    """It follows the dialogue's events, so it is right whoever has made a move."""

    def __init__(self, player: Player, say: Say, clock: Callable[[], float], launch: Launch) -> None:
        self._worded = launch.worded
        self._player, self._dialogue, self._say, self._clock = player, player.dialogue, say, clock
        self.tips, self.advice = Tips(player), Advice(player, say, launch)
        self._dialogue.followers.append(self._follow)
        if launch.worded and not launch.unaided:
            self._dialogue.followers.append(self.tips.follow)
        self.reset()

    def reset(self, holding_back: bool = True) -> None:
        self.advice.reset()
        self._list_from = 0  # While "show moves" is up: its first move's place.
        self._holding_back = holding_back  # After an undo, nothing moves by itself until the player does.
        self._finishing = False
        self._due = self._clock() + 2 * AUTOMATIC_STEP
        self.prospects = Prospects(self.table)

    def _follow(self, event: Event) -> None:
        match event:
            case Undone() | Started() if not self._worded:
                self.reset()
                self._say(tr("Undone.") if isinstance(event, Undone) else tr("A new game."), Tone.PLAIN)
            case Moved(before, move, by):
                # A card just brought down from its foundation must not fly straight back.
                self.reset(by == "redo" or _comes_down(before.table, move))
                self._tell_of(event)
            case Undone(count=count) if count > 1:
                self.reset()
            case Undone(move):
                self.reset()
                self._say(tr("Undone: {move}", move=wording.describe(self.table, move)), Tone.PLAIN)
            case Started(game):
                self.reset()
                self._say(
                    tr("Deal number {number}.", number=game.number)
                    if game.number
                    else tr("The cards are dealt."),
                    Tone.PLAIN,
                )

    def _tell_of(self, moved: Moved) -> None:
        text = wording.describe(moved.before.table, moved.move)
        moves = moved.said.decision.moves if moved.said and moved.by == "voice" else ()
        if not self._worded:
            text = tr("Redone.") if moved.by == "redo" else tr("Done.")
        elif moved.by == "redo":
            text = tr("Redone: {move}", move=text)
        elif len(moves) > 1 and set(moves) == {DEAL}:
            text = tr_plural("Dealt once", "Dealt {count} times", len(moves))
        elif len(moves) > 1 and set(moves[:-1]) == {DEAL}:
            text = tr("Dealt round: {move}", move=text)
        elif len(moves) > 1:
            text = tr_plural("One move: {move}", "{count} moves, ending with {move}", len(moves), move=text)
        if moved.by != "auto":
            self._say(capitalised(text), Tone.PLAYED)

    @property
    def game(self) -> Game:
        return self._dialogue.game

    @property
    def table(self) -> Table:
        return self.game.table

    @property
    def moves(self) -> tuple[Move, ...]:
        return self.prospects.moves

    @property
    def can_finish(self) -> bool:
        return bool(self.prospects.finish)

    # Moves

    def reply_to(self, decision: Decision) -> None:
        """For an utterance that has moved nothing."""
        if decision.action is Action.ASK and decision.control:
            control = (
                "menu" if decision.control == "wake" and self._player.has_few_words else decision.control
            )
            self._say(tr("Did you mean “{button}”?", button=self._player.label(control)), Tone.ASKED)
        elif decision.action is Action.ASK:
            one = len(decision.moves) == 1
            self._say(tr("Did you mean this move?") if one else tr("Which move? Say its number."), Tone.ASKED)
        elif decision.action is Action.REFUSE:
            self._refuse(decision.text)
        elif decision.action is Action.TELL:
            self.answer(decision.commands[0].kind, decision.text)
        elif decision.is_musing or decision.called_off:
            if not self.choices():
                self._say(tr("Nothing moved."), Tone.PLAIN)
        elif decision.action is Action.IGNORE and not self.choices() and self._dialogue.pairing.waiting:
            text = tr("Not understood. If that was a move, make it or say “{phrase}”.", phrase=self._to_list)
            self._say(text, Tone.PLAIN)

    def answer(self, question: str, text: str) -> None:
        if self._worded or question not in ("tell_moves", "tell_last"):
            self._say(text, Tone.PLAIN)
        elif question == "tell_moves":
            self.show_moves()
        else:
            self._say(tr("To see the last move, undo it."), Tone.PLAIN)

    @property
    def _to_list(self) -> str:
        """What to say for the numbered moves. They come first on the menu of a player with few words."""
        phrase = self._player.language.phrase
        if self._player.has_few_words:
            return f"{phrase('wake')}… {phrase('1')}"
        return phrase("show_moves")

    def make(self, move: Move, by: str, picked: bool = False) -> None:
        """It is `picked` if it was chosen from the numbered moves, rather than made on the table."""
        if self.table.obstacle(move) and not (picked and move in self._dialogue.question):
            self._refuse(wording.explain(self.table, move))
        elif picked:
            self._dialogue.choose(move, by_voice=by == "voice")
        else:
            self._dialogue.play(move, by)

    def run(self, control: str, by: str) -> None:
        if moves := run_of(control, self.table):
            self._dialogue.play_run(moves, by)
        else:
            self._refuse(why_no_run(self.table, control))

    def _refuse(self, reason: str) -> None:
        self._say(reason if self._worded else tr("The rules do not allow that just now."), Tone.REFUSED)

    def undo(self, retracted: bool = False) -> None:
        if self.game.moves:
            self._dialogue.undo(retracted)
        else:
            self._say(tr("There is nothing to undo."), Tone.REFUSED)

    def redo(self) -> None:
        if self.game.undone:
            self._dialogue.redo()
        else:
            self._say(tr("There is nothing to redo."), Tone.REFUSED)

    # Numbered moves

    def choices(self) -> tuple[Choice, ...]:
        moves = self._dialogue.listed or self._dialogue.question
        if not self._worded:
            return tuple(Choice(n, move, "") for n, move in enumerate(moves, 1))
        return tuple(Choice(n, move, wording.describe(self.table, move)) for n, move in enumerate(moves, 1))

    @property
    def has_more_moves(self) -> bool:
        return bool(self._dialogue.listed) and len(self.moves) > len(NUMBERS)

    def show_moves(self, start: int = 0) -> None:
        self._list_from, self._dialogue.listed = start, self.moves[start:][: len(NUMBERS)]
        if self._player.has_few_words and self.has_later_moves:
            no = self._player.language.phrase("no")
            text = tr("Which move? Say its number."), tr("Say “{word}” to move the numbers on.", word=no)
            self._say(" ".join(text), Tone.ASKED)
        elif self.moves:
            self._say(tr("Which move? Say its number."), Tone.ASKED)
        else:
            self._say(tr("There is no move to make."), Tone.REFUSED)

    def more_moves(self) -> None:
        start = self._list_from + len(NUMBERS)
        self.show_moves(start if start < len(self.moves) else 0)

    @property
    def has_later_moves(self) -> bool:
        """Than the first three that are listed."""
        return len(self._dialogue.listed) > len(FIRST_NUMBERS)

    def later_moves(self) -> None:
        self.show_moves(self._list_from + len(FIRST_NUMBERS))

    def dismiss(self) -> None:
        self._dialogue.dismiss()
        waiting = self._dialogue.pairing.waiting
        text = tr("If you meant another move, make it or say “{phrase}”.", phrase=self._to_list)
        self._say(text if waiting else "", Tone.PLAIN)

    # Moves that make themselves

    def finish(self) -> None:
        self._finishing = self.can_finish
        if not self._finishing:
            self._say(tr("The game cannot finish by itself yet."), Tone.REFUSED)

    def move_by_itself(self) -> bool:
        """Make the next move of an auto-finish or of safe auto-play, if one is due."""
        if self._clock() < self._due or not (move := self._automatic_move()):
            return False
        finishing = self._finishing
        self._due = float("inf")  # If saving fails, it is not tried again at every frame.
        self._dialogue.autoplay(move)
        self._finishing, self._due = finishing, self._clock() + AUTOMATIC_STEP
        return True

    def _automatic_move(self) -> Move | None:
        settings = self._player.settings
        free = not (self._holding_back or self.advice.searching or self.choices())
        if (self._finishing or (free and settings.auto_finish)) and self.can_finish:
            return self.prospects.finish[0]
        if free and settings.auto_play and (move := hints.safe_move(self.table)):
            return move
        seen = self._clock() >= self._due + LOOK_AT_A_CARD
        return DEAL if free and settings.auto_deal and seen and hints.must_deal(self.table) else None


def _comes_down(table: Table, move: Move) -> bool:
    return move.card is not None and table.kind_of(move.card) is PileKind.FOUNDATION

"""Play at the table: moves, undo, numbered choices, hints, and the moves that make themselves."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread

from patience_app.game import hints
from patience_app.game.game import Game
from patience_app.game.likely import likeliest_first, likely_moves
from patience_app.game.moves import DEAL, Move
from patience_app.game.places import Kind
from patience_app.game.table import Table
from patience_app.language import wording
from patience_app.language.controls import NUMBERS
from patience_app.messages import capitalised, tr, tr_plural
from patience_app.session.examples import words_for
from patience_app.session.player import Player
from patience_app.session.view import Choice, Tone
from patience_app.teaching.senses import FIRST_NUMBERS
from patience_app.turns.events import Event, Moved, Started, Undone
from patience_app.understanding.decision import Action, Decision

AUTOMATIC_STEP = 0.15  # Seconds between moves that make themselves.

Say = Callable[[str, Tone], None]


class Play:
    """It follows the dialogue's events, so it is right whoever has made a move."""

    def __init__(self, player: Player, say: Say, clock: Callable[[], float], worded: bool) -> None:
        self._worded = worded
        self._player, self._dialogue, self._say, self._clock = player, player.dialogue, say, clock
        self._dialogue.followers.append(self._follow)
        self.take_stock()

    def take_stock(self, holding_back: bool = True) -> None:
        self._coming_hint: Future[Move | None] | None = None
        self._list_from = 0  # While "show moves" is up: its first move's place.
        self._holding_back = holding_back  # After an undo, nothing moves by itself until the player does.
        self._finishing = False
        self._due = self._clock() + 2 * AUTOMATIC_STEP
        self._finish = hints.finishing_moves(self.table) or []
        self.stuck = hints.no_useful_move(self.table)
        self.moves, self.likely = likeliest_first(self.table), likely_moves(self.table)

    def _follow(self, event: Event) -> None:
        match event:
            case Undone() | Started() if not self._worded:
                self.take_stock()
                self._say(tr("Undone.") if isinstance(event, Undone) else tr("A new game."), Tone.PLAIN)
            case Moved(before, move, by):
                # A card just brought down from its foundation must not fly straight back.
                self.take_stock(by == "redo" or _comes_down(before.table, move))
                self._tell_of(event)
            case Undone(move):
                self.take_stock()
                self._say(tr("Undone: {move}", move=wording.describe(self.table, move)), Tone.PLAIN)
            case Started(game):
                self.take_stock()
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
    def can_finish(self) -> bool:
        return bool(self._finish)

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
            self._say(decision.text, Tone.PLAIN)
        elif decision.is_musing or decision.called_off:
            if not self.choices():
                self._say(tr("Nothing moved."), Tone.PLAIN)
        elif decision.action is Action.IGNORE and not self.choices() and self._dialogue.pairing.waiting:
            text = tr("Not understood. If that was a move, make it or say “{phrase}”.", phrase=self._to_list)
            self._say(text, Tone.PLAIN)

    @property
    def _to_list(self) -> str:
        """What to say for the numbered moves. They come first on the menu of a player with few words."""
        phrase = self._player.language.phrase
        if self._player.has_few_words:
            return f"{phrase('wake')}… {phrase('1')}"
        return phrase("show_moves")

    def make(self, move: Move, by: str, picked: bool = False) -> None:
        """It is `picked` if it was chosen from the numbered moves, rather than made on the table."""
        if self.table.obstacle(move):
            self._refuse(wording.explain(self.table, move))
        elif picked:
            self._dialogue.choose(move, by_voice=by == "voice")
        else:
            self._dialogue.play(move, by)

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

    # Help with the cards

    def ask_for_hint(self) -> None:
        """The solver may take a while, so it runs beside the window."""
        if self._coming_hint is None:
            coming: Future[Move | None] = Future()
            game, self._coming_hint = self.game, coming
            Thread(target=lambda: coming.set_result(hints.hint(game)), daemon=True).start()
            self._say(tr("Looking for a hint."), Tone.PLAIN)

    def collect_hint(self) -> None:
        if self._coming_hint and self._coming_hint.done():
            hint, self._coming_hint = self._coming_hint.result(), None
            self._dialogue.hint = hint
            if hint and not self._worded:
                self._say(tr("Try the move that is marked."), Tone.PLAIN)
            elif hint and (words := words_for(self._dialogue, hint)):
                self._say(tr("Try saying “{words}”.", words=words), Tone.PLAIN)
            elif hint:
                self._say(tr("Try this move: {move}.", move=wording.describe(self.table, hint)), Tone.PLAIN)
            else:
                self._say(tr("I can find no move that helps."), Tone.REFUSED)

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
        free = not self._holding_back and not self.choices()
        if self._finish and (self._finishing or (free and settings.auto_finish)):
            return self._finish[0]
        return hints.safe_move(self.table) if free and settings.auto_play else None


def _comes_down(table: Table, move: Move) -> bool:
    return move.card is not None and table.kind_of(move.card) is Kind.FOUNDATION

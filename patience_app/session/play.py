"""Play at the table: moves, undo, numbered choices, hints, and the moves that make themselves."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread

from patience_app.game import hints
from patience_app.game.game import Game
from patience_app.game.moves import DEAL, FOUNDATION, Move
from patience_app.game.table import Table
from patience_app.language import wording
from patience_app.language.controls import NUMBERS
from patience_app.session.player import Player
from patience_app.session.view import Choice, Tone
from patience_app.turns.dialogue import JUST_NOW
from patience_app.understanding.decision import Action, Decision

AUTOMATIC_STEP = 0.15  # Seconds between moves that make themselves.

Say = Callable[[str, Tone], None]


class Play:
    def __init__(self, player: Player, say: Say, clock: Callable[[], float]) -> None:
        self._player, self._say, self._clock = player, say, clock
        self._begin()

    def _begin(self) -> None:
        self._automatic: set[int] = set()  # Where such moves stand in the game's list.
        self._spoken_at: float | None = None
        self._changed(holding_back=True)

    def _changed(self, holding_back: bool = False) -> None:
        self.hint: Move | None = None
        self._coming_hint: Future[Move | None] | None = None
        self._list_from: int | None = None  # While "show moves" is up: its first move's place.
        self._holding_back = holding_back  # After an undo, nothing moves by itself until the player does.
        self._finishing = False
        self._due = self._clock() + 2 * AUTOMATIC_STEP
        self._finish = hints.finishing_moves(self.table) or []
        self.stuck = hints.no_useful_move(self.table)
        self.moves = _in_handy_order(self.table)

    @property
    def game(self) -> Game:
        return self._player.dialogue.game

    @property
    def table(self) -> Table:
        return self.game.table

    @property
    def can_finish(self) -> bool:
        return bool(self._finish)

    @property
    def just_spoken(self) -> bool:
        return self._spoken_at is not None and self._clock() - self._spoken_at < JUST_NOW

    def change_subject(self) -> None:
        """From now on, "no" is not about the last move."""
        self._spoken_at = None

    def start(self, game: Game) -> None:
        self._player.dialogue.start(game)
        self._begin()
        self._say(f"Deal number {game.number}." if game.number else "The cards are dealt.", Tone.PLAIN)

    # Moves

    def decided(self, decision: Decision, before: Table) -> None:
        """Follow up what the dialogue did with an utterance."""
        if decision.action is Action.EXECUTE:
            self._played(before, decision.moves[0], spoken=True)
        elif decision.action is Action.ASK:
            self._list_from = None
            one = len(decision.moves) == 1
            self._say("Did you mean this move?" if one else "Which move? Say its number.", Tone.ASKED)
        elif decision.action is Action.REFUSE:
            self._list_from = None
            self._say(decision.reason, Tone.REFUSED)
        elif not self.choices() and self._player.dialogue.waiting:
            self._say(f"Not understood. If that was a move, {self._how_to_show()}.", Tone.PLAIN)

    def make(self, move: Move, by: str, picked: bool = False) -> None:
        """It is `picked` if it was chosen from the numbered moves, rather than made on the table."""
        before, dialogue = self.table, self._player.dialogue
        if before.obstacle(move):
            self._say(wording.explain(before, move), Tone.REFUSED)
            return
        if picked:
            dialogue.choose(move, by_voice=by == "voice")
        else:
            dialogue.play(move, by)
        self._played(before, move, spoken=by == "voice")

    def undo(self) -> None:
        """The moves that made themselves go back together with the one that set them off."""
        if not self.game.moves:
            self._say("There is nothing to undo.", Tone.REFUSED)
            return
        while True:
            move = self.game.moves[-1]
            self._player.dialogue.undo()
            if not self.game.moves or len(self.game.moves) not in self._automatic:
                break
        self._changed(holding_back=True)
        self._say(f"Undone: {wording.describe(self.table, move)}", Tone.PLAIN)

    def redo(self) -> None:
        if not self.game.undone:
            self._say("There is nothing to redo.", Tone.REFUSED)
            return
        before, move = self.table, self.game.undone[-1]
        self._player.dialogue.redo()
        while self.game.undone and len(self.game.moves) in self._automatic:
            self._player.dialogue.redo()
        self._changed(holding_back=True)
        self._say(f"Redone: {wording.describe(before, move)}", Tone.PLAYED)

    def _played(self, before: Table, move: Move, spoken: bool) -> None:
        self._automatic = {place for place in self._automatic if place < len(self.game.moves) - 1}
        self._spoken_at = self._clock() if spoken else None
        # A card just brought down from its foundation must not fly straight back.
        self._changed(holding_back=_comes_down(before, move))
        self._say(wording.describe(before, move).capitalize(), Tone.PLAYED)

    # Numbered moves

    def choices(self) -> tuple[Choice, ...]:
        moves = self._player.dialogue.question
        if self._list_from is not None:
            moves = self.moves[self._list_from :][: len(NUMBERS)]
        return tuple(Choice(n, move, wording.describe(self.table, move)) for n, move in enumerate(moves, 1))

    @property
    def has_more_moves(self) -> bool:
        return self._list_from is not None and len(self.moves) > len(NUMBERS)

    def show_moves(self) -> None:
        if self.moves:
            self._list_from = 0
            self._say("Which move? Say its number.", Tone.ASKED)
        else:
            self._say("There is no move to make.", Tone.REFUSED)

    def more_moves(self) -> None:
        start = (self._list_from or 0) + len(NUMBERS)
        self._list_from = start if start < len(self.moves) else 0

    def dismiss(self) -> None:
        self._list_from = None
        self._player.dialogue.dismiss()
        waiting = self._player.dialogue.waiting
        self._say(f"If you meant another move, {self._how_to_show()}." if waiting else "", Tone.PLAIN)

    def _how_to_show(self) -> str:
        return f"make it or say “{self._player.language.controls['show_moves'][0]}”"

    # Help with the cards

    def ask_for_hint(self) -> None:
        """The solver may take a while, so it runs beside the window."""
        if self._coming_hint is None:
            coming: Future[Move | None] = Future()
            game, self._coming_hint = self.game, coming
            Thread(target=lambda: coming.set_result(hints.hint(game)), daemon=True).start()
            self._say("Looking for a hint.", Tone.PLAIN)

    def collect_hint(self) -> None:
        if self._coming_hint and self._coming_hint.done():
            self.hint, self._coming_hint = self._coming_hint.result(), None
            if self.hint:
                self._say(f"Try saying “{self._player.tutor.wording(self.table, self.hint)}”.", Tone.PLAIN)
            else:
                self._say("I can find no move that helps.", Tone.REFUSED)

    def finish(self) -> None:
        self._finishing = self.can_finish
        if not self._finishing:
            self._say("The game cannot finish by itself yet.", Tone.REFUSED)

    def move_by_itself(self) -> bool:
        """Make the next move of an auto-finish or of safe auto-play, if one is due."""
        if self._clock() < self._due or not (move := self._automatic_move()):
            return False
        finishing, place = self._finishing, len(self.game.moves)
        self._due = float("inf")  # If saving fails, it is not tried again at every frame.
        self._player.dialogue.autoplay(move)
        self._automatic = {earlier for earlier in self._automatic if earlier < place} | {place}
        self._changed()
        self._finishing, self._due = finishing, self._clock() + AUTOMATIC_STEP
        return True

    def _automatic_move(self) -> Move | None:
        settings = self._player.settings
        free = not self._holding_back and self._list_from is None and not self._player.dialogue.question
        if self._finish and (self._finishing or (free and settings.auto_finish)):
            return self._finish[0]
        return hints.safe_move(self.table) if free and settings.auto_play else None


def _comes_down(table: Table, move: Move) -> bool:
    return move.card is not None and table.foundation_top(move.card.suit) == move.card


def _in_handy_order(table: Table) -> tuple[Move, ...]:
    """The likeliest moves first, since a switch player waits for each in turn."""

    def rarely_wanted(move: Move) -> bool:
        whole_column = any(not c.hidden and c.shown[:1] == (move.card,) for c in table.columns)
        gap_to_gap = whole_column and move.to != FOUNDATION and table.top(move.to) is None
        return gap_to_gap or _comes_down(table, move)

    return tuple(sorted(table.legal_moves(), key=lambda m: (rarely_wanted(m), m == DEAL, m.to != FOUNDATION)))

"""Carrying out what the console asks for, and suggesting moves to it."""

from patience_app.game.moves import Move, parse_move
from patience_app.messages import tr
from patience_app.research.study.ledger import Exchange, Ledger, Refused
from patience_app.research.study.messages import (
    AddNote,
    Charge,
    HandTo,
    Join,
    MakeMove,
    Order,
    PairLast,
    Press,
    SetMark,
    ShowDebrief,
)
from patience_app.research.study.visit import Mark
from patience_app.session.app import App
from patience_app.speech.heard import Heard

SUGGESTIONS = 3


class ConsoleRequests:
    def __init__(self, app: App, ledger: Ledger, charge: Charge) -> None:
        self.charge = charge
        self._app, self._ledger = app, ledger
        self._suggested: tuple[object, tuple[Move, ...]] = None, ()

    def suggestions(self, unfinished: Heard | None) -> tuple[Move, ...]:
        """The likeliest legal moves for the latest words, even if the learner would play none."""
        waiting, player, table = self._ledger.waiting(), self._app.player, self._app.play.table
        heard = unfinished or (waiting[-1].heard if waiting else None)
        if heard is None or self._app.pages:
            return ()
        # They are not worked out again as the learner changes, or they would move under the wizard's finger.
        if self._suggested[0] != (heard, table):
            ranked = player.dialogue.glance(heard.utterance).ranked
            moves = [intent.moves[0] for intent in (ranked.options(SUGGESTIONS) if ranked else ())]
            self._suggested = (heard, table), tuple(move for move in moves if not table.obstacle(move))
        return self._suggested[1]

    def obey(self, order: Order, last_sound: float) -> None:
        """`last_sound` is when the player last began to speak, whether or not words have come of it."""
        ledger = self._ledger
        if isinstance(order, MakeMove | Press | PairLast) and order.table != ledger.table_number:
            raise Refused("The table had changed, so that was not done.")
        match order:
            case MakeMove():
                self._move(parse_move(order.move), None if order.said is None else ledger.find(order.said))
            case Press():
                self._press(order.control)
            case SetMark():
                self._mark(self._meant(order.said, last_sound), order.mark)
            case PairLast():
                ledger.pair_last(None if order.said is None else ledger.find(order.said))
                ledger.log("paired again")
            case Join():
                ledger.join(self._meant(order.said, last_sound))
            case HandTo():
                self.charge = order.charge
                self.clear_the_table()
                self._app.player.tutor.retrain(urgent=order.charge is Charge.LEARNER)
                ledger.log("charge", order.charge.value)
            case AddNote():
                ledger.add_note(order.text, order.said)
            case ShowDebrief():
                raise Refused("There is nothing to debrief them about.")

    def clear_the_table(self) -> None:
        """Whoever takes over has no use for the words that the learner left open, or for its reply."""
        app = self._app
        self._drop_waiting()
        if not (app.pages or app.asleep or app.player.dialogue.listed or app.player.dialogue.hint):
            app.say("")

    def _meant(self, said: int | None, last_sound: float) -> Exchange:
        """A key pressed for a remark that has no line yet must not fall on the command before it."""
        turn = self._ledger.find(said)
        if said is None and turn.stands and last_sound > turn.heard.ended:
            raise Refused("The last sound has no line yet. Wait for it, or select an utterance.")
        return turn

    def _move(self, move: Move, turn: Exchange | None) -> None:
        self._need_table()
        if turn and turn.stands:
            raise Refused("That utterance has its move already. Mark it as a misunderstanding first.")
        self._drop_waiting()
        self._app.play.make(move, "wizard")
        self._ledger.follow("wizard", turn or self._ledger.likeliest(move), guessed=turn is None)

    def _press(self, control: str) -> None:
        app = self._app
        self._need_table(or_won=True)
        app.pages.close()
        if control == "new_game":
            app.start(app.player.new_game())
        elif control == "undo":
            app.play.undo()
        else:
            app.play.redo()
        if self.charge is Charge.WIZARD:
            self._drop_waiting()
        self._ledger.follow("wizard")

    def _mark(self, turn: Exchange, mark: Mark) -> None:
        if mark is Mark.MISUNDERSTANDING and self._ledger.is_last_move(turn):
            self._press("undo")
        elif mark is Mark.MISUNDERSTANDING and turn in self._ledger.waiting():
            self._app.say(tr("Not understood. Please say that again."))
        if self._app.player.dialogue.pairing.waiting is turn.heard.utterance:
            self._drop_waiting()
        self._ledger.mark(turn, mark)

    def _drop_waiting(self) -> None:
        """The wizard's pairing is the lesson, so the game must not draw another from the same words."""
        dialogue = self._app.player.dialogue
        if dialogue.question or dialogue.asked_control or dialogue.pairing.waiting:
            dialogue.dismiss()
            dialogue.dismiss()  # The first may only have closed a question about the words.

    def _need_table(self, or_won: bool = False) -> None:
        app = self._app
        if app.asleep or (app.pages and not (or_won and app.pages.page.name == "won")):
            raise Refused("The player is not at the table, so that was not done.")

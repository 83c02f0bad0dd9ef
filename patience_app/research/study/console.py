"""The console but for its drawing: keys and moves go in, orders go out."""

from dataclasses import dataclass

from patience_app.game.game import Game
from patience_app.game.moves import DEAL, Move, parse_move
from patience_app.language import wording
from patience_app.research.study.link import ConsoleEnd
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
    Snapshot,
)
from patience_app.research.study.remarks import plain_line
from patience_app.research.study.visit import Mark
from patience_app.session.view import Choice

KEYS = {
    "d": "Deal",
    "z": "Undo",
    "y": "Redo",
    "n": "New game",
    "t": "Talk",
    "e": "Mistake",
    "m": "Misunderstood",
    "p": "Re-pair",
    "u": "Unpair",
    "j": "Join",
    "h": "Hand over",
    "w": "Write note",
    "b": "Debrief",
}
_MARKS = {"t": Mark.TALK, "e": Mark.MISTAKE, "m": Mark.MISUNDERSTANDING}
_NEW_GAME = "Press N again to leave this game for the next deal."
_DEBRIEF = (
    "Press B again to end the visit and tell the participant about you. Do so only on their last visit."
)


@dataclass(frozen=True)
class ConsoleView:
    scene: Snapshot | None
    game: Game | None
    trouble: str  # With the link. While there is any, nothing can be done.
    note: str
    choices: tuple[Choice, ...]
    selected: int | None  # The id of a line.

    @property
    def ended(self) -> str:
        return self.scene.ended if self.scene else ""

    @property
    def keys(self) -> dict[str, str]:
        """Those that apply, with their labels."""
        scene, keys = self.scene, dict(KEYS)
        if scene and scene.charge is Charge.LEARNER:
            keys["h"] = "Take over"
        if not scene or scene.notes is None:
            del keys["w"]
        elif scene.notes:
            keys["w"] += f" ({scene.notes})"
        if not (scene and scene.may_debrief):
            del keys["b"]
        return {} if self.ended else keys


class Console:
    def __init__(self, link: ConsoleEnd) -> None:
        self._link = link
        self._selected: int | None = None
        self._asked = ""
        self._shown = link.contact  # Orders are about the table that was drawn, not one that has just come.

    def look(self) -> ConsoleView:
        contact = self._shown = self._link.contact
        scene, game, choices = contact.scene, contact.game, []
        trouble = (scene and scene.ended) or contact.trouble
        if scene and game and not trouble:
            moves = enumerate(map(parse_move, scene.suggestions), 1)
            choices = [Choice(n, move, wording.describe(game.table, move)) for n, move in moves]
        if self._selected not in self._ids():
            self._selected = None
        note = self._asked or (scene.note if scene else "")
        return ConsoleView(scene, game, trouble, note, tuple(choices), self._selected)

    def move(self, move: Move) -> None:
        if scene := self._shown.scene:
            self._send(MakeMove(scene.table, str(move), self._selected))

    def pick(self, number: int) -> None:
        if (scene := self._shown.scene) and number <= len(scene.suggestions):
            self.move(parse_move(scene.suggestions[number - 1]))

    def select(self, line: int | None) -> None:
        self._selected, self._asked = line, ""

    def step(self, by: int) -> None:
        """Upwards from the latest utterance. Below it, none is selected."""
        places = [*self._ids(), None]
        self.select(places[min(max(places.index(self._selected) + by, 0), len(places) - 1)])

    def press(self, key: str) -> None:
        if not (scene := self._shown.scene):
            return
        match key:
            case "d":
                self.move(DEAL)
            case "z":
                self._send(Press(scene.table, "undo"))
            case "y":
                self._send(Press(scene.table, "redo"))
            case "n" if self._asked != _NEW_GAME:
                self._asked = _NEW_GAME
            case "n":
                self._send(Press(scene.table, "new_game"))
            case "t" | "e" | "m":
                self._send(SetMark(_MARKS[key], self._selected))
            case "p" if self._selected is None:
                self._asked = "First select the right utterance, with the arrow keys or a click."
            case "p":
                self._send(PairLast(scene.table, self._selected))
            case "u":
                self._send(PairLast(scene.table, None))
            case "j":
                self._send(Join(self._selected))
            case "b" if scene.may_debrief and self._asked != _DEBRIEF:
                self._asked = _DEBRIEF
            case "b" if scene.may_debrief:
                self._send(ShowDebrief())
            case "h":
                self._send(HandTo(Charge.LEARNER if scene.charge is Charge.WIZARD else Charge.WIZARD))

    def add_note(self, text: str, said: int | None) -> bool:
        """False if it cannot be sent just now, so that the wizard's words are not lost."""
        scene = self._shown.scene
        if self._shown.trouble or not scene or scene.ended:
            return False
        if text := plain_line(text):
            self._send(AddNote(text, said))
        return True

    def _ids(self) -> list[int]:
        return [line.id for line in self._shown.scene.lines] if self._shown.scene else []

    def _send(self, order: Order) -> None:
        self.select(None)
        if not self._shown.trouble:
            self._link.send(order)

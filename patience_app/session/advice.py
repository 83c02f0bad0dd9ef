"""Hints, whether a game can still be won, and the way back. Their searches run beside the window."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from threading import Lock
from typing import Any, TypeVar

from patience_app.background import giving_way, on_a_thread
from patience_app.game import hints
from patience_app.game.moves import Move
from patience_app.game.outlook import last_winnable, outlook
from patience_app.language import wording
from patience_app.language.table_answers import chances
from patience_app.messages import tr, tr_plural
from patience_app.session.launch import Launch
from patience_app.session.player import Player
from patience_app.session.suggestions import words_for
from patience_app.session.view import Tone

_one_at_a_time = Lock()

Say = Callable[[str, Tone], None]
T = TypeVar("T")


class Advice:
    def __init__(self, player: Player, say: Say, launch: Launch) -> None:
        self._player, self._dialogue, self._say = player, player.dialogue, say
        self._worded, self._background = launch.worded, launch.background
        self.reset()

    def reset(self) -> None:
        """A card has moved, so whatever is found is dropped."""
        self._pending: tuple[Future[Any], Callable[[Any], object]] | None = None
        self.lost = False  # The player has been told so.

    @property
    def searching(self) -> bool:
        return self._pending is not None

    def tick(self) -> None:
        if self._pending and self._pending[0].done():
            (found, then), self._pending = self._pending, None
            then(found.result())

    def hint(self) -> None:
        game = self._dialogue.game
        self._say(tr("Looking for a hint."), Tone.PLAIN)
        self._search(
            lambda: (hint := hints.hint(game), not hint and outlook(game).winnable is False), self._give_hint
        )

    def _give_hint(self, found: tuple[Move | None, bool]) -> None:
        hint, lost = found
        self._dialogue.hint, self.lost, way_back = hint, hint is None, self._player.language.phrase("rescue")
        if hint and not self._worded:
            self._say(tr("Try the move that is marked."), Tone.PLAIN)
        elif hint and (words := words_for(self._dialogue, hint)):
            self._say(tr("Try saying “{words}”.", words=words), Tone.PLAIN)
        elif hint:
            self._say(
                tr("Try this move: {move}.", move=wording.describe(self._dialogue.game.table, hint)),
                Tone.PLAIN,
            )
        elif lost:
            self._say(tr("This game is lost. Say “{phrase}”.", phrase=way_back), Tone.REFUSED)
        else:
            self._say(
                tr("I can find no move that helps. You could say “{phrase}”.", phrase=way_back), Tone.REFUSED
            )

    def tell_chances(self, told: Callable[[str], object] = lambda answer: None) -> None:
        def answer(winnable: bool | None) -> None:
            self.lost, text = winnable is False, chances(winnable, self._player.language.phrase("rescue"))
            self._say(text, Tone.PLAIN)
            told(text)

        game = self._dialogue.game
        self._say(tr("Let me see."), Tone.PLAIN)
        self._search(lambda: outlook(game).winnable, answer)

    def rescue(self) -> None:
        game = self._dialogue.game
        self._say(tr("Let me see."), Tone.PLAIN)
        self._search(lambda: last_winnable(game), self._go_back)

    def _go_back(self, moves: int | None) -> None:
        if moves is None:
            self._say(tr("I can find no win in this deal, even from the start."), Tone.REFUSED)
        elif back := len(self._dialogue.game.moves) - moves:
            self._dialogue.go_back(moves)
            text = tr_plural(
                "Back {count} move. From here it can be won.",
                "Back {count} moves. From here it can be won.",
                back,
            )
            self._say(text, Tone.PLAIN)
        else:
            self._say(tr("You can still win from here."), Tone.PLAIN)

    def _search(self, job: Callable[[], T], then: Callable[[T], object]) -> None:
        if self._background:
            self._pending = on_a_thread(partial(_in_turn, job), "thinking"), then
        else:
            then(job())


def _in_turn(job: Callable[[], T]) -> T:
    with _one_at_a_time, giving_way():
        return job()

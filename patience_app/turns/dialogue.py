"""The game and its last turns. It carries decisions out, and tells its followers of all that happens."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from math import inf

from grammar_learner.caution import Caution
from grammar_learner.examples import Utterance
from patience_app.game.cards import Card
from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.language.frames import action_frame
from patience_app.teaching.tutor import Tutor
from patience_app.turns.events import (
    Answered,
    Completed,
    Event,
    Moved,
    Pressed,
    Said,
    Started,
    TurnedDown,
    Undone,
)
from patience_app.turns.pairing.table import Pairing
from patience_app.turns.undo_groups import UndoGroups
from patience_app.understanding.commands import Command
from patience_app.understanding.decide import decide
from patience_app.understanding.decision import Action, Decision
from patience_app.understanding.situation import MOVES_ONLY, Offer, Situation

JUST_NOW = 15.0  # Seconds. A move that is left this long has stood, and "no" is no longer about it.
_MOST_REMEMBERED = 32  # Live speech is glanced at several times before it is heard, and is read only once.

# Gives the result of a job that has no effects, so it may use any thread. Nothing is to change meanwhile.
Runner = Callable[[Callable[[], Decision]], Decision]


def directly(job: Callable[[], Decision]) -> Decision:
    return job()


class Dialogue:
    def __init__(self, game: Game, tutor: Tutor, clock: Callable[[], float]) -> None:
        self.game, self._clock = game, clock
        self.caution = Caution.NORMAL
        self.left_handed, self.deals_round = False, True
        self.runner: Runner = directly
        self.followers: list[Callable[[Event], None]] = []
        self.hint: Move | None = None
        self.listed: tuple[Move, ...] = ()  # The numbered moves of "show moves", while they are up.
        self._asked: Said | None = None
        self._told_of: Card | None = None
        self._moved_at, self._by_voice = -inf, False
        self._spoken_from: tuple[Situation, int] | None = None  # Before the last utterance that moved a card.
        self._groups = UndoGroups(tutor.profile, game)
        self._decided: dict[Hashable, Decision] = {}
        self.teach_with(tutor)
        tutor.profile.save_game(game)

    def teach_with(self, tutor: Tutor) -> None:
        self.tutor, self.pairing = tutor, Pairing(tutor, self._clock)
        self._decided.clear()

    @property
    def question(self) -> tuple[Move, ...]:
        return self._asked.decision.moves if self._asked else ()

    @property
    def asked_control(self) -> str | None:
        return self._asked.decision.control if self._asked else None

    @property
    def just_spoken(self) -> bool:
        """Whether a "no" would be about the last move."""
        return self._by_voice and self._clock() - self._moved_at < JUST_NOW

    def change_subject(self) -> None:
        self._by_voice = False

    def tick(self) -> None:
        if self._moved_at > -inf and self._clock() - self._moved_at >= JUST_NOW:
            self._moved_at = -inf
            self.tutor.lessons.let_stand()

    # Speech

    def glance(self, utterance: Utterance, offer: Offer = MOVES_ONLY) -> Decision:
        """What `hear` would decide, with no effects."""
        return self._decide(self.situation(offer), utterance)

    def glance_back(self, utterance: Utterance) -> Decision:
        """The same, as things stood before the last utterance that moved a card."""
        return self._decide(self._spoken_from[0] if self._spoken_from else self.situation(), utterance)

    def situation(self, offer: Offer = MOVES_ONLY) -> Situation:
        game, options = self.game, (self.listed or self.question) if offer.moves else ()
        last = game.moves[-1] if game.moves else None
        return Situation(
            game.table,
            offer,
            options,
            last,
            self._clock() - self._moved_at < JUST_NOW,
            game.tables[-2] if last else None,
            self.hint,
            self._told_of,
            self.left_handed,
            game.stock_seen,
            self.deals_round,
        )

    def hear(self, utterance: Utterance, audio: bytes | None = None, offer: Offer = MOVES_ONLY) -> Decision:
        """Decide, and play any moves. A control is left to the caller."""
        before = self.situation(offer)
        said = Said(utterance, audio, self._decide(before, utterance), offer.moves)
        decision = said.decision
        self._tell(said)
        if decision.action is Action.EXECUTE:
            if decision.takes_back:
                self.undo(retracted=True, whole=False)
            self._spoken_from = replace(before, offer=MOVES_ONLY, options=()), len(self.game.moves)
            self._play(said, 0)
        elif decision.action in (Action.ASK, Action.REFUSE):
            self._asked, self.listed = said if decision.action is Action.ASK else None, ()
        elif decision.action is Action.TELL:
            self._told_of = decision.about
        return decision

    def go_on(self, utterance: Utterance, audio: bytes | None, played: int) -> Decision:
        """The utterance that made the last `played` moves has gone on. Any further moves are made now."""
        assert self._spoken_from
        before, position = self._spoken_from
        said = Said(utterance, audio, self._decide(before, utterance))
        if said.decision.action is Action.EXECUTE and len(said.decision.moves) > played:
            self._play(said, played)
        elif played == 1:
            self._tell(Completed(said, position + 1, self.game.moves[position]))
        return said.decision

    def _play(self, said: Said, made: int) -> None:
        steps = [
            (move, one if len(one.moves) == 1 else None)
            for one in said.decision.commands
            for move in one.moves
        ]
        for n, (move, command) in list(enumerate(steps))[made:]:
            self._make(move, "voice", said, command, follows_on=n > 0)
        self._by_voice = True

    # Hands, and answers

    def play(self, move: Move, by: str = "mouse") -> None:
        """A move made on the table. It is no answer to a question, since it may have been made anyway."""
        if move not in self.question:
            self._turn_down()
        asked, (*deals, _) = self._asked, self.situation().route(move)
        if deals:  # The words were said of another table, so they teach nothing.
            self.pairing.drop()
            self.play_run([*deals, move], by)
        else:
            self._make(move, by, asked)

    def play_run(self, moves: Sequence[Move], by: str) -> None:
        """One undo takes them all back."""
        self._turn_down()
        for n, move in enumerate(moves):
            self._make(move, by, follows_on=n > 0)

    def choose(self, move: Move, by_voice: bool = False) -> None:
        """A move picked from the numbered ones."""
        if self._asked and move in self.question:
            self._tell(Answered(self._asked, by_voice))
        self.play(move, "choice")
        self._by_voice = by_voice

    def agree_to_control(self, by_voice: bool) -> None:
        """The control that was asked about was meant. It is left to the caller."""
        asked, self._asked = self._asked, None
        if asked:
            self._tell(Answered(asked, by_voice))

    def press(self, control: str) -> None:
        self._tell(Pressed(control))

    def autoplay(self, move: Move) -> None:
        self._make(move, "auto", follows_on=True)

    def dismiss(self) -> None:
        """None of the options was meant, so another move may be shown. With no question, drop the words."""
        self.listed = ()
        if self._asked:
            self._turn_down()
        else:
            self.pairing.drop(as_talk=True)

    def undo(self, retracted: bool = False, whole: bool = True) -> None:
        """The moves of one utterance go back together, with any that then made themselves."""
        while self.game.moves:
            undone = Undone(self.game.moves[-1], len(self.game.moves), retracted)
            self._show(self.game.undo())
            self._moved_at = -inf
            self._tell(undone)
            if not whole or len(self.game.moves) not in self._groups:
                break

    def go_back(self, moves: int) -> None:
        """To where that many had been made. One redo makes all the others again."""
        made = self.game.moves
        self._groups.join_from(self.game, moves)
        self._spoken_from, self._moved_at = None, -inf
        self.pairing.let_stand()
        self._show(self.game.back_to(moves))
        self._tell(Undone(made[moves], moves + 1, count=len(made) - moves))

    def redo(self) -> None:
        while self.game.undone:
            self._make(self.game.undone[-1], "redo", game=self.game.redo())
            if len(self.game.moves) not in self._groups:
                break

    def start(self, game: Game) -> None:
        self._groups.turn_to(game)
        self._spoken_from, self._moved_at = None, -inf
        self._show(game)
        self._tell(Started(game))

    def _decide(self, situation: Situation, utterance: Utterance) -> Decision:
        sound = None if utterance.sound is None else utterance.sound.tobytes()
        key = situation, utterance, sound, self.caution, self.tutor.version, self.tutor.lessons.version
        if key not in self._decided:
            if len(self._decided) >= _MOST_REMEMBERED:
                self._decided.clear()
            job = partial(decide, self.tutor, situation, utterance, self.caution)
            self._decided[key] = self.runner(job)
        return self._decided[key]

    def _turn_down(self) -> None:
        asked, self._asked = self._asked, None
        if asked:
            self._tell(TurnedDown(asked))

    def _make(
        self,
        move: Move,
        by: str,
        said: Said | None = None,
        command: Command | None = None,
        follows_on: bool = False,
        game: Game | None = None,
    ) -> None:
        before, profile = self.game, self.tutor.profile
        with profile.atomic():
            by_voice = self._by_voice and by == "auto"
            self._show(game or before.play(move))
            if game is None:
                self._groups.played(self.game, follows_on)
            self._moved_at, self._by_voice = self._moved_at if by == "auto" else self._clock(), by_voice
            self._tell(
                Moved(
                    before,
                    move,
                    by,
                    profile.log_move(move, action_frame(before.table, move), by),
                    said,
                    command,
                )
            )

    def _show(self, game: Game) -> None:
        self.game, self.listed, self._by_voice = game, (), False
        self._asked = self.hint = self._told_of = None
        self.tutor.profile.save_game(game)

    def _tell(self, event: Event) -> None:
        followers: Sequence[Callable[[Event], None]] = (self.pairing.follow, *self.followers)
        for follow in followers:
            follow(event)

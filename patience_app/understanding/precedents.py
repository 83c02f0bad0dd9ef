"""What the player's lessons say of one utterance, apart from how likely the learner finds it."""

from functools import cached_property

from grammar_learner.examples import TYPED, UNKNOWN, Origin, Utterance
from grammar_learner.frames import Frame
from patience_app.game.moves import Move
from patience_app.game.table import Table
from patience_app.language.frames import action_frame, control_name
from patience_app.teaching.lessons import BRIEF, words_of
from patience_app.teaching.tutor import Tutor


class Precedents:
    def __init__(self, tutor: Tutor, utterance: Utterance) -> None:
        self._tutor, self._utterance = tutor, utterance
        self._taught = tutor.lessons.taught(utterance)
        self._showings = [one for one in tutor.lessons.showings(utterance) if one in tutor.lessons.doubtful]
        self._correction = tutor.lessons.correction(utterance)
        self._own = words_of(example.utterance for example in tutor.lessons.examples)
        self._known = self._own | set(tutor.learner.prior.words.words)

    @property
    def all_own_words(self) -> bool:
        return self._own.issuperset(self._utterance.words)

    @cached_property
    def strange(self) -> list[str]:
        """The words of neither a sure lesson nor the starter."""
        return [word for word in self._utterance.words if word not in self._known]

    @cached_property
    def unheard(self) -> list[str]:
        """Those that no move has followed either."""
        doubtful = (lesson.example for lesson in self._tutor.lessons.doubtful)
        shown = words_of(example.utterance for example in doubtful if not control_name(example.frame))
        return [word for word in self.strange if word not in shown]

    @property
    def confirmed(self) -> Frame | None:
        """What these very words meant the last two times, if the player has vouched for it."""
        frames = [example.frame for example in self._taught]
        if UNKNOWN in self._utterance.words or not self._utterance.words:
            return None
        if self._correction or len(frames) < 2 or frames[-1] != frames[-2]:
            return None
        vouched = any(e.frame == frames[-1] and e.origin == Origin.CONFIRMED for e in self._taught)
        return frames[-1] if vouched else None

    @property
    def private(self) -> bool:
        """Whether these words are known from this one phrase and meaning alone, and so name nothing else."""
        others = (e for e in self._tutor.lessons.examples if e.frame != self.confirmed)
        elsewhere = words_of(e.utterance for e in others) | set(self._tutor.learner.prior.words.words)
        return elsewhere.isdisjoint(self._utterance.words)

    def allow_stock(self, control: Frame) -> bool:
        """What a player teaches wins over a control's stock phrase."""
        return not self._correction and all(example.frame == control for example in self._taught[-1:])

    def object_to(self, frame: Frame) -> bool:
        """Whether the frame needs a question, however likely it seems."""
        # Such as "don't" or "where", until this player has used it in a command.
        if any(word in self._tutor.learner.prior.chat for word in self.strange) and self._heard_well():
            return True
        shown = any(lesson.example.frame == frame for lesson in self._showings)
        return shown and all(example.frame != frame for example in self._taught)

    def support(self, frame: Frame) -> bool:
        """Whether any source heard words that sure lessons or the starter have for such a frame."""
        guesses = [guess for source in self._utterance.sources if (guess := self._utterance.best(source))]
        if frame.filled:
            return any(
                sum(word in self._known for word in guess.words)
                >= max(min(2, len(guess.words)), len(guess.words) / 2)
                > 0
                for guess in guesses
            )
        starter = self._tutor.starter
        allowed = words_of(e.utterance for e in self._tutor.lessons.examples if e.frame == frame)
        allowed.update(" ".join([*starter.phrases.get(frame.name, ()), *starter.fillers]).split())
        # A recogniser makes the words of card commands out of any talk, but a typist means them.
        return any(
            guess.words
            and (allowed | self._own if guess.source == TYPED else allowed).issuperset(guess.words)
            for guess in guesses
        )

    def rivals(self, table: Table, frame: Frame, plainly_legal: bool) -> list[Move]:
        """The legal moves that these very words were lately shown to mean, if not this frame."""
        brief = len(self._utterance.words) <= BRIEF
        showings = [one for one in self._showings if brief or not one.example.frame.filled]
        shown = self._correction or next(reversed([] if plainly_legal else showings), None)
        if shown is None or (shown.example.frame == frame and frame.filled):
            return []
        meant = shown.example.frame
        frames = {move: action_frame(table, move) for move in table.legal_moves()}
        alike = [move for move in frames if self._correction and _kind(frames[move]) == _kind(meant)]
        return [move for move in frames if frames[move] == meant] or alike[:2]

    def _heard_well(self) -> bool:
        """Otherwise the recogniser puts such words into every command."""
        expected = self._tutor.learner.prior.words.index
        said = [word in expected for e in self._tutor.lessons.examples for word in e.utterance.words]
        return (sum(said) + 4) / (len(said) + 4) > 0.8


def _kind(frame: Frame) -> tuple[str, bool, bool]:
    return frame.name, "from_hand" in frame.slots, "to_foundation" in frame.slots

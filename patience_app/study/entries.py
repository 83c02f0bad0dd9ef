"""Writing one visit into a participant's record. Each entry is saved at once."""

from datetime import UTC, datetime

from grammar_learner.examples import Utterance
from patience_app.dialogue.decision import Decision
from patience_app.dialogue.frames import action_frame
from patience_app.game.cards import format_deck
from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.storage.lessons import hypotheses_text, to_json
from patience_app.study.participants import record_faults
from patience_app.study.record import Record
from patience_app.study.visit import Consent, Gap, Mark, Plan


class Entries:
    """Nothing can be written without consent, since that is what makes one of these."""

    def __init__(self, record: Record, plan: Plan, consent: Consent) -> None:
        self._record, self._game = record, 0
        self.visit = self._write(
            "INSERT INTO visits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 0)",
            *(plan.number, plan.condition.value, plan.seed, plan.language),
            *(datetime.now(UTC).isoformat(timespec="seconds"), consent.text, consent.by),
        )

    def deal(self, time: float, game: Game) -> None:
        """The utterances and moves that follow belong to this game."""
        self._game = self._add("games", time, game.number, game.table.draw, format_deck(game.deck))

    def said(self, began: float, ended: float, game: Game, utterance: Utterance, guess: Decision) -> int:
        return self._add(
            "utterances",
            *(began, ended, self._game, _notation(game.moves)),
            *(" ".join(utterance.words), hypotheses_text(utterance)),
            *(" ".join(guess.words), " ".join(guess.tags), guess.action.value, _notation(guess.moves)),
            *(None, None, None),
        )

    def moved(self, time: float, before: Game, move: Move, by: str, said: int | None = None) -> int:
        frame = action_frame(before.table, move)
        return self._add(
            "moves",
            *(time, self._game, _notation(before.moves)),
            *(str(move), frame.name, to_json(frame.slots), by, said, False),
        )

    def undone(self, moved: int) -> None:
        self._write("UPDATE moves SET undone = 1 WHERE id = ?", moved)

    def pair(self, moved: int, said: int | None) -> None:
        self._write("UPDATE moves SET utterance = ? WHERE id = ?", said, moved)

    def explain(self, said: int, control: str | None, mark: Mark | None, lesson: int | None) -> None:
        self._write(
            "UPDATE utterances SET control = ?, mark = ?, lesson = ? WHERE id = ?",
            control,
            mark,
            lesson,
            said,
        )

    def event(self, time: float, kind: str, detail: str = "") -> None:
        self._add("events", time, kind, detail)

    def gap(self, gap: Gap) -> None:
        self._add("gaps", gap.began, gap.ended, gap.cause)

    def audio(self, sample: int, pcm: bytes) -> None:
        self._add("audio", sample, pcm)

    def close(self) -> None:
        self._write("UPDATE visits SET closed = 1 WHERE id = ?", self.visit)

    def _add(self, table: str, *values: object) -> int:
        return self._write(f"INSERT INTO {table} VALUES (NULL, ?{', ?' * len(values)})", self.visit, *values)

    def _write(self, sql: str, *values: object) -> int:
        with record_faults(self._record.participant.database), self._record.db.atomic():
            return self._record.db.execute(sql, values).lastrowid or 0


def _notation(moves: tuple[Move, ...]) -> str:
    return " ".join(map(str, moves))

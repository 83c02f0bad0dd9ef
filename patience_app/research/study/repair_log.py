"""Writing repairs into a record. Each is laid over what was recorded, so any can be lifted off again."""

from collections.abc import Sequence

from grammar_learner.examples import Utterance
from patience_app.research.study.record import Record, timestamp
from patience_app.research.study.visit import RecordedUtterance
from patience_app.storage.lessons import hypotheses_text, read_hypotheses, to_json


class RepairLog:
    """Use it inside `Record.writing`."""

    def __init__(self, record: Record, by: str) -> None:
        self._db, self._by = record.db, by

    def add(self, what: str, changed: Sequence[RecordedUtterance]) -> int:
        """`changed` are the utterances as the repair leaves them."""
        sql = "INSERT INTO repairs VALUES (NULL, ?, ?, ?, NULL)"
        repair = self._db.execute(sql, [timestamp(), self._by, what]).lastrowid
        assert repair is not None
        for said in changed:
            transcript, tags = said.correction.transcript, said.correction.tags
            row = [
                *(said.id, repair, transcript, None if tags is None else to_json(tags)),
                *(said.began, said.ended, hypotheses_text(said.utterance)),
                *(said.moved and said.moved.id, said.mark, said.meant and str(said.meant)),
                *(said.vouched, said.cut, said.excluded, said.joined_to),
            ]
            self._db.execute(f"INSERT INTO revisions VALUES ({', '.join('?' * len(row))})", row)
        return int(repair)

    def split_off(self, part: RecordedUtterance) -> int:
        """An id of its own for a part of the utterance whose id it bears."""
        words, guesses = " ".join(part.utterance.words), hypotheses_text(part.utterance)
        row = self._db.execute(
            "INSERT INTO utterances SELECT NULL, visit, ?, ?, game, history, ?, ?, '', '', 'ignore', '', "
            "NULL, NULL, NULL, id FROM utterances WHERE id = ?",
            [part.began, part.ended, words, guesses, part.id],
        ).lastrowid
        assert row is not None
        return int(row)

    def latest(self) -> int | None:
        """Of those that stand. Only this one may be undone, since it may rest on any before it."""
        repair: int | None = self._db.execute(
            "SELECT max(id) FROM repairs WHERE undone_by IS NULL"
        ).fetchone()[0]
        return repair

    def set_undone(self, repair: int, undone: bool) -> None:
        self._db.execute(
            "UPDATE repairs SET undone_by = ? WHERE id = ?", [self._by if undone else None, repair]
        )

    def about(self, repair: int) -> tuple[str, int]:
        """What it did, and to which utterance above all."""
        what, said = self._db.execute(
            "SELECT what, utterance FROM repairs JOIN revisions ON repair = id WHERE id = ? "
            "ORDER BY revisions.rowid",
            [repair],
        ).fetchone()
        return what, said

    def set_lesson(self, said: int, lesson: int | None) -> None:
        """The one in the profile that stands for this utterance from now on."""
        self._db.execute("UPDATE utterances SET lesson = ? WHERE id = ?", [lesson, said])

    def set_aside(self, moved: int, command: Utterance) -> None:
        """The part of an utterance that asked for this move. Only the game could tell where it lay."""
        self._db.execute("REPLACE INTO set_aside VALUES (?, ?)", [moved, hypotheses_text(command)])

    def take_back(self, moved: int) -> Utterance | None:
        row = self._db.execute("SELECT hypotheses FROM set_aside WHERE move = ?", [moved]).fetchone()
        self._db.execute("DELETE FROM set_aside WHERE move = ?", [moved])
        return Utterance(read_hypotheses(row[0])) if row else None

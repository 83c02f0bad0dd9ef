"""Where a profile's writes go: to its file, or to a stand-in for as long as the disk refuses them."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self, TypeVar

from sqlite_utils import Database

from patience_app.errors import PatienceError
from patience_app.storage import database
from patience_app.storage.faults import DiskRefused, explained


class StandIn:
    """Only a row's last state is saved, so a lesson that was withdrawn meanwhile never reaches the disk."""

    def __init__(self, original: Path | None) -> None:
        with database.connect(None) as ours:
            self._tables = [name for name in ours.table_names() if "sqlite_" not in name]
        self.db = database.in_memory(original)
        self.db.execute("CREATE TEMP TABLE changed (name TEXT, key INTEGER, PRIMARY KEY (name, key))")
        for table in self._tables:
            for event, row in (("INSERT", "new"), ("UPDATE", "new"), ("DELETE", "old")):
                # Not INSERT OR IGNORE, which a cascading delete would override.
                self.db.execute(
                    f"CREATE TEMP TRIGGER {table}_{event} AFTER {event} ON {table} BEGIN "
                    f"INSERT INTO changed SELECT '{table}', {row}.rowid WHERE NOT EXISTS "
                    f"(SELECT 1 FROM changed WHERE name = '{table}' AND key = {row}.rowid); END"
                )

    @property
    def changed(self) -> bool:
        return self.db.execute("SELECT 1 FROM changed").fetchone() is not None

    def write_to(self, original: Database) -> None:
        """All or nothing. It needs room for the changes alone, however large the profile is."""
        keys = "SELECT key FROM changed WHERE name = ?"
        original.execute("PRAGMA foreign_keys = OFF")  # What cascaded here is among the changes already.
        with original.atomic():
            for table in self._tables:
                gone = self.db.execute(keys, [table])
                original.conn.executemany(f"DELETE FROM {table} WHERE rowid = ?", gone)
                self._copy(original, table, f"WHERE rowid IN ({keys})", table)
            original.execute("DELETE FROM sqlite_sequence")
            self._copy(original, "sqlite_sequence")
        original.execute("PRAGMA foreign_keys = ON")

    def _copy(self, original: Database, table: str, where: str = "", *values: str) -> None:
        rows = self.db.execute(f"SELECT rowid, * FROM {table} {where}", values)
        columns = ["rowid", *(f'"{column[0]}"' for column in rows.description[1:])]
        marks = ",".join("?" * len(columns))
        original.conn.executemany(f"INSERT INTO {table} ({','.join(columns)}) VALUES ({marks})", rows)


T = TypeVar("T")


class Store:
    """With no way to `connect` again, a refusal is raised like any other fault."""

    def __init__(
        self, db: Database, path: Path | None = None, connect: Callable[[], Database] | None = None
    ) -> None:
        self.db, self.path, self._connect = db, path, connect
        self.fault: PatienceError | None = None  # Why `db` is not the file.
        self._stand_in: StandIn | None = None
        self._writes: list[Callable[[Database], object]] | None = None  # Those of the open block.
        self._insisting = False

    @classmethod
    def holding(cls, fault: DiskRefused, path: Path, connect: Callable[[], Database]) -> Self:
        """For a file that could not be opened for writing, or made."""
        store = cls(Database(memory=True, execute_plugins=False), path, connect)
        store._hold(fault, path if path.exists() else None)
        return store

    @property
    def in_block(self) -> bool:
        return self._writes is not None

    @property
    def behind(self) -> bool:
        """Whether the file lacks something that was written."""
        return self._stand_in is not None and self._stand_in.changed

    @contextmanager
    def atomic(self) -> Iterator[None]:
        outermost = self._writes is None
        writes = self._writes = [] if self._writes is None else self._writes
        earlier = len(writes)
        try:
            yield
            if outermost:
                self._attempt(Database.commit)
        except BaseException:
            if writes[earlier:]:
                del writes[earlier:]
                self.db.rollback()
                if writes:
                    self._attempt(self._begin)
            raise
        finally:
            if outermost:
                self._writes, self._insisting = None, False

    def write(self, change: Callable[[Database], T]) -> T:
        """Within `atomic`. The change may be made again after a rollback, and must then come out the same."""

        def begun(db: Database) -> T:
            self._begin(db)
            return change(db)

        assert self._writes is not None
        try:
            return self._attempt(begun)
        finally:
            self._writes.append(change)  # Even one that failed, so that `atomic` takes back its part.

    def insist(self) -> None:
        """The open block is to reach the disk or fail."""
        if self.fault:
            raise PatienceError(str(self.fault))
        self._insisting = True

    def save(self) -> None:
        """Go back to the file, with all that was written meanwhile. If that fails, `fault` says why."""
        if not (self._stand_in and self._connect):
            return
        try:
            with explained(self.path), ExitStack() as undo:
                db = undo.enter_context(self._connect())
                self._stand_in.write_to(db)
                undo.pop_all()
        except PatienceError as fault:
            self.fault = fault
        else:
            self.db.close()
            self.db, self._stand_in, self.fault = db, None, None

    def _attempt(self, action: Callable[[Database], T]) -> T:
        try:
            with explained(self.path):
                return action(self.db)
        except DiskRefused as fault:
            if self._stand_in or self._insisting or not self._connect:
                raise
            self._hold(fault, self.path)
        self._begin(self.db)
        return action(self.db)

    def _hold(self, fault: DiskRefused, original: Path | None) -> None:
        self.db.rollback()
        with explained(self.path):
            stand_in = StandIn(original)
        self.db.close()  # This may empty the WAL, which makes room.
        self.db, self._stand_in, self.fault = stand_in.db, stand_in, fault

    def _begin(self, db: Database) -> None:
        """Open a transaction if there is none, with the block's writes so far."""
        if not db.conn.in_transaction:
            db.begin()
            for change in self._writes or ():
                change(db)

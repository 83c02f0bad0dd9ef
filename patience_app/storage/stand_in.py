"""A copy of a profile's database in memory, which notes the rows that change so that they can be saved."""

from pathlib import Path

from sqlite_utils import Database

from patience_app.storage import database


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

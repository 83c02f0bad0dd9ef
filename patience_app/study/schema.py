"""The stored format of one participant. A released migration never changes: add one, and raise VERSION."""

from sqlite_utils import Database, Migrations

APPLICATION_ID = int.from_bytes(b"PTNS")
VERSION = 1

migrations = Migrations("patience-study")

_OF_A_VISIT = "id INTEGER PRIMARY KEY, visit INTEGER NOT NULL REFERENCES visits"
# `history` is the moves that stood on the table just then.
_AT_A_TABLE = "game INTEGER NOT NULL REFERENCES games, history TEXT NOT NULL"


@migrations()
def first_tables(db: Database) -> None:
    for statement in (
        """CREATE TABLE visits (
            id INTEGER PRIMARY KEY, number INTEGER NOT NULL, condition TEXT NOT NULL,
            seed INTEGER NOT NULL, language TEXT NOT NULL, started TEXT NOT NULL,
            consent TEXT NOT NULL, consented_by TEXT NOT NULL, closed INTEGER NOT NULL DEFAULT 0)""",
        f"CREATE TABLE audio ({_OF_A_VISIT}, sample INTEGER NOT NULL, pcm BLOB NOT NULL)",
        "CREATE INDEX audio_in_order ON audio (visit, sample)",
        f"CREATE TABLE gaps ({_OF_A_VISIT}, began REAL NOT NULL, ended REAL NOT NULL, cause TEXT NOT NULL)",
        f"CREATE TABLE events ({_OF_A_VISIT}, time REAL NOT NULL, kind TEXT NOT NULL, detail TEXT NOT NULL)",
        f"""CREATE TABLE games (
            {_OF_A_VISIT}, time REAL NOT NULL, number INTEGER, draw INTEGER NOT NULL, deck TEXT NOT NULL)""",
        f"""CREATE TABLE utterances (
            {_OF_A_VISIT}, began REAL NOT NULL, ended REAL NOT NULL, {_AT_A_TABLE},
            words TEXT NOT NULL, hypotheses TEXT NOT NULL, guessed_words TEXT NOT NULL,
            guessed_tags TEXT NOT NULL, guessed_action TEXT NOT NULL, guessed_moves TEXT NOT NULL,
            control TEXT, mark TEXT, lesson INTEGER)""",
        f"""CREATE TABLE moves (
            {_OF_A_VISIT}, time REAL NOT NULL, {_AT_A_TABLE},
            move TEXT NOT NULL, frame TEXT NOT NULL, slots TEXT NOT NULL, made_by TEXT NOT NULL,
            utterance INTEGER REFERENCES utterances, undone INTEGER NOT NULL DEFAULT 0)""",
        """CREATE TABLE corrections (
            utterance INTEGER PRIMARY KEY REFERENCES utterances, transcript TEXT, tags TEXT)""",
        f"PRAGMA application_id = {APPLICATION_ID}",
        "PRAGMA user_version = 1",
    ):
        db.execute(statement)

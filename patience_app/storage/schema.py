"""The stored format. A released migration never changes: add another, and raise VERSION."""

from sqlite_utils import Database, Migrations

APPLICATION_ID = int.from_bytes(b"PTNC")
VERSION = 5

migrations = Migrations("patience")

_NOW = "at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now'))"


@migrations()
def first_tables(db: Database) -> None:
    for statement in (
        # AUTOINCREMENT, so that the id of a withdrawn lesson never comes to mean another.
        f"""CREATE TABLE lessons (
            id INTEGER PRIMARY KEY AUTOINCREMENT, {_NOW},
            words TEXT NOT NULL, frame TEXT NOT NULL, slots TEXT NOT NULL, origin TEXT NOT NULL,
            hypotheses TEXT NOT NULL, trial TEXT, move INTEGER REFERENCES moves)""",
        f"""CREATE TABLE corrections (
            lesson INTEGER PRIMARY KEY REFERENCES lessons ON DELETE CASCADE, {_NOW},
            transcript TEXT, tags TEXT)""",
        """CREATE TABLE recordings (
            lesson INTEGER PRIMARY KEY REFERENCES lessons ON DELETE CASCADE,
            size INTEGER NOT NULL, sound_width INTEGER, sound BLOB, flac BLOB)""",
        # Lets the total size be summed without reading a page of every recording.
        "CREATE INDEX recording_sizes ON recordings (lesson, size)",
        "CREATE TABLE model (id INTEGER PRIMARY KEY, sha256 TEXT NOT NULL, blob BLOB NOT NULL)",
        f"""CREATE TABLE games (
            id INTEGER PRIMARY KEY, {_NOW},
            number INTEGER, draw INTEGER NOT NULL, deck TEXT NOT NULL,
            moves TEXT NOT NULL DEFAULT '', undone TEXT NOT NULL DEFAULT '',
            begun INTEGER NOT NULL DEFAULT 0, won_in INTEGER)""",
        f"""CREATE TABLE moves (
            id INTEGER PRIMARY KEY, {_NOW}, game INTEGER REFERENCES games, position INTEGER NOT NULL,
            move TEXT NOT NULL, frame TEXT NOT NULL, slots TEXT NOT NULL, made_by TEXT NOT NULL,
            undone INTEGER NOT NULL DEFAULT 0)""",
        f"CREATE TABLE commands (id INTEGER PRIMARY KEY, {_NOW}, understood TEXT NOT NULL)",
        "CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
        f"PRAGMA application_id = {APPLICATION_ID}",
        "PRAGMA user_version = 1",
    ):
        db.execute(statement)


@migrations()
def games_to_return_to(db: Database) -> None:
    for statement in (
        "ALTER TABLE games ADD COLUMN restart_of INTEGER REFERENCES games",
        "ALTER TABLE games ADD COLUMN turn INTEGER NOT NULL DEFAULT 0",
        "UPDATE games SET turn = id",
        "CREATE INDEX game_turns ON games (turn)",
        "CREATE INDEX standing_moves ON moves (game) WHERE NOT undone",
        # So that a move adds a row, and does not rewrite the list of all those before it.
        "CREATE TABLE steps (id INTEGER PRIMARY KEY, step TEXT NOT NULL)",
        "PRAGMA user_version = 2",
    ):
        db.execute(statement)


@migrations()
def sessions_meanings_and_correctors(db: Database) -> None:
    for statement in (
        f"CREATE TABLE sessions (id INTEGER PRIMARY KEY AUTOINCREMENT, {_NOW}, kind TEXT NOT NULL)",
        # Made afresh for AUTOINCREMENT, now that commands are amended and forgotten by their ids.
        f"""CREATE TABLE new_commands (
            id INTEGER PRIMARY KEY AUTOINCREMENT, {_NOW}, understood TEXT NOT NULL,
            frame TEXT, slots TEXT, taken_frame TEXT, taken_slots TEXT,
            is_move INTEGER NOT NULL DEFAULT 1, part TEXT NOT NULL DEFAULT 'play',
            session INTEGER REFERENCES sessions, lesson INTEGER REFERENCES lessons ON DELETE CASCADE)""",
        "INSERT INTO new_commands (id, at, understood) SELECT id, at, understood FROM commands",
        "DROP TABLE commands",
        "ALTER TABLE new_commands RENAME TO commands",
        "CREATE INDEX lesson_commands ON commands (lesson) WHERE lesson IS NOT NULL",
        "CREATE INDEX session_commands ON commands (session) WHERE session IS NOT NULL",
        "ALTER TABLE corrections ADD COLUMN made_by TEXT",
        "PRAGMA user_version = 3",
    ):
        db.execute(statement)


@migrations()
def typing_notes_and_labels(db: Database) -> None:
    for statement in (
        # Null where nothing tells: a command with no lesson has left no trace of how it came.
        "ALTER TABLE commands ADD COLUMN typed INTEGER",
        """UPDATE commands SET typed = (
            SELECT NOT EXISTS (
                SELECT 1 FROM json_tree(hypotheses) AS part WHERE part.key = 'source' AND atom != 'typed')
                AND hypotheses != '[]'
            FROM lessons WHERE id = commands.lesson AND json_valid(hypotheses))""",
        "ALTER TABLE commands ADD COLUMN speech_model TEXT",
        "ALTER TABLE sessions ADD COLUMN microphone TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE sessions ADD COLUMN note TEXT NOT NULL DEFAULT ''",
        """CREATE TABLE labels (
            lesson INTEGER NOT NULL REFERENCES lessons ON DELETE CASCADE,
            meaning TEXT NOT NULL, label TEXT NOT NULL, PRIMARY KEY (lesson, meaning))""",
        "PRAGMA user_version = 4",
    ):
        db.execute(statement)


@migrations()
def several_games(db: Database) -> None:
    for statement in (
        "ALTER TABLE games ADD COLUMN kind TEXT NOT NULL DEFAULT 'klondike'",
        "ALTER TABLE games ADD COLUMN seconds INTEGER",
        "ALTER TABLE games ADD COLUMN score INTEGER",
        "ALTER TABLE games ADD COLUMN day TEXT",
        "CREATE INDEX kind_turns ON games (kind, turn)",
        "PRAGMA user_version = 5",
    ):
        db.execute(statement)

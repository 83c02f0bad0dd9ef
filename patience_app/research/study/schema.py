"""The stored format of one participant. A released migration never changes: add one, and raise VERSION."""

from sqlite_utils import Database, Migrations

APPLICATION_ID = int.from_bytes(b"PTNS")
VERSION = 2
STUDIED = "klondike"  # The paper's game, and the only one that a record holds.

migrations = Migrations("patience-study")

_OF_A_VISIT = "id INTEGER PRIMARY KEY, visit INTEGER NOT NULL REFERENCES visits"
# `history` is the moves that stood on the table just then.
_AT_A_TABLE = "game INTEGER NOT NULL REFERENCES games, history TEXT NOT NULL"
# Our own consent text in format 1, which was never translated.
_TERMS_1 = (
    "All sound from the microphone, and every move, will be recorded for a study and kept under a pseudonym. "
    "The researchers may listen, now and later. You may pause or stop at any time, "
    "and have it all erased without giving a reason."
)
_TOLD_1 = "A person in another room hears you and makes the moves, and at times the computer may."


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


@migrations()
def repairs_notes_and_details(db: Database) -> None:
    for statement in (
        # Until now, every visit showed the game's own wording.
        "ALTER TABLE visits ADD COLUMN wording INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE visits ADD COLUMN speech INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE visits ADD COLUMN own_consent INTEGER NOT NULL DEFAULT 0",
        f"UPDATE visits SET own_consent = consent NOT IN ('{_TERMS_1}', '{_TERMS_1} {_TOLD_1}')",
        # Such a row counts only for as long as the repair that split it off stands.
        "ALTER TABLE utterances ADD COLUMN split_from INTEGER REFERENCES utterances",
        "CREATE TABLE details (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        f"""CREATE TABLE notes (
            {_OF_A_VISIT}, time REAL NOT NULL, text TEXT NOT NULL,
            utterance INTEGER REFERENCES utterances)""",
        """CREATE TABLE debriefs (
            id INTEGER PRIMARY KEY, at TEXT NOT NULL, text TEXT NOT NULL, outcome TEXT NOT NULL)""",
        """CREATE TABLE repairs (
            id INTEGER PRIMARY KEY, at TEXT, made_by TEXT NOT NULL, what TEXT NOT NULL, undone_by TEXT)""",
        # An utterance, whole, as one repair left it.
        """CREATE TABLE revisions (
            utterance INTEGER NOT NULL REFERENCES utterances, repair INTEGER NOT NULL REFERENCES repairs,
            transcript TEXT, tags TEXT, began REAL NOT NULL, ended REAL NOT NULL, hypotheses TEXT NOT NULL,
            move INTEGER REFERENCES moves, mark TEXT, meant TEXT, vouched INTEGER NOT NULL DEFAULT 0,
            cut INTEGER NOT NULL DEFAULT 0, excluded INTEGER NOT NULL DEFAULT 0,
            joined_to INTEGER REFERENCES utterances, PRIMARY KEY (utterance, repair))""",
        # One of several commands in an utterance, while a repair has its lesson out of the profile.
        "CREATE TABLE set_aside (move INTEGER PRIMARY KEY REFERENCES moves, hypotheses TEXT NOT NULL)",
        """INSERT INTO repairs (id, made_by, what) SELECT utterance, '', 'corrected' FROM corrections
            WHERE coalesce(transcript, tags) IS NOT NULL""",
        """INSERT INTO revisions (utterance, repair, transcript, tags, began, ended, hypotheses, move, mark)
            SELECT u.id, u.id, transcript, tags, began, ended, hypotheses,
                (SELECT max(id) FROM moves WHERE moves.utterance = u.id), mark
            FROM corrections c JOIN utterances u ON u.id = c.utterance JOIN repairs r ON r.id = u.id""",
        "DROP TABLE corrections",
        """CREATE VIEW corrections AS SELECT * FROM revisions latest WHERE repair = (
            SELECT max(repair) FROM revisions JOIN repairs ON id = repair
            WHERE utterance = latest.utterance AND undone_by IS NULL)""",
        "PRAGMA user_version = 2",
    ):
        db.execute(statement)

"""A second start asks the copy that has the profile open to come forward. It knocks with an empty file."""

import time
from contextlib import suppress
from pathlib import Path

from patience_app.errors import PatienceError
from patience_app.storage.files import private_file
from patience_app.storage.roster import folder_of

LONGEST_WAIT = 8.0  # Seconds. After a double click, the other copy is still starting.
_LOOK_EVERY = 0.25


def knock(profile: str) -> bool:
    """Whether a game answered. Something else may have the profile, such as a review."""
    with suppress(OSError, PatienceError):
        if file := _file(profile):
            private_file(file)
            deadline = time.monotonic() + LONGEST_WAIT
            while file.exists() and time.monotonic() < deadline:
                time.sleep(_LOOK_EVERY / 5)
            return not _take(file)
    return False


class Door:
    """The running game's side."""

    def __init__(self) -> None:
        self._profile, self._looked_at = "", 0.0
        self._file: Path | None = None

    def knocked(self, profile: str) -> bool:
        """True once for each knock. It may be called for every frame."""
        if time.monotonic() - self._looked_at < _LOOK_EVERY:
            return False
        self._looked_at = time.monotonic()
        with suppress(PatienceError):
            if profile != self._profile:
                self._profile, self._file = profile, _file(profile)
        return self._file is not None and _take(self._file)


def _file(profile: str) -> Path | None:
    folder = folder_of(profile)
    return folder and folder / "knock"


def _take(file: Path) -> bool:
    try:
        file.unlink()
    except OSError:
        return False
    return True

"""Getting a model out of CRFsuite, which writes only to a named file and never says if that failed.

The model holds the speaker's words, so the file must not be left where nobody would look for it.
"""

import os
import struct
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grammar_learner.windows_os import native_path

_HEADER = struct.Struct("<4sI20x5I")  # Its mark, the size of the file, and where each part starts.
_PART = struct.Struct("<4sI")  # Its mark and size.
_MARKS = (b"FEAT", b"CQDB", b"CQDB", b"LFRF", b"AFRF")


def written_model(write: Callable[[str], object], scratch: Path | None) -> bytes | None:
    """What `write` puts in the file that it is given. None if there is nowhere to write it whole."""
    for place in (_in_memory(), _draft_in(scratch)):
        with suppress(OSError), place as path:
            with native_path(path) as name:
                write(name)
            if _is_whole(model := path.read_bytes()):
                return model
    return None


@contextmanager
def _in_memory() -> Iterator[Path]:
    """A file that is on no disk, and goes with this process however it ends."""
    if sys.platform != "linux" or not hasattr(os, "memfd_create"):
        raise OSError("This system has no files in memory")
    with os.fdopen(os.memfd_create("tagger"), "rb") as file:
        yield Path(f"/proc/self/fd/{file.fileno()}")


@contextmanager
def _draft_in(folder: Path | None) -> Iterator[Path]:
    handle, name = tempfile.mkstemp(dir=folder, prefix=".tagger-", suffix=".part")
    os.close(handle)
    try:
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)


def _is_whole(model: bytes) -> bool:
    """A full disk leaves it empty or cut short, and loading that would crash the process."""
    with suppress(struct.error):
        mark, size, *starts = _HEADER.unpack_from(model)
        marks, sizes = zip(*(_PART.unpack_from(model, start) for start in starts), strict=True)
        return bool((mark, marks) == (b"lCRF", _MARKS) and len(model) == size == starts[-1] + sizes[-1])
    return False

"""Sound files as they come: whole, cut short, or written to a pipe and so with no length in their header."""

import mmap
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

import soundfile

_UNKNOWN_FRAMES = 2**63 - 1  # As libsndfile gives it.
_UNKNOWN_BYTES = 0x7F00_0000  # A writer that cannot go back to its header puts 0 there, or 2 to 4 GB.
_BLOCK = 1024  # Frames. No more than this is lost before a break.


class Extent(NamedTuple):
    frames: int
    cut_short: bool  # More was meant to follow them.


class SoundFile(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Or soundfile seeks after each read, which fails at the end of a FLAC of unknown length."""
        return False

    @property
    def skipped(self) -> bool:
        """Whether reading passed over damage. libsndfile tells that only in its log."""
        return "reports a hole" in self.extra_info


@contextmanager
def open_sound(path: Path) -> Iterator[SoundFile]:
    with path.open("rb") as stream:
        start = _unsized_wav_data(stream)
        stream.seek(0)
        if start is None:
            with SoundFile(stream) as file:
                yield file
            return
        # libsndfile would take it for empty. The size is filled in on a private view, not in the file.
        with mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_COPY) as view:
            struct.pack_into("<I", view, start - 4, min(len(view) - start, 2**32 - 1) & ~1)
            with SoundFile(view) as file:
                yield file


def extent_of(path: Path, file: SoundFile) -> Extent:
    # An MP3's length may be only an estimate.
    if file.frames == _UNKNOWN_FRAMES or file.format == "MP3":
        status = path.stat()
        return _measured(path.absolute(), status.st_size, status.st_mtime_ns)
    # libsndfile shortens a truncated WAV, AIFF or Ogg to what is there, and tells that only in its log.
    promised = re.search(r"(?:data|SSND) : (\d+) \(should be", file.extra_info)
    unended = "lacks an end-of-stream" in file.extra_info
    return Extent(file.frames, unended or bool(promised and int(promised[1]) < _UNKNOWN_BYTES))


@lru_cache(maxsize=64)
def _measured(path: Path, *_version: int) -> Extent:
    """By decoding it all, which a replay's many cuts from one file must not repeat."""
    frames = 0
    with open_sound(path) as file:
        try:
            while block := len(file.read(_BLOCK, dtype="int16")):
                frames += block
        except soundfile.LibsndfileError:
            return Extent(frames, True)
    return Extent(frames, False)


def _unsized_wav_data(stream: BinaryIO) -> int | None:
    """Where the samples start, in a WAV whose header says that it has none and that nothing follows."""
    header = stream.read(12)
    if header[:4] != b"RIFF" or header[8:] != b"WAVE":
        return None
    whole = int.from_bytes(header[4:8], "little")
    while len(chunk := stream.read(8)) == 8:
        size, start = int.from_bytes(chunk[4:], "little"), stream.tell()
        if chunk[:4] == b"data":
            return start if not size and not start < whole < _UNKNOWN_BYTES else None
        stream.seek(start + size + size % 2)
    return None

"""What native libraries such as CRFsuite need on Windows. Elsewhere, none of this does anything."""

import sys
import threading
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path

_CPP_RUNTIME = "msvcp140.dll"
_working_folder = threading.Lock()


def load_cpp_runtime() -> None:
    """CRFsuite needs it, and neither Windows nor Python comes with one. scikit-learn carries a copy."""
    if sys.platform == "win32":
        from ctypes import WinDLL
        from importlib.util import find_spec

        with suppress(OSError):
            WinDLL(_CPP_RUNTIME)  # The system's own is kept up to date, so it comes first.
            return
        if (sklearn := find_spec("sklearn")) and sklearn.origin:
            with suppress(OSError):
                WinDLL(str(Path(sklearn.origin).parent / ".libs" / _CPP_RUNTIME))


@contextmanager
def native_path(path: Path) -> Iterator[str]:
    """A name by which a C library can open a folder, or a file whose own name is ASCII, within the block.

    Such libraries send UTF-8 to calls that Windows reads in an older code page, so an accent loses the
    way. Short 8.3 names are often turned off. What always works is a name relative to the working folder,
    so that is changed meanwhile, for the whole process.
    """
    if sys.platform != "win32":
        yield str(path)
        return
    with _working_folder:
        path = path.absolute()
        if str(path).isascii():
            yield str(path)
            return
        folder, name = (path, ".") if path.is_dir() else (path.parent, path.name)
        with chdir(folder):
            yield name

"""Public recordings, which lie in a folder beside the repository and never in it."""

from pathlib import Path

import pytest

from tests.support.speech import unavailable

SHARED = Path(__file__).parents[3] / "shared"


def shared(name):
    """With no such folder the test skips. In CI, a file that the folder lacks fails it."""
    if not SHARED.is_dir():
        pytest.skip(f"Needs ../shared/{name}, which is public data and not in the repository")
    if not (SHARED / name).exists():
        unavailable(f"../shared lacks {name}")
    return SHARED / name

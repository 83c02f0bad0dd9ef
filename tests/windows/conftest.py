"""The Windows build under Wine. These tests are slow, and share one worker since they share one cache."""

import pytest

from tests.support.speech import need_tools
from tools.installer import build


@pytest.fixture(scope="session")
def build_cache():
    need_tools(*build.TOOLS)
    return build.CACHE  # It was found on import, before the tests moved the user's cache.

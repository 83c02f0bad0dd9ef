import pytest

from tests.support.lessons import Player


@pytest.fixture
def new():
    with Player() as player:
        yield player


@pytest.fixture
def blank():
    with Player(blank=True) as player:
        yield player


@pytest.fixture
def seasoned():
    """With 400 ordinary commands behind them."""
    with Player(seasoned=True) as player:
        yield player

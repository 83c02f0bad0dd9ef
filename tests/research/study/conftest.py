import pytest

from tests.support.study import Linked


@pytest.fixture
def start():
    """Start a linked game. Starting another closes the one before."""
    games = []

    def start(*arguments, **options):
        if games:
            games.pop().close()
        games.append(Linked(*arguments, **options))
        return games[-1]

    yield start
    for game in games:
        game.close()


@pytest.fixture
def s(start):
    """A visit that is being recorded, of a participant whose words are all unknown."""
    return start().agree()

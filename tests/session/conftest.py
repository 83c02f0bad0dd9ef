import pytest

from tests.support.sitting import Sitting


@pytest.fixture
def sit():
    """Start the program. Starting it again closes the one before."""
    sittings = []

    def start(*arguments, **launch):
        if sittings:
            sittings.pop().close()
        sittings.append(Sitting(*arguments, **launch))
        return sittings[-1]

    yield start
    for sitting in sittings:
        sitting.close()


@pytest.fixture
def s(sit):
    return sit()

import pytest

from grammar_learner.examples import Utterance
from tests.support.lessons import Player
from tests.support.sitting import RUN_DECK, Sitting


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


@pytest.fixture(scope="module")
def untaught(tmp_path_factory):
    """One player for all that teaches nothing, since a new one takes a while to set up."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATIENCE_HOME", str(tmp_path_factory.mktemp("wording")))
        sitting = Sitting(RUN_DECK)
        yield sitting
        sitting.close()


@pytest.fixture(params=["typed", "spoken"])
def decide(request, untaught):
    def glance(words):
        said = Utterance.typed(words) if request.param == "typed" else untaught.spoken(words)
        return untaught.session.conversation.glance(said)

    return glance


@pytest.fixture
def s():
    sitting = Sitting(RUN_DECK)
    yield sitting
    sitting.close()

"""Fixtures for all tests, and the guards that keep them from the user's files, microphone and network."""

import re
from collections import deque
from gettext import NullTranslations

import pytest
from hypothesis import HealthCheck, settings

import patience_app.cli  # noqa: F401  It limits NumPy to one thread, so it comes first, as in the program.
from grammar_learner import tagger
from patience_app.messages import use_catalogue
from patience_app.speech import shared_encoder
from tests.support.speech_desk import Desk, VirtualMicrophone
from tests.support.speech_model import ModelSite, obtain_encoder, obtain_model

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _apart_from_the_user(tmp_path_factory):
    """It is all in the environment, so it holds for the programs that tests start as well."""
    folder = tmp_path_factory.mktemp("user")
    (folder / "no-devices.conf").touch()
    with pytest.MonkeyPatch.context() as patch, ModelSite() as empty_site:
        patch.delenv("PATIENCE_MODEL", raising=False)
        patch.delenv("PATIENCE_ENCODER", raising=False)
        patch.setenv("PATIENCE_HOME", str(folder / "home"))
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        patch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
        patch.setenv("XDG_DATA_HOME", str(folder / "data"))
        patch.setenv("ALSA_CONFIG_PATH", str(folder / "no-devices.conf"))
        patch.setenv("PATIENCE_MODEL_SITE", empty_site.address)
        patch.setenv("HF_ENDPOINT", empty_site.address)
        patch.setenv("SPEECHD_ADDRESS", f"unix_socket:{folder}/no-voice")
        patch.setenv("SPEECHD_CMD", "false")  # Nor is one started.
        patch.setenv("LANG", "C.UTF-8")
        patch.delenv("LANGUAGE", raising=False)
        patch.setenv("no_proxy", "127.0.0.1")
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """This test's own PATIENCE_HOME."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("PATIENCE_HOME", str(folder))
    yield folder
    # The game plays on after a bug, which must still fail the test. One that plants a bug removes the log.
    for log in folder.glob("logs/*"):
        assert not re.search("ERROR|CRITICAL", log.read_text()), log.read_text()


@pytest.fixture(scope="session", autouse=True)
def _taggers_fitted_once():
    """Hundreds of tests teach the same sentences, so more of the models are kept than in play."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tagger, "latest", deque(maxlen=300))
        yield


@pytest.fixture(autouse=True)
def _in_english():
    """A process keeps the last player's language."""
    yield
    use_catalogue(NullTranslations())


@pytest.fixture(scope="session")
def model_folder():
    """The small English Vosk model. Do not change its files."""
    return obtain_model()


@pytest.fixture(scope="session")
def encoder_folder():
    """The speech encoder. Do not change its file."""
    return obtain_encoder()


@pytest.fixture(autouse=True)
def _no_encoder_loaded(monkeypatch):
    """A process keeps the encoder that it has loaded, so one test's would serve the next."""
    monkeypatch.setattr(shared_encoder, "_shared", shared_encoder._Shared())


@pytest.fixture
def with_encoder(encoder_folder, monkeypatch):
    """This test, and the programs that it starts, are given the encoder. Others run without."""
    monkeypatch.setenv("PATIENCE_ENCODER", str(encoder_folder))


@pytest.fixture
def microphone(monkeypatch):
    """A virtual microphone, plugged in, for this process and those it starts."""
    with VirtualMicrophone() as microphone:
        for name, value in microphone.environment.items():
            monkeypatch.setenv(name, value)
        yield microphone


@pytest.fixture
def desk(microphone, model_folder, tmp_path):
    """A screen, a microphone and the model, for running the real program."""
    with Desk(microphone, model_folder, tmp_path) as desk:
        yield desk


def pytest_collection_modifyitems(items):
    """The longest test goes first, or one worker would be left to finish it alone."""
    items.sort(key=lambda item: item.name != "test_strangers_talk_does_no_harm")

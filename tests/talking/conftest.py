import pytest

from tests.support.talking import speech_server


@pytest.fixture
def aloud(microphone, monkeypatch):
    with speech_server(monkeypatch) as transcript:
        yield transcript

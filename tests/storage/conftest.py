import pytest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Not yet made, and alone in its parent, so that a test sees all that is written in or beside it."""
    monkeypatch.setenv("PATIENCE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"

import pytest


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    """A home folder with no launcher in it."""
    folder = tmp_path / "Zoë's home"
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("XDG_DATA_HOME", str(folder / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
    return folder

import pytest

from tests.support import shared


@pytest.mark.parametrize(
    ("folder", "ci", "outcome"),
    [(".", "true", pytest.fail), (".", "", pytest.skip), ("absent", "true", pytest.skip)],
)
def test_a_missing_recording_fails_only_in_ci_with_the_folder_there(
    tmp_path, monkeypatch, folder, ci, outcome
):
    monkeypatch.setattr(shared, "SHARED", tmp_path / folder)
    monkeypatch.setenv("CI", ci)
    with pytest.raises((pytest.fail.Exception, pytest.skip.Exception)) as raised:
        shared.shared("lost.flac")
    assert raised.type is outcome.Exception

import pytest

from tests.support.corpus import run


@pytest.fixture
def export(tmp_path):
    def into_new_folder(format_name, *source):
        folder = tmp_path / "my exports" / format_name
        result = run("export", *(source or ("--profile", "Ann")), "--format", format_name, folder)
        assert result.exit_code == 0, result.output
        return folder

    return into_new_folder

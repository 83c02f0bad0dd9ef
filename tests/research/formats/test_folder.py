import errno
import wave

import pytest

from patience_app.storage.backups import back_up_profile, restore_profile
from patience_app.storage.profiles import create_profile, delete_profile, open_profile, rename_profile
from tests.support.corpus import json_lines, make_participant, make_profile, run
from tests.support.stored import contents


def refusal(*arguments):
    result = run("export", "--format", "kaldi", *arguments)
    assert result.exit_code != 0
    return result.output


def test_an_export_is_private_and_may_be_made_during_a_game(export):
    make_profile()
    with open_profile("Ann"):
        folder = export("kaldi")
    assert {path.stat().st_mode & 0o077 for path in (folder, *folder.rglob("*"))} == {0}


def test_other_files_may_share_the_folder_but_none_is_overwritten(tmp_path):
    make_profile()
    (tmp_path / "text").write_text("mine")
    assert "text already exists" in refusal(tmp_path)
    assert "is a file" in refusal(tmp_path / "text")
    assert list(tmp_path.iterdir()) == [tmp_path / "text"]
    assert run("export", "--format", "conll", tmp_path).exit_code == 0
    assert contents(tmp_path)[tmp_path / "text"] == b"mine"


def test_a_disk_that_fills_leaves_nothing(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    make_profile()
    monkeypatch.setattr(wave.Wave_write, "writeframes", full)
    assert "No space left" in refusal(tmp_path / "out")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (("--profile", "Nobody"), "no profile called Nobody"),
        (("--profile", "New"), "nothing to export"),
        (("--study", "None"), "no study called None"),
        (("--participant", "P9"), "no participant called P9"),
        (("--profile", "New", "--study", "Pilot"), "Give --profile, or else"),
    ],
)
def test_nothing_to_export_is_explained(tmp_path, source, cause):
    create_profile("New")
    assert cause in refusal(*source, tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_names_in_any_script_stay_out_of_paths_and_apart(export):
    names = ["../../नाम", "名前", "CON"]
    for name in names:
        make_participant(name)
    delete_profile("CON")
    files = sorted(path.name for path in export("replay", "--study", "Pilot").glob("*.jsonl"))
    assert files == ["con_.jsonl", "speaker.jsonl", "speaker_2.jsonl"]
    rows = json_lines(export("audiofolder", "--study", "Pilot") / "metadata.jsonl")
    assert {row["speaker"] for row in rows} == set(names)


def test_a_withdrawal_can_name_each_export(export):
    one, other = make_participant("P1"), make_participant("P2")
    rename_profile("P1", "Ann")
    restore_profile(back_up_profile("Ann"), "Copy")
    folders = [
        export("conll", "--participant", "p1"),
        export("kaldi", "--profile", "Ann"),
        export("textgrid", "--profile", "Copy"),
    ]
    assert (one.exports(), other.exports()) == (list(map(str, folders)), [])

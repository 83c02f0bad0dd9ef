import os
import shutil

import pytest

from patience_app.storage.backups import recover_profile
from patience_app.storage.folder import ProfileFolder
from patience_app.storage.profile import Profile
from patience_app.storage.profiles import delete_profile, open_profile
from tests.support.stored import contents, holding, lesson, noise, taught, teach


def features(seed):
    return lesson("", seed).utterance.sound.astype("<f2").tobytes()[:64]


@pytest.fixture
def folder():
    """A word in every place it can be: database, model, backups old and new, and a copy set aside."""
    folder = teach("Ann", *(f"zanzibar {n}" if n % 7 == 3 else f"flip {n}" for n in range(150)))
    folder.database.write_bytes(b"spoilt" + folder.database.read_bytes()[6:])
    recover_profile("Ann")
    with open_profile("Ann") as profile:
        profile.save_model(b"a model of zanzibar")
    os.utime(shutil.copy(folder.backups()[0], folder.path / "backup-2020-01-01.db"), (0, 0))
    assert len(holding(folder.path, b"zanzibar")) == 4
    return folder


def test_a_forgotten_word_is_in_no_file_even_while_the_profile_is_open(home, folder):
    with open_profile("Ann") as profile:
        profile.remove_lesson(profile.add_lesson(lesson("zanzibar withdrawn"), None))
        assert holding(home, features(3))
        with profile.atomic():
            profile.forget_lessons(profile.lessons_with_word("zanzibar"))
        assert holding(home, b"zanzibar") == holding(home, features(3)) == []
        assert len(holding(home, b"flip 149")) == 2  # What stays is still backed up.
    assert len(taught("Ann")) == 129


def test_forgotten_audio_is_in_no_file_but_the_words_stay(home, folder):
    assert holding(home, b"fLaC")
    with open_profile("Ann") as profile:
        profile.forget_audio()
        assert holding(home, b"fLaC") == holding(home, features(0)) == holding(home, b"a model") == []
    assert len(taught("Ann")) == 150
    assert folder.database.stat().st_size < 200_000


def test_forgetting_that_was_cut_short_ends_at_the_next_opening(home, folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Profile, "finish_forgetting", lambda self: None)
        with open_profile("Ann") as profile:
            profile.forget_lessons(profile.lessons_with_word("zanzibar"))
    assert holding(home, b"zanzibar")
    open_profile("Ann").close()
    assert holding(home, b"zanzibar") == []


def test_old_backups_go_even_if_no_new_one_can_be_made(home, folder, monkeypatch):
    monkeypatch.setattr(ProfileFolder, "try_back_up", lambda self: None)
    with open_profile("Ann") as profile:
        profile.forget_lessons(profile.lessons_with_word("zanzibar"))
    assert holding(home, b"zanzibar") == []


def test_deleting_leaves_nothing_of_the_player_and_all_of_the_others(home, folder):
    other = teach("Bob", "turn")
    before = contents(other.path)
    delete_profile("Ann")
    assert holding(home, b"zanzibar") == holding(home, b"Ann\n") == []
    assert not folder.path.exists()
    assert contents(other.path) == before


def test_with_audio_off_neither_audio_nor_features_are_written(home):
    with open_profile("Ann") as profile:
        profile.set_setting("keeps_audio", False)
    with open_profile("Ann") as profile:
        number = profile.add_lesson(lesson("flip", 5), noise(5))
        assert profile.audio(number) is profile.lessons()[number].utterance.sound is None
        assert holding(home, b"fLaC") == holding(home, features(5)) == []
        assert holding(home, b"flip")

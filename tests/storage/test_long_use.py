from contextlib import closing

from grammar_learner.examples import Example, Origin, Utterance
from grammar_learner.frames import Frame
from patience_app.language.pack import load_language
from patience_app.storage import profile as profile_module
from patience_app.storage.profiles import open_profile, profile_folder
from patience_app.teaching.lessons import Lesson
from patience_app.teaching.tutor import Tutor
from tests.support.stored import noise


def test_a_year_of_play_keeps_to_the_audio_limit_and_keeps_the_recordings_that_teach(monkeypatch):
    limit = 1_000_000  # A sixth of what is said.
    monkeypatch.setattr(profile_module, "RECORDING_BYTES", limit)
    for month in range(12):
        with (
            open_profile("Ann") as profile,
            closing(Tutor(profile, load_language("en"), blank=True)) as tutor,
        ):
            for day in range(30):
                words = "zanzibar" if (month, day) == (0, 0) else "flip"
                example = Example(Utterance.typed(words), Frame("dealcard"), Origin.ACCEPTED)
                tutor.learn(Lesson(example, noise(30 * month + day, 10_000)), routine=True)
                if day % 10 == 9:
                    tutor.catch_up()
    with open_profile("Ann") as profile:
        kept = [entry.lesson for entry in profile.entries() if entry.has_audio]
        assert len(profile.lesson_ids()) == 360
        assert 360 // 10 < len(kept) < 360 // 5
        assert (kept[0], kept[-1]) == (1, 360)  # The oldest has a word that no other has.
    assert profile_folder("Ann").database.stat().st_size < 1.6 * limit

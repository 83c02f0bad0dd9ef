"""A profile as a corpus: its lessons about moves, oldest first."""

from dataclasses import replace

from grammar_learner.evaluation.corpus import Corpus, Item
from patience_app.language.frames import SCHEMA, is_move
from patience_app.storage.profiles import read_profile


def profile_corpus(name: str) -> Corpus:
    with read_profile(name) as profile:
        lessons = [lesson for lesson in profile.lessons().values() if is_move(lesson.frame)]
        # A trial was scored by a learner that knew the earlier lessons, which may now be the test.
        return Corpus(profile.name, [Item(replace(lesson, trial=None)) for lesson in lessons], SCHEMA)

"""A profile as a corpus: its lessons about moves, oldest first."""

from dataclasses import replace

from grammar_learner.evaluation.corpus import Corpus, Item
from grammar_learner.frames import Frame
from patience_app.dialogue.frames import SCHEMA
from patience_app.storage.profiles import read_profile

_NAMES = {kind.name for kind in SCHEMA.types}
_VALUES = {(slot.name, value) for slot in SCHEMA.slots for value in slot.concept.values}


def is_move(frame: Frame) -> bool:
    """False for a control, and for a stored frame that is garbled, which SQLite cannot tell."""
    return frame.name in _NAMES and _VALUES.issuperset(frame.filled)


def profile_corpus(name: str) -> Corpus:
    with read_profile(name) as profile:
        lessons = [lesson for lesson in profile.lessons().values() if is_move(lesson.frame)]
        # A trial was scored by a learner that knew the earlier lessons, which may now be the test.
        return Corpus(profile.name, [Item(replace(lesson, trial=None)) for lesson in lessons], SCHEMA)

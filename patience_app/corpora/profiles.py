"""A profile as a corpus: its lessons about moves, oldest first."""

from dataclasses import replace

from grammar_learner.evaluation.corpus import Corpus, Item
from grammar_learner.examples import Example
from patience_app.language.frames import SCHEMA, is_move
from patience_app.speech.shared_encoder import shared_encoder
from patience_app.storage.profiles import read_profile
from patience_app.teaching.encoding import lacks_rows, stored_audio, with_rows


def profile_corpus(name: str) -> Corpus:
    with read_profile(name) as profile:
        moves = {key: lesson for key, lesson in profile.lessons().items() if is_move(lesson.frame)}
        encoder = shared_encoder() if any(map(lacks_rows, moves.values())) else None
        lessons: list[Example] = []
        for key, lesson in moves.items():
            audio = stored_audio(profile, key) if encoder and lacks_rows(lesson) else None
            lessons.append(with_rows(lesson, encoder.encode(audio)) if encoder and audio else lesson)
        # A trial was scored by a learner that knew the earlier lessons, which may now be the test.
        return Corpus(profile.name, [Item(replace(lesson, trial=None)) for lesson in lessons], SCHEMA)

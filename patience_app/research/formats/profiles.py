"""A profile as a corpus: its lessons about moves, oldest first."""

from dataclasses import replace

from grammar_learner.evaluation.corpus import Corpus, Item, Transcribed
from grammar_learner.examples import TYPED, Example, Utterance
from patience_app.language.frames import SCHEMA, is_move
from patience_app.research.formats.about import NOT_RECORDED
from patience_app.speech.shared_encoder import shared_encoder
from patience_app.storage.commands import SPEECH
from patience_app.storage.corrections import words_in
from patience_app.storage.profile import Profile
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
        items = [Item(replace(one, trial=None), transcribed=_transcribed(one.utterance)) for one in lessons]
        return Corpus(profile.name, items, SCHEMA, origin={"speech_model": speech_models_of(profile)})


def speech_models_of(profile: Profile) -> str:
    """Those that heard its commands."""
    used = (one.speech_model or NOT_RECORDED for one in profile.command_log() if one.attempt.given in SPEECH)
    return ", ".join(dict.fromkeys(used)) or NOT_RECORDED


def _transcribed(utterance: Utterance) -> Transcribed | None:
    """A person's transcript stands before the recognisers' guesses."""
    if len(utterance.sources) < 2 or utterance.sources[0] != TYPED:
        return None
    heard = next((guess.words for guess in utterance.hypotheses[1:] if guess.words), ())
    return Transcribed(utterance.words, words_in(" ".join(heard)))

"""Opening whatever the user has named as a corpus: a file, a folder, a profile or a study."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from grammar_learner.evaluation.corpus import Corpus, Item, Transcribed, check_lengths, check_size
from grammar_learner.examples import TYPED, Example, Utterance
from patience_app.errors import PatienceError
from patience_app.language.frames import SCHEMA, is_move
from patience_app.research.formats import replay
from patience_app.research.formats.about import origin_of, read_origin
from patience_app.research.formats.conll import conll_corpus
from patience_app.research.formats.export import FORMATS
from patience_app.research.formats.fields import ExportedUtterance, described, records_corpus
from patience_app.research.formats.files import check_count
from patience_app.research.formats.patcor import moves_in, patcor_corpus
from patience_app.research.review.collection import Collection
from patience_app.research.review.profile_editor import speech_models_of
from patience_app.speech.hearing import Hearing
from patience_app.speech.shared_encoder import shared_encoder
from patience_app.storage.corrections import words_in
from patience_app.storage.names import name_key
from patience_app.storage.profiles import read_profile
from patience_app.storage.roster import profile_names
from patience_app.teaching.encoding import lacks_rows, stored_audio, with_rows


def names_a_profile(source: str) -> bool:
    """A file or folder of that name comes first."""
    return not os.path.exists(source) and name_key(source) in map(name_key, profile_names())  # noqa: PTH110


def open_corpus(source: str, hearing: Callable[[], Hearing], listen: bool = False) -> Corpus:
    path = Path(source)
    if names_a_profile(source):
        return profile_corpus(source)
    if not os.path.exists(source):  # noqa: PTH110 - unlike Path.exists, it accepts any text at all.
        raise PatienceError(
            f"There is no file, folder or profile called {source}. "
            "Check the path, or see `patience profiles list`."
        )
    if path.is_dir():
        return _folder_corpus(path, hearing, listen)
    if not path.is_file():  # A pipe would lose the lines that were read to tell its kind.
        raise PatienceError(f"{source} is a pipe or a device. Save the corpus as a file, and give that.")
    return _replay_corpus(path, hearing, listen) if replay.is_replay(path) else conll_corpus(path)


def open_pair(sources: tuple[str, str], hearing: Callable[[], Hearing], listen: bool) -> list[Corpus]:
    """Beside a CoNLL file from elsewhere, an exported one is read without its action frames too."""
    corpora, paths = [open_corpus(source, hearing, listen) for source in sources], list(map(Path, sources))
    if corpora[0].schema is not corpora[1].schema and all(
        path.is_file() and not replay.is_replay(path) for path in paths
    ):
        return [conll_corpus(path, with_action_frames=False) for path in paths]
    return corpora


def _folder_corpus(folder: Path, hearing: Callable[[], Hearing], listen: bool) -> Corpus:
    name, replays = folder.resolve().name, replay.replays_in(folder)
    if moves_in(folder):
        return patcor_corpus(folder)
    if replays:
        check_count(replays)
    if replays and (listen or not any(map(replay.is_exported, replays))):
        each = {path.stem: _replay_corpus(path, hearing, listen) for path in replays}
        items = [
            replace(item, speaker=item.speaker or stem) for stem, one in each.items() for item in one.items
        ]
        return Corpus(name, items, SCHEMA)
    for kind in FORMATS.values():
        if paths := kind.files_in(folder):
            return records_corpus(name, kind.read(paths), origin=read_origin(folder))
    return patcor_corpus(folder)


def _replay_corpus(path: Path, hearing: Callable[[], Hearing], listen: bool) -> Corpus:
    if listen or not replay.is_exported(path):
        return replay.replay_corpus(path, hearing, listen)
    return records_corpus(path.name, replay.read([path]), origin=read_origin(path.parent, "replay"))


def study_corpus(collection: Collection, name: str) -> Corpus:
    lengths = [len(one.words) for speaker in collection.speakers for one in speaker.commands]
    check_size(name, len(lengths), sum(lengths))
    records = []
    for speaker in collection.speakers:
        for spoken in speaker.commands:
            annotation = collection.annotate(speaker, spoken)
            fields = described(collection, speaker, spoken, annotation)
            records.append(ExportedUtterance(spoken.id, fields, annotation.words, annotation.tags))
    notes = collection.absences
    if silent := [speaker.name for speaker in collection.speakers if not speaker.commands]:
        notes.append(f"Left out, with no commands: {', '.join(silent)}.")
    return records_corpus(name, records, origin_of(collection.speakers), notes)


def profile_corpus(name: str) -> Corpus:
    """Its lessons about moves, oldest first."""
    with read_profile(name) as profile:
        moves = {key: lesson for key, lesson in profile.lessons().items() if is_move(lesson.frame)}
        check_lengths(profile.name, [len(lesson.utterance.words) for lesson in moves.values()])
        encoder = shared_encoder() if any(map(lacks_rows, moves.values())) else None
        lessons: list[Example] = []
        for key, lesson in moves.items():
            audio = stored_audio(profile, key) if encoder and lacks_rows(lesson) else None
            lessons.append(with_rows(lesson, encoder.encode(audio)) if encoder and audio else lesson)
        # A trial was scored by a learner that knew the earlier lessons, which may now be the test.
        items = [Item(replace(one, trial=None), transcribed=_transcribed(one.utterance)) for one in lessons]
        return Corpus(profile.name, items, SCHEMA, origin={"speech_model": speech_models_of(profile)})


def _transcribed(utterance: Utterance) -> Transcribed | None:
    """A person's transcript stands before the recognisers' guesses."""
    if len(utterance.sources) < 2 or utterance.sources[0] != TYPED:
        return None
    heard = next((guess.words for guess in utterance.hypotheses[1:] if guess.words), ())
    return Transcribed(utterance.words, words_in(" ".join(heard)))

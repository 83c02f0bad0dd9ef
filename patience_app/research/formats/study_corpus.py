"""A study as a corpus to evaluate, by way of the fields that its export would have."""

from dataclasses import replace

from grammar_learner.evaluation.corpus import Corpus
from patience_app.research.formats.origin import origin_of
from patience_app.research.formats.records import ExportedUtterance, records_corpus
from patience_app.research.formats.writing import described
from patience_app.research.review.collection import Collection


def study_corpus(collection: Collection, name: str) -> Corpus:
    records = []
    for speaker in collection.speakers:
        for spoken in speaker.commands:
            annotation = collection.annotate(speaker, spoken)
            fields = described(collection, speaker, spoken, annotation)
            records.append(ExportedUtterance(spoken.id, fields, annotation.words, annotation.tags))
    notes = collection.absences
    if silent := [speaker.name for speaker in collection.speakers if not speaker.commands]:
        notes.append(f"Left out, with no commands: {', '.join(silent)}.")
    return replace(records_corpus(name, records, notes), origin=origin_of(collection))

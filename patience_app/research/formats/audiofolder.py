"""Hugging Face's AudioFolder. Its metadata is JSON Lines, in which no spreadsheet can see a formula."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from patience_app.research.formats.fields import (
    ExportedUtterance,
    described,
    read_fields,
)
from patience_app.research.formats.files import (
    check_count,
    json_line,
    json_lines,
    write_lines,
    write_wav,
)
from patience_app.research.review.collection import Collection
from patience_app.text_files import files_named

RECORDED, UNRECORDED = "metadata.jsonl", "unrecorded.jsonl"


def write(collection: Collection, draft: Path, folder: Path) -> list[str]:
    recorded: list[str] = []
    unrecorded: list[str] = []
    for speaker in collection.speakers:
        for spoken in speaker.spoken:
            annotation = collection.annotate(speaker, spoken)
            fields = {"transcription": annotation.transcript, "words": annotation.words}
            fields |= {"tags": annotation.tags, **described(collection, speaker, spoken, annotation)}
            if spoken.audio:
                # Not named after the speaker: `datasets` takes "test" or "val" in a name for a split.
                name = f"audio/{len(recorded) + 1:06}.wav"
                write_wav(draft / name, spoken.audio())
                recorded.append(json_line({"file_name": name} | fields))
            else:
                unrecorded.append(json_line(fields))
    if unrecorded:
        write_lines(draft / UNRECORDED, unrecorded)
    if not recorded:  # `datasets` fails on an empty metadata.jsonl without saying why.
        return ['There is no audio, so there is only unrecorded.jsonl. Load it as a "json" data set.']
    write_lines(draft / RECORDED, recorded)
    return [f"With no audio, in unrecorded.jsonl: {len(unrecorded)}."] if unrecorded else []


def files_in(folder: Path) -> list[Path]:
    return files_named(folder, RECORDED) + files_named(folder, UNRECORDED)


def read(paths: Sequence[Path]) -> Iterator[ExportedUtterance]:
    check_count(paths)
    for path in paths:
        for number, fields in json_lines(path):
            yield read_fields(f"{path}, line {number}", fields, "transcription")

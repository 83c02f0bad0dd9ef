"""Hugging Face's AudioFolder. Its metadata is JSON Lines, in which no spreadsheet can see a formula."""

from pathlib import Path

from patience_app.research.formats.writing import described, json_line, write_lines, write_wav
from patience_app.research.review.collection import Collection


def write_audiofolder(collection: Collection, draft: Path, folder: Path) -> list[str]:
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
        write_lines(draft / "unrecorded.jsonl", unrecorded)
    if not recorded:  # `datasets` fails on an empty metadata.jsonl without saying why.
        return ['There is no audio, so there is only unrecorded.jsonl. Load it as a "json" data set.']
    write_lines(draft / "metadata.jsonl", recorded)
    return [f"With no audio, in unrecorded.jsonl: {len(unrecorded)}."] if unrecorded else []

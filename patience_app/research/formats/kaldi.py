"""A Kaldi data directory, with a `segments` file."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from grammar_learner.examples import UNKNOWN
from patience_app.errors import PatienceError
from patience_app.research.formats.fields import (
    ExportedUtterance,
    described,
    read_fields,
)
from patience_app.research.formats.files import (
    check_count,
    one_line,
    read_text,
    write_lines,
    write_wav,
)
from patience_app.research.review.collection import Collection
from patience_app.research.review.speakers import Speaker, Spoken
from patience_app.text_files import files_named


def write(collection: Collection, draft: Path, folder: Path) -> list[str]:
    """Every file of a directory must list the same utterances, so those with no audio go in another."""
    everything = [(speaker, spoken) for speaker in collection.speakers for spoken in speaker.spoken]
    recorded = [(speaker, spoken) for speaker, spoken in everything if spoken.audio]
    unrecorded = [(speaker, spoken) for speaker, spoken in everything if not spoken.audio]
    if not recorded:
        _write_texts(collection, unrecorded, draft)
        return ["There is no audio, so there is no wav.scp."]
    _write_audio(collection, draft, folder)
    _write_texts(collection, recorded, draft)
    if unrecorded:
        _write_texts(collection, unrecorded, draft / "unrecorded")
    return [f"With no audio, in unrecorded/: {len(unrecorded)}."] if unrecorded else []


def _write_audio(collection: Collection, draft: Path, folder: Path) -> None:
    # Kaldi looks for a relative path in the working directory, not beside wav.scp.
    place = folder.absolute()
    if not str(place).isprintable():
        raise PatienceError(f"Kaldi cannot name a file in {str(place)!r}. Choose a folder with a plain name.")
    tables: dict[str, dict[str, str]] = defaultdict(dict)
    for recording in (one for speaker in collection.speakers for one in speaker.recordings if one.spans):
        file = Path("wav", f"{recording.id}.wav")
        seconds = write_wav(draft / file, recording.audio())
        tables["wav.scp"][recording.id] = str(place / file)
        tables["reco2dur"][recording.id] = _seconds_text(seconds)
        for start, end, spoken in recording.spans_within(seconds):
            tables["segments"][spoken.id] = f"{recording.id} {_seconds_text(start)} {_seconds_text(end)}"
            tables["utt2dur"][spoken.id] = _seconds_text(end - start)
    _write_tables(tables, draft)


def _write_texts(collection: Collection, said: Sequence[tuple[Speaker, Spoken]], draft: Path) -> None:
    tables: dict[str, dict[str, str]] = defaultdict(dict)
    by_speaker = defaultdict(list)
    for speaker, spoken in said:
        annotation = collection.annotate(speaker, spoken)
        # Bare words, since Kaldi reserves tokens such as <s> and #0.
        tables["text"][spoken.id] = " ".join(annotation.words) or UNKNOWN
        tables["utt2spk"][spoken.id] = speaker.id
        by_speaker[speaker.id].append(spoken.id)
        notes = {"transcript": annotation.transcript, "tags": " ".join(annotation.tags)}
        for key, value in (notes | described(collection, speaker, spoken, annotation)).items():
            if key != "id" and one_line(value):
                tables[f"utt2{key}"][spoken.id] = one_line(value)
    tables["spk2utt"] = {speaker: " ".join(sorted(ids)) for speaker, ids in by_speaker.items()}
    _write_tables(tables, draft)


def _write_tables(tables: Mapping[str, Mapping[str, str]], draft: Path) -> None:
    """The keys are ASCII, so this is the C locale's order, which Kaldi demands."""
    for name, table in tables.items():
        write_lines(draft / name, (f"{key} {table[key]}" for key in sorted(table)))


def _seconds_text(seconds: float) -> str:
    """Exact to the sample, and never with an exponent."""
    return f"{seconds:.7f}".rstrip("0").rstrip(".")


def files_in(folder: Path) -> list[Path]:
    """One stands for each directory."""
    return files_named(folder, "utt2action_frame") + files_named(folder, "unrecorded/utt2action_frame")


def read(paths: Sequence[Path]) -> Iterator[ExportedUtterance]:
    check_count(paths)
    for folder in (path.parent for path in paths):
        utterances: dict[str, dict[str, str]] = defaultdict(dict)
        for path in files_named(folder, "utt2*"):
            field = path.name.lower().removeprefix("utt2")
            for key, *words in filter(None, map(str.split, read_text(path).split("\n"))):
                utterances[key][field] = " ".join(words)
        for key, fields in utterances.items():
            yield read_fields(f"{folder}, utterance {key}", fields | {"id": key})

"""Read back what `patience export` wrote, also after it has been edited in another tool."""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from grammar_learner.evaluation.conll import ConllBlock, read_blocks
from grammar_learner.evaluation.corpus import frame_label, read_text
from patience_app.errors import PatienceError
from patience_app.language.frames import action_frame
from patience_app.research.formats.records import ExportedUtterance, transcript_words
from patience_app.research.formats.replays import commands
from patience_app.research.formats.table_text import table_text
from patience_app.research.formats.textgrids import interval_tiers
from patience_app.research.replay.script import read_replay

MOST_BYTES = 50_000_000  # In one file.
UNPLAYED = "unplayed.conll"  # Beside the replays: the commands whose move is in no game.

_AUDIOFOLDER = ("metadata.jsonl", "unrecorded.jsonl")


def folder_records(folder: Path) -> list[ExportedUtterance] | None:
    """None if it is no export. Several formats in one folder hold the same utterances, so one is read."""
    formats: list[tuple[Callable[[Path], Iterator[ExportedUtterance]], list[Path]]] = [
        (_conll, _files(folder, "commands.conll")),
        (_audiofolder, [path for name in _AUDIOFOLDER for path in _files(folder, name)]),
        (_kaldi, _files(folder, "utt2action_frame") + _files(folder / "unrecorded", "utt2action_frame")),
        (_textgrid, _files(folder, "*.textgrid")),
        (_replay_or_unplayed, replays_in(folder) + _files(folder, UNPLAYED)),
    ]
    return next(
        ([record for path in paths for record in read(path)] for read, paths in formats if paths), None
    )


def replays_in(folder: Path) -> list[Path]:
    return [path for path in _files(folder, "*.jsonl") if path.name.lower() not in _AUDIOFOLDER]


def _files(folder: Path, pattern: str) -> list[Path]:
    """In any case, and without the hidden twins that macOS leaves on a memory stick."""
    named = (path for path in folder.glob("[!.]*") if Path(path.name.lower()).match(pattern))
    return sorted(path for path in named if path.is_file())


def conll_records(path: Path, blocks: Sequence[ConllBlock]) -> Iterator[ExportedUtterance]:
    for block in blocks:
        yield ExportedUtterance(f"{path}, line {block.line}", block.notes, block.words, block.tags)


def _conll(path: Path) -> Iterator[ExportedUtterance]:
    return conll_records(path, read_blocks(path))


def _replay_or_unplayed(path: Path) -> Iterator[ExportedUtterance]:
    return _conll(path) if path.name.lower() == UNPLAYED else replay_records(path)


def is_exported_replay(path: Path) -> bool:
    return '"tags_by"' in _text(path).lower()


def replay_records(path: Path) -> Iterator[ExportedUtterance]:
    script, lines = read_replay(path), dict(_json_lines(path))
    for table, turn in commands(script):
        assert turn.move
        fields = _texts(lines[turn.line])
        text = turn.said if isinstance(turn.said, str) else turn.transcript
        if text is None:
            text, fields["transcript_by"] = fields.get("heard", ""), "machine"
        elif turn.transcript is not None:
            fields["transcript_by"] = "person"
        fields |= {
            "speaker": fields.get("speaker") or path.stem,
            "order": fields.get("order") or str(turn.line),
            "tags_by": "person" if turn.tags else "machine",
            "action_frame": frame_label(action_frame(table, turn.move)),
            "table": table_text(table),
        }
        tags = turn.tags or fields.get("proposed_tags", "").split()
        yield ExportedUtterance(
            f"{path}, line {turn.line}", fields, transcript_words(text, fields.get("transcript_by", "")), tags
        )


def _audiofolder(path: Path) -> Iterator[ExportedUtterance]:
    for number, line in _json_lines(path):
        yield _record(f"{path}, line {number}", _texts(line), "transcription")


def _kaldi(frames: Path) -> Iterator[ExportedUtterance]:
    utterances: dict[str, dict[str, str]] = defaultdict(dict)
    for path in _files(frames.parent, "utt2*"):
        for row in filter(None, map(str.split, _text(path).split("\n"))):
            utterances[row[0]][path.name.lower().removeprefix("utt2")] = " ".join(row[1:])
    for key, fields in utterances.items():
        yield _record(f"{frames.parent}, utterance {key}", fields | {"id": key}, "transcript")


def _textgrid(path: Path) -> Iterator[ExportedUtterance]:
    """A label belongs to the action frame that its middle lies in, since a boundary may have been moved."""
    try:
        tiers = {name.strip().lower(): tier for name, tier in interval_tiers(_text(path)).items()}
    except ValueError as error:
        raise PatienceError(f"{path} cannot be read: {error}. Save it from Praat as a text file.") from error
    spans = tiers.get("action_frame", [])
    ends, labels = [span.end for span in spans], [dict[str, str]() for _ in spans]
    for name, tier in tiers.items():
        for start, end, text in tier:
            middle = (start + end) / 2
            if (nth := bisect_left(ends, middle)) < len(spans) and spans[nth].start <= middle:
                labels[nth][name] = f"{labels[nth].get(name, '')} {text}"
    for span, fields in zip(spans, labels, strict=True):
        yield _record(f"{path}, at {span.start:.2f} seconds", fields, "transcript")


def _record(place: str, fields: Mapping[str, str], transcript: str) -> ExportedUtterance:
    words = transcript_words(fields.get(transcript, ""), fields.get("transcript_by", ""))
    return ExportedUtterance(place, fields, words, fields.get("tags", "").split())


def _json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(_text(path).split("\n"), 1):
        if line.strip():
            try:
                yield number, {key.strip().lower(): value for key, value in json.loads(line).items()}
            except (ValueError, AttributeError, RecursionError) as error:
                raise PatienceError(
                    f"{path}, line {number}: This is not a JSON object. Write one whole {{...}} on each line."
                ) from error


def _texts(line: Mapping[str, Any]) -> dict[str, str]:
    return {
        key: " ".join(map(str, value)) if isinstance(value, list) else str(value)
        for key, value in line.items()
        if value is not None
    }


def _text(path: Path) -> str:
    return read_text(path, MOST_BYTES)

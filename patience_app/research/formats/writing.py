"""What the formats share: text that stays text, and WAV files."""

import json
import unicodedata
import wave
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from patience_app.research.formats.records import DETAIL
from patience_app.research.formats.table_text import table_text
from patience_app.research.review.annotation import Annotation, frame_text
from patience_app.research.review.collection import Collection
from patience_app.research.review.speakers import Recording, Span, Speaker, Spoken
from patience_app.speech.audio import BYTES_PER_SECOND, RATE

# JSON allows these bare, but many readers end a line at them.
_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def one_line(text: str) -> str:
    return " ".join("".join(" " if unicodedata.category(c) == "Cc" else c for c in text).split())


def json_line(fields: Mapping[str, object]) -> str:
    return json.dumps(fields, ensure_ascii=False).translate(_LINE_ENDS)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("x", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


@contextmanager
def open_wav(path: Path) -> Iterator[wave.Wave_write]:
    path.parent.mkdir(exist_ok=True)
    with path.open("xb") as file, wave.open(file, "wb") as wav:
        wav.setparams((1, 2, RATE, 0, "NONE", ""))
        yield wav


def write_wav(path: Path, audio: bytes) -> float:
    """Returns its length in seconds."""
    with open_wav(path) as wav:
        wav.writeframes(audio)
    return len(audio) / BYTES_PER_SECOND


def seconds_text(seconds: float) -> str:
    """Exact to the sample, and never with an exponent."""
    return f"{seconds:.7f}".rstrip("0").rstrip(".")


def spans_within(recording: Recording, seconds: float) -> list[Span]:
    return [span._replace(end=min(span.end, seconds)) for span in recording.spans]


def described(
    collection: Collection, speaker: Speaker, spoken: Spoken, annotation: Annotation
) -> dict[str, str]:
    """All that is known of an utterance besides its transcript and tags. What does not apply is empty."""
    details = sorted({name for one in collection.speakers for name in one.details})
    return {
        "id": spoken.id,
        "speaker": speaker.name,
        "order": str(speaker.spoken.index(spoken) + 1),
        "condition": spoken.condition,
        "visit": str(spoken.plan.number) if spoken.plan else "",
        **{DETAIL + name: speaker.details.get(name, "") for name in details},
        "input": "typed" if spoken.typed else "spoken",
        "transcript_by": annotation.transcript_by,
        "tags_by": annotation.tags_by,
        "heard": annotation.heard,
        "move": str(spoken.move or ""),
        "move_by": annotation.move_by or "",
        "action_frame": frame_text(spoken.frame),
        "oracle_frames": " | ".join(map(frame_text, annotation.oracle)),
        "marks": " ".join(filter(None, [spoken.mark, "undone" if spoken.undone else None])),
        "notes": " | ".join(spoken.notes),
        "repairs": " ".join(spoken.repairs),
        "corrected_by": " | ".join(spoken.corrected_by),
        "table": table_text(spoken.table) if spoken.table else "",
    }

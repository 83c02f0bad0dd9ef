"""What a methods section needs to know of a report or an export, and the file that holds it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path

from patience_app.errors import PatienceError
from patience_app.release import program
from patience_app.research.formats.files import read_text
from patience_app.research.review.speakers import NOT_RECORDED, Speaker
from patience_app.research.study.visit import PROGRAM, SPEECH_MODEL
from patience_app.text_files import files_named

_ORIGIN = ("speech_model", "seed_of_deals", "recorded_with", "recorded_on")
_MOST_BYTES = 1_000_000


def about(origin: Mapping[str, str]) -> dict[str, str]:
    """For something that is made now, from data that was collected so."""
    made = {"program": program(), "date": date.today().isoformat()}
    return {**made, "speech_model": NOT_RECORDED, **origin}


def write_about(folder: Path, format_name: str, origin: Mapping[str, str]) -> None:
    """A file of its own, which no format's readers open. Several formats may share a folder."""
    text = json.dumps(about(origin), indent=2)
    (folder / f"about-{format_name}.json").write_text(f"{text}\n", encoding="utf-8")


def read_origin(folder: Path, format_name: str = "*") -> dict[str, str]:
    """Empty for an export that has no such file."""
    for path in files_named(folder, f"about-{format_name}.json"):
        text = read_text(path, _MOST_BYTES)
        try:
            return {key: str(value) for key, value in json.loads(text).items() if key in _ORIGIN}
        except (ValueError, AttributeError, RecursionError) as error:
            raise PatienceError(f"{path} is not a JSON object. Export again, or delete that file.") from error
    return {}


def origin_of(speakers: Sequence[Speaker]) -> dict[str, str]:
    """How their utterances were collected. A profile keeps only its speech models."""
    visits = [visit for speaker in speakers for visit in speaker.visits]
    if not visits:
        models = (speaker.speech_models or NOT_RECORDED for speaker in speakers)
        return {"speech_model": _listed(models), "seed_of_deals": NOT_RECORDED}

    def logged(kind: str) -> str:
        each = ([event.detail for event in visit.events if event.kind == kind] for visit in visits)
        return _listed(detail for details in each for detail in details or [NOT_RECORDED])

    days = sorted(visit.started.astimezone().date().isoformat() for visit in visits)
    return {
        "speech_model": logged(SPEECH_MODEL),
        "seed_of_deals": _listed(str(visit.plan.seed) for visit in visits),
        "recorded_with": logged(PROGRAM),
        "recorded_on": " to ".join(dict.fromkeys([days[0], days[-1]])),
    }


def _listed(values: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(values))

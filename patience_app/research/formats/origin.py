"""How a study's or a profile's utterances were collected."""

from collections.abc import Iterable

from patience_app.research.formats.about import NOT_RECORDED
from patience_app.research.review.collection import Collection
from patience_app.research.study.visit import PROGRAM, SPEECH_MODEL


def origin_of(collection: Collection) -> dict[str, str]:
    """A profile keeps only its speech models. An older visit keeps only its seed and its date."""
    visits = [visit for speaker in collection.speakers for visit in speaker.visits]
    if not visits:
        models = (speaker.speech_models or NOT_RECORDED for speaker in collection.speakers)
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

"""Telling a participant of the wizard afterwards, if they took part without knowing."""

from collections.abc import Sequence
from dataclasses import dataclass

from patience_app.messages import tr
from patience_app.study.record import Record
from patience_app.study.visit import Condition, Visit


@dataclass(frozen=True)
class Debriefing:
    on_leaving: bool = False  # Only for their last visit, since it cannot be taken back.
    text: str | None = None  # The researcher's own.


def our_debrief() -> str:
    return tr(
        "Thank you for taking part. It was not always the computer that understood you: a person in another "
        "room listened, and made the moves. We did not tell you before, because people speak differently to "
        "a person, and we wanted to learn how they speak to a computer. Now that you know, you may leave "
        "your recordings in the study or have them all erased. Recording has stopped."
    )


def owes_debrief(record: Record, visits: Sequence[Visit]) -> bool:
    return any(visit.plan.condition is Condition.NOT_TOLD for visit in visits) and not record.debriefs()

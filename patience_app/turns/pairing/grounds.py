"""The grounds for believing that some words meant an action, and the lesson that they make."""

from typing import NamedTuple

from grammar_learner.examples import Example, Origin, Utterance
from grammar_learner.frames import Frame
from patience_app.teaching.lessons import Lesson, Standing

STALE_AFTER = 45.0  # Seconds that words wait for their action. Long enough for a carer to reach the mouse.


class Grounds(NamedTuple):
    origin: Origin
    standing: Standing

    def lesson(self, utterance: Utterance, audio: bytes | None, frame: Frame) -> Lesson:
        return Lesson(Example(utterance, frame, self.origin), audio, self.standing)


SHOWN = Grounds(Origin.SHOWN, Standing.DOUBTFUL)  # They came together, which may be chance.
PLAYED = Grounds(Origin.ACCEPTED, Standing.PLAYED)  # The game read them so.
AGREED = Grounds(Origin.CONFIRMED, Standing.BELIEVED)  # A question got a "yes" that may have been chat.
CONFIRMED = Grounds(Origin.CONFIRMED, Standing.VOUCHED)  # A person has said so.

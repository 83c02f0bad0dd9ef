"""The one path that every utterance takes: parse, resolve, decide."""

from dataclasses import dataclass

from grammar_learner.examples import Utterance
from patience_app.language.phrasebook import Marker
from patience_app.teaching.tutor import Tutor
from patience_app.understanding.commands import Shape
from patience_app.understanding.decide import decide
from patience_app.understanding.decision import Caution, Decision
from patience_app.understanding.fit import Fit
from patience_app.understanding.parse import parse
from patience_app.understanding.resolve import resolve
from patience_app.understanding.situation import Situation

MOST_WORDS = 40  # Anything longer is conversation.


@dataclass(frozen=True)
class Understood:
    decision: Decision
    fits: tuple[Fit, ...] = ()  # Those that the decision rests on.
    plain: Fit | None = None  # All the words as one command, which is how they would be taught.


def understand(
    tutor: Tutor, situation: Situation, utterance: Utterance, caution: Caution = Caution.NORMAL
) -> Understood:
    if len(utterance.words) > MOST_WORDS:
        return Understood(Decision.talk(utterance, "too-long"))
    readings = parse(tutor, utterance, situation.offer)
    if not situation.offer.moves and not tutor.taught_controls().keys() & dict(situation.offer.controls):
        readings = [reading for reading in readings if reading.shape is Shape.PHRASE]
    if not readings:
        return Understood(Decision.talk(utterance))
    resolved = [resolve(tutor, situation, reading) for reading in readings]
    decision, chosen = decide(utterance, resolved, caution, _marker_in_doubt(tutor, utterance))
    return Understood(decision, chosen.fits, resolved[-1].fits[0])


def _marker_in_doubt(tutor: Tutor, utterance: Utterance) -> bool:
    def markers(words: tuple[str, ...]) -> set[tuple[str, ...]]:
        spans = tutor.vocabulary.spans(words)
        return {words[start:end] for start, end, kinds in spans if kinds & {Marker.MUSING, Marker.CALL_OFF}}

    shown = [one.words for one in (*tutor.lessons.sure, *tutor.lessons.doubtful) if one.example.frame.filled]
    used = markers(utterance.words)
    return bool(used) and all(
        any(marker in markers(words) for words in shown if marker[0] in words) for marker in used
    )

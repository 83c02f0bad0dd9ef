"""An utterance's transcript, tags and oracle command frames: a person's where there are any."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import product

from grammar_learner.examples import Hypothesis, Utterance, Words
from grammar_learner.frames import OUTSIDE, Frame, Slot
from grammar_learner.learner import Learner
from patience_app.language.frames import DEALCARD, MOVECARD, PAPER_TAGS, TAGS
from patience_app.research.review.speakers import Spoken


class By(StrEnum):
    PERSON = "person"
    MACHINE = "machine"


@dataclass(frozen=True)
class Annotation:
    transcript: str
    transcript_by: By  # What a player typed is a person's too.
    heard: str  # The recogniser's guess, whatever became of it.
    words: Words
    tags: tuple[str, ...]
    tags_by: By
    move_by: By | None  # Who chose the move, and so the action frame. None if it asked for no move.
    oracle: tuple[Frame, ...]  # The part of the action frame that was said, in each way it can be read.


def annotate(spoken: Spoken, learner: Learner) -> Annotation:
    correction, heard, words = spoken.correction, spoken.heard, spoken.words
    source = heard.source if words == heard.words else _knowing(learner, words)
    frame = spoken.frame if spoken.is_command else None
    own = correction.tags
    # SQLite cannot tell that stored tags are garbled.
    if own is not None and not (len(own) == len(words) and set(own) <= set(TAGS)):
        own = None
    tags = _proposed(learner, words, source, frame) if own is None else own
    return Annotation(
        spoken.transcript,
        By.PERSON if spoken.typed or correction.transcript is not None else By.MACHINE,
        "" if spoken.typed else " ".join(heard.words),
        words,
        tags,
        By.MACHINE if own is None else By.PERSON,
        (By.MACHINE if spoken.guessed else By.PERSON) if frame else None,
        _oracle(learner, words, source, tags, frame) if frame else (),
    )


def tags_on_offer(frame: Frame | None) -> list[str]:
    """The paper's 13, and any more that a move in another game needs."""
    return [tag for tag in TAGS if tag in PAPER_TAGS or tag in fitting_tags(frame)]


def fitting_tags(frame: Frame | None) -> set[str]:
    """The tags that name something in this frame."""
    if frame is None:
        return {OUTSIDE}
    whole = {DEALCARD.tag} if frame.name == DEALCARD.name else set()
    return {OUTSIDE, *whole, *(slot.tag for slot in MOVECARD.slots if slot.name in frame.slots)}


def frame_text(frame: Frame | None) -> str:
    """Such as "movecard(from_suit=h, from_value=5)", with the slots in the paper's order."""
    if frame is None:
        return ""
    filled = (f"{slot.name}={frame.slots[slot.name]}" for slot in MOVECARD.slots if slot.name in frame.slots)
    return f"{frame.name}({', '.join(filled)})"


def _knowing(learner: Learner, words: Words) -> str:
    """Words are learned apart for each recogniser and for typing. This source has met most of these."""
    habits = learner.model.habits
    return max(
        habits,
        key=lambda source: (
            sum(word in habits[source].words.index for word in words),
            habits[source].words.said.sum(),
        ),
        default=Hypothesis(words).source,
    )


def _proposed(learner: Learner, words: Words, source: str, frame: Frame | None) -> tuple[str, ...]:
    if frame is None or not words:
        return (OUTSIDE,) * len(words)
    tags = learner.tags_for(Utterance((Hypothesis(words, source),)), frame)
    fitting = fitting_tags(frame)
    return tuple(tag if tag in fitting else OUTSIDE for tag in tags)


def _oracle(
    learner: Learner, words: Words, source: str, tags: tuple[str, ...], frame: Frame
) -> tuple[Frame, ...]:
    def values(slot: Slot) -> tuple[str, ...]:
        value = frame.slots[slot.name]
        tagged = tuple(word for word, tag in zip(words, tags, strict=True) if tag == slot.tag)
        named = learner.speaker(source).values_named(tagged, slot.concept)
        groups = (group for group in slot.concept.groups.values() if value in group and set(group) == named)
        return next(groups, (value,))

    used = fitting_tags(frame) & {*tags}
    said = {slot.name: values(slot) for slot in MOVECARD.slots if slot.tag in used}
    return tuple(Frame.of(frame.name, **dict(zip(said, one, strict=True))) for one in product(*said.values()))

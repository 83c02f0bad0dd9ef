"""The fields that every format gives an utterance: from a collection, and back into a corpus.

A study that is evaluated goes both ways, so it scores as its exports do.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from unicodedata import normalize

from grammar_learner.evaluation.corpus import Corpus, Item, Transcribed, check_lengths
from grammar_learner.examples import Example, Hypothesis, Utterance, Words
from grammar_learner.frames import Frame
from patience_app.errors import PatienceError
from patience_app.language.frames import DEALCARD, MOVECARD, SCHEMA, TAGS, is_move
from patience_app.research.formats.table_text import parse_table, table_text
from patience_app.research.review.annotation import Annotation, frame_text
from patience_app.research.review.collection import Collection
from patience_app.research.review.speakers import Speaker, Spoken
from patience_app.storage.corrections import words_in
from patience_app.storage.names import name_key
from patience_app.understanding.candidates import legal_candidates

DETAIL = "participant_"  # Before the name of one of the researcher's own fields.

_FRAME = re.compile(r"(\w+)\((.*)\)")
# An undone move may not have been the one that was meant.
_LEFT_OUT = {"undone": "whose move was undone", "talk": "marked as talk", "mistake": "marked as a mistake"}


class ExportedUtterance(NamedTuple):
    place: str  # Where to find it, if it is faulty.
    fields: Mapping[str, str]
    words: Words
    tags: Sequence[str]

    def get(self, key: str) -> str:
        return " ".join(normalize("NFC", self.fields.get(key, "")).split())

    @property
    def groups(self) -> list[str]:
        """The fields that results can be split by."""
        named = (key for key in self.fields if key in ("visit", "condition") or key.startswith(DETAIL))
        return sorted(filter(self.get, named))

    def says(self, key: str, value: str) -> bool:
        return value in self.get(key).lower().split()


def described(
    collection: Collection, speaker: Speaker, spoken: Spoken, annotation: Annotation
) -> dict[str, str]:
    """All that is known of an utterance besides its transcript and tags. What does not apply is empty."""
    details = sorted({name for one in collection.speakers for name in one.details})
    return {
        "id": spoken.id,
        "speaker": speaker.name,
        "order": str(speaker.order[spoken]),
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


def read_fields(place: str, fields: Mapping[str, str], transcript: str = "transcript") -> ExportedUtterance:
    words = transcript_words(fields.get(transcript, ""), fields.get("transcript_by", ""))
    return ExportedUtterance(place, fields, words, fields.get("tags", "").split())


def transcript_words(transcript: str, by: str) -> Words:
    """A recogniser's words are parted already, and may have a hyphen or a stop in them."""
    if by.strip().lower() == "machine":
        return tuple(normalize("NFC", transcript).lower().split())
    return words_in(transcript)


def records_corpus(
    name: str, records: Iterable[ExportedUtterance], origin: Mapping[str, str], notes: Sequence[str] = ()
) -> Corpus:
    """The commands for a move, speaker by speaker in spoken order."""
    commands, left_out = [], Counter[str]()
    for record in sorted(records, key=_spoken_order):
        if not record.get("action_frame") or record.get("action_frame").lower().startswith("control:"):
            continue
        reasons = [reason for mark, reason in _LEFT_OUT.items() if record.says("marks", mark)]
        if reasons or not record.words:
            left_out[reasons[0] if reasons else "with no words"] += 1
        else:
            commands.append(record)
    check_lengths(name, [len(record.words) for record in commands])
    notes = list(notes)
    if left_out:
        notes.append(f"Commands left out: {', '.join(f'{n:,} {why}' for why, n in left_out.items())}.")
    spellings: dict[tuple[str, str], str] = {}
    items = [_item(_spelt_as_before(record, spellings)) for record in commands]
    if unheard := sum(record.says("transcript_by", "machine") for record in commands):
        notes.append(
            f"The words of {unheard:,} of the {len(items):,} commands are the recogniser's, unchecked."
        )
    if guessed := sum(record.says("move_by", "machine") for record in commands):
        notes.append(
            f"The game chose the move for {guessed:,} of the {len(items):,} commands, "
            "so those frames are its guesses."
        )
    if tableless := sum(not item.options for item in items):
        items = [replace(item, options=()) for item in items]
        notes.append(
            f"No table is recorded for {tableless:,} of the {len(items):,} commands, so no learner is shown "
            "the legal moves. A frame holds more than anybody says, so frame correctness stays low."
        )
    return Corpus(name, items, SCHEMA, notes, is_study=True, origin=origin)


def _spoken_order(record: ExportedUtterance) -> tuple[str, int, str]:
    order = record.get("order")
    return (
        name_key(record.get("speaker")),
        int(order) if re.fullmatch("[0-9]{1,9}", order) else 0,
        record.get("id"),
    )


def _spelt_as_before(record: ExportedUtterance, spellings: dict[tuple[str, str], str]) -> ExportedUtterance:
    """Or "Dutch" and "dutch" would be two groups, and "P1" and "p1" two speakers."""
    same = {
        key: spellings.setdefault((key, name_key(record.get(key))), record.get(key))
        for key in ("speaker", *record.groups)
    }
    return record._replace(fields={**record.fields, **same})


def _item(record: ExportedUtterance) -> Item:
    try:
        example = Example(
            Utterance((Hypothesis(record.words),)), _frame(record.get("action_frame")), tags=_tags(record)
        )
        options = legal_candidates(parse_table(record.get("table"))) if record.get("table") else ()
    except PatienceError as error:
        raise PatienceError(f"{record.place}: {error}") from error
    # What was typed is a person's too, but no recogniser heard it.
    transcribed = record.says("transcript_by", "person") and (
        record.get("heard") or record.says("input", "spoken")
    )
    return Item(
        example,
        options,
        record.get("speaker"),
        record.get("id"),
        example.tags is None or not record.says("tags_by", "machine"),
        {key: record.get(key) for key in record.groups},
        Transcribed(record.words, words_in(record.get("heard"))) if transcribed else None,
    )


def _tags(record: ExportedUtterance) -> tuple[str, ...] | None:
    tags = tuple(map(paper_tag, record.tags))
    if unknown := set(tags) - set(TAGS):
        raise PatienceError(f"{min(unknown)[:20]!r} is not a tag. Use {', '.join(sorted(TAGS))}.")
    if tags and len(tags) != len(record.words):
        raise PatienceError(f"There are {len(tags)} tags for {len(record.words)} words. Give one for each.")
    return tags or None


def paper_tag(tag: str) -> str:
    return tag.strip().upper().replace("-", "_")


def _frame(text: str) -> Frame:
    if found := _FRAME.fullmatch(text.lower().replace(" ", "")):
        frame = Frame.of(found[1], **dict(pair.partition("=")[::2] for pair in found[2].split(",") if pair))
        if is_move(frame) and bool(frame.filled) == (frame.name == MOVECARD.name):
            return frame
    raise PatienceError(
        f"{text[:60]!r} is not an action frame. Write it as {DEALCARD.name}() or "
        f"{MOVECARD.name}(from_suit=h, from_value=5, to_column=3)."
    )

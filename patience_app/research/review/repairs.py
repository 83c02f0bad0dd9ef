"""Repairing a study's utterances, with no window. Each function stores its repair at once.

Open the collection with `open_study(..., writable=True)`. A repair puts new speakers and utterances in it,
and returns the utterance as it now is. Times are seconds into the visit's audio.
"""

from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from grammar_learner.examples import Utterance, Words
from patience_app.errors import PatienceError
from patience_app.game.moves import Move
from patience_app.game.table import Table
from patience_app.research.replay.script import MOST_CHARACTERS
from patience_app.research.review.clips import Clips
from patience_app.research.review.collection import Collection
from patience_app.research.review.speakers import Spoken, spoken_id
from patience_app.research.review.study_editor import StudyEditor
from patience_app.research.study.visit import NOT_MEANT, Mark, RecordedMove, RecordedUtterance, Visit
from patience_app.speech.audio import RATE, to_samples
from patience_app.speech.heard import best_guesses, join_words
from patience_app.storage.corrections import Correction, words_in

SHORTEST_CLIP = 0.1
LONGEST_PAUSE = 30.0  # Between two parts of one command.
NEARBY_MOVES = 6

_STEP = RATE // 50
_SPEECH = 0.1  # Of the loudest step. Quieter ones are taken for pauses.


class PairingOption(NamedTuple):
    """A move that an utterance could be paired with."""

    table: Table
    move: Move
    made: RecordedMove | None = None  # None if it was legal, but was not made.
    after: float = 0.0  # Seconds from the end of the utterance until it was made.
    asked_by: Spoken | None = None
    current: bool = False


def pairings(collection: Collection, spoken: Spoken) -> list[PairingOption]:
    """The moves that were made nearest to it, in order, and then the others that were legal just then."""
    editor, visit, said = locate(collection, spoken)
    made = [moved for moved in visit.moves if moved.game == said.game and moved.by != "auto"]
    made.sort(key=lambda moved: (moved.said != said.id, abs(moved.time - said.ended)))
    options = [
        PairingOption(
            *(moved.table, moved.move, moved, moved.time - said.ended),
            editor.speaker.find(spoken_id(editor.speaker.id, moved.said)) if moved.said else None,
            moved.said == said.id,
        )
        for moved in sorted(made[:NEARBY_MOVES], key=lambda moved: moved.id)
    ]
    listed = {option.move for option in options if option.table == said.table} - {said.meant}
    legal = [move for move in said.table.legal_moves() if move not in listed]
    return options + [PairingOption(said.table, move, current=move == said.meant) for move in legal]


def pair(collection: Collection, spoken: Spoken, move: RecordedMove | Move | None) -> Spoken:
    """With a move that was made, which any other utterance then loses; with one that was not; or none."""
    editor, visit, said = locate(collection, spoken)
    if move is None:
        editor.repair("re-paired", [_asking(said, None)])
        return collection.find(spoken.id)
    if isinstance(move, RecordedMove):
        made = {moved.id: moved for moved in visit.moves if moved.game == said.game}
        if move.id not in made or made[move.id].time != move.time:
            raise PatienceError("That move was made in another game. Choose one from the same game.")
        others = [_asking(one, None) for one in visit.said if one.id == made[move.id].said != said.id]
        move = replace(made[move.id], said=said.id)
    elif said.table.obstacle(move):
        raise PatienceError(f"{move} could not be made just then. Mark the utterance as a mistake instead.")
    else:
        others = []
    kept_mark = None if said.mark in NOT_MEANT else said.mark
    editor.repair("re-paired", [replace(_asking(said, move), mark=kept_mark), *others])
    return collection.find(spoken.id)


def mark(collection: Collection, spoken: Spoken, as_a: Mark | None) -> Spoken:
    """As on the console, a mark parts it from its move."""
    editor, _, said = locate(collection, spoken)
    editor.repair("marked", [replace(_asking(said, None) if as_a else said, mark=as_a)])
    return collection.find(spoken.id)


def exclude(collection: Collection, spoken: Spoken, excluded: bool = True) -> Spoken:
    """It teaches nothing, and neither its words nor its sound are in any export."""
    editor, _, said = locate(collection, spoken)
    editor.repair("excluded" if excluded else "included", [replace(said, excluded=excluded)])
    return collection.find(spoken.id)


def trim(
    collection: Collection, spoken: Spoken, start: float | None = None, end: float | None = None
) -> Spoken:
    """Move either end of its audio, inwards or outwards, but not into a neighbour."""
    editor, visit, said = locate(collection, spoken)
    first, last = bounds(collection, spoken)
    start, end = first if start is None else start, last if end is None else end
    recorded = Clips(editor.record, visit).recorded
    place = recorded.index(said)
    earliest = min(first, recorded[place - 1].ended) if place else 0.0
    latest = max(last, recorded[place + 1].began) if recorded[place + 1 :] else visit.seconds
    if not (earliest <= start and end <= latest):
        raise PatienceError("That runs into another utterance, or off the recording. Join the two instead.")
    if not end - start >= SHORTEST_CLIP:
        raise PatienceError("That leaves nothing of it. Exclude the utterance instead.")
    if (start, end) != (first, last):
        editor.repair("trimmed", [replace(said, began=start, ended=end, cut=True)])
    return collection.find(spoken.id)


def split(
    collection: Collection, spoken: Spoken, at: float, word: int | None = None
) -> tuple[Spoken, Spoken]:
    """The second part starts with this word, by default a guess from the sound. The first keeps the move."""
    editor, visit, said = locate(collection, spoken)
    start, end = bounds(collection, spoken)
    if not start + SHORTEST_CLIP <= at <= end - SHORTEST_CLIP:
        raise PatienceError("Split it inside its own sound, at least a tenth of a second from either end.")
    spoken = collection.find(spoken.id)
    if word is None:
        word = word_at(spoken.words, editor.record.audio(visit, start, end), at - start)
    if not 0 <= word <= len(spoken.words):
        raise PatienceError(f"It has only {len(spoken.words)} words. Split it at one of those.")
    guesses, written = cut_guesses(said.utterance, spoken.words, word), said.correction.transcript
    texts = (None, None) if written is None else cut_transcript(written, word)
    head, tail = (
        replace(said, began=began, ended=ended, cut=True, utterance=heard, correction=Correction(text))
        for (began, ended), heard, text in zip(((start, at), (at, end)), guesses, texts, strict=True)
    )
    editor.repair("split", [head], split_off=replace(_asking(tail, None), mark=None))
    latest = max(one.id for one in editor.find(spoken.id)[0].said)
    return collection.find(spoken.id), collection.find(spoken_id(editor.speaker.id, latest))


def join(collection: Collection, spoken: Spoken) -> Spoken:
    """It is the rest of the utterance before it."""
    editor, visit, tail = locate(collection, spoken)
    place = visit.said.index(tail)
    head = visit.said[place - 1]
    if not place or head.game != tail.game or tail.began - head.ended > LONGEST_PAUSE:
        raise PatienceError("No utterance comes shortly before this one in its game, so it cannot be joined.")
    if head.excluded or tail.excluded or head.control or tail.control:
        raise PatienceError("A button's name or an excluded utterance cannot be joined to another.")
    if head.asked and tail.asked:
        raise PatienceError("Each of the two has a move. Pair one of them with none first.")
    asking = tail if tail.asked else head
    if asking.meant and head.table.obstacle(asking.meant):
        raise PatienceError(
            "Its move could not be made when the first part was said. Pair it with none first."
        )
    parts = [collection.find(spoken_id(editor.speaker.id, one.id)) for one in (head, tail)]
    whole = replace(
        head,
        began=bounds(collection, parts[0])[0],
        ended=bounds(collection, parts[1])[1],
        cut=True,
        utterance=join_words(head.utterance, tail.utterance),
        moved=asking.moved,
        meant=asking.meant,
        vouched=asking.vouched,
        mark=asking.mark if asking.asked or head.mark == tail.mark else None,
        correction=Correction(_joined_transcript(parts)),
    )
    editor.repair("joined", [whole, replace(_asking(tail, None), joined_to=head.id)])
    return collection.find(parts[0].id)


def bounds(collection: Collection, spoken: Spoken) -> tuple[float, float]:
    """Where its audio starts and ends."""
    editor, visit, said = locate(collection, spoken)
    if (span := Clips(editor.record, visit).spans.get(said.id)) is None:
        raise PatienceError("An utterance with no audio cannot be trimmed, split or joined.")
    return span[0], min(span[1], visit.seconds)


def locate(collection: Collection, spoken: Spoken) -> tuple[StudyEditor, Visit, RecordedUtterance]:
    editor = collection.editor_of(spoken.id)
    if not isinstance(editor, StudyEditor):
        raise PatienceError(
            "Only a study's record can be repaired. In a profile, correct the words and tags, "
            "or forget the lesson under My words."
        )
    return editor, *editor.find(spoken.id)


def _asking(said: RecordedUtterance, move: RecordedMove | Move | None) -> RecordedUtterance:
    """Tags were chosen with the move in view, so another move has them proposed afresh."""
    moved, meant = (move, None) if isinstance(move, RecordedMove) else (None, move)
    paired = replace(said, moved=moved, meant=meant, vouched=move is not None)
    return (
        paired
        if paired.asked == said.asked
        else replace(paired, correction=Correction(said.correction.transcript))
    )


def _joined_transcript(parts: list[Spoken]) -> str | None:
    written = [part.correction.transcript for part in parts]
    if written == [None, None]:
        return None
    text = " ".join(part.transcript for part in parts).strip()
    if len(text) > MOST_CHARACTERS:
        raise PatienceError(f"A transcript has at most {MOST_CHARACTERS} characters. Shorten them first.")
    return text


# Dividing an utterance's words in two, though the recognisers gave them no times


def word_at(words: Words, audio: bytes, seconds: float) -> int:
    """A guess at the first word after this moment, as if every letter took the same time to say."""
    samples = to_samples(audio)
    levels = samples[: len(samples) // _STEP * _STEP].reshape(-1, _STEP).std(axis=1)
    speech = levels >= _SPEECH * levels.max(initial=0)
    share = speech[: max(0, round(seconds * RATE / _STEP))].sum() / max(1, speech.sum())
    letters = np.array([0, *accumulate(len(word) + 1 for word in words)])
    return int(np.abs(letters - share * letters[-1]).argmin())


def cut_guesses(utterance: Utterance, words: Words, word: int) -> tuple[Utterance, Utterance]:
    """Each guess is cut where it lines up with this one of `words`."""
    head, tail = [], []
    for source in utterance.sources:
        cuts = [(g, _lined_up(words, word, g.words)) for g in utterance.hypotheses if g.source == source]
        head += list(best_guesses(source, ((guess.words[:at], guess.weight) for guess, at in cuts)))
        tail += list(best_guesses(source, ((guess.words[at:], guess.weight) for guess, at in cuts)))
    return Utterance(tuple(head)), Utterance(tuple(tail))


def cut_transcript(transcript: str, word: int) -> tuple[str, str]:
    """Capitals and punctuation stay, unless the cut falls inside something like "five-on-six"."""
    parts = transcript.split()
    for place in range(len(parts), -1, -1):
        if len(words_in(" ".join(parts[:place]))) == word:
            return " ".join(parts[:place]), " ".join(parts[place:])
    words = words_in(transcript)
    return " ".join(words[:word]), " ".join(words[word:])


def _lined_up(words: Words, word: int, other: Words) -> int:
    if word in (0, len(words)):
        return len(other) if word else 0
    changes = SequenceMatcher(None, words, other, autojunk=False).get_opcodes()
    _, start, end, first, last = next(change for change in changes if change[1] <= word < change[2])
    return first + round((word - start) / (end - start) * (last - first))

"""A participant as a speaker: all that they said in their visits, talk included."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from grammar_learner.frames import Frame
from patience_app.language.frames import action_frame, control_frame
from patience_app.research.review.clips import Clips
from patience_app.research.review.speakers import Flattened, Recording, Span, Speaker, Spoken, Step, spoken_id
from patience_app.research.study.record import Record
from patience_app.research.study.visit import NOT_MEANT, RecordedUtterance, Visit
from patience_app.storage.corrections import Correction


def study_speaker(
    record: Record, visits: Sequence[Visit], speaker: str, store: Callable[[str, Correction], None]
) -> Speaker:
    everything, recordings, games, notes = [], [], [], []
    for visit in visits:
        clips, kept = Clips(record, visit), {}
        for said in visit.said:
            table, move = said.asked or (said.table, None)
            spoken = Spoken(
                spoken_id(speaker, said.id),
                said.utterance,
                _frame(said),
                said.correction,
                partial(store, spoken_id(speaker, said.id)),
                partial(clips.clip, said) if clips.has(said) else None,
                table,
                move,
                undone=bool(said.moved and said.moved.undone),
                guessed=said.guessed,
                mark=said.mark,
                plan=visit.plan,
                notes=tuple(note.text for note in visit.notes if note.said == said.id),
                edits=said.edits,
                excluded=said.excluded,
            )
            everything.append(spoken)
            if not said.excluded:
                kept[said.id] = spoken
        if visit.seconds:
            spans = [Span(*span, kept[said]) for said, span in clips.spans.items() if said in kept]
            gaps = sorted([*visit.gaps, *clips.silenced], key=lambda gap: gap.began)
            recordings.append(Recording(f"{speaker}-r{visit.id:03}", clips.whole, spans, visit.moves, gaps))
        notes += [note for note in visit.notes if note.said is None or note.said in kept]
        games += list(_games(visit, kept))
    return Speaker(
        speaker,
        record.participant.pseudonym,
        visits[-1].plan.language if visits else "en",
        [spoken for spoken in everything if not spoken.excluded],
        recordings,
        games,
        record.details(),
        notes,
        everything,
        visits,
    )


def _frame(said: RecordedUtterance) -> Frame | None:
    if said.asked:
        return action_frame(*said.asked)
    return control_frame(said.control) if said.control and said.mark not in NOT_MEANT else None


def _games(visit: Visit, spoken: dict[int, Spoken]) -> Iterator[Flattened]:
    """Words that led to no move are kept only if they were marked as meaning none."""
    kept = [said for said in visit.said if said.id in spoken]
    asked = {
        said.moved.id: (said.began, Step(spoken[said.id], said.moved.move)) for said in kept if said.moved
    }
    for place, game in enumerate(visit.games):
        moves = [
            asked.get(moved.id, (moved.time, Step(None, moved.move)))
            for moved in visit.moves
            if moved.game == place and not moved.undone
        ]
        talk = [
            (said.began, Step(spoken[said.id], None))
            for said in kept
            if said.game == place and said.mark in NOT_MEANT and not said.moved
        ]
        if moves:
            yield Flattened(game, [step for _, step in heapq.merge(moves, talk, key=lambda timed: timed[0])])

"""What these very words were lately shown or confirmed to mean. It wins over any reading of them."""

from grammar_learner.examples import UNKNOWN, Origin, Utterance
from grammar_learner.frames import Frame
from patience_app.game.moves import Move
from patience_app.language.frames import action_frames, control_name
from patience_app.teaching.lessons import BRIEF
from patience_app.teaching.tutor import Tutor
from patience_app.understanding.intents import Intent, to_play
from patience_app.understanding.ranking import Ranked
from patience_app.understanding.resolve import intent_of
from patience_app.understanding.situation import Situation

REWORDINGS = 2  # Talk is often followed by a command, so one such pairing says nothing.


def confirmed(tutor: Tutor, situation: Situation, said: Utterance, ranked: Ranked) -> Intent | None:
    """What they meant the last two times, if the player has vouched for it. It settles no ambiguity."""
    taught = tutor.lessons.taught(said)
    if ranked.clues.by_sound or UNKNOWN in said.words or tutor.lessons.correction(said) or len(taught) < 2:
        return None
    frame = taught[-1].frame
    vouched = any(one.frame == frame and one.origin is Origin.CONFIRMED for one in taught)
    fitting = _intents(situation, frame) if vouched and taught[-2].frame == frame else []
    meant = fitting[0] if len(fitting) == 1 else None
    if meant is None or not frame.filled:
        return meant
    alike = {one: chance for one, chance in ranked.chances.items() if one.kind == meant.kind}
    rival = meant in ranked.readings and len(alike.keys() & ranked.readings.keys()) > 1
    return None if rival and alike[meant] < 0.7 * sum(alike.values()) else meant


def shown(tutor: Tutor, situation: Situation, said: Utterance, sure_of: Intent | None) -> list[Intent]:
    """After a move that was undone, or after doing nothing. That is too little to act on without asking."""
    lessons = tutor.lessons
    showings = [
        one
        for one in lessons.showings(said)
        if one in lessons.doubtful and (len(said.words) <= BRIEF or not one.example.frame.filled)
    ]
    enough = sum(1 / REWORDINGS if one.reworded else 1 for one in showings) >= 1
    lesson = lessons.correction(said) or (
        showings[-1] if enough and not (sure_of and sure_of.moves) else None
    )
    if lesson is None:
        return []
    frame = lesson.example.frame
    meant = _intents(situation, frame)
    if not meant and lesson.undid and situation.offer.moves:
        meant = list({to_play(m): 0 for m, other in _frames(situation) if _kind(other) == _kind(frame)})[:2]
    return [] if frame.filled and meant == [sure_of] else meant


def _intents(situation: Situation, frame: Frame) -> list[Intent]:
    if control := control_name(frame):
        return [*filter(None, [intent_of(control, situation)])]
    return [to_play(move) for move, own in _frames(situation) if own == frame and situation.offer.moves]


def _frames(situation: Situation) -> list[tuple[Move, Frame]]:
    table = situation.table
    return [(move, frame) for move in table.legal_moves() for frame in action_frames(table, move)]


def _kind(frame: Frame) -> tuple[str, bool, bool]:
    return frame.name, "from_hand" in frame.slots, "to_foundation" in frame.slots

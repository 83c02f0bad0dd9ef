"""The scripted player at a real session, which hears their recording as it would a microphone."""

from collections import deque
from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from grammar_learner.examples import Utterance, Words
from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.research.replay.player import keep_own_commands, show
from patience_app.research.replay.recording import RecordingListener, Stretch, blocks, room_quiet, stretches
from patience_app.research.replay.script import Script, ScriptedTurn
from patience_app.research.replay.summary import effects
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.speech.hearing import Hearing
from patience_app.storage.profile import Profile
from patience_app.turns.dialogue import Dialogue
from patience_app.understanding.decision import Action, Decision

BLOCK = 0.05  # Seconds between the window's turns.
_LONGEST_WAIT = 30.0  # Seconds. No pause setting holds words for as long.
_MOST_PAGES = 8  # More than can be open on top of each other.


def stream_script(
    script: Script, profile: Profile, launch: Launch, hearing: Hearing | None
) -> Generator[tuple[ScriptedTurn, Decision], None, None]:
    """Each utterance with the last decision in its stretch that did anything. It closes the profile."""
    first, recorded, listener = script[0], stretches(script), RecordingListener(hearing)
    assert isinstance(first, Game)
    for stretch in recorded.values():
        deque(stretch.audio(), maxlen=0)  # Damage between the lines is found before anything is learned.
    decisions: list[Decision] = []
    own: set[Words] = set()
    with Session(
        profile,
        replace(launch, game=first, welcome=False, unaided=True, background=False),
        listener=lambda language, device: listener,
        observer=decisions.append,
        clock=lambda: listener.time,
        rng=Random(0),
    ) as session:
        for step in script[1:]:
            if isinstance(step, Game):
                session.start(step)
                continue
            before = session.view.game
            decisions.clear()
            alone = True
            if isinstance(step.said, str):
                session.type(step.said)
            elif step.said:
                alone = _speak(session, listener, recorded[step.line])
            said = list(decisions)
            restore_table(session, before, said, step.moves)
            own.update(decision.words for decision in said if step.move and alone)
            if step.said is not None:
                yield step, _last_word(said)
        session.by_hand(lambda dialogue: keep_own_commands(dialogue.tutor, own))


def restore_table(
    session: Session, before: Game, decisions: Sequence[Decision], meant: tuple[Move, ...]
) -> None:
    """Whatever was heard, the table ends as the player meant it to."""
    if session.view.asleep:
        session.press("wake")
    for _ in range(_MOST_PAGES):
        if session.view.screen:
            session.keys.back()
    if meant or any(decision.action is not Action.IGNORE for decision in decisions):
        session.by_hand(partial(_restore, before, decisions, meant))


def _restore(
    before: Game, decisions: Sequence[Decision], meant: tuple[Move, ...], dialogue: Dialogue
) -> None:
    made = len(before.moves)
    if meant and tuple(dialogue.game.moves[made:]) == meant and dialogue.game.tables[made] == before.table:
        return
    while len(dialogue.game.moves) > made:
        dialogue.undo()
    while dialogue.game.undone and len(dialogue.game.moves) < made:
        dialogue.redo()
    if dialogue.game.table != before.table:
        dialogue.start(before)
    if decisions and decisions[-1].action is Action.CONTROL and meant:
        dialogue.pairing.withdraw_control()
    show(dialogue, meant)


def _speak(session: Session, listener: RecordingListener, stretch: Stretch) -> bool:
    """True if nobody else was heard, so that the player would know the words for their own."""
    audio, began, listener.heard = b"", listener.time, []
    for audio in stretch.audio():
        for block in blocks(audio, BLOCK):
            listener.feed(block)
            session.tick()
    quiet, until = room_quiet(audio), listener.time + _LONGEST_WAIT
    while session.holding and listener.time < until:
        listener.feed(quiet)
        session.tick()
    return all(stretch.holds(heard, began) for heard in listener.heard)


def _last_word(decisions: Sequence[Decision]) -> Decision:
    acted = [decision for decision in decisions if decision.action is not Action.IGNORE]
    last = (acted or decisions or [Decision.talk(Utterance(()), "nothing-heard")])[-1]
    return replace(last, played=tuple(one for decision in decisions for one in effects(decision)))

"""`patience demo`: watch a scripted player teach the game, with no microphone or model."""

import time
from collections.abc import Generator, Iterator

import click

from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.research.replay.demo import INTRODUCTION, demo_script, demo_text
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.storage.profiles import throwaway_profile
from patience_app.ui import loop, window

# Seconds to read a caption, to see a move or a deal, and to see the game ask or be shown.
_READING, _MOVE, _DEAL, _LESSON = 5.0, 1.8, 0.6, 2.0
_LATELY = 10


@click.command()
@click.option("--text", is_flag=True, help="Print the demo, even where there is a display.")
@click.option("--speed", type=click.FloatRange(0.1, 100), default=1.0, help="2 is twice as fast.")
def demo(text: bool, speed: float) -> None:
    """Watch a scripted player teach the game their own words."""
    if text or not window.has_display():
        for line in demo_text():
            click.echo(line)
        return
    with Session(throwaway_profile(), Launch(blank=True, welcome=False, unaided=True)) as session:
        frames = _frames(session, speed)
        loop.run(session, lambda: next(frames, False), watching=True)


def _frames(session: Session, speed: float) -> Iterator[bool]:
    for pause in _performance(session):
        end = time.monotonic() + pause / speed
        while time.monotonic() < end or session.busy:
            yield True


def _performance(session: Session) -> Iterator[float]:
    """Plays the script, and yields the pauses between its steps."""
    unaided: list[bool] = []
    for step in demo_script():
        if isinstance(step, Game):
            session.start(step)
            if not unaided:
                session.announce(f"{INTRODUCTION} Escape ends the demo.")
            yield _MOVE if unaided else _READING
        elif step.move:
            unaided.append((yield from _turn(session, str(step.said), step.move)))
            session.announce(_tally(unaided))
            yield _MOVE if step.move.card else _DEAL
    session.announce(f"That is the end. {_tally(unaided)} Run “patience” to teach it your own words.")
    click.echo(_tally(unaided))
    yield _READING


def _turn(session: Session, words: str, meant: Move) -> Generator[float, None, bool]:
    """Says the words, and puts the game right as a player would. True if there was no need."""
    before = session.view.game.moves
    session.type(words)
    yield 0
    made = session.view.game.moves[len(before) :]
    if made == (meant,):
        return True
    offered = any(choice.move == meant for choice in session.view.choices)
    session.announce(
        "The player picks the right move." if offered else "The player shows the move they meant."
    )
    yield _LESSON
    if made:
        session.press("undo")
        yield _MOVE
    session.move(meant, picked=offered)
    return False


def _tally(unaided: list[bool]) -> str:
    lately = unaided[-_LATELY:]
    return f"Played with no help: {sum(lately)} of the last {len(lately)} commands."

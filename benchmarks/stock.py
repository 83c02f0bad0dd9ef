"""How the stock phrases fare the first time, each streamed to a session on a new profile.

    uv run --with piper-tts --with huggingface-hub python -m benchmarks.stock speak FOLDER
    uv run python -m benchmarks.stock hear FOLDER [--misses] [VOICE ...]

Every voice is synthetic. Speaking needs espeak-ng, and hearing needs PATIENCE_MODEL.
"""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from zlib import crc32

import click
import numpy as np
import soundfile

from benchmarks.players import PLAIN
from benchmarks.voices import Samples, Voice, espeak, piper, speak
from grammar_learner.examples import split_words
from patience_app.game.cards import FULL_DECK, parse_card
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.language.controls import NUMBERS, TABLE_CONTROLS
from patience_app.language.pack import load_language
from patience_app.research.replay.recording import RecordingListener, blocks, room_quiet
from patience_app.research.replay.streaming import BLOCK
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.speech.audio import RATE, read_audio
from patience_app.speech.hearing import Hearing
from patience_app.speech.models import find_model
from patience_app.storage.profiles import open_profile
from patience_app.understanding.decision import Action, Decision

TUNED = ("en_US-ljspeech-medium", "en_US-john-medium", "en_US-kristin-medium", "en-us", "en-gb+f3")
HELD_OUT = ("en_US-norman-medium", "en_GB-cori-high")
# Some Piper voices babble on short phrases. A take that lasts this much longer than espeak-ng's is made
# again, and the phrase is dropped from that voice if every take does.
BABBLE, TAKES = 1.6, 6

TOPS = "AS AH AD AC 2S 2C 2H"  # These give more moves than there are numbers.
# The buttons that lead to each page. A control is tried on the first that shows it.
ROUTES = (
    *("new_game", "quit", "menu", "new_game choose_deal", "settings", "settings rules", "settings voice"),
    *("settings look", "settings scanning", "settings voice microphone", "words", "profiles"),
    *("profiles 1", "profiles new_profile", "guide", "guide pause_teaching"),
)
KNOWN_ROUTES = {
    **dict.fromkeys((*TABLE_CONTROLS, "deal"), ""),
    **dict.fromkeys((*NUMBERS, "cancel", "more"), "show_moves"),
    **{"wake": "sleep", "back": "menu", "yes_close": "quit", "yes_erase": "words forget_audio"},
}
Effect = tuple[Action, str | None, int, tuple[str, ...]]


def stock_phrases() -> Iterator[tuple[str, str]]:
    """Each with its control. Other spellings of a number sound the same, and a correction is no control."""
    pack = load_language("en")
    for name, phrases in pack.controls.items():
        if name != "correction":
            yield from ((name, phrase) for phrase in phrases[: 2 if name.isdigit() else None])
    yield from (("deal", phrase) for phrase in pack.starter.phrases["dealcard"] if " " not in phrase)


def clip_path(folder: Path, voice: str, phrase: str) -> Path:
    return folder / voice / f"{'-'.join(split_words(phrase))}.flac"


def _seconds(samples: Samples, rate: int) -> float:
    loud = np.flatnonzero(np.abs(samples) > np.abs(samples).max() / 20)
    return float(loud[-1] - loud[0]) / rate


def _game() -> Game:
    tops = [parse_card(name) for name in TOPS.split()]
    rest = iter(card for card in FULL_DECK if card not in tops)
    columns = [card for n in range(1, 8) for card in (*(next(rest) for _ in range(n - 1)), tops[n - 1])]
    return Game.dealt(Klondike(), (*columns, *rest))


@contextmanager
def _new_player(route: str, listener: RecordingListener) -> Iterator[tuple[Session, list[Decision]]]:
    decisions: list[Decision] = []
    with TemporaryDirectory() as home:
        os.environ["PATIENCE_HOME"] = home  # Some of these phrases make and delete profiles.
        with Session(
            open_profile("Player"),
            Launch(game=_game(), welcome=False, unaided=True, background=False),
            listener=lambda language, device: listener,
            observer=decisions.append,
            clock=lambda: listener.time,
            rng=Random(0),
        ) as session:
            for key in route.split():
                session.press(key)
            yield session, decisions


@cache
def routes() -> dict[str, str]:
    found = dict(KNOWN_ROUTES)
    for route in ROUTES:
        with _new_player(route, RecordingListener(None)) as (session, _):
            for button in session.view.screen.buttons if session.view.screen else ():
                found.setdefault(button.key, route)
    return found


def _effects(decisions: Sequence[Decision]) -> list[Effect]:
    acted = (one for one in decisions if one.action in (Action.EXECUTE, Action.CONTROL))
    return [(one.action, one.control, one.times, tuple(map(str, one.moves))) for one in acted]


@cache
def _meant(route: str, phrase: str) -> list[Effect]:
    with _new_player(route, RecordingListener(None)) as (session, decisions):
        session.type(phrase)
        return _effects(decisions)


def try_phrase(hearing: Hearing, route: str, phrase: str, audio: bytes) -> tuple[str, list[Decision]]:
    """It is right if it does what the typed phrase does, and wrong if it does anything else."""
    listener, quiet = RecordingListener(hearing), room_quiet(audio)
    with _new_player(route, listener) as (session, decisions):
        for block in blocks(quiet * 5 + audio + quiet * 5, BLOCK):
            listener.feed(block)
            session.tick()
        while session.holding and not session.view.closed:
            listener.feed(quiet)
            session.tick()
    done = _effects(decisions)
    return "missed" if not done else "right" if done == _meant(route, phrase) else "wrong", decisions


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command("speak")
@click.argument("folder", type=click.Path(path_type=Path))
@click.argument("voices", nargs=-1)
def speak_all(folder: Path, voices: Sequence[str]) -> None:
    usual = {phrase: _seconds(*espeak("en-us")(phrase, 1.0)) for _, phrase in stock_phrases()}
    for name in voices or (*TUNED, *HELD_OUT):
        (folder / name).mkdir(parents=True, exist_ok=True)
        synthesise = piper(name) if "_" in name else espeak(name)
        rng, dropped = np.random.default_rng(crc32(name.encode())), []
        for phrase, seconds in usual.items():
            takes = (speak(phrase, Voice(PLAIN, name), synthesise, rng) for _ in range(TAKES))
            take = next((take for take in takes if _seconds(take, RATE) < BABBLE * seconds), None)
            if take is None:
                dropped.append(phrase)
            else:
                soundfile.write(clip_path(folder, name, phrase), take, RATE)
        click.echo(f"{name}: dropped {dropped}")


@main.command("hear")
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.argument("voices", nargs=-1)
@click.option("--misses", is_flag=True, help="List those that are not right, except in held-out voices.")
def hear_all(folder: Path, voices: Sequence[str], misses: bool) -> None:
    hearing = Hearing(find_model("en", None))
    totals = {"tuned": Counter[str](), "held out": Counter[str]()}
    click.echo(f"Not on offer to a new player: {sorted({n for n, _ in stock_phrases()} - set(routes()))}")
    for voice in voices or (*TUNED, *HELD_OUT):
        counts = Counter[str]()
        for name, phrase in stock_phrases():
            if name in routes() and (path := clip_path(folder, voice, phrase)).exists():
                found, decisions = try_phrase(hearing, routes()[name], phrase, read_audio(path))
                counts[found] += 1
                if misses and found != "right" and voice not in HELD_OUT:
                    click.echo(f"  {found:7}{phrase!r}: {[' '.join(one.words) for one in decisions]}")
        totals["held out" if voice in HELD_OUT else "tuned"] += counts
        _report(voice, counts)
    for group, counts in totals.items():
        if counts:
            _report(group, counts)


def _report(name: str, counts: Counter[str]) -> None:
    figures = ", ".join(f"{counts[found]} {found}" for found in ("right", "missed", "wrong"))
    click.echo(f"{name}: {figures} ({counts['right'] / counts.total():.3f})")


if __name__ == "__main__":
    main()

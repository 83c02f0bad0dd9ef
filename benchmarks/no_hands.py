"""A player with no hands, and none of the game's words, teaches it alone and then plays.

    python -m benchmarks.no_hands STRANGERS WORDS [WORDS ...]

WORDS lists one person's takes of some words. The player says no take twice, acts only on what the window
shows, and is heard through the session's own listening. A visitor says some of STRANGERS between the answers.
The program is killed after the teaching. Ten takes of a word would not last through whole games, so in the
next sitting a table is laid out for each card move, with a move whose words still have takes.
"""

import os
import re
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import inf
from pathlib import Path
from random import Random

import click
import numpy as np
from tabulate import tabulate

from benchmarks.gate_cases import lines_of
from patience_app.game.deals import numbered_game
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.game.move_priors import move_prior
from patience_app.game.moves import DEAL, FOUNDATION, Move
from patience_app.game.table import Table
from patience_app.language.pack import load_language
from patience_app.research.replay.recording import RecordingListener, blocks
from patience_app.session.launch import Launch
from patience_app.session.session import Session
from patience_app.session.view import Screen, ShownMove, View
from patience_app.speech.audio import RATE, read_audio, to_audio
from patience_app.speech.hearing import Hearing
from patience_app.speech.models import find_model
from patience_app.storage.profiles import open_profile, read_profile
from patience_app.teaching.word_topics import FIRST_CONTROLS, FIRST_NUMBERS

CARD_MOVES, MOST_PROMPTS, MOST_TRIES = 50, 90, 4
REMARK_EVERY = 4  # Utterances.
BLOCK, ROOM_NOISE = 0.1, 0.0005
# The foundation is in so many moves that it needs three words. "Hello" is only for the welcome.
MEANINGS = (*FIRST_CONTROLS, "hello", "deal", "gap", *["up"] * 3, *(f"rank {n}" for n in range(1, 14)))

Result = dict[str, object]


class OutOfTakesError(Exception):
    pass


class Speaker:
    def __init__(self, words: Path, rng: Random) -> None:
        self._recording, self._rng = words.with_suffix(".ogg"), rng
        by_word = defaultdict(list)
        for line in lines_of(words):
            by_word[line["word"]].append((line["start"], line["end"]))
        self._takes = defaultdict[str, list[list[tuple[float, float]]]](list)
        for meaning, word in zip(MEANINGS, rng.sample(sorted(by_word), len(MEANINGS)), strict=True):
            self._takes[meaning].append(rng.sample(by_word[word], len(by_word[word])))

    def left(self, meaning: str) -> int:
        return sum(map(len, self._takes[meaning]))

    def say(self, meanings: Sequence[str]) -> bytes:
        if not all(map(self.left, meanings)):
            raise OutOfTakesError(", ".join(meanings))
        takes = (max(self._takes[meaning], key=len).pop() for meaning in meanings)
        gap = bytes(2 * round(RATE * self._rng.uniform(0.1, 0.3)))
        return gap.join(read_audio(self._recording, *take) for take in takes)


def words_for(table: Table, move: Move) -> list[str]:
    if move.card is None:
        return ["deal"]
    target = table.target(move)
    return [
        f"rank {move.card.rank}",
        "up" if move.to == FOUNDATION else f"rank {target.rank}" if target else "gap",
    ]


class Sitting:
    def __init__(self, hearing: Hearing, speaker: Speaker, seed: int, log: Callable[[str], None]) -> None:
        self._speaker, self._log, self._noise = speaker, log, np.random.default_rng(seed)
        self._listener = listener = RecordingListener(hearing)
        self.utterances = 0
        self.session = Session(
            open_profile("Player"),
            Launch(background=False, unaided=True),
            listener=lambda language, device: listener,
            clock=lambda: listener.time,
            rng=Random(seed),
        )

    @property
    def view(self) -> View:
        return self.session.view

    def say(self, *meanings: str) -> None:
        self.utterances += 1
        self.hear(self._speaker.say(meanings), ", ".join(meanings))

    def hear(self, speech: bytes, name: str) -> None:
        """Whoever speaks next waits until the game has answered."""
        self._feed(bytes(RATE) + speech + bytes(2 * RATE))
        while self.session.holding:
            self._feed(bytes(RATE // 2))
        view = self.view
        self._log(f"{name} -> {view.reply.text} [{view.screen.title if view.screen else 'table'}]")

    def insist(self, meaning: str, done: Callable[[View], object]) -> bool:
        """They repeat themselves while nothing happens, and agree if they are asked."""
        for _ in range(MOST_TRIES):
            self.say("yes" if any(button.key == "yes" for button in self.view.toolbar) else meaning)
            if done(self.view):
                return True
        return False

    def press(self, key: str) -> None:
        for _ in range(MOST_TRIES * 3):
            screen = self.view.screen
            if screen is None:
                return
            number = next((str(one.number) for one in screen.buttons if one.key == key), "")
            self.say(number if number in FIRST_NUMBERS else "no")
            if number in FIRST_NUMBERS and self.view.screen != screen:
                return

    def _feed(self, audio: bytes) -> None:
        samples = np.frombuffer(audio, np.int16) / 32768
        for block in blocks(to_audio(samples + self._noise.normal(0, ROOM_NOISE, len(samples))), BLOCK):
            self._listener.feed(block)
            self.session.tick()


def asked_for(screen: Screen) -> list[str]:
    if shown := next((extra for extra in screen.extras if isinstance(extra, ShownMove)), None):
        return words_for(shown.table, shown.move)
    quoted, language = re.findall("“(.*)”", screen.title), load_language("en")
    return [name for name in FIRST_CONTROLS if [language.phrase(name)] == quoted and screen.name == "guide"]


def teach(sitting: Sitting, remarks: Iterator[bytes]) -> list[bytes]:
    """Up to the summary. It gives what the visitor said."""
    said: list[bytes] = []
    while (screen := sitting.view.screen) and sitting.utterances < MOST_PROMPTS:
        keys = [button.key for button in screen.buttons]
        if sitting.utterances >= REMARK_EVERY * (len(said) + 1) and "start" not in keys:
            said.append(next(remarks))
            sitting.hear(said[-1], "(the visitor)")
        elif meanings := asked_for(screen):
            sitting.say(*meanings)
        elif "sound twice" in screen.text:
            sitting.say("hello")
        elif "resume_teaching" in keys:
            sitting.press("resume_teaching")
        elif screen.name != "guide":
            sitting.say("undo")
        else:
            break
    return said


def is_in(remark: bytes, audio: bytes) -> bool:
    """By the loudest quarter of a second of the remark, since the room's noise has been added."""
    whole, stored = (np.frombuffer(one, np.int16).astype(float) for one in (remark, audio))
    start = max(0, int(np.abs(whole).argmax()) - RATE // 8)
    part = whole[start : start + RATE // 4]
    size = len(stored) + len(part)
    products = np.fft.irfft(np.fft.rfft(stored, size) * np.fft.rfft(part[::-1], size), size)
    energy = np.fft.irfft(np.fft.rfft(stored**2, size) * np.fft.rfft(np.ones(len(part)), size), size)
    return bool((products / np.sqrt((np.abs(energy) + 1e3) * (part @ part))).max() > 0.97)


def positions(rng: Random) -> list[tuple[Game, Move]]:
    """From games played at random: natural card moves that their two words tell from every other."""
    found = []
    for number in range(1000, 1040):
        game = numbered_game(Klondike(), number)
        for _ in range(90):
            table = game.table
            legal = [move for move in table.legal_moves() if move.card]
            moves = [move for move in legal if move_prior(table, move) == 1]
            if not moves and table.obstacle(DEAL):
                break
            move = rng.choice(moves or [DEAL])
            if moves and [words_for(table, one) for one in legal].count(words_for(table, move)) == 1:
                found.append((game, move))
            game = game.play(move)
    return rng.sample(found, len(found))


def play(sitting: Sitting, speaker: Speaker, rng: Random) -> Counter[str]:
    counts, pool = Counter[str](), positions(rng)

    def to_spare(position: tuple[Game, Move]) -> float:
        """Ranks are used up evenly and sparingly, so that the last moves can still be said."""
        words = words_for(position[0].table, position[1])
        if not all(map(speaker.left, words)):
            return -inf
        return -sum(1 / speaker.left(word) for word in words if word.startswith("rank"))

    for _ in range(CARD_MOVES):
        game, move = max(pool, key=to_spare)
        if to_spare((game, move)) == -inf:
            counts["unsaid"] += 1
            continue
        pool.remove((game, move))
        sitting.session.start(game)
        sitting.say(*words_for(game.table, move))
        view = sitting.view
        if view.game.moves != game.moves:
            counts["played" if view.game.moves == game.moves.plus(move) else "wrong"] += 1
            continue
        number = next((str(choice.number) for choice in view.choices if choice.move == move), None)
        counts["asked" if number else "missed"] += 1
        if number and speaker.left(number) > MOST_TRIES:
            sitting.insist(number, lambda view: not view.choices)
    return counts


def rest(sitting: Sitting) -> Result:
    if sitting.view.choices:
        sitting.insist("no", lambda view: not view.choices)
    before, moves = sitting.utterances, len(sitting.view.game.moves)
    undone: object = sitting.insist("undo", lambda view: len(view.game.moves) < moves)
    if not undone and sitting.insist("wake", lambda view: view.screen):
        sitting.press("take_back")
        undone = len(sitting.view.game.moves) < moves and "by the menu"
    if sitting.insist("wake", lambda view: view.screen):
        sitting.press("sleep")
    slept = sitting.view.asleep
    woke = slept and sitting.insist("wake", lambda view: not view.asleep)
    return {"undo": undone, "sleep": slept, "wake": woke, "utterances for those": sitting.utterances - before}


def simulate(
    hearing: Hearing,
    words: Path,
    strangers: Path,
    home: Path,
    seed: int = 0,
    log: Callable[[str], None] = str,
) -> Result:
    """`home` is the PATIENCE_HOME, and empty."""
    rng = Random(f"{words.stem} {seed}")
    speaker, lines = Speaker(words, rng), [line for line in lines_of(strangers) if "audio" in line]
    remarks = (
        read_audio(strangers.parent / line["audio"], line["start"], line["end"])
        for line in rng.sample(lines, len(lines))
    )
    first, left = Sitting(hearing, speaker, seed, log), home.with_name(home.name + "-killed")
    with first.session:
        said = teach(first, remarks)
        shutil.copytree(home, left)  # The disk as a kill would leave it. Closing saves more, which is lost.
    shutil.rmtree(home)
    left.rename(home)
    with read_profile("Player") as profile:
        stored = [profile.audio(key) or b"" for key in profile.lessons()]
    overheard = sum(any(is_in(remark, audio) for audio in stored) for remark in said)
    result: Result = {"person": words.stem, "utterances": first.utterances, "lessons stored": len(stored)}
    result |= {"remarks": len(said), "remarks stored": overheard}
    second = Sitting(hearing, speaker, seed + 1, log)
    with second.session:
        counts = play(second, speaker, rng)
        return (
            result
            | {key: counts[key] for key in ("played", "asked", "missed", "wrong", "unsaid")}
            | rest(second)
        )


@click.command(help=__doc__)
@click.argument("strangers", type=Path)
@click.argument("people", nargs=-1, required=True, type=Path)
@click.option("--seed", default=0, help="It chooses the words, the takes and the remarks.")
@click.option("--trace", is_flag=True, help="Print each utterance, and the game's answer.")
def main(strangers: Path, people: Sequence[Path], seed: int, trace: bool) -> None:
    hearing, rows = Hearing(find_model("en", None)), []
    for words in people:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["PATIENCE_HOME"] = str(home := Path(folder) / "home")
            try:
                rows.append(simulate(hearing, words, strangers, home, seed, click.echo if trace else str))
            except OutOfTakesError as error:
                rows.append({"person": words.stem, "ran out of takes for": str(error)})
    click.echo(tabulate(rows, "keys", "github"))


if __name__ == "__main__":
    main()

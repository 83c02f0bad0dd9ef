"""How the library's example, a bed, does on takes that it was not taught, and on talk to ignore.

    python -m benchmarks.device [--longer] [--live [--model DIR] [--pause SECONDS]]
        [--bystanders TALK.jsonl] [--cases FILE] [REPLAY.jsonl ...]

With no replay, the speakers are espeak-ng's. A replay must have a transcript for each recording. Its
speaker's four commonest words stand for head, feet, up and down, and their commonest lone word for stop.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple, TextIO
from unittest.mock import patch

import click
import numpy as np
import soxr
from tabulate import tabulate

from benchmarks.voices import espeak
from grammar_learner import gate
from grammar_learner.caution import Response
from grammar_learner.examples import Utterance
from grammar_learner.frames import Frame
from grammar_learner.interpreter import Interpreter, _candidates
from grammar_learner.sound.audio import RATE, Samples, read_audio, to_audio, to_samples
from grammar_learner.sound.features import mfccs
from patience_app.research.replay.script import Clip, ScriptedTurn, read_replay
from patience_app.speech.heard import Heard
from patience_app.speech.hearing import SOUND_ALONE, Hearing
from patience_app.speech.transcriber import Transcriber

PAUSE = 0.8  # Seconds of silence that end a command, as in the manual.
LONGEST_PAUSE = 2
TAUGHT, MOST_TESTED = 3, 6  # Takes of each command.
PARTS, WAYS, STOP = ("head", "feet"), ("up", "down"), Frame("stop")
VOICES = ("en-gb", "en-us+f3", "en-gb-scotland+m3", "en-029+f2", "nl", "es+f4")
LONGER = {
    "head": "pillow end",
    "feet": "footrest",
    "up": "higher",
    "down": "downwards",
    "stop": "stop moving",
}
TALK = ("good morning", "what time is it", "thank you", "is it raining", "no", "a cup of tea please", "hello")
NEAR = ("head ache", "cold feet", "sit down", "wake up", "my head hurts", "what's up", "shop")
COMMANDS, OWN_TALK, NEAR_TALK, OTHERS = (
    "Commands",
    "Own talk",
    "Own talk with a command's word",
    "Others' talk",
)


class Speaker(NamedTuple):
    takes: dict[Frame, list[Samples]]
    talk: dict[str, list[Samples]]


def take(voice: str, words: str, number: int) -> Samples:
    """Each number gives another pace, pitch, level and noise."""
    rng = Random(f"{voice} {words} {number}")
    sound, rate = espeak(voice)(words, rng.uniform(0.9, 1.4))
    sound = np.pad(soxr.resample(sound, rate * rng.uniform(0.96, 1.04), RATE), RATE // 4) * rng.uniform(
        0.4, 0.9
    )
    return (sound + np.random.default_rng(rng.getrandbits(32)).normal(0, 0.003, len(sound))).astype(
        np.float32
    )


def synthetic(voice: str, wording: dict[str, str]) -> Speaker:
    said = {Frame.of("move", part=part, way=way): f"{part} {way}" for part, way in product(PARTS, WAYS)}
    return Speaker(
        {
            frame: [
                take(voice, " ".join(wording.get(w, w) for w in words.split()), n)
                for n in range(TAUGHT + MOST_TESTED)
            ]
            for frame, words in (said | {STOP: "stop"}).items()
        },
        {
            OWN_TALK: [take(voice, words, 0) for words in TALK],
            NEAR_TALK: [take(voice, words, 0) for words in NEAR],
            OTHERS: [take(other, words, 0) for other in VOICES if other != voice for words in TALK[:3]],
        },
    )


def recordings(replay: Path) -> Iterator[tuple[list[str], Samples]]:
    for turn in read_replay(replay):
        if isinstance(turn, ScriptedTurn) and isinstance(clip := turn.said, Clip):
            yield (turn.transcript or "").split(), to_samples(read_audio(clip.path, clip.start, clip.end))


def halves(sound: Samples) -> tuple[Samples, Samples]:
    """Two words, parted at the quietest moment in the middle half of the speech."""
    step = RATE // 100
    power = np.convolve(
        (sound[: len(sound) // step * step].reshape(-1, step) ** 2).mean(1), np.ones(5), "same"
    )
    first, *_, last = np.flatnonzero(power > power.max() / 100)
    start, end = first + (last - first) // 4, last - (last - first) // 4
    cut = (start + power[start:end].argmin()) * step
    return sound[:cut], sound[cut:]


def recorded(replay: Path, others: list[Samples]) -> Speaker:
    """No take of a word is used twice."""
    said, words = list(recordings(replay)), defaultdict(list)
    for transcript, sound in said:
        if len(transcript) == 2:
            for word, half in zip(transcript, halves(sound), strict=True):
                words[word].append(half)
    [(stop, _)] = Counter(transcript[0] for transcript, _ in said if len(transcript) == 1).most_common(1)
    used = sorted(words.keys() - {stop}, key=lambda word: (-len(words[word]), word))[:4]
    takes = {
        Frame.of("move", part=part, way=way): [
            np.concatenate(pair) for pair in zip(words[used[i]][j::2], words[used[2 + j]][i::2], strict=False)
        ]
        for (i, part), (j, way) in product(enumerate(PARTS), enumerate(WAYS))
    }
    takes[STOP] = [sound for transcript, sound in said if transcript == [stop]]
    shared = [
        (sum(word in (*used, stop) for word in transcript), len(transcript), s) for transcript, s in said
    ]
    own = [sound for count, _, sound in shared if not count]
    near = [sound for count, length, sound in shared if count == 1 < length]
    return Speaker(takes, {OWN_TALK: own[:20], NEAR_TALK: near[:20], OTHERS: others})


def heard(sound: Samples) -> Utterance:
    return Utterance((), mfccs(to_audio(sound)))


def streamed(sound: Samples, transcriber: Transcriber) -> list[Utterance]:
    """The next stretch of a continuous recording: the take, in a quiet room."""
    room = np.pad(sound, (RATE, RATE * (LONGEST_PAUSE + 1)))
    room = room + np.random.default_rng(len(sound)).normal(0, 0.0003, len(room)).astype(np.float32)
    return [event.utterance for event in transcriber.feed(to_audio(room)) if isinstance(event, Heard)]


def outcomes(speaker: Speaker, transcriber: Transcriber | None = None) -> Iterator[tuple[str, str]]:
    takes = speaker.takes.items()
    bed = Interpreter.taught((heard(sound), frame) for frame, sounds in takes for sound in sounds[:TAUGHT])
    cases = [(COMMANDS, sound, frame) for frame, sounds in takes for sound in sounds[TAUGHT:][:MOST_TESTED]]
    for kind, sound, meant in [*cases, *((k, s, None) for k, sounds in speaker.talk.items() for s in sounds)]:
        verdicts = list(map(bed.decide, streamed(sound, transcriber) if transcriber else [heard(sound)]))
        if played := [verdict.frames[0] for verdict in verdicts if verdict.action is Response.PLAY]:
            yield kind, "Played right" if played == [meant] else "Played wrongly"
        else:
            yield kind, "Asked" if any(verdict.action is Response.ASK for verdict in verdicts) else "Ignored"


def gate_cases(
    name: str, bed: Interpreter, trials: Iterable[tuple[Utterance, Frame | None]]
) -> Iterator[str]:
    """For tools/fit_gate.py. The rivals come in the learner's order."""
    for said, meant in trials:
        with patch.object(gate, "chances", wraps=gate.chances) as weighed:
            bed.decide(said)
        if weighed.called:
            *rows, clues = weighed.call_args.args[0]
            chances = bed.learner.read(said, _candidates(bed.commands)).chances[: len(bed.commands)]
            frames = [bed.commands[n] for n in np.argsort(-chances, kind="stable")]
            case = {
                "source": f"bed-{name}, then takes",
                "kind": "card" if meant else "chatter",
                "other_voice": False,
            }
            right = [*(frame == meant for frame in frames), not meant, not meant]
            rivals = [row.tolist() for row in rows]
            yield json.dumps(case | {"rivals": rivals, "clues": clues._asdict(), "right": right}) + "\n"


def all_cases(speakers: Sequence[Speaker]) -> Iterator[str]:
    """Each speaker's, and some typed ones."""
    for n, (takes, talk) in enumerate(speakers):
        bed = Interpreter.taught((heard(one), frame) for frame, own in takes.items() for one in own[:TAUGHT])
        trials = [(heard(one), frame) for frame, own in takes.items() for one in own[TAUGHT:][:MOST_TESTED]]
        yield from gate_cases(
            str(n), bed, [*trials, *((heard(one), None) for own in talk.values() for one in own)]
        )
    for n, times in product(range(4), (1, 2, 5)):
        words = {word: LONGER[word] if (n >> (word in WAYS)) % 2 else word for word in LONGER}
        said = {f"{words[p]} {words[w]}": Frame.of("move", part=p, way=w) for p, w in product(PARTS, WAYS)}
        lessons = [(Utterance.typed(text), frame) for text, frame in (said | {words["stop"]: STOP}).items()]
        others = [(Utterance.typed(text), None) for text in (*TALK, *NEAR)]
        yield from gate_cases("typed", Interpreter.taught(lessons * times), [*lessons * 4, *others])


@click.command()
@click.option("--cases", type=click.File("a"), help="Add the gate's cases to this file, and print no table.")
@click.argument("replays", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--bystanders", type=click.Path(exists=True, path_type=Path), help="A replay of others' talk.")
@click.option("--longer", is_flag=True, help="Synthetic speakers use longer words.")
@click.option("--live", is_flag=True, help="Test on a continuous recording, which a Transcriber cuts up.")
@click.option("--model", type=click.Path(exists=True, path_type=Path), help="A Vosk model, for --live.")
@click.option(
    "--pause", type=click.FloatRange(0.1, LONGEST_PAUSE), default=PAUSE, help="What ends a command."
)
def main(
    replays: Sequence[Path],
    bystanders: Path | None,
    longer: bool,
    live: bool,
    model: Path | None,
    pause: float,
    cases: TextIO | None,
) -> None:
    hearing = Hearing(model) if model else SOUND_ALONE
    others = [sound for _, sound in recordings(bystanders)] if bystanders else []
    # Each speaker meets a share of the bystanders.
    speakers = [recorded(path, others[n :: len(replays)]) for n, path in enumerate(replays)]
    speakers = speakers or [synthetic(voice, LONGER if longer else {}) for voice in VOICES]
    if cases:
        cases.writelines(all_cases(speakers))
        return
    counts = Counter(
        one
        for speaker in speakers
        for one in outcomes(speaker, Transcriber(hearing, pause) if live else None)
    )
    heads = ["Played right", "Played wrongly", "Asked", "Ignored"]
    rows = [
        [kind, sum(counts[kind, head] for head in heads), *(counts[kind, head] for head in heads)]
        for kind in (COMMANDS, OWN_TALK, NEAR_TALK, OTHERS)
    ]
    print(tabulate(rows, ["Said", "Takes", *heads], "github"))


if __name__ == "__main__":
    main()

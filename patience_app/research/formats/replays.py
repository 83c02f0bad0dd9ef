"""A replay as a corpus: each command with its action frame, and the moves that were legal at the time."""

from collections.abc import Callable, Iterator
from functools import cache, reduce
from pathlib import Path

from grammar_learner.evaluation.corpus import Corpus, Item, Transcribed
from grammar_learner.examples import Example, Utterance, split_words
from patience_app.errors import PatienceError
from patience_app.game.game import Game
from patience_app.game.table import Table
from patience_app.language.frames import SCHEMA, TAGS, action_frame
from patience_app.research.replay.script import Clip, Script, ScriptedTurn, read_replay
from patience_app.speech.audio import check_audio, read_audio
from patience_app.speech.hearing import Hearing
from patience_app.storage.corrections import words_in
from patience_app.understanding.candidates import meanings_on


def replay_corpus(path: Path, hearing: Callable[[], Hearing], listen: bool = False) -> Corpus:
    """Audio is recognised if it has no transcript, or with `listen`. Only then is `hearing` called."""
    hearing, items = cache(hearing), []
    for table, turn in commands(read_replay(path)):
        assert turn.move
        text = turn.said if isinstance(turn.said, str) else None if listen else turn.transcript
        if text is None:
            assert isinstance(turn.said, Clip)
            check_clip(turn, path)
            utterance, tags = hearing().hear(read_audio(turn.said.path, turn.said.start, turn.said.end)), None
        else:
            utterance, tags = Utterance.typed(text), _tags(text, turn, path)
        meanings = meanings_on(table)
        example = Example(utterance, action_frame(table, turn.move), tags=tags)
        heard = words_in(" ".join(utterance.words))
        both = Transcribed(words_in(turn.transcript), heard) if text is None and turn.transcript else None
        items.append(Item(example, meanings.candidates[: meanings.legal], transcribed=both))
    return Corpus(path.name, items, SCHEMA)


def commands(script: Script) -> Iterator[tuple[Table, ScriptedTurn]]:
    """Only commands for one legal move, as in the paper's corpus."""
    for step in script:
        if isinstance(step, Game):
            table = step.table
        elif step.move:
            if step.said is not None and not step.further:
                yield table, step
            table = reduce(Table.play, step.moves, table)


def check_clip(turn: ScriptedTurn, path: Path) -> None:
    """Name the replay's line, if its sound file cannot be read or lacks that stretch."""
    try:
        if isinstance(turn.said, Clip):
            check_audio(turn.said.path, turn.said.start, turn.said.end)
    except PatienceError as error:
        raise PatienceError(f"{path}, line {turn.line}: {error}") from error


def _tags(text: str, turn: ScriptedTurn, path: Path) -> tuple[str, ...] | None:
    if not turn.tags:
        return None
    tags = tuple(tag.strip().upper() for tag in turn.tags)
    if unknown := set(tags) - set(TAGS):
        raise PatienceError(
            f"{path}, line {turn.line}: {min(unknown)[:20]!r} is not a tag. Use {', '.join(sorted(TAGS))}."
        )
    words = split_words(text)
    if len(tags) == len(words):
        return tags
    if len(tags) == len(text.split()):
        # Punctuation parts words too, so "left-hand" is two words with one tag.
        return tuple(tag for token, tag in zip(text.split(), tags, strict=True) for _ in split_words(token))
    raise PatienceError(
        f"{path}, line {turn.line}: there are {len(tags)} tags for {len(words)} words. Give one for each."
    )

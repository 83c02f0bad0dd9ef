"""Replays as an export and as a corpus. `research.replay.script` has the grammar of their lines."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, reduce
from pathlib import Path

from grammar_learner.evaluation.corpus import (
    Corpus,
    Item,
    Transcribed,
    check_lengths,
    frame_label,
)
from grammar_learner.examples import Example, Utterance, split_words
from patience_app.errors import PatienceError
from patience_app.game.cards import format_deck
from patience_app.game.catalogue import rules_of
from patience_app.game.game import Game
from patience_app.game.table import Table
from patience_app.language.frames import SCHEMA, TAGS, action_frame
from patience_app.research.formats import audiofolder, conll
from patience_app.research.formats.fields import (
    ExportedUtterance,
    described,
    transcript_words,
)
from patience_app.research.formats.files import (
    json_line,
    json_lines,
    open_wav,
    read_text,
    write_lines,
)
from patience_app.research.formats.table_text import table_text
from patience_app.research.replay.script import MOST_BYTES, Clip, Script, ScriptedTurn, read_replay
from patience_app.research.review.annotation import Annotation, By
from patience_app.research.review.collection import Collection
from patience_app.research.review.speakers import Speaker, Spoken
from patience_app.speech.audio import RATE, check_audio, read_audio
from patience_app.speech.hearing import Hearing
from patience_app.storage.corrections import words_in
from patience_app.text_files import files_named
from patience_app.understanding.candidates import legal_candidates

_UNPLAYED = "unplayed.conll"  # Beside the replays: the commands whose move is in no game.
# Playing the game through gives these.
_IN_THE_GAME = ("move", "action_frame", "oracle_frames", "table")


def write(collection: Collection, draft: Path, folder: Path) -> list[str]:
    """A replay for each speaker, with their utterances end to end in one WAV file beside it."""
    players = [speaker for speaker in collection.speakers if speaker.games]
    if not players:
        raise PatienceError("No move has been made yet, so there is no game to replay. Play first.")
    played: set[Spoken] = set()
    for speaker in players:
        said = [spoken for _, steps in speaker.games for spoken, _ in steps if spoken]
        cuts = _write_audio(said, draft / f"{speaker.id}.wav")
        write_lines(draft / f"{speaker.id}.jsonl", map(json_line, _lines(collection, speaker, cuts)))
        played.update(said)
    left_out = sum(len(speaker.spoken) for speaker in collection.speakers) - len(played)
    remarks = [f"Left out, as no part of a game as it stood: {left_out}."] if left_out else []
    # Without these, the folder would not score as the study does.
    if blocks := list(conll.command_lines(collection, without=played)):
        write_lines(draft / _UNPLAYED, (line for block in blocks for line in block))
        remarks.append(f"The commands among those, in {_UNPLAYED}: {len(blocks)}.")
    return remarks


def _write_audio(said: list[Spoken], path: Path) -> dict[Spoken, dict[str, object]]:
    cuts: dict[Spoken, dict[str, object]] = {}
    if clips := {spoken: spoken.audio for spoken in said if spoken.audio}:
        with open_wav(path) as wav:
            for spoken, audio in clips.items():
                start = wav.tell() / RATE
                wav.writeframes(audio())
                cuts[spoken] = {"audio": path.name, "start": start, "end": wav.tell() / RATE}
    return cuts


def _lines(
    collection: Collection, speaker: Speaker, cuts: dict[Spoken, dict[str, object]]
) -> Iterator[dict[str, object]]:
    for game, steps in speaker.games:
        named = {} if game.rules.name == rules_of().name else {"game": game.rules.name}
        yield {**named, "deck": format_deck(game.deck), "draw": game.rules.draw}
        for spoken, move in steps:
            meant = {"move": str(move) if move else None}
            if spoken is None:
                yield {**meant}
            else:
                annotation = collection.annotate(speaker, spoken)
                said = cuts.get(spoken, {"say": annotation.transcript})
                fields = described(collection, speaker, spoken, annotation).items()
                about = {key: value for key, value in fields if value and key not in _IN_THE_GAME}
                yield {**said, **meant, **about, **_answer_key(annotation, spoken in cuts)}


def _answer_key(annotation: Annotation, recorded: bool) -> dict[str, object]:
    """`transcript` and `tags` are taken for the truth, so the machine's guesses go under other names."""
    key: dict[str, object] = {}
    if recorded:
        key["heard"] = annotation.heard
        if annotation.transcript_by == By.PERSON:
            key["transcript"] = annotation.transcript
    return key | {"tags" if annotation.tags_by == By.PERSON else "proposed_tags": annotation.tags}


def files_in(folder: Path) -> list[Path]:
    return replays_in(folder) + files_named(folder, _UNPLAYED)


def replays_in(folder: Path) -> list[Path]:
    others = audiofolder.files_in(folder)
    return [path for path in files_named(folder, "*.jsonl") if path not in others]


def is_replay(path: Path) -> bool:
    return path.suffix.lower() == ".jsonl" or bool(re.match(r'\s*\{\s*"', read_text(path, MOST_BYTES)))


def is_exported(path: Path) -> bool:
    return '"tags_by"' in read_text(path, MOST_BYTES).lower()


def read(paths: Sequence[Path]) -> Iterator[ExportedUtterance]:
    for path in paths:
        yield from conll.read([path]) if path.name.lower() == _UNPLAYED else _exported(path)


def _exported(path: Path) -> Iterator[ExportedUtterance]:
    script, lines = read_replay(path), dict(json_lines(path))
    for table, turn in commands(script):
        assert turn.move
        fields = lines[turn.line]
        text = turn.said if isinstance(turn.said, str) else turn.transcript
        if text is None:
            text, fields["transcript_by"] = fields.get("heard", ""), "machine"
        elif turn.transcript is not None:
            fields["transcript_by"] = "person"
        fields |= {
            "speaker": fields.get("speaker") or path.stem,
            "order": fields.get("order") or str(turn.line),
            "tags_by": "person" if turn.tags else "machine",
            "action_frame": frame_label(action_frame(table, turn.move)),
            "table": table_text(table),
        }
        tags = turn.tags or fields.get("proposed_tags", "").split()
        yield ExportedUtterance(
            f"{path}, line {turn.line}", fields, transcript_words(text, fields.get("transcript_by", "")), tags
        )


def replay_corpus(path: Path, hearing: Callable[[], Hearing], listen: bool = False) -> Corpus:
    """Audio is recognised if it has no transcript, or with `listen`. Only then is `hearing` called."""
    hearing, items, turns = cache(hearing), [], list(commands(read_replay(path)))
    texts = [t.said if isinstance(t.said, str) else None if listen else t.transcript for _, t in turns]
    check_lengths(path.name, [len(split_words(text or "")) for text in texts])
    for (table, turn), text in zip(turns, texts, strict=True):
        assert turn.move
        if text is None:
            assert isinstance(turn.said, Clip)
            check_clip(turn, path)
            utterance, tags = hearing().hear(read_audio(turn.said.path, turn.said.start, turn.said.end)), None
        else:
            utterance, tags = Utterance.typed(text), _tags(text, turn, path)
        example = Example(utterance, action_frame(table, turn.move), tags=tags)
        heard = words_in(" ".join(utterance.words))
        both = Transcribed(words_in(turn.transcript), heard) if text is None and turn.transcript else None
        items.append(Item(example, legal_candidates(table), transcribed=both))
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

"""A replay for each speaker, with their utterances end to end in one WAV file beside it."""

from collections.abc import Iterator
from pathlib import Path

from patience_app.errors import PatienceError
from patience_app.game.cards import format_deck
from patience_app.game.catalogue import rules_of
from patience_app.research.formats.conll import conll_blocks
from patience_app.research.formats.exported import UNPLAYED
from patience_app.research.formats.writing import described, json_line, open_wav, write_lines
from patience_app.research.review.annotation import Annotation, By
from patience_app.research.review.collection import Collection
from patience_app.research.review.speakers import Speaker, Spoken
from patience_app.speech.audio import RATE

# Playing the game through gives these.
_IN_THE_GAME = ("move", "action_frame", "oracle_frames", "table")


def write_replay(collection: Collection, draft: Path, folder: Path) -> list[str]:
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
    if blocks := list(conll_blocks(collection, without=played)):
        write_lines(draft / UNPLAYED, (line for block in blocks for line in block))
        remarks.append(f"The commands among those, in {UNPLAYED}: {len(blocks)}.")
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

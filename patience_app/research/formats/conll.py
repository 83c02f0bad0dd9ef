"""CoNLL: comments, then a word and its tag on each line, then a blank line."""

from collections.abc import Container, Iterator
from pathlib import Path

from patience_app.errors import PatienceError
from patience_app.research.formats.writing import described, one_line, write_lines
from patience_app.research.review.collection import Collection
from patience_app.research.review.speakers import Spoken


def write_conll(collection: Collection, draft: Path, folder: Path) -> list[str]:
    blocks = list(conll_blocks(collection))
    if not blocks:
        raise PatienceError("No command has any words yet. Play, or transcribe some with `patience review`.")
    write_lines(draft / "commands.conll", (line for block in blocks for line in block))
    left_out = sum(len(speaker.spoken) for speaker in collection.speakers) - len(blocks)
    return [f"Left out, as talk, controls or wordless: {left_out}."] if left_out else []


def conll_blocks(collection: Collection, without: Container[Spoken] = ()) -> Iterator[list[str]]:
    for speaker in collection.speakers:
        for spoken in speaker.commands:
            annotation = collection.annotate(speaker, spoken)
            if annotation.words and spoken not in without:
                notes = {"goal": annotation.oracle[0].name, "text": annotation.transcript}
                notes |= described(collection, speaker, spoken, annotation)
                yield [
                    *(f"# {key} = {one_line(value)}" for key, value in notes.items() if value),
                    *(f"{word}\t{tag}" for word, tag in zip(annotation.words, annotation.tags, strict=True)),
                    "",
                ]

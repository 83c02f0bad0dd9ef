"""The PATCOR corpus of van de Loo et al., as its authors' loader describes it. No real file has been seen.

ppN/<stamp>.pjt/move_<n>_<stamp>_transcription.txt
ppN/<stamp>.pjt/move_<n>_<stamp>_framedescription.xml
"""

import re
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from grammar_learner.evaluation.corpus import Corpus, Item, check_size
from grammar_learner.examples import Example, Utterance
from grammar_learner.frames import Frame
from patience_app.errors import PatienceError
from patience_app.language.frames import DEALCARD, MOVECARD, SCHEMA
from patience_app.text_files import as_saved, files_named, read_bytes, read_text

_LIMIT = 100_000, "That is too large for one move, so remove it."  # Bytes in one file.
_FRAME, _WORDS = "framedescription.xml", "transcription.txt"
_SLOTS = {slot.name.replace("to_", "target_").replace("column", "fieldcol"): slot for slot in MOVECARD.slots}


def moves_in(folder: Path) -> list[Path]:
    """The frame of each."""
    return [path for within in ("", "*/") for path in files_named(folder, f"{within}*.pjt/move_*_{_FRAME}")]


def patcor_corpus(folder: Path) -> Corpus:
    """The whole corpus or one participant's folder. A move with no transcribed words is left out."""
    described = moves_in(folder)
    if not described:
        raise PatienceError(
            f"{folder} holds no export with commands in it, and no ppN/*.pjt/move_*_{_FRAME}. "
            "Give the PATCOR folder, one that `patience export` wrote, or a corpus that is a file."
        )
    check_size(str(folder), len(described))
    items = []
    for path in sorted(described, key=_spoken_order):
        transcription = as_saved(path.with_name(path.name[: -len(_FRAME)] + _WORDS))
        if transcription.exists() and (utterance := Utterance.typed(read_text(transcription, *_LIMIT))).words:
            items.append(Item(Example(utterance, _frame(path)), speaker=path.absolute().parents[1].name))
    return Corpus(folder.resolve().name, items, SCHEMA)


def _spoken_order(path: Path) -> list[int | str]:
    """Move 10 follows move 9."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"([0-9]+)", str(path).lower()))]


def _frame(path: Path) -> Frame:
    try:
        root = ElementTree.fromstring(read_bytes(path, *_LIMIT).lstrip())
    except DefusedXmlException as error:
        raise PatienceError(
            f"{path} declares XML entities, which are unsafe to read. Remove them."
        ) from error
    except (ParseError, LookupError, ValueError) as error:
        raise PatienceError(f"{path} is not sound XML ({error}). Mend it, or remove that move.") from error
    name = _fields(root).get("thisframe", DEALCARD.name)
    if name == DEALCARD.name:
        return Frame(name)
    data = root.find("{*}data")
    if name != MOVECARD.name or data is None:
        raise PatienceError(
            f"{path} holds neither a dealcard nor a movecard with its data. Remove that move."
        )
    fields = _fields(data)
    older = data.find("{*}target_fieldcolempty") is None
    if fields.get("target_suit") == "*" or (older and fields.get("target_fieldrowall") == "1"):
        fields |= {"target_fieldcolempty": "1", "target_suit": "", "target_value": ""}
    filled = {}
    for field, slot in _SLOTS.items():
        # No slot has the value 0, so it can only be a flag that is off.
        if (value := fields.get(field, "")) not in ("", "0"):
            if value not in slot.concept.values:
                allowed = ", ".join(slot.concept.values)
                raise PatienceError(f"{path}: {field} is {value[:20]!r}. Make it one of {allowed}, or empty.")
            filled[slot.name] = value
    return Frame.of(name, **filled)


def _fields(parent: Element) -> dict[str, str]:
    """The children that are not empty, without their namespace."""
    texts = {child.tag.rpartition("}")[2]: (child.text or "").strip().lower() for child in parent}
    return {name: text for name, text in texts.items() if text}

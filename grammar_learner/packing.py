"""A model as bytes: JSON and plain arrays in a zip, with nothing that runs when it is read."""

import io
import json
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np
import pycrfsuite

from grammar_learner.learner import Model
from grammar_learner.outline import Outline, sizes_and_tags
from grammar_learner.sound.model import Sounds
from grammar_learner.words.lexicon import WordCounts
from grammar_learner.words.sentence_model import Habits
from grammar_learner.words.word_order import OrderCounts

_SOUNDS = "sounds: "


def pack(model: Model, note: object = None) -> bytes:
    """The note is any JSON value that the caller wants back with the model."""
    arrays: dict[str, Any] = {"tagger": np.frombuffer(model.tagger or b"", np.uint8)}
    if model.sounds:
        arrays |= {_SOUNDS + name: array for name, array in model.sounds.arrays().items()}
    sources = {}
    for source, habits in model.habits.items():
        arrays |= {f"{source} said": habits.words.said, f"{source} fillers led": habits.words.led}
        arrays |= {f"{source} {part.name}": getattr(habits.order, part.name) for part in fields(OrderCounts)}
        sources[source] = {
            "words": habits.words.words,
            "phrases": {name: list(counts.items()) for name, counts in habits.phrases.items()},
            "trust": habits.trust,
            "overruled": habits.overruled,
        }
    index = {"wholes": model.wholes, "weights": model.weights, "sources": sources, "note": note}
    index["schema"] = model.outline
    packed = io.BytesIO()
    np.savez(packed, index=np.frombuffer(json.dumps(index).encode(), np.uint8), **arrays)
    return packed.getvalue()


def unpack(packed: bytes) -> tuple[Model, Any]:
    """The model and its note. Damaged bytes raise ValueError, before CRFsuite can crash on them."""
    try:
        with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
            index = json.loads(arrays["index"].tobytes())
            habits = {
                source: Habits(
                    WordCounts(
                        tuple(kept["words"]), arrays[f"{source} said"], arrays[f"{source} fillers led"]
                    ),
                    OrderCounts(*(arrays[f"{source} {part.name}"] for part in fields(OrderCounts))),
                    {
                        name: {tuple(words): n for words, n in counts}
                        for name, counts in kept["phrases"].items()
                    },
                    kept["trust"],
                    kept["overruled"],
                )
                for source, kept in index["sources"].items()
            }
            heard = {name.removeprefix(_SOUNDS): arrays[name] for name in arrays if name.startswith(_SOUNDS)}
            sounds = Sounds.from_arrays(heard) if heard else None
            tagger = arrays["tagger"].tobytes() or None
            outline = index.get("schema") or _outline_of_format_1(habits, tagger)
            model = Model(tuple(index["wholes"]), habits, tagger, index["weights"], sounds, outline)
            return model, index["note"]
    except Exception as error:  # The zip and array readers raise many kinds.
        raise ValueError("This is not a packed model. Train it again from the examples.") from error


def _outline_of_format_1(habits: Mapping[str, Habits], tagger: bytes | None) -> Outline:
    """It recorded no schema. The counts of every source have the same sizes."""
    one, tags = next(iter(habits.values()), None), []
    if tagger:
        crf = pycrfsuite.Tagger()
        with crf.open_inmemory(tagger):
            tags = crf.labels()
    sizes = (one.words.said.shape[1], one.words.led.shape[1], len(one.order.taken)) if one else ()
    return sizes_and_tags(sizes, tags)

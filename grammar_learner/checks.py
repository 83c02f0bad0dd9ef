"""Mistakes in what a caller passes, named before they turn into an error about an array."""

from collections.abc import Sequence

import numpy as np

from grammar_learner.examples import Example, Utterance
from grammar_learner.frames import Frame, Schema
from grammar_learner.ranking import Candidate


def check_utterance(utterance: Utterance) -> None:
    _check_type(
        utterance, Utterance, "Make one with Utterance.typed(text) or sound.features.utterance_in(path)."
    )
    if any(isinstance(guess.words, str | list) for guess in utterance.hypotheses):
        raise TypeError("A Hypothesis takes a tuple of words. Make one with split_words(text).")
    if utterance.sound is not None and np.ndim(utterance.sound) != 2:
        raise ValueError("An utterance's sound is cepstra, a row for each 10 ms. Use sound.features.mfccs.")


def check_candidates(schema: Schema, candidates: Sequence[Candidate]) -> None:
    if not len(candidates):
        raise ValueError(
            "There are no candidates. Give a Candidate for each frame that may be meant, or use tag()."
        )
    slotted = _slotted(schema)
    for candidate in candidates:
        _check_type(candidate, Candidate, "Wrap each frame, as in Candidate(frame, prior=0.1).")
        _check_frame(candidate.frame, slotted)
        if not 0 < candidate.prior <= 1:
            raise ValueError(
                f"The prior of {candidate.frame} is {candidate.prior}. Make it above 0 and at most 1."
            )
        if candidate.defers_to is not None and not 0 <= candidate.defers_to < len(candidates):
            raise ValueError(
                f"{candidate.frame} defers to position {candidate.defers_to}, where there is no candidate."
            )
    if (total := sum(one.prior for one in candidates if one.defers_to is None)) > 1 + 1e-6:
        raise ValueError(
            f"The priors sum to {total:.3g}. Keep the sum under 1: the rest is the chance of talk."
        )


def check_examples(schema: Schema, examples: Sequence[Example]) -> None:
    slotted = _slotted(schema)
    for example in examples:
        _check_type(example, Example, "Pair each utterance with its frame, as in Example(utterance, frame).")
        check_utterance(example.utterance)
        _check_frame(example.frame, slotted)


def _slotted(schema: Schema) -> set[str]:
    return {kind.name for kind in schema.types if kind.slots}


def _check_frame(frame: Frame, slotted: set[str]) -> None:
    _check_type(frame, Frame, 'Make one with Frame.of("lamp", state="on").')
    if frame.filled and frame.name not in slotted:
        raise ValueError(
            f"The schema has no frame type {frame.name!r} with slots. Add it, or correct the frame."
        )


def _check_type(given: object, wanted: type, remedy: str) -> None:
    if not isinstance(given, wanted):
        raise TypeError(f"Expected {wanted.__name__}, but got {type(given).__name__}. {remedy}")

"""What is left of a command when its speaker corrects it: "on the six, no, the seven"."""

from collections.abc import Callable, Collection
from dataclasses import replace

from grammar_learner.examples import Hypothesis, Utterance, Words
from grammar_learner.frames import OUTSIDE
from patience_app.understanding.completeness import is_finished, is_understood, is_whole, phrase_of
from patience_app.understanding.decision import Action, Decision

Glance = Callable[[Utterance], Decision]


def as_corrected(utterance: Utterance, markers: Collection[Words], glance: Glance) -> Utterance | None:
    """The command as finally meant, or None if it was called off. `markers` are such as "no" and "sorry".

    Anything else comes back as it is, including a restart in mid-command, which the learner reads unaided.
    """
    guesses = (guess for source in utterance.sources if (guess := utterance.best(source)))
    cuts = [cut for guess in guesses if (cut := _cut(guess, markers))]
    if not cuts:
        return utterance
    heads, rests = (Utterance(part) for part in zip(*cuts, strict=True))
    first, then = glance(heads), glance(rests)
    if not is_understood(first):
        return utterance
    if is_whole(then):
        return rests
    if not (is_whole(first) or is_finished(first)) and rests.words:
        return utterance

    mended = [rests] if is_finished(then) and then.action is Action.EXECUTE else []
    mended += _splices(cuts, glance)
    playable = {d.moves: each for each in reversed(mended) if (d := glance(each)).action is Action.EXECUTE}
    # A correction changes something, and the learner would forgive the stray words of a splice that does not.
    stale = first.moves if first.action is Action.EXECUTE else None
    repeated = playable.pop(stale, None) if stale else None
    if playable:
        return next(iter(playable.values())) if len(playable) == 1 else None
    if repeated and is_understood(then) and len(rests.words) > 1:
        return repeated
    for each in mended:
        if is_understood(decision := glance(each)) and decision.moves[:1] != stale:
            return each
    # The restricted recogniser may make up a "no", so that alone calls nothing off.
    return utterance if heads.sources[0] != utterance.sources[0] else None


def _cut(guess: Hypothesis, markers: Collection[Words]) -> tuple[Hypothesis, Hypothesis] | None:
    """The words before the first marker, and those after the last."""
    words = guess.words
    found = [(i, i + len(m)) for i in range(1, len(words)) for m in markers if words[i : i + len(m)] == m]
    if not found:
        return None
    head, rest = words[: found[0][0]], words[max(end for _, end in found) :]
    return Hypothesis(head, guess.source), Hypothesis(rest, guess.source)


def _splices(cuts: list[tuple[Hypothesis, Hypothesis]], glance: Glance) -> list[Utterance]:
    """The rest in place of the card or of its place, or a lone word in place of one slot. Latest first."""
    spliced: dict[str, list[Hypothesis]] = {}
    new_words: dict[str, slice] = {}
    for head, rest in cuts:
        tagged = [(i, tag) for i, tag in enumerate(glance(Utterance((head,))).tags) if tag != OUTSIDE]
        spans: dict[str, list[int]] = {}
        for i, tag in reversed(tagged if rest.words else []):
            if len(rest.words) == 1:
                spans.setdefault(tag, [i])
            if phrase := phrase_of(tag):
                spans.setdefault(phrase, []).append(i)
        for part, places in spans.items():
            words = head.words[: min(places)] + rest.words + head.words[max(places) + 1 :]
            spliced.setdefault(part, []).append(replace(head, words=words))
            new_words.setdefault(part, slice(min(places), min(places) + len(rest.words)))
    # "No, wait" names nothing, and so replaces nothing.
    return [
        utterance
        for part, guesses in spliced.items()
        if any(map(phrase_of, glance(utterance := Utterance(tuple(guesses))).tags[new_words[part]]))
    ]

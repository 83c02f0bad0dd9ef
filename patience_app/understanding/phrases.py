"""Find the control, answer or question that a whole command asks for, in the language pack's words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from grammar_learner.examples import RESTRICTED, TYPED, UNKNOWN, Utterance, Words, split_words
from patience_app.language.controls import ANSWERS_BY_DESCRIPTION, MOVE_PHRASES, QUESTIONS, REGRET
from patience_app.language.frames import COLUMN, EMPTY_COLUMN, PILE, SUIT, VALUE
from patience_app.language.phrasebook import CARD, COUNT, PLACE, Marker, Match, is_only
from patience_app.teaching.tutor import Tutor
from patience_app.understanding.commands import Command

# The controls that can be spoken just now: each one's name, and the phrases that ask for it.
Controls = Mapping[str, Sequence[str]]

OWN_REPEATS = 3  # A player's own word said twice may be their way of saying it once.

_words = lru_cache(maxsize=1024)(split_words)


@dataclass(frozen=True)
class Offer:
    """What can be asked for just now."""

    controls: tuple[tuple[str, tuple[str, ...]], ...] = ()
    moves: bool = True  # The player is at the table.
    answers: bool = False  # Numbered moves are on show.
    labels_only: bool = False  # Any other words may be a lesson, as at a prompt of the guided session.

    @classmethod
    def of(cls, controls: Controls, **kinds: bool) -> "Offer":
        return cls(tuple((name, tuple(phrases)) for name, phrases in controls.items()), **kinds)

    @property
    def names(self) -> list[str]:
        """In order of precedence."""
        controls = [name for name, _ in self.controls]
        answers = [*ANSWERS_BY_DESCRIPTION] if self.answers else []
        return [*controls, *answers, *([REGRET, *MOVE_PHRASES, *QUESTIONS] if self.moves else [])]

    def may_go_on(self, words: Words) -> bool:
        """As "yes" may, where a button is "yes, close Patience"."""
        buttons = (_words(phrases[0]) for _, phrases in self.controls if phrases)
        return not self.moves and any(words == label[: len(words)] != label for label in buttons)


MOVES_ONLY = Offer()


def find_phrase(tutor: Tutor, utterance: Utterance, offer: Offer) -> Command | None:
    """The restricted recogniser hears phrases in any talk, so the open one has to bear it out."""
    find = partial(_find, tutor, utterance, offer)
    clear = tutor.vocabulary.is_clear(utterance)
    transcript, restricted = find(utterance.words, clear), utterance.best(RESTRICTED)
    if restricted is None or set(restricted.words) <= {UNKNOWN}:
        return transcript
    expected = find(restricted.words, clear)
    if transcript and expected and transcript.kind == expected.kind:
        return transcript

    def asked_for(by_restricted: bool) -> set[str]:
        guesses = (guess for guess in utterance.hypotheses if (guess.source == RESTRICTED) == by_restricted)
        return {other.kind for guess in guesses if (other := find(guess.words, clear))}

    # A number is never taken on the restricted recogniser's word, and a repeat only if the length fits.
    times = _repeated(restricted.words)[1] if len(utterance.words) == len(restricted.words) else 1
    if (
        expected
        and expected.times + expected.cards == times
        and expected.kind in asked_for(by_restricted=False)
    ):
        # It may be torn between two, such as "raise last digit" and "erase last digit".
        return replace(expected, inferred=True) if asked_for(by_restricted=True) == {expected.kind} else None
    if not transcript or len(utterance.words) > 1 or transcript.kind == REGRET:
        return transcript
    # One word is easily misheard, as "stuck" is for "stock". Both recognisers may have had the other.
    rivalled = sum(guess.words == restricted.words for guess in utterance.hypotheses) > 1
    return transcript if not rivalled and transcript.kind in asked_for(by_restricted=True) else None


def _find(tutor: Tutor, utterance: Utterance, offer: Offer, words: Words, clear: bool) -> Command | None:
    vocabulary, book = tutor.vocabulary, tutor.vocabulary.phrasebook
    padded = vocabulary.padded(words)
    bare = tuple(word for i, word in enumerate(words) if i not in padded)
    # With padding between them, two of a phrase are a false start.
    inner = [i for i in range(len(words)) if i not in padded]
    once, times = _repeated(bare) if inner and inner[-1] - inner[0] < len(inner) else (bare, 1)
    for name, phrases in offer.controls:
        labels = set(map(_words, phrases)) - {()}
        if bare in labels or any(is_only(label, words, padded) for label in labels):
            return Command(name, utterance, (), (), is_label=words in labels and not offer.may_go_on(words))
        if once in labels:
            return Command(name, utterance, (), (), times=times)
    if offer.moves and times >= OWN_REPEATS and once in vocabulary.deal_phrases:
        return Command("deal", utterance, (), (), times=times)
    if offer.labels_only or not clear:
        return None
    names = [name for name in offer.names if tutor.starter.phrases or name not in MOVE_PHRASES]
    fills = partial(_fills, tutor, utterance)
    match = book.match(once, (), names, fills) if times > 1 else None
    match, times = (match, times) if match else (book.match(words, padded, names, fills), 1)
    corrects = any(Marker.REPAIR in span.kinds for span in vocabulary.spans(words))
    return match and _filled(
        tutor, Command(match.name, utterance, (), (), times=times, follows=not corrects), match
    )


def _repeated(words: Words) -> tuple[Words, int]:
    """The shortest phrase that the words repeat, and how often."""
    size = next(n for n in range(1, len(words) + 1) if words[:n] * (len(words) // n) == words)
    return words[:size], len(words) // size


def _fills(tutor: Tutor, utterance: Utterance, blank: str, words: Words) -> bool:
    if blank == COUNT:
        return len(words) == 1 and words[0] in tutor.vocabulary.phrasebook.counts
    concepts = [_concepts_of(tutor, utterance, word) for word in words]
    if blank == CARD:
        return all(found & {VALUE.name, SUIT.name} for found in concepts)
    places = {COLUMN.name, PILE.name, EMPTY_COLUMN.name} if blank == PLACE else {COLUMN.name}
    # A bare number is a rank before it is a column.
    return all(found & places for found in concepts) and not all(VALUE.name in found for found in concepts)


def _concepts_of(tutor: Tutor, utterance: Utterance, word: str) -> frozenset[str]:
    return tutor.learner.speaker(utterance.sources[0] if utterance.sources else TYPED).concepts_of(word)


def _filled(tutor: Tutor, command: Command, match: Match) -> Command | None:
    """With the count or the values that its blank names. None if those are not plain."""
    if not match.blank:
        return command
    if command.kind not in (*QUESTIONS, *ANSWERS_BY_DESCRIPTION):
        count = tutor.vocabulary.phrasebook.counts[match.blank[0]]
        return replace(command, cards=count) if command.kind == "deal" else replace(command, times=count)
    speaker = tutor.learner.speaker(command.utterance.sources[0])
    card = _fills(tutor, command.utterance, CARD, match.blank)
    slots = {
        concept.name: speaker.values_named(said, concept)
        for concept in ((VALUE, SUIT) if card else (COLUMN, PILE, EMPTY_COLUMN))
        if (said := tuple(word for word in match.blank if concept.name in speaker.concepts_of(word)))
    }
    if len(column := slots.pop(COLUMN.name, frozenset())) == 1:
        slots = {COLUMN.name: column}
    return (
        replace(command, slots=slots)
        if slots and (command.kind != "tell_column" or COLUMN.name in slots)
        else None
    )

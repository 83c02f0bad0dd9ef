"""Which words are this player's, and what is left of the language's markers once they are."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from grammar_learner.examples import RESTRICTED, TYPED, UNKNOWN, Hypothesis, Origin, Utterance, Words
from grammar_learner.frames import Frame
from grammar_learner.learner import Learner
from grammar_learner.numbering import WHOLE
from patience_app.language.frames import DEALCARD, MOVECARD, control_name
from patience_app.language.phrasebook import Marker, Phrasebook, Span, find_markers, find_phrases
from patience_app.teaching.lessons import Lessons, words_of

HEARD_WELL = 0.8  # The share of a player's words that both recognisers hear. Below it, they are guessing.
BENEFIT_OF_DOUBT = 8  # Words. One misheard command does not make a voice unclear.
FEW_IN_DOUBT = 6  # Lessons. A player's own commands bear each other out before there are more.
PER_ANSWER = 4  # And this many for each card move that they have stood by, which talk never brings.
ALWAYS = 4  # Uses of a word that were all alike.
SAME_LANGUAGE = 0.5  # How far the starter has turned out to be the player's.
_AGAINST_A_MOVE = {Marker.MUSING, Marker.CALL_OFF}
_OWN_MARKERS = {"no": {Marker.REPAIR, Marker.CALL_OFF}, "cancel": {Marker.CALL_OFF}}


class Bare(NamedTuple):
    """A move's words as the tagger is given them: without padding, and with the usual names for places."""

    utterance: Utterance
    origins: tuple[int, ...]  # For each word, its place among the words that were said.


def padding_in(spans: list[Span]) -> set[int]:
    return {i for start, end, kinds in spans if Marker.PADDING in kinds for i in range(start, end)}


class Vocabulary:
    def __init__(self, learner: Learner, lessons: Lessons, phrasebook: Phrasebook) -> None:
        self.phrasebook, self._learner, self._lessons = phrasebook, learner, lessons
        self._examples = lessons.examples
        self._expected = set(learner.prior.words.words)
        self.own = words_of(example.utterance for example in self._examples)
        self._places = {word for other in phrasebook.same_as for word in other} - phrasebook.small_words
        self.known = self.own | self._expected
        # While most card moves that were shown stay in doubt, what they taught may be other people's talk.
        answered = [e for e in self._examples if e.origin is not Origin.SHOWN]
        in_doubt = sum(bool(lesson.example.frame.filled) for lesson in lessons.doubtful)
        self.amid_talk = in_doubt > max(
            FEW_IN_DOUBT, PER_ANSWER * sum(bool(e.frame.filled) for e in answered)
        )
        self._trusted = answered if self.amid_talk else self._examples

    def is_clear(self, utterance: Utterance) -> bool:
        """Whether each word of the transcript can be taken at its face."""
        return utterance.sources[:1] == (TYPED,) or self.heard_well

    def spans(self, words: Words) -> list[Span]:
        """A marker gives way where the player has made its word a name, such as "love" for hearts."""
        spans = find_markers(words, self._markers)
        return [
            span for span in spans if span.end > span.start + 1 or words[span.start] not in self._own_names
        ]

    def respelled(self, utterance: Utterance) -> Utterance:
        """A recogniser cannot tell "two" from "to", but the words beside it often can."""

        def respell(guess: Hypothesis) -> Hypothesis:
            words = list(guess.words)
            for start, end, meant in find_phrases(guess.words, self.phrasebook.heard_as):
                words[start:end] = meant
            return replace(guess, words=tuple(words))

        guesses = tuple(map(respell, utterance.hypotheses))
        changed = guesses != utterance.hypotheses and self.is_clear(utterance)
        return replace(utterance, hypotheses=guesses) if changed else utterance

    def bare(self, utterance: Utterance) -> Bare:
        if not self.is_clear(utterance) or not utterance.hypotheses:
            return Bare(utterance, tuple(range(len(utterance.words))))
        first = self._bare(utterance.hypotheses[0], ())
        # Another guess may have only part of some padding, or the mark for a word that it lacks.
        dropped = {UNKNOWN, *utterance.words} - {utterance.words[place] for place, _ in first} - self._places
        kept = [
            self._bare(guess, dropped if n else ()) or list(enumerate(guess.words))
            for n, guess in enumerate(utterance.hypotheses)
        ]
        guesses = (
            replace(g, words=tuple(w for _, w in words))
            for g, words in zip(utterance.hypotheses, kept, strict=True)
        )
        return Bare(replace(utterance, hypotheses=tuple(guesses)), tuple(place for place, _ in kept[0]))

    def _bare(self, guess: Hypothesis, dropped: Collection[str]) -> list[tuple[int, str]]:
        known, padded = self._learner.speaker(guess.source).counts.index, self.padded(guess.words)
        # The learner would take a small word that it has never met for the name of something.
        kept: dict[int, Words] = {
            i: (word,)
            for i, word in enumerate(guess.words)
            if i not in padded
            and word not in dropped
            and (word in known or word not in self.phrasebook.move_words or not self._expected)
        }
        for start, end, usual in find_phrases(guess.words, self.phrasebook.same_as if self._expected else {}):
            kept |= dict.fromkeys(range(start, end), ()) | {end - 1: usual}
        return [(i, word) for i in sorted(kept) for word in kept[i]]

    def padded(self, words: Words) -> set[int]:
        """The places of the words that add nothing."""
        return padding_in(self.spans(words))

    def speaks_the_language(self, source: str) -> bool:
        """Whether the player keeps to the pack's words, so that a new one is no name for a card."""
        return bool(self._expected) and self._learner.speaker(source).habits.trust > SAME_LANGUAGE

    def is_trusted(self, words: Words) -> bool:
        """Whether the words can be acted on without what may have been learned from talk."""
        return not self.amid_talk or self._trusted_words.issuperset(words)

    def belongs_elsewhere(self, word: str, frame: Frame) -> bool:
        """Such as "harvest", said whenever a card went up. If all were aces, it may pass for "ace" too."""
        if word in self._expected:
            return False
        moves = [example for example in self._examples if example.frame.filled]
        uses = [word in example.utterance.words for example in moves]
        places = (slot.name for slot in MOVECARD.slots if slot.marked and slot.name not in frame.slots)
        return sum(uses) >= ALWAYS and any(
            uses == [place in e.frame.slots for e in moves] for place in places
        )

    def is_familiar(self, word: str) -> bool:
        """Whether the pack or a sure lesson has it in a move."""
        return word in self.known or word in self._places or self.is_filler(word)

    def is_filler(self, word: str) -> bool:
        """Whether it may stand in a move and name nothing."""
        return word in self._fillers

    @cached_property
    def deal_phrases(self) -> set[Words]:
        deals = (e.utterance for e in self._examples if e.frame.name == DEALCARD.name)
        return {guess.words for said in deals for source in said.sources if (guess := said.best(source))}

    @cached_property
    def _trusted_words(self) -> set[str]:
        return self._expected | words_of(example.utterance for example in self._trusted)

    @cached_property
    def _own_names(self) -> set[str]:
        singles = {words[0] for words in self._markers if len(words) == 1} - self._expected
        speakers = [self._learner.speaker(source) for source in self._learner.model.habits]
        return {word for word in singles for one in speakers if one.concepts_of(word) - {WHOLE}}

    @cached_property
    def heard_well(self) -> bool:
        heard = [
            (e.utterance.words, guess.words) for e in self._trusted if (guess := e.utterance.best(RESTRICTED))
        ]
        # The restricted recogniser is not given most of the pack's wording, so its silence says nothing.
        book = self.phrasebook
        wording = {*book.move_words, *self._places, *(word for phrase in book.markers for word in phrase)}
        unoffered = wording - self._expected
        agreed = [word in expected for words, expected in heard for word in words if word not in unoffered]
        return (sum(agreed) + BENEFIT_OF_DOUBT) / (len(agreed) + BENEFIT_OF_DOUBT) > HEARD_WELL

    @cached_property
    def _markers(self) -> dict[Words, frozenset[Marker]]:
        """A word such as "keep" stops no move once the player has twice said that it is part of one."""
        markers = dict(self.phrasebook.markers)
        confirmed, misheard = Counter[Words](), set[Words]()
        for example in self._examples:
            words = example.utterance.words
            if kinds := _OWN_MARKERS.get(control_name(example.frame) or ""):
                markers.setdefault(words, frozenset(kinds))
            elif not self.is_clear(example.utterance):
                misheard.update(
                    words[start:end] for start, end, _ in find_markers(words, self.phrasebook.markers)
                )
            elif example.origin != Origin.SHOWN and example.frame.filled:
                for start, end, marked in find_markers(words, self.phrasebook.markers):
                    if Marker.MUSING in marked or (Marker.CALL_OFF in marked and end == len(words)):
                        confirmed[words[start:end]] += 1
        markers |= {phrase: markers[phrase] - _AGAINST_A_MOVE for phrase, n in confirmed.items() if n > 1}
        own = misheard | self._habitual()
        markers = {phrase: kinds for phrase, kinds in markers.items() if phrase and phrase not in own}
        return {(word,): frozenset({Marker.MUSING}) for word in self._lessons.turned_down} | markers

    def _habitual(self) -> set[Words]:
        """Nobody corrects most commands, so such a marker is their own word, as "no" is in Japanese."""
        examples = (*self._examples, *(lesson.example for lesson in self._lessons.doubtful))
        moves = [example.utterance.words for example in examples if example.frame.filled]
        uses = Counter(
            phrase
            for words in moves
            for phrase in {
                words[start:end]
                for start, end, kinds in find_markers(words, self.phrasebook.markers)
                if Marker.REPAIR in kinds
            }
        )
        return {phrase for phrase, n in uses.items() if n > max(1, len(moves) / 2)}

    @cached_property
    def _fillers(self) -> set[str]:
        fillers = {*self.phrasebook.small_words, *self.phrasebook.move_words}
        for example in self._examples:
            if example.frame.filled:
                padded = self.padded(words := example.utterance.words)
                fillers.update(word for i, word in enumerate(words) if i not in padded)
        return fillers

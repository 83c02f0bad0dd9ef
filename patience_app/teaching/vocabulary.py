"""A player's own words, put into the starter's, so that they work in every sentence shape that it knows."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from grammar_learner.examples import (
    RESTRICTED,
    TYPED,
    UNKNOWN,
    Example,
    Hypothesis,
    Origin,
    Utterance,
    Words,
    split_words,
)
from grammar_learner.frames import ANY, Frame
from grammar_learner.language.model import StarterModel
from grammar_learner.learner import Learner
from grammar_learner.sound.takes import Takes
from patience_app.language import acts
from patience_app.language.frames import COLUMN, DEALCARD, MOVECARD, VALUE, control_name, family
from patience_app.language.orders import Layout, Order, orders_in
from patience_app.language.pack import Language
from patience_app.speech.heard import OPEN, disagreement
from patience_app.teaching.lessons import Lessons, words_of

SETTLED, MOSTLY = 1.8, 0.75  # A word's uses for one thing, and their share of all its uses.
LATEST = 24  # The lessons by which the starter's fit is judged.
BENEFIT_OF_DOUBT = 1.5  # Lessons. One misheard command does not make the starter a bad fit.
FITS, HEARD_ALIKE = 0.5, 0.1
STRAY_DEAL = 0.01  # The tagger may take any unknown word for a deal, since a deal has no slots to check.
ALWAYS = 4  # Uses of a word that were all alike.
FEW_IN_DOUBT = 6  # Lessons. A player's own commands bear each other out before there are more.
PER_ANSWER = 4  # And this many for each card move that they have stood by, which talk never brings.


class Respelled(NamedTuple):
    words: Words
    origins: tuple[int, ...]  # For each, the place of the word that was said.
    taught: frozenset[int]  # The places of those whose meaning the player has taught.


def _each_way(taggings: Mapping[tuple[str, ...], float]) -> Iterator[tuple[tuple[str, ...], float]]:
    for tags, chance in taggings.items():
        ways = {tuple(acts.EITHER.get(tag, (tag, tag))[way] for tag in tags) for way in (0, 1)}
        yield from ((way, chance / len(ways)) for way in sorted(ways))


class Vocabulary:
    def __init__(
        self, learner: Learner, lessons: Lessons, language: Language, model: StarterModel | None
    ) -> None:
        self._learner, self._language, self.model = learner, language, model
        self._examples, self._names = lessons.examples, dict[str, dict[str, Words]]()
        self._moves = [example for example in self._examples if example.frame.filled]
        self._in_doubt = [lesson.example for lesson in lessons.doubtful if lesson.example.frame.filled]
        self._expected = set(learner.prior.words.words)
        self.blank = not self._expected
        self.own = words_of(example.utterance for example in self._examples)
        self.deals = {one.utterance.words for one in self._examples if one.frame.name == DEALCARD.name}
        usual = map(split_words, language.starter.phrases.get(DEALCARD.name, ()))
        self.deals |= {words for words in usual if len(words) > 1}  # Any one word may be misheard talk.
        self._doubted = words_of(example.utterance for example in self._in_doubt)
        self.known = self.own | self._expected
        # While most card moves that were shown stay in doubt, what they taught may be other people's talk.
        answered = [example for example in self._examples if example.origin is not Origin.SHOWN]
        stood_by = sum(bool(example.frame.filled) for example in answered)
        self.amid_talk = len(self._in_doubt) > max(FEW_IN_DOUBT, PER_ANSWER * stood_by)
        self._answered, self._ambiguous = answered, lessons.ambiguous

    @cached_property
    def takes(self) -> Takes:
        return Takes(self._examples)

    def familiar(self, word: str) -> float:
        """How far the player's learner has met it. In card moves that are still in doubt, it counts half."""
        return 1.0 if word in (self.own if self.model else self.known) else 0.5 * (word in self._doubted)

    def is_trusted(self, words: Words) -> bool:
        """Whether the words can be acted on without what may have been learned from talk."""
        if not self.amid_talk:
            return True
        return (self._expected | words_of(example.utterance for example in self._answered)).issuperset(words)

    @cached_property
    def fit(self) -> float:
        """The share of the player's card moves that the starter's tagger can read right."""
        return self._mean_of(lambda chance: chance > 0)

    @cached_property
    def surety(self) -> float:
        """The mean chance that it gives to the right reading. It is low for a word order of their own."""
        return self._mean_of(lambda chance: chance)

    def _mean_of(self, value: Callable[[float], float]) -> float:
        if self.model is None:
            return 0.0
        right = sum(weight * value(chance) for weight, chance in self._judged)
        total = sum(weight for weight, _ in self._judged)
        return (right + BENEFIT_OF_DOUBT * (not self.blank)) / (total + BENEFIT_OF_DOUBT)

    @cached_property
    def _judged(self) -> list[tuple[float, float]]:
        judged = [(1.0, one) for one in self._moves[-LATEST:]]
        judged += [(0.5, one) for one in self._in_doubt[-FEW_IN_DOUBT:]]
        return [(weight, self._chance_right(one)) for weight, one in judged]

    @property
    def speaks_the_language(self) -> bool:
        return self.fit > FITS

    @property
    def expects_everyday_wording(self) -> bool:
        """To a recogniser that is guessing, each further word is one more way to go wrong."""
        return self.speaks_the_language and not self.blank

    @property
    def heard_well(self) -> bool:
        """A blank profile's words tell nothing of the starter's fit, so it goes by the recognisers."""
        if not self.blank:
            return self.speaks_the_language
        return fmean([disagreement(example.utterance) for example in self._examples] + [0] * 3) < FITS

    def belongs_elsewhere(self, words: Words, frame: Frame) -> bool:
        """Such as "harvest", said whenever a card went up. If all were aces, it passes for "ace" too."""
        places = [slot.name for slot in MOVECARD.slots if slot.marked and slot.name not in frame.slots]
        lacking = [[place in example.frame.slots for example in self._moves] for place in places]
        uses = ([word in one.utterance.words for one in self._moves] for word in set(words) - self._expected)
        return any(sum(own) >= ALWAYS and own in lacking for own in uses)

    def is_clear(self, utterance: Utterance) -> bool:
        """Whether the transcript has the words that were said, rather than guesses at their sound."""
        return utterance.sources[:1] == (TYPED,) or self.speaks_the_language

    def respelled(self, guess: Hypothesis, controls: Collection[str] = (), moves: bool = True) -> Respelled:
        """An own phrase counts only while what it asks for is on offer."""
        phrases = {
            said: meant
            for said, (control, meant) in self._phrases.items()
            if (control in controls if control else moves)
        }
        return self._respell(guess, phrases, self._harmless if moves else (), moves)

    def orders(
        self, said: Respelled, layout: Layout
    ) -> Iterator[tuple[tuple[str, ...], float, list[Order] | None]]:
        """Each tagging, its chance and its orders. A blank profile has only those in words that it taught."""
        assert self.model
        for tags, chance in _each_way(self.model.parse(said.words).taggings):
            orders = orders_in(said.words, tags, self.model.features.meaning, layout)
            dealing = [word for word, tag in zip(said.words, tags, strict=True) if tag.endswith(acts.DEALS)]
            # Some words for a deal come only beside a move, as in "before dealing".
            stray = self.model.strays(tuple(self.model.strays(tuple(dealing), acts.DEAL)), acts.PLAY)
            chance *= STRAY_DEAL if stray else 1
            if not self.blank or (orders and all(said.taught.issuperset(one.tagged) for one in orders)):
                yield tags, chance, orders

    def _respell(
        self, guess: Hypothesis, phrases: dict[Words, Words], dropped: Collection[str], moves: bool
    ) -> Respelled:
        names, found, place = self._names_by(guess.source) if moves else {}, [], 0
        while place < len(guess.words):
            word, rest = guess.words[place], guess.words[place:]
            # A phrase whose words the player also uses in moves means itself only when it is said alone.
            fitting = [p for p in phrases if rest[: len(p)] == p and (p == guess.words or self._is_apart(p))]
            said = max(fitting, key=len, default=(word,))
            meant = phrases[said] if fitting else names.get(word)
            if meant or word not in dropped:
                found += [(one, place, bool(meant)) for one in meant or said]
            place += len(said)
        taught = frozenset(n for n, (_, _, own) in enumerate(found) if own)
        return Respelled(tuple(word for word, _, _ in found), tuple(place for _, place, _ in found), taught)

    def _is_apart(self, phrase: Words) -> bool:
        return not self.in_moves.issuperset(phrase)

    @cached_property
    def in_moves(self) -> set[str]:
        return {word for example in self._moves for word in example.utterance.words}

    @cached_property
    def _phrases(self) -> dict[Words, tuple[str | None, Words]]:
        """Those confirmed for a control or a deal, each with that control and the language's words for it."""
        language, found = self._language, dict[Words, tuple[str | None, Words]]()
        for example in self._examples:
            control, words = control_name(example.frame), example.utterance.words
            usual = (
                language.controls.get(control, ()) if control else language.starter.phrases.get(DEALCARD.name)
            )
            if example.frame.filled or not usual or not words or UNKNOWN in words or words in self._ambiguous:
                found.pop(words, None)
            elif example.origin is Origin.CONFIRMED:
                found[words] = control, split_words(usual[0])
        return found

    def _names_by(self, source: str) -> dict[str, Words]:
        if source not in self._names:
            words = self._learner.speaker(source).habits.words.words
            own = {word: name for word in words if (name := self._name_for(word, source))}
            # The restricted recogniser is given the open one's words, before any lesson has them from it.
            self._names[source] = (self._names_by(OPEN) if source == RESTRICTED else {}) | own
        return self._names[source]

    def _name_for(self, word: str, source: str) -> Words:
        """The starter's word for what the player mostly means by it, if that is settled."""
        speaker, numbering, starter = (
            self._learner.speaker(source),
            self._learner.numbering,
            self._language.starter,
        )
        own, counts = (one.rows((word,)) for one in (speaker.habits.words, speaker.counts))
        sense = int(own.said[0].argmax())
        concept, value = numbering.senses[sense]
        # One word is often both a rank and a column.
        alike = numbering.namesakes[sense].astype(bool) | (own.said[0] == own.said[0, sense])
        share = counts.said[0, alike].sum() / (counts.said.sum() + counts.led.sum() + 1e-9)
        usual = [split_words(phrase) for phrase in starter.words.get(concept, {}).get(value, ())]
        if not usual or own.said[0, alike].sum() < SETTLED or share < MOSTLY or word == UNKNOWN:
            return ()
        if any(word in phrase for phrase in usual):
            return (word,)
        as_rank = counts.said[0, numbering.sense_of.get((VALUE.name, value), sense)] >= 1
        if concept == COLUMN.name and value in COLUMN.values and not as_rank:
            return (*split_words(" ".join(starter.words[concept].get(ANY, ())[:1])), *usual[0])
        return usual[0]

    @cached_property
    def _harmless(self) -> set[str]:
        """Words that have twice been all that kept a move of the player's from being read, as "maybe" may."""
        blamed = Counter[str]()
        for example in self._moves[-LATEST:] if self.model else ():
            guesses = {guess for s in example.utterance.sources if (guess := example.utterance.best(s))}
            blamed.update({word for guess in guesses for word in self._to_blame(guess, example)})
        return {word for word, times in blamed.items() if times > 1}

    def _to_blame(self, guess: Hypothesis, example: Example) -> set[str]:
        said = self._respell(guess, {}, (), True)
        if self._chance_of(said, acts.MUSING, acts.CALLED_OFF) < FITS:
            return set()
        others = {guess.words[place] for n, place in enumerate(said.origins) if n not in said.taught}
        without = {word: self._respell(guess, {}, (word,), True) for word in others}
        return {
            word
            for word, rest in without.items()
            if self._chance_of(rest, acts.PLAY) > FITS and self._allows(rest, example)
        }

    def _chance_of(self, said: Respelled, *meant: str) -> float:
        assert self.model
        return sum(self.model.parse(said.words).acts.get(act, 0.0) for act in meant) if said.words else 0.0

    def _chance_right(self, example: Example) -> float:
        """Their own words count only where both recognisers hear them. Mere guesses would flatter it."""
        said = example.utterance
        guesses = [guess for source in said.sources if (guess := said.best(source))]
        own = [self.respelled(guess) for guess in guesses[:1] if disagreement(said) < HEARD_ALIKE]
        plain = (Respelled(guess.words, (), frozenset()) for guess in guesses)
        return max((self._allows(one, example) for one in (*own, *plain) if one.words), default=0.0)

    def _allows(self, said: Respelled, example: Example) -> float:
        frame = example.frame
        fewest = (
            1 if family(frame) else 2
        )  # Slots. One might fit by luck, but it is all that such a move needs.
        return sum(
            chance
            for _, chance, orders in self.orders(said, Layout(pairs="to_pair" in frame.slots))
            if orders and len(orders) == 1 and len(orders[0].slots) >= fewest and orders[0].allows(frame)
        )

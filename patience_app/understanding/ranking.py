"""One ranking of all that an utterance may mean: by the starter, the player's learner and the gate."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from rapidfuzz.fuzz import ratio

from grammar_learner import gate
from grammar_learner.examples import TYPED, Hypothesis, Utterance, split_words
from grammar_learner.frames import OUTSIDE
from grammar_learner.gate import Clues, ReadingKind, Rivals
from grammar_learner.learner import Reading
from grammar_learner.numbering import Floats
from patience_app.game.moves import DEAL
from patience_app.language import acts
from patience_app.language.frames import control_name
from patience_app.speech.heard import disagreement
from patience_app.teaching.tutor import Tutor
from patience_app.understanding.candidates import meanings_on
from patience_app.understanding.commands import MOVE, Command, commands_in
from patience_app.understanding.intents import ILLEGAL, MUSING, TALK, Intent, to_play
from patience_app.understanding.readings import StarterReading, readings
from patience_app.understanding.resolve import intent_of
from patience_app.understanding.situation import Offer, Situation

UNLIKELY = 0.01
NEARLY = 70  # Of 100, as "yes close patient" is like "yes close patience".
RIVAL = 0.1  # A share of a recogniser's guesses that cannot be passed over.
WORTH_OFFERING = 0.03  # Against the likeliest move.

Support = dict[Intent, float]


class _Learned(NamedTuple):
    """What the player's own learner makes of it."""

    command: Command
    ranking: Reading
    support: Support
    by_sound: Support


@dataclass(frozen=True, eq=False)
class Ranked:
    chances: Support  # Best first.
    rivals: Rivals  # What the gate was given, in the order of `intents`.
    intents: list[Intent]
    readings: dict[Intent, StarterReading]  # The starter's best for each intent that it bears out.
    own: Command  # The words as one command, tagged by the player's learner if it was asked.

    @property
    def clues(self) -> Clues:
        return self.rivals.clues

    def backing(self, options: list[Intent]) -> float:
        """The most that the starter or the player's learner gives them, before the gate."""
        rows = [self.intents.index(one) for one in options if one in self.intents]
        rivals = self.rivals
        # Of words that it has never met, the learner only knows that most short commands are deals.
        learned = rivals.by_learner * (self.clues.familiar > 0 or self.clues.by_sound)
        return max(
            float(one[rows].sum()) for one in (rivals.by_expected, rivals.by_open, learned, rivals.by_take)
        )

    def repeats_a_take(self, intent: Intent) -> bool:
        return intent in self.intents and bool(self.rivals.by_take[self.intents.index(intent)] >= 1)

    def options(self, most: int) -> list[Intent]:
        """The single moves that are worth offering, best first."""
        singles = {one: chance for one, chance in self.chances.items() if len(one.moves) == 1}
        least = WORTH_OFFERING * max(singles.values(), default=0)
        return [one for one, chance in singles.items() if chance >= least][:most]


def rank(tutor: Tutor, situation: Situation, utterance: Utterance) -> Ranked:
    label = _label_in(situation.offer, utterance, tutor.vocabulary.expects_everyday_wording)
    by_source, best = _by_starter(
        tutor, situation, replace(utterance, hypotheses=(label,)) if label else utterance
    )
    by_open, by_expected = by_source[0], by_source[-1]
    starter = {intent: (by_open.get(intent, 0.0) + 2 * by_expected.get(intent, 0.0)) / 3 for intent in best}
    lead = max(starter, key=starter.__getitem__, default=TALK)
    vocabulary = tutor.vocabulary
    # A label is plain in any voice, unless the player's own commands are heard so too.
    plain = label and not vocabulary.own.issuperset(utterance.words)
    leading = (
        best[lead] if (vocabulary.speaks_the_language or plain) and starter.get(lead, 0.0) > 0.5 else None
    )
    learned = _by_learner(tutor, situation, utterance, leading)
    own = learned.support if learned else {}
    takes = _by_takes(tutor, situation, utterance)
    intents = list(
        dict.fromkeys(
            [TALK, MUSING, ILLEGAL, *own, *takes, *(one for one in starter if starter[one] > UNLIKELY)]
        )
    )
    # To the learner, a control that the player has not taught is talk.
    untaught = {
        one: own.get(TALK, 0.0) for one in intents if one.kind is ReadingKind.CONTROL and one not in own
    }
    # Nor can it tell a move from several that begin with it.
    several = (one for one in intents if one.kind is ReadingKind.COMMAND and len(one.moves) > 1)
    untaught |= {one: own.get(to_play(one.moves[0]), 0.0) * starter[one] for one in several}
    expected, heard, taught, sounded, taken = (
        np.array([support.get(one, 0.0) for one in intents])
        for support in (by_expected, by_open, own | untaught, learned.by_sound if learned else {}, takes)
    )
    strays = np.array([_strays(tutor, best[one]) if one in best else 0 for one in intents])
    # A control that the player has taught is a whole phrase like any other.
    kinds = np.array(
        [ReadingKind.WHOLE if one.control and one in own | takes else one.kind for one in intents]
    )
    rivals = Rivals(
        kinds, expected, heard, taught, sounded, taken, strays, _clues(tutor, situation, utterance, learned)
    )
    chances = dict(zip(intents, gate.chances(rivals).tolist(), strict=True))
    everything = tuple(range(len(utterance.words)))
    return Ranked(
        dict(sorted(chances.items(), key=lambda pair: -pair[1])),
        rivals,
        intents,
        {intent: reading for intent, reading in best.items() if starter[intent] >= own.get(intent, 0.0) / 10},
        learned.command if learned else Command(MOVE, utterance, everything, (OUTSIDE,) * len(everything)),
    )


def _label_in(offer: Offer, said: Utterance, everyday: bool) -> Hypothesis | None:
    """The guess that is a label, where the other guesses bear it out too well for chance."""
    offered = offer.labels
    guesses = [guess for source in said.sources if (guess := said.best(source))]
    label = next((guess for guess in guesses if guess.words in offered), None)
    if label is None or len(guesses) == 1 or (label is guesses[0] and len(label.words) > 1):
        return label
    name, several = offered[label.words], len(label.words) > 1
    if any(guess.weight > RIVAL and offered.get(guess.words, name) != name for guess in said.hypotheses):
        return None
    others = [_likeness(guess, name, offer) for guess in said.hypotheses if guess.source != label.source]
    # Too many words are like any single one.
    if any(own >= (NEARLY if several else 100) and own > rival for own, rival in others):
        return label
    # A page cannot ask. Among everyday wording, talk is not pressed into a label of several words.
    unforced = everyday and not (offer.moves or offer.guarded or offer.labels_only)
    alongside = (guess for guess in said.hypotheses if guess.source == label.source)
    share = sum(guess.weight for guess in alongside if offered.get(guess.words) == name)
    sure = share > 1 - RIVAL and all(rival < NEARLY for _, rival in others)
    return label if unforced and several and sure else None


def _likeness(guess: Hypothesis, name: str, offer: Offer) -> tuple[float, float]:
    """To the nearest of this control's labels, and to the nearest of any other's."""
    likeness: dict[str, float] = defaultdict(float)
    for words, control in offer.labels.items():
        likeness[control] = max(likeness[control], ratio(" ".join(words), " ".join(guess.words)))
    return likeness.pop(name), max(likeness.values(), default=0)


def _by_starter(
    tutor: Tutor, situation: Situation, utterance: Utterance
) -> tuple[list[Support], dict[Intent, StarterReading]]:
    by_source, best = [], dict[Intent, StarterReading]()
    # In a language that the starter lacks, it would find hedges among the player's names for cards.
    vocabulary = tutor.vocabulary
    hedges = (vocabulary.model.known & set(utterance.words)) - vocabulary.own if vocabulary.model else ()
    unhedged = vocabulary.in_moves.issuperset(utterance.words) or not (
        vocabulary.speaks_the_language or hedges
    )
    for source in utterance.sources or (TYPED,):
        support: Support = defaultdict(float)
        guesses = [guess for guess in utterance.hypotheses if guess.source == source]
        for reading in readings(tutor, situation, guesses):
            support[TALK if unhedged and reading.intent == MUSING else reading.intent] += reading.chance
            if reading.intent not in best or reading.chance > best[reading.intent].chance:
                best[reading.intent] = reading
        by_source.append(support if any(guess.words for guess in guesses) else {TALK: 1.0})
    return by_source, best


def _by_learner(
    tutor: Tutor, situation: Situation, said: Utterance, leading: StarterReading | None
) -> _Learned | None:
    """It knows single moves and taught controls. Where the starter reads anything else, it has no say."""
    offer, table, vocabulary = situation.offer, situation.table, tutor.vocabulary
    # One that is not on offer still competes, so that it is not taken for another.
    taught = {name: intent_of(name, situation) or TALK for name in tutor.taught_controls()}
    command = Command(MOVE, said, tuple(range(len(said.words))), ())
    read, kept = said, list(command.places)
    if leading and leading.intent not in (TALK, MUSING):
        first, *more = commands_in(said, leading, vocabulary.known)
        plain = not (more or first.refers or len(first.moves) > 1 or any(o.retracted for o in leading.orders))
        if plain and leading.act == acts.PLAY and not leading.intent.control:
            command, (read, kept) = first, _bare(tutor, first, leading)
        elif leading.intent != ILLEGAL or (first.refers and not vocabulary.in_moves.issuperset(said.words)):
            return None
    if not (offer.moves or set(taught.values()) - {TALK}):
        return None
    meanings = meanings_on(table, said.sources == (TYPED,), tuple(situation.further_on))
    meanings = meanings.with_controls(taught, situation.answering)
    ranking = tutor.learner.read(read, meanings.candidates)

    def by_intent(chances: Floats) -> Support:
        found = defaultdict[Intent, float](float)
        if offer.moves:
            for move, chance in zip(meanings.moves[: meanings.legal], chances.tolist(), strict=False):
                found[to_play(move)] += chance
            found[ILLEGAL] = float(chances[meanings.forbidden].sum())
        for n in range(meanings.forbidden.stop, len(chances)):
            found[taught[str(control_name(meanings.candidates[n].frame))]] += float(chances[n])
        return found

    support = by_intent(ranking.chances)
    support[TALK] += max(0.0, 1 - sum(support.values()))
    given = dict(zip(kept, ranking.tags, strict=False))
    tags = tuple(given.get(n, OUTSIDE) for n in range(len(command.words)))
    return _Learned(
        replace(command, tags=tags, slots=ranking.named, moves=(), ranked=(ranking, meanings.moves)),
        ranking,
        support,
        by_intent(ranking.sounded[0]),
    )


def _by_takes(tutor: Tutor, situation: Situation, said: Utterance) -> Support:
    """A phrase that is not on offer speaks for talk."""
    found: Support = {}
    for frame, near in tutor.vocabulary.takes.nearness(said).items():
        if control := control_name(frame):
            intent = intent_of(control, situation) or TALK
        else:
            intent = to_play(DEAL) if situation.offer.moves and not situation.table.obstacle(DEAL) else TALK
        found[intent] = max(near, found.get(intent, 0.0))
    return found


def _bare(tutor: Tutor, command: Command, leading: StarterReading) -> tuple[Utterance, list[int]]:
    """Without the starter's own padding, which the learner has never met and would take for names."""
    model, said = tutor.vocabulary.model, command.utterance
    assert model
    named = {leading.said.words[place] for place in leading.orders[0].tagged}
    named |= {word for word, tag in zip(command.words, command.tags, strict=True) if tag != OUTSIDE}
    words = {word for guess in said.hypotheses for word in guess.words}
    padding = (words & model.known) - tutor.vocabulary.known - named - model.words.keys()
    places = [[n for n, word in enumerate(guess.words) if word not in padding] for guess in said.hypotheses]
    guesses = tuple(guess.only(kept) for guess, kept in zip(said.hypotheses, places, strict=True))
    return replace(said, hypotheses=guesses), places[0]


def _strays(tutor: Tutor, reading: StarterReading) -> int:
    vocabulary, intent = tutor.vocabulary, reading.intent
    if vocabulary.model is None or reading.act not in vocabulary.model.by_act:
        return 0
    act = (
        acts.DEAL
        if reading.act == acts.PLAY and intent.kind is ReadingKind.WHOLE and len(intent.moves) == 1
        else reading.act
    )
    names = str(intent.control).split()  # Such as "clock True" and "play spider".
    label = split_words(
        " ".join(phrase for name in names for phrase in tutor.language.controls.get(name, ()))
    )
    return len(set(vocabulary.model.strays(reading.said.words, act)) - vocabulary.own - set(label))


def _clues(tutor: Tutor, situation: Situation, said: Utterance, learned: _Learned | None) -> Clues:
    vocabulary = tutor.vocabulary
    words = learned.command.words if learned else ()
    return Clues(
        fit=vocabulary.fit,
        surety=vocabulary.surety,
        familiar=sum(map(vocabulary.familiar, words)) / max(len(words), 1),
        lessons=len(tutor.lessons.sure),
        spoken=said.sources != (TYPED,),
        disagreement=disagreement(said),
        by_sound=bool(learned and learned.ranking.by_sound),
        like_a_command=learned.ranking.sounded[1] if learned else 0.0,
        words=len(said.words),
        answering=situation.answering,
        consulted=learned is not None,
        voice=tutor.likeness(said),
    )

"""What the starter's tagger makes of one recogniser's guesses, on this table."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grammar_learner.examples import Hypothesis, Words, split_words
from grammar_learner.frames import ANY
from grammar_learner.language.generator import BUTTON
from patience_app.game.moves import DEAL, Move
from patience_app.game.table import Table
from patience_app.language import acts
from patience_app.language.controls import DEAL_NUMBER, NUMBERS
from patience_app.language.frames import PILE
from patience_app.language.orders import Layout, Order, number_in, orders_in
from patience_app.teaching.tutor import Tutor
from patience_app.teaching.vocabulary import Respelled
from patience_app.understanding.intents import ILLEGAL, MUSING, TALK, Intent, to_play, to_work
from patience_app.understanding.resolve import deals_for, intent_of, pick, ways
from patience_app.understanding.situation import Situation

MOST_GUESSES = 3
AGAINST_THE_RULES = 0.2  # How often people ask for an illegal move, against a legal one.
OUT_OF_PLACE = 0.05  # The same, for an act that can mean nothing just now. It is then mere talk.
LABEL = "label"  # The act of words that are a button's phrase and no more.

_NOTHING = {acts.TALK: TALK, acts.MUSING: MUSING, acts.CALLED_OFF: MUSING}


class StarterReading(NamedTuple):
    intent: Intent
    chance: float
    act: str
    guess: Hypothesis
    said: Respelled
    orders: Sequence[Order] = ()
    steps: Sequence[tuple[Move, ...]] = ()  # For each order, up to one that is illegal.
    table: Table | None = None  # As those steps leave it.


def readings(tutor: Tutor, situation: Situation, guesses: Sequence[Hypothesis]) -> list[StarterReading]:
    """Their chances sum to less than 1 where the starter has no opinion, as on a blank profile's moves."""
    guesses = [guess for guess in guesses if guess.words][:MOST_GUESSES]
    offer, total = situation.offer, sum(guess.weight for guess in guesses)
    found: list[StarterReading] = []
    ordered: list[StarterReading] = []
    ordering = 0.0
    for guess in guesses:
        said = tutor.vocabulary.respelled(guess, offer.names, offer.moves)
        reader = _Reader(tutor, situation, guess, said)
        chances = reader.acts()
        scale = guess.weight / total / (sum(chances.values()) or 1)
        for (act, intent), chance in chances.items():
            if intent:
                found.append(StarterReading(intent, scale * chance, act, guess, said, reader.best_orders))
        if order := sum(chances.get((act, None), 0.0) for act in acts.ORDERS):
            own = list(reader.orders(chances.get((acts.DEAL, None), 0.0) / order))
            ordered += [one._replace(chance=one.chance * scale * order) for one in own]
            ordering += (
                scale * order * sum(chance for _, chance, _ in tutor.vocabulary.orders(said, reader.layout))
            )
    # Among taggings and guesses alike, the table favours one that can be played.
    playable = sum(one.chance for one in ordered)
    return found + [one._replace(chance=one.chance * ordering / playable) for one in ordered if playable]


class _Reader:
    def __init__(self, tutor: Tutor, situation: Situation, guess: Hypothesis, said: Respelled) -> None:
        self._tutor, self._situation, self._guess, self._said = tutor, situation, guess, said
        self._model, self.best_orders = tutor.vocabulary.model, list[Order]()
        self.layout = Layout.of(situation.table)

    def acts(self) -> dict[tuple[str, Intent | None], float]:
        """An order has no one intent. Their sum is less than 1, by what cannot be meant just now."""
        offer, words, model = self._situation.offer, self._said.words, self._model
        if exact := offer.said_exactly(words) or (
            not self._said.taught and offer.said_exactly(self._guess.words)
        ):
            return {(LABEL, self._label(*exact)): 1.0}
        if not words:
            return {(acts.TALK, TALK): 1.0}
        if model is None:
            return {}
        found = self._buttons()
        rest, parse = 1 - sum(found.values()), model.parse(words)
        tags, meaning = next(iter(parse.taggings)), model.features.meaning
        self.best_orders = orders_in(words, tags, meaning, self.layout) or []
        slots = self.best_orders[-1].slots if self.best_orders else None
        number = number_in(words, tags, acts.TIMES, meaning)
        for act, chance in self._as_a_whole_command(parse.acts).items():
            intent: Intent | None = None
            if not (act in acts.ORDERS and offer.moves):
                unknown = offer.labels_only or (act in acts.RUNS and self._tutor.vocabulary.blank)
                times = (number or 1) + tags.count(acts.ONCE_MORE)
                intent = _NOTHING.get(act) or (
                    None if unknown else intent_of(act, self._situation, slots, times)
                )
                if intent and act == DEAL_NUMBER:
                    intent = intent._replace(number=number) if number else None
                if intent is None:
                    act, intent, chance = (
                        acts.TALK,
                        TALK,
                        chance * (1 if act in acts.ORDERS else OUT_OF_PLACE),
                    )
            found[act, intent] = found.get((act, intent), 0.0) + rest * chance
        return found

    def _as_a_whole_command(self, chances: dict[str, float]) -> dict[str, float]:
        """Where a card can go only one way, its name is a command. So it is read with a place after it."""
        situation, orders = self._situation, self.best_orders
        if len(situation.table.rules.goals) > 1 or situation.answering or not (orders and orders[-1].slots):
            return chances
        assert self._model
        place = self._tutor.language.starter.words.get(PILE.name, {}).get(ANY, [""])[0]
        placed = self._model.parse((*self._said.words, *split_words(place))).acts
        idle = max(chances, key=chances.__getitem__) in (
            acts.PLAY,
            *acts.NOTHING,
            *acts.DESCRIPTIONS,
            *NUMBERS,
        )
        return placed if idle and placed.get(acts.PLAY, 0) > chances.get(acts.PLAY, 0) else chances

    def _label(self, control: str, times: int) -> Intent:
        """Of a card that has just turned up, any refusal but one plain "no" may be an exclamation."""
        situation, plain = self._situation, split_words(self._tutor.language.phrase("no"))
        exclaims = control == "no" and self._said.words != plain and (times > 1 or situation.last == DEAL)
        exclaimed = intent_of(acts.EXCLAMATION, situation) if exclaims else None
        return exclaimed or intent_of(control, situation, times=times) or to_work(control)

    def _buttons(self) -> dict[tuple[str, Intent | None], float]:
        """Labels come and go with the screen, so the starter has learned what is said around any label."""
        assert self._model
        offer, words, controls = self._situation.offer, self._said.words, self._tutor.language.controls
        learned = () if offer.labels_only else set(self._model.acts.labels) - set(NUMBERS)
        switched = [name for name in controls if {f"{name} True", f"play {name}"} & offer.names]
        labels = {label: name for label, name in offer.labels.items() if name not in learned}
        labels |= {split_words(phrase): name for name in switched for phrase in controls[name]}
        found: dict[tuple[str, Intent | None], float] = {}
        said = {label: _with_button(words, label) for label in labels if label[0] in words}
        said = {label: around for label, around in said.items() if around != words}
        card_words = [word for word in words if word in self._model.words]
        for label, around in said.items():
            # As "spider" is, in "two suit spider".
            if any(set(label) < set(longer) for longer in said if labels[longer] in switched):
                continue
            # Hidden as a button, one of a string of numbers would no longer look like talk.
            if labels[label] in NUMBERS and card_words not in ([], list(label[-1:])):
                continue
            chances, name = self._model.parse(around).acts, labels[label]
            meant = {acts.BUTTON: name, acts.SWITCH_ON: f"{name} True", acts.SWITCH_OFF: f"{name} False"}
            for act, control in (meant | {acts.PLAY_NAMED: f"play {name}"}).items():
                if control in offer.names and act in chances:
                    found[act, to_work(control)] = max(chances[act], found.get((act, to_work(control)), 0.0))
        total = max(1.0, sum(found.values()))
        return {key: chance / total for key, chance in found.items()}

    def orders(self, dealing: float) -> Iterator[StarterReading]:
        """`dealing` is the chance that the order is for nothing but a deal."""
        situation, table = self._situation, self._situation.table

        def reading(intent: Intent, chance: float, act: str = acts.PLAY) -> StarterReading:
            return StarterReading(intent, chance, act, self._guess, self._said)

        for tags, chance, orders in self._tutor.vocabulary.orders(self._said, self.layout):
            if orders is None:
                yield reading(MUSING, chance * AGAINST_THE_RULES, acts.CALLED_OFF)
                continue
            suits = dealing if not orders else 1.0 if all(one.is_deal for one in orders) else 1 - dealing
            orders = orders or [Order({0: acts.DEALS})]
            unused = chance
            for steps, share, after in ways(orders, [self._deals(one, tags) for one in orders], situation):
                moves, weight = [move for step in steps for move in step], chance * share * suits
                intent = to_play(*moves) if len(steps) == len(orders) else ILLEGAL
                # Part of a move, while it is among those numbered, is an answer.
                if len(intent.moves) == 1 and moves[0] in situation.options and not _is_whole(orders[0]):
                    intent = pick(moves[0], situation)
                elif situation.options and not (orders[0].slots or orders[0].is_deal):
                    continue  # "Do it" is then about the question, and not the card just dealt.
                unused -= weight
                if intent == ILLEGAL:  # Whoever corrects themselves is the less likely to be wrong again.
                    weight *= AGAINST_THE_RULES ** (1 + 2 * any(order.retracted for order in orders))
                yield reading(intent, weight)._replace(orders=orders, steps=steps, table=after or table)
            if not situation.options:
                yield reading(TALK, max(unused, 0.0) * AGAINST_THE_RULES, acts.TALK)

    def _deals(self, order: Order, tags: tuple[str, ...]) -> int:
        assert self._model
        own = [order.tagged.get(place, "") for place in range(len(tags))]
        times, cards = (
            number_in(self._said.words, own, tag, self._model.features.meaning)
            for tag in (acts.TIMES, acts.CARDS)
        )
        return deals_for(times, cards, self._situation.table)


def _is_whole(order: Order) -> bool:
    return order.is_deal or (order.names("F") and order.names("T"))


def _with_button(words: Words, label: Words) -> Words:
    return tuple(
        f" {' '.join(words)} ".replace(" ", "  ").replace(f" {'  '.join(label)} ", f" {BUTTON} ").split()
    )

"""A player who knows of the table only what they have been told, in the game's own sentences."""

import re
from copy import deepcopy

RANKS = "ace two three four five six seven eight nine ten jack queen king".split()  # noqa: SIM905
CARD = rf"(?:{'|'.join(RANKS)}) of (?:clubs|diamonds|hearts|spades)"


def _rank(card):
    return RANKS.index(card.split()[0]) + 1


def _fits(card, below):
    red = [name.endswith(("hearts", "diamonds")) for name in (card, below)]
    return _rank(below) == _rank(card) + 1 and red[0] != red[1]


class UnsightedPlayer:
    def __init__(self):
        self.columns = {n: [] for n in range(1, 8)}
        self.hidden = {n: n - 1 for n in self.columns}
        self.up, self.waste, self.won = set(), None, False
        self._earlier = []  # What they knew before each card was moved.

    def hears(self, text):
        for sentence in re.split(r"(?<=[.?!]) ", text.lower()):
            if found := re.fullmatch(rf"column (\d): ({CARD})\.", sentence):
                self.columns[int(found[1])] = [found[2]]
            elif found := re.fullmatch(rf"that uncovers the ({CARD}), in column (\d)\.", sentence):
                self.columns[int(found[2])] = [found[1]]
                self.hidden[int(found[2])] -= 1
            elif found := re.fullmatch(rf"the ({CARD}) is on the waste\.", sentence):
                self.waste = found[1]
            elif re.match(f"undone: {CARD}", sentence):
                self.columns, self.hidden, self.up, self.waste = self._earlier.pop()
            elif sentence in ("the waste is empty.", "turn the waste over."):
                self.waste = None
            elif found := re.fullmatch(
                rf"({CARD}) (?:to the foundation|on ({CARD})|to column (\d))\.", sentence
            ):
                self._earlier.append(deepcopy((self.columns, self.hidden, self.up, self.waste)))
                run = self._lift(found[1])
                if found[2] or found[3]:
                    self.columns[int(found[3] or self._column_of(found[2]))] += run
                else:
                    self.up.add(found[1])
            self.won |= sentence == "you won!"

    def command(self):
        """A card up, or else one that uncovers another, or else the waste card, or else a deal."""
        waste = [self.waste] if self.waste else []
        for card in [cards[-1] for cards in self.columns.values() if cards] + waste:
            if _rank(card) == 1 or f"{RANKS[_rank(card) - 2]} of {card.split()[-1]}" in self.up:
                return f"{card} to the foundation"
        deepest = sorted(self.columns, key=lambda n: -self.hidden[n])
        heads = [
            self.columns[n][0]
            for n in deepest
            if self.columns[n] and (self.hidden[n] or _rank(self.columns[n][0]) < 13)
        ]
        for card in heads + waste:
            for number, cards in self.columns.items():
                if cards and _fits(card, cards[-1]):
                    return f"{card} on {cards[-1]}"
                if not cards and _rank(card) == 13:
                    return f"{card} to column {RANKS[number - 1] if number > 1 else 'one'}"
        return "next card"

    def _column_of(self, card):
        return next((n for n, cards in self.columns.items() if card in cards), None)

    def _lift(self, card):
        if not (number := self._column_of(card)):
            return [card]
        cards = self.columns[number]
        self.columns[number] = cards[: cards.index(card)]
        return cards[cards.index(card) :]

"""From an utterance to its readings, with no look at the table.

The language pack's markers find where one command ends, and what is taken back or only thought aloud.
The player's tagger then gives each command its frame.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from grammar_learner.examples import RESTRICTED, UNKNOWN, Hypothesis, Utterance, Words
from grammar_learner.frames import OUTSIDE
from patience_app.language.controls import REGRET
from patience_app.language.frames import DEALCARD, MOVECARD, SUIT
from patience_app.language.phrasebook import Marker, Span
from patience_app.teaching.tutor import Tutor
from patience_app.teaching.vocabulary import padding_in
from patience_app.understanding.clarity import CLEARLY, beside, was_said
from patience_app.understanding.commands import MOVE, Command, Reading, Shape, phrase_of
from patience_app.understanding.excerpts import excerpt
from patience_app.understanding.phrases import Offer, find_phrase

Part = tuple[int, ...]  # Places of words in one guess.
_RANK_OR_COLUMN = ("value", "column")
_AGAINST = ("no", "cancel", "undo", REGRET)  # After a command, these are about that command.
LONGEST_COMMAND = 12  # Words. Trying longer ones among several would hold the window up.


def parse(tutor: Tutor, utterance: Utterance, offer: Offer) -> list[Reading]:
    """The last is always the plain reading, in which all the words are one command."""
    utterance = tutor.vocabulary.respelled(utterance)
    guesses = [guess for source in utterance.sources if (guess := utterance.best(source)) and guess.words]
    parsers = [_Parser(tutor, utterance, guess, offer) for guess in guesses]
    if not parsers:
        return [Reading(Shape.PLAIN, (Command(MOVE, utterance, (), ()),))]
    whole = parsers[0].command(parsers[0].everything)
    # Whatever markers it holds, a phrase such as "keep going" is the player's own once they have taught it.
    own = any(not lesson.frame.filled for lesson in tutor.lessons.taught(utterance))
    if whole.kind != MOVE:
        shape = Shape.CALLED_OFF if parsers[0].is_phrase_called_off() else Shape.PHRASE
        # The phrase may turn out to fit nothing just now, and its hedges then count after all.
        plain = (parsers[0].move(parsers[0].everything),)
        musing = [Reading(Shape.MUSING, plain)] if parsers[0].marked(Marker.MUSING) and not own else []
        return [Reading(shape, (whole,)), *musing, Reading(Shape.PLAIN, plain)]
    readings = [reading for parser in parsers if offer.moves and not own for reading in parser.readings()]
    return [*readings, Reading(Shape.PLAIN, (whole,))]


class _Parser:
    """It follows the words of one guess, and cuts the others to match."""

    def __init__(self, tutor: Tutor, utterance: Utterance, guess: Hypothesis, offer: Offer) -> None:
        self._tutor, self._utterance, self._offer = tutor, utterance, offer
        self._words, self._source = guess.words, guess.source
        self._speaker = tutor.learner.speaker(guess.source)
        self._clear = tutor.vocabulary.is_clear(utterance)
        spans = tutor.vocabulary.spans(guess.words)
        self._spans = [span for span in spans if self._was_said(guess, span)]
        # A repair is tried on one recogniser's word, since it stands only if it gives a move.
        self._repairs = [
            span for span in spans if Marker.REPAIR in span.kinds and span.end < len(guess.words)
        ]
        self._padded = padding_in(spans)
        self.everything = tuple(range(len(guess.words)))
        self.command, self.move = cache(self._command), cache(self._move)
        self._phrase, self._split = cache(self._phrase_anew), cache(self._split_anew)

    def is_phrase_called_off(self) -> bool:
        """As in "undo, no wait". The first "no" of "no, no" has nothing to call off."""
        end = self._called_off_at()
        first = self._phrase(self.everything[:end]) if end else None
        return first is not None and first.kind not in ("no", "cancel", REGRET)

    def readings(self) -> list[Reading]:
        if (end := self._called_off_at()) and self._names_something(self.everything[:end]):
            return [Reading(Shape.CALLED_OFF, (self.command(self.everything[:end]),))]
        repairs = [span for span in self._repairs if self._names_something(self.everything[: span.start])]
        if repairs and (repaired := self._repaired(repairs[0].start, repairs[-1].end)):
            return repaired
        parts = self._split(self.everything)
        commands = tuple(map(self.command, parts))
        # A marker inside a phrase, such as the "until" of "deal until something can move", is the phrase's.
        in_phrases = {i for part, one in zip(parts, commands, strict=True) if one.kind != MOVE for i in part}
        musing = [span for span in self.marked(Marker.MUSING) if span.start not in in_phrases]
        if musing and self._source == self._utterance.sources[0]:
            return [Reading(Shape.MUSING, (self.command(self.everything),))]
        return [Reading(Shape.SEVERAL, self._sharing_places(parts))] if len(commands) > 1 else []

    # One command

    def _command(self, part: Part) -> Command:
        once, times = self._without_times(part)
        return self._phrase(part) or replace(self.move(once), times=times)

    def _phrase_anew(self, part: Part) -> Command | None:
        part, times = self._without_times(part)
        utterance, places = excerpt(self._utterance, self._words, part)
        if found := find_phrase(self._tutor, utterance, self._offer):
            tags = (DEALCARD.tag if found.kind in ("deal", "again") else OUTSIDE,) * len(places)
            return replace(found, places=places, tags=tags, times=found.times * times)
        return None

    def _move(self, part: Part) -> Command:
        cards = [i for i in part if self._names(i, "value", "suit")]
        # Not the "that" of "that five".
        pronouns = [range(a, b) for a, b, _ in self.marked(Marker.PRONOUN) if a in part and b not in cards]
        extra = {i for pronoun in pronouns for i in pronoun} | self._likewise(part)
        said = tuple(i for i in part if i not in extra)
        named = [i for i in said if self._names(i, "value", "suit", "column", "hand")]
        if pronouns and not any(i < pronouns[0].start for i in named):
            command = self._tagged(said, "to")
            return replace(command, refers=bool(command.slots))
        goes_on = extra or (
            part and (part[0] > 0 or any(span.start == 0 for span in self.marked(Marker.JOINER)))
        )
        placed = any(
            self._names(i, "foundation", "columnempty") and i + 1 not in extra and i + 2 not in extra
            for i in said
        )
        if (
            goes_on
            and not placed
            and [self._names(i, "value") for i in named if i not in cards or self._names(i, "value")]
            == [True]
        ):
            command = self._tagged(said, "from")
            return replace(command, follows=bool(command.slots))
        return self._tagged(part)

    def _tagged(self, part: Part, phrase: str | None = None) -> Command:
        utterance, places = excerpt(self._utterance, self._words, part)
        bare = self._tutor.vocabulary.bare(utterance)
        frame = self._tutor.learner.tag(bare.utterance, phrase)
        return Command(MOVE, utterance, places, (), bare=bare).tagged(frame.tags, frame.named)

    def _without_times(self, part: Part) -> tuple[Part, int]:
        """The command without its "twice" or "three times"."""
        book = self._tutor.vocabulary.phrasebook
        for i in part:
            counted = any(span.start == i + 1 for span in self.marked(Marker.TIMES)) and i + 1 in part
            times = (book.counts if counted else book.repeats).get(self._words[i])
            if i - 1 in part and self._words[i - 1] in book.counts and counted:
                break  # The end of a larger number.
            if times and (rest := tuple(j for j in part if j != i and not (counted and j == i + 1))):
                return rest, times
        return part, 1

    # Several commands

    def _split_anew(self, part: Part) -> tuple[Part, ...]:
        """The part as commands that each stand by themselves, or else as it is."""
        if self._is_phrase(part):
            return (part,)
        splits = []
        for head, rest, joined in self._cuts(part):
            if len(head) <= LONGEST_COMMAND and self._stands_alone(head, rest, joined):
                tail = self._split(rest)
                if self._is_whole(tail[0], joined) or (
                    joined and (self.command(tail[0]).follows or len(tail) > 1)
                ):
                    splits.append((joined, (head, *tail)))
        best = max(splits, key=lambda split: (split[0], -self._leftovers(split[1])), default=(False, (part,)))
        return best[1]

    def _cuts(self, part: Part) -> Iterator[tuple[Part, Part, bool]]:
        """Where one command may end and the next begin, and whether a joining word says so."""
        joiners = [
            span for span in self.marked(Marker.JOINER) if part[0] < span.start and span.end <= part[-1]
        ]
        for start, end, _ in joiners:
            yield part[: part.index(start)], part[part.index(end) :], True
        things = sum(self._names(i, *_RANK_OR_COLUMN, "hand") for i in part)
        deals = any(self._is_deal_word(i) for i in part)
        ups = sum(self._names(i, "foundation") for i in part)
        if self._clear and (things > 2 or (things and deals) or ups > 1):
            for n in range(1, len(part)):
                if not any(span.start <= part[n] <= span.end for span in joiners):
                    yield part[:n], part[n:], False

    def _is_whole(self, part: Part, joined: bool) -> bool:
        """With no joining word, a stray "please" or "next" must not pass for a deal."""
        fillers = () if joined else (*self._tutor.starter.fillers, UNKNOWN)
        if all(i in self._padded or self._words[i] in fillers for i in part):
            return False
        if not self._is_phrase(part) and not self._may_be_one_command(part):
            return False
        command = self.command(part)
        if self._is_phrase(part) or DEALCARD.tag in command.tags:
            return joined or self._is_phrase(part)
        # The tagger finds a card and a place in almost any words, so the words must be known as such.
        speaker = self._tutor.learner.speaker(command.utterance.sources[0])
        named = {
            slot.phrase
            for word, tag in zip(
                command.for_tagger.words, self._tutor.learner.tag(command.for_tagger).tags, strict=True
            )
            for slot in MOVECARD.slots
            if slot.tag == tag and slot.concept is not SUIT and slot.concept.name in speaker.concepts_of(word)
        }
        in_a_list = any(span.start in part[1:] for span in self.marked(Marker.JOINER))
        return command.whole and (command.refers or (named == {"from", "to"} and not in_a_list))

    def _may_be_one_command(self, part: Part) -> bool:
        """Tagging is slow, and no command names more than two cards and their columns."""
        return sum(self._names(i, *_RANK_OR_COLUMN) for i in part) <= 4

    def _stands_alone(self, head: Part, rest: Part, joined: bool) -> bool:
        if not (joined or self._names_anything(head[-1]) or self._is_phrase(head)):
            return False
        if self._is_whole(head, joined):
            return True
        # Nobody sends a run to the foundation, so "the ace and the two up" are two moves.
        last = (
            self.command(self._split(rest)[-1])
            if joined and any(self._names(i, "value") for i in head)
            else None
        )
        return last is not None and "to_foundation" in last.slots and not last.refers

    def _sharing_places(self, parts: Sequence[Part]) -> tuple[Command, ...]:
        """A card that is listed before another goes to the foundation with it."""
        shared = list(map(self.command, parts))
        for i in reversed(range(len(shared) - 1)):
            if not shared[i].whole and (up := shared[i + 1].slots.get("to_foundation")):
                card = self._tagged(parts[i], "from")
                shared[i] = replace(card, slots={**card.slots, "to_foundation": up}, follows=True)
        return tuple(shared)

    def _leftovers(self, parts: Sequence[Part]) -> float:
        """How badly the parts read: by the tagger's doubt, and the names that it found no slot for."""
        moves = [command for command in map(self.command, parts) if command.kind == MOVE]
        doubt = sum(1 - self._tutor.learner.tag(command.for_tagger).chance for command in moves)
        untagged = [w for c in moves for w, tag in zip(c.words, c.tags, strict=True) if tag == OUTSIDE]
        return doubt + sum(bool(self._speaker.concepts_of(word)) for word in untagged)

    # Second thoughts

    def _called_off_at(self) -> int | None:
        end, called_off = len(self._words), False
        for start, stop, kinds in reversed(self._spans):
            if stop != end or not kinds & {Marker.CALL_OFF, Marker.PADDING, Marker.REPAIR}:
                break
            end, called_off = start, called_off or bool(kinds & {Marker.CALL_OFF, Marker.REPAIR})
        return end if called_off else None

    def _repaired(self, start: int, end: int) -> list[Reading]:
        """A whole new command, or new words for the card, for its place or for one slot."""
        *earlier, last = self._split(self.everything[:start])
        rest, before = self.everything[end:], tuple(map(self.command, earlier))
        first, rests = self.command(last), tuple(map(self.command, self._split(rest)))
        musing = any(span.start >= end for span in self.marked(Marker.MUSING)) and rests[0].kind == MOVE
        if musing or (rests[0].kind in _AGAINST and first.kind == MOVE):
            return [Reading(Shape.CALLED_OFF, (first,))]
        if rests[-1].whole:
            return [Reading(Shape.REPAIRED, before + rests)]
        tags = self._tutor.learner.tag(self._alone(last)).tags
        if not first.whole and tags[-1] == OUTSIDE:
            return []  # It is a stumble in mid-command, which the tagger reads unaided.
        said = tuple(i for i in rest if i not in self._padded)
        stretches: dict[str, list[int]] = {}
        for i, tag in reversed(list(zip(last, tags, strict=True))):
            if phrase := phrase_of(tag):
                if len(said) == 1:
                    stretches.setdefault(tag, [i])
                stretches.setdefault(phrase, []).append(i)
        # Whoever says "on the" again is mending what came after it.
        lead_ins = {
            tuple(old): self._repeats(said, [i for i in last if i < min(old)]) for old in stretches.values()
        }
        spliced = [
            (*(i for i in last if i < min(old) - repeated), *said, *(i for i in last if i > max(old)))
            for old, repeated in lead_ins.items()
            if any(map(self._names_anything, said)) and (repeated > 1 or max(lead_ins.values()) < 2)
        ]
        readings = [
            Reading(Shape.REPAIRED, (*before, self.command(part)), first) for part in dict.fromkeys(spliced)
        ]
        heard = any(span.start == start for span in self._spans)
        return [*readings, Reading(Shape.CALLED_OFF, (first,))] if heard else readings

    def _repeats(self, said: Part, before: Sequence[int]) -> int:
        """How many of the last words `before` are said again."""
        words = self._words
        sizes = range(1, min(len(said), len(before)) + 1)
        return max(
            (n for n in sizes if [words[i] for i in said[:n]] == [words[i] for i in before[-n:]]), default=0
        )

    # Words

    def _was_said(self, guess: Hypothesis, span: Span) -> bool:
        places, utterance = range(span.start, span.end), self._utterance
        if Marker.MUSING in span.kinds and self._clear and self._guesses_muse():
            return True  # They may differ on which word it was.
        if not span.kinds & {Marker.MUSING, Marker.CALL_OFF} and guess.source != RESTRICTED:
            # Such as "too" for "two", or "it" for "eight".
            others = (beside(utterance, guess, i) for i in places)
            if any(
                other and other not in guess.words and self._speaker.concepts_of(other) for other in others
            ):
                return False
        return all(was_said(utterance, guess, i, self._clear) for i in places)

    def _guesses_muse(self) -> bool:
        """The best of each recogniser, or most of the open one's."""
        said, spans = self._utterance, self._tutor.vocabulary.spans
        musing = [g for g in said.hypotheses if any(Marker.MUSING in span.kinds for span in spans(g.words))]
        weight = sum(guess.weight for guess in musing if guess.source != RESTRICTED)
        return weight >= CLEARLY or all(said.best(source) in musing for source in said.sources)

    def marked(self, kind: Marker) -> list[Span]:
        return [span for span in self._spans if kind in span.kinds]

    def _likewise(self, part: Part) -> set[int]:
        spans = (
            span for span in self.marked(Marker.LIKEWISE) if span.start in part[1:] and span.end > part[-1]
        )
        return {i for span in spans for i in range(span.start, span.end)}

    def _names(self, i: int, *concepts: str) -> bool:
        return not self._speaker.concepts_of(self._words[i]).isdisjoint(concepts)

    def _names_anything(self, i: int) -> bool:
        return bool(self._speaker.concepts_of(self._words[i]))

    def _names_something(self, part: Part) -> bool:
        return any(map(self._names_anything, part)) or (bool(part) and self._is_phrase(part))

    def _is_deal_word(self, i: int) -> bool:
        return self._names_anything(i) and not self._names(
            i, "value", "suit", "column", "foundation", "hand", "columnempty"
        )

    def _is_phrase(self, part: Part) -> bool:
        said: Words = tuple(self._words[i] for i in part)
        return said in self._tutor.vocabulary.deal_phrases or self._phrase(part) is not None

    def _alone(self, part: Part) -> Utterance:
        return Utterance((Hypothesis(tuple(self._words[i] for i in part), self._source),))

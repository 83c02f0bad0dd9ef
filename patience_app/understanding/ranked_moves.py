"""Fit a command's tagged frames to the table, where the words or the sound may be in doubt.

A hard voice needs the table to choose among the taggings. So every legal move is ranked beside its rivals:
illegal moves, cards that are not in view, taught controls, and talk.
"""

import numpy as np

from grammar_learner.examples import RESTRICTED, TYPED, UNKNOWN, Origin, Utterance, Words
from grammar_learner.frames import OUTSIDE, Frame
from grammar_learner.learner import Reading as Ranking
from grammar_learner.numbering import WHOLE
from grammar_learner.ranking import SOUND
from patience_app.game.appeal import is_pointless
from patience_app.game.moves import Move
from patience_app.game.table import Table
from patience_app.language import wording
from patience_app.language.frames import COLUMN, MOVECARD, VALUE, action_frame, control_name
from patience_app.language.phrasebook import Marker
from patience_app.teaching.lessons import BRIEF, words_of
from patience_app.teaching.tutor import Tutor
from patience_app.understanding.clarity import CLEARLY, beside, looks_like, was_said
from patience_app.understanding.commands import Command, Slots
from patience_app.understanding.fit import Fit
from patience_app.understanding.meanings import Meanings, meanings_on
from patience_app.understanding.situation import Situation

WORTH_OFFERING = 0.002  # Against the likeliest move.
# In log odds. Typed words must fit a command this much better than talk, and more for each unheard one.
ADDRESSED, PER_UNHEARD_WORD = -0.5, 1.2
SOUNDS_RIGHT = 1.5  # In log odds: the sound alone bears a reading out.
TELLING = 0.5  # In log odds: the words fit this move better than one of any other cards.
REWORDINGS = 2  # Talk is often followed by a command, so one such pairing says nothing.

_SUIT_OF = {"I_FV": "I_FS", "I_TV": "I_TS"}
_PLACES = {slot.name for slot in MOVECARD.slots if slot.marked}
# Every other column is among the candidates, so the ranking has weighed these already.
_COLUMNS = {slot.name for slot in MOVECARD.slots if slot.concept == COLUMN}


def rank_moves(tutor: Tutor, situation: Situation, command: Command) -> Fit:
    table, said = situation.table, command.utterance
    offered = situation.offer.names
    meanings = meanings_on(table, said.sources == (TYPED,)).with_controls(
        name for name in tutor.taught_controls() if name in offered
    )
    ranking = tutor.learner.read(bare := command.for_tagger, meanings.candidates)
    command = command.tagged(ranking.tags, ranking.named)
    confirmed = _confirmed(tutor, said, meanings, ranking)
    best = ranking.best if confirmed is None else confirmed
    frame, typed = meanings.candidates[best].frame, said.sources == (TYPED,)
    move = meanings.moves[best] if best < meanings.legal else None
    options, grounded = _options(table, meanings, ranking), _grounded(tutor, command, meanings, ranking, best)
    if tutor.vocabulary.is_clear(said) and tutor.vocabulary.speaks_the_language(
        said.sources[0] if said.sources else TYPED
    ):
        # Whoever has plainly named a rank is offered no move without it, but for the likeliest.
        ranks = {
            value for slot, values in ranking.named.items() if slot.endswith("_value") for value in values
        }
        options[1:] = [
            i
            for i in options[1:]
            if not ranks or ranks & {value for _, value in meanings.candidates[i].frame.filled}
        ]
    first = meanings.candidates[options[0]].frame if options else None
    return Fit(
        command,
        moves=(move,) if move else (),
        control=control_name(frame),
        chance=float(ranking.chances[best]),
        options=tuple(meanings.moves[i] for i in options),
        options_chance=float(ranking.chances[options].sum()),
        forbidden=float(ranking.chances[meanings.forbidden].sum()),
        obstacle=_obstacle(tutor, table, command, meanings, ranking),
        contradicted=typed and first is not None and _contradicts(_settled(tutor, command), first),
        addressed=_addressed(tutor, bare, ranking),
        grounded=grounded and tutor.vocabulary.is_trusted(bare.words),
        unexplained=unexplained(tutor, command, (table, move) if move else None) if frame.filled else (),
        shown_as=_shown_as(
            tutor, situation, said, frame, move is not None and grounded and ranking.chances[best] > 0.9
        ),
        confirmed=confirmed is not None,
        finished=ranking.finished,
        strange_voice=ranking.strange_voice,
        by_sound=ranking.by_sound,
        clear=tutor.vocabulary.is_clear(said),
        own_sounds=_begins_like_a_command(ranking),
        ranked=(ranking, meanings.moves),
    )


def unexplained(tutor: Tutor, command: Command, play: tuple[Table, Move] | None) -> Words:
    """The clear words that fill no slot, and are neither fillers nor a further way to name the move."""
    vocabulary, said = tutor.vocabulary, command.utterance
    if not vocabulary.is_clear(said) or not said.words:
        return ()
    speaker, words = tutor.learner.speaker(said.sources[0]), said.words
    harmless = {Marker.PADDING, Marker.JOINER, Marker.LIKEWISE, Marker.REPAIR}
    marked = {
        i for start, end, kinds in vocabulary.spans(words) if kinds & harmless for i in range(start, end)
    }
    small = vocabulary.phrasebook.small_words | vocabulary.phrasebook.move_words
    about, strict = _named_by(*play) if play else set(), vocabulary.speaks_the_language(said.sources[0])
    seen = (
        {
            i
            for i, word in zip(command.bare.origins, command.for_tagger.words, strict=True)
            if word == words[i]
        }
        if command.bare
        else range(len(words))
    )
    tagged = [i for i, tag in enumerate(command.tags) if tag != OUTSIDE]
    frame = action_frame(*play) if play else None
    strange, stray = [], []
    for i, word in enumerate(words):
        if i not in seen or i in marked or word in small or word == UNKNOWN or _is_misheard(said, i):
            continue
        if frame and vocabulary.belongs_elsewhere(word, frame):
            strange.append(word)
        elif senses := speaker.senses_of(word):
            # Another card or another action, as in a second command that must not be passed over.
            other = (
                (word in tutor.learner.prior.words.index or speaker.is_settled(word))
                and not senses & about
                and (play or i not in tagged)
            )
            stray += [i] if other and (strict or speaker.concepts_of(word) & {VALUE.name, WHOLE}) else []
        elif strict and not vocabulary.is_filler(word) and not _stands_for_a_rank(command, i):
            # Such as "dire mims", where the other recogniser has the very suit of the move.
            inside = min(tagged, default=i) < i < max(tagged, default=i)
            if not (inside and about & speaker.senses_of(beside(said, said.hypotheses[0], i) or word)):
                strange.append(word)
    # A name or two before a hesitation, and before the command proper, are a false start.
    hesitations = [i for i in marked if i < min(tagged, default=0)]
    false_start = len(stray) <= 3 and max(stray, default=0) < max(hesitations, default=0)
    return (*strange, *(() if false_start else (words[i] for i in stray)))


def _stands_for_a_rank(command: Command, place: int) -> bool:
    """The tagger finds a slot for any new word, which is a mere guess unless a suit is waiting for it."""
    tag, tags = command.tags[place], command.tags
    return tags.count(tag) == 1 and _SUIT_OF.get(tag) in tags


def _named_by(table: Table, move: Move) -> set[tuple[str, str]]:
    """Every concept and value that could be said of a move, and of the cards that go with it."""
    slots = action_frame(table, move).slots
    named = {(slot.concept.name, slots[slot.name]) for slot in MOVECARD.slots if slot.name in slots}
    column = move.card and table.column_of(move.card)
    shown = table.column(column).shown if column else ()
    for card in shown[shown.index(move.card) :] if move.card in shown else ():
        named |= {("value", str(card.rank)), ("suit", card.suit.lower())}
    # One word is often both a rank and a column.
    return named | {(VALUE.name, value) for concept, value in named if concept == COLUMN.name}


def _is_misheard(said: Utterance, place: int) -> bool:
    guess = said.hypotheses[0]
    word, other = guess.words[place], beside(said, guess, place)
    if not was_said(said, guess, place, clear=True) or (other != word and looks_like(word, other)):
        return True
    # A strange word that the recogniser is itself unsure of was not clearly heard.
    support = sum(g.weight for g in said.hypotheses if g.source == guess.source and word in g.words)
    return other not in (None, word, UNKNOWN) and support < CLEARLY


def _begins_like_a_command(ranking: Ranking) -> bool:
    if not ranking.by_sound:
        return False
    return bool(ranking.evidence[SOUND].command - np.log(ranking.finished + 1e-9) >= SOUNDS_RIGHT)


def _options(table: Table, meanings: Meanings, ranking: Ranking) -> list[int]:
    legal = ranking.chances[: meanings.legal]
    order = [
        i for i in np.argsort(-legal, kind="stable").tolist() if legal[i] >= WORTH_OFFERING * legal.max()
    ]
    # A move that gains nothing is offered only if the words point to it before all others.
    return [i for i in order if legal[i] > 0.3 * legal.sum() or not is_pointless(table, meanings.moves[i])][
        :3
    ]


def _settled(tutor: Tutor, command: Command) -> Slots:
    """The slots that are named by words which the tagger has had time to learn."""
    source = command.utterance.sources[0]
    if tutor.vocabulary.speaks_the_language(source):
        return command.slots
    speaker = tutor.learner.speaker(source)
    tags = {tag for word, tag in zip(command.words, command.tags, strict=True) if speaker.is_settled(word)}
    return {
        slot.name: command.slots[slot.name]
        for slot in MOVECARD.slots
        if (slot.tag in tags or slot.marked) and slot.name in command.slots
    }


def _contradicts(named: Slots, frame: Frame) -> bool:
    slots = frame.slots
    return any(
        slots[slot] not in values if slot in slots else bool(slots) and slot in _PLACES
        for slot, values in named.items()
        if slot not in _COLUMNS
    )


def _obstacle(tutor: Tutor, table: Table, command: Command, meanings: Meanings, ranking: Ranking) -> str:
    """Why it cannot be played, in the player's own terms, as far as every recogniser heard the same."""
    named = dict(command.slots)
    for source in command.utterance.sources[1:]:
        other = tutor.learner.tag(
            Utterance(tuple(g for g in command.for_tagger.hypotheses if g.source == source))
        )
        named = {slot: values for slot, values in named.items() if other.named.get(slot, values) == values}
    illegal = meanings.legal + int(ranking.chances[meanings.legal : len(meanings.moves)].argmax())
    if ranking.chances[illegal] > 0.01 and not _contradicts(named, meanings.candidates[illegal].frame):
        return wording.explain(table, meanings.moves[illegal], named)
    return wording.explain_absent(table, named) or ""


def _addressed(tutor: Tutor, said: Utterance, ranking: Ranking) -> bool:
    """The fewer of its words are known, the more it must read like a command."""
    shown = words_of(
        lesson.example.utterance for lesson in tutor.lessons.doubtful if lesson.example.frame.filled
    )
    if said.sources != (TYPED,):
        familiar = SOUND in ranking.evidence or words_of([said]) & (tutor.vocabulary.known | shown)
        return bool(familiar) and ranking.command >= 0
    unheard = sum(word not in tutor.vocabulary.known and word not in shown for word in said.words)
    return unheard < len(said.words) and ranking.command >= ADDRESSED + PER_UNHEARD_WORD * unheard


def _grounded(tutor: Tutor, command: Command, meanings: Meanings, ranking: Ranking, best: int) -> bool:
    """Whether sure lessons or the starter bear the meaning out, or the words name its very cards."""
    frame, sound = meanings.candidates[best].frame, ranking.evidence.get(SOUND)
    # One word is enough to ask for a deal, so any word beside it must be accounted for too.
    said = command.for_tagger if frame.filled else command.utterance
    guesses = [guess for source in said.sources if (guess := said.best(source)) and guess.words]
    if frame.filled:
        known = tutor.vocabulary.known
        if any(
            sum(w in known for w in g.words) >= max(min(2, len(g.words)), len(g.words) / 2) for g in guesses
        ):
            return True
        return any(
            e.scores[best] - e.scores[meanings.absent].max() >= TELLING for e in ranking.evidence.values()
        )
    if sound and (odds := sound.command + sound.scores[best]) >= SOUNDS_RIGHT:
        return True
    if sound and ranking.by_sound and odds < 0:
        return False  # Any short word may be garbled as this one was.
    starter = tutor.starter
    allowed = words_of(example.utterance for example in tutor.lessons.examples if example.frame == frame)
    allowed.update(" ".join([*starter.phrases.get(frame.name, ()), *starter.fillers]).split())
    padded = tutor.vocabulary.padded
    # The restricted recogniser finds "a deal" in "idea", but is then in two minds.
    heard = (guess.words for guess in guesses if guess.source != RESTRICTED or guess.weight >= CLEARLY)
    bare = ({word for i, word in enumerate(words) if i not in padded(words)} for words in heard)
    return any(words and words <= allowed for words in bare)


def _confirmed(tutor: Tutor, said: Utterance, meanings: Meanings, ranking: Ranking) -> int | None:
    """The candidate that these very words meant the last two times, if the player has vouched for it.

    That settles whether they are talk, a deal or a card move. It does not settle which red five.
    """
    taught = tutor.lessons.taught(said)
    if (
        ranking.by_sound
        or UNKNOWN in said.words
        or not said.words
        or tutor.lessons.correction(said)
        or len(taught) < 2
    ):
        return None
    frame = taught[-1].frame
    if taught[-2].frame != frame or not any(
        e.frame == frame and e.origin == Origin.CONFIRMED for e in taught
    ):
        return None
    possible = [*range(meanings.legal), *range(meanings.forbidden.stop, len(meanings.candidates))]
    fits = {
        i: ranking.chances[i] / c.prior
        for i in possible
        if (c := meanings.candidates[i]).frame.name == frame.name
    }
    others = words_of(example.utterance for example in tutor.lessons.examples if example.frame != frame)
    private = not any(word in others or word in tutor.learner.prior.words.index for word in said.words)
    found = (i for i in fits if meanings.candidates[i].frame == frame)
    return next((i for i in found if private or fits[i] >= 0.7 * sum(fits.values())), None)


def _shown_as(
    tutor: Tutor, situation: Situation, said: Utterance, frame: Frame, plain: bool
) -> tuple[Move | str, ...]:
    """What these very words were shown to mean, after a move that was undone or after doing nothing."""
    lessons, table = tutor.lessons, situation.table
    showings = [
        one for one in lessons.showings(said) if len(said.words) <= BRIEF or not one.example.frame.filled
    ]
    showings = [one for one in showings if one in lessons.doubtful]
    if sum(1 / REWORDINGS if one.reworded else 1 for one in showings) < 1 or plain:
        showings = []
    shown = lessons.correction(said) or (showings[-1] if showings else None)
    if shown is None or ((meant := shown.example.frame) == frame and frame.filled):
        return ()
    if control := control_name(meant):
        return (control,) if control in situation.offer.names else ()
    frames = {move: action_frame(table, move) for move in table.legal_moves()}
    alike = [move for move in frames if shown.undid and _kind(frames[move]) == _kind(meant)]
    return tuple([move for move in frames if frames[move] == meant] or alike[:2])


def _kind(frame: Frame) -> tuple[str, bool, bool]:
    return frame.name, "from_hand" in frame.slots, "to_foundation" in frame.slots

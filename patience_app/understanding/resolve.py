"""Resolve each reading's commands against the table and the last turns."""

from dataclasses import replace
from math import ceil

from patience_app.game import runs
from patience_app.game.appeal import is_pointless
from patience_app.game.moves import COLUMNS, DEAL, FOUNDATION, Move
from patience_app.game.places import comes_from, goes_to
from patience_app.language import wording
from patience_app.language.controls import ANSWERS_BY_DESCRIPTION, MOVE_PHRASES, NUMBERS, QUESTIONS, REGRET
from patience_app.language.frames import DEALCARD, action_frame, control_frame
from patience_app.language.phrasebook import is_only
from patience_app.language.telling import tell
from patience_app.messages import capitalised, tr
from patience_app.teaching.tutor import Tutor
from patience_app.understanding.commands import MOVE, Command, Reading, Slots
from patience_app.understanding.fit import Fit, Resolved
from patience_app.understanding.ranked_moves import rank_moves, unexplained
from patience_app.understanding.situation import Situation

MOST_TIMES = 24


def resolve(tutor: Tutor, situation: Situation, reading: Reading) -> Resolved:
    fits: list[Fit] = []
    replaced = None
    for command in reading.commands:
        if reading.replaced and command is reading.commands[-1]:
            replaced = fit_of(tutor, situation, reading.replaced)
        fits.append(fit := fit_of(tutor, situation, command))
        if not fit.moves or fit.takes_back:
            break
        for move in fit.moves:
            situation = situation.after(move)
    return Resolved(reading, tuple(fits), replaced)


def fit_of(tutor: Tutor, situation: Situation, command: Command) -> Fit:
    fit = _meaning(tutor, situation, command)
    return replace(fit, exclaimed=True) if _is_exclamation(tutor, situation, fit) else fit


def _is_exclamation(tutor: Tutor, situation: Situation, fit: Fit) -> bool:
    """Of a dealt card, any refusal but the plain "no" may be one, such as "no thanks"."""
    answers = situation.options or "yes" in dict(situation.offer.controls)
    if not situation.offer.moves or fit.control not in ("undo", "no") or (answers and fit.control == "no"):
        return False
    words = fit.command.utterance.words
    if situation.last == DEAL and fit.control == "no" and fit.command.kind != MOVE:
        return " ".join(words) != tutor.language.phrase("no")
    padded = tutor.vocabulary.padded(words)
    return any(is_only(phrase, words, padded) for phrase in tutor.vocabulary.phrasebook.exclamations)


def _meaning(tutor: Tutor, situation: Situation, command: Command) -> Fit:
    if command.kind != MOVE:
        stock = _phrase(situation, command) if _is_still_stock(tutor, command) else Fit(command, chance=0.0)
        return replace(stock, strange_voice=tutor.learner.is_strange_voice(command.utterance))
    if command.refers or command.follows:
        return replace(_by_reference(situation, command), unexplained=unexplained(tutor, command, None))
    fit = rank_moves(tutor, situation, command)
    if fit.control or fit.moves == (DEAL,):
        # A player's own word takes the same path as the pack's, so that it can be said "twice" too.
        meant = _phrase(situation, replace(command, kind=fit.control or "deal"))
        return replace(fit, moves=meant.moves, control=meant.control, answer=meant.answer, about=meant.about)
    return fit if command.times == 1 else replace(fit, unexplained=command.words)


def _is_still_stock(tutor: Tutor, command: Command) -> bool:
    """What a player teaches wins over the pack's meaning for the same words."""
    stock = (control_frame(command.kind).name, DEALCARD.name if command.kind in MOVE_PHRASES else "")
    taught, corrected = (
        tutor.lessons.taught(command.utterance)[-1:],
        tutor.lessons.correction(command.utterance),
    )
    return all(
        example.frame.name in stock for example in (*taught, *([corrected.example] if corrected else []))
    )


def _phrase(situation: Situation, command: Command) -> Fit:
    table, kind, nothing = situation.table, command.kind, Fit(command, chance=0.0)
    offered = dict(situation.offer.controls)
    if kind in QUESTIONS:
        answer, about = tell(table, kind, command.slots)
        return Fit(command, answer=answer, about=about)
    if kind in ANSWERS_BY_DESCRIPTION or (kind == "other_one" and situation.options):
        picked = _described(situation, command)
        return (
            Fit(command, control=NUMBERS[situation.options.index(picked[0])]) if len(picked) == 1 else nothing
        )
    if kind == REGRET:
        control = "no" if situation.options else "undo" if situation.just_moved else None
        return Fit(command, control=control) if control in offered else nothing
    if kind not in MOVE_PHRASES:
        return Fit(command, control=kind)
    if kind == "other_one":
        return _the_other(situation, command)
    if kind in ("play_it", "take_hint") and situation.hint:
        return _one_of(command, (situation.hint,))
    if kind == "play_it":
        return _by_reference(situation, replace(command, refers=True))
    if kind == "all_up":
        return _all_of(command, runs.all_up(table), tr("No card can go up yet."))
    if kind == "take_hint" or (kind == "again" and situation.last != DEAL):
        return nothing
    count = min(MOST_TIMES, command.times * max(1, ceil(command.cards / table.draw)))
    deals = runs.deals_until_a_move(table) if kind == "deal_until" else [DEAL] * count
    return _all_of(command, [] if table.obstacle(DEAL) else deals, tr("There are no cards left to deal."))


def _by_reference(situation: Situation, command: Command) -> Fit:
    """The tagged frame alone picks the move, since what it leaves out comes from the last turn."""
    table, topic = situation.table, situation.topic
    gap = next((n for n in COLUMNS if table.top(n) is None), None)
    moves = [m for m in table.legal_moves() if m.card and _has(action_frame(table, m).slots, command.slots)]
    moves = [m for m in moves if "to_column" in command.slots or table.target(m) or m.to in (FOUNDATION, gap)]
    if command.refers:
        moves = [move for move in moves if not is_pointless(table, move) or move.card == topic]
        expected = [move for move in moves if move.card == topic] if topic else moves if command.slots else []
    elif (last := situation.last) and last.card and "to_foundation" not in command.slots:
        expected = [move for move in moves if move.to == last.to] or ([] if last.to == FOUNDATION else moves)
    else:
        expected = moves
    if expected:
        # An ace is never wanted anywhere else.
        return _one_of(
            command,
            tuple([m for m in expected if m.to == FOUNDATION and m.card and m.card.rank == 1] or expected),
        )
    if moves and not (command.refers and topic):
        return replace(_one_of(command, tuple(moves)), moves=(), chance=0.0)
    card = wording.named_card({} if command.refers else command.slots, "from")
    placed = any(slot.startswith("to_") for slot in command.slots)
    obstacle = tr("{card} can't go there.", card=card) if placed else tr("{card} can't move.", card=card)
    return Fit(command, forbidden=1.0, obstacle=capitalised(obstacle))


def _the_other(situation: Situation, command: Command) -> Fit:
    """The last card's twin goes the same way; or else the last move gives way to its one rival."""
    table, before, last = situation.table, situation.before, situation.last
    if not (before and last and last.card):
        return Fit(command, chance=0.0)
    rank, up = last.card.rank, last.to == FOUNDATION
    twins = [
        m
        for m in table.legal_moves()
        if m.card and m.card != last.card and (m.card.rank, m.to == FOUNDATION) == (rank, up)
    ]
    if twins and command.follows:
        return _one_of(command, tuple(twins))
    rivals = [
        m
        for m in before.legal_moves()
        if m.card and m.card.rank == rank and (m.card == last.card) != (m.to == last.to)
    ]
    rivals = [move for move in rivals if (move.to == FOUNDATION) == up]
    return (
        Fit(command, tuple(rivals), takes_back=True)
        if len(rivals) == 1 and situation.just_moved
        else Fit(command, chance=0.0)
    )


def _described(situation: Situation, command: Command) -> list[Move]:
    """The numbered moves that an answer such as "hearts" or "the one on the left" fits."""
    table, options = situation.table, list(situation.options)
    if command.kind in ("last", "other_one"):
        return options[-1:] if command.kind == "last" or len(options) == 2 else []
    if command.kind == "described":
        named = command.slots
        if "foundation" in named:
            return [move for move in options if move.card and move.to == FOUNDATION]
        ends = [{f"{end}_{concept}": values for concept, values in named.items()} for end in ("from", "to")]
        fitting = [[move for move in options if _has(action_frame(table, move).slots, end)] for end in ends]
        # "Hearts" tells the options apart only where they differ.
        return list(dict.fromkeys(m for moves in fitting if len(moves) < max(2, len(options)) for m in moves))
    one_card = len({move.card for move in options}) == 1
    hand = situation.left_handed
    places = {
        move: goes_to(move, hand) if one_card else comes_from(table, move.card, hand) for move in options
    }
    edge = (min if command.kind == "leftmost" else max)(places.values())
    return [move for move in options if places[move] == edge]


def _has(slots: dict[str, str], named: Slots) -> bool:
    return all(slots.get(slot) in values for slot, values in named.items())


def _one_of(command: Command, moves: tuple[Move, ...]) -> Fit:
    return Fit(command, moves[:1], chance=1 / len(moves), options=moves, options_chance=1.0)


def _all_of(command: Command, moves: list[Move], otherwise: str) -> Fit:
    return Fit(command, tuple(moves)) if moves else Fit(command, forbidden=1.0, obstacle=otherwise)

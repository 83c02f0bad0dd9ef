"""The one place that decides what an utterance does: the gate's chances, by the table of costs."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from grammar_learner import gate
from grammar_learner.caution import (
    MOST_OPTIONS,
    SURE_ENOUGH,
    SURE_IF_HARMLESS,
    Caution,
    Response,
    Truth,
    choose,
)
from grammar_learner.examples import Utterance
from grammar_learner.frames import OUTSIDE
from grammar_learner.gate import ReadingKind
from patience_app.game.moves import Move
from patience_app.language import acts
from patience_app.language.controls import ANSWERS, HARMLESS, RUN_CONTROLS
from patience_app.language.frames import action_frame
from patience_app.teaching.tutor import Tutor
from patience_app.understanding import recall
from patience_app.understanding.commands import Command, commands_in
from patience_app.understanding.decision import Action, Decision
from patience_app.understanding.intents import ILLEGAL, MUSING, TALK, Intent
from patience_app.understanding.ranking import Ranked, rank
from patience_app.understanding.readings import LABEL
from patience_app.understanding.reasons import why_no_run, why_not
from patience_app.understanding.resolve import run_of
from patience_app.understanding.situation import Situation

MOST_WORDS = 40  # Anything longer is conversation.
WORTH_ASKING = 0.25  # The gate spreads some chance over moves that nothing speaks for.
CARERS = 0.01  # Their share of card moves and of the player's own phrases. Other visitors seldom say one.
MAYBE_TALK = 0.3  # The chance that words which only unanswered lessons have taught are somebody else's.


def decide(
    tutor: Tutor, situation: Situation, said: Utterance, caution: Caution = Caution.NORMAL
) -> Decision:
    """It has no effects."""
    if len(said.words) > MOST_WORDS:
        return Decision.talk(said, "too-long")
    ranked = rank(tutor, situation, said)
    chances = ranked.chances
    if meant := recall.confirmed(tutor, situation, said, ranked):
        chances = {meant: 1.0}
    best = next((one for one in chances if one.kind < ReadingKind.ILLEGAL), TALK)
    # A question can offer several single moves, or else only the best.
    options = ranked.options(MOST_OPTIONS) if len(best.moves) == 1 and not meant else [best]
    harmless = bool(best.answer) or best.control in HARMLESS
    # An answer at the table is how a player whose voice has changed shows that it is theirs.
    anybodys = harmless or (best.control in ANSWERS and situation.offer.moves)
    telling = best.kind is ReadingKind.COMMAND or ranked.repeats_a_take(best)
    stranger = gate.somebody_else(ranked.clues, CARERS if telling else gate.VISITORS)
    trusted = tutor.vocabulary.is_trusted(said.words) or not (best.moves or ranked.clues.consulted)
    doubt = 0.0 if anybodys else max(stranger, 0.0 if trusted else MAYBE_TALK)
    truth = _truth(chances, options).spoken_by_another(doubt)
    # A "yes" is weighed by the question, which has already found its move likely.
    lightly = harmless or (best.control in ("yes", "no") and bool(situation.options))
    without = (Response.ASK,) if best.control and not _can_be_asked(tutor, situation, best) else ()
    # On a page there is no asking, so a careful player would be left with dead buttons.
    sure = SURE_ENOUGH[caution if situation.offer.moves else Caution.NORMAL]
    choice = choose(truth, SURE_IF_HARMLESS if lightly else sure, without)
    if choice is Response.ASK and not meant and ranked.backing(options) < WORTH_ASKING:
        choice = choose(truth, sure, without=(Response.ASK, Response.PLAY))
    rule = "unsure"
    if not meant and (
        shown := recall.shown(tutor, situation, said, best if choice is Response.PLAY else None)
    ):
        others = options if shown[0].moves and len(best.moves) == 1 and choice is not Response.IGNORE else []
        options = list(dict.fromkeys([*others[:1], *shown, *others]))[:MOST_OPTIONS]
        choice, rule = Response.ASK, "shown-before"
    elif choice in (Response.PLAY, Response.ASK) and best.only_asks:
        choice, rule = Response.ASK, "exclamation"
    elif choice is Response.PLAY and not meant and _is_confounded(tutor, situation, said, best):
        choice = Response.ASK
    decision = _decision(tutor, situation, said, ranked, choice, options, rule)
    confidence = {Action.REFUSE: truth.illegal, Action.IGNORE: truth.talk}.get(decision.action, truth.best)
    return replace(decision, confidence=confidence, strange_voice=stranger > 0.5)


def _is_confounded(tutor: Tutor, situation: Situation, said: Utterance, best: Intent) -> bool:
    single = best.kind is ReadingKind.COMMAND and len(best.moves) == 1
    return single and tutor.vocabulary.belongs_elsewhere(
        said.words, action_frame(situation.table, *best.moves)
    )


def _truth(chances: dict[Intent, float], options: list[Intent]) -> Truth:
    best, *others = (chances[one] if one != TALK else 0.0 for one in options)
    illegal, talk = chances.get(ILLEGAL, 0.0), chances.get(TALK, 0.0) + chances.get(MUSING, 0.0)
    return Truth(best, sum(others), 1 - best - sum(others) - illegal - talk, illegal, talk)


def _decision(
    tutor: Tutor,
    situation: Situation,
    said: Utterance,
    ranked: Ranked,
    choice: Response,
    options: list[Intent],
    rule: str,
) -> Decision:
    best = options[0]
    if choice is Response.ASK and not _can_be_asked(tutor, situation, best):
        choice = Response.REFUSE if len(best.moves) > 1 and best in ranked.readings else Response.IGNORE
    elif choice is Response.REFUSE:
        best = ILLEGAL
    clues, reading = ranked.clues, ranked.readings.get(best)
    learned = ranked.own.ranked[0] if ranked.own.ranked else None
    read = Decision(
        Action.IGNORE,
        said.words,
        (OUTSIDE,) * len(said.words),
        finished=learned.finished if learned else 1.0,
        settled=learned.settled if learned else 0.0,
        by_sound=clues.by_sound,
        rule="talk",
        commands=(ranked.own,),
        ranked=ranked,
    )
    if choice is Response.IGNORE:
        musing = ranked.readings.get(MUSING) if ranked.chances[MUSING] > ranked.chances[TALK] else None
        rule = "called-off" if musing and musing.act == acts.CALLED_OFF else "thinking-aloud"
        return replace(read, rule=rule) if musing else read
    commands: tuple[Command, ...] = (replace(ranked.own, moves=best.moves),)
    if reading and (tutor.vocabulary.speaks_the_language or len(best.moves) != 1):
        commands = commands_in(said, reading, tutor.vocabulary.known)
        commands = _with_own_tags(commands, ranked.own, best, tutor.vocabulary.known)
    tags = {place: tag for one in commands for place, tag in zip(one.places, one.tags, strict=True)}
    read = replace(
        read,
        tags=tuple(tags.get(place, OUTSIDE) for place in range(len(said.words))),
        commands=commands,
        corrected=bool(reading and any(order.retracted for order in reading.orders)),
    )
    if choice is Response.REFUSE:
        rule = "against-the-rules" if len(commands) == 1 else "stopped-part-way"
        return replace(
            read, action=Action.REFUSE, text=why_not(situation.table, commands, reading), rule=rule
        )
    if choice is Response.ASK:
        moves = tuple(move for one in options for move in one.moves)
        return replace(read, action=Action.ASK, moves=moves, control=best.control, rule=rule)
    if best.answer:
        return replace(read, action=Action.TELL, text=best.answer, about=best.about, rule="question")
    if best.control in RUN_CONTROLS:
        moves = run_of(str(best.control), situation.table)
        read = replace(read, commands=(replace(commands[0], kind=str(best.control), moves=moves),))
        if not moves:
            text = why_no_run(situation.table, str(best.control))
            return replace(read, action=Action.REFUSE, text=text, rule="against-the-rules")
        return replace(read, action=Action.EXECUTE, moves=moves, rule="sure")
    if best.control:
        exact = bool(reading and reading.act == LABEL) and not situation.offer.may_go_on(said.words)
        read = replace(read, control=best.control, times=best.times, number=best.number, exact=exact)
        return replace(read, action=Action.CONTROL, rule="control")
    if not best.takes_back:
        read = replace(read, commands=tuple(_with_deals(commands, situation)))
    moves = tuple(move for command in read.commands for move in command.moves)
    return replace(read, action=Action.EXECUTE, moves=moves, takes_back=best.takes_back, rule="sure")


def _with_deals(commands: tuple[Command, ...], situation: Situation) -> Iterator[Command]:
    """Those that bring up a card which was seen in the stock."""
    for command in commands:
        moves: list[Move] = []
        for move in command.moves:
            moves += situation.route(move)
            situation = situation.after(move)
        yield replace(command, moves=tuple(moves))


def _with_own_tags(
    commands: tuple[Command, ...], own: Command, best: Intent, known: Collection[str]
) -> tuple[Command, ...]:
    """Where the player's learner read the same words to the same end, its tags and its scores are kept."""
    if len(commands) > 1 or not own.ranked or own.places != commands[0].places:
        return commands
    ranking, moves = own.ranked
    agrees = moves[ranking.best : ranking.best + 1] == list(best.moves) != []
    # It guesses at a slot even for a word that it has never met.
    both = zip(own.words, own.tags, commands[0].tags, strict=True)
    tags = tuple(learned if agrees and word in known else tag for word, learned, tag in both)
    return (replace(commands[0], tags=tags, ranked=own.ranked),)


def _can_be_asked(tutor: Tutor, situation: Situation, intent: Intent) -> bool:
    if intent.control:
        plain = (
            intent.control in tutor.language.controls and intent.control not in ANSWERS and intent.times == 1
        )
        return plain and situation.offer.moves
    return len(intent.moves) == 1 and not intent.takes_back

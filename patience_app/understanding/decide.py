"""The one place that decides what an utterance does. A question is cheap, and a wrong move is dear."""

from collections.abc import Sequence
from dataclasses import replace

from grammar_learner.caution import MOST_OPTIONS, SURE_ENOUGH, WORTH_ASKING, Caution
from grammar_learner.examples import TYPED, Utterance
from grammar_learner.frames import OUTSIDE
from patience_app.game.moves import Move
from patience_app.messages import tr
from patience_app.understanding.commands import Shape
from patience_app.understanding.decision import Action, Decision
from patience_app.understanding.fit import Fit, Resolved

PROBABLE = 0.8  # A card move this likely is asked about, however strange the words.
UNMISTAKABLE = 0.97
# The chance of an illegal move at which it is refused. A recogniser makes legal commands look illegal.
REFUSE_TYPED, REFUSE_HEARD, REFUSE_CONTRADICTED = 0.5, 0.7, 0.05
UNPROMPTED = ("undo", "redo", "finish", "sleep")  # These change the game, and answer no question.


def decide(
    utterance: Utterance, resolved: Sequence[Resolved], caution: Caution, marker_in_doubt: bool = False
) -> tuple[Decision, Resolved]:
    """The decision, which names its rule, and the reading that it rests on. The plain reading comes last.

    A marker is in doubt if the player has shown a move after it before, and may mean something else by it.
    """
    plain = resolved[-1]
    verdicts = [(_verdict(utterance, one, SURE_ENOUGH[caution]), one) for one in resolved]

    def of(shape: Shape, *actions: Action) -> list[tuple[Decision, Resolved]]:
        return [
            (d, one)
            for d, one in verdicts
            if one.reading.shape is shape and (not actions or d.action in actions)
        ]

    if plain.fits[0].own_sounds and not plain.fits[0].clear:
        return verdicts[-1]  # Any marker or control in it is the recogniser's invention.

    if phrases := [found for found in of(Shape.PHRASE) if found[1].fits[0].chance]:
        decision, one = phrases[0]
        if plain.fits[0].by_sound and one.fits[0].command.inferred and decision.control in UNPROMPTED:
            return replace(decision, action=Action.ASK, rule="half-heard"), one
        return decision, one

    if repairs := of(Shape.REPAIRED):
        # A correction changes something, though the ranking would forgive the words of one that does not.
        changed = [
            (d, one)
            for d, one in repairs
            if not one.replaced or one.fits[-1].moves != one.replaced.moves or not one.replaced.moves
        ]
        playable = {d.moves: (d, one) for d, one in reversed(changed) if d.action is Action.EXECUTE}
        if len(playable) > 1:
            decision, one = next(iter(playable.values()))
            options = tuple(moves[0] for moves in playable if len(moves) == 1)[:MOST_OPTIONS]
            return replace(
                decision,
                action=Action.ASK if options else Action.IGNORE,
                moves=options,
                rule="unclear-repair",
            ), one
        if found := [*playable.values(), *(pair for pair in changed if pair[0].action is not Action.IGNORE)]:
            return found[0]

    for decision, one in (*of(Shape.CALLED_OFF), *of(Shape.MUSING)):
        fit, (otherwise, _) = plain.fits[0], verdicts[-1]
        if fit.confirmed and otherwise.action is not Action.IGNORE:
            return verdicts[-1]
        if (marker_in_doubt or fit.shown_as) and otherwise.action in (Action.EXECUTE, Action.ASK):
            moves = otherwise.moves if otherwise.action is Action.ASK else fit.options
            return replace(otherwise, action=Action.ASK, moves=moves, rule="marker-in-doubt"), plain
        return decision, one

    if several := of(Shape.SEVERAL, Action.EXECUTE):
        return several[0]
    # The ranking passes over a second command, but may also find a run of cards in what looked like two.
    as_one = (
        verdicts[-1][0].action in (Action.EXECUTE, Action.CONTROL, Action.ASK)
        and not plain.fits[0].unexplained
    )
    return verdicts[-1] if as_one else (of(Shape.SEVERAL, Action.REFUSE) or verdicts[-1:])[0]


def _verdict(utterance: Utterance, resolved: Resolved, sure: float) -> Decision:
    """What one reading would do, were it the right one."""
    shape, fits = resolved.reading.shape, resolved.fits
    if shape in (Shape.CALLED_OFF, Shape.MUSING):
        return replace(
            Decision.talk(utterance, "called-off" if shape is Shape.CALLED_OFF else "thinking-aloud"),
            shape=shape,
            commands=resolved.reading.commands,
            confidence=1.0,
        )
    tags = [OUTSIDE] * len(utterance.words)
    for fit in fits:
        for place, tag in zip(fit.command.places, fit.command.tags, strict=False):
            tags[place] = tag
    commands = tuple(fit.command for fit in fits)
    read = Decision(
        Action.IGNORE,
        utterance.words,
        tuple(tags),
        finished=fits[-1].finished,
        by_sound=fits[-1].by_sound,
        strange_voice=fits[-1].strange_voice,
        shape=shape,
        commands=commands,
    )
    steps = [_step(read, fit, sure) for fit in fits]
    if len(resolved.reading.commands) == 1:
        step = steps[0]
        return step if step.action is not Action.IGNORE else replace(step, tags=(OUTSIDE,) * len(tags))
    stop = next(
        (n for n, step in enumerate(steps) if step.action is not Action.EXECUTE or step.takes_back), None
    )
    if stop is None:
        moves = tuple(move for step in steps for move in step.moves)
        return replace(
            read,
            action=Action.EXECUTE,
            moves=moves,
            confidence=min(s.confidence for s in steps),
            rule="all-sure",
        )
    if stop == 0 and (steps[0].action is Action.IGNORE or not fits[0].command.whole):
        return replace(read, rule="talk")
    # Half a sentence is never played, since the rest may have been the point of it.
    why = steps[stop].text if steps[stop].action is Action.REFUSE else tr("Say that part by itself.")
    places = commands[stop].places or (0,)
    part = " ".join(utterance.words[min(places) : max(places) + 1])
    text = " ".join([tr("Nothing was moved: I stopped at “{words}”.", words=part), why])
    return replace(
        read, action=Action.REFUSE, confidence=steps[stop].confidence, text=text, rule="stopped-part-way"
    )


def _step(read: Decision, fit: Fit, sure: float) -> Decision:
    """What one command would do. The first rule that applies decides."""

    def so(action: Action, rule: str, moves: Sequence[Move] = (), text: str = "") -> Decision:
        chance = {Action.REFUSE: fit.forbidden, Action.IGNORE: 1 - fit.options_chance - fit.forbidden}.get(
            action, fit.chance
        )
        return replace(
            read, action=action, rule=rule, moves=tuple(moves), text=text, confidence=max(0.0, chance)
        )

    sure = SURE_ENOUGH[Caution.CAREFUL] if fit.strange_voice and fit.by_sound else sure
    trusted = fit.confirmed or (fit.chance >= sure and fit.grounded)
    if fit.exclaimed:
        return replace(so(Action.ASK, "exclamation"), control="undo")
    if fit.shown_as and not fit.confirmed:
        if isinstance(control := fit.shown_as[0], str):
            return replace(so(Action.ASK, "shown-before"), control=control)
        others = fit.options if fit.addressed else ()
        options = dict.fromkeys([*others[:1], *(m for m in fit.shown_as if isinstance(m, Move)), *others])
        return so(Action.ASK, "shown-before", list(options)[:MOST_OPTIONS])
    if trusted and fit.answer:
        return so(Action.TELL, "question", text=fit.answer)
    if trusted and fit.control:
        return replace(so(Action.CONTROL, "control"), control=fit.control, times=fit.command.times)
    if fit.control or fit.answer:
        return so(Action.IGNORE, "talk")
    if trusted and fit.moves and (fit.confirmed or not (fit.contradicted or fit.unexplained)):
        # It may be a remark about the card.
        if fit.by_sound and not (fit.command.whole or fit.own_sounds or fit.chance >= UNMISTAKABLE):
            return so(Action.ASK, "half-heard", fit.options[:MOST_OPTIONS])
        return replace(so(Action.EXECUTE, "sure", fit.moves), takes_back=fit.takes_back)

    probable = any(move.card for move in fit.moves) and fit.chance >= PROBABLE
    if not (probable or fit.addressed):
        return so(Action.IGNORE, "talk")
    typed = fit.command.utterance.sources == (TYPED,)
    refuse_at = REFUSE_CONTRADICTED if fit.contradicted else REFUSE_TYPED if typed else REFUSE_HEARD
    if (
        fit.forbidden >= refuse_at
        and not (fit.unexplained or fit.strange_voice)
        and (fit.obstacle or fit.contradicted or fit.forbidden > 0.98)
    ):
        return so(
            Action.REFUSE, "against-the-rules", text=fit.obstacle or tr("There is no such move on the table.")
        )
    if fit.options and fit.options_chance >= WORTH_ASKING * (1 - fit.forbidden):
        return so(Action.ASK, "unexplained-word" if fit.unexplained else "unsure", fit.options[:MOST_OPTIONS])
    return so(Action.IGNORE, "talk")

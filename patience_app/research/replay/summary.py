"""How a replay went, as figures and as a table for people to read."""

from collections import Counter
from collections.abc import Sequence

from patience_app.research.replay.script import ScriptedTurn
from patience_app.understanding.decision import Action, Decision

STRETCH = 50
HARMLESS = ("hint", "help", "show_moves")
OUTCOMES = ("played", "offered", "shown", "wrong")


def effects(decision: Decision) -> list[str]:
    """The moves that it plays, or the control that it works."""
    if decision.action is Action.CONTROL:
        return [str(decision.control)]
    return list(map(str, decision.moves)) if decision.action is Action.EXECUTE else []


def carried_out(decision: Decision) -> list[str]:
    """The moves and controls, but for those that change nothing."""
    return [one for one in decision.played or effects(decision) if one not in HARMLESS]


def outcome(turn: ScriptedTurn, decision: Decision) -> str:
    """How a command fared, as one of `OUTCOMES`."""
    if done := carried_out(decision):
        return "played" if done == list(map(str, turn.moves)) else "wrong"
    return "offered" if turn.move in decision.moves else "shown"


def summarise(results: Sequence[tuple[ScriptedTurn, Decision]]) -> str:
    commands = [outcome(turn, decision) for turn, decision in results if turn.move]
    lines = [f"{'Commands':<12}{'Played':>10}{'Offered':>10}{'Shown':>10}{'Wrong':>10}"]
    stretches = [
        (f"{start + 1}-{min(start + STRETCH, len(commands))}", commands[start : start + STRETCH])
        for start in range(0, len(commands), STRETCH)
    ]
    for name, outcomes in [*stretches, ("All", commands)]:
        lines.append(f"{name:<12}" + "".join(f"{outcomes.count(kind):>10}" for kind in OUTCOMES))
    others = Counter(decision.action for turn, decision in results if not turn.move)
    acted = others[Action.EXECUTE] + others[Action.CONTROL]
    return "\n".join(
        [
            *lines,
            "",
            "Played: at once. Offered: in a question. Shown: the player had to make the move.",
            f"Talk and illegal commands: {others[Action.IGNORE]} ignored, {others[Action.REFUSE]} refused, "
            f"{others[Action.TELL]} answered, "
            f"{others[Action.ASK]} asked about, {acted} wrongly acted on.",
        ]
    )

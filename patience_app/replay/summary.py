"""How a replay went, as figures and as a table for people to read."""

from collections import Counter
from collections.abc import Sequence

from patience_app.replay.script import Turn
from patience_app.understanding.decision import Action, Decision

STRETCH = 50
HARMLESS = ("hint", "help", "show_moves")
OUTCOMES = ("played", "offered", "shown", "wrong")


def outcome(turn: Turn, decision: Decision) -> str:
    """How a command fared, as one of `OUTCOMES`."""
    if decision.action == Action.EXECUTE:
        return "played" if decision.moves == turn.moves else "wrong"
    if decision.action == Action.CONTROL and decision.control not in HARMLESS:
        return "wrong"
    return "offered" if turn.move in decision.moves else "shown"


def summarise(results: Sequence[tuple[Turn, Decision]]) -> str:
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

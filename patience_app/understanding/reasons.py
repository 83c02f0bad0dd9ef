"""Why an utterance was refused, in the player's own terms."""

from collections.abc import Sequence

from patience_app.game.moves import DEAL
from patience_app.game.table import Table
from patience_app.language import acts, wording
from patience_app.language.frames import DEALCARD, action_frames
from patience_app.language.orders import Order
from patience_app.messages import capitalised, tr
from patience_app.understanding.commands import Command
from patience_app.understanding.readings import StarterReading


def why_not(table: Table, commands: Sequence[Command], reading: StarterReading | None) -> str:
    if len(commands) == 1:
        return _obstacle(table, commands[0])
    # Half a sentence is never played, since the rest may have been the point of it.
    assert reading
    illegal = next((command for command in commands if not command.moves), None)
    why = _obstacle(reading.table or table, illegal) if illegal else tr("Say that part by itself.")
    stop = illegal or min(commands, key=lambda command: (DEALCARD.tag in command.tags, len(command.slots)))
    return " ".join([tr("Nothing was moved: I stopped at “{words}”.", words=" ".join(stop.words)), why])


def why_no_run(table: Table, control: str) -> str:
    return tr("No card can go up yet.") if control == acts.ALL_UP else wording.explain(table, DEAL)


def _obstacle(table: Table, command: Command) -> str:
    named = dict(command.slots)
    if not named and (DEALCARD.tag in command.tags or table.obstacle(DEAL)):
        return (
            wording.explain(table, DEAL)
            if table.obstacle(DEAL)
            else tr("There are not so many cards to deal.")
        )
    if command.refers:
        card, placed = wording.named_card(named, "from"), any(slot.startswith("to_") for slot in named)
        return capitalised(
            tr("{card} can't go there.", card=card) if placed else tr("{card} can't move.", card=card)
        )
    allows = Order(slots=named).allows
    fitting = [
        move
        for move in (table.moves_in_view() if named else ())
        if any(map(allows, action_frames(table, move))) and table.obstacle(move)
    ]
    if fitting and (len(table.rules.goals) == 1 or any(slot.startswith("to_") for slot in named)):
        return wording.explain(table, fitting[0], named)
    if absent := wording.explain_absent(table, named):
        return absent
    if fitting:
        return capitalised(tr("{card} can't move.", card=wording.named_card(named, "from")))
    return tr("There is no such move on the table.")

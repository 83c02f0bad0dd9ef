"""What to say aloud of the change from one view to the next. It tells only what the window shows."""

from collections.abc import Iterator

from patience_app.game.game import Game
from patience_app.game.moves import DEAL, FOUNDATION, WASTE, Move
from patience_app.game.places import PileKind
from patience_app.game.table import Table
from patience_app.language import table_answers
from patience_app.language.wording import card_name, card_names, describe
from patience_app.messages import capitalised, tr
from patience_app.session.view import TOOLBAR, Button, Progress, Rows, Screen, TextField, Tone, View

MOST_UNDONE = 4  # After more, it is shorter to read the table than to name them.


def news(before: View | None, now: View, full: bool) -> str:
    """With no view before, it is all that a newcomer needs."""
    parts = [*_taken_back(before, now), *_reply(before, now, full)]
    if now.screen and now.screen.spoken and now.settings.speech == "off":
        earlier = before and before.screen and before.screen.spoken
        parts += [] if earlier == now.screen.spoken else [now.screen.spoken]
    elif now.screen:
        parts += _screen(before.screen if before else None, now.screen, full)
    elif not now.asleep:
        parts += _table(before, now, full)
    signs = (now.tip, before and before.tip), (now.notice, before and before.notice)
    for sign, was in (*signs, (now.sharing, before and before.sharing)):
        if sign and not (was and was.text == sign.text):
            parts.append(sign.text)
    return _sentences(parts)


def lit(view: View) -> str:
    """What the switch or Enter would take."""
    if isinstance(view.focus, Move) and not view.worded:
        numbers = [str(choice.number) for choice in view.choices if choice.move == view.focus]
        return _sentences(numbers or [tr("The marked move")])
    if isinstance(view.focus, Move):
        return _sentences([describe(view.game.table, view.focus)])
    buttons = view.screen.buttons if view.screen else view.toolbar
    named = [_button(button, numbered=False) for button in buttons if button.key == view.focus]
    return _sentences([tr("Buttons")] if view.focus == TOOLBAR else named)


def _taken_back(before: View | None, now: View) -> Iterator[str]:
    """A correction undoes a move, and then has a reply of its own."""
    if before is None or before.game is now.game or not now.worded or _is_another(before, now):
        return
    was, moves = list(before.game.moves), list(now.game.moves)
    if now.reply.tone is Tone.PLAIN and len(was) - len(moves) > MOST_UNDONE:
        yield table_answers.whole_table(now.game.table)
        return
    while was != moves[: len(was)]:
        move = was.pop()
        yield tr("Undone: {move}", move=describe(before.game.tables[len(was)], move))


def _reply(before: View | None, now: View, full: bool) -> Iterator[str]:
    only_dealt = now.reply.tone is Tone.PLAYED and not now.screen and now.game.moves[-1:] == (DEAL,)
    if not (before and before.reply == now.reply) and (full or not (only_dealt and now.game.table.waste)):
        yield now.reply.text


def _table(before: View | None, now: View, full: bool) -> Iterator[str]:
    table = now.game.table
    if before is None or before.asleep or _is_another(before, now):
        briefly = table.numbers and not (full or now.game.moves)
        yield from _tops(table) if briefly else [table_answers.whole_table(table)]
    else:
        unanswered = before.reply == now.reply or not now.reply.text
        if before.screen and unanswered:
            yield tr("Back at the table.")
        elif before.reply != now.reply and unanswered and before.game == now.game:
            yield tr("Nothing moved.")
        # Cards that go up by themselves have no reply.
        told = _was_told(before, now) and FOUNDATION in table.rules.goals
        if table.foundations != before.game.table.foundations and not told:
            yield table_answers.foundations(table)
        yield from _turned_up(before.game, now.game, full)
    if (
        now.choices
        and now.worded
        and not (before and (before.choices, before.reply) == (now.choices, now.reply))
    ):
        named = [(choice.number, choice.wording) for choice in now.choices]
        yield from [named[0][1]] if len(named) == 1 else (f"{n}: {text}" for n, text in named)


def _tops(table: Table) -> Iterator[str]:
    yield tr("Face up: {cards}.", cards=card_names(pile.top for pile in table.columns if pile.top))
    if table.waste:
        yield table_answers.waste(table)


def _is_another(before: View, now: View) -> bool:
    """A game of the same cards is known by moves that came or went without being played or undone."""
    gained = len(now.game.moves) - len(before.game.moves)
    unplayed = gained > 0 and before.reply != now.reply and now.reply.tone is Tone.PLAIN
    other = (before.game.rules, before.game.deck) != (now.game.rules, now.game.deck)
    return other or unplayed or (gained < 0 and not now.game.undone)


def _was_told(before: View, now: View) -> bool:
    return before.reply != now.reply and abs(len(now.game.moves) - len(before.game.moves)) == 1


def _turned_up(earlier: Game, game: Game, full: bool) -> Iterator[str]:
    before, table = earlier.table, game.table
    dealt = len(game.moves) > len(earlier.moves) and game.moves[-1] == DEAL
    landed = len(game.moves) > len(earlier.moves) and game.moves[-1].to == WASTE  # The reply has named it.
    for number in table.numbers:
        yield from _uncovered(before, table, number, full)
    free = set(table.within_reach()) - set(before.within_reach())
    if freed := [pile.top for pile in table.of_kind(PileKind.SLOT) if pile.top and pile.top in free]:
        yield tr("That frees: {cards}.", cards=card_names(freed))
    if dealt and not table.rules.of_kind[PileKind.WASTE]:
        yield from _tops(table)
    if table.waste and dealt and not full:
        yield card_name(table.waste[-1])
    elif table.waste[-1:] != before.waste[-1:] and (table.waste or (full and not dealt)) and not landed:
        yield table_answers.waste(table)
    if full and dealt and (fanned := table.waste[-table.rules.draw : -1]):
        yield tr("Under it: {cards}.", cards=card_names(fanned[::-1]))
    if full and dealt and not table.stock:
        yield tr("That was the last of the stock.")


def _uncovered(before: Table, table: Table, number: int, full: bool) -> Iterator[str]:
    was, (hidden, shown) = before.column(number), table.column(number)
    if shown and len(hidden) < len(was.hidden):
        card = card_name(shown[0])
        yield (
            tr("That uncovers the {card}, in column {number}.", card=card, number=number)
            if full
            else tr("Uncovered: {card}.", card=card)
        )
    elif shown and len(shown) < len(was.shown) and table.rules.fit(was.shown[len(shown)], shown[-1]) < 1:
        yield tr("That frees: {cards}.", cards=card_name(shown[-1]))
    elif was.shown and not shown:
        yield tr("Column {number} is empty.", number=number)


def _screen(before: Screen | None, screen: Screen, full: bool) -> Iterator[str]:
    """Of a screen that was up already, only what has changed."""
    known = set(_lines(before, full)) if before and before.name == screen.name else set()
    yield from (line for line in _lines(screen, full) if line not in known)


def _lines(screen: Screen, full: bool) -> Iterator[str]:
    yield screen.title
    yield screen.text
    for extra in screen.extras:
        match extra:
            case Rows(rows):
                yield from (f"{first}: {second}" for first, second in rows)
            case TextField(text):
                yield text
            case Progress(label, _) if full:
                yield label
    yield from (_button(button, numbered=full) for button in screen.buttons)


def _button(button: Button, numbered: bool) -> str:
    text = f"{button.label}: {button.value}" if button.value else button.label
    return f"{button.number}: {text}" if numbered and button.number else text


def _sentences(parts: list[str]) -> str:
    """A voice pauses only at a full stop."""
    texts = [capitalised(text) for part in parts if (text := " ".join(part.split()))]
    return " ".join(text if text.rstrip("”")[-1:] in ".?!…" else f"{text}." for text in dict.fromkeys(texts))

"""What can be pressed just now. Voice, switch, keyboard and mouse all choose from the same items."""

from dataclasses import replace
from functools import partial

from patience_app.session.controls import NUMBERS
from patience_app.session.guard import CODE
from patience_app.session.pages import Item
from patience_app.session.room import Room
from patience_app.session.screens.menu import menu_items, menu_page
from patience_app.session.screens.new_words import is_shown_again, new_words_link


def toolbar(room: Room) -> list[Item]:
    if room.asleep:
        return [Item("wake", room.wake)]
    play, menu = room.play, room.link("menu", menu_page)
    if play.choices():
        more = Item("more", play.more_moves) if play.has_more_moves else Item("show_moves", play.show_moves)
        return [Item("cancel", play.dismiss), more, Item("undo", play.undo), menu]
    items = [*_table_items(room), menu, *room.extras()]
    if room.player.dialogue.waiting:
        return [*items, Item("cancel", play.dismiss)]
    if play.can_finish:
        return [*items, Item("finish", play.finish)]
    if play.stuck or play.table.won:
        return [*items, *(item for item in menu_items(room) if item.key == "new_game")]
    return [*items, *new_words_link(room)] if is_shown_again(room) else items


def on_offer(room: Room, by: str) -> dict[str, Item]:
    """By the name of the control that asks for it. Several controls may ask for one item."""
    if room.asleep:
        return _by_key(toolbar(room))
    anywhere = _by_key([*menu_items(room), room.link("menu", menu_page), Item("wake", room.wake)])
    anywhere |= _by_key(new_words_link(room))
    return _on_page(room, anywhere, by) if room.pages else anywhere | _at_table(room, by)


def _at_table(room: Room, by: str) -> dict[str, Item]:
    play = room.play
    items = _by_key([*_table_items(room), Item("finish", play.finish), *toolbar(room)])
    if choices := play.choices():
        numbered = [
            Item(str(choice.number), partial(play.make, choice.move, by, picked=True)) for choice in choices
        ]
        items |= _by_key(numbered) | {"no": items["cancel"], "back": items["cancel"]}
        if len(choices) == 1:
            items["yes"] = numbered[0]
    elif play.just_spoken:
        items["no"] = items["undo"]
    return items


def _on_page(room: Room, anywhere: dict[str, Item], by: str) -> dict[str, Item]:
    page, items = room.pages.page, _by_key(room.pages.items())
    items = anywhere | dict.fromkeys(("back", "cancel"), items[page.way_out]) | items
    if guard := room.pages.guard:
        items[page.guard] = replace(items["yes"], key=page.guard)
        steps = [Item(n, partial(room.agree_by_steps, n == guard.next_number)) for n in CODE]
        if by == "voice":
            steps.append(Item("yes", partial(room.agree_by_steps, False)))
        return items | _by_key(steps)
    if page.recording:
        if "retake" in items:
            items["undo"] = items["retake"]
        items.pop(page.asks_for, None)
    return items | dict(zip(NUMBERS, room.pages.shown_items() if page.numbered else (), strict=False))


def _table_items(room: Room) -> list[Item]:
    play = room.play
    return [
        Item("undo", play.undo),
        Item("redo", play.redo),
        Item("hint", play.ask_for_hint),
        Item("show_moves", play.show_moves),
    ]


def _by_key(items: list[Item]) -> dict[str, Item]:
    return {item.key: item for item in items}

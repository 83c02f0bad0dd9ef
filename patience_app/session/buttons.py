"""What can be pressed just now. Voice, switch, keyboard and mouse all choose from the same items."""

from dataclasses import replace
from functools import partial

from patience_app.language.controls import CHANCES, NUMBERS, QUESTIONS, RUN_CONTROLS
from patience_app.session import few_words
from patience_app.session.app import App
from patience_app.session.named_settings import named_settings
from patience_app.session.pages import Pressable
from patience_app.session.protected_questions import CODE
from patience_app.session.screens.games import deal_number_item, named_games
from patience_app.session.screens.menu import menu_items, menu_page
from patience_app.session.screens.new_words import is_shown_again, new_words_link
from patience_app.understanding.resolve import answer_to


def toolbar(app: App, by: str = "") -> list[Pressable]:
    if app.asleep:
        return [Pressable("wake", app.wake)]
    play, menu = app.play, app.link("menu", menu_page)
    if app.player.has_few_words:
        menu = replace(menu, value=app.phrase("wake"))
    if control := app.player.dialogue.asked_control:
        return [Pressable("yes", partial(_agree_to, app, control, by)), Pressable("no", play.dismiss), menu]
    if play.choices():
        more = (
            Pressable("more", play.more_moves)
            if play.has_more_moves
            else Pressable("show_moves", play.show_moves)
        )
        return [Pressable("cancel", play.dismiss), more, Pressable("undo", play.undo), menu]
    items = [*_table_items(app), menu, *app.extras()]
    offered = _tip_items(app, by)
    if app.player.dialogue.pairing.waiting:
        return [*items, *offered, Pressable("cancel", play.dismiss)]
    if play.can_finish:
        return [*items, Pressable("finish", play.finish)]
    if play.advice.lost or play.prospects.stuck or play.table.won:
        back = (
            [Pressable("rescue", play.advice.rescue)]
            if play.game.moves and not (play.table.won or app.extras())
            else []
        )
        return [*items, *back, *(item for item in menu_items(app) if item.key == "new_game")]
    return [*items, *(new_words_link(app) if is_shown_again(app) and not offered else offered)]


def _tip_items(app: App, by: str) -> list[Pressable]:
    tip = app.play.tips.tip
    return (
        [item for item in (*_run_items(app, by), *named_settings(app)) if item.key == tip.key] if tip else []
    )


def _run_items(app: App, by: str) -> list[Pressable]:
    return [Pressable(name, partial(app.play.run, name, by or "mouse")) for name in RUN_CONTROLS]


def on_offer(app: App, by: str) -> dict[str, Pressable]:
    """By the name of the control that asks for it. Several controls may ask for one item."""
    if app.asleep:
        return _by_key(toolbar(app))
    anywhere = _by_key([*menu_items(app), app.link("menu", menu_page), Pressable("wake", app.wake)])
    anywhere |= _by_key(
        [*new_words_link(app), *named_settings(app), *deal_number_item(app), *named_games(app)]
    )
    if app.narrator.is_on:
        anywhere["repeat"] = Pressable("repeat", app.narrator.repeat)
    return _on_page(app, anywhere, by) if app.pages else anywhere | _at_table(app, by)


def _at_table(app: App, by: str) -> dict[str, Pressable]:
    play = app.play
    helping = [
        *_run_items(app, by),
        Pressable("finish", play.finish),
        Pressable("rescue", play.advice.rescue),
    ]
    items = _by_key([*_table_items(app), *helping, *toolbar(app, by)])
    if choices := play.choices():
        numbered = [
            Pressable(str(choice.number), partial(play.make, choice.move, by, picked=True))
            for choice in choices
        ]
        items |= _by_key(numbered) | {"no": items["cancel"], "back": items["cancel"]}
        if len(choices) == 1:
            items["yes"] = numbered[0]
    elif app.player.dialogue.asked_control:
        items["cancel"] = items["no"]
    elif app.player.dialogue.just_spoken:
        items["no"] = items["undo"]
    return items | few_words.at_table(app)


def _on_page(app: App, anywhere: dict[str, Pressable], by: str) -> dict[str, Pressable]:
    page, items = app.pages.page, _by_key(app.pages.items())
    items = anywhere | dict.fromkeys(("back", "cancel"), items[page.way_out]) | items
    items |= few_words.on_page(app)
    if guard := app.pages.guard:
        items[page.guard] = replace(items["yes"], key=page.guard)
        steps = [Pressable(n, partial(app.agree_by_steps, n == guard.next_number)) for n in CODE]
        if by == "voice":
            steps.append(Pressable("yes", partial(app.agree_by_steps, False)))
        return items | _by_key(steps)
    if "stop_teaching" in items:
        items["hush"] = items["stop_teaching"]
    if page.recording:
        if "retake" in items:
            items["undo"] = items["retake"]
        items.pop(page.asks_for, None)
    return items | dict(zip(NUMBERS, app.pages.numbered_items(), strict=False))


def _agree_to(app: App, control: str, by: str) -> None:
    app.player.dialogue.agree_to_control(by_voice=by == "voice")
    if control == CHANCES:
        app.play.advice.tell_chances()
    elif control in QUESTIONS:
        app.play.answer(control, answer_to(control, app.player.dialogue.situation(), {})[0])
    elif item := on_offer(app, by).get(control):
        item.action()


def _table_items(app: App) -> list[Pressable]:
    play = app.play
    return [
        Pressable("undo", play.undo),
        Pressable("redo", play.redo),
        Pressable("hint", play.advice.hint),
        Pressable("show_moves", play.show_moves),
    ]


def _by_key(items: list[Pressable]) -> dict[str, Pressable]:
    return {item.key: item for item in items}

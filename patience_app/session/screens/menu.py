"""The menu, and the short pages behind it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from patience_app.language.controls import TABLE_CONTROLS
from patience_app.messages import tr, tr_later
from patience_app.session.app import App
from patience_app.session.examples import words_for
from patience_app.session.named_settings import named_settings
from patience_app.session.pages import Item, Page
from patience_app.session.screens.checks import checks_link
from patience_app.session.screens.games import games_page, new_game_page, win_page
from patience_app.session.screens.guide import Guide
from patience_app.session.screens.new_words import new_words_link
from patience_app.session.screens.profiles import profiles_page
from patience_app.session.screens.rules import how_to_play_page
from patience_app.session.screens.settings import settings_page
from patience_app.session.screens.switch_sound import go_to_sleep
from patience_app.session.screens.words import words_page
from patience_app.session.standing import standing
from patience_app.session.view import Rows

EXAMPLE_MOVES = 3

_EFFECTS = {
    "undo": tr_later("Take back the last move"),
    "redo": tr_later("Make an undone move again"),
    "hint": tr_later("Show a good move"),
    "show_moves": tr_later("Number every legal move"),
    "finish": tr_later("Play out a game that is as good as won"),
    "wake": tr_later("Listen again"),
    "new_game": tr_later("Deal new cards"),
    "restart": tr_later("Play this deal from the start"),
    "previous_game": tr_later("Go back to the game that you left"),
    "games": tr_later("Play another kind of patience"),
    "help": tr_later("Show this list"),
    "how_to_play": tr_later("See the rules"),
    "sleep": tr_later("Stop listening"),
    "menu": tr_later("Open the menu"),
    "settings": tr_later("Change the settings"),
    "profiles": tr_later("Play as someone else"),
    "guide": tr_later("Teach the game your words"),
    "words": tr_later("See what it has learned"),
    "statistics": tr_later("See your games won"),
    "quit": tr_later("Close the game"),
    "bigger_text": tr_later("Make the letters larger"),
    "talk_to_me": tr_later("Hear all that happens"),
}
# What to say, and what it does.
_SEVERAL_MOVES = {
    tr_later("deal until something can move"): tr_later("Deal until the card can be played"),
    tr_later("all up"): tr_later("Send up every card that can go"),
}
_QUESTIONS = {
    tr_later("what's on the waste"): tr_later("Name what was dealt"),
    tr_later("read the table"): tr_later("List every card in view"),
}


def menu_items(app: App) -> list[Item]:
    """One for each control that works anywhere, but for the menu's own."""
    items = [
        *app.extras(),
        app.link("new_game", new_game_page),
        app.link("restart", _restart_page),
        app.link("settings", settings_page),
        Item("guide", lambda: app.pages.open(Guide(app).page)),
        app.link("help", _help_page),
        app.link("quit", quit_page),
        app.link("profiles", profiles_page, app.player.profile.name),
        app.link("words", words_page),
        app.link("statistics", _statistics_page),
        Item("sleep", partial(go_to_sleep, app)),
        Item("previous_game", app.return_to_previous_game),
        app.link("games", games_page),
        app.link("how_to_play", lambda app: how_to_play_page(app, app.link("help", _help_page))),
        *checks_link(app),
    ]
    return [item for item in items if item.key not in app.withheld]


def menu_page(app: App) -> Page:
    items = menu_items(app)
    return Page("menu", tr("Menu"), items=_with_toolbar(app, items) if app.player.has_few_words else items)


def _with_toolbar(app: App, items: list[Item]) -> list[Item]:
    """For a player who cannot name its buttons. What they need most comes first."""

    def at_table(key: str, action: Callable[[], object]) -> Item:
        def act() -> None:
            app.pages.close()
            action()

        return Item(key, act)

    play = app.play
    return [
        at_table("show_moves", play.show_moves),
        at_table("finish", play.finish) if play.can_finish else at_table("hint", play.ask_for_hint),
        *(at_table(item.key, item.action) for item in items if item.key == "sleep"),
        # Here "undo" leaves the menu. This is for a player whose word for it is being missed.
        replace(at_table("take_back", play.undo), label=tr("Take back the last move")),
        *(item for item in items if item.key != "sleep"),
        at_table("redo", play.redo),
    ]


def won_page(app: App) -> Page:
    return win_page(app, [app.link("statistics", _statistics_page), app.link("menu", menu_page)])


def _restart_page(app: App) -> Page:
    return app.confirmation(
        "restart",
        tr("Restart this deal?"),
        tr("The same cards are laid out again."),
        lambda: app.start(app.play.game.restart()),
    )


def quit_page(app: App) -> Page:
    profile, new_words = app.player.profile, new_words_link(app)
    saved = profile.unsaved or tr("Your game is saved for next time.")
    lines = [
        saved if profile.path else tr("A guest's game and words are not kept."),
        tr("Your new words will be lost unless you keep them.") if new_words else "",
        tr("It takes hands to open it again."),
    ]
    rest = (
        [Item("sleep", partial(go_to_sleep, app), tr("rest instead"))] if "sleep" not in app.withheld else []
    )
    return app.guarded(
        "quit",
        tr("Quit Patience?"),
        " ".join(filter(None, lines)),
        "yes_close",
        app.quit,
        [*new_words, *rest],
    )


def _help_page(app: App) -> Page:
    examples = [words_for(app.player.dialogue, move) for move in app.play.moves[:EXAMPLE_MOVES]]
    moves = [(f"“{words}”", tr("Make that move")) for words in examples if words]
    offered = [*TABLE_CONTROLS, *(item.key for item in named_settings(app) if item.key in _EFFECTS)]
    names = [name for name in offered if name not in app.withheld]
    controls = [(f"“{app.phrase(name)}”", tr(_EFFECTS[name])) for name in names]
    if not app.launch.worded:
        return Page("help", tr("What you can say"), tr("Say moves your own way."), rows=controls)
    return Page(
        "help",
        tr("What you can say"),
        tr("Say moves your own way. If I don't understand, show me the move."),
        rows=moves + controls + [(f"“{said}”", effect) for said, effect in _also(app)],
    )


def _also(app: App) -> list[tuple[str, str]]:
    vocabulary = app.player.tutor.vocabulary
    usable = (
        {} if vocabulary.model is None else _QUESTIONS if vocabulary.blank else _SEVERAL_MOVES | _QUESTIONS
    )
    return [(tr(said), tr(effect)) for said, effect in usable.items()]


def _statistics_page(app: App) -> Page:
    game = app.play.game.rules
    totals = app.player.profile.statistics(game.name)
    rows = (
        (tr("Games played"), str(totals.played)),
        (tr("Games won"), f"{totals.won} ({totals.won / totals.played:.0%})" if totals.played else "0"),
        (tr("Wins in a row"), str(totals.streak)),
        (tr("Most in a row"), str(totals.best_streak)),
        (tr("Fewest moves"), str(totals.fewest_moves or tr("no win yet"))),
    )
    title = tr("Statistics for {name}", name=app.player.profile.name)
    return Page(
        "statistics", title, f"{tr(game.title)}. {standing(app.player)}".strip(), extras=(Rows(rows),)
    )

"""The menu, and the short pages behind it."""

from patience_app.language.controls import QUESTIONS, TABLE_CONTROLS
from patience_app.session.app import App
from patience_app.session.pages import Item, Page
from patience_app.session.screens.games import new_game_page, win_page
from patience_app.session.screens.guide import Guide
from patience_app.session.screens.new_words import new_words_link
from patience_app.session.screens.profiles import profiles_page
from patience_app.session.screens.rules import how_to_play_page
from patience_app.session.screens.settings import settings_page
from patience_app.session.screens.words import words_page
from patience_app.session.view import Rows

EXAMPLE_MOVES = 3

_EFFECTS = {
    "undo": "Take back the last move",
    "redo": "Make an undone move again",
    "hint": "Show a good move",
    "show_moves": "Number every legal move",
    "finish": "Play out a game that is as good as won",
    "wake": "Listen again",
    "new_game": "Deal new cards",
    "restart": "Play this deal from the start",
    "previous_game": "Go back to the game that you left",
    "help": "Show this list",
    "how_to_play": "See the rules",
    "sleep": "Stop listening",
    "menu": "Open the menu",
    "settings": "Change the settings",
    "profiles": "Play as someone else",
    "guide": "Teach the game your words",
    "words": "See what it has learned",
    "statistics": "See your games won",
    "quit": "Close the game",
}
_OTHER_EFFECTS = {
    "deal_until": "Deal until the card can be played",
    "all_up": "Send up every card that can go",
    "tell_waste": "Name what was dealt",
    "tell_table": "List every card in view",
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
        Item("sleep", app.sleep),
        Item("previous_game", app.return_to_previous_game),
        app.link("how_to_play", lambda app: how_to_play_page(app, app.link("help", _help_page))),
    ]
    return [item for item in items if item.key not in app.withheld]


def menu_page(app: App) -> Page:
    return Page("menu", "Menu", items=menu_items(app))


def won_page(app: App) -> Page:
    return win_page(app, [app.link("statistics", _statistics_page), app.link("menu", menu_page)])


def _restart_page(app: App) -> Page:
    return app.confirmation(
        "restart",
        "Restart this deal?",
        "The same cards are laid out again.",
        lambda: app.start(app.play.game.restart()),
    )


def quit_page(app: App) -> Page:
    profile, new_words = app.player.profile, new_words_link(app)
    saved = profile.unsaved or "Your game is saved for next time."
    lines = [
        saved if profile.path else "A guest's game and words are not kept.",
        "Your new words will be lost unless you keep them." if new_words else "",
        "It takes hands to open it again.",
    ]
    rest = [Item("sleep", app.sleep, "rest instead")] if "sleep" not in app.withheld else []
    return app.guarded(
        "quit", "Quit Patience?", " ".join(filter(None, lines)), "yes_close", app.quit, [*new_words, *rest]
    )


def _help_page(app: App) -> Page:
    player, table = app.player, app.play.table
    moves = [(f"“{player.tutor.wording(table, move)}”", "Make that move") for move in app.play.moves]
    names = [name for name in TABLE_CONTROLS if name not in app.withheld]
    controls = [(f"“{player.language.controls[name][0]}”", _EFFECTS[name]) for name in names]
    return Page(
        "help",
        "What you can say",
        "Say moves your own way. If I don't understand, show me the move.",
        rows=moves[:EXAMPLE_MOVES] + controls + [(f"“{said}”", effect) for said, effect in _also(app)],
    )


def _also(app: App) -> list[tuple[str, str]]:
    examples = app.player.language.phrasebook.examples
    usable = [
        name
        for name in _OTHER_EFFECTS
        if name in examples and (app.player.tutor.starter.phrases or name in QUESTIONS)
    ]
    return [(examples[name], _OTHER_EFFECTS[name]) for name in usable]


def _statistics_page(app: App) -> Page:
    totals = app.player.profile.statistics()
    rows = (
        ("Games played", str(totals.played)),
        ("Games won", f"{totals.won} ({totals.won / totals.played:.0%})" if totals.played else "0"),
        ("Wins in a row", str(totals.streak)),
        ("Most in a row", str(totals.best_streak)),
        ("Fewest moves", str(totals.fewest_moves or "no win yet")),
    )
    return Page("statistics", f"Statistics for {app.player.profile.name}", extras=(Rows(rows),))

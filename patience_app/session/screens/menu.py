"""The menu, and the short pages behind it."""

from patience_app.game.deals import LAST_DEAL, numbered_game
from patience_app.language.controls import QUESTIONS, TABLE_CONTROLS
from patience_app.messages import tr
from patience_app.session.app import App
from patience_app.session.pages import Field, Item, Page
from patience_app.session.screens.guide import Guide
from patience_app.session.screens.new_words import new_words_link
from patience_app.session.screens.profiles import profiles_page
from patience_app.session.screens.settings import settings_page
from patience_app.session.screens.words import words_page
from patience_app.session.view import Rows, TextField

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
        app.link("new_game", _new_game_page),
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
    ]
    return [item for item in items if item.key not in app.withheld]


def menu_page(app: App) -> Page:
    return Page("menu", "Menu", items=menu_items(app))


def won_page(app: App) -> Page:
    totals = app.player.profile.statistics()
    text = f"It took {len(app.play.game.moves)} moves. Games won: {totals.won} of {totals.played}."
    return Page(
        "won",
        "You won!",
        text + (f" That is {totals.streak} in a row." if totals.streak > 1 else ""),
        [
            Item("new_game", lambda: app.start(app.player.new_game())),
            app.link("statistics", _statistics_page),
            app.link("menu", menu_page),
        ],
    )


def _new_game_page(app: App) -> Page:
    game = app.play.game
    return Page(
        "new_game",
        "Start a new game?",
        "This game will count as lost, unless you come back to it."
        if game.moves and not game.table.won
        else "",
        [
            Item("yes", lambda: app.start(app.player.new_game())),
            Item("no", app.pages.back),
            Item("choose_deal", lambda: app.pages.open(_DealNumber(app).page)),
        ],
        way_out="no",
    )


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
    if not app.launch.worded:
        return Page("help", tr("What you can say"), tr("Say moves your own way."), rows=controls)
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


class _DealNumber:
    """A number is typed, or built up with three buttons."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._digits, self._edited = "1", False

    def page(self) -> Page:
        return Page(
            "deal",
            "Choose a deal",
            "The same number always gives the same cards. It may not be winnable.",
            [
                Item("play_deal", self._play),
                Item("raise_digit", self._raise_digit),
                Item("add_digit", lambda: self._edit(self._digits + "0")),
                Item("erase_digit", lambda: self._edit(self._digits[:-1])),
            ],
            (TextField(self._digits, suggested=not self._edited),),
            field=Field(self._edit, self._play),
        )

    def _edit(self, text: str) -> None:
        self._digits = "".join(filter(str.isdecimal, text))[: len(str(LAST_DEAL))]
        self._edited = True

    def _raise_digit(self) -> None:
        self._edit(self._digits[:-1] + str((int(self._digits[-1:] or 0) + 1) % 10))

    def _play(self) -> None:
        self._app.start(numbered_game(int(self._digits or 0), self._app.player.settings.draw))

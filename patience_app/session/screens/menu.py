"""The menu, and the short pages behind it."""

from patience_app.game.deals import LAST_DEAL, numbered_game
from patience_app.session.controls import TABLE_CONTROLS
from patience_app.session.pages import Field, Item, Page
from patience_app.session.room import Room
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


def menu_items(room: Room) -> list[Item]:
    """One for each control that works anywhere, but for the menu's own."""
    items = [
        *room.extras(),
        room.link("new_game", _new_game_page),
        room.link("restart", _restart_page),
        room.link("settings", settings_page),
        Item("guide", lambda: room.pages.open(Guide(room).page)),
        room.link("help", _help_page),
        room.link("quit", quit_page),
        room.link("profiles", profiles_page, room.player.profile.name),
        room.link("words", words_page),
        room.link("statistics", _statistics_page),
        Item("sleep", room.sleep),
        Item("previous_game", room.return_to_previous_game),
    ]
    return [item for item in items if item.key not in room.withheld]


def menu_page(room: Room) -> Page:
    return Page("menu", "Menu", items=menu_items(room))


def won_page(room: Room) -> Page:
    totals = room.player.profile.statistics()
    text = f"It took {len(room.play.game.moves)} moves. Games won: {totals.won} of {totals.played}."
    return Page(
        "won",
        "You won!",
        text + (f" That is {totals.streak} in a row." if totals.streak > 1 else ""),
        [
            Item("new_game", lambda: room.start(room.player.new_game())),
            room.link("statistics", _statistics_page),
            room.link("menu", menu_page),
        ],
    )


def _new_game_page(room: Room) -> Page:
    game = room.play.game
    return Page(
        "new_game",
        "Start a new game?",
        "This game will count as lost, unless you come back to it."
        if game.moves and not game.table.won
        else "",
        [
            Item("yes", lambda: room.start(room.player.new_game())),
            Item("no", room.pages.back),
            Item("choose_deal", lambda: room.pages.open(_DealNumber(room).page)),
        ],
        way_out="no",
    )


def _restart_page(room: Room) -> Page:
    return room.confirmation(
        "restart",
        "Restart this deal?",
        "The same cards are laid out again.",
        lambda: room.start(room.play.game.restart()),
    )


def quit_page(room: Room) -> Page:
    profile, new_words = room.player.profile, new_words_link(room)
    saved = profile.unsaved or "Your game is saved for next time."
    lines = [
        saved if profile.path else "A guest's game and words are not kept.",
        "Your new words will be lost unless you keep them." if new_words else "",
        "It takes hands to open it again.",
    ]
    rest = [Item("sleep", room.sleep, "rest instead")] if "sleep" not in room.withheld else []
    return room.guarded(
        "quit", "Quit Patience?", " ".join(filter(None, lines)), "yes_close", room.quit, [*new_words, *rest]
    )


def _help_page(room: Room) -> Page:
    player, table = room.player, room.play.table
    moves = [(f"“{player.tutor.wording(table, move)}”", "Make that move") for move in room.play.moves]
    names = [name for name in TABLE_CONTROLS if name not in room.withheld]
    controls = [(f"“{player.language.controls[name][0]}”", _EFFECTS[name]) for name in names]
    return Page(
        "help",
        "What you can say",
        "Say moves your own way. If I don't understand, show me the move.",
        rows=moves[:EXAMPLE_MOVES] + controls,
    )


def _statistics_page(room: Room) -> Page:
    totals = room.player.profile.statistics()
    rows = (
        ("Games played", str(totals.played)),
        ("Games won", f"{totals.won} ({totals.won / totals.played:.0%})" if totals.played else "0"),
        ("Wins in a row", str(totals.streak)),
        ("Most in a row", str(totals.best_streak)),
        ("Fewest moves", str(totals.fewest_moves or "no win yet")),
    )
    return Page("statistics", f"Statistics for {room.player.profile.name}", extras=(Rows(rows),))


class _DealNumber:
    """A number is typed, or built up with three buttons."""

    def __init__(self, room: Room) -> None:
        self._room = room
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
        self._room.start(numbered_game(int(self._digits or 0), self._room.player.settings.draw))

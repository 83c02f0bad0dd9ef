"""The menu, and the short pages behind it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice

from patience_app.language.controls import RUN_CONTROLS, TABLE_CONTROLS
from patience_app.messages import tr, tr_later
from patience_app.session.app import App
from patience_app.session.guided.guide import Guide
from patience_app.session.named_settings import named_settings
from patience_app.session.pages import Page, Pressable
from patience_app.session.screens.computer import checks_link
from patience_app.session.screens.games import games_page, new_game_page, win_page
from patience_app.session.screens.new_words import new_words_link
from patience_app.session.screens.profiles import profiles_page
from patience_app.session.screens.rules import how_to_play_page
from patience_app.session.screens.settings import settings_page
from patience_app.session.screens.statistics import statistics_page
from patience_app.session.screens.switch_sound import go_to_sleep
from patience_app.session.screens.words import words_page
from patience_app.session.suggestions import words_for

EXAMPLE_MOVES = 3  # That are tried, for one that the game would understand.

# The first page has what is used every day.
EFFECTS = {
    "deal_until": tr_later("Deal until the card can be played"),
    "all_up": tr_later("Send up every card that can go"),
    "undo": tr_later("Take back the last move"),
    "hint": tr_later("Show a good move"),
    "sleep": tr_later("Stop listening"),
    "wake": tr_later("Listen again"),
    "show_moves": tr_later("Number every legal move"),
    "rescue": tr_later("Undo until the game can be won"),
    "new_game": tr_later("Deal new cards"),
    "games": tr_later("Play another kind of patience"),
    "how_to_play": tr_later("See the rules"),
    "redo": tr_later("Make an undone move again"),
    "finish": tr_later("Play out a game that is as good as won"),
    "restart": tr_later("Play this deal from the start"),
    "previous_game": tr_later("Go back to the game that you left"),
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
_QUESTIONS = {
    tr_later("can I still win"): tr_later("Look for a way to win"),
    tr_later("what can move"): tr_later("Name the useful moves"),
    tr_later("what's on the waste"): tr_later("Name what was dealt"),
    tr_later("read the table"): tr_later("List every card in view"),
}


def menu_items(app: App) -> list[Pressable]:
    """One for each control that works anywhere, but for the menu's own."""
    items = [
        *app.extras(),
        app.link("new_game", new_game_page),
        app.link("games", games_page),
        Pressable("sleep", partial(go_to_sleep, app)),
        app.link("settings", settings_page),
        app.link("help", _help_page),
        app.link("quit", quit_page),
        app.link("restart", _restart_page),
        Pressable("guide", lambda: app.pages.open(Guide(app).page)),
        app.link("statistics", statistics_page),
        app.link("how_to_play", lambda app: how_to_play_page(app, app.link("help", _help_page))),
        app.link("profiles", profiles_page, app.player.profile.name),
        app.link("words", words_page),
        Pressable("previous_game", app.return_to_previous_game),
        *checks_link(app),
    ]
    return [item for item in items if item.key not in app.withheld]


def menu_page(app: App) -> Page:
    items = menu_items(app)
    return Page("menu", tr("Menu"), items=_with_toolbar(app, items) if app.player.has_few_words else items)


def _with_toolbar(app: App, items: list[Pressable]) -> list[Pressable]:
    """For a player who cannot name its buttons. What they need most comes first."""

    def at_table(key: str, action: Callable[[], object]) -> Pressable:
        def act() -> None:
            app.pages.close()
            action()

        return Pressable(key, act)

    play = app.play
    return [
        at_table("show_moves", play.show_moves),
        at_table("finish", play.finish) if play.can_finish else at_table("hint", play.advice.hint),
        *(at_table(item.key, item.action) for item in items if item.key == "sleep"),
        # Here "undo" leaves the menu. This is for a player whose word for it is being missed.
        replace(at_table("take_back", play.undo), label=tr("Take back the last move")),
        *(item for item in items if item.key != "sleep"),
        at_table("redo", play.redo),
        at_table("rescue", play.advice.rescue),
        *(at_table(name, partial(play.run, name, "choice")) for name in RUN_CONTROLS),
    ]


def won_page(app: App) -> Page:
    return win_page(app, [app.link("statistics", statistics_page), app.link("menu", menu_page)])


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
        [Pressable("sleep", partial(go_to_sleep, app), tr("rest instead"))]
        if "sleep" not in app.withheld
        else []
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
    worded, vocabulary = app.launch.worded, app.player.tutor.vocabulary
    offered = {*TABLE_CONTROLS, *(item.key for item in named_settings(app))} - app.withheld
    offered -= set() if worded else set(RUN_CONTROLS)
    rows = [(f"“{app.phrase(name)}”", tr(effect)) for name, effect in EFFECTS.items() if name in offered]
    if not worded:
        return Page("help", tr("What you can say"), tr("Say moves your own way."), rows=rows)
    examples = (words_for(app.player.dialogue, move) for move in app.play.moves[:EXAMPLE_MOVES])
    move = [(f"“{words}”", tr("Make that move")) for words in islice(filter(None, examples), 1)]
    questions = [(f"“{tr(said)}”", tr(effect)) for said, effect in _QUESTIONS.items() if vocabulary.model]
    return Page(
        "help",
        tr("What you can say"),
        tr("Say moves your own way. If I don't understand, show me the move."),
        rows=[*move, *rows[:4], *questions[:1], *rows[4:11], *questions[1:], *rows[11:]],
    )

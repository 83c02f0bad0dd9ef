"""The pages at either end of a game: choosing the game and its deal, and the win."""

from collections.abc import Sequence
from datetime import date
from functools import partial

from patience_app.game.catalogue import all_games, rules_of
from patience_app.game.deals import LAST_DEAL, deal_of_the_day, is_graded, numbered_game
from patience_app.game.rules import Rules
from patience_app.game.score import Scoring
from patience_app.language.controls import DEAL_NUMBER
from patience_app.language.pack import Language
from patience_app.messages import tr, tr_plural
from patience_app.session.app import App
from patience_app.session.pages import Field, Page, Pressable
from patience_app.session.player import Player
from patience_app.session.view import TextField


def games_page(app: App) -> Page:
    playing, known = app.play.game.rules.name, app.player.language.controls
    items = [
        Pressable(
            name,
            partial(app.change_game, name),
            tr("playing now") if name == playing else "",
            "" if name in known else tr(game.title),
        )
        for name, game in all_games().items()
    ]
    text = tr("Each game is kept as you leave it. Your words work in all of them.")
    return Page("games", tr("Choose a game"), text, items)


def game_phrases(language: Language) -> dict[str, tuple[str, ...]]:
    """Such as "play FreeCell", by control."""
    return {
        f"play {name}": tuple(
            tr("play {game}", game=said) for said in language.controls.get(name, [tr(game.title)])
        )
        for name, game in all_games().items()
    }


def named_games(app: App) -> list[Pressable]:
    return [
        Pressable(control, partial(app.change_game, control.removeprefix("play ")), phrases=phrases)
        for control, phrases in game_phrases(app.player.language).items()
        if "games" not in app.withheld
    ]


def _next_rules(app: App) -> Rules:
    return rules_of(app.play.game.rules.name, app.player.settings.draw)


def new_game_page(app: App) -> Page:
    game, settings = app.play.game, app.player.settings
    items = [
        _deal_again("yes", app),
        Pressable("no", app.pages.back),
        Pressable("choose_deal", lambda: app.pages.open(_DealNumber(app).page)),
        daily_item(app),
    ]
    if settings.winnable and is_graded(game.rules) and not app.launch.series:
        items.append(
            Pressable(
                "difficulty", lambda: app.change(settings.stepped("difficulty")), settings.shown("difficulty")
            )
        )
    unfinished = game.moves and not game.table.won
    text = tr("This game will count as lost, unless you come back to it.") if unfinished else ""
    return Page("new_game", tr("Start a new game?"), text, items, way_out="no")


def daily_item(app: App) -> Pressable:
    def start() -> None:
        today = date.today()
        app.start(deal_of_the_day(_next_rules(app), today))
        app.player.profile.note_day(today)

    return Pressable("deal_of_the_day", start)


def deal_number_item(app: App) -> list[Pressable]:
    """For "deal number seventeen". The number is shown first, since it is easily misheard."""

    def show(number: int = 1) -> None:
        app.pages.open(_DealNumber(app, number).page)

    return [] if "new_game" in app.withheld else [Pressable(DEAL_NUMBER, show, with_number=show)]


def win_page(app: App, links: Sequence[Pressable]) -> Page:
    totals = app.player.profile.statistics(app.play.game.rules.name)
    sentences = (
        tr_plural("It took {count} move.", "It took {count} moves.", len(app.play.game.moves)),
        score_and_time(app.player),
        tr("Games won: {won} of {played}.", won=totals.won, played=totals.played),
        tr("That is {count} in a row.", count=totals.streak) if totals.streak > 1 else "",
    )
    return Page(
        "won", tr("You won!"), " ".join(filter(None, sentences)), [_deal_again("new_game", app), *links]
    )


def _deal_again(key: str, app: App) -> Pressable:
    return Pressable(key, lambda: app.start(app.player.new_game()))


class _DealNumber:
    """A number is typed, or built up with three buttons."""

    def __init__(self, app: App, number: int = 1) -> None:
        self._app = app
        self._digits, self._edited = str(min(number, LAST_DEAL)), False

    def page(self) -> Page:
        return Page(
            "deal",
            tr("Choose a deal"),
            tr("The same number always gives the same cards. It may not be winnable."),
            [
                Pressable("play_deal", self._play),
                Pressable("raise_digit", self._raise_digit),
                Pressable("add_digit", lambda: self._edit(self._digits + "0")),
                Pressable("erase_digit", lambda: self._edit(self._digits[:-1])),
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
        self._app.start(numbered_game(_next_rules(self._app), int(self._digits or 0)))


def score_and_time(player: Player) -> str:
    """Empty if both are off."""
    sentences = []
    if (points := player.score) is not None:
        sentences.append(_winnings(points) if player.settings.score is Scoring.VEGAS else _points(points))
    if player.settings.clock:
        sentences.append(_time(player.stopwatch.seconds))
    return " ".join(sentences)


def _points(points: int) -> str:
    return tr_plural("Your score is {count} point.", "Your score is {count} points.", points)


def _winnings(dollars: int) -> str:
    if dollars < 0:
        return tr_plural("You are {count} dollar down.", "You are {count} dollars down.", -dollars)
    return tr_plural("You are {count} dollar up.", "You are {count} dollars up.", dollars)


def _time(elapsed: int) -> str:
    minutes, seconds = divmod(elapsed, 60)
    if not minutes:
        return tr_plural(
            "You have played for {count} second.", "You have played for {count} seconds.", seconds
        )
    return tr(
        "You have played for {minutes} and {seconds}.",
        minutes=tr_plural("{count} minute", "{count} minutes", minutes),
        seconds=tr_plural("{count} second", "{count} seconds", seconds),
    )

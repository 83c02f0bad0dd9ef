"""A player's statistics in the game that is on the table, and their daily deals."""

from datetime import date, timedelta

from patience_app.messages import capitalised, tr, tr_later
from patience_app.session.app import App
from patience_app.session.pages import Page, Pressable
from patience_app.session.screens.games import daily_item, score_and_time
from patience_app.session.stopwatch import clock_face
from patience_app.session.view import Calendar, Rows

_MONTHS = tr_later("January February March April May June July August September October November December")


def statistics_page(app: App) -> Page:
    game, profile = app.play.game.rules, app.player.profile
    totals, none = profile.statistics(game.name), tr("no win yet")
    untimed = tr("from your next win") if totals.won else none
    rows = (
        (tr("Games played"), str(totals.played)),
        (tr("Games won"), f"{totals.won} ({totals.won / totals.played:.0%})" if totals.played else "0"),
        (tr("Wins in a row"), str(totals.streak)),
        (tr("Most in a row"), str(totals.best_streak)),
        (tr("Fewest moves"), str(totals.fewest_moves or none)),
        (tr("Best time"), clock_face(totals.best_time) if totals.best_time else untimed),
        (tr("Best score"), untimed if totals.best_score is None else str(totals.best_score)),
    )
    calendar = Pressable("calendar", lambda: app.pages.open(_Month(app).page))
    return Page(
        "statistics",
        tr("Statistics for {name}", name=profile.name),
        f"{tr(game.title)}. {score_and_time(app.player)}".strip(),
        [] if "new_game" in app.withheld else [calendar],
        (Rows(rows),),
    )


class _Month:
    def __init__(self, app: App) -> None:
        self._app, self._first = app, date.today().replace(day=1)

    def page(self) -> Page:
        app, first, today = self._app, self._first, date.today()
        game = app.play.game.rules
        won = [day.day for day in app.player.profile.days_won(game.name) if day.replace(day=1) == first]
        text = (
            tr("You won the deal of these days: {days}.", days=", ".join(map(str, won)))
            if won
            else tr("You have won no deal of the day in this month.")
        )
        later = [Pressable("later_month", lambda: self._turn(31))] if first < today.replace(day=1) else []
        return Page(
            "calendar",
            capitalised(f"{tr(_MONTHS).split()[first.month - 1]} {first.year}"),
            f"{tr(game.title)}. {text}",
            [daily_item(app), Pressable("earlier_month", lambda: self._turn(-1)), *later],
            (Calendar(first, frozenset(won), None if later else today.day),),
        )

    def _turn(self, days: int) -> None:
        self._first = (self._first + timedelta(days)).replace(day=1)

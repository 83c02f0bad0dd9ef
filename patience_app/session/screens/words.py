"""What the game has learned from this player, and forgetting it."""

from patience_app.messages import tr, tr_plural
from patience_app.session.app import App
from patience_app.session.guided.results import sessions_page, typed_apart
from patience_app.session.pages import Page, Pressable
from patience_app.session.screens.forgetting import forget_audio_page, forget_last_page
from patience_app.session.screens.lessons import LessonBrowser
from patience_app.session.screens.meanings import meanings_page
from patience_app.session.screens.new_words import new_words_link
from patience_app.session.view import Curve
from patience_app.storage.commands import SPEECH, Given, Outcome
from patience_app.teaching.progress import LATEST, learning_curve


def words_page(app: App) -> Page:
    items = [
        app.link("meanings", meanings_page),
        app.link("patterns", _patterns_page),
        app.link("forget_last", forget_last_page),
        app.link("forget_audio", forget_audio_page),
        app.link("progress", _progress_page),
        Pressable("lessons", lambda: app.pages.open(LessonBrowser(app).page)),
        *new_words_link(app),
    ]
    text = _lately(app)
    return Page("words", tr("My words"), text, items, unlisted=[app.link("sessions", sessions_page)])


def _progress_page(app: App) -> Page:
    commands = app.player.profile.commands(SPEECH)
    items, curve = [app.link("sessions", sessions_page)], learning_curve(commands)
    return Page("progress", tr("Your progress"), _lately(app), items, (Curve(curve),) if curve else ())


def _lately(app: App) -> str:
    profile = app.player.profile
    speech, typed = (profile.commands(given, LATEST) for given in (SPEECH, [Given.TYPED]))
    parts = [_spoken(speech)] if speech else []
    if len(profile.commands([Given.SPOKEN], LATEST)) < len(speech):
        parts.append(tr("Older ones may have been typed."))
    if typed:
        parts.append(typed_apart(typed.count(Outcome.PLAYED), len(typed)))
    return " ".join(parts) or tr("Play a little, and your progress appears here.")


def _spoken(latest: list[Outcome]) -> str:
    return tr_plural(
        "Played with no question: {right} of your {count} command.",
        "Played with no question: {right} of your last {count} commands.",
        len(latest),
        right=latest.count(Outcome.PLAYED),
    )


def _patterns_page(app: App) -> Page:
    rows = [(pattern, tr_plural("once", "{count} times", n)) for pattern, n in app.player.tutor.patterns()]
    text = "" if rows else tr("Nothing is learned yet.")
    return Page("patterns", tr("How you put them together"), text, rows=rows)

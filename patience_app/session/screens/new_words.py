"""Lessons that are only in memory, for the player to keep or drop one by one before they are lost."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from grammar_learner.frames import Frame
from patience_app.messages import tr
from patience_app.session.app import App
from patience_app.session.pages import Page, Pressable
from patience_app.teaching.lessons import Lesson
from patience_app.teaching.word_topics import frame_name

_MOST_LETTERS = 60


def as_said(words: str) -> str:
    return words or tr("a sound")


def new_words_link(app: App) -> list[Pressable]:
    """The button that leads there, if there is anything to keep."""
    count = len(_phrases(app))
    if not count or "words" in app.withheld or app.player.profile.path is None:
        return []
    return [app.link("new_words", new_words_page, str(count))]


def is_shown_again(app: App) -> bool:
    """Whether the latest lesson repeats another, and neither is kept yet."""
    latest = app.player.tutor.lessons.latest()
    return any(latest in lessons and len(lessons) > 1 for lessons in _phrases(app).values())


def new_words_page(app: App) -> Page:
    """It asks about the newest."""
    phrases = _phrases(app)
    if not phrases:
        return Page("new_words", tr("New words"), tr("Nothing is waiting to be kept."))
    (said, frame), lessons = next(reversed(phrases.items()))
    advice = tr("Keep only what the player said. It is stored on this computer, with its sound.")
    meaning = frame_name(frame, app.player.language)
    title = tr("Keep “{words}” for {meaning}?", words=said[:_MOST_LETTERS], meaning=meaning)
    agree: Callable[[], None] = partial(_keep, app, lessons)
    if app.player.settings.switch and not app.player.settings.two_switches:  # A stray press may fall on it.
        agree = partial(app.pages.open, partial(app.guarded, "keep_words", title, advice, "yes_keep", agree))
    items = [Pressable("yes", agree), Pressable("no", partial(_drop, app, lessons))]
    if audio := lessons[-1].audio:
        items.append(Pressable("hear", partial(app.listening.play, audio)))
    if len(phrases) > 1:
        keep = partial(_keep, app, [lesson for each in phrases.values() for lesson in each])
        question = tr("Keep all {count}?", count=len(phrases))
        ask = partial(app.guarded, "keep_words", question, advice, "yes_keep", keep)
        items.append(Pressable("keep_all", partial(app.pages.open, ask), str(len(phrases))))
    return Page("new_words", title, advice, items, unlisted=[Pressable("keep", items[0].action)], wary=True)


def _keep(app: App, lessons: list[Lesson]) -> None:
    app.player.tutor.vouch(lessons)
    _go_on(app, tr("Kept."))


def _drop(app: App, lessons: list[Lesson]) -> None:
    for lesson in lessons:
        app.player.tutor.withdraw(lesson)
    _go_on(app, tr("Dropped."))


def _go_on(app: App, reply: str) -> None:
    if _phrases(app):
        app.pages.open(partial(new_words_page, app))
    else:
        app.pages.back()
    app.say(reply)


def _phrases(app: App) -> dict[tuple[str, Frame], list[Lesson]]:
    phrases = defaultdict(list)
    for lesson in app.player.tutor.lessons.unvouched:
        phrases[as_said(" ".join(lesson.words)), lesson.example.frame].append(lesson)
    return phrases

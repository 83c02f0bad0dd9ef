"""Lessons that are only in memory, for the player to keep before they are lost."""

from collections import defaultdict
from functools import partial

from grammar_learner.frames import Frame
from patience_app.messages import tr
from patience_app.session.app import App
from patience_app.session.pages import Item, Page
from patience_app.teaching.lessons import Lesson
from patience_app.teaching.senses import frame_name

_LONGEST_LABEL = 60


def as_said(words: str) -> str:
    return words or tr("a sound")


def new_words_link(app: App) -> list[Item]:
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
    def ask(question: str, lessons: list[Lesson]) -> None:
        text = tr("Keep only what the player said. It is stored on this computer, with its sound.")
        keep = partial(_keep, app, lessons)
        app.pages.open(lambda: app.guarded("keep_words", question, text, "yes_keep", keep))

    phrases = _phrases(app)
    if not phrases:
        return Page("new_words", tr("New words"), tr("Nothing is waiting to be kept."))
    everything = [lesson for lessons in phrases.values() for lesson in lessons]
    items = [Item("keep_all", partial(ask, tr("Keep all {count}?", count=len(phrases)), everything))] * (
        len(phrases) > 1
    )
    for n, ((said, frame), lessons) in enumerate(reversed(phrases.items())):
        meaning = frame_name(frame, app.player.language)
        question = tr("Keep “{words}” for {meaning}?", words=said, meaning=meaning)
        # Never the bare words, or saying them again would press the button.
        label = f"{app.player.label('keep')} “{said[:_LONGEST_LABEL]}”"
        items.append(Item(f"phrase {n}", partial(ask, question, lessons), meaning, label))
    return Page(
        "new_words",
        tr("New words"),
        tr("These may have been talk. What you do not keep is forgotten."),
        items,
    )


def _keep(app: App, lessons: list[Lesson]) -> None:
    app.player.tutor.vouch(lessons)
    if not _phrases(app):
        app.pages.back()
    app.say(tr("Kept."))


def _phrases(app: App) -> dict[tuple[str, Frame], list[Lesson]]:
    phrases = defaultdict(list)
    for lesson in app.player.tutor.lessons.unvouched:
        phrases[as_said(" ".join(lesson.words)), lesson.example.frame].append(lesson)
    return phrases

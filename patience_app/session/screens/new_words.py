"""Lessons that are only in memory, for the player to keep before they are lost."""

from collections import defaultdict
from functools import partial

from grammar_learner.frames import Frame
from patience_app.language.frames import control_name
from patience_app.language.wording import describe_frame
from patience_app.session.app import App
from patience_app.session.pages import Item, Page
from patience_app.teaching.lessons import Lesson

_LONGEST_LABEL = 60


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
        text = "Keep only what the player said. It is stored on this computer, with its sound."
        keep = partial(_keep, app, lessons)
        app.pages.open(lambda: app.guarded("keep_words", question, text, "yes_keep", keep))

    phrases = _phrases(app)
    if not phrases:
        return Page("new_words", "New words", "Nothing is waiting to be kept.")
    everything = [lesson for lessons in phrases.values() for lesson in lessons]
    items = [Item("keep_all", partial(ask, f"Keep all {len(phrases)}?", everything))] * (len(phrases) > 1)
    for n, ((said, frame), lessons) in enumerate(reversed(phrases.items())):
        meaning = app.player.label(name) if (name := control_name(frame)) else describe_frame(frame)
        # Never the bare words, or saying them again would press the button.
        label = f"{app.player.label('keep')} “{said[:_LONGEST_LABEL]}”"
        items.append(
            Item(f"phrase {n}", partial(ask, f"Keep “{said}” for {meaning}?", lessons), meaning, label)
        )
    return Page(
        "new_words", "New words", "These may have been talk. What you do not keep is forgotten.", items
    )


def _keep(app: App, lessons: list[Lesson]) -> None:
    app.player.tutor.vouch(lessons)
    if not _phrases(app):
        app.pages.back()
    app.say("Kept.")


def _phrases(app: App) -> dict[tuple[str, Frame], list[Lesson]]:
    phrases = defaultdict(list)
    for lesson in app.player.tutor.lessons.unvouched:
        phrases[" ".join(lesson.words) or "a sound", lesson.example.frame].append(lesson)
    return phrases

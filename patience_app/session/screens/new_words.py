"""Lessons that are only in memory, for the player to keep before they are lost."""

from collections import defaultdict
from functools import partial

from grammar_learner.frames import Frame
from patience_app.dialogue.frames import control_name
from patience_app.dialogue.lessons import Lesson
from patience_app.dialogue.reasons import describe_frame
from patience_app.session.pages import Item, Page
from patience_app.session.room import Room

_LONGEST_LABEL = 60


def new_words_link(room: Room) -> list[Item]:
    """The button that leads there, if there is anything to keep."""
    count = len(_phrases(room))
    if not count or "words" in room.withheld or room.player.profile.path is None:
        return []
    return [room.link("new_words", new_words_page, str(count))]


def is_shown_again(room: Room) -> bool:
    """Whether the latest lesson repeats another, and neither is kept yet."""
    latest = room.player.tutor.lessons.latest()
    return any(latest in lessons and len(lessons) > 1 for lessons in _phrases(room).values())


def new_words_page(room: Room) -> Page:
    def ask(question: str, lessons: list[Lesson]) -> None:
        text = "Keep only what the player said. It is stored on this computer, with its sound."
        keep = partial(_keep, room, lessons)
        room.pages.open(lambda: room.guarded("keep_words", question, text, "yes_keep", keep))

    phrases = _phrases(room)
    if not phrases:
        return Page("new_words", "New words", "Nothing is waiting to be kept.")
    everything = [lesson for lessons in phrases.values() for lesson in lessons]
    items = [Item("keep_all", partial(ask, f"Keep all {len(phrases)}?", everything))] * (len(phrases) > 1)
    for n, ((said, frame), lessons) in enumerate(reversed(phrases.items())):
        meaning = room.player.label(name) if (name := control_name(frame)) else describe_frame(frame)
        # Never the bare words, or saying them again would press the button.
        label = f"{room.player.label('keep')} “{said[:_LONGEST_LABEL]}”"
        items.append(
            Item(f"phrase {n}", partial(ask, f"Keep “{said}” for {meaning}?", lessons), meaning, label)
        )
    return Page(
        "new_words", "New words", "These may have been talk. What you do not keep is forgotten.", items
    )


def _keep(room: Room, lessons: list[Lesson]) -> None:
    room.player.tutor.vouch(lessons)
    if not _phrases(room):
        room.pages.back()
    room.say("Kept.")


def _phrases(room: Room) -> dict[tuple[str, Frame], list[Lesson]]:
    phrases = defaultdict(list)
    for lesson in room.player.tutor.lessons.unvouched:
        phrases[" ".join(lesson.words) or "a sound", lesson.example.frame].append(lesson)
    return phrases

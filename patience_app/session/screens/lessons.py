"""The stored lessons one by one, for a carer to hear, and to erase any that are somebody else's."""

from functools import partial

from patience_app.messages import tr
from patience_app.session.app import App
from patience_app.session.pages import Page, Pressable
from patience_app.session.screens.forgetting import forget_lesson_page
from patience_app.session.screens.new_words import as_said
from patience_app.session.view import Rows, Tone
from patience_app.storage.lessons import Listed
from patience_app.teaching.word_topics import Sense, frame_name, senses_in


def stored_lessons(app: App, about: Sense | None = None) -> list[Listed]:
    """Newest first."""
    return [
        one for one in reversed(app.player.profile.listing()) if not about or about in senses_in(one.frame)
    ]


def play_lesson(app: App, lesson: Listed | None) -> None:
    if lesson and (recording := app.player.profile.audio(lesson.lesson)):
        app.say("")
        app.narrator.hush()
        app.listening.play(recording)
    else:
        app.say(tr("There is no recording of it."), Tone.REFUSED)


class LessonBrowser:
    def __init__(self, app: App, about: Sense | None = None) -> None:
        self._app, self._at = app, 0
        app.player.tutor.lessons.let_stand()  # Or the move just played would be missing.
        self._lessons = stored_lessons(app, about)

    def page(self) -> Page:
        app, kept = self._app, set(self._app.player.profile.lesson_ids())
        # When one is erased, the next takes its place.
        self._lessons = [one for one in self._lessons if one.lesson in kept]
        if not self._lessons:
            return Page("lessons", tr("There is no stored lesson"))
        self._at = min(self._at, len(self._lessons) - 1)
        lesson = self._lessons[self._at]
        rows = (
            (tr("Said"), f"“{as_said(lesson.words)}”"),
            (tr("Meant"), frame_name(lesson.frame, app.player.language)),
            (tr("When"), f"{lesson.at:%Y-%m-%d %H:%M}"),
        )
        items = [
            Pressable(
                "hear", partial(play_lesson, app, lesson), "" if lesson.has_audio else tr("no recording")
            ),
            Pressable("next_lesson", partial(self._go_to, self._at + 1)),
            Pressable("previous_lesson", partial(self._go_to, self._at - 1)),
            Pressable("earlier_day", self._to_earlier_day),
            app.link("erase_lesson", partial(forget_lesson_page, key=lesson.lesson, words=lesson.words)),
        ]
        title = tr("Lesson {number} of {total}", number=self._at + 1, total=len(self._lessons))
        return Page("lessons", title, tr("Erase any that are somebody else's."), items, (Rows(rows),))

    def _go_to(self, place: int) -> None:
        self._app.listening.playback.stop()
        self._app.say("")
        self._at = place % len(self._lessons)

    def _to_earlier_day(self) -> None:
        days = [one.at.date() for one in self._lessons]
        if earlier := [n for n, day in enumerate(days) if n > self._at and day != days[self._at]]:
            self._go_to(earlier[0])
        else:
            self._app.say(tr("There is no lesson from an earlier day."), Tone.REFUSED)

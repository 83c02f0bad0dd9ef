"""The questions that come before anything learned is erased."""

from collections.abc import Callable, Sequence
from functools import partial

from patience_app.messages import tr
from patience_app.session.app import App
from patience_app.session.pages import Page
from patience_app.session.screens.new_words import as_said
from patience_app.session.screens.profiles import backups_caveat
from patience_app.teaching.spellings import SpokenWord
from patience_app.teaching.word_topics import Sense, senses_in


def forget_word_page(app: App, word: str) -> Page:
    # A joining word such as "of" takes nearly all that was learned with it.
    erase = partial(app.player.tutor.forget_word, word)
    return _forget_words_page(app, word, app.player.profile.lessons_with_word(word), erase)


def forget_phrase_page(app: App, word: SpokenWord, means: Sense) -> Page:
    """With all its spellings. Their words stay wherever else they are used."""
    tutor = app.player.tutor
    listing = tutor.profile.listing()
    keys = [one.lesson for one in listing if one.words in word.spellings and senses_in(one.frame) == [means]]

    def erase() -> None:
        unstored = [one for one in (*tutor.lessons.sure, *tutor.lessons.unvouched) if one.key is None]
        same = [
            one
            for one in unstored
            if " ".join(one.words) in word.spellings and senses_in(one.example.frame) == [means]
        ]
        tutor.forget([*tutor.stored(keys), *same])

    return _forget_words_page(app, as_said(word.name), keys, erase)


def forget_lesson_page(app: App, key: int, words: str) -> Page:
    tutor = app.player.tutor
    return _lesson_question(
        app, "forget_lesson", tr("Erase this lesson?"), words, lambda: tutor.forget(tutor.stored([key]))
    )


def forget_last_page(app: App) -> Page:
    tutor = app.player.tutor
    if (last := tutor.lessons.latest()) is None:
        return Page("forget_last", tr("There is no lesson to forget"))
    return _lesson_question(
        app, "forget_last", tr("Forget the last lesson?"), " ".join(last.words), tutor.forget_last
    )


def forget_audio_page(app: App) -> Page:
    text = tr("Your words stay. What was learned from the sound of your voice goes.")
    erase, done = app.player.tutor.forget_audio, tr("All stored audio is erased.")
    return _question(app, "forget_audio", tr("Erase all stored audio?"), text, erase, done)


def _forget_words_page(app: App, words: str, keys: Sequence[int], erase: Callable[[], object]) -> Page:
    total = len(app.player.profile.lesson_ids())
    text = tr("Every lesson with it is erased: {number} of your {total}.", number=len(keys), total=total)
    question, done = tr("Forget “{words}”?", words=words), tr("“{words}” is forgotten.", words=words)
    return _question(app, "forget_word", question, text, erase, done)


def _lesson_question(app: App, name: str, question: str, words: str, erase: Callable[[], object]) -> Page:
    text = tr("“{words}” is erased for good.", words=as_said(words))
    return _question(app, name, question, text, erase, tr("Forgotten: “{words}”.", words=as_said(words)))


def _question(app: App, name: str, question: str, text: str, erase: Callable[[], object], done: str) -> Page:
    def forget() -> None:
        app.listening.playback.stop()
        app.ask_to_wait(tr("Forgetting…"))
        erase()
        app.say(done)

    return app.guarded(name, question, text + backups_caveat(), "yes_erase", forget)

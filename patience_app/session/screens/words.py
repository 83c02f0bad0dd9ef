"""What the game has learned from this player, and forgetting it."""

from functools import partial

from patience_app.session.app import App
from patience_app.session.curve import learning_curve
from patience_app.session.pages import Item, Page
from patience_app.session.screens.new_words import new_words_link
from patience_app.session.screens.profiles import backups_caveat
from patience_app.session.view import Curve


def words_page(app: App) -> Page:
    curve = learning_curve(app.player.profile.commands())
    text = "Play a little, and your learning curve appears here."
    if curve:
        text = f"Of your latest commands, {curve[-1][1]:.0%} were played with no question."
    items = [
        app.link("meanings", _meanings_page),
        app.link("patterns", _patterns_page),
        app.link("forget_last", _forget_last_page),
        app.link("forget_audio", _forget_audio_page),
        *new_words_link(app),
    ]
    return Page("words", "My words", text, items, (Curve(curve),) if curve else ())


def _meanings_page(app: App) -> Page:
    def confirm(word: str) -> None:
        app.pages.open(lambda: _forget_word_page(app, word))

    # A bare "five" or "back" would be taken for another button.
    forget = app.player.label("forget")
    items = [
        Item(f"word {word}", partial(confirm, word), meaning, f"{forget} “{word}”")
        for word, meaning, _ in app.player.tutor.meanings()
    ]
    return Page("meanings", "What your words mean", "" if items else "No word is learned yet.", items)


def _patterns_page(app: App) -> Page:
    rows = [(pattern, "once" if n == 1 else f"{n} times") for pattern, n in app.player.tutor.patterns()]
    return Page("patterns", "How you put them together", "" if rows else "Nothing is learned yet.", rows=rows)


def _forget_word_page(app: App, word: str) -> Page:
    def forget() -> None:
        app.ask_to_wait("Forgetting…")
        app.player.tutor.forget_word(word)
        app.say(f"“{word}” is forgotten.")

    # A joining word such as "of" takes nearly all that was learned with it.
    profile = app.player.profile
    share = f"{len(profile.lessons_with_word(word))} of your {len(profile.lesson_ids())}"
    text = f"Every lesson with it is erased: {share}." + backups_caveat()
    return app.guarded("forget_word", f"Forget “{word}”?", text, "yes_erase", forget)


def _forget_last_page(app: App) -> Page:
    def forget() -> None:
        app.ask_to_wait("Forgetting…")
        app.player.tutor.forget_last()
        app.say(f"Forgotten: “{said}”.")

    if (last := app.player.tutor.lessons.latest()) is None:
        return Page("forget_last", "There is no lesson to forget")
    said = " ".join(last.example.utterance.words) or "a sound"
    return app.guarded(
        "forget_last",
        "Forget the last lesson?",
        f"“{said}” is erased for good." + backups_caveat(),
        "yes_erase",
        forget,
    )


def _forget_audio_page(app: App) -> Page:
    def forget() -> None:
        app.ask_to_wait("Forgetting…")
        app.player.tutor.forget_audio()
        app.say("All stored audio is erased.")

    text = "Your words stay. What was learned from the sound of your voice goes." + backups_caveat()
    return app.guarded("forget_audio", "Erase all stored audio?", text, "yes_erase", forget)

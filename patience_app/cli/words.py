"""`patience words`: what the game has learned from a player, and forgetting it."""

from contextlib import closing, suppress

import click

from grammar_learner.examples import split_words
from patience_app.cli.options import lang_option, profile_option
from patience_app.errors import PatienceError
from patience_app.language.pack import load_language
from patience_app.session.curve import learning_curve
from patience_app.session.settings import Settings
from patience_app.storage.profiles import current_profile, open_profile, profile_folder, read_profile
from patience_app.teaching.tutor import Tutor

BAR = 30  # Characters, for a share of 100%.


@click.command()
@profile_option
@lang_option
@click.option("--forget", metavar="WORD", help="Erase every lesson that has this word.")
@click.option("--forget-last", is_flag=True, help="Erase the last lesson.")
@click.option("--forget-audio", is_flag=True, help="Erase all stored audio.")
def words(
    profile: str | None, lang: str | None, forget: str | None, forget_last: bool, forget_audio: bool
) -> None:
    """Show what your words have come to mean, or forget some."""
    name = profile_folder(current_profile() if profile is None else profile).name
    forgetting = forget is not None or forget_last or forget_audio
    with open_profile(name) if forgetting else read_profile(name) as opened:
        language = load_language(lang or Settings.from_stored(opened.settings()).language)
        with closing(Tutor(opened, language)) as tutor:
            if forget is not None:
                _forget_word(tutor, forget)
            if forget_last:
                last = tutor.forget_last()
                click.echo("There is no lesson to forget." if last is None else f"Forgot: {' '.join(last)}")
            if forget_audio:
                tutor.forget_audio()
                click.echo("Erased all stored audio.")
            if not forgetting:
                _show(tutor)


def _forget_word(tutor: Tutor, text: str) -> None:
    found = split_words(text)
    if len(found) != 1:
        raise PatienceError(f"{text[:40]!r} is not one word. Forget one word at a time.")
    if not tutor.profile.lessons_with_word(found[0]):
        raise PatienceError(f"No lesson has the word {found[0]!r}. `patience words` lists the words learned.")
    tutor.forget_word(found[0])
    click.echo(f"Forgot every lesson with {found[0]!r}.")


def _show(tutor: Tutor) -> None:
    with suppress(PatienceError):  # The profile is only open to read, so a newer model is not saved.
        tutor.catch_up()
    meanings, curve = tutor.meanings(), learning_curve(tutor.profile.commands())
    if not meanings and not curve:
        click.echo(f"No word of {tutor.profile.name}'s is learned yet. Play, or run `patience adapt`.")
        return
    width = max((len(word) for word, _, _ in meanings), default=0)
    sections = {
        "Words": [f"{count:5}  {word:{width}}  {meaning}" for word, meaning, count in meanings],
        "Sentence patterns": [f"{count:5}  {pattern}" for pattern, count in tutor.patterns()],
        "Commands so far, and the share played with no question": [
            f"{count:5}  {share:4.0%}  {'#' * round(share * BAR)}" for count, share in curve
        ],
    }
    click.echo("\n\n".join("\n".join([title, *lines]) for title, lines in sections.items() if lines))

"""`patience words`: what the game has learned from a player, and forgetting it."""

from contextlib import closing

import click
from tabulate import tabulate

from grammar_learner.examples import split_words
from patience_app.cli.options import lang_option, profile_option
from patience_app.errors import PatienceError
from patience_app.language.pack import load_language
from patience_app.session.curve import learning_curve
from patience_app.session.settings import Settings
from patience_app.storage.profiles import current_profile, open_profile, profile_folder, read_profile
from patience_app.teaching.progress import Reliability, reliabilities
from patience_app.teaching.senses import Group, sense_name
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
                said = language.obscenities.masked(" ".join(last or ()))
                click.echo("There is no lesson to forget." if last is None else f"Forgot: {said}")
            if forget_audio:
                tutor.forget_audio()
                click.echo("Erased all stored audio.")
            if not forgetting:
                _show(tutor)


def _forget_word(tutor: Tutor, text: str) -> None:
    obscenities = tutor.language.obscenities
    found = split_words(obscenities.unmasked(text))
    if len(found) != 1:
        raise PatienceError(f"{text[:40]!r} is not one word. Forget one word at a time.")
    shown = obscenities.masked(found[0])
    if not tutor.profile.lessons_with_word(found[0]):
        raise PatienceError(f"No lesson has the word {shown!r}. `patience words` lists the words learned.")
    tutor.forget_word(found[0])
    click.echo(f"Forgot every lesson with {shown!r}.")


def _show(tutor: Tutor) -> None:
    tutor.catch_up_to_read()
    meanings, curve = tutor.meanings(), learning_curve(tutor.profile.commands())
    if not meanings and not curve:
        click.echo(f"No word of {tutor.profile.name}'s is learned yet. Play, or run `patience adapt`.")
        return
    known = [one for one in reliabilities(tutor).values() if one.words or one.tally.total]
    listed = {word for one in known for said in one.words for word in said.split()}
    mask = tutor.language.obscenities.masked
    others = [(mask(word), meaning, count) for word, meaning, count in meanings if word not in listed]
    width = max((len(word) for word, _, _ in others), default=0)
    sections = {
        **{
            group.value.capitalize(): _table(tutor, [one for one in known if one.sense.group is group])
            for group in Group
        },
        "Other words": [f"{count:5}  {word:{width}}  {meaning}" for word, meaning, count in others],
        "Sentence patterns": [f"{count:5}  {mask(pattern)}" for pattern, count in tutor.patterns()],
        "Commands so far, and the share played with no question": [
            f"{count:5}  {share:4.0%}  {'#' * round(share * BAR)}" for count, share in curve
        ],
    }
    click.echo("\n\n".join("\n".join([title, *lines]) for title, lines in sections.items() if lines))


def _table(tutor: Tutor, known: list[Reliability]) -> list[str]:
    rows = [
        (
            sense_name(one.sense, tutor.language),
            ", ".join(tutor.language.obscenities.masked(said) or "(a sound)" for said in one.words),
            f"{one.tally.right} of {one.tally.total}" if one.tally.total else "not tried",
            one.mistakes(tutor.language),
        )
        for one in known
    ]
    header = ("Meaning", "You say", "Understood at once", "Mistaken for")
    return tabulate(rows, header, disable_numparse=True).splitlines() if rows else []

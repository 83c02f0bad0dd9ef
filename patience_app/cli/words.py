"""`patience words`: what the game has learned from a player, and forgetting it."""

from contextlib import closing

import click
from tabulate import tabulate

from grammar_learner.examples import split_words
from patience_app.cli.options import lang_option, profile_option
from patience_app.errors import PatienceError
from patience_app.language.pack import load_language
from patience_app.session.settings import Settings
from patience_app.storage.commands import SPEECH, Given, Outcome
from patience_app.storage.labels import tidy_text
from patience_app.storage.profiles import open_profile, profile_folder, read_profile
from patience_app.storage.roster import current_profile
from patience_app.teaching.progress import Reliability, learning_curve, reliabilities
from patience_app.teaching.spellings import SpokenWord
from patience_app.teaching.tutor import Tutor
from patience_app.teaching.word_topics import Group, sense_name

BAR = 30  # Characters, for a share of 100%.
LONGEST_LABEL = 40


@click.command()
@profile_option
@lang_option
@click.option(
    "--label",
    nargs=2,
    metavar="WORD LABEL",
    help='Name a word, given by its meaning, a spelling or its label. "" takes the label off.',
)
@click.option("--forget", metavar="WORD", help="Erase every lesson that has this word.")
@click.option("--forget-last", is_flag=True, help="Erase the last lesson.")
@click.option("--forget-audio", is_flag=True, help="Erase all stored audio.")
def words(
    profile: str | None,
    lang: str | None,
    label: tuple[str, str] | None,
    forget: str | None,
    forget_last: bool,
    forget_audio: bool,
) -> None:
    """Show what your words have come to mean, label them, or forget some."""
    name = profile_folder(current_profile() if profile is None else profile).name
    changing = label is not None or forget is not None or forget_last or forget_audio
    with open_profile(name) if changing else read_profile(name) as opened:
        language = load_language(lang or Settings.from_stored(opened.settings()).language)
        with closing(Tutor(opened, language)) as tutor:
            if label is not None:
                _label(tutor, *label)
            if forget is not None:
                _forget_word(tutor, forget)
            if forget_last:
                last = tutor.forget_last()
                said = language.obscenities.masked(" ".join(last or ()))
                click.echo("There is no lesson to forget." if last is None else f"Forgot: {said}")
            if forget_audio:
                tutor.forget_audio()
                click.echo("Erased all stored audio.")
            if not changing:
                _show(tutor)


def _label(tutor: Tutor, text: str, label: str) -> None:
    label, language = tidy_text(label, LONGEST_LABEL), tutor.language
    tutor.catch_up()
    wanted = split_words(language.obscenities.unmasked(text))
    every = [
        (sense_name(one.sense, language), word)
        for one in reliabilities(tutor).values()
        for word in one.words
        if word.lessons and not word.typed
    ]
    # A meaning with one word comes first, since the recogniser may spell anything as "four".
    by_meaning = [(name, word) for name, word in every if split_words(name) == wanted]
    by_spelling = [
        (name, word)
        for name, word in every
        if wanted and wanted in map(split_words, (word.label, *word.spellings))
    ]
    found = by_meaning if len(by_meaning) == 1 else by_spelling or by_meaning
    if not found:
        raise PatienceError(f"No spoken word is listed as {text[:40]!r}. `patience words` lists them.")
    if len(found) > 1:
        choices = "; ".join(f"{name}: {_listed(tutor, word)}" for name, word in found)
        raise PatienceError(
            f"{text[:40]!r} fits several words ({choices}). Give a meaning or spelling of one."
        )
    ((name, word),) = found
    earlier = [
        key for (key, of), old in tutor.profile.labels().items() if (of, old) == (word.meaning, word.label)
    ]
    tutor.profile.set_label(word.meaning, {*earlier, *word.lessons}, label)
    click.echo(f"The word for {name} " + (f"is labelled {label!r}." if label else "has no label."))


def _listed(tutor: Tutor, word: SpokenWord) -> str:
    mask = tutor.language.obscenities.masked
    more = " (typed)" if word.typed else f" ({len(word.spellings)} spellings)" * (len(word.spellings) > 1)
    return (word.label or mask(word.spellings[0]) or "(a sound)") + more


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
    meanings, curve = tutor.meanings(), learning_curve(tutor.profile.commands(SPEECH))
    typed, unknown = (tutor.profile.commands([given]) for given in (Given.TYPED, Given.UNKNOWN))
    if not meanings and not curve and not typed:
        click.echo(f"No word of {tutor.profile.name}'s is learned yet. Play, or run `patience adapt`.")
        return
    known = [one for one in reliabilities(tutor).values() if one.words or one.tally.total or one.typed.total]
    listed = {word for one in known for said in one.spellings for word in said.split()}
    mask = tutor.language.obscenities.masked
    others = [(mask(word), meaning, count) for word, meaning, count in meanings if word not in listed]
    width = max((len(word) for word, _, _ in others), default=0)
    sections = {
        **{
            group.value.capitalize(): _table(tutor, [one for one in known if one.sense.group is group])
            for group in Group
        },
        "Other words, and the game's guess at each": [
            f"{count:5}  {word:{width}}  {meaning}" for word, meaning, count in others
        ],
        "Sentence patterns": [f"{count:5}  {mask(pattern)}" for pattern, count in tutor.patterns()],
        "Spoken commands so far, and the share played with no question": [
            f"{count:5}  {share:4.0%}  {'#' * round(share * BAR)}" for count, share in curve
        ]
        + [f"For {len(unknown)} older ones it is unknown whether they were typed."] * bool(unknown),
        "Typed commands": [f"{typed.count(Outcome.PLAYED)} of {len(typed)} played with no question"]
        * bool(typed),
    }
    click.echo("\n\n".join("\n".join([title, *lines]) for title, lines in sections.items() if lines))


def _table(tutor: Tutor, known: list[Reliability]) -> list[str]:
    rows = [
        (
            sense_name(one.sense, tutor.language),
            ", ".join(_listed(tutor, word) for word in one.words),
            f"{one.tally.right} of {one.tally.total}" if one.tally.total else "not said",
            f"{one.typed.right} of {one.typed.total}" if one.typed.total else "",
            one.mistakes(tutor.language),
        )
        for one in known
    ]
    header = ("Meaning", "You say", "Understood at once", "Typed", "Mistaken for")
    return tabulate(rows, header, disable_numparse=True).splitlines() if rows else []

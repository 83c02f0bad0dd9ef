"""`patience corpus`, `export` and `review`: what was said in a study, or to a profile."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

import click

from grammar_learner.evaluation.corpus import about_line
from patience_app.cli.options import lang_option
from patience_app.research.formats.about import about, origin_of
from patience_app.research.formats.export import FORMATS, export_to
from patience_app.research.review.collection import Collection, open_player, open_study
from patience_app.research.review.review import Review
from patience_app.research.review.summary import summarise
from patience_app.research.study.participants import study_names
from patience_app.storage.roster import current_profile


def collection_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        lang_option,
        click.option("--participant", metavar="PSEUDONYM", help="One participant's visits."),
        click.option("--study", metavar="NAME", help="Every visit of every participant in this study."),
        click.option("--profile", metavar="NAME", help="A player's lessons.  [default: the current profile]"),
    ):
        command = option(command)
    return command


def open_collection(
    profile: str | None,
    study: str | None,
    participant: str | None,
    lang: str | None,
    writable: bool = False,
    reviewer: str | None = None,
) -> AbstractContextManager[Collection]:
    if study is None and participant is None:
        return open_player(current_profile() if profile is None else profile, lang, writable, reviewer)
    if profile is not None:
        raise click.UsageError("Give --profile, or else --study or --participant.")
    return open_study(study, participant, lang, writable, reviewer)


@click.command()
@collection_options
def corpus(profile: str | None, study: str | None, participant: str | None, lang: str | None) -> None:
    """Count the commands, games and words of a study or a profile, and show its commonest structures.

    With no option it takes each study in turn or, if there is none, the current profile.
    """
    unnamed = profile is None and study is None and participant is None
    studies: list[str | None] = [*study_names()] if unnamed else []
    for chosen in studies or [study]:
        with open_collection(profile, chosen, participant, lang) as collection:
            click.echo(("" if chosen is None else f"{chosen}\n\n") + summarise(collection) + "\n")
            click.echo(about_line(about(origin_of(collection.speakers))) + "\n")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    required=True,
    help="The kind of files to write.",
)
@collection_options
def export(
    folder: Path,
    format_name: str,
    profile: str | None,
    study: str | None,
    participant: str | None,
    lang: str | None,
) -> None:
    """Write a profile or a study into DIR, for other tools to open. Nothing is overwritten.

    Example: patience export --profile Player --format textgrid praat
    """
    with open_collection(profile, study, participant, lang) as collection:
        remarks = export_to(collection, format_name, folder)
        spoken = [one for speaker in collection.speakers for one in speaker.spoken]
    transcripts = sum(one.typed or one.correction.transcript is not None for one in spoken)
    tags = sum(one.correction.tags is not None for one in spoken)
    click.echo(
        f"Exported to {click.format_filename(folder)}. Of {len(spoken)} utterances, {transcripts} have a "
        f"person's transcript and {tags} a person's tags. The rest are the machine's."
    )
    for remark in remarks:
        click.echo(remark)


@click.command()
@collection_options
@click.option(
    "--reviewer", metavar="NAME", help="Kept with each change that you make.  [default: your login]"
)
def review(
    profile: str | None, study: str | None, participant: str | None, lang: str | None, reviewer: str | None
) -> None:
    """Listen to what was said, correct its words and tags, and repair a study. The learner is retrained.

    Example: patience review --study Pilot
    """
    from patience_app.research.windows.review_window import run_review  # The other two need no window.

    with open_collection(profile, study, participant, lang, True, reviewer) as collection:
        reviewing = Review(collection)
        run_review(reviewing, collection.settings)
        click.echo(f"{reviewing.checked} of {reviewing.total} utterances are checked.")
        for name in reviewing.finish():
            click.echo(f"Trained {name}'s learner on the corrections.")

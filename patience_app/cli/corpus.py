"""`patience corpus`: a study or a profile in figures."""

import click

from grammar_learner.evaluation.corpus import about_line
from patience_app.cli.collections import collection_options, open_collection
from patience_app.corpora.about import about
from patience_app.exports.origin import origin_of
from patience_app.study.participants import study_names
from patience_app.transcripts.summary import summarise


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
            click.echo(about_line(about(origin_of(collection))) + "\n")

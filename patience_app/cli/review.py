"""`patience review`: listen to utterances, correct their transcripts and tags, and repair them."""

import click

from patience_app.cli.collections import collection_options, open_collection
from patience_app.transcripts.review import Review
from patience_app.ui.review_window import run_review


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
    with open_collection(profile, study, participant, lang, True, reviewer) as collection:
        reviewing = Review(collection)
        run_review(reviewing, collection.settings)
        click.echo(f"{reviewing.checked} of {reviewing.total} utterances are checked.")
        for name in reviewing.finish():
            click.echo(f"Trained {name}'s learner on the corrections.")

"""`patience review`: listen to utterances, and correct their transcripts and tags."""

import click

from patience_app.cli.collections import collection_options, open_collection
from patience_app.transcripts.review import Review
from patience_app.ui.review_window import run_review


@click.command()
@collection_options
def review(profile: str | None, study: str | None, participant: str | None, lang: str | None) -> None:
    """Listen to what was said, and correct its transcripts and tags. The learner then trains on them.

    Example: patience review --study Pilot
    """
    with open_collection(profile, study, participant, lang, writable=True) as collection:
        reviewing = Review(collection)
        run_review(reviewing, collection.settings)
        click.echo(f"{reviewing.checked} of {reviewing.total} utterances are checked.")
        for name in reviewing.finish():
            click.echo(f"Trained {name}'s learner on the corrections.")

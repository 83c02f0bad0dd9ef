"""`patience export`: a profile or a study, for other tools to open."""

from pathlib import Path

import click

from patience_app.cli.collections import collection_options, open_collection
from patience_app.exports.formats import WRITERS, export_to


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--format", "format_name", type=click.Choice(list(WRITERS), case_sensitive=False), required=True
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

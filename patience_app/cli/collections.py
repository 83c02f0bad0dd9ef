"""The options by which `export`, `review` and `corpus` choose a profile, a study or a participant."""

from collections.abc import Callable
from contextlib import AbstractContextManager

import click

from patience_app.cli.options import lang_option
from patience_app.storage.profiles import current_profile
from patience_app.transcripts.collection import Collection, open_player, open_study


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

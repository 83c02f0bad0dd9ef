"""`patience profiles`: look after the players' profiles."""

from pathlib import Path

import click

from patience_app.game.catalogue import all_games
from patience_app.storage import backups
from patience_app.storage import profiles as stored
from patience_app.storage.roster import current_profile, profile_names


@click.group(invoke_without_command=True)
@click.pass_context
def profiles(context: click.Context) -> None:
    """List, create, switch, rename, back up, restore and delete profiles."""
    if context.invoked_subcommand is None:
        context.invoke(list_profiles)


@profiles.command("list")
def list_profiles() -> None:
    """Show every profile, with a star by the current one."""
    names, current = profile_names(), current_profile()
    for name in names:
        click.echo(f"{'*' if name == current else ' '} {name}")
    if not names:
        click.echo("There are no profiles yet. Start a game, or run `patience profiles create NAME`.")


@profiles.command()
@click.argument("name")
def create(name: str) -> None:
    """Add an empty profile."""
    stored.create_profile(name)
    click.echo(f"Created {_as_stored(name)}. The current profile is {current_profile()}.")


@profiles.command()
@click.argument("name")
def switch(name: str) -> None:
    """Choose the profile that the game opens with."""
    stored.switch_profile(name)
    click.echo(f"The current profile is {current_profile()}.")


@profiles.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Give a profile another name."""
    stored.rename_profile(name, new_name)
    click.echo(f"Renamed to {_as_stored(new_name)}.")


@profiles.command()
@click.argument("name", required=False)
def stats(name: str | None) -> None:
    """Show the games played and won, by default for the current profile."""
    with stored.read_profile(current_profile() if name is None else name) as profile:
        total = profile.statistics()
        each = {game.title: profile.statistics(kind) for kind, game in all_games().items()}
        click.echo(f"{profile.name} has won {total.won} of {total.played} games.")
    for title, statistics in each.items():
        if statistics.played not in (0, total.played):
            click.echo(f"\n{title}: {statistics.won} of {statistics.played}.")
        if statistics.won:
            click.echo(f"Wins in a row: {statistics.streak} now, {statistics.best_streak} at best.")
            click.echo(f"Shortest win: {statistics.fewest_moves} moves.")


@profiles.command()
@click.argument("name")
@click.argument("file", type=click.Path(path_type=Path), required=False)
def backup(name: str, file: Path | None) -> None:
    """Copy a profile to a new FILE, or into a folder. The copy includes any stored voice."""
    click.echo(f"Backed up to {click.format_filename(backups.back_up_profile(name, file))}")


@profiles.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("name", required=False)
@click.option("--replace", is_flag=True, help="Take the place of a profile that has this name.")
def restore(file: Path, name: str | None, replace: bool) -> None:
    """Make a profile from a backup FILE, under its old name or a new NAME."""
    click.echo(f"Restored {backups.restore_profile(file, name, replace)}.")


@profiles.command()
@click.argument("name")
def recover(name: str) -> None:
    """Put a damaged profile back to its newest automatic backup."""
    click.echo(backups.recover_profile(name))


@profiles.command()
@click.argument("name")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def delete(name: str, yes: bool) -> None:
    """Erase a profile and its automatic backups."""
    name = _as_stored(name)
    if not yes:
        click.confirm(f"Erase {name}, with all the words it has learned?", abort=True)
    stored.delete_profile(name)
    click.echo(f"Deleted {name}.")
    if backups.saved_backups():
        click.echo(
            f"Backups that you asked for are still in {click.format_filename(backups.backups_folder())}"
        )


def _as_stored(name: str) -> str:
    return stored.profile_folder(name).name

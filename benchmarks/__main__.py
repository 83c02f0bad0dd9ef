"""Measure every published figure, and write docs/figures.md and the README's summary of it.

The whole takes about 20 minutes on two cores. It needs Linux, git, uv and the packages that the tests use.
Name PARTS, or the groups `timed` and `accuracy`, to measure only those and keep the last results of the
others. The timed parts need an idle computer.
"""

import ast
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from benchmarks.figures import page, results
from benchmarks.figures.measuring import measure
from benchmarks.figures.parts import ACCURACY, TIMED, files_of

PARTS = [*TIMED, *ACCURACY]
GROUPS = {"timed": list(TIMED), "accuracy": list(ACCURACY)}


class _WithLists(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        files = {file for part in PARTS for file in files_of(part)}
        users = {file: ", ".join(part for part in PARTS if file in files_of(part)) for file in files}
        for title, rows in (
            ("Parts", [(group, ", ".join(parts)) for group, parts in GROUPS.items()]),
            ("Files in DIR, and the parts that need them", sorted(users.items())),
            ("Other benchmarks, each run as `python -m benchmarks.NAME`", sorted(_other_benchmarks())),
        ):
            with formatter.section(title):
                formatter.write_dl(rows, col_max=50)


def _other_benchmarks() -> Iterator[tuple[str, str]]:
    folder = Path(__file__).parent
    programs = {path.stem: path for path in folder.glob("[!_]*.py") if "__main__" in path.read_text("utf-8")}
    for name, path in (programs | {"cost": folder / "cost" / "__init__.py"}).items():
        yield name, (ast.get_docstring(ast.parse(path.read_text("utf-8"))) or "").partition("\n")[0]


def _check_data(parts: Sequence[str], data: Path | None) -> None:
    """Before anything is measured, so that a long run is not lost."""
    if data:
        lacking = [file for part in parts for file in files_of(part) if not (data / file).is_file()]
        fault = (
            lacking and f"{data} lacks {lacking[0]}. Give --data a folder with the files that --help lists"
        )
    else:
        lacking = [part for part in parts if files_of(part)]
        fault = lacking and f"Public data is needed for {', '.join(lacking)}. Give its folder with --data"
    if fault:
        others = " ".join(part for part in PARTS if not files_of(part))
        raise click.UsageError(f"{fault}, or name only parts that need none: {others}.")


@click.command(cls=_WithLists, help=__doc__)
@click.argument("named", metavar="[PARTS]...", nargs=-1, type=click.Choice([*GROUPS, *PARTS]))
@click.option(
    "--data",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="The folder of public recordings and corpora, which are not part of this project.",
)
@click.option(
    "--write-only", is_flag=True, help="Measure nothing, and write the pages from the last results."
)
def main(named: Sequence[str], data: Path | None, write_only: bool) -> None:
    if write_only:
        page.write(results.load())
        return
    chosen = {part for name in named for part in GROUPS.get(name, [name])}
    parts = [part for part in PARTS if part in chosen or not named]
    _check_data(parts, data)
    for part, result in measure(parts, data or Path()):
        # Read afresh and written at once, so that a run which is cut short keeps what it has measured.
        latest = results.load() | {part: result}
        kept = {name: latest[name] for name in PARTS if name in latest}
        results.save(kept)
        page.write(kept)
        click.echo(f"{part}: {result.seconds} s" + ", but other programs were at work" * result.disturbed)


if __name__ == "__main__":
    main()

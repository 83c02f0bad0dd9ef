"""Train the model that ships with a language pack: uv run tools/train_starter.py en"""

import click
from tqdm import tqdm

from grammar_learner.language.training import train_starter
from patience_app.language.acts import NOTHING
from patience_app.language.starter_models import MODEL, examples_in
from patience_app.pack_files import PACKS, PackFile


@click.command(help=__doc__)
@click.argument("language")
def main(language: str) -> None:
    folder = PACKS / language
    examples = examples_in(folder, PackFile(PACKS / "en" / "controls.toml").data)
    if examples is None:
        raise click.ClickException(f"{folder / 'examples'} has no .txt files. Copy the English ones.")
    with tqdm(total=100, disable=None) as bar:
        model = train_starter(examples, NOTHING, lambda share: bar.update(round(100 * share) - bar.n))
    size = (folder / MODEL).write_bytes(model.to_bytes())
    click.echo(f"{len(model.tagger.weights)} and {len(model.acts.weights)} weights, {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()

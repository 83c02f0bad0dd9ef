"""`patience replay`: play a scripted player through the recogniser, learner and dialogue."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import click
from tqdm import tqdm

from grammar_learner.evaluation.corpus import about_line
from patience_app.cli.options import blank_option, lang_option, model_option, profile_option
from patience_app.language.pack import load_language
from patience_app.research.formats.about import about
from patience_app.research.formats.replay import check_clip
from patience_app.research.replay.player import play_script
from patience_app.research.replay.script import Clip, ScriptedTurn, read_replay
from patience_app.research.replay.streaming import stream_script
from patience_app.research.replay.summary import summarise
from patience_app.session.launch import Launch
from patience_app.speech.hearing import Hearing
from patience_app.speech.models import find_model
from patience_app.storage.profiles import open_profile, throwaway_profile
from patience_app.storage.roster import glimpse
from patience_app.teaching.pack_training import train_now
from patience_app.teaching.tutor import Tutor
from patience_app.understanding.decision import Decision


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON line for each utterance, and nothing else."
)
@click.option("--stream", is_flag=True, help="Hear the recording uncut, as the window hears a microphone.")
@blank_option
@lang_option
@model_option
@profile_option
def replay(
    file: Path,
    as_json: bool,
    stream: bool,
    blank: bool,
    lang: str | None,
    model: Path | None,
    profile: str | None,
) -> None:
    """Play a replay file, and see how much of it was understood.

    Nothing is kept unless --profile is given.

    Example: patience replay game.jsonl --blank
    """
    script, stored = read_replay(file), {} if profile is None else glimpse(profile)[0]
    language = load_language(Launch(language=lang).settings(stored).language)
    said = [step for step in script if isinstance(step, ScriptedTurn) and step.said is not None]
    for turn in said:
        check_clip(turn, file)
    spoken = any(isinstance(turn.said, Clip) for turn in said)
    hearing = Hearing(find_model(language.code, model)) if spoken else None
    train_now(language)
    with ExitStack() as stack:
        kept = stack.enter_context(throwaway_profile() if profile is None else open_profile(profile))
        kept.speech_model = hearing.model_name if hearing else ""
        if stream:
            streamed = stream_script(script, kept, Launch(blank, language.code), hearing)
            results: Iterator[tuple[ScriptedTurn, Decision]] = stack.enter_context(closing(streamed))
        else:
            results = play_script(script, stack.enter_context(closing(Tutor(kept, language, blank))), hearing)
        if as_json:
            for _, decision in results:
                click.echo(json.dumps(decision.as_json()))
        else:
            click.echo(
                summarise(list(tqdm(results, total=len(said), unit=" utterances", leave=False, disable=None)))
            )
            click.echo(about_line(about({"speech_model": hearing.models if hearing else "none used"})))

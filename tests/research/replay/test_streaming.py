"""`patience replay --stream`, with real Vosk on real audio."""

import json
from contextlib import closing

import pytest
import soundfile
import soxr
from click.testing import CliRunner

from patience_app.cli.main import main
from patience_app.game.cards import format_deck
from patience_app.game.game import Game
from patience_app.game.games.klondike import Klondike
from patience_app.language.pack import load_language
from patience_app.research.replay.player import put_right
from patience_app.research.replay.script import read_replay
from patience_app.research.replay.streaming import stream_script
from patience_app.research.replay.summary import outcome
from patience_app.session.launch import Launch
from patience_app.speech.audio import BYTES_PER_SECOND, RATE, read_audio, to_audio, to_samples
from patience_app.speech.hearing import Hearing
from patience_app.storage.profiles import open_profile, read_profile
from patience_app.teaching.tutor import Tutor
from patience_app.turns.dialogue import Dialogue
from tests.support.shared import shared
from tests.support.sitting import DECK
from tests.support.speech import clip, hiss, mixed, recording

SAID = [
    (["ten of spades", 0.5, "on the jack of diamonds"], "TS>5"),
    (["do you want tea for two"], None),
    (["undo"], None),
    (["next card"], "5H>3"),
    (["banana sandwich"], "deal"),
    (["ace of spades to the foundation"], "AS>F"),
]


def test_each_stretch_gives_one_line_and_the_table_is_put_right(tmp_path, model_folder):
    audio, lines = recording(1), [{"deck": format_deck(DECK)}]
    for parts, move in SAID:
        start, audio = len(audio) / BYTES_PER_SECOND, audio + recording(*parts)
        lines.append(
            {"audio": "game.flac", "start": start, "end": len(audio) / BYTES_PER_SECOND, "move": move}
        )
        audio += recording(1.2)
    lines.append({"say": "four of spades on five of diamonds", "move": None})
    soundfile.write(
        tmp_path / "game.flac", to_samples(mixed(audio, hiss(len(audio) / BYTES_PER_SECOND, 0.001))), RATE
    )
    (tmp_path / "game.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))

    def run(*options):
        arguments = [
            "replay",
            str(tmp_path / "game.jsonl"),
            "--stream",
            "--model",
            str(model_folder),
            *options,
        ]
        result = CliRunner().invoke(main, arguments)
        assert result.exit_code == 0, result.output
        return result.stdout

    output = run("--json", "--profile", "Kim")
    played = [json.loads(line)["played"] for line in output.splitlines()]
    assert played == [["TS>5"], [], ["undo"], ["deal"], [], ["AS>F"], []]
    assert run("--json") == output
    assert run().splitlines()[2].split() == ["All", "2", "0", "1", "1"]
    with read_profile("Kim") as profile:
        assert list(map(str, profile.load_game().moves)) == ["TS>5", "5H>3", "deal", "AS>F"]
        assert not any("tea" in lesson.utterance.words for lesson in profile.lessons().values())


@pytest.mark.slow
def test_a_real_voice_is_learned_and_survives_a_new_headset_and_a_carer(model_folder, with_encoder):
    """It is one test, since teaching takes most of the time. The English model has none of these words."""
    script, hearing = read_replay(shared("replays/people/arabic-1.jsonl")), Hearing(model_folder)
    cut = next(n for n, step in enumerate(script) if n > 65 and isinstance(step, Game))
    played = list(stream_script(script[:cut], open_profile("Kim"), Launch(), hearing))
    fared = [outcome(*pair) for pair in played]
    # A move that is rightly played at a lull may be taken back, if the rest of its command is unclear.
    wrong = [(turn, decision) for turn, decision in played if outcome(turn, decision) == "wrong"]
    assert len(wrong) <= 1 and all(decision.played == (str(turn.move), "undo") for turn, decision in wrong)
    assert fared[-20:].count("played") >= 12

    with open_profile("Kim") as profile, closing(Tutor(profile, load_language("en"))) as tutor:
        dialogue, taught = Dialogue(Game.dealt(Klondike(), DECK), tutor, lambda: 0.0), profile.lesson_ids()
        hearing.expect(tutor.phrases())
        carers = hearing.hear(clip("ace of spades to the foundation"))
        assert tutor.learner.is_strange_voice(carers)
        dialogue.hear(carers)
        tutor.lessons.let_stand()
        assert profile.lesson_ids() == taught

        fared = []
        for step in script[cut : cut + 25]:
            if isinstance(step, Game):
                dialogue.start(step)
            elif step.said and step.move:
                samples = to_samples(read_audio(step.said.path, step.said.start, step.said.end))
                audio = to_audio(soxr.resample(soxr.resample(samples, RATE, 8000), 8000, RATE))
                fared.append(outcome(step, decision := dialogue.hear(hearing.hear(audio), audio)))
                put_right(dialogue, decision, step.moves)
                tutor.catch_up()
            elif step.move:
                dialogue.play(step.move)
    assert "wrong" not in fared
    assert fared.count("shown") <= len(fared) / 8

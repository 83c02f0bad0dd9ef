"""format-1.db was written by the first version. It is never made again: every later one must read it."""

import shutil
from pathlib import Path

import pytest

from grammar_learner.examples import Example, Hypothesis, Origin, Trial, Utterance
from grammar_learner.frames import Frame
from patience_app.game.deals import numbered_game
from patience_app.game.moves import DEAL
from patience_app.storage.backups import restore_profile
from patience_app.storage.corrections import Correction
from patience_app.storage.lessons import Entry
from patience_app.storage.profiles import open_profile

FIXTURE = Path(__file__).with_name("format-1.db")


@pytest.mark.parametrize("as_backup", [False, True])
def test_the_first_format_still_reads(home, as_backup):
    if as_backup:
        restore_profile(FIXTURE)
    else:
        (folder := home / "profiles" / "0badcafe").mkdir(parents=True)
        (folder / "name.txt").write_text("Zoë\n", encoding="utf-8")
        shutil.copyfile(FIXTURE, folder / "profile.db")
    heard = (Hypothesis(("read", "five"), "open", 0.75), Hypothesis(("red", "five"), "open", 0.25))
    said = Utterance((Hypothesis(("red", "five")), *heard))
    frame, trial = Frame.of("movecard", from_value=5), Trial(("open",), ((-1.0, -2.0),))
    with open_profile("Zoë") as profile:
        assert profile.lessons() == {1: Example(said, frame, Origin.SHOWN, ("I_FS", "I_FV"), trial)}
        assert profile.lessons()[1].utterance.sound.tolist() == [[0.5, -1], [2, 4]]
        assert profile.audio(1) == bytes(range(64))
        assert profile.load_game() == numbered_game(7, 3).play_all([DEAL] * 2).undo()
        correction = Correction("Red five!", ("I_FS", "I_FV"))
        assert profile.entries() == [Entry(1, Utterance(heard), frame, correction, 1, True)]
        assert profile.history() == [(numbered_game(7, 3).play(DEAL), (1,))]
        assert (profile.commands(), profile.keeps_audio) == (["asked"], False)

"""Both real programs, with real windows and a virtual microphone."""

import json
import subprocess
from contextlib import ExitStack

import kaldiio
import numpy as np
import pytest
from praatio import textgrid

from patience_app.game.cards import format_deck
from patience_app.game.moves import parse_move
from patience_app.research.formats.export import FORMATS
from patience_app.research.study.link import LOOPBACK, ConsoleEnd
from patience_app.research.study.participants import participant_called, participants
from patience_app.research.study.record import Record
from patience_app.research.study.tape import NO_MICROPHONE
from patience_app.research.windows.console import console_regions
from patience_app.session.settings import Settings
from patience_app.speech.hearing import Hearing
from patience_app.storage.profiles import open_profile
from patience_app.ui.table.table_layout import TableLayout
from patience_app.ui.widgets.look import Look
from tests.support.corpus import json_lines, run
from tests.support.sitting import EASY_DECK
from tests.support.speech import need_tools, wait_for
from tests.support.study import Relay
from tests.support.window import SIZE

WIZARDS_MOVES = ["deal", "deal", "AS>F", "AH>F", "AC>F", "AD>F"]


class Lab(ExitStack):
    """The game, and a second console's end of the link through which the test watches it."""

    def __init__(self, desk, *options):
        super().__init__()
        self.desk, self.heard = desk, []
        self.game = desk.start(
            "study", "--participant", "P1", "--condition", "not-told", "--port", "0", *options
        )
        _, port, self.code = (self.game.next_text().split()[-1] for _ in range(3))
        self.relay = self.enter_context(Relay(int(port)))
        self.watcher = self.enter_context(ConsoleEnd(LOOPBACK, self.relay.port, self.code, self.heard.append))
        self.until(lambda scene: scene.status == "Not recording: no consent")

    def until(self, condition):
        wait_for(lambda: (scene := self.watcher.contact.scene) and condition(scene), "the game")

    def answer(self, phrase, screen):
        self.desk.say(phrase)
        self.until(lambda scene: screen in scene.showing)

    def agree(self):
        self.answer("start recording", "Do you agree")
        self.answer("yes I give my consent", "Say a move")

    def open_console(self, monkeypatch, sound):
        """It plays into headphones of its own, and what they get is kept in the file `sound`."""
        need_tools("parec")
        desk, find = self.desk, ("search", "--sync", "--onlyvisible", "--class", ".")
        subprocess.run(
            ["pactl", "load-module", "module-null-sink", "sink_name=ears", "norewinds=1"], check=True
        )
        record = ["parec", "--device=ears.monitor", "--raw", "--format=s16le", "--rate=16000", "--channels=1"]
        ears = self.enter_context(subprocess.Popen(record, stdout=self.enter_context(sound.open("wb"))))
        self.callback(ears.terminate)
        game_window = desk.xdotool(*find)
        with monkeypatch.context() as patch:
            patch.setitem(desk.microphone.environment, "PULSE_SINK", "ears")
            desk.start("wizard", "--port", str(self.relay.port), "--code", self.code)
        (window,) = wait_for(lambda: set(desk.xdotool(*find).split()) - {game_window})
        desk.xdotool("windowmove", window, 0, 0, "windowsize", "--sync", window, *SIZE)
        desk.xdotool("windowraise", window, "windowfocus", "--sync", window)
        self.await_console()

    def await_console(self):
        """Its keys do nothing until it has the table, so one is tried until the game answers."""
        before = self.watcher.contact.scene
        wait_for(lambda: self.desk.xdotool("key", "u", "sleep", 0.5) or self.watcher.contact.scene != before)

    def play(self, phrase, *input):
        made = len(self.watcher.contact.scene.moves)
        self.desk.say(phrase)
        self.desk.xdotool(*input)
        self.until(lambda scene: len(scene.moves) > made)

    def clicks_for(self, move):
        move, area = parse_move(move), console_regions(Look.of(Settings(), SIZE), SIZE)[1]
        layout = TableLayout(area, self.watcher.contact.game.table)
        points = layout.rect(move.card).center, layout.target(move).center
        return [word for point in points for word in ("mousemove", *point, "click", 1)]


def visit():
    with Record(participant_called("P1")) as record:
        return record.visits()[-1]


@pytest.mark.slow
def test_a_study_from_consent_to_playing_with_no_wizard(desk, model_folder, monkeypatch, tmp_path):
    with Lab(desk, "--blank", "--deck", format_deck(EASY_DECK)) as lab:
        lab.open_console(monkeypatch, tmp_path / "ears.raw")
        lab.agree()
        for _ in range(2):
            lab.play("banana sandwich", "key", "d")
        lab.play("ace of spades to the foundation", *lab.clicks_for("AS>F"))

        lab.relay.cut()
        wait_for(lambda: visit().events[-1].detail == "lost")
        desk.say("undo")
        wait_for(lambda: visit().moves[-1].undone)
        lab.relay.mend()
        lab.until(lambda scene: scene.moves == ("deal", "deal"))
        desk.say("do you want tea for two")
        wait_for(lambda: not visit().said[-1].control)
        # The real console may take a moment longer to come back.
        wait_for(lambda: desk.xdotool("key", "t", "sleep", 0.5) or visit().said[-1].mark)

        for suit, move in (("hearts", "AH>F"), ("clubs", "AC>F"), ("diamonds", "AD>F")):
            lab.play(f"ace of {suit} to the foundation", *lab.clicks_for(move))
        for phrase, screen in (("settings", "Settings"), ("rules", "Rules")):
            lab.answer(phrase, screen)
        desk.say("auto-play")
        wait_for(lambda: visit().said[-1].control == "auto_play")
        lab.answer("go back", "Settings")
        desk.say("go back")
        lab.until(lambda scene: "won" in scene.showing)
        lab.answer("pause recording", "paused")
        lab.answer("quit the game", "Quit")
        desk.say("yes close patience")
        assert (lab.game.wait(), lab.game.errors) == (0, "")

    assert np.fromfile(tmp_path / "ears.raw", "<i2").max() > 3000  # The wizard heard them.
    check_the_record(model_folder)
    check_every_export(tmp_path, model_folder)

    with open_profile("P1") as profile:
        profile.set_setting("auto_play", False)  # Or no ace would be left to name.
    alone = desk.start("play", "--trace", "--profile", "P1", "--deck", format_deck(EASY_DECK))
    assert alone.next_line() == {"action": "listening"}
    for phrase, move in (("banana sandwich", "deal"), ("ace of hearts to the foundation", "AH>F")):
        desk.say(phrase)
        line = alone.next_line()
        assert (line["action"], line["moves"]) == ("execute", [move])


def check_the_record(model_folder):
    done = visit()
    assert done.closed and done.games[0].table.won
    # A busy computer may really lose sound.
    assert [gap.cause for gap in done.gaps if gap.cause != NO_MICROPHONE] == ["paused"]
    commands = [said for said in done.said if said.moved]
    assert [(str(s.moved.move), s.moved.by) for s in commands] == [(move, "wizard") for move in WIZARDS_MOVES]
    lost, back = [event.time for event in done.events if event.kind == "console"][-2:]
    (undo,) = (said for said in done.said if said.control == "undo")
    assert lost < undo.ended < back
    hearing = Hearing(model_folder)
    with Record(participant_called("P1")) as record:
        for said, word in ((undo, "undo"), (commands[-1], "diamonds")):
            assert word in hearing.hear(record.audio(done, said.began - 0.25, said.ended + 0.25)).words


def check_every_export(folder, model_folder):
    for form in FORMATS:
        result = run("export", "--study", "Study", "--format", form, folder / form)
        assert result.exit_code == 0, result.output
    said = len(visit().said)
    grid = textgrid.openTextgrid(str(folder / "textgrid/p1-r001.TextGrid"), includeEmptyIntervals=False)
    assert [entry.label for entry in grid.getTier("move").entries] == WIZARDS_MOVES
    assert (
        len(kaldiio.load_scp(str(folder / "kaldi/wav.scp"), segments=str(folder / "kaldi/segments"))) == said
    )
    rows = json_lines(folder / "audiofolder/metadata.jsonl")
    assert len(rows) == said and all((folder / "audiofolder" / row["file_name"]).exists() for row in rows)

    conll = folder / "conll/commands.conll"
    scored = run("evaluate", conll, "--test", conll, "--learner", "memory", "--json", "--jobs", 1)
    assert json.loads(scored.stdout)["tag_accuracy"] > 0.9
    played = run("replay", folder / "replay/p1.jsonl", "--json", "--model", model_folder).stdout.splitlines()
    assert [json.loads(line)["moves"][:1] for line in played[-3:]] == [[move] for move in WIZARDS_MOVES[-3:]]


def test_a_killed_game_loses_at_most_a_second_of_what_it_had_captured(desk):
    with Lab(desk) as lab:
        lab.agree()
        with desk.microphone.saying("four of spades on five of diamonds", "do you want tea for two"):
            wait_for(lambda: len(lab.heard) >= 100)
            lab.game.process.kill()
            lab.game.wait()
        sent = b"".join(lab.heard)
    with Record(participant_called("P1")) as record:
        (killed,) = record.visits()
        kept = record.audio(killed)
    assert not killed.closed and len(kept) > len(sent) - 32_000
    assert sent[16_000:32_000] in kept


def test_a_newcomer_who_declines_leaves_nothing(desk, home):
    with Lab(desk) as lab:
        lab.game.stop()
        assert "nothing was kept" in lab.game.next_text()
    assert participants() == [] and not list(home.rglob("*.db"))

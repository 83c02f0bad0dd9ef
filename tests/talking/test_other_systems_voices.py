"""The voices of Windows and macOS, as stand-ins that behave as Prism's source and notes say."""

import threading
from contextlib import closing
from types import SimpleNamespace

import prism
import pytest

from patience_app.session.settings import OFFERED
from patience_app.speech.speaking.synthesiser import Synthesiser
from patience_app.speech.speaking.voices import open_prism
from tests.support.sitting import Sitting
from tests.support.speech import TIMEOUT, wait_for

HINT = "Try saying ace of spades to the foundation."  # It takes 3 s.


def opened(name, backend):
    builder = prism.RegistryBuilder()
    builder.add_backend(name, backend, priority=500)
    return open_prism(builder.freeze())


@pytest.fixture
def windows(monkeypatch):
    """OneCore's player, on a clock that the test turns."""
    player = SimpleNamespace(now=0.0, began=0.0, ends=0.0, opening=0.03, speed=1.0)
    monkeypatch.setattr(
        "patience_app.speech.speaking.voices.time", SimpleNamespace(monotonic=lambda: player.now)
    )

    class OneCore(prism.CustomBackend):
        def speak(self, text, interrupt):
            player.began, player.ends = player.now, player.now + player.opening + 0.07 * len(text.strip())

        def is_speaking(self):
            played = player.now - player.began - player.opening
            buffering = 2.0 < played < 2.1
            return player.now == player.began or (played >= 0 and not buffering and player.now < player.ends)

        def stop(self):
            if self.is_speaking():
                player.ends = player.now

        def set_rate(self, rate):
            player.speed = (6 if rate > 0.5 else 2) ** (2 * rate - 1)

    return player, opened("OneCore", OneCore)


@pytest.mark.parametrize("text", [HINT, "Deal."])
@pytest.mark.parametrize("opening", [0.03, 1.5])
def test_one_core_has_not_finished_while_it_opens_or_buffers(windows, text, opening):
    player, voice = windows
    player.opening = opening
    voice.begin(text, "en", 0)
    while voice.is_speaking():
        player.now += 0.02
    assert player.ends <= player.now < player.ends + 0.3


@pytest.mark.parametrize("after", [0.02, 1.0, 2.08])
def test_one_core_is_stopped_whatever_it_is_doing(windows, after):
    player, voice = windows
    voice.begin(HINT, "en", 0)
    while player.now < after:
        voice.is_speaking()
        player.now += 0.02
    voice.stop()
    assert player.ends <= player.now + player.opening and not voice.is_speaking()


def test_one_core_speeds_up_in_even_steps(windows):
    player, voice = windows
    speeds = []
    for rate in OFFERED["speech_rate"]:
        voice.begin("Deal.", "en", rate)
        speeds.append(round(player.speed, 1))
    assert speeds == [0.6, 0.8, 1.0, 1.3, 1.6, 2.2]


def test_a_reader_that_takes_no_rate_still_speaks_and_the_player_is_told_where_to_set_it():
    said = []

    class Reader(prism.CustomBackend):
        def speak(self, text, interrupt):
            said.append(text)

        def is_speaking(self):
            return False

    voice = opened("NVDA", Reader)
    assert "keeps its own speed" in voice.begin("One.", "en", 50)
    assert (voice.begin("Two.", "en", 0), said) == ("", ["One.", "Two."])


@pytest.fixture
def mac(monkeypatch):
    """A game that has been asked to talk, by a voice that opens only once it is `allowed`."""
    monkeypatch.setattr("patience_app.speech.speaking.synthesiser.SLOWEST_OPENING", 0.05)
    allowed, said = threading.Event(), []

    def open_voice():
        allowed.wait(TIMEOUT)
        return SimpleNamespace(
            begin=lambda text, *_: said.append(text) or "", is_speaking=lambda: True, stop=lambda: None
        )

    voice = Synthesiser(open_voice)
    with closing(Sitting(voice=voice)) as s:
        s.speak("talk to me", 1.0)
        wait_for(lambda: not voice.speaking)
        s.wait(5)
        yield s, voice, allowed, said
        allowed.set()


def test_a_voice_that_blocks_as_it_opens_gets_a_notice_and_the_game_hears_on(mac):
    s, _, allowed, said = mac
    assert "slow to start" in s.view.notice.text
    s.speak("ace of spades to the foundation", 1.0, "five of hearts on six of spades", 1.0)
    assert s.moves == ["AS>F", "5H>3"]

    allowed.set()
    wait_for(lambda: said)
    s.wait(0.5)
    s.speak("ten of spades on jack of diamonds", 1.0)  # It could now be the game's own voice.
    assert (s.moves, s.view.notice) == (["AS>F", "5H>3"], None)
    assert len(said) == 1 and "five of hearts" in said[0].lower() and "slow" not in said[0]


def test_a_message_that_is_stopped_while_it_waits_is_never_said(mac):
    _, voice, allowed, said = mac
    voice.stop()
    allowed.set()
    wait_for(lambda: not voice.held_up and not voice.speaking)
    assert said == []

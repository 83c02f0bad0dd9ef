"""The real program, whose own voice reaches its microphone."""

import json
import time

import numpy as np
import pytest
from scipy.signal import correlate

from patience_app.speech.audio import to_samples
from patience_app.speech.speaking.echo_delay import LATEST, PROOF
from patience_app.storage.profiles import read_profile
from tests.support.speech import clip, wait_for
from tests.support.talking import espeak, speech_server
from tests.support.unsighted import UnsightedPlayer

DEAL = "422"  # A short one for a player with no foresight.
UNSURE = LATEST + 1.5  # Seconds to leave after a message, until the game knows how late its voice arrives.


@pytest.mark.slow
@pytest.mark.xdist_group("long")  # Groups are handed out first, and the other tests fill in.
def test_a_game_is_won_from_what_is_said_aloud_and_nothing_is_learned_from_that(aloud, desk, with_encoder):
    player, commands, told = UnsightedPlayer(), [], 0

    def say(words):
        """The reply, once it has been spoken. None if there is none, as with a question left standing."""
        nonlocal told
        time.sleep(UNSURE if 0 < len(commands) <= 3 else 0.3)
        commands.append(words)
        desk.say(words)
        deadline = time.monotonic() + 6
        while len(aloud.lines) == told:
            if time.monotonic() > deadline and aloud.latest_begun in ("", *aloud.lines[-1:]):
                return ""
            time.sleep(0.02)
        reply, told = " ".join(aloud.lines[told:]), len(aloud.lines)
        print(f"{words!r}: {reply}")
        return reply

    program = desk.start("play", "--trace", "--deal", DEAL)
    assert program.next_line() == {"action": "listening"}
    player.hears(say("talk to me"))
    for rate in ("quick", "quicker", "quickest"):
        assert say("speak faster") == f"Speaking speed: {rate}."
    assert say("say that again") == "Speaking speed: quickest."
    say("give me a hint")  # Its answer is a command, word for word.
    wait_for(lambda: aloud.lines[-1].startswith("Try saying"), "the hint")
    told = len(aloud.lines)
    while any(player.hidden.values()):
        assert len(commands) < 90
        wanted = player.command()
        reply = say(wanted)
        if "?" in reply:
            number = next(
                (word for n, word in enumerate(("one", "two", "three"), 1) if f"{n}: {wanted}" in reply), None
            )
            right = "Did you mean" in reply and (
                wanted in reply.lower() or (wanted, "Deal." in reply) == ("next card", True)
            )
            reply = say(f"number {number}" if number else "yes please" if right else "no")
        player.hears(reply)
    wait_for(lambda: player.hears(aloud.lines[-1]) or player.won, "the win")
    program.stop()

    decisions = [json.loads(line) for line in program.remaining_lines()]
    assert len([d for d in decisions if d["rule"] not in ("tail", "taken-back")]) <= len(commands)
    with read_profile("Player") as profile:
        assert profile.statistics().won == 1
        recordings = [profile.audio(lesson) for lesson in profile.lessons()]
    moves = [words for words in commands if " of " in words or words == "next card"]
    assert len(moves) / 2 < len(recordings) <= len(moves)
    # Each is one of the player's commands, in order, which the game's voice would not pass for.
    remaining = iter(moves)
    assert all(any(_sounds_like(audio, words) for words in remaining) for audio in recordings)
    assert not _sounds_like(espeak(moves[0]), moves[0])


def _sounds_like(audio, words):
    heard, said = to_samples(audio), to_samples(clip(words))
    return correlate(heard, said).max() > 0.5 * np.linalg.norm(heard) * np.linalg.norm(said)


@pytest.mark.slow
@pytest.mark.parametrize("headset", [True, False], ids=["headset", "loudspeaker"])
def test_talking_over_the_game(microphone, monkeypatch, desk, headset):
    def say_and_listen(words):
        told = len(aloud.lines)
        desk.say(0.3, words)
        wait_for(lambda: len(aloud.lines) > told, "the reply")
        time.sleep(0.5)

    def talk_over(words):
        desk.say(0.3, "read the table")
        wait_for(lambda: aloud.latest_begun.startswith("Column 1"), "the reading")
        desk.say(2.0, words)

    with speech_server(monkeypatch, headset) as aloud:
        program = desk.start("play", "--trace", "--deal", DEAL)
        assert program.next_line() == {"action": "listening"}
        say_and_listen("talk to me")
        time.sleep(PROOF)  # If its last words were misheard, only silence shows that the first echo is over.
        for words in ("bigger text", "full screen"):
            say_and_listen(words)
        assert {"Text size: 125%.", "Full screen: on."} <= set(aloud.lines)
        talk_over("next card")
        wait_for(lambda: aloud.lines[-1].startswith("Deal." if headset else "Column 1"), "the end")
        time.sleep(0.5)
        if headset:
            talk_over("stop")
            wait_for(lambda: not aloud.latest_begun, "silence")
        program.stop()
    with read_profile("Player") as profile:
        assert len(profile.load_game().moves) == headset

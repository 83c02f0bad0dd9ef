"""The sounds that a player has taught, known by their likeness to the stored takes alone."""

from collections import deque
from collections.abc import Iterable
from math import inf

from grammar_learner.examples import RESTRICTED, Utterance, split_words
from grammar_learner.sound.takes import are_alike, said_again
from patience_app.language.controls import SWITCH_SOUND
from patience_app.language.frames import control_frame
from patience_app.session.player import Player
from patience_app.speech.heard import Heard
from patience_app.teaching.lessons import BRIEF, Lesson

SOON_AFTER = 15.0  # Seconds.


def switch_takes(player: Player) -> list[Lesson]:
    """Those of the sound that the player has chosen as a switch."""
    return [one for one in player.tutor.lessons.sure if one.example.frame == control_frame(SWITCH_SOUND)]


def is_among(utterance: Utterance, takes: Iterable[Lesson]) -> bool:
    return any(said_again(take.example.utterance, utterance) for take in takes)


def can_wake(player: Player) -> bool:
    return player.settings.tried_waking or player.tutor.vocabulary.heard_well or bool(player.own_words)


def may_be_waking(player: Player, utterance: Utterance) -> bool:
    """It is one of their own words, or the wake phrase too slurred for the open recogniser."""
    phrases = set(map(split_words, player.language.controls["wake"]))
    slurred = any(guess.source == RESTRICTED and guess.words in phrases for guess in utterance.hypotheses)
    return slurred or is_among(utterance, player.own_words)


class AnySoundTwice:
    """The way in for a player who has taught nothing, and can say none of the game's words."""

    def __init__(self) -> None:
        self._lately: deque[tuple[float, Utterance]] = deque(maxlen=3)

    def hear(self, said: Utterance, now: float) -> bool:
        if len(said.words) > BRIEF:
            return False
        again = any(now - then < SOON_AFTER and are_alike(earlier, said) for then, earlier in self._lately)
        self._lately.append((now, said))
        if again:
            self._lately.clear()
        return again


class Twice:
    """A stranger's word now and then passes for the player's, but hardly ever twice running."""

    def __init__(self) -> None:
        self._first_ended = -inf

    def hear(self, heard: Heard, matches: bool) -> bool:
        again = matches and heard.began - self._first_ended < SOON_AFTER
        self._first_ended = heard.ended if matches and not again else -inf
        return again

"""The sounds that a player has taught, known by their likeness to the stored takes alone."""

from collections.abc import Iterable
from math import inf

from grammar_learner.examples import RESTRICTED, Origin, Utterance, split_words
from patience_app.language.controls import SWITCH_SOUND
from patience_app.language.frames import DEALCARD, control_frame
from patience_app.session.player import Player
from patience_app.speech.heard import Heard
from patience_app.speech.likeness import said_again
from patience_app.teaching.lessons import Lesson

SOON_AFTER = 15.0  # Seconds.


def switch_takes(player: Player) -> list[Lesson]:
    """Those of the sound that the player has chosen as a switch."""
    return [one for one in player.tutor.lessons.sure if one.example.frame == control_frame(SWITCH_SOUND)]


def own_words(player: Player) -> list[Lesson]:
    """The words for a deal or a control that were taught, and that nobody else would say."""
    language = player.language
    stock = (*language.controls.values(), language.starter.phrases.get(DEALCARD.name, ()))
    phrases = {split_words(phrase) for each in stock for phrase in each}
    return [
        one
        for one in player.tutor.lessons.sure
        if not one.example.frame.filled
        and one.example.origin is Origin.CONFIRMED
        and one.words not in phrases
    ]


def is_among(utterance: Utterance, takes: Iterable[Lesson]) -> bool:
    return any(said_again(take.example.utterance, utterance) for take in takes)


def can_wake(player: Player) -> bool:
    return player.settings.tried_waking or player.tutor.vocabulary.heard_well or bool(own_words(player))


def may_be_waking(player: Player, utterance: Utterance) -> bool:
    """It is one of their own words, or the wake phrase too slurred for the open recogniser."""
    phrases = set(map(split_words, player.language.controls["wake"]))
    slurred = any(guess.source == RESTRICTED and guess.words in phrases for guess in utterance.hypotheses)
    return slurred or is_among(utterance, own_words(player))


class Twice:
    """A stranger's word now and then passes for the player's, but hardly ever twice running."""

    def __init__(self) -> None:
        self._first_ended = -inf

    def hear(self, heard: Heard, matches: bool) -> bool:
        again = matches and heard.began - self._first_ended < SOON_AFTER
        self._first_ended = heard.ended if matches and not again else -inf
        return again

"""Whether two utterances are the same thing said again, for speech that no recogniser can make out."""

from grammar_learner.examples import UNKNOWN, Utterance
from grammar_learner.sound.takes import sound_alike


def said_again(first: Utterance, second: Utterance) -> bool:
    """By their sound if both have one, since two strangers may well say the same word."""
    if first.sound is None or second.sound is None or not (len(first.sound) and len(second.sound)):
        return first.words == second.words and bool(set(first.words) - {UNKNOWN})
    return sound_alike(first.sound, second.sound)

"""A study whose participants are scripted players, with a wizard who never slips."""

from patience_app.game.game import Game
from patience_app.replay.scripted import scripted_games
from patience_app.speech.audio import RATE
from patience_app.storage.corrections import Correction
from patience_app.study.enrolment import admit
from patience_app.study.entries import Entries
from patience_app.study.record import Record
from patience_app.study.visit import Consent, Plan
from patience_app.transcripts.collection import open_study
from patience_app.understanding.decision import Action, Decision
from tests.support.corpus import heard


def scripted_participant(pseudonym, style, condition, visits, checked_every=2):
    """`visits` has each one's number of commands. A person corrects some, where "of" was heard as "off"."""
    corrections = []
    with Record(admit(pseudonym, "Pilot"), writable=True) as record:
        for number, commands in enumerate(visits, 1):
            entries, count = Entries(record, Plan(number, condition, 7), Consent("Yes", "mouse")), 0
            for step in scripted_games([style], commands, seed=number + len(pseudonym)):
                if isinstance(step, Game):
                    entries.deal(count / 10, game := step)
                elif (turn := step.turn).move:
                    said, now = None, count / 10
                    if turn.said:
                        checked, count = count % checked_every == 0, count + 1
                        words = heard(turn.said.replace(" of ", " off ") if checked else turn.said)
                        said = entries.said(now, now + 0.08, game, words, Decision(Action.IGNORE, (), ()))
                        corrections.append(Correction(turn.said, turn.tags) if checked else None)
                    entries.moved(now + 0.09, game, turn.move, "wizard" if said else "participant", said)
                    game = game.play(turn.move)
            # The recording stops early, so that some commands have no audio.
            entries.audio(0, bytes(2 * RATE * (count - 2) // 10))
            entries.close()
    with open_study(None, pseudonym, writable=True) as collection:
        for spoken, correction in zip(collection.speakers[0].spoken, corrections, strict=True):
            if correction:
                spoken.correct(correction)

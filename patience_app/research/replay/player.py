"""The scripted player: says a line, sees what the game does, and puts it right as a person would."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from grammar_learner.examples import Utterance, Words
from patience_app.game import hints
from patience_app.game.game import Game
from patience_app.game.moves import Move
from patience_app.game.outlook import outlook
from patience_app.language.controls import DEAL_NUMBER, TABLE_CONTROLS
from patience_app.language.pack import Language
from patience_app.language.table_answers import chances
from patience_app.research.replay.script import Clip, Script, ScriptedTurn
from patience_app.session.named_settings import setting_phrases
from patience_app.session.screens.games import game_phrases
from patience_app.speech.audio import read_audio
from patience_app.speech.hearing import Hearing
from patience_app.teaching.tutor import Tutor
from patience_app.turns.dialogue import Dialogue
from patience_app.understanding.decision import Action, Decision
from patience_app.understanding.plain_moves import enough_for
from patience_app.understanding.situation import Offer


def play_script(
    script: Script, tutor: Tutor, hearing: Hearing | None = None
) -> Iterator[tuple[ScriptedTurn, Decision]]:
    """Each utterance with its decision, which is made before the move that was meant is looked at."""
    first = script[0]
    assert isinstance(first, Game)
    dialogue = Dialogue(first, tutor, clock=lambda: 0.0)
    offer = table_offer(tutor.language)
    own: set[Words] = set()
    tutor.catch_up()
    for step in script:
        if isinstance(step, Game):
            dialogue.start(step)
            continue
        if step.said is None:
            for move in step.moves:
                dialogue.play(move)
        else:
            if isinstance(step.said, Clip):
                assert hearing
                hearing.expect(tutor.phrases(offer.labels), enough_for(tutor.vocabulary, dialogue.game.table))
                audio = read_audio(step.said.path, step.said.start, step.said.end)
                utterance = hearing.hear(audio)
            else:
                utterance, audio = Utterance.typed(step.said), None
            before = dialogue.game
            decision = dialogue.hear(utterance, audio, offer)
            if decision.asks_the_chances:
                decision = replace(
                    decision, text=chances(outlook(before).winnable, tutor.language.phrase("rescue"))
                )
            own.update([utterance.words] if step.move else [])
            if decision.takes_back:  # The file's moves must stand, whatever is said of them.
                dialogue.start(before)
            put_right(dialogue, decision, step.moves)
            yield step, decision
        tutor.catch_up()
    keep_own_commands(tutor, own)


def table_offer(language: Language) -> Offer:
    """What the window takes at the table, while no question is open."""
    controls = {name: language.controls[name] for name in TABLE_CONTROLS}
    return Offer.of(controls | setting_phrases(language) | game_phrases(language) | {DEAL_NUMBER: ()})


def keep_own_commands(tutor: Tutor, own: Collection[Words]) -> None:
    """On leaving, a player is offered what is still unvouched for."""
    tutor.vouch(lesson for lesson in tutor.lessons.unvouched if lesson.words in own)
    tutor.lessons.let_stand()


def put_right(dialogue: Dialogue, decision: Decision, meant: tuple[Move, ...]) -> None:
    if decision.action == Action.EXECUTE and not decision.takes_back:
        if decision.moves == meant:
            return
        dialogue.undo()
    elif decision.action == Action.CONTROL and meant:
        dialogue.pairing.withdraw_control()
    elif decision.control == "hint" and decision.action == Action.CONTROL:
        dialogue.hint = hints.hint(dialogue.game)  # It changes nothing, and "do it" may follow.
    show(dialogue, meant)


def show(dialogue: Dialogue, meant: tuple[Move, ...]) -> None:
    """Answer or dismiss any question, and make the moves by hand."""
    if len(meant) == 1 and meant[0] in dialogue.question:
        dialogue.choose(meant[0])
        return
    if dialogue.question or dialogue.asked_control:
        dialogue.dismiss()
    if len(meant) > 1:
        dialogue.pairing.drop()  # A lesson has one move.
    for move in meant:
        dialogue.play(move)

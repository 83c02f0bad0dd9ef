from grammar_learner.examples import Example, Utterance
from patience_app.game.moves import parse_move
from patience_app.language.frames import action_frame
from patience_app.research.study.visit import Condition
from patience_app.storage.profiles import create_profile, open_profile
from tests.support.corpus import GAME, make_participant, run


def summary(*source):
    result = run("corpus", *source)
    assert result.exit_code == 0
    return [" ".join(line.split()) for line in result.output.splitlines()]


def test_a_study_is_counted_by_participant():
    make_participant("P1")
    make_participant("=P2", Condition.NOT_TOLD)
    lines = summary()
    assert lines == summary("--study", "Pilot")
    # Three commands of 4, 1 and 5 different words, and three moves that stood.
    assert {"P1 told 1 4 3 1 3.0 3.3 10", "=P2 not-told 1 4 3 1 3.0 3.3 10", "All 8 6 2 3.0 3.3 10"} <= {
        *lines
    }
    assert {"3.0 commands a participant.", "2 next"} <= {*lines}


def test_structures_are_ranked_and_show_which_words_are_optional():
    frame = action_frame(GAME.table, parse_move("5H>3"))
    with open_profile("Ann") as profile:
        for text, tags, times in (
            ("five please", "I_FV O", 2),
            ("put red five on six", "O I_FS I_FV O I_TV", 3),
            ("red five onto six", "I_FS I_FV O I_TV", 1),
            ("red five on six", "I_FS I_FV O I_TV", 4),
        ):
            for _ in range(times):
                profile.add_lesson(Example(Utterance.typed(text), frame, tags=tuple(tags.split())))
    lines = summary("--profile", "Ann")
    first = lines.index("8 of 10 (80%), from 1 of 1 speakers")
    assert lines[first + 1 : first + 3] == ["[put] red five on six", "[O] I_FS I_FV O I_TV"]
    assert lines[first + 5 : first + 7] == ["five please", "I_FV O"]


def test_a_new_profile_counts_nothing():
    create_profile("Ann")
    assert "Ann 0 0 0 0" in summary()

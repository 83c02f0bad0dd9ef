import json
from datetime import date

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.players import NICKNAMES, as_lines
from patience_app.cli.main import main
from patience_app.errors import PatienceError
from patience_app.game.cards import FULL_DECK, format_deck
from patience_app.release import program
from patience_app.research.replay.script import MOST_BYTES, read_replay
from patience_app.research.replay.scripted import scripted_games
from tests.support.make_clips import clip_path
from tests.support.stored import taught

DECK = {"deck": format_deck(FULL_DECK)}
GAME = as_lines(scripted_games([NICKNAMES], 90, seed=5))


@pytest.fixture
def replay(tmp_path):
    def run(lines, *options):
        text = lines if isinstance(lines, str) else "".join(json.dumps(line) + "\n" for line in lines)
        (tmp_path / "game.jsonl").write_text(text, encoding="utf-8", newline="")
        return CliRunner().invoke(main, ["replay", str(tmp_path / "game.jsonl"), *options])

    return run


def decisions(result):
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_blank_profile_learns_a_player_from_their_corrections(replay):
    turns = [line for line in GAME if "say" in line]
    pairs = list(zip(turns, decisions(replay(GAME, "--json", "--blank")), strict=True))
    late = [done["action"] == "execute" for turn, done in pairs[-40:] if turn["move"]]
    assert pairs[0][1]["action"] == "ignore"
    assert sum(late) >= 0.9 * len(late)
    assert all(done["moves"] == [turn["move"]] for turn, done in pairs if done["action"] == "execute")
    assert all(len(done["tags"]) == len(done["heard"].split()) for _, done in pairs)


def test_a_decision_is_repeatable_and_blind_to_its_answer(replay):
    start = GAME[: next(n for n in range(25, 90) if "say" in GAME[n] and GAME[n]["move"]) + 1]
    other = [*start[:-1], start[-1] | {"move": None, "tags": None}]
    assert start[-1]["move"]
    assert decisions(replay(start, "--json")) == decisions(replay(other, "--json"))


def test_the_summary_names_the_version_the_date_and_the_speech_model(replay):
    last = replay([DECK, {"say": "deal", "move": "deal"}]).stdout.splitlines()[-1]
    assert last == f"Program: {program()}. Date: {date.today()}. Speech model: none used."


def test_only_a_named_profile_keeps_what_was_learned(replay, home):
    lines = [DECK, *[{"say": "zorblat", "move": "deal"}] * 3]
    assert "Played" in replay(lines).stdout
    assert not list(home.rglob("*.db"))
    replay(lines, "--profile", "Ann")
    assert taught("Ann") == ["zorblat"] * 3
    assert decisions(replay(lines, "--json", "--profile", "Ann"))[0]["action"] == "execute"


def test_a_control_is_named_but_not_carried_out_and_can_be_retaught(replay):
    done = decisions(replay([DECK, *[{"say": "hint", "move": "deal"}] * 3], "--json"))
    assert [(line["action"], line.get("control")) for line in done] == [
        ("control", "hint"),
        ("ask", None),
        ("execute", None),
    ]


def test_dutch_works_from_the_first_utterance(replay):
    lines = [
        DECK,
        {"say": "leg de klaveren aas naar boven", "move": "AC>F"},
        {"say": "nieuwe kaart", "move": "deal"},
    ]
    assert [line["action"] for line in decisions(replay(lines, "--json", "--lang", "nl"))] == ["execute"] * 2


def test_speech_is_heard_by_vosk(replay, model_folder):
    lines = [
        DECK,
        {"audio": str(clip_path("ace of clubs to the foundation")), "move": "AC>F"},
        {"audio": str(clip_path("do you want tea for two")), "move": None},
        {"audio": str(clip_path("next card")), "start": 0, "move": "deal"},
    ]
    done = decisions(replay(lines, "--json", "--model", str(model_folder)))
    assert [line["action"] for line in done] == ["execute", "ignore", "execute"]


def test_a_file_as_people_save_it_reads_the_same(replay):
    lines = [DECK, {"say": "ace of clubs up", "move": "AC>F"}, {"move": "deal"}]
    messy = "\ufeff\r\n" + "\r\n\r\n".join(f" {json.dumps(line).swapcase()} " for line in lines)
    assert decisions(replay(messy, "--json")) == decisions(replay(lines, "--json"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"say": "x", ', "not JSON"),
        ('{"say": "x"}', 'no "move"'),
        ('{"say": 5, "move": null}', "not text"),
        ('{"move": "KS>F"}', "against the rules"),
        ('{"deck": "AC AC"}', "AC"),
        ('{"audio": "gone.wav", "move": null}', "no audio file"),
        (json.dumps({"say": "x" * 1001, "move": None}), "over 1000 characters"),
    ],
)
def test_a_bad_line_is_named_before_anything_is_learned(replay, home, line, cause):
    result = replay(
        f'{json.dumps(DECK)}\n{{"say": "deal", "move": "deal"}}\n{line}\n', "--json", "--profile", "Ann"
    )
    assert (result.exit_code, result.stdout) == (1, "")
    assert "game.jsonl, line 3" in result.stderr
    assert cause in result.stderr
    assert not list(home.rglob("*.db"))


def test_a_huge_file_is_refused(replay):
    assert "is over 20 MB" in replay(" " * (MOST_BYTES + 1)).stderr


_values = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.integers()
    | st.text()
    | st.sampled_from(["deal", "AC>F", "x.wav"]),
    st.lists,
    max_leaves=3,
)
_keys = st.sampled_from(["deck", "draw", "say", "move", "audio", "start", "end", "tags", "transcript"])


@given(
    st.lists(
        st.dictionaries(_keys, _values).map(lambda line: json.dumps(line).encode()) | st.binary(), max_size=3
    )
)
def test_any_file_is_read_or_explained(tmp_path_factory, lines):
    path = tmp_path_factory.getbasetemp() / "fuzzed.jsonl"
    path.write_bytes(b"\n".join([json.dumps(DECK).encode(), *lines]))
    try:
        assert read_replay(path)[0].deck == FULL_DECK
    except PatienceError as error:
        assert "fuzzed.jsonl, line " in str(error)


def test_the_demo_learns_as_text_with_no_model_or_display():
    lines = CliRunner().invoke(main, ["demo", "--text"]).stdout.splitlines()
    turns = [line for line in lines if line.startswith('"')]
    assert "has to be shown" in turns[0]
    assert sum("plays by itself" in line for line in turns[-10:]) >= 9

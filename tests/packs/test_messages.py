"""Every message is translated, no screen shows English in Dutch, and whatever is suggested can be said."""

import ast
import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from string import Formatter

import polib
import pytest

from grammar_learner.examples import Utterance, split_words
from patience_app.game.deals import numbered_game
from patience_app.game.games.klondike import Klondike
from patience_app.game.games.klondike.solver import solve
from patience_app.language.wording import describe
from patience_app.pack_files import PACKS
from patience_app.session import buttons
from patience_app.session.narration import narration
from patience_app.session.suggestions import words_for
from patience_app.ui.widgets import text
from patience_app.understanding.decision import Action
from tests.support.sitting import Sitting
from tests.support.tour import UNKNOWN_WORDS, tour
from tests.support.window import drawn
from tools.update_messages import ROOT, source_messages

DUTCH = PACKS / "nl" / "messages.po"
FOR_PLAYERS = ("session", "understanding", "turns", "language/wording.py", "language/table_answers.py")


def _blanks(message):
    return {name for _, name, _, _ in Formatter().parse(message) if name} - {"count"}


def _words(*texts):
    return {word for one in texts for word in re.findall(r"[^\W\d_]{2,}", one.lower())}


def _dutch_messages():
    return [text for entry in polib.pofile(DUTCH) for text in (entry.msgstr, *entry.msgstr_plural.values())]


def test_every_message_has_its_dutch_with_the_same_blanks():
    entries = polib.pofile(DUTCH).translated_entries()
    assert {entry.msgid: entry.msgid_plural for entry in entries} == source_messages()
    for entry in entries:
        assert all(
            _blanks(one) == _blanks(entry.msgid) for one in entry.msgstr_plural.values() or [entry.msgstr]
        )


def _loose_sentences(path: Path):
    """Texts with a capital and several words, outside `tr`, docstrings and the log."""
    tree, spared = ast.parse(path.read_text(encoding="utf-8")), set()
    for node in ast.walk(tree):
        called = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
        if called in ("tr", "tr_later", "tr_plural") or called.startswith("_log."):
            spared |= set(node.args)
        elif isinstance(node, ast.Expr):
            spared.add(node.value)
    texts = (node for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in spared)
    return [node.value for node in texts if re.match(r"[A-Z][a-z']* [a-z]", str(node.value))]


def test_no_sentence_for_the_player_escapes_the_catalogue():
    places = [ROOT / "patience_app" / place for place in FOR_PLAYERS]
    files = [path for place in places for path in ([place] if place.is_file() else place.rglob("*.py"))]
    assert len(files) > 40
    assert {path.name: loose for path in files if (loose := _loose_sentences(path))} == {}


def _check_what_can_be_said(name, session):
    view, conversation = session.view, session.conversation
    offered = buttons.on_offer(session.app, "voice")
    for button in view.screen.buttons if view.screen else view.toolbar:
        decision = conversation.glance(Utterance.typed(button.label))
        assert decision.action is Action.CONTROL, (name, button.label)
        assert offered[decision.control].key in (button.key, view.screen and session.app.pages.page.guard), (
            name,
            button,
        )
    if name in ("asleep", "waiting", "hint", "welcome"):
        for quoted in re.findall("“(.*?)”", view.screen.spoken if view.screen else view.reply.text) or [""]:
            decision = conversation.glance(Utterance.typed(quoted))
            assert decision.control or decision.moves == (view.hint,), (name, quoted)


def test_every_english_label_does_what_it_says():
    assert len(tour("en", _check_what_can_be_said)) > 40


def test_every_screen_in_dutch_shows_and_says_no_english(monkeypatch):
    shown, runs = [], text._runs
    monkeypatch.setattr(text, "_runs", lambda line, bold: shown.append(line) or runs(line, bold))
    text.text_width.cache_clear()

    def visit(name, session):
        _check_what_can_be_said(name, session)
        view = replace(session.view, settings=replace(session.view.settings, clock=True))
        drawn(view, (1280, 800))
        shown.append(narration.news(None, view, full=True))

    tour("nl", visit)
    packs = [
        re.sub(r"(?m)^#.*|^[\w.\[\]]+( =|$)", "", path.read_text("utf-8"))
        for path in DUTCH.parent.glob("*.toml")
    ]
    dutch = _words(*(re.sub(r"{\w+}|`.*`", "", message) for message in _dutch_messages()), *packs)
    names = _words("Player Visitor English", *UNKNOWN_WORDS[:1])
    typed = set(UNKNOWN_WORDS[1:]) | {word for words in UNKNOWN_WORDS for word in words.split()}
    english = _words(*source_messages(), (PACKS / "en" / "controls.toml").read_text("utf-8"))
    assert len(_words(*shown) & dutch) > 300
    assert (_words(*shown) & english) - dutch - names - _words(*typed) == set()


@pytest.mark.parametrize("language", ["en", "nl"])
def test_every_example_in_the_help_is_understood(language):
    s = Sitting(language=language)
    s.press("help")
    examples = [said.strip("“”") for said, _ in s.session.app.pages.page.rows]
    s.press("back")
    decisions = [s.session.conversation.glance(s.spoken(said)) for said in examples]
    s.close()
    assert len(examples) > 20
    assert [d.words for d in decisions if d.action in (Action.IGNORE, Action.ASK)] == []
    assert all(decision.action is Action.EXECUTE for decision in decisions[:3])


@pytest.mark.parametrize("language", ["en", "nl"])
def test_each_move_of_a_game_is_played_by_the_words_that_describe_it(language):
    game = numbered_game(Klondike(), 422)
    s = Sitting(game.deck, language=language, unaided=True)
    for move in solve(game.table, 20_000)[:70]:
        described = describe(s.view.game.table, move)
        assert split_words(words_for(s.session.app.player.dialogue, move)) == split_words(described)
        s.session.move(move)
    s.close()


def test_dutch_has_its_own_decimals_and_suggests_a_dutch_name():
    with closing(Sitting(language="nl")) as s:
        s.press("settings", "scanning")
        assert [button.value for button in s.view.screen.buttons[1:3]] == ["1,5 s", "0,3 s"]
        s.press("profiles", "new_profile")
        assert s.view.screen.extras[0].text == "Speler"

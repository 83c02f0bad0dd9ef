"""A participant copies whatever the game calls a move, so by default it calls them nothing."""

import re
from dataclasses import replace

import pytest

from patience_app.session.narration import narration
from patience_app.ui.table import badges
from tests.support.study import PLAN
from tests.support.window import drawn

WORDING = re.compile(
    r"\b(aces?|five|six|spades|hearts|clubs|foundations?|column|waste|deal|dealt|red|black)\b", re.IGNORECASE
)


def all_that_is_shown(s, monkeypatch):
    """After each thing that makes the game speak of a move: what the view holds, and what is drawn."""
    labels, text_image = [], badges.text_image
    monkeypatch.setattr(
        badges, "text_image", lambda text, *rest: labels.append(text) or text_image(text, *rest)
    )

    def hint():
        s.press("hint")
        s.until(lambda: s.view.hint)

    steps = {
        "move": lambda: s.wizard("5H>3"),
        "undo": lambda: s.say("undo"),
        "redo": lambda: s.wizard("y"),
        "deal": lambda: s.wizard("d"),
        "refusal": lambda: s.wizard("KC>5"),
        "hint": hint,
        "list": lambda: s.press("show_moves"),
        "help": lambda: s.press("cancel", "help"),
        "learner's refusal": lambda: (
            s.press("back"),
            s.wizard("h"),
            s.say("ace of spades on ten of spades"),
        ),
        "learner's question": lambda: s.say("the ten"),
        "learner's moves": lambda: s.say("ace of spades up and ten of spades on jack of diamonds"),
        "new game": lambda: (s.console.press("n"), s.wizard("n")),
    }
    for name, step in steps.items():
        step()
        view = s.view
        labels.clear()
        pieces = drawn(view)[0].pieces
        assert view.reply.text or view.screen
        held = [view.reply.text, *(choice.wording for choice in view.choices)]
        if view.choices:
            held.append(narration.lit(replace(view, focus=view.choices[0].move)))
        # The help says what "new game" and "restart" do. Those are no moves.
        shown = [piece.text for piece in pieces if piece.text not in ("Deal new cards",)]
        yield name, " ".join([*held, *labels, *shown])


@pytest.mark.parametrize("wording", [False, True])
def test_moves_are_put_into_words_only_if_the_researcher_asks(start, monkeypatch, wording):
    s = start(plan=replace(PLAN, wording=wording), blank=False).agree()
    shown = dict(all_that_is_shown(s, monkeypatch))
    assert {name: text for name, text in shown.items() if bool(WORDING.search(text)) != wording} == {}
    assert s.visit().plan.wording == wording

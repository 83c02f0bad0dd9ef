import pygame
import pytest

from patience_app.research.windows.line_editor import LineEditor
from patience_app.session.settings import Settings
from patience_app.ui.widgets.look import Look
from patience_app.ui.widgets.text import text_width

MODS = {"ctrl": pygame.KMOD_CTRL, "shift": pygame.KMOD_SHIFT, "alt": pygame.KMOD_ALT}


def edit(editor, keys):
    """Keys such as "ctrl+left", with text to type after a quotation mark."""
    for key in keys.split():
        *mods, name = key.split("+")
        if key.startswith("'"):
            for letter in key[1:].replace("_", " "):
                editor.handle(pygame.Event(pygame.TEXTINPUT, text=letter))
        else:
            code = getattr(pygame, f"K_{name if len(name) == 1 else name.upper()}")
            editor.handle(pygame.Event(pygame.KEYDOWN, key=code, mod=sum(MODS[mod] for mod in mods)))
    return editor.text


@pytest.fixture(autouse=True)
def not_a_mac(monkeypatch):
    monkeypatch.setattr("patience_app.research.windows.line_editor._MAC", False)


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("ctrl+a 'deal", "deal"),
        ("ctrl+left ctrl+left ctrl+delete 'onto", "five onto six"),
        ("ctrl+backspace 'ten", "five on ten"),
        ("home ctrl+right shift+end backspace", "five"),
        ("shift+left shift+left left 'l", "five on slix"),
        ("ctrl+shift+left ctrl+shift+left shift+right delete", "five o"),
        ("'_of_clubs ctrl+z", "five on six of"),
        ("'_of ctrl+a delete ctrl+z ctrl+z ctrl+z ctrl+y", "five on six of"),
        ("backspace ctrl+z 'x ctrl+shift+z", "five on sixx"),
        ("ctrl+alt+a 'ą", "five on sixą"),
        ("'_e\u0301 backspace", "five on six "),
        ("'_and_a_great_many_more", "five on six and a gr"),
    ],
)
def test_the_usual_keys_do_the_usual_things(keys, text):
    assert edit(LineEditor("five on six", longest=20), keys) == text


def test_the_mouse_selects_in_a_line_that_has_scrolled():
    editor, look = LineEditor("la " * 100 + "five on six", 1000), Look.of(Settings(), (800, 600))
    surface, field = pygame.Surface((300, 60)), editor.block(look, 300, "field").pieces[-1]
    field.paint(surface, field.rect)
    editor.point(field.rect.right - look.em - text_width("n six", look.em))
    editor.select_word()
    assert edit(editor, "'onto").endswith("la five onto six")

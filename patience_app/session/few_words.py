"""How the first seven controls reach everything, for a player who can say no others.

The wake word opens the menu, "no" moves the numbers on to the next three, and "undo" goes back.
"""

from patience_app.messages import tr
from patience_app.session.app import App
from patience_app.session.pages import Pressable
from patience_app.session.screens.menu import menu_page


def at_table(app: App) -> dict[str, Pressable]:
    if not app.player.has_few_words:
        return {}
    later = {"no": Pressable("more", app.play.later_moves)} if app.play.has_later_moves else {}
    return {"wake": app.link("menu", menu_page), **later}


def on_page(app: App) -> dict[str, Pressable]:
    """A page's own use for one of these words comes first. At a prompt they may be part of an answer."""
    pages = app.pages
    if not app.player.has_few_words or pages.page.recording:
        return {}
    own = {item.key: item for item in pages.items()}
    found = {"undo": own[pages.page.way_out]}
    if pages.outnumbers_three:
        found["wake" if "no" in own else "no"] = Pressable("more", pages.move_numbers_on)
    elif pages.guard and "new_words" in own:  # Its numbers are taken by the code.
        found["wake"] = own["new_words"]
    return {word: item for word, item in found.items() if word not in own}


def how_to_work(app: App) -> str:
    words = on_page(app)
    onward = [word for word, item in words.items() if item.key == "more"]
    lines = [tr("Say “{word}” to move the numbers on.", word=app.phrase(word)) for word in onward]
    if "wake" in words and "wake" not in onward:
        lines.append(tr("For your new words, say “{word}”.", word=app.phrase("wake")))
    if "undo" in words and app.pages.page.way_out != "no":
        lines.append(tr("Say “{word}” to leave.", word=app.phrase("undo")))
    return " ".join(lines)
